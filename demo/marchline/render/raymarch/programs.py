"""The raymarcher's programs: a pass's file, after the scene's field and features."""

import functools
import re

from marchline.glsl import Source
from marchline.render.engine_text import define, engine
from marchline.render.plan import Program
from marchline.render.raymarch.scene import SceneCode

GRID_BLOCK = 2  # the side of the light grid's cells, in pixels
SPOTS = 8  # the bright places that paths are aimed at
# Each is off unless a pass asks for it.
SWITCHES = (
    "EXACT",  # this and the next are how rays step: see lib/trace.glsl
    "LEAPS",
    "PATHS",  # radiance() goes on at random, and does not read the light grid
    "REGULARISES",  # scattered paths see blurred highlights: a little bias for much less noise
    "AIMS",  # paths are aimed at bright places: see lib/aim.glsl
)


@functools.lru_cache(maxsize=1024)
def program(name: str, code: SceneCode, **macros: int) -> Program:
    """A pass that never calls the field is left without it, and so is shared by all shots."""
    text, names = engine(f"raymarch/{name}"), _names(name)
    every = {**dict(code.features), **dict.fromkeys(SWITCHES, 0)}
    every |= {"GRID_BLOCK": GRID_BLOCK, "SPOTS": SPOTS, **macros}
    used = define({macro: value for macro, value in every.items() if macro in names})
    if names.isdisjoint(("fieldBound", "fieldDistance")):
        return Program(name, Source.join([used, text]))
    author = code.field.first_effect
    return Program(name, Source.join([code.field.source(), used, text]), author, marches=True)


@functools.cache
def _names(name: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", engine(f"raymarch/{name}").text))
