"""The driver's textures and framebuffers, each made when a plan first needs it."""

import weakref

import moderngl
import numpy as np

from marchline.errors import MarchlineError
from marchline.render.plan import Buffer, Format, Share, Size, blocks
from marchline.texture import Texture

Sampled = moderngl.Texture | moderngl.Texture3D | moderngl.TextureCube

FORMATS = {
    Format.RGBA8: (4, "f1"),
    Format.RGBA16: (4, "nu2"),
    Format.RGBA16F: (4, "f2"),
    Format.RGBA32F: (4, "f4"),
    Format.RG32F: (2, "f4"),
}
FILTERS = {
    "mipmap": (moderngl.LINEAR_MIPMAP_LINEAR, moderngl.LINEAR),
    "linear": (moderngl.LINEAR, moderngl.LINEAR),
    "nearest": (moderngl.NEAREST, moderngl.NEAREST),
}
SRGB_FORMATS = {3: 0x8C41, 4: 0x8C43}  # GL_SRGB8 and GL_SRGB8_ALPHA8, by the number of channels


def size_of(buffer: Buffer, output: Size, picture: Size) -> Size:
    if isinstance(buffer.size, Share):
        return blocks(picture if buffer.size.scaled else output, buffer.size.block)
    return buffer.size


class Buffers:
    """Each has room for the whole output. A smaller picture uses its bottom left corner."""

    def __init__(self, gl: moderngl.Context, output: Size) -> None:
        self._gl, self._output = gl, output
        self._textures: dict[Buffer, moderngl.Texture] = {}
        self._masks: dict[Size, moderngl.Renderbuffer] = {}
        self._framebuffers: dict[tuple[tuple[Buffer, ...], bool], moderngl.Framebuffer] = {}

    def texture(self, buffer: Buffer) -> moderngl.Texture:
        if buffer not in self._textures:
            size = size_of(buffer, self._output, self._output)
            channels, dtype = FORMATS[buffer.format]
            try:
                texture = self._textures[buffer] = self._gl.texture(size, channels, dtype=dtype)
                self.framebuffer((buffer,)).clear()  # a driver may leave NaN in it
            except moderngl.Error:
                width, height = size
                raise MarchlineError(
                    f"The graphics driver has no room for {width}x{height}."
                ) from None
            texture.repeat_x = texture.repeat_y = False
            texture.filter = FILTERS["linear" if buffer.smooth else "nearest"]
        return self._textures[buffer]

    def framebuffer(
        self, targets: tuple[Buffer, ...], masked: bool = False
    ) -> moderngl.Framebuffer:
        """Those of one size share their mask."""
        key = targets, masked
        if key not in self._framebuffers:
            textures = [self.texture(buffer) for buffer in targets]
            size = textures[0].size
            if masked and size not in self._masks:
                self._masks[size] = self._gl.depth_renderbuffer(size)
            if key not in self._framebuffers:  # making a texture may have made it
                mask = self._masks[size] if masked else None
                self._framebuffers[key] = self._gl.framebuffer(textures, mask)
        return self._framebuffers[key]

    def release(self) -> None:
        for made in (self._framebuffers, self._masks, self._textures):
            while made:
                made.popitem()[1].release()


class Uploads:
    """The driver's copy of each `Texture`, kept for as long as that exists."""

    def __init__(self, gl: moderngl.Context) -> None:
        self._gl = gl
        self._copies: dict[weakref.ref[Texture], Sampled] = {}
        self._unused: list[weakref.ref[Texture]] = []

    def of(self, texture: Texture) -> Sampled:
        if (copy := self._copies.get(weakref.ref(texture))) is None:
            # The collector may run while another context is current, so it only takes note.
            while self._unused:
                self._copies.pop(self._unused.pop()).release()
            copy = self._copies[weakref.ref(texture, self._unused.append)] = self._upload(texture)
        return copy

    def release(self) -> None:
        while self._copies:
            self._copies.popitem()[1].release()
        self._unused.clear()

    def _upload(self, texture: Texture) -> Sampled:
        gl, pixels = self._gl, np.ascontiguousarray(texture.pixels)
        *_, rows, columns, channels = pixels.shape
        dtype = f"f{pixels.itemsize}"
        internal = SRGB_FORMATS[channels] if texture.srgb else None
        if max(rows, columns) > (limit := gl.info["GL_MAX_TEXTURE_SIZE"]):
            raise MarchlineError(f"This driver's textures can be at most {limit} pixels a side.")
        copy: Sampled
        if texture.kind == "cube":
            copy = gl.texture_cube((columns, rows), channels, pixels, 1, dtype, internal)
        elif texture.kind == "volume":
            copy = gl.texture3d((columns, rows, len(pixels)), channels, pixels, 1, dtype)
            copy.repeat_x = copy.repeat_y = copy.repeat_z = texture.wrap == "repeat"
        else:
            copy = gl.texture((columns, rows), channels, pixels, 0, 1, dtype, internal)
            copy.repeat_x = copy.repeat_y = texture.wrap == "repeat"
        if texture.filter == "mipmap":
            copy.build_mipmaps()
        copy.filter = FILTERS[texture.filter]
        return copy
