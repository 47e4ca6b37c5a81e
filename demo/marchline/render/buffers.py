"""Textures to draw into. Each is allocated once, and a smaller picture uses its corner."""

from typing import TypeAlias

import moderngl

from marchline.errors import MarchlineError

Size: TypeAlias = tuple[int, int]
Region: TypeAlias = tuple[int, int, int, int]  # left, bottom, width, height


class Buffer:
    def __init__(self, gl: moderngl.Context, capacity: Size, dtype: str, channels: int = 4) -> None:
        try:
            self.texture = gl.texture(capacity, channels, dtype=dtype)
            self.framebuffer = gl.framebuffer(self.texture)
        except moderngl.Error:
            width, height = capacity
            raise MarchlineError(f"The graphics driver has no room for {width}x{height}.") from None
        self.texture.repeat_x = self.texture.repeat_y = False
        self.size = capacity  # of the part in use

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """In texture coordinates: the corner of the part in use, and its last texel's centre."""
        (width, height), (across, up) = self.size, self.texture.size
        return width / across, height / up, (width - 0.5) / across, (height - 0.5) / up

    def release(self) -> None:
        self.framebuffer.release()
        self.texture.release()


class Buffers:
    """Buffers by name, each made on first use, so that an unused feature takes no memory."""

    def __init__(self, gl: moderngl.Context) -> None:
        self._gl = gl
        self._made: dict[object, Buffer] = {}

    def get(
        self, name: object, capacity: Size, size: Size, dtype: str = "f4", channels: int = 4
    ) -> Buffer:
        if name not in self._made:
            self._made[name] = Buffer(self._gl, capacity, dtype, channels)
        self._made[name].size = size
        return self._made[name]

    def release(self) -> None:
        while self._made:
            self._made.popitem()[1].release()


def shrunk(size: Size, factor: int) -> Size:
    """How many blocks of `factor` pixels cover a size."""
    return -(-size[0] // factor), -(-size[1] // factor)


def scaled(size: Size, scale: float) -> Size:
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)
