from pathlib import Path

import numpy as np
import pytest

from marchline.audio import RATE, onset_features, open_music
from marchline.audio.drums import DRUMS, detect_drums
from sounds import drums, tone, write_wav

SOUNDTRACK = Path(__file__).parents[2] / "timelines" / "soundtrack.ogg"
BEATS = 0.25 + np.arange(16) / 2


@pytest.fixture
def detect(tmp_path):
    def detect(samples):
        music = open_music(write_wav(tmp_path / "a.wav", samples))
        return detect_drums(music.samples, music.duration)

    return detect


def melody(seconds, starts, pitches):
    """Plucked notes with eight partials."""
    line = np.zeros((seconds + 1) * RATE)
    for start, pitch in zip(starts, np.resize(pitches, len(starts)), strict=True):
        hertz, t = 440 * 2 ** ((pitch - 69) / 12), np.arange(RATE // 4) / RATE
        note = sum(tone(hertz * n, 0.25, amplitude=0.12 / n) for n in range(1, 9))
        envelope = np.minimum(t / 0.004, t[::-1] / 0.02).clip(0, 1) * np.exp(-3 * t)
        line[round(start * RATE) :][: len(t)] += note * envelope
    return line[: seconds * RATE]


def accompaniment():
    return melody(8, BEATS + 0.25, [33, 36, 31]) + melody(8, BEATS, [69, 72, 76, 74, 67])


def share_near(times, others):
    return np.mean(abs(times[:, None] - others).min(axis=1) < 0.05)


@pytest.mark.parametrize("gain", [1, 0.03])
def test_each_drum_is_told_from_the_others_and_from_a_bassline(detect, gain):
    hits = detect(gain * (drums(120, 0.25, 8, kicks=(0, 2)) + accompaniment()))
    assert hits["kick"][:, 0] == pytest.approx(BEATS[::2], abs=0.01)
    assert hits["snare"][:, 0] == pytest.approx(BEATS[1::2], abs=0.01)
    eighths = np.arange(0.25, 8, 0.25)
    assert share_near(hits["hat"][:, 0], eighths) == 1
    assert share_near(np.setdiff1d(eighths, BEATS[1::2]), hits["hat"][:, 0]) == 1


def test_velocity_is_in_proportion_to_amplitude(detect):
    kicks = detect(drums(120, 0.25, 8) * np.repeat([1, 0.4], 4 * RATE))["kick"]
    assert kicks[:, 1] == pytest.approx(np.repeat([1, 0.4], 8), rel=0.15)


def test_a_hit_on_the_first_sample_is_found(detect):
    assert 0 <= detect(drums(120, 0, 4))["kick"][0, 0] < 0.01


def test_no_hit_is_lost_or_doubled_where_blocks_meet(detect, monkeypatch):
    monkeypatch.setattr(onset_features, "BLOCK", 250)
    kicks = detect(drums(120, 0.5, 9.99))["kick"]
    assert kicks[:, 0] == pytest.approx(np.arange(0.5, 10, 0.5), abs=0.01)


@pytest.mark.parametrize(
    "sound",
    [
        lambda: np.zeros(1),
        lambda: np.zeros(3 * RATE),
        lambda: np.random.default_rng(0).integers(-1, 2, 3 * RATE) / 32768,
        lambda: np.random.default_rng(0).normal(0, 0.1, 3 * RATE) * np.hanning(3 * RATE),
        lambda: tone(55, 3) * np.hanning(3 * RATE),
        accompaniment,
    ],
    ids=["one sample", "silence", "dither", "noise", "drone", "bass and melody"],
)
def test_sound_without_drums_has_no_hits(detect, sound):
    assert {drum: hits.shape for drum, hits in detect(sound()).items()} == dict.fromkeys(
        DRUMS, (0, 2)
    )


def test_the_soundtrack_has_its_kicks_and_backbeat_in_the_drop_and_none_in_the_opening():
    music = open_music(SOUNDTRACK)
    hits = detect_drums(music.samples, 62)
    assert hits["kick"][0, 0] > 7.9 and hits["snare"][0, 0] > 7.9
    kicks, snares = (hits[d][(hits[d][:, 0] > 47.9) & (hits[d][:, 0] < 61.9)] for d in DRUMS[:2])
    assert kicks[:, 0] == pytest.approx(np.arange(48, 62, 0.5), abs=0.01)
    assert kicks[:, 1].min() > 0.5  # all are struck alike, over a galloping bass
    # Offbeats pass for faint snares here, so only the strong ones are the backbeat.
    backbeat = np.arange(48.5, 62, 1)
    assert share_near(backbeat, snares[:, 0]) == 1
    assert share_near(snares[snares[:, 1] > 0.7, 0], backbeat) > 0.8
