"""What a timeline knows of the files that it was made from."""

import sys

import pytest

from marchline import MarchlineError
from marchline.timeline import read_draft
from sounds import tone, write_wav

PLUGIN = """
import sys
from pathlib import Path
import numpy as np
from marchline import Function
from marchline.cache import cached

here = Path(__file__).parent
sys.path.insert(0, str(here))
import _inputs_helper
sys.path.pop(0)

(here / "scratch.txt").write_text("1")
derived = np.load(cached("tests", "one", ".npy", lambda path: np.save(path, 1)))
early = np.loadtxt(here / "early.txt") * np.loadtxt(here / "scratch.txt") * derived
late = lambda t: float((here / "late.txt").read_text()) if t > 4 else 0
marchline_functions = lambda: [Function("size", lambda t: early + late(t))]
"""


@pytest.fixture
def sized(shot, write):
    write("plugins/size.py", PLUGIN)
    for name in ("early.txt", "late.txt", "_inputs_helper.py", "diary.txt", "unused.py"):
        write(f"plugins/{name}", "1")
    write("plugins/unused_too.glsl", "float sdf(vec3 p) { return p.y; }")
    yield lambda: shot("params: {radius: size(t)}")
    sys.modules.pop("_inputs_helper", None)


def names(files):
    return {path.name for path in files}


def test_a_plugins_files_join_as_it_reads_them_and_unused_plugins_stay_out(sized):
    timeline = sized()
    loaded = {"demo.yaml", "ball.glsl", "size.py", "early.txt", "_inputs_helper.py"}
    assert names(timeline.files) == loaded
    timeline.at(5)
    assert names(timeline.files) == names(sized().files) == {*loaded, "late.txt"}
    draft = read_draft(timeline.path, [timeline.path.parent / "plugins"])
    assert {"unused.py", "early.txt"} < names(draft.files)


def test_a_plugin_runs_afresh_when_its_data_changes(sized, write):
    sized()
    write("plugins/early.txt", "2")
    assert sized().at(0).scene.layers[0].effect.values["radius"] == 2


def test_it_holds_the_bytes_that_it_loaded_or_refuses(shot, write, tmp_path):
    write_wav(tmp_path / "a.wav", tone(440, 0.1))
    timeline = shot(top="music: a.wav")
    files = {file.path.name: file for file in timeline.inputs}
    before = (tmp_path / "ball.glsl").read_bytes(), files["a.wav"].digest
    write("ball.glsl", "edited")
    write("a.wav", "edited")
    assert (files["ball.glsl"].read(), files["a.wav"].digest) == before
    with pytest.raises(MarchlineError, match="changed"):
        files["a.wav"].read()
