"""Pixels that a shader samples, as plain data."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from numpy.typing import NDArray

Wrap: TypeAlias = Literal["repeat", "clamp"]
Filtering: TypeAlias = Literal["mipmap", "linear", "nearest"]


@dataclass(frozen=True, eq=False)
class Texture:
    """The value of a sampler uniform. Each object is uploaded once, so never change its pixels.

    `pixels` is uint8, float16 or float32, of shape (rows, columns, channels), bottom row first. A
    volume has its slices as a first axis, and a cube map its faces: +x, -x, +y, -y, +z, -z.
    """

    pixels: NDArray[Any] = field(repr=False)
    wrap: Wrap = "repeat"
    filter: Filtering = "mipmap"
    srgb: bool = False  # whether its 8-bit colours are decoded to linear light when read
    kind: Literal["flat", "volume", "cube"] = "flat"
