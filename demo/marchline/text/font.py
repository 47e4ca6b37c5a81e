"""A TrueType or OpenType font. Lengths are in the font's own units, with y upwards."""

import functools
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray

from marchline.errors import MarchlineError, Position

DEFAULT_FAMILY = "FreeSans"


def default_font() -> Path:
    """FreeSans Bold, which comes with pygame. That is slow to import, so only look for it."""
    spec = find_spec("pygame")
    assert spec and spec.origin
    return Path(spec.origin).with_name("freesansbold.ttf")


class Glyph(NamedTuple):
    id: int  # in its font, where 0 is the sign for a missing letter
    x: float
    y: float
    letter: int  # where in the text its letter starts; a letter and its accents share one


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


class Font:
    def __init__(self, data: bytes | None = None, path: Path | None = None) -> None:
        """From a file's bytes, or the default font."""
        face = hb.Face(default_font().read_bytes() if data is None else data)
        if fault := _fault(face, data or b""):
            where = Position(path) if path else None
            raise MarchlineError(f"Cannot draw text in this font: {fault}.", where)
        self.shaper = hb.Font(face)
        self.name: str = face.get_name(hb.OTNameIdPredefined.FONT_FAMILY) or "with no name"
        extents = self.shaper.get_font_extents("ltr")
        self.ascent: int = extents.ascender
        self.descent: int = -extents.descender
        self.line_height: int = (self.ascent + self.descent + extents.line_gap) or face.upem
        self.cap_height: int = (
            self.shaper.get_metric_position_with_fallback(hb.OTMetricsTag.CAP_HEIGHT) or face.upem
        )
        self._extents = functools.cache(self.shaper.get_glyph_extents)

    def ink(self, glyphs: Iterable[Glyph]) -> Box | None:
        """The box round the glyphs' outlines, if they have any."""
        corners = [
            (glyph.x + box.x_bearing + across, glyph.y + box.y_bearing + down)
            for glyph in glyphs
            if (box := self._extents(glyph.id)) and box.width and box.height
            for across, down in ((0, 0), (box.width, box.height))
        ]
        if not corners:
            return None
        xs, ys = zip(*corners, strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))

    def draw(self, glyphs: Iterable[Glyph], box: Box, size: tuple[int, int]) -> NDArray[np.uint8]:
        """How much the glyphs cover each pixel of the box, top row first."""
        width, height = size
        across, up = width / (box.right - box.left), height / (box.top - box.bottom)
        rasteriser = hb.RasterDraw()
        rasteriser.extents = hb.RasterExtents(0, 0, width, height, 0)
        for glyph in glyphs:
            x, y = across * (glyph.x - box.left), up * (glyph.y - box.bottom)
            rasteriser.transform = (across, 0, 0, up, x, y)
            rasteriser.draw_glyph(self.shaper, glyph.id)
        image = rasteriser.render()
        return np.frombuffer(image.buffer, np.uint8).reshape(height, -1)[::-1, :width]


def _fault(face: hb.Face, data: bytes) -> str | None:
    if data.startswith((b"wOFF", b"wOF2")):
        return "it is a web font. Use its .ttf or .otf"
    lengths = {tag: len(face.reference_table(tag)) for tag in face.table_tags}
    if not face.glyph_count or not (lengths.get("cmap") and lengths.get("hmtx")):
        return "it is damaged, or is not TrueType or OpenType"
    if not any(map(lengths.get, ("glyf", "CFF ", "CFF2"))):
        return "it has no outlines"
    return None
