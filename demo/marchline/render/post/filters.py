"""What happens to a shot's light before the tone map: the lens's blur, then its filters.

Each function adds its draws to a plan, and returns the picture that they leave.
"""

import functools
import math
import re
from typing import NamedTuple

from marchline.glsl import Shader, Source, Value
from marchline.render.camera import half_height, project, target_distance, unit
from marchline.render.plan import Buffer, Draw, Format, Plan, Program
from marchline.render.shaders import Baked, define, engine, engine_program, instantiate, prefixed
from marchline.render.source import Options, PictureSource
from marchline.timeline.frame import Scene

FILTER_PASS = re.compile(r"^\s*#\s*pragma\s+pass\s+(\w+)\s+([1-9]\d{0,3})\s*$", re.MULTILINE)
MAX_PASS_WIDTH = 4096


class Picture(NamedTuple):
    """A shot in linear light, with inverse depth as its alpha."""

    buffer: Buffer
    source: PictureSource
    samples: int


def blur_lens(plan: Plan, picture: Picture, options: Options) -> Picture:
    """Each sample stands for an equal share of the lens, which is left to blur over."""
    if not picture.source.has_lens or options.mode.is_view:
        return picture
    camera, result = picture.source.camera, Buffer(f"blurred {picture.buffer.name}")
    values = {
        "source": picture.buffer,
        "aspect": options.aspect,
        "blur": camera.aperture / math.sqrt(picture.samples) / (2 * half_height(camera)),
        "inverseFocus": target_distance(camera) / camera.focus,
        "halfHeight": half_height(camera),
    }
    plan.append(Draw(engine_program("post/lens"), (result,), values))
    return picture._replace(buffer=result)


def run_filters(plan: Plan, scene: Scene, picture: Picture, side: int, options: Options) -> Picture:
    """`side` tells apart the results of the two shots in a transition."""
    if not scene.filters or options.mode.is_view:
        return picture
    sun = project(picture.source.camera, unit(scene.look["sun_direction"]), options.aspect)
    buffer = picture.buffer
    for index, instance in enumerate(scene.filters):
        values: dict[str, Value] = {"source": buffer, "aspect": options.aspect, "sunOnScreen": sun}
        values |= prefixed(0, instance.values)
        # Two buffers take turns, so that each filter reads the other and the last has the side's.
        buffer = Buffer("spare" if (len(scene.filters) - index) % 2 == 0 else f"filtered {side}")
        *earlier, last = _programs(Baked.of(instance, options.bake))
        for number, (_, rows) in enumerate(_passes(instance.shader)):
            size = min(max(round(rows * options.aspect), 1), MAX_PASS_WIDTH), rows
            target = Buffer(f"filter pass {number}", Format.RGBA32F, size)
            plan.append(Draw(earlier[number], (target,), values))
            values = values | {f"pass{number}_result": target}
        plan.append(Draw(last, (buffer,), values))
    return picture._replace(buffer=buffer)


@functools.lru_cache(maxsize=256)
def _passes(shader: Shader) -> list[tuple[str, int]]:
    """Each function that is drawn before `post`, with the rows of its buffer."""
    return [(name, int(rows)) for name, rows in FILTER_PASS.findall(shader.code.text)]


@functools.lru_cache(maxsize=256)
def _programs(baked: Baked) -> list[Program]:
    names, path = [name for name, _ in _passes(baked.shader)], baked.shader.path
    parts = [engine("post/picture")]
    for number, name in enumerate(names):
        parts.append(instantiate("post/filter_pass", OWN=f"pass{number}"))
        parts.append(define({f"{name}Pass": f"pass{number}_read"}))
    parts.append(baked.source(0))
    main = engine("post/filter")
    return [
        Program(path.stem, Source.join([*parts, define({"ENTRY": f"fx0_{name}"}), main]), path)
        for name in (*names, "post")
    ]
