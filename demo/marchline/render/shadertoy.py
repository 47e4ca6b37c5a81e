"""Shots whose shader defines `mainImage`, drawn as Shadertoy draws them."""

import io
import re

import moderngl

from marchline.errors import MarchlineError, Position
from marchline.glsl import Shader, Source, Value
from marchline.glsl.tokens import rename
from marchline.glsl.zeroing import zero_variables
from marchline.render.buffers import Buffer
from marchline.render.field import Baked
from marchline.render.optics import Sample
from marchline.render.passes import Pass, Passes, engine, engine_shader
from marchline.timeline.frame import Channel, Scene

CHANNELS = 4
FRAME_RATE = 60  # what iFrame counts, whatever the real rate, so that every run looks the same
FILTERS = {
    "mipmap": (moderngl.LINEAR_MIPMAP_LINEAR, moderngl.LINEAR),
    "linear": (moderngl.LINEAR, moderngl.LINEAR),
    "nearest": (moderngl.NEAREST, moderngl.NEAREST),
}
# Names that are free on the site, but taken by desktop GLSL or by the code round the shader.
TAKEN = {
    "noise1",
    "noise2",
    "noise3",
    "noise4",
    "packed",
    "runPass",
    "passResult",
    "passNote",
    "LEAVE",
    "SOFTWARE",
}
READS_IN_3D = re.compile(r"texture\w*\(sampler2D, vec3")
OUT_COLOUR = re.compile(r"(\bmainImage\s*\(\s*)out\b")


def is_shadertoy(scene: Scene) -> bool:
    return "mainImage" in scene.layers[0].effect.shader.functions


class Shadertoy:
    def __init__(self, passes: Passes, bake: bool) -> None:
        self._passes, self._bake = passes, bake
        self._textures: dict[Channel | None, moderngl.Texture] = {}

    def draw(self, scene: Scene, sample: Sample, target: Buffer, weight: float, add: bool) -> None:
        effect, clock = scene.layers[0].effect, scene.clock
        channels = (*scene.channels, *[None] * CHANNELS)[:CHANNELS]
        textures = [self._texture(channel) for channel in channels]
        values: dict[str, Value] = {
            **effect.values,
            **{f"iChannel{index}": texture for index, texture in enumerate(textures)},
            "iResolution": (*target.size, 1),
            "iTime": clock.t,
            "iFrame": round(clock.t * FRAME_RATE),
            "iTimeDelta": 1 / FRAME_RATE,
            "iFrameRate": FRAME_RATE,
            "iSampleRate": 44100,
            "iMouse": (0, 0, 0, 0),
            "iDate": (2000, 0, 1, clock.t),
            "iChannelTime": [clock.time if c and not c.image else 0 for c in channels],
            "iChannelResolution": [(*texture.size, 1) for texture in textures],
            "marchlineJitter": sample.jitter,
            "marchlineWeight": weight,
        }
        program = self._compile(Baked.of(effect, self._bake), scene.common)
        if not add:  # a shader may discard a pixel, which the site leaves black
            target.framebuffer.clear(viewport=(0, 0, *target.size))
        program.run(target, values, add=add)

    def release(self) -> None:
        while self._textures:
            self._textures.popitem()[1].release()

    def _compile(self, baked: Baked, common: Shader | None) -> Pass:
        try:
            return self._passes.get(
                "shadertoy",
                (baked, common),
                lambda: _source(baked, common),
                blame=baked.shader.path,
            )
        except MarchlineError as error:
            for mistake in error.mistakes:
                if READS_IN_3D.search(mistake.message):
                    cause = (
                        "This reads a channel as a cube map or a volume. Only images are supported."
                    )
                    raise MarchlineError(cause, mistake.position) from None
            raise

    def _texture(self, channel: Channel | None) -> moderngl.Texture:
        if channel not in self._textures:
            self._textures[channel] = _make_texture(self._passes.gl, channel)
        if channel and channel.sound is not None:
            self._textures[channel].write(channel.sound.tobytes())
        return self._textures[channel]


def _source(baked: Baked, common: Shader | None) -> Source:
    theirs = Source.join([*([common.code] if common else []), baked.source(None)])
    declared = baked.shader.names | (common.names if common else frozenset())
    text = rename(theirs.text, declared & (TAKEN | engine_shader("srgb").names), "fx0_")
    text = OUT_COLOUR.sub(r"\1inout", zero_variables(text))
    adapted = Source(tuple(text.split("\n")), theirs.origins)
    return Source.join([engine("shadertoy"), adapted, engine("shadertoy_call")])


def _make_texture(gl: moderngl.Context, channel: Channel | None) -> moderngl.Texture:
    if channel is None:
        return gl.texture((1, 1), 4, bytes([0, 0, 0, 255]))
    if channel.image is None:
        texture = gl.texture((512, 2), 1)
        texture.filter = FILTERS["nearest" if channel.filter == "nearest" else "linear"]
        texture.repeat_x = texture.repeat_y = False
        return texture

    import pygame  # slow to import

    try:
        image = pygame.image.load(io.BytesIO(channel.image.data), channel.image.path.name)
        if max(image.size) > (limit := gl.info["GL_MAX_TEXTURE_SIZE"]):
            raise pygame.error(f"a side is longer than {limit}")
    except pygame.error as error:
        where = Position(channel.image.path)
        raise MarchlineError(f"Cannot read this image: {error}.", where) from None
    texture = gl.texture(image.size, 4, pygame.image.tobytes(image, "RGBA", channel.flip))
    texture.build_mipmaps()
    texture.filter = FILTERS[channel.filter]
    texture.repeat_x = texture.repeat_y = channel.wrap == "repeat"
    return texture
