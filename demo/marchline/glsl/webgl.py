"""A Shadertoy shader, which is written for WebGL 2, as desktop GLSL that means the same."""

import functools
import re
from pathlib import Path

from marchline.errors import MarchlineError, Position
from marchline.glsl.overloads import prefix_names
from marchline.glsl.rewrite import bake
from marchline.glsl.shader import Shader, read_code
from marchline.glsl.source import Source
from marchline.glsl.tokens import statements
from marchline.glsl.uniforms import Values
from marchline.glsl.zeroing import zero_variables

PREFIX = "fx0_"
PACKING = re.compile(r"\b(?:un)?pack(?:Half|Snorm|Unorm)2x16\b")
# Free in GLSL ES 3.00, but keywords to desktop drivers, or macros of theirs or the engine's.
RESERVED = re.compile(
    r"\b(?:packed|row_major|precise|buffer|shared|dmat[234](?:x[234])?|SOFTWARE"
    r"|[iu]?image(?:2DMS|2DMSArray|2DRect|CubeArray)|image[12]D(?:Array)?Shadow"
    r"|[iu]?samplerCubeArray(?:Shadow)?)\b"
)
# The site's other way to a channel.
CHANNEL_FIELDS = {
    **{"sampler": "iChannel{}", "size": "iChannelResolution[{}]", "time": "iChannelTime[{}]"},
    "loaded": "1",
}
CHANNEL_FIELD = re.compile(rf"\biCh([0-3])\.({'|'.join(CHANNEL_FIELDS)})\b")
SITE_UNIFORM = re.compile(
    r"i(?:Resolution|Time|TimeDelta|FrameRate|Frame|SampleRate|Mouse|Date"
    r"|Channel(?:[0-3]|Time|Resolution))"
)


def from_webgl(shader: Shader, constants: Values | None = None) -> Source:
    """Its code with its names prefixed `fx0_`, and a last function, `marchlineZeroGlobals()`.

    The engine declares the site's uniforms and `vec2 marchlineShift` before it. That is from the
    centre of the target's pixel to the place that is being shaded.
    """
    literals = {name: shader.uniforms[name].literal(v) for name, v in (constants or {}).items()}
    code, names = bake(shader.code.text, literals), set(shader.names)
    if repeated := {name for name in shader.uniforms if SITE_UNIFORM.fullmatch(name)}:
        code, names = _without(code, repeated), names - repeated
    try:
        code = prefix_names(zero_variables(code), names, PREFIX)
    except MarchlineError as error:
        raise MarchlineError(error.message, Position(shader.path)) from None
    code = RESERVED.sub(PREFIX + r"\g<0>", code)  # those of fields and local variables
    code = re.sub(r"\bgl_FragCoord\b", "(gl_FragCoord + vec4(marchlineShift, 0, 0))", code)
    code = re.sub(r"\biGlobalTime\b", "iTime", code)  # its earlier name, which saved shaders use
    code = CHANNEL_FIELD.sub(lambda found: CHANNEL_FIELDS[found[2]].format(found[1]), code)
    code, packs = PACKING.subn(r"webgl_\g<0>", code)
    return Source.join([*[_packing()] * bool(packs), shader.code.rewritten(code)])


def _without(code: str, uniforms: set[str]) -> str:
    """Copies made for other tools declare the site's uniforms themselves."""
    for each in reversed(list(statements(code))):
        if "uniform" in each.qualifiers and uniforms.issuperset(each.names):
            line_ends = "\n" * code.count("\n", each.start, each.end)
            code = code[: each.start] + line_ends + code[each.end :]
    return code


@functools.cache
def _packing() -> Source:
    return read_code(Path(__file__).with_suffix(".glsl"))
