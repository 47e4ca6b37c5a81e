"""Shaders written for other tools, which get advice in place of a compiler's complaints."""

import re
from pathlib import Path

from marchline.errors import MarchlineError, Position

AS_SHADERTOY = 'Rename main() to "void mainImage(out vec4 {}, in vec2 fragCoord)", '
# What marks each format, and the way in.
FORMATS = {
    r'^[ \t]*#(?:group|info|preset|camera|vertex)\b|#include\s*"[\w-]*(?:Raytracer|2D|3D)'
    r'[\w.-]*\.frag"|;\s*slider\s*\[': (
        'This is a FragM (Fragmentarium) file. Rename its DE() to "float sdf(vec3 p)", delete its'
        " raytracer's #include, its #group lines and its presets, and write each slider as"
        ' "uniform float Scale = 2.0; // [0, 4]".'
    ),
    r"\b(?:fGlobalTime|v2Resolution|texFFT\w*)\b": (
        "This is a Bonzomatic shader. To play it as a Shadertoy one: "
        + AS_SHADERTOY.format("out_color")
        + 'delete its "uniform" and "layout" lines, and write iTime for fGlobalTime and'
        ' iResolution.xy for v2Resolution. For texFFT, give it "channels: [music]".'
    ),
    r'\b(?:isf_FragNormCoord|RENDERSIZE|IMG_(?:NORM_|THIS_)?PIXEL)\b|"(?:ISFVSN|INPUTS)"\s*:': (
        "This is an ISF shader. To play it as a Shadertoy one: "
        + AS_SHADERTOY.format("fragColor")
        + "write fragColor for gl_FragColor, iTime for TIME and iResolution.xy for RENDERSIZE,"
        ' and declare each of its INPUTS as "uniform float size = 1.0;".'
    ),
}


def refuse_foreign(text: str, path: Path) -> None:
    # A port keeps the old names, but loses main(). Only FragM's files, the first, never have one.
    has_main = re.search(r"\bvoid\s+main\s*\(", text)
    for mark, advice in list(FORMATS.items())[: None if has_main else 1]:
        if found := re.search(mark, text, re.MULTILINE):
            raise MarchlineError(advice, Position(path, text.count("\n", 0, found.start()) + 1))
