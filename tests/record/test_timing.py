from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import marchline
from marchline.record.job import count_frames, parse_rate
from recordings import frames_of, painted

RATES = st.sampled_from([Fraction(24), Fraction(25), Fraction(60), Fraction(30000, 1001)])
BLACK, WHITE = [0, 0, 0], [1, 1, 1]


@settings(derandomize=True)
@given(st.integers(0, 10**6), st.integers(1, 10**6), RATES)
def test_the_frame_count_is_that_of_exact_arithmetic(start_ms, length_ms, fps):
    count = count_frames((start_ms + length_ms) / 1000 - start_ms / 1000, fps)
    assert (count - 1) / fps < Fraction(length_ms, 1000) <= count / fps


@pytest.mark.parametrize(
    ("text", "rate"),
    [
        ("60", "60"),
        ("29.97", "30000/1001"),
        ("23.976", "24000/1001"),
        (" 12.5", "25/2"),
        ("60000/1001", "60000/1001"),
    ],
)
def test_rates(text, rate):
    assert parse_rate(text) == Fraction(rate)


@settings(derandomize=True)
@given(st.text("0123456789./e-+ naif", max_size=12))
def test_any_rate_is_sane_or_refused(text):
    try:
        assert 0 < parse_rate(text) <= 1000
    except marchline.MarchlineError as error:
        assert "frame rate" in str(error)


@pytest.mark.parametrize("start", [0, 0.1, 0.7])
def test_cuts_land_on_their_frames_and_never_smear(record, write, start):
    shades = [BLACK, WHITE] * 6
    write("demo.yaml", "shots:\n" + "".join(painted(0.1, left=shade) for shade in shades))
    frames = frames_of(record("a.mkv", "--from", start, "--samples", 4, "--shutter", 360))
    expected = 255 * np.array(shades[round(start * 10) :])
    assert np.abs(frames[:, 18, 10] - expected).max() <= 1


def test_the_shutter_blurs_motion_and_one_sample_does_not(record, write):
    write("demo.yaml", "shots:\n" + painted(0.3, right=BLACK, bar="0.1 + 4 * t"))

    def width(name, *options):
        return (frames_of(record(name, "--size", "100x4", *options))[1, 2, :, 0] > 20).sum()

    assert width("a.mkv") == 10
    assert width("b.mkv", "--samples", 16, "--shutter", 0) in (10, 11, 12)
    assert width("c.mkv", "--samples", 16) == pytest.approx(30, abs=3)  # it moves 20 meanwhile


def test_an_expression_that_fails_only_between_frames_costs_only_some_blur(record, write):
    write(
        "demo.yaml", "shots:\n" + painted(0.2, right=BLACK, bar="0.5 + 0 * sqrt(cos(20 * pi * t))")
    )
    sharp = frames_of(record("a.mkv", "--samples", 8, "--shutter", 0))
    blurred = frames_of(record("b.mkv", "--samples", 8, "--shutter", 360))
    assert sharp.std() > 20 and np.abs(blurred - sharp).mean() < 2


def test_a_shots_name_is_a_range(record, write):
    shots = [painted(0.5, left=shade) for shade in (BLACK, WHITE, BLACK)]
    write("demo.yaml", "shots:\n" + "".join(shots))
    frames = frames_of(record("a.mkv", "--from", "paint_2", "--to", "paint_2"))
    assert len(frames) == 5
    assert frames.min() >= 254


def test_frames_are_the_same_in_another_process_and_order(cli, write, tmp_path):
    shot = "{effect: sphere_field, duration: 0.3, post: [bloom], camera: {aperture: 0.02}}"
    demo = write("demo.yaml", f"shots: [{shot}]")
    options = "--size", "64x36", "--fps", 10, "--samples", 4
    done = cli("record", demo, "-o", "a.mkv", *options, env={"DISPLAY": None})
    assert done.returncode == 0, done.stderr
    assert "Rendering on " in done.stderr
    assert "3/3 frames" in done.stderr
    with marchline.Renderer(marchline.load(demo), (64, 36), 4, shutter=0.05) as renderer:
        backwards = [renderer.frame(seconds) for seconds in (0.2, 0.1, 0.0)]
    assert np.array_equal(frames_of(tmp_path / "a.mkv"), backwards[::-1])
