"""Colours: written in sRGB, kept in linear light, blended in Oklab."""

import functools
import math

import numpy as np
import webcolors

from marchline.srgb import to_linear, to_srgb
from marchline.timeline.frame import Vec3

NAMES = frozenset(webcolors.names())
# Björn Ottosson's matrices between linear sRGB and cone responses. Oklab is a linear map of the
# responses' cube roots, so mixing those roots is mixing in Oklab.
TO_CONES = (
    (0.4122214708, 0.5363325363, 0.0514459929),
    (0.2119034982, 0.6806995451, 0.1073969566),
    (0.0883024619, 0.2817188376, 0.6299787005),
)
FROM_CONES = (
    (4.0767416621, -3.3077115913, 0.2309699292),
    (-1.2684380046, 2.6097574011, -0.3413193965),
    (-0.0041960863, -0.7034186147, 1.7076147010),
)


@functools.lru_cache(1024)
def parse_color(text: str) -> Vec3 | None:
    """`#f80`, `#ff8800` or a CSS name as linear light. None for any other text."""
    try:
        read = webcolors.hex_to_rgb if text.startswith("#") else webcolors.name_to_rgb
        red, green, blue = (to_linear(byte / 255) for byte in read(text))
    except ValueError:
        return None
    return red, green, blue


def to_perceptual(color: tuple[float, ...]) -> tuple[float, ...]:
    red, green, blue = color
    cones = [r * red + g * green + b * blue for r, g, b in TO_CONES]
    return tuple(map(math.cbrt if type(cones[0]) is float else np.cbrt, cones))


def from_perceptual(roots: tuple[float, ...]) -> tuple[float, ...]:
    long, medium, short = (root**3 for root in roots)
    color = [a * long + b * medium + c * short for a, b, c in FROM_CONES]
    return tuple([(part + abs(part)) / 2 for part in color])  # max(part, 0), of arrays too


def to_hex(color: tuple[float, ...]) -> str:
    return "#" + "".join(f"{round(255 * to_srgb(min(max(part, 0), 1))):02x}" for part in color)
