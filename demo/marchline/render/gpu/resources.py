"""The driver's textures and framebuffers, each made when a plan first needs it."""

import weakref
from collections.abc import Collection

import moderngl
import numpy as np

from marchline.errors import MarchlineError
from marchline.render.plan import Buffer, Format, Sampled, Share, Size, blocks
from marchline.texture import Texture

AnyTexture = moderngl.Texture | moderngl.Texture3D | moderngl.TextureCube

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
        self._swapped: set[Buffer] = set()
        self._samplers: dict[tuple[str, str], moderngl.Sampler] = {}
        self._bound: list[tuple[moderngl.Sampler, int]] = []
        self._cubes: dict[Buffer, moderngl.TextureCube] = {}
        self._derived: dict[Buffer, set[str]] = {}  # what has been made of each since it was drawn

    def half(self, buffer: Buffer, to_draw: bool = False) -> Buffer:
        """The half of a state that is read, or that is drawn into. Any other buffer is itself."""
        if not buffer.is_state:
            return buffer
        return Buffer(f"{buffer.name} {int(to_draw != (buffer in self._swapped))}", *buffer[1:4])

    def swap(self, targets: tuple[Buffer, ...]) -> None:
        """After a whole draw."""
        for buffer in targets:
            self._derived.pop(buffer, None)
            if buffer.is_state:
                self._swapped ^= {buffer}

    def use(self, read: Sampled, unit: int) -> None:
        """Bind it with a sampler, which stays on the unit until `clear_samplers`."""
        buffer, derived = read.buffer, self._derived.setdefault(read.buffer, set())
        texture: moderngl.Texture | moderngl.TextureCube = self.texture(buffer)
        if read.is_cube:
            if "cube" not in derived:
                self._fill_cube(buffer)
            texture = self._cubes[buffer]
            derived.add("cube")
        if read.filter == "mipmap" and "mipmaps" not in derived:
            texture.build_mipmaps()
            derived.add("mipmaps")
        texture.use(unit)
        if (key := (read.wrap, read.filter)) not in self._samplers:
            repeats = read.wrap == "repeat"
            self._samplers[key] = self._gl.sampler(repeats, repeats, filter=FILTERS[read.filter])
        self._samplers[key].use(unit)
        self._bound.append((self._samplers[key], unit))

    def clear_samplers(self) -> None:
        while self._bound:
            sampler, unit = self._bound.pop()
            sampler.clear(unit)

    def _fill_cube(self, buffer: Buffer) -> None:
        """moderngl cannot draw on a face, so each is copied, without leaving the GPU."""
        side, (channels, dtype) = self.texture(buffer).width, FORMATS[buffer.format]
        if buffer not in self._cubes:
            self._cubes[buffer] = self._gl.texture_cube((side, side), channels, dtype=dtype)
        transfer = self._gl.buffer(reserve=side * side * channels * int(dtype[-1]))
        for face in range(6):
            region = 0, face * side, side, side
            self.framebuffer((buffer,)).read_into(transfer, region, channels, dtype=dtype)
            self._cubes[buffer].write(face, transfer)
        transfer.release()

    def forget(self, buffers: Collection[Buffer]) -> None:
        halves = {self.half(buffer, side) for buffer in buffers for side in (False, True)}
        for key in [key for key in self._framebuffers if not halves.isdisjoint(key[0])]:
            self._framebuffers.pop(key).release()
        for buffer in (*buffers, *halves):
            self._derived.pop(buffer, None)
            for made in (self._textures, self._cubes):
                if buffer in made:
                    made.pop(buffer).release()

    def texture(self, buffer: Buffer) -> moderngl.Texture:
        buffer = self.half(buffer)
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
        key = tuple(map(self.half, targets)), masked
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
        for made in (self._framebuffers, self._masks, self._textures, self._cubes, self._samplers):
            while made:
                made.popitem()[1].release()


class Uploads:
    """The driver's copy of each `Texture`, kept for as long as that exists."""

    def __init__(self, gl: moderngl.Context) -> None:
        self._gl = gl
        self._copies: dict[weakref.ref[Texture], AnyTexture] = {}
        self._unused: list[weakref.ref[Texture]] = []

    def of(self, texture: Texture) -> AnyTexture:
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

    def _upload(self, texture: Texture) -> AnyTexture:
        gl, pixels = self._gl, np.ascontiguousarray(texture.pixels)
        *_, rows, columns, channels = pixels.shape
        dtype = f"f{pixels.itemsize}"
        internal = SRGB_FORMATS[channels] if texture.srgb else None
        if max(rows, columns) > (limit := gl.info["GL_MAX_TEXTURE_SIZE"]):
            raise MarchlineError(f"This driver's textures can be at most {limit} pixels a side.")
        copy: AnyTexture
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
