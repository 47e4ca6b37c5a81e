"""The player that goes into an archive, run by this Python."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
import typer

import marchline
from marchline.baked_plan.baking import bake
from marchline.cli import app
from marchline.cli.packed import parser
from marchline.pack.modules import player_files
from marchline.play.baked_demo import BakedDemo, demo_files
from marchline.play.timeline_demo import TimelineDemo
from marchline.render.gpu import Executor, executor, headless_context, tuning
from midis import marker, midi_bytes, note

# An archive has no other libraries.
START = """
import pathlib, sys

class Only:
    def find_spec(name, path, target=None):
        allowed = {"marchline", "numpy", "pygame", "moderngl", "_moderngl", "glcontext"}
        if name.partition(".")[0] not in allowed | sys.stdlib_module_names:
            raise ModuleNotFoundError(f"an archive has no {name}")

sys.meta_path.insert(0, Only)
sys.path.insert(0, "packages")
from marchline.cli import packed
assert "packages" in pathlib.Path(packed.__file__).parts
packed.main(pathlib.Path("demo"))
"""
SIZE = 96, 54


@pytest.fixture
def baked(write, tmp_path):
    def baked(timeline):
        for name, data in demo_files(timeline, bake(timeline, SIZE)).items():
            write(f"demo/{name}", data)
        return BakedDemo(tmp_path / "demo")

    return baked


def test_it_plays_with_only_its_own_modules_and_three_libraries(project, baked, write, tmp_path):
    baked(marchline.load(*project))
    for name, data in (files := player_files()).items():
        write(f"packages/{name}", data)
    assert not [name for name in files if "/plugin/" in name or "/model.py" in name]
    for folder in ("mine", "site", "elsewhere"):
        (tmp_path / folder).rename(tmp_path / f"{folder}.gone")

    def run(*options):
        unseen = os.environ | {"SDL_VIDEODRIVER": "offscreen", "SDL_AUDIODRIVER": "dummy"}
        command = [sys.executable, "-c", START, *options]
        return subprocess.run(command, cwd=tmp_path, env=unseen, capture_output=True, text=True)

    played = run("--window", "64x64", "--from", "own", "--latency", "-5", "--stats", "stats.json")
    assert played.returncode == 0 and "silently" not in played.stderr, played.stderr
    stats = json.loads((tmp_path / "stats.json").read_text())
    assert stats["size"] == [64, 36] and "plugin" not in [shot["name"] for shot in stats["shots"]]
    refused = run("--from", "onw")
    assert refused.returncode == 1
    assert refused.stderr == '"onw" is neither a time nor a shot. Did you mean "own"?\n'


def test_it_has_the_options_of_play():
    options = typer.main.get_command(app).commands["play"].params
    theirs = {
        o.opts[0]: o.default for o in options if o.name not in ("timeline", "view", "plugins")
    }
    ours = {o.option_strings[0]: o.default for o in parser()._actions if o.dest != "help"}
    assert ours == theirs


def test_it_reads_times_as_the_timeline_does(baked, write):
    write("a.mid", midi_bytes([note(0, 1, 60), marker(60, "drop")]))
    shots = "[{name: a, effect: blobs, duration: 0.2}, {name: B, effect: blobs, duration: 0.3}]"
    timeline = marchline.load(write("a.yaml", f"midi: a.mid\nshots: {shots}"))
    demo = baked(timeline)
    for text in "0:00.25", "1/2 beat", "0.1 bars", "50%", "b", "B + 1/4 beat", "drop + 10 ms":
        for end in False, True:
            assert demo.seconds(text, end) == timeline.seconds(text, end)


def test_it_draws_the_timelines_pictures_in_the_kind_of_shader_that_is_faster(
    baked, write, monkeypatch
):
    def measure(executor, *trial):
        return 1.0 - executor.driver.compute / 2, real(executor, *trial)[1]

    real, used = tuning._measure, []
    monkeypatch.setattr(tuning, "_measure", measure)
    for module in executor, tuning:
        monkeypatch.setattr(module, "is_software", lambda _: False)
    monkeypatch.delenv("MARCHLINE_SHADERS", raising=False)
    monkeypatch.setattr(Executor, "use", lambda self, driver: used.append(driver.compute))
    write("a.glsl", "float sdf(vec3 p) { return length(p) - 1.0; }")
    later = "{effect: a.glsl, duration: 0.5, scale: 1 + t, transition: {type: wipe, duration: 0.2}}"
    timeline = marchline.load(
        write("a.yaml", f"shots: [{{effect: a.glsl, duration: 0.1}}, {later}]")
    )
    gl, seen = headless_context(), []
    target = gl.simple_framebuffer(SIZE)
    for demo in TimelineDemo(timeline), baked(timeline):
        pictures = demo.open(gl, SIZE)
        pictures.tune()
        assert list(map(pictures.passage, pictures.key_times())) == [(0, 0), (1, 1), (1, 0)]
        for seconds in 0.05, 0.2, 0.5:
            pictures.draw(seconds, target, (0, 0), 0.5, None)
            seen.append(np.frombuffer(target.read(), np.uint8).astype(int))
    assert used == [gl.version_code >= 430] * 2
    gl.release()
    assert np.abs(np.subtract(seen[:3], seen[3:])).mean() < 0.1 < np.abs(seen[0] - seen[2]).mean()
