"""The end of the picture: transition, tone map, fade, sRGB and dither."""

import functools
from collections.abc import Sequence
from dataclasses import replace

from marchline.glsl import Source, Value
from marchline.render.engine_text import define, engine
from marchline.render.plan import Buffer, Draw, Plan, Program
from marchline.render.post.filters import Picture
from marchline.render.shaders import Baked, prefixed
from marchline.render.source import Options
from marchline.timeline.frame import Frame


def develop(
    plan: Plan, frame: Frame, pictures: Sequence[Picture], options: Options, target: Buffer
) -> None:
    """End the plan that draws the pictures in the target. They are the incoming shot's and, during
    a transition, the outgoing one's.

    The last filter of a lone picture develops it too, which saves a pass.
    """
    is_filtered = frame.scene.filters and not options.mode.is_view
    if is_filtered and len(pictures) == 1 and plan[-1].targets == (pictures[0].buffer,):
        last, is_final = plan.pop(), pictures[0].is_final
    else:
        last, is_final = _combine(frame, pictures, options, target), True
    values = {"fade": frame.fade, "dither": 1 / 1023 if options.bits > 8 else 1 / 255}
    plan.append(Draw(_developing(last.program, is_final), (target,), {**last.values, **values}))


@functools.lru_cache(maxsize=256)
def _developing(program: Program, is_final: bool) -> Program:
    macros = define({"runPass": "undeveloped", "IS_FINAL": is_final})
    return replace(program, body=Source.join([macros, program.body, engine("post/develop")]))


def _combine(frame: Frame, pictures: Sequence[Picture], options: Options, target: Buffer) -> Draw:
    values: dict[str, Value] = {"aspect": options.aspect}
    for side, picture in zip(("incoming", "outgoing"), pictures, strict=False):
        values[f"{side}Picture"] = picture.buffer
        values[f"{side}IsFinal"] = picture.is_final
    transition = None
    if frame.handover:
        values["handover"] = frame.handover.progress
        if "transition" in frame.handover.transition.shader.functions:
            transition = Baked.of(frame.handover.transition, options.bake)
            values |= prefixed(0, frame.handover.transition.values)
    return Draw(_combining(len(pictures), transition), (target,), values)


@functools.lru_cache(maxsize=256)
def _combining(pictures: int, transition: Baked | None) -> Program:
    macros = define({"PICTURES": pictures, "HAS_TRANSITION": bool(transition)})
    theirs = [transition.source(0)] if transition else []
    body = Source.join([engine("post/transition"), *theirs, macros, engine("post/combine")])
    return Program("combine", body, transition.shader.path if transition else None)
