"""The last draw over the picture: tone map, transition, fade, sRGB and dither."""

import functools
from collections.abc import Sequence

from marchline.glsl import Source, Value
from marchline.render.engine_text import define, engine
from marchline.render.plan import Buffer, Draw, Program
from marchline.render.post.filters import Picture
from marchline.render.shaders import Baked, prefixed
from marchline.render.source import Options
from marchline.timeline.frame import Frame


def develop(frame: Frame, pictures: Sequence[Picture], options: Options, target: Buffer) -> Draw:
    """`pictures` are the incoming shot's and, during a transition, the outgoing one's."""
    values: dict[str, Value] = {
        "aspect": options.aspect,
        "fade": frame.fade,
        "dither": 1 / 1023 if options.bits > 8 else 1 / 255,
    }
    for side, picture in zip(("incoming", "outgoing"), pictures, strict=False):
        values[f"{side}Picture"] = picture.buffer
        values[f"{side}IsFinal"] = picture.is_final
    transition = None
    if frame.handover:
        values["handover"] = frame.handover.progress
        if "transition" in frame.handover.transition.shader.functions:
            transition = Baked.of(frame.handover.transition, options.bake)
            values |= prefixed(0, frame.handover.transition.values)
    return Draw(_program(len(pictures), transition), (target,), values)


@functools.lru_cache(maxsize=256)
def _program(pictures: int, transition: Baked | None) -> Program:
    macros = define({"PICTURES": pictures, "HAS_TRANSITION": bool(transition)})
    theirs = [transition.source(0)] if transition else []
    body = Source.join([engine("post/transition"), *theirs, macros, engine("post/develop")])
    return Program("develop", body, transition.shader.path if transition else None)
