import numpy as np
import pytest
import yaml

from marchline import MarchlineError
from marchline.audio import open_music
from marchline.audio.tempo import find_tempo
from sounds import drums, tone, write_wav


@pytest.mark.parametrize(
    ("bpm", "offset", "kicks"),
    [(100, 1.1, (0, 2)), (127.3, 0.05, (0, 1, 2, 3)), (140, 0, (0, 2)), (174, 0.5, (0, 2.5))],
)
def test_drums_give_their_tempo_and_first_beat(tmp_path, bpm, offset, kicks):
    grid = find_tempo(open_music(write_wav(tmp_path / "a.wav", drums(bpm, offset, 20, kicks))))
    assert grid.steady
    assert grid.bpm == pytest.approx(bpm, abs=0.02)
    assert grid.offset == pytest.approx(offset, abs=0.005)


@pytest.mark.parametrize(
    ("offset", "quieter", "hiss"),
    [(0, 35, 0), (0, 55, 0), (1.25, 35, 0), (1.25, 35, 1e-4), (1.25, 0, 5e-3)],
)
def test_a_quiet_intro_is_music_and_hiss_is_not(tmp_path, offset, quieter, hiss):
    sound = drums(120, offset, 16)
    sound[: round((offset + 8) * 48000)] *= 10 ** (-quieter / 20)
    sound += np.random.default_rng(0).normal(0, hiss, len(sound))
    grid = find_tempo(open_music(write_wav(tmp_path / "a.wav", sound)))
    assert (grid.bpm, grid.offset) == pytest.approx((120, offset), abs=0.005)


@pytest.mark.parametrize("sound", [tone(440, 5), np.random.default_rng(0).uniform(-1, 1, 480000)])
def test_sound_with_no_beat_is_only_a_guess(tmp_path, sound):
    assert not find_tempo(open_music(write_wav(tmp_path / "a.wav", sound))).steady


@pytest.mark.parametrize(("sound", "cause"), [(tone(440, 1), "short"), (np.zeros(99999), "silent")])
def test_too_little_sound_is_refused(tmp_path, sound, cause):
    with pytest.raises(MarchlineError, match=cause):
        find_tempo(open_music(write_wav(tmp_path / "a.wav", sound)))


def test_the_command_prints_lines_to_paste_into_a_timeline(tmp_path, cli):
    result = cli("tempo", write_wav(tmp_path / "a.wav", drums(128, 0.25, 8)))
    assert yaml.safe_load(result.stdout) == {"bpm": 128, "offset": pytest.approx(0.25, abs=0.005)}
