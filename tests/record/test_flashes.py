import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import marchline
from marchline.record import small_frames
from marchline.record.flashes import COLUMNS, FPS, ROWS, find_flashes, flashing_stretches
from recordings import PAINT, painted


def strobe(hertz, dark=0.0, light=1.0, area=(ROWS, COLUMNS), corner=(0, 0), phase=0.0, soft=False):
    for frame in range(2 * FPS):
        wave = np.sin(2 * np.pi * (hertz * frame / FPS + phase))
        share = 0.5 + 0.5 * wave if soft else wave > 0
        cells = np.zeros((ROWS, COLUMNS, 3), np.float32)
        patch = cells[corner[0] :, corner[1] :][: area[0], : area[1]]
        patch[:] = np.add(dark, share * np.subtract(light, dark))
        yield cells


@settings(derandomize=True, max_examples=10, deadline=None)
@given(st.floats(0.2, 3), st.floats(3.6, 25), st.floats(0, 1), st.booleans())
def test_the_limit_is_three_a_second(slow, fast, phase, soft):
    assert not flashing_stretches(strobe(slow, phase=phase, soft=soft))
    assert len(flashing_stretches(strobe(fast, phase=phase, soft=soft))) == 1


@pytest.mark.parametrize(
    ("options", "fails"),
    [
        ({"hertz": 3}, False),
        ({"dark": 0.3, "light": 0.39}, False),
        ({"dark": 0.3, "light": 0.41}, True),
        ({"dark": 0.81}, False),
        ({"dark": 0.79}, True),
        ({"area": (6, 6)}, False),  # just a quarter of 9 by 16
        ({"area": (6, 7)}, True),
        ({"area": (6, 7), "corner": (6, 13)}, True),  # across the lines of a fixed 3 by 3 grid
        ({"dark": (0, 0.1, 0), "light": (0.4, 0, 0)}, True),  # red, at much the same luminance
        ({"dark": (0, 0.1, 0), "light": (0, 0, 1)}, False),
    ],
)
def test_contrast_area_and_red(options, fails):
    assert bool(flashing_stretches(strobe(**{"hertz": 5} | options))) == fails


def test_a_strobe_is_reported_with_its_times_and_shot(write):
    write("paint.glsl", PAINT)
    calm, flicker = painted(0.5), "floor(t * 10 + 0.01) % 2"
    shots = calm + painted(1, left=f"[{flicker}, {flicker}, {flicker}]") + calm
    (found,) = find_flashes(marchline.load(write("demo.yaml", f"shots:\n{shots}")))
    assert found.position.line == 3
    assert found.message.startswith('From 0:00.60 to 0:01.50, in "paint_2"')


def test_several_processes_draw_the_same_frames_in_order(write, monkeypatch):
    write("paint.glsl", PAINT)
    timeline = marchline.load(write("demo.yaml", "shots:\n" + painted(1, left="[t, t, t]")))
    alone = np.array(list(small_frames.small_frames(timeline, (), (32, 8), 7, 7)))
    monkeypatch.setattr(small_frames, "RUN", 2)
    monkeypatch.setattr(small_frames, "RUNS_A_PROCESS", 1)
    monkeypatch.setattr(small_frames.os, "cpu_count", lambda: 2)
    assert len(np.unique(alone, axis=0)) == 7
    assert np.array_equal(list(small_frames.small_frames(timeline, (), (32, 8), 7, 7)), alone)
