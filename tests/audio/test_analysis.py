import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marchline.audio import RATE, open_music
from marchline.audio.analysis import BAND_CENTRES, RELEASE
from sounds import drums, tone, write_wav


@pytest.fixture(scope="module")
def music_of(tmp_path_factory):
    return lambda samples: open_music(
        write_wav(tmp_path_factory.mktemp("music") / "a.wav", samples)
    )


@pytest.fixture(scope="module")
def beat(music_of):
    return music_of(drums(120, 0.5, 4)).analysis


@pytest.mark.parametrize(("hertz", "name"), [(60, "bass"), (800, "mid"), (8000, "treble")])
def test_a_tone_fills_its_own_range_and_band_alone(music_of, hertz, name):
    analysis = music_of(tone(hertz, 4)).analysis
    loudness = analysis.loudness(2)
    assert loudness[name] > 0.95 and loudness["level"] > 0.95
    assert all(loudness[other] < 0.05 for other in {"bass", "mid", "treble"} - {name})
    bands = np.array(analysis.bands(2))
    assert bands[np.argmin(abs(BAND_CENTRES - hertz))] > 0.9
    assert bands[abs(np.log2(BAND_CENTRES / hertz)) > 1.6].max() < 0.1


def test_a_note_rises_on_time_and_falls_smoothly(music_of):
    analysis = music_of(np.concatenate([np.zeros(RATE), tone(800, 1)])).analysis
    level = lambda seconds: analysis.loudness(seconds)["level"]  # noqa: E731
    assert level(0.97) < 0.01 and level(1.0) > 0.6 and level(1.02) > 0.95
    assert level(2 + RELEASE) == pytest.approx(np.exp(-1), abs=0.05)
    assert level(100) == 0


def test_a_quiet_master_animates_like_a_loud_one(music_of, beat):
    quiet = music_of(drums(120, 0.5, 4) / 20).analysis
    for seconds in np.arange(0, 4, 0.13):
        assert quiet.loudness(seconds) == pytest.approx(beat.loudness(seconds), abs=0.02)


def test_silence_is_all_zero(music_of):
    analysis = music_of(np.zeros(RATE)).analysis
    assert not any([*analysis.loudness(0.5).values(), *analysis.bands(0.5)])


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.floats(0, 7))
def test_a_sum_is_the_integral_of_a_value_from_0_to_1(beat, seconds):
    times = np.linspace(0, seconds, 1500)
    values = np.array([beat.loudness(moment)["bass"] for moment in times])
    assert values.min() >= 0 and values.max() <= 1
    assert beat.loudness(seconds)["bass_sum"] == pytest.approx(
        np.trapezoid(values, times), abs=0.005
    )


def test_the_shadertoy_channel_matches_an_analyser_run_at_44100(music_of):
    def sound(rate):
        return (tone(1000, 1, rate, 0.05) + tone(5000, 1, rate, 0.01)) * np.linspace(0, 1, rate)

    samples, smoothed = sound(44100), 0
    for step in range(3, 49):
        heard = samples[step * 735 - 2048 : step * 735]
        spectrum = abs(np.fft.rfft(heard * np.blackman(2049)[:-1]))[:512] / 2048
        smoothed = 0.8 * smoothed + 0.2 * spectrum
    expected = [(20 * np.log10(smoothed) + 100) * 255 / 70, 128 * (1 + heard[:512])]
    channel = music_of(sound(RATE)).shadertoy(0.8)
    assert channel.dtype == np.uint8 and channel[0].max() > 150
    assert abs(channel - np.clip(expected, 0, 255)).max() < 2
