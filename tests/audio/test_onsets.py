import numpy as np
import pytest

from marchline.audio import RATE, open_music
from marchline.audio.onsets import detect_notes
from sounds import tone, write_wav


@pytest.fixture
def detect(tmp_path):
    def detect(samples):
        music = open_music(write_wav(tmp_path / "stem.wav", samples))
        return detect_notes(music.samples, music.duration)

    return detect


@pytest.mark.parametrize("gain", [1, 0.05])
def test_a_melody_gives_its_onsets_lengths_pitches_and_velocities(detect, gain):
    played = np.array(
        [(0.2, 0.3, 45, 1), (0.7, 0.25, 57, 1), (0.95, 0.4, 64, 1), (1.6, 0.2, 81, 0.4)]
    )
    samples = np.zeros(2 * RATE)
    for onset, length, pitch, velocity in played:
        hertz = 440 * 2 ** ((pitch - 69) / 12)
        wave = sum(tone(hertz * n, length, amplitude=0.4 * velocity / n) for n in (1, 2, 3))
        samples[round(onset * RATE) :][: len(wave)] += wave
    error = np.abs(detect(gain * samples) - played).max(axis=0)
    assert (error <= [0.015, 0.03, 0, 0.1]).all(), error


def test_vibrato_is_one_note_and_silence_is_none(detect):
    t = np.arange(2 * RATE) / RATE
    phase = 2 * np.pi * np.cumsum(440 * 2 ** (0.4 * np.sin(2 * np.pi * 6 * t) / 12)) / RATE
    assert len(detect(sum(0.3 / n * np.sin(n * phase) for n in range(1, 6)))) == 1
    assert len(detect(np.zeros(100))) == 0
