"""What a lenient driver would let through, though a Mac or OpenGL 3.3 would refuse it."""

import re

from marchline.errors import MarchlineError, Position, raise_all
from marchline.glsl import Source
from marchline.render.plan import Program

MOST_SAMPLERS = 16
# The built-in functions and types that came after GLSL 330, of those that an author might use.
LATER = re.compile(
    r"(?<![\w.])(fma|frexp|ldexp|bitfield(?:Extract|Insert|Reverse)|bitCount|find[LM]SB|uaddCarry"
    r"|usubBorrow|[iu]mulExtended|(?:un)?pack(?:[US]norm(?:2x16|4x8)|Half2x16|Double2x32)"
    r"|texture(?:Gather\w*|QueryLod|QueryLevels)|(?:dFd[xy]|fwidth)(?:Fine|Coarse))(?=\s*\()"
    r"|\b(double|dvec[234]|dmat[234])\b"
)


def check_names(source: Source) -> None:
    """An author may define a function under one of the later names."""
    errors = []
    for found in LATER.finditer(text := source.text):
        if not re.search(rf"\b(?!return|else)\w+[ \t]+{found[0]}\s*\(", text):
            message = f'"{found[0]}" is not in GLSL 330, so this would fail on a Mac.'
            errors.append(
                MarchlineError(message, source.origins[text.count("\n", 0, found.start())])
            )
    raise_all(errors)


def check_samplers(program: Program, count: int) -> None:
    if count > MOST_SAMPLERS:
        raise MarchlineError(
            f"This shot reads {count} textures at once, the engine's own included. "
            f"A Mac allows {MOST_SAMPLERS}.",
            Position(program.author, 1) if program.author else None,
        )
