"""Titles, credits, scrollers and logos, drawn over the finished picture.

Each distinct word is rasterised once, into the overlay's one texture, and stamped wherever it
occurs. So a text of any length is one draw, and moving it costs nothing.
"""

import functools
import math
from collections import OrderedDict
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from marchline.glsl import Source
from marchline.render.engine_text import define, engine
from marchline.render.plan import Blend, Buffer, Draw, Program, Size
from marchline.texture import Texture
from marchline.timeline.frame import Asset, Frame, Overlay

if TYPE_CHECKING:
    from marchline.images.sprites import Pixels, Sprites

OVERSAMPLING = 2  # texels to a pixel, so that motion by part of a pixel keeps its sharpness
FEWEST_ROWS = 64  # with fewer, the halo would be drawn from too coarse a picture
LARGEST_SIDE = 8192  # of a texture; beyond it, the shader sharpens magnified text
WIDEST = 0.94  # the share of the picture's width that a fitted overlay can take
STAMPS_IN_A_ROW = 512  # vertex.glsl has the same
CACHE_BYTES = 256 << 20


class Atlas(NamedTuple):
    size: tuple[float, float]  # of the whole overlay, in lines
    pixels: Texture
    stamps: Texture  # two texels each: its box in the overlay, and its cell in `pixels`
    stamp_count: int


_atlases: OrderedDict[object, tuple[Atlas, ...]] = OrderedDict()
_weights: dict[object, int] = {}  # their bytes


def overlay_draws(frame: Frame, size: Size, target: Buffer) -> Iterator[Draw]:
    """A hidden overlay's draws have no vertices, so that they can be prepared ahead."""
    for overlay in frame.overlays:
        if not (atlases := _cached_atlases(overlay, min(size))):
            continue
        halo, ink = atlases
        line = overlay.size * min(size) / size[1]
        if overlay.fit:
            line = min(line, WIDEST * size[0] / size[1] / ink.size[0])
        placement = {
            "position": overlay.position,
            "anchor": (overlay.anchor[0] * ink.size[0], overlay.anchor[1] * ink.size[1]),
            "lineHeight": line,
            "rotation": math.radians(overlay.rotation % 360),
            "wave": (overlay.wave[0], overlay.wave[1] % 1),
            "fade": frame.fade,
        }
        for atlas, color, opacity in (
            (halo, (0.0, 0.0, 0.0), overlay.opacity * overlay.shadow),
            (ink, overlay.color, overlay.opacity),
        ):
            values = {"atlas": atlas.pixels, "stamps": atlas.stamps, "color": color}
            values |= {"opacity": opacity, "isCoverage": atlas.pixels.pixels.shape[2] == 1}
            vertices = 6 * atlas.stamp_count if opacity > 0 and line > 0 else 0
            program = _program(atlas is halo)
            yield Draw(program, (target,), placement | values, Blend.OVER, vertices=vertices)


@functools.cache
def _program(is_halo: bool) -> Program:
    body = Source.join([define({"IS_HALO": is_halo}), engine("overlay/fragment")])
    return Program("overlay", body, vertex=engine("overlay/vertex"))


def _cached_atlases(overlay: Overlay, side: int) -> tuple[Atlas, ...]:
    rows = max(OVERSAMPLING * overlay.largest() * side, FEWEST_ROWS)
    key = overlay.content, overlay.font, overlay.align, rows
    if key not in _atlases:
        excess = sum(_weights.values()) - CACHE_BYTES
        while excess >= 0 and _atlases:
            excess -= _weights.pop(_atlases.popitem(last=False)[0])
        _atlases[key] = _rasterise(overlay, rows)
        # Each also takes a little of the driver's memory, however small it is.
        _weights[key] = sum(atlas.pixels.pixels.nbytes + 32768 for atlas in _atlases[key])
    _atlases.move_to_end(key)
    return _atlases[key]


def _rasterise(overlay: Overlay, rows: float) -> tuple[Atlas, ...]:
    """The overlay's halo and ink, or nothing if it is blank."""
    from marchline.images import sprites  # its libraries are slow to import
    from marchline.text import Font

    if isinstance(overlay.content, Asset):
        ink = sprites.load_image(overlay.content.data, overlay.content.path, rows, LARGEST_SIDE)
    else:
        font = Font(overlay.font.data, overlay.font.path) if overlay.font else Font()
        ink = sprites.set_text(overlay.content, font, overlay.align, rows, LARGEST_SIDE)
    return (_atlas(sprites.halo_of(ink, LARGEST_SIDE)), _atlas(ink)) if ink.stamps else ()


def _atlas(sprites: "Sprites") -> Atlas:
    pixels, cells = _pack(sprites.pieces)
    stamps = np.array([(*box, *cells[piece]) for piece, box in sprites.stamps], np.float32)
    across = min(len(stamps), STAMPS_IN_A_ROW)
    table = np.resize(stamps, (math.ceil(len(stamps) / across), 2 * across, 4))
    return Atlas(
        sprites.size, Texture(pixels, "clamp"), Texture(table, filter="nearest"), len(stamps)
    )


def _pack(pieces: "list[Pixels]") -> "tuple[Pixels, list[tuple[int, int, int, int]]]":
    """Set the pieces on shelves, and give each one's left, top, width and height."""
    gap = len(pieces[0]) // 6  # keeps neighbours apart in the smaller mipmaps
    cells, left, top, bottom = [], 0, 0, 0
    for piece in pieces:
        height, width, _ = piece.shape
        if left and left + width > LARGEST_SIDE:
            left, top = 0, bottom + gap
        cells.append((left, top, width, height))
        left, bottom = left + width + gap, max(bottom, top + height)
    right = max(left + width for left, _, width, _ in cells)
    atlas = np.zeros((bottom, right, pieces[0].shape[2]), np.uint8)
    for piece, (left, top, width, height) in zip(pieces, cells, strict=True):
        atlas[top : top + height, left : left + width] = piece
    return atlas, cells
