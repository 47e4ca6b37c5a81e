from pathlib import Path

import numpy as np
import pytest

from marchline.audio import RATE, open_music

TIMELINES = Path(__file__).parents[1] / "timelines"
BAR = 2 * RATE


@pytest.fixture(scope="module")
def music():
    return open_music(TIMELINES / "soundtrack.ogg")


@pytest.fixture(scope="module")
def samples(music):
    return music.samples(0, 76 * BAR)


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(TIMELINES)
    import soundtrack

    return soundtrack


def level(samples):
    return 10 * np.log10(np.mean(samples**2))


def test_it_lasts_76_bars_and_is_small(music):
    assert music.duration == pytest.approx(152, abs=0.001)
    assert music.path.stat().st_size < 3.5e6


def test_it_has_headroom_and_starts_and_ends_in_silence(samples):
    assert 0.5 < np.abs(samples).max() < 10 ** (-1 / 20)
    assert np.abs(samples[:100]).max() < 1e-3
    assert np.abs(samples[-1000:]).max() < 1e-3


def test_loudness_follows_the_arc(samples):
    opening, build, drop, breakdown, climax, credits = (
        level(samples[start * BAR : end * BAR])
        for start, end in [(0, 4), (8, 20), (24, 40), (41, 46), (48, 68), (72, 76)]
    )
    assert opening + 3 < build < drop - 2
    assert max(breakdown, credits) + 3 < drop < climax


def test_the_kick_of_the_drop_falls_on_the_beat(samples):
    beat = samples[24 * BAR : 39 * BAR].mean(axis=1).reshape(-1, BAR // 4).mean(axis=0)
    centred = np.abs(np.roll(beat, BAR // 16))
    onset = np.argmax(centred > 0.5 * centred.max()) - BAR // 16
    assert 0 <= onset / RATE < 0.005


@pytest.mark.parametrize(("start", "end"), [(0, 2.9), (42, 43.9), (71, 76)])
def test_passages_without_drums_have_no_clicks(samples, start, end):
    passage = samples[int(start * BAR) : int(end * BAR)]
    assert np.abs(np.diff(passage, n=6, axis=0) / 2**6).max() < 1e-3


def test_the_tunes_fill_whole_bars_and_their_long_notes_are_in_the_chord(script):
    score = script.plan.score
    assert len(score.HARMONY) == script.BARS
    tunes = [
        (score.HOOK + score.ANTHEM + score.SUMMIT, 48),
        (score.GLIMPSE, 0),
        (score.FAREWELL, 68),
    ]
    for tune, start in tunes:
        for bar in tune.split("|")[:-1]:
            assert sum(int(note.split(":")[1]) for note in bar.split()) == 16
        for bar, pitch, length in score.notes(tune, start):
            assert length <= 0.25 or pitch % 12 in {note % 12 for note in score.chord_at(bar)}


def test_the_saw_does_not_alias(script):
    power = np.abs(np.fft.rfft(script.play.saw(np.full(RATE, 1319.0), 0))) ** 2
    assert 1 - power[::1319].sum() / power.sum() < 1e-8


def test_the_loudness_meter_agrees_with_the_standard_tone(script):
    tone = 0.1 * np.sin(2 * np.pi * 997 * script.clock(1))
    assert script.processing.loudness(np.array([tone, tone])) == pytest.approx(-20, abs=0.1)


def test_the_limiter_holds_its_ceiling_and_leaves_the_rest_alone(script):
    sound = 0.05 * script.processing.noise(1, seed=0)
    sound[0, 30000] = 3
    limited = script.processing.limited(sound, 0.5)
    assert np.abs(limited).max() == pytest.approx(0.5, abs=1e-4)
    assert limited[:, :20000] == pytest.approx(sound[:, :20000])


def test_the_shipped_file_is_what_the_script_makes(script, samples):
    made = script.master(script.mix()).T
    assert level(made - samples) < level(made) - 15


def test_the_shipped_midi_file_is_what_the_script_writes(script, tmp_path):
    script.midi.write(tmp_path / "made.mid", script.BAR)
    assert (tmp_path / "made.mid").read_bytes() == (TIMELINES / "soundtrack.mid").read_bytes()
