"""An overlay's text or image as pixels, laid out in units of a line's (or the image's) height."""

import logging
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from marchline.images.color import srgb8
from marchline.images.reading import read_image
from marchline.text import Font, Glyph, lay_out
from marchline.text.font import Box as InkBox

Pixels = NDArray[np.uint8]  # (rows, columns, channels): coverage alone, or premultiplied RGBA
Box = tuple[float, float, float, float]  # left, top, width, height

LONGEST_WORD = 32  # glyphs; a longer one is cut, so that any text fits in a texture
MARGIN = 0.03  # lines of blank round a word's ink, which keep its edges whole in the mipmaps
HALO_ROWS = 20  # a halo's pixels in one unit
HALO_REACH = 6  # in those pixels


@dataclass(frozen=True)
class Sprites:
    """Distinct pieces, such as words, and the places where each is stamped."""

    size: tuple[float, float]
    pieces: list[Pixels]
    stamps: list[tuple[int, Box]]


def set_text(text: str, font: Font, align: str, rows: float, side: int) -> Sprites:
    """Text with lines `rows` pixels high, or fewer if that will not fit a square of `side`."""
    layout, unit = lay_out(text, font, align), font.line_height
    if layout.missing:
        logging.getLogger("marchline").warning(
            'The font %s lacks "%s". Choose another with "font:".', font.name, layout.missing[:20]
        )

    pieces: dict[tuple[Glyph, ...], tuple[int, InkBox]] = {}
    stamps = []
    for word in layout.words:
        for start in range(0, len(word), LONGEST_WORD):
            part, (_, x, y, _) = word[start : start + LONGEST_WORD], word[start]
            glyphs = tuple(Glyph(glyph.id, glyph.x - x, glyph.y - y, 0) for glyph in part)
            if glyphs not in pieces and (ink := font.ink(glyphs)):
                pieces[glyphs] = len(pieces), _with_margin(ink, font)
            if glyphs in pieces:
                index, (left, bottom, right, top) = pieces[glyphs]
                corner = (x + left) / unit, -(y + top) / unit
                stamps.append((index, (*corner, (right - left) / unit, (top - bottom) / unit)))

    # The words may fill a third of the square, which leaves room for gaps and ragged shelves.
    sizes = {index: box[2:] for index, box in stamps}
    area = sum((width + 0.25) * height for width, height in sizes.values())
    longest = max(map(max, sizes.values()), default=1.0)
    rows = min(rows, side / math.sqrt(3 * area + 1), 0.9 * side / longest)
    drawn = [
        font.draw(glyphs, box, (math.ceil(rows * width), math.ceil(rows * height)))[..., np.newaxis]
        for (glyphs, (_, box)), (width, height) in zip(pieces.items(), sizes.values(), strict=True)
    ]
    return Sprites((layout.width / unit, layout.lines), drawn, stamps)


def _with_margin(ink: InkBox, font: Font) -> InkBox:
    """As high as a line at least, so that all words are alike in the texture."""
    margin = MARGIN * font.line_height
    bottom, top = min(ink.bottom - margin, -font.descent), max(ink.top + margin, font.ascent)
    return InkBox(ink.left - margin, bottom, ink.right + margin, top)


def load_image(data: bytes, path: Path, rows: float, side: int) -> Sprites:
    """An image at most `rows` pixels high. SVG is drawn at just that height."""
    box = side, min(math.ceil(rows), side)
    pixels = srgb8(read_image(data, path, svg_box=box))[::-1]
    image = Image.fromarray(pixels).convert("RGBa")
    aspect = image.width / image.height
    image.thumbnail(box, Image.Resampling.HAMMING)
    return Sprites((aspect, 1.0), [np.asarray(image)], [(0, (0.0, 0.0, aspect, 1.0))])


def halo_of(sprites: Sprites, side: int) -> Sprites:
    """Their coverage, spread and blurred."""
    sizes = {piece: box[2:] for piece, box in sprites.stamps}
    pieces = [_blur(pixels, *sizes[index], side) for index, pixels in enumerate(sprites.pieces)]
    reach = HALO_REACH / HALO_ROWS
    stamps = [
        (piece, (left - reach, top - reach, width + 2 * reach, height + 2 * reach))
        for piece, (left, top, width, height) in sprites.stamps
    ]
    return Sprites(sprites.size, pieces, stamps)


def _blur(pixels: Pixels, width: float, height: float, side: int) -> Pixels:
    def weights(length: int, units: float) -> NDArray[np.float32]:
        """From a row of pixels to the halo's coarser and longer one."""
        inner = units * HALO_ROWS
        count = min(math.ceil(inner) + 2 * HALO_REACH, side)
        targets = (np.arange(count) + 0.5) * (inner + 2 * HALO_REACH) / count - HALO_REACH
        sources = (np.arange(length) + 0.5) * inner / length
        away = np.clip((targets[:, np.newaxis] - sources) / (HALO_REACH - 0.5), -1, 1)
        bell = (1 - away**2) ** 3
        return np.asarray(bell / bell.sum() * count * inner / (inner + 2 * HALO_REACH), np.float32)

    step = max(int(len(pixels) / height / (3 * HALO_ROWS)), 1)
    cover = pixels[::step, ::step, -1] / np.float32(255)
    blurred = weights(cover.shape[0], height) @ cover @ weights(cover.shape[1], width).T
    dense = 1 - (1 - np.minimum(blurred, 1)) ** 2  # thin strokes would leave a faint halo
    return np.asarray(np.rint(255 * dense), np.uint8)[..., np.newaxis]
