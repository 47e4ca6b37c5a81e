"""The one reader of image files."""

from pathlib import Path

import numpy as np

from marchline.errors import MarchlineError, Position
from marchline.images import hdr
from marchline.texture import Texture


def is_svg(path: Path) -> bool:
    return path.suffix.lower() in (".svg", ".svgz")


def read_image(
    data: bytes, path: Path, *, color: bool = True, svg_box: tuple[int, int] | None = None
) -> Texture:
    """The file's RGBA, upright and with straight alpha: 8-bit sRGB, or linear floats if deeper.

    Without `color` the numbers are data, such as heights, and no profile or curve applies. An SVG
    is drawn as large as fits `svg_box`, or else at the size that it states.
    """
    from marchline.images import raster

    try:
        if is_svg(path):
            from marchline.images import svg

            pixels = raster.decode(svg.to_png(data, svg_box), color)
        elif data.startswith(hdr.SIGNATURES):
            pixels = hdr.decode(data)
        else:
            pixels = raster.decode(data, color)
    except ValueError as error:
        cause = str(error).rstrip(".")
        raise MarchlineError(f"Cannot read this image: {cause}.", Position(path)) from None
    return Texture(np.ascontiguousarray(pixels[::-1]), srgb=color and pixels.dtype == np.uint8)
