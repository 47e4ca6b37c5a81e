"""A plan: all that an executor needs to draw a frame, as plain data.

Sizes are shares, so one plan serves any resolution. The executor supplies the uniforms that depend
on it: `outputSize`, `pictureSize` (smaller while a window lowers its resolution), `resolution` and
`viewport` (the target's), and for a sampler NAME that reads a buffer, `NAMESize`, `NAMETexel` and
`NAMEExtent` (see post/buffer.glsl).
"""

from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from pathlib import Path
from typing import NamedTuple, TypeAlias

from marchline.glsl import Source, Values
from marchline.texture import Filtering, Wrap

Size: TypeAlias = tuple[int, int]
Region: TypeAlias = tuple[int, int, int, int]  # left, bottom, width, height

MAX_SIDE = 16384


@dataclass(frozen=True, eq=False)
class Program:
    """GLSL 330 that defines `vec4 runPass(ivec2 pixel)`."""

    name: str
    body: Source = field(repr=False)
    author: Path | None = None  # the author's file in it, to blame for a mistake with no line
    marches: bool = False  # worth running as a compute shader, or with fast math
    vertex: Source | None = field(default=None, repr=False)  # by default, it covers the target


class Format(StrEnum):
    RGBA8 = auto()
    RGBA16 = auto()
    RGBA16F = auto()
    RGBA32F = auto()
    RG32F = auto()


class Share(NamedTuple):
    """One texel for each block of pixels of the picture or, unless `scaled`, of the output."""

    block: int = 1
    scaled: bool = True


class Buffer(NamedTuple):
    """A texture to draw into. It starts at zero, and keeps its contents from plan to plan."""

    name: str
    format: Format = Format.RGBA16F
    size: Share | Size = Share()
    smooth: bool = True  # whether reads are bilinear
    # State that later plans build on. It is two textures: a draw fills the one that is not being
    # read, and then they swap. So a draw can read what it replaces.
    is_state: bool = False


class Sampled(NamedTuple):
    """A buffer, read through a sampler of its own."""

    buffer: Buffer
    wrap: Wrap
    filter: Filtering
    is_cube: bool = False  # its faces are stacked from the bottom: +x, -x, +y, -y, +z, -z


OUTPUT = Share(scaled=False)
SCREEN = Buffer("screen", Format.RGBA8, OUTPUT)  # stands for the framebuffer of a window


class Blend(Enum):
    REPLACE = auto()
    ADD = auto()
    OVER = auto()  # with premultiplied alpha


class Mask(Enum):
    """A depth buffer that lets one draw skip the pixels that an earlier one has ruled out."""

    NONE = auto()
    WRITE = auto()  # gl_FragDepth is 1 for the pixels to draw, and 0 for the rest
    TEST = auto()


class Draw(NamedTuple):
    """A sampler's value is a `Buffer`, `Sampled` or `Texture`. Unused values are ignored."""

    program: Program
    targets: tuple[Buffer, ...]  # of one size
    values: Values
    blend: Blend = Blend.REPLACE
    mask: Mask = Mask.NONE
    vertices: int = 3


Plan: TypeAlias = list[Draw]


def blocks(size: Size, block: int) -> Size:
    """How many blocks of some pixels a side cover a size."""
    return -(-size[0] // block), -(-size[1] // block)
