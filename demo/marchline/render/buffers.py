"""Textures to draw into. Each is allocated once, and a smaller picture uses its corner."""

from collections.abc import Sequence
from typing import TypeAlias

import moderngl
import numpy as np
from numpy.typing import NDArray

from marchline.errors import MarchlineError

Size: TypeAlias = tuple[int, int]
Format: TypeAlias = tuple[str, int]  # a dtype, and the number of channels
Region: TypeAlias = tuple[int, int, int, int]  # left, bottom, width, height


class Buffer:
    """`notes` are the formats of more textures that a pass can fill. See Pass.run for `masked`."""

    def __init__(
        self,
        gl: moderngl.Context,
        capacity: Size,
        dtype: str,
        channels: int = 4,
        notes: Sequence[Format] = (),
        masked: bool = False,
    ) -> None:
        try:
            self.texture = gl.texture(capacity, channels, dtype=dtype)
            self.notes = [gl.texture(capacity, count, dtype=kind) for kind, count in notes]
            self._mask = [gl.depth_renderbuffer(capacity)] if masked else []
            self.framebuffer = gl.framebuffer([self.texture, *self.notes], *self._mask)
        except moderngl.Error:
            width, height = capacity
            raise MarchlineError(f"The graphics driver has no room for {width}x{height}.") from None
        for texture in (self.texture, *self.notes):
            texture.repeat_x = texture.repeat_y = False
        for texture in self.notes:
            texture.filter = moderngl.NEAREST, moderngl.NEAREST
        self.size = capacity  # of the part in use

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """In texture coordinates: the corner of the part in use, and its last texel's centre."""
        (width, height), (across, up) = self.size, self.texture.size
        return width / across, height / up, (width - 0.5) / across, (height - 0.5) / up

    def read_into(self, destination: object, channels: int) -> None:
        self.framebuffer.read_into(destination, components=channels, dtype=self.texture.dtype)

    def read(self) -> NDArray[np.float32]:
        """The part in use, as RGBA floats, bottom row first."""
        data = self.framebuffer.read((0, 0, *self.size), components=4, dtype="f4")
        return np.frombuffer(data, np.float32).reshape(*self.size[::-1], 4)

    def release(self) -> None:
        self.framebuffer.release()
        for texture in (self.texture, *self.notes):
            texture.release()
        for mask in self._mask:
            mask.release()


class Buffers:
    """Buffers by name, each made on first use, so that an unused feature takes no memory."""

    def __init__(self, gl: moderngl.Context) -> None:
        self._gl = gl
        self._made: dict[object, Buffer] = {}

    def get(
        self,
        name: object,
        capacity: Size,
        size: Size,
        dtype: str = "f4",
        channels: int = 4,
        notes: Sequence[Format] = (),
        masked: bool = False,
    ) -> Buffer:
        if name not in self._made:
            self._made[name] = Buffer(self._gl, capacity, dtype, channels, notes, masked)
        self._made[name].size = size
        return self._made[name]

    def __contains__(self, name: object) -> bool:
        return name in self._made

    def __getitem__(self, name: object) -> Buffer:
        return self._made[name]

    def release(self) -> None:
        while self._made:
            self._made.popitem()[1].release()


def shrunk(size: Size, factor: int) -> Size:
    """How many blocks of `factor` pixels cover a size."""
    return -(-size[0] // factor), -(-size[1] // factor)


def scaled(size: Size, scale: float) -> Size:
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)
