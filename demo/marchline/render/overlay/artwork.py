"""Text and images as arrays of pixels, laid out in units of one line's (or the image's) height."""

import io
import itertools
import logging
import math
import re
import unicodedata
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
import pygame as pygame  # others take it from here, without its greeting
import pygame.freetype
from numpy.typing import NDArray

from marchline.errors import MarchlineError, Position
from marchline.timeline.frame import Asset

Pixels = NDArray[np.uint8]  # (rows, columns, channels): coverage alone, or premultiplied RGBA
Box = tuple[float, float, float, float]  # left, top, width, height

WORD = re.compile(r"\S{1,32}|\s")  # a longer run is cut, so that any text fits in a texture
CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
LAYOUT_POINTS = 512  # layout is measured at one size, so that it is the same at every resolution
INDENTS = {"left": 0.0, "center": 0.5, "right": 1.0}
SCRIPT_CODES = {  # those that need shaping, and are not the first four letters of their names
    "Lati": "Latn", "Gurm": "Guru", "Guja": "Gujr", "Oriy": "Orya", "Tami": "Taml", "Kann": "Knda",
    "Mala": "Mlym", "Tibe": "Tibt", "Myan": "Mymr", "Khme": "Khmr", "Syri": "Syrc", "Lao ": "Laoo",
}  # fmt: skip
HALO_ROWS = 20  # a halo's pixels in one unit
HALO_REACH = 6  # in those pixels


@dataclass(frozen=True)
class Artwork:
    """Distinct pieces, such as words, and the places where each is stamped."""

    size: tuple[float, float]
    pieces: list[Pixels]
    stamps: list[tuple[int, Box]]


def set_text(text: str, font: Asset | None, align: str, rows: float, side: int) -> Artwork:
    """Text with lines `rows` pixels high, or fewer if that will not fit a square of `side`."""
    text = CONTROLS.sub("", unicodedata.normalize("NFC", text))
    try:
        return _set_text(_open_font(font, text), text, align, rows, side)
    except (pygame.error, OSError, ValueError) as error:
        where = Position(font.path) if font else None
        raise MarchlineError(f"Cannot draw text in this font: {error}.", where) from None


def load_image(image: Asset, rows: float, side: int) -> Artwork:
    """An image at most `rows` pixels high. SVG is drawn at just that height."""
    try:
        surface = pygame.image.load(io.BytesIO(image.data), image.path.name)
        aspect = surface.width / surface.height
        rows = min(rows, side, side / aspect)
        size = math.ceil(rows * aspect), math.ceil(rows)
        if image.path.suffix.lower() == ".svg":
            surface = pygame.image.load_sized_svg(io.BytesIO(image.data), size)
    except (pygame.error, ZeroDivisionError) as error:
        raise MarchlineError(f"Cannot read this image: {error}.", Position(image.path)) from None
    surface = pygame.image.frombytes(pygame.image.tobytes(surface, "RGBA"), surface.size, "RGBA")
    surface = surface.premul_alpha()
    if surface.height > rows:
        surface = pygame.transform.smoothscale(surface, size)
    return Artwork((aspect, 1.0), [_pixels(surface)], [(0, (0.0, 0.0, aspect, 1.0))])


def halo_of(artwork: Artwork, side: int) -> Artwork:
    """The artwork's coverage, spread and blurred."""
    sizes = {piece: box[2:] for piece, box in artwork.stamps}
    pieces = [_blur(pixels, *sizes[index], side) for index, pixels in enumerate(artwork.pieces)]
    reach = HALO_REACH / HALO_ROWS
    stamps = [
        (piece, (left - reach, top - reach, width + 2 * reach, height + 2 * reach))
        for piece, (left, top, width, height) in artwork.stamps
    ]
    return Artwork(artwork.size, pieces, stamps)


def _open_font(font: Asset | None, text: str) -> pygame.font.Font:
    # pygame.font shapes text, but crashes on a bad file and cannot tell which letters it lacks.
    # pygame.freetype can, but garbles its own error if the stream has a close method.
    pygame.freetype.init()
    stream = io.BytesIO(font.data if font else b"")
    unclosable: Any = SimpleNamespace(read=stream.read, seek=stream.seek, tell=stream.tell)
    face = pygame.freetype.Font(unclosable if font else None, LAYOUT_POINTS)
    if not face.scalable:
        raise ValueError("it holds bitmaps, not outlines")
    letters = sorted(letter for letter in set(text) if letter.isprintable())
    if missing := "".join(letter for letter in letters if not any(face.get_metrics(letter))):
        logging.getLogger("marchline").warning(
            'The font %s lacks "%s". Choose another with "font:".', face.name, missing[:20]
        )
    pygame.font.init()
    opened = pygame.font.Font(io.BytesIO(font.data) if font else None)
    opened.point_size = LAYOUT_POINTS
    return opened


def _set_text(font: pygame.font.Font, text: str, align: str, rows: float, side: int) -> Artwork:
    lines = [_left_to_right(WORD.findall(line.expandtabs(4))) for line in text.splitlines()]
    unit = font.get_linesize()
    boxes = {word: _measure(font, word, unit) for line in lines for word in line}
    words = [word for word, box in boxes.items() if box[2] and not word.isspace()]

    piece_of = {word: index for index, word in enumerate(words)}
    widths = [sum(boxes[word][2] for word in line) for line in lines]
    widest = max(widths, default=0.0)
    stamps = []
    for row, (line, line_width) in enumerate(zip(lines, widths, strict=True)):
        left = INDENTS[align] * (widest - line_width)
        for word in line:
            _, top, width, height = boxes[word]
            if word in piece_of:
                stamps.append((piece_of[word], (left, row + top, width, height)))
            left += width

    # The words may fill a third of the square, which leaves room for gaps and ragged shelves.
    area = sum((boxes[word][2] + 0.25) * boxes[word][3] for word in words)
    longest = max((max(boxes[word][2:]) for word in words), default=1.0)
    rows = min(rows, side / math.sqrt(3 * area + 1), 0.9 * side / longest)
    font.point_size = max(int(LAYOUT_POINTS * rows / unit), 1)
    return Artwork((widest, len(lines)), [_draw_word(font, word) for word in words], stamps)


def _runs_leftwards(word: str) -> bool | None:
    """The direction of the word's first letter. Spaces, digits and punctuation have none."""
    kinds = (unicodedata.bidirectional(letter) for letter in word)
    return next((kind != "L" for kind in kinds if kind in ("L", "R", "AL")), None)


def _left_to_right(words: list[str]) -> list[str]:
    """A line's words in the order seen. Those without a direction follow their neighbours."""
    own = [_runs_leftwards(word) for word in words]
    line = next((direction for direction in own if direction is not None), False)

    def carried(directions: list[bool | None]) -> list[bool]:
        last = line
        return [last := last if direction is None else direction for direction in directions]

    neighbours = zip(carried(own), reversed(carried(own[::-1])), strict=True)
    against = [before != line and after != line for before, after in neighbours]
    ordered: list[str] = []
    for is_against, run in itertools.groupby(range(len(words)), against.__getitem__):
        ordered += [words[index] for index in run][:: -1 if is_against else 1]
    return ordered[:: -1 if line else 1]


def _prepare(font: pygame.font.Font, word: str) -> None:
    """Tell the shaper the word's script. Most scripts' codes begin their letters' names."""
    name = next((unicodedata.name(letter, "LATIN") for letter in word if letter.isalpha()), "LATIN")
    code = name[:4].title()
    font.set_script(SCRIPT_CODES.get(code, code))
    font.set_direction(pygame.DIRECTION_RTL if _runs_leftwards(word) else pygame.DIRECTION_LTR)


def _measure(font: pygame.font.Font, word: str, unit: int) -> Box:
    """The word's box. Stacked accents rise above the top of the line."""
    _prepare(font, word)
    width, height = font.size(word)
    rise = max([0, *(glyph[3] - font.get_ascent() for glyph in font.metrics(word) if glyph)])
    return 0.0, -rise / unit, width / unit, height / unit


def _draw_word(font: pygame.font.Font, word: str) -> Pixels:
    _prepare(font, word)
    return pygame.surfarray.array_alpha(font.render(word, True, "white")).T[..., np.newaxis]


def _pixels(surface: pygame.Surface) -> Pixels:
    flat = np.frombuffer(pygame.image.tobytes(surface, "RGBA"), np.uint8)
    return flat.reshape(surface.height, surface.width, 4)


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
