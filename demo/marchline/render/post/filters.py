"""What happens to a shot's light before the tone map: the lens's blur, then its filters.

Each function adds its draws to a plan, and returns the picture that they leave.
"""

import functools
import math
from typing import NamedTuple

from marchline.glsl import Source, Value
from marchline.glsl.pragmas import layout
from marchline.render.camera import half_height, project, target_distance, unit
from marchline.render.engine_text import define, engine
from marchline.render.plan import OUTPUT, Buffer, Draw, Format, Plan, Program
from marchline.render.shaders import Baked, engine_program, instantiate, prefixed
from marchline.render.source import Options, PictureSource
from marchline.timeline.frame import STEP_RATE, Scene

MAX_PASS_WIDTH = 4096


class Picture(NamedTuple):
    """A shot in linear light, with inverse depth as its alpha."""

    buffer: Buffer
    source: PictureSource
    samples: int
    is_final: bool  # whether its colours are the screen's, and need no tone map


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
    program = engine_program("post/lens", HAS_MIXED_DEPTHS=picture.samples > 1)
    plan.append(Draw(program, (result,), values))
    return picture._replace(buffer=result)


def run_filters(plan: Plan, scene: Scene, picture: Picture, side: int, options: Options) -> Picture:
    """`side` tells apart the results of the two shots in a transition."""
    if not scene.filters or options.mode.is_view:
        return picture
    sun = project(picture.source.camera, unit(scene.look["sun_direction"]), options.aspect)
    buffer, is_final = picture.buffer, picture.is_final
    memory = scene.past and scene.past.memory
    elapsed = dict(options.remembered).get(memory.name) if memory else None
    for index, instance in enumerate(scene.filters):
        asks = layout(instance.shader)
        if asks.after_tone_map and not is_final:
            light, buffer, is_final = buffer, Buffer("tone-mapped"), True
            plan.append(Draw(engine_program("post/tone_map"), (buffer,), {"source": light}))
        values: dict[str, Value] = {"source": buffer, "aspect": options.aspect, "sunOnScreen": sun}
        values |= prefixed(0, instance.values)
        kept = memory_of(memory.name, index) if memory and asks.memory else None
        values |= {"memory": kept, "elapsed": elapsed or 1 / STEP_RATE}
        # Two buffers take turns, so that each filter reads the other and the last has the side's.
        buffer = Buffer("spare" if (len(scene.filters) - index) % 2 == 0 else f"filtered {side}")
        *earlier, last = _programs(Baked.of(instance, options.bake))
        for number, (_, rows) in enumerate(asks.passes):
            size = min(max(round(rows * options.aspect), 1), MAX_PASS_WIDTH), rows
            target = Buffer(f"filter pass {number}", Format.RGBA32F, size)
            plan.append(Draw(earlier[number], (target,), values))
            values = values | {f"pass{number}_result": target}
        plan.append(Draw(last, (buffer,), values))
        if kept and elapsed:
            plan.append(Draw(engine_program("post/remember"), (kept,), {"source": buffer}))
    return picture._replace(buffer=buffer, is_final=is_final)


def memory_of(state: str, index: int) -> Buffer:
    """A filter's last picture. It keeps its size while a window changes its resolution."""
    return Buffer(f"{state} {index}", Format.RGBA16F, OUTPUT, is_state=True)


@functools.lru_cache(maxsize=256)
def _programs(baked: Baked) -> list[Program]:
    names, path = [name for name, _ in layout(baked.shader).passes], baked.shader.path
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
