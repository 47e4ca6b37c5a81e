"""The pieces of text that programs are put together from."""

import functools
import re
from typing import NamedTuple

from marchline.glsl import Shader, Source, Value, Values
from marchline.render.engine_text import define, engine
from marchline.render.plan import OUTPUT, Buffer, Format, Program, Sampled
from marchline.timeline.frame import BufferRead, Canvas, Instance


@functools.cache
def engine_program(name: str, **macros: int) -> Program:
    return Program(name.rpartition("/")[2], Source.join([define(macros), engine(name)]))


def instantiate(name: str, **prefixes: str) -> Source:
    """A file that a program holds several times. With OWN="a", its `OWN_x` becomes `a_x`."""
    source = engine(name)
    text = re.sub(rf"\b({'|'.join(prefixes)})(?=_)", lambda found: prefixes[found[0]], source.text)
    return Source(tuple(text.split("\n")), source.origins)


class Baked(NamedTuple):
    """An author's shader, with the parameters that are compiled into it as constants."""

    shader: Shader
    constants: tuple[tuple[str, Value], ...]

    @classmethod
    def of(cls, instance: Instance, bake: bool) -> "Baked":
        names = (n for n, u in instance.shader.uniforms.items() if bake and u.bakes)
        fixed = ((name, instance.values[name]) for name in names if name not in instance.animated)
        return cls(instance.shader, tuple(fixed))

    @functools.lru_cache(maxsize=256)  # noqa: B019 (a small immutable value)
    def source(self, namespace: int | None) -> Source:
        return self.shader.source(namespace, dict(self.constants))


def prefixed(namespace: int, values: Values) -> dict[str, Value]:
    """Values under the names that `Baked.source` gives their uniforms."""
    return {
        f"fx{namespace}_{name}": sampled(value) if type(value) is BufferRead else value
        for name, value in values.items()
    }


def buffer_of(canvas: Canvas) -> Buffer:
    """In the formats that Shadertoy uses."""
    if canvas.size and canvas.is_cube:
        return Buffer(
            canvas.name, Format.RGBA16F, (canvas.size[0], 6 * canvas.size[0]), False, True
        )
    return Buffer(canvas.name, Format.RGBA32F, canvas.size or OUTPUT, False, True)


def sampled(read: BufferRead) -> Sampled:
    return Sampled(buffer_of(read.canvas), read.wrap, read.filter, read.canvas.is_cube)
