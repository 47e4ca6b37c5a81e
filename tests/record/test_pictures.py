import numpy as np
import pytest

import marchline
from marchline import MarchlineError
from recordings import frames_of, names_in, painted

COLOURS = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]


@pytest.fixture(autouse=True)
def demo(write):
    shots = (painted(1, left=colour, right="[t, t, t]") for colour in COLOURS)
    return write("demo.yaml", "shots:\n" + "".join(shots))


def test_a_still_is_the_renderers_frame(run, demo, tmp_path):
    run("still", demo, "--at", "paint_2 + 0.5", "-o", "a.png", "--size", "33x21", "--samples", 2)
    with marchline.Renderer(marchline.load(demo), (33, 21), 2) as renderer:
        assert np.array_equal(frames_of(tmp_path / "a.png"), [renderer.frame(1.5)])


def test_a_still_can_be_16k_wide(run, demo, tmp_path):
    run("still", demo, "--at", 0, "-o", "a.png", "--size", "16384x4", "--samples", 1)
    assert frames_of(tmp_path / "a.png")[0, 2, 8191:8193, 0] == pytest.approx([255, 0], abs=1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-o", "old.png"], "exists"),
        (["-o", "a.jpg"], "PNG"),
        (["-o", "nowhere/a.png"], "no folder"),
        (["--at", 4], "past the end"),
        (["--size", "20000x2"], "16384"),
        (["--view", "normls"], "normals"),
    ],
)
def test_a_refused_still_changes_nothing(run, demo, write, tmp_path, options, cause):
    old, before = write("old.png", "precious"), names_in(tmp_path)
    with pytest.raises(MarchlineError, match=cause):
        run("still", demo, "--at", 0, "-o", "a.png", "--size", "8x8", *options)
    assert (old.read_text(), names_in(tmp_path)) == ("precious", before)


def test_a_sheet_shows_each_moment_of_each_shot_above_a_label(run, demo, tmp_path):
    run("sheet", demo, "--size", "120x40", "--moments", 2, "--columns", 2, "--samples", 1)
    (sheet,) = frames_of(tmp_path / "sheet.png")
    pitch = (len(sheet) - 8) // 3
    for row, colour in enumerate(COLOURS):
        top = 8 + row * pitch
        for left, grey in ((8, 64), (136, 191)):
            assert sheet[top + 20, left + 10] == pytest.approx(255 * np.array(colour), abs=1)
            assert sheet[top + 20, left + 110] == pytest.approx([grey] * 3, abs=1)
            assert (sheet[top + 40 : top + pitch, left : left + 60] > 200).sum() > 50
