"""Shots whose shader defines `mainImage`, drawn as Shadertoy draws them."""

import functools
import re
from collections.abc import Iterator

import numpy as np

from marchline.glsl import Shader, Source, Value
from marchline.glsl.tokens import rename
from marchline.glsl.zeroing import zero_variables
from marchline.images import read_image, srgb8
from marchline.render.plan import Blend, Buffer, Draw, Program
from marchline.render.sampling import Sample
from marchline.render.shaders import Baked, engine, engine_program
from marchline.render.source import Accumulation, Options, View
from marchline.texture import Texture
from marchline.timeline.frame import Channel, Scene

CHANNELS = 4
FRAME_RATE = 60  # what iFrame counts, whatever the real rate, so that every run looks the same
# Names that are free on the site, but taken by desktop GLSL or by the code round the shader.
TAKEN = re.compile(
    r"noise[1-4]|packed|runPass|(first|second|third)Result|SKIP_PIXEL|SOFTWARE|(to|from)Srgb"
    r"|pictureSize|resolution|viewport|outputSize"
)
OUT_COLOUR = re.compile(r"(\bmainImage\s*\(\s*)out\b")
EMPTY = Texture(np.array([[[0, 0, 0, 255]]], np.uint8), filter="nearest")


def is_shadertoy(scene: Scene) -> bool:
    return "mainImage" in scene.layers[0].effect.shader.functions


class Shadertoy:
    has_lens = takes_packets = False
    is_display_referred = True

    def __init__(self, view: View, options: Options, slot: int) -> None:
        self._scene, self._bake, self.camera = view.scene, options.bake, view.scene.camera

    def shared(self) -> Iterator[Draw]:
        yield from ()

    def sample(self, sample: Sample, into: Accumulation) -> Iterator[Draw]:
        scene = self._scene
        effect, clock = scene.layers[0].effect, scene.clock
        channels = (*scene.channels, *[None] * CHANNELS)[:CHANNELS]
        textures = [_texture(channel) for channel in channels]
        values: dict[str, Value] = {
            **{_free(name): value for name, value in effect.values.items()},
            **{f"iChannel{index}": texture for index, texture in enumerate(textures)},
            "iTime": clock.t,
            "iFrame": round(clock.t * FRAME_RATE),
            "iTimeDelta": 1 / FRAME_RATE,
            "iFrameRate": FRAME_RATE,
            "iSampleRate": 44100,
            "iMouse": (0, 0, 0, 0),
            "iDate": (2000, 0, 1, clock.t),
            "iChannelTime": [clock.time if c and not c.image else 0 for c in channels],
            "iChannelResolution": [(*texture.pixels.shape[1::-1], 1) for texture in textures],
            "marchlineJitter": sample.jitter,
            "marchlineWeight": into.weight,
        }
        program, targets = _program(Baked.of(effect, self._bake), scene.common), (into.target,)
        if into.blend is Blend.REPLACE and "discard" in program.body.text:
            yield Draw(engine_program("shadertoy/clear"), targets, {})
        yield Draw(program, targets, values, into.blend)

    def probe(self, points: Texture, target: Buffer) -> Iterator[Draw]:
        yield from ()

    def pick(self, uv: tuple[float, float], target: Buffer) -> Iterator[Draw]:
        yield from ()


def _free(name: str) -> str:
    return f"fx0_{name}" if TAKEN.fullmatch(name) else name


@functools.lru_cache(maxsize=256)
def _program(baked: Baked, common: Shader | None) -> Program:
    theirs = Source.join([*([common.code] if common else []), baked.source(None)])
    declared = baked.shader.names | (common.names if common else frozenset())
    text = rename(theirs.text, filter(TAKEN.fullmatch, declared), "fx0_")
    text = OUT_COLOUR.sub(r"\1inout", zero_variables(text))
    adapted = Source(tuple(text.split("\n")), theirs.origins)
    body = Source.join([engine("shadertoy/inputs"), adapted, engine("shadertoy/image")])
    return Program("shadertoy", body, baked.shader.path)


def _texture(channel: Channel | None) -> Texture:
    if channel is None:
        return EMPTY
    if channel.sound is not None:
        smooth = channel.filter != "nearest"
        return Texture(channel.sound[..., np.newaxis], "clamp", "linear" if smooth else "nearest")
    return _image(channel)


@functools.lru_cache(maxsize=64)
def _image(channel: Channel) -> Texture:
    assert channel.image
    pixels = srgb8(read_image(channel.image.data, channel.image.path))
    return Texture(pixels if channel.flip else pixels[::-1].copy(), channel.wrap, channel.filter)
