"""Titles, credits, scrollers and logos, drawn over the finished picture.

Each distinct word is rasterised once, into the overlay's one texture, and stamped wherever it
occurs. So a text of any length is one draw call, and moving it costs nothing.
"""

import math
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import moderngl
import numpy as np

from marchline.render.passes import define, engine
from marchline.timeline.frame import Asset, Overlay

if TYPE_CHECKING:
    from marchline.render.artwork import Artwork, Pixels

OVERSAMPLING = 2  # texels to a pixel, so that motion by part of a pixel keeps its sharpness
FEWEST_ROWS = 64  # below this, hinting would change the letters' shapes
LARGEST_SIDE = 8192  # of a texture; beyond it, the shader sharpens magnified text
WIDEST = 0.94  # the share of the picture's width that a fitted overlay can take
CACHE_BYTES = 256 << 20


@dataclass(frozen=True)
class Sheet:
    """An artwork on the GPU."""

    size: tuple[float, float]
    texture: moderngl.Texture
    stamps: moderngl.Buffer
    quads: moderngl.VertexArray

    @property
    def weight(self) -> int:
        """Roughly its bytes, with the driver's own."""
        return self.texture.width * self.texture.height * self.texture.components + 32768

    def draw(self, **uniforms: Any) -> None:
        for name, value in uniforms.items():
            self.quads.program[name] = value
        self.texture.use(0)
        self.quads.render(moderngl.TRIANGLE_STRIP, vertices=4)

    def release(self) -> None:
        for resource in (self.quads, self.stamps, self.texture):
            resource.release()


class Overlays:
    """Draws overlays, and keeps the textures of those seen lately."""

    def __init__(self, gl: moderngl.Context) -> None:
        self._gl = gl
        self._size = (0, 0)
        self._programs: dict[bool, moderngl.Program] = {}
        self._cache: OrderedDict[object, tuple[Sheet, ...]] = OrderedDict()

    def draw(self, overlays: Sequence[Overlay], size: tuple[int, int], fade: float) -> None:
        """Blend over the bound framebuffer, whose viewport holds an sRGB picture of `size`."""
        if size != self._size:
            self._trim(0)
            self._size = size
        for overlay in overlays:
            sheets = self._sheets(overlay)
            if sheets and overlay.opacity > 0 and overlay.size > 0:
                self._blend(overlay, *sheets, fade=fade)

    def release(self) -> None:
        self._trim(0)
        while self._programs:
            self._programs.popitem()[1].release()

    def _program(self, is_halo: bool) -> moderngl.Program:
        if is_halo not in self._programs:
            head = f"#version 330 core\n{define({'IS_HALO': is_halo}).text}\n"
            self._programs[is_halo] = self._gl.program(
                head + engine("overlay_vertex").text,
                head + engine("overlay_fragment").text,
            )
        return self._programs[is_halo]

    def _sheets(self, overlay: Overlay) -> tuple[Sheet, ...]:
        """The overlay's halo and ink, or nothing if it is blank."""
        key = (overlay.content, overlay.font, overlay.align, overlay.largest)
        if key not in self._cache:
            self._trim(CACHE_BYTES)
            self._cache[key] = sheets = self._rasterise(overlay)
            if sheets:  # drivers compile at the first draw, so make one that changes nothing
                self._blend(replace(overlay, opacity=0, shadow=1), *sheets, fade=0)
        self._cache.move_to_end(key)
        return self._cache[key]

    def _trim(self, budget: int) -> None:
        weight = sum(sheet.weight for sheets in self._cache.values() for sheet in sheets)
        while self._cache and weight >= budget:
            for sheet in self._cache.popitem(last=False)[1]:
                weight -= sheet.weight
                sheet.release()

    def _rasterise(self, overlay: Overlay) -> tuple[Sheet, ...]:
        from marchline.render import artwork  # pygame is slow to import

        side = min(LARGEST_SIDE, self._gl.info["GL_MAX_TEXTURE_SIZE"])
        rows = max(OVERSAMPLING * overlay.largest * min(self._size), FEWEST_ROWS)
        if isinstance(overlay.content, Asset):
            ink = artwork.load_image(overlay.content, rows, side)
        else:
            ink = artwork.set_text(overlay.content, overlay.font, overlay.align, rows, side)
        if not ink.stamps:
            return ()
        halo = artwork.halo_of(ink, side)
        return self._upload(halo, side, is_halo=True), self._upload(ink, side, is_halo=False)

    def _upload(self, artwork: "Artwork", side: int, *, is_halo: bool) -> Sheet:
        atlas, cells = _pack(artwork.pieces, side)
        height, width, channels = atlas.shape
        texture = self._gl.texture((width, height), channels, atlas)
        if not is_halo:
            texture.build_mipmaps()
            texture.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
        texture.repeat_x = texture.repeat_y = False
        if channels == 1:
            texture.swizzle = "RRRR"
        rows = [(*box, *cells[piece]) for piece, box in artwork.stamps]
        stamps = self._gl.buffer(np.array(rows, np.float32))
        quads = self._gl.vertex_array(self._program(is_halo), [(stamps, "4f 4f/i", "box", "cell")])
        quads.instances = len(rows)
        return Sheet(artwork.size, texture, stamps, quads)

    def _blend(self, overlay: Overlay, halo: Sheet, ink: Sheet, *, fade: float) -> None:
        unit = overlay.size * min(self._size)
        if overlay.fit:
            unit = min(unit, WIDEST * self._size[0] / ink.size[0])
        placement = {
            "pictureSize": self._size,
            "position": tuple(np.multiply(overlay.position, self._size)),
            "anchor": tuple(np.multiply(overlay.anchor, ink.size)),
            "unit": max(unit, 1e-3),
            "rotation": math.radians(overlay.rotation % 360),
            "wave": (overlay.wave[0], overlay.wave[1] % 1),
        }
        self._gl.enable(moderngl.BLEND)
        self._gl.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        if overlay.shadow > 0:
            halo.draw(**placement, color=(0, 0, 0), opacity=overlay.opacity * overlay.shadow)
        color = tuple(np.multiply(overlay.color, fade))
        ink.draw(
            **placement, color=color, opacity=overlay.opacity, sharp=ink.texture.components == 1
        )
        self._gl.disable(moderngl.BLEND)


def _pack(pieces: "list[Pixels]", side: int) -> "tuple[Pixels, list[tuple[int, int, int, int]]]":
    """Set the pieces on shelves, and give each one's left, top, width and height."""
    gap = len(pieces[0]) // 6  # keeps neighbours apart in the smaller mipmaps
    cells, left, top, bottom = [], 0, 0, 0
    for piece in pieces:
        height, width, _ = piece.shape
        if left and left + width > side:
            left, top = 0, bottom + gap
        cells.append((left, top, width, height))
        left, bottom = left + width + gap, max(bottom, top + height)
    right = max(left + width for left, _, width, _ in cells)
    atlas = np.zeros((bottom, right, pieces[0].shape[2]), np.uint8)
    for piece, (left, top, width, height) in zip(pieces, cells, strict=True):
        atlas[top : top + height, left : left + width] = piece
    return atlas, cells
