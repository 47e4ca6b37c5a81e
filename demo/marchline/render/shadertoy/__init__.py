"""2D shaders, drawn as Shadertoy draws them: a shot's picture, and its buffers."""

import copy
import enum
import functools
from collections.abc import Iterable, Iterator

import numpy as np

from marchline.glsl import Source, Value
from marchline.glsl.webgl import from_webgl
from marchline.render.engine_text import define, engine
from marchline.render.plan import Blend, Buffer, Draw, Plan, Program
from marchline.render.sampling import Sample
from marchline.render.shaders import Baked, buffer_of, engine_program, prefixed, sampled
from marchline.render.source import Accumulation, Options, View
from marchline.texture import Texture
from marchline.timeline.frame import STEP_RATE, BufferRead, Pass, Scene, step_at

EMPTY = Texture(np.array([[[0, 0, 0, 255]]], np.uint8), filter="nearest")
SAMPLER_TYPES = {"flat": "sampler2D", "volume": "sampler3D", "cube": "samplerCube"}


class Result(enum.Enum):
    """What is made of the colour that a shader gives. See image.glsl."""

    NUMBERS = enum.auto()
    LIGHT = enum.auto()
    SAMPLE = enum.auto()
    SCREEN = enum.auto()


def is_stepped(scene: Scene) -> bool:
    """A picture that reads buffers shows their step, pixel for pixel, so it takes one sample."""
    return bool(scene.image and scene.past and scene.past.buffers)


class Shadertoy:
    has_lens = takes_packets = False
    is_display_referred = True

    def __init__(self, view: View, options: Options, slot: int) -> None:
        self._scene, self._bake, self.camera = view.scene, options.bake, view.scene.camera
        self._counted = dict(options.counted)

    def shared(self) -> Iterator[Draw]:
        yield from ()

    def at(self, view: View) -> "Shadertoy":
        moved = copy.copy(self)
        moved._scene = view.scene
        return moved

    def sample(self, sample: Sample, into: Accumulation) -> Iterator[Draw]:
        return self._draw(Result.SAMPLE, sample, into)

    def show(self, target: Buffer, fade: float) -> Iterator[Draw]:
        """The finished picture, in one draw."""
        return self._draw(Result.SCREEN, Sample(), Accumulation(target, fade, Blend.REPLACE))

    def _draw(self, result: Result, sample: Sample, into: Accumulation) -> Iterator[Draw]:
        scene, image = self._scene, self._scene.image
        assert image
        t, frame = image.t, round(image.t * STEP_RATE)
        if scene.past and scene.past.buffers:
            step = step_at(t)
            t, frame = step / STEP_RATE, self._counted.get(scene.past.buffers.name, step)
        values = _values(image, t, frame, 1 / STEP_RATE)
        values |= {"marchlineJitter": sample.jitter, "marchlineWeight": into.weight}
        if into.blend is Blend.REPLACE and image.effect.shader.discards:
            yield Draw(engine_program("shadertoy/clear"), (into.target,), {})
        yield Draw(_program_of(image, self._bake, result), (into.target,), values, into.blend)

    def probe(self, points: Texture, target: Buffer) -> Iterator[Draw]:
        yield from ()

    def pick(self, uv: tuple[float, float], target: Buffer) -> Iterator[Draw]:
        yield from ()


def draw_buffers(
    passes: Iterable[Pass], bake: bool, frame: int, delta: float = 1 / STEP_RATE
) -> Plan:
    """One step. `frame` counts those that have been drawn, and `delta` is since the last."""
    return [
        Draw(
            _program_of(each, bake, Result.LIGHT if each.is_light else Result.NUMBERS),
            (buffer_of(each.target),),
            _values(each, each.t, frame, delta),
        )
        for each in passes
        if each.target
    ]


def _values(given: Pass, t: float, frame: int, delta: float) -> dict[str, Value]:
    # A sampler with no value would read whatever another draw had left bound.
    declared = given.effect.shader.uniforms
    unset = {name: EMPTY for name, each in declared.items() if each.type == "sampler2D"}
    values = prefixed(0, {**unset, **given.effect.values})
    for index, channel in enumerate(given.channels):
        read = sampled(channel) if isinstance(channel, BufferRead) else channel
        values[f"iChannel{index}"] = read or EMPTY
    return values | {
        "iTime": t,
        "iFrame": frame,
        "iTimeDelta": delta,
        "iFrameRate": 1 / delta,
        "iSampleRate": 44100.0,
        "iDate": (2000, 0, 1, t),
        "iChannelTime": given.channel_times,
        "marchlineMouse": given.mouse,
        "marchlineChannels": tuple([channel is not None for channel in given.channels]),
        "marchlineJitter": (0, 0),
    }


def _program_of(given: Pass, bake: bool, result: Result) -> Program:
    kinds = tuple([_kind(channel) for channel in given.channels])
    is_cube = bool(given.target and given.target.is_cube)
    return _program(Baked.of(given.effect, bake), kinds, is_cube, result)


def _kind(channel: Texture | BufferRead | None) -> str:
    if isinstance(channel, BufferRead):
        return "cube" if channel.canvas.is_cube else "flat"
    return channel.kind if channel else "flat"


@functools.lru_cache(maxsize=256)
def _program(baked: Baked, kinds: tuple[str, ...], is_cube: bool, result: Result) -> Program:
    """The engine's macros are out of the way before the author's text, which may use any name."""
    types = {f"CHANNEL{index}": SAMPLER_TYPES[kind] for index, kind in enumerate(kinds)}
    before = {**types, "IS_CUBE": is_cube}
    parts = [
        define(before),
        engine("shadertoy/inputs"),
        define({name: name for name in before}),
        from_webgl(baked.shader, dict(baked.constants)),
        define({f"FOR_{each.name}": each is result for each in Result}),
        engine("shadertoy/cube" if is_cube else "shadertoy/image"),
    ]
    return Program("shadertoy", Source.join(parts), baked.shader.path)
