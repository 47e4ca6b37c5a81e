"""A multi-pass shot's cost, against the same passes in a bare moderngl loop.

    uv run python benchmarks/feedback.py [EXPORT.json ...]

The bare loop feeds only buffers, so give it exports that read nothing else. On a software renderer
the figures are CPU time; on a GPU, time on the clock.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import moderngl

import marchline
from marchline.render import LiveRenderer
from marchline.render.gpu import headless_context, is_software
from marchline.timeline import Timeline
from marchline.timeline.frame import BufferRead

FOLDER = Path(__file__).with_suffix("")
SIZE, ROUNDS, STEPS = (640, 360), 3, 4


def bare_loop(gl: moderngl.Context, timeline: Timeline) -> Callable[[int], None]:
    corners, header = (
        "#version 330\n" + (FOLDER / name).read_text("utf-8")
        for name in ("corners.glsl", "bare.glsl")
    )
    passes = list(timeline.shots[0].passes)
    programs: list[Any] = [gl.program(corners, header + p.effect.shader.code.text) for p in passes]
    arrays = [gl.vertex_array(program, []) for program in programs]
    targets = {
        each.target: [
            gl.framebuffer(gl.texture(SIZE, 4, dtype="f4" if each.target else "f1"))
            for _ in range(2)
        ]
        for each in passes
    }
    for target in (target for pair in targets.values() for target in pair):
        target.clear()

    def step(number: int) -> None:
        for each, program, array in zip(passes, programs, arrays, strict=True):
            values = {"iResolution": (*SIZE, 1), "iTime": number / 60, "iTimeDelta": 1 / 60}
            values |= {"iFrame": number, **each.effect.params.constants}
            for unit, channel in enumerate(each.channels):
                values[f"iChannel{unit}"] = unit
                if isinstance(channel, BufferRead):
                    texture: Any = targets[channel.canvas][0].color_attachments[0]
                    smooth = moderngl.NEAREST if channel.filter == "nearest" else moderngl.LINEAR
                    texture.filter = smooth, smooth
                    texture.repeat_x = texture.repeat_y = channel.wrap == "repeat"
                    texture.use(unit)
            for name in values.keys() & set(program):
                program[name].value = values[name]
            targets[each.target][1].use()
            array.render(vertices=3)
            targets[each.target].reverse()

    return step


def compare(path: Path) -> None:
    timeline = marchline.load(path)
    with (gl := headless_context()):
        clock = time.process_time if is_software(gl) else time.perf_counter
        live, screen = LiveRenderer(gl, SIZE), gl.framebuffer(gl.texture(SIZE, 4))
        loops: list[Callable[[int], None]] = [
            bare_loop(gl, timeline),
            lambda step: live.draw(timeline.at(step / 60), screen),
        ]
        times: list[list[float]] = [[], []]
        for turn in range(ROUNDS + 1):  # the first compiles
            for loop, taken in zip(loops, times, strict=True):
                begun = clock()
                for step in range(turn * STEPS, (turn + 1) * STEPS):
                    loop(step)
                    gl.finish()
                taken.append((clock() - begun) / STEPS)
        live.release()
    gl.release()
    bare, ours = (min(taken[1:]) for taken in times)
    print(
        f"{path.name}: bare {1e3 * bare:.1f} ms, ours {1e3 * ours:.1f} ms, ratio {ours / bare:.2f}"
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or [str(FOLDER / "ripples.yaml")]:
        compare(Path(name))
