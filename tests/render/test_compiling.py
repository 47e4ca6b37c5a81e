"""Compiling ahead, with the help of other processes."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from marchline import MarchlineError, Renderer
from marchline.glsl import Source
from marchline.render.gpu import CompileQueue, Executor, compiling, headless_context
from marchline.render.plan import Buffer, Draw, Program

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Mesa and two cores"
)
# Draws a frame's stand-ins as a worker does, or the frame itself.
WARM = """
import pathlib, sys, time, marchline
from marchline.render import compose
from marchline.render.gpu import Executor, headless_context
from marchline.render.gpu.compile_workers import stand_in
from marchline.render.source import Options

gl, size = headless_context(), (64, 36)
executor, frame = Executor(gl, size), marchline.load("demo.yaml").at(0)
plan = compose.compose(frame, Options(size), compose.output_buffer(8))
for draw in (draw for draw in plan if not draw.program.marches):
    executor.warm(stand_in(draw, size) if sys.argv[1] == "worker" else draw)
    executor.forget_programs()

def is_writing():  # Mesa's threads for that have the lowest priority, and end with the process
    states = (path.read_text() for path in pathlib.Path("/proc/self/task").glob("*/stat"))
    return any("disk$" in state and ") S " not in state for state in states)

while any(time.sleep(0.01) or is_writing() for _ in range(5)):
    pass
"""


@pytest.fixture
def executor(monkeypatch):
    """Its queues start their workers at the first job."""
    monkeypatch.setattr(compiling, "LONG", -1)
    monkeypatch.setattr(compiling, "SLOW", -1)
    gl = headless_context()
    with gl:
        yield Executor(gl, (8, 8))
    gl.release()


def flat(expression):
    text = f"vec4 runPass(ivec2 pixel) {{\n    return vec4({expression});\n}}"
    path = Path(f"{expression}.glsl")
    return [Draw(Program("flat", Source.of(text, path), path), (Buffer("target"),), {})]


def test_the_rest_is_compiled_here_when_a_worker_dies_with_a_job(executor):
    with CompileQueue(executor) as queue:
        for number in range(3):
            queue.add(flat(number), number)
        queue._jobs["is_free"][2] = False
        for process in queue._workers._processes:
            process.kill()
        while not queue.is_done:
            queue.step()
        assert len(executor.programs) == 3 and not queue.has_workers


def test_each_plans_mistake_is_raised_once_and_the_workers_end(executor):
    with CompileQueue(executor) as queue:
        for number, expression in enumerate([0, "first", 1, "first", "second"]):
            queue.add(flat(expression), number)
        processes = queue._workers._processes
        while not queue.is_done:
            queue.step()
        with pytest.raises(MarchlineError) as caught:
            queue.raise_mistakes()
    places = sorted(str(mistake.position) for mistake in caught.value.mistakes)
    assert places == ["first.glsl:2", "second.glsl:2"]
    assert all(process.poll() is not None for process in processes)


def test_a_range_compiles_only_its_own_shots(scene, write):
    write("bad.glsl", "float sdf(vec3 p) { return nonsense; }")
    with Renderer(scene(before=[{"effect": "bad.glsl", "duration": 1}]), (16, 16)) as renderer:
        renderer.prepare(1, 3)
        with pytest.raises(MarchlineError, match="nonsense"):
            renderer.prepare(0.9, 3)


def test_a_frame_finds_all_of_its_code_where_stand_ins_were_compiled(scene, tmp_path):
    def cached_after(role):
        env = os.environ | {"MESA_SHADER_CACHE_DIR": str(tmp_path / "cache")}
        env["MESA_DISK_CACHE_MULTI_FILE"] = "true"
        subprocess.run([sys.executable, "-c", WARM, role], cwd=tmp_path, env=env, check=True)
        return set(tmp_path.glob("cache/*/??/*"))

    scene()
    before = cached_after("worker")
    assert before and cached_after("player") == before
