"""A scene's layers as one distance field: its GLSL, and the values of its uniforms."""

import functools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from marchline.glsl import Shader, Source, Value, Values, settings
from marchline.render.passes import define, engine, engine_shader
from marchline.timeline.frame import Instance, Layer

WRAPPER = 1000  # layer N's effect has the namespace N, and the engine's wrapper WRAPPER + N
MORPH = 999
COMBINES = {"union": 1, "subtract": 2, "intersect": 3}


class Baked(NamedTuple):
    """A shader, with the parameters that are compiled into it."""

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


class Part(NamedTuple):
    """What a layer's GLSL depends on."""

    effect: Baked
    combine: str
    placed: bool
    smooth: bool
    repaints: bool

    @classmethod
    def of(cls, layer: Layer, bake: bool) -> "Part":
        defaults = settings("layer").uniforms
        used = {
            name
            for name, value in layer.placement.items()
            if not bake or name in layer.animated or value != defaults[name].default
        }
        return cls(
            Baked.of(layer.effect, bake),
            layer.combine,
            placed=bool(used - {"blend"}),
            smooth="blend" in used,
            repaints=bool(layer.material) or not bake,
        )


class Field(NamedTuple):
    """What the field's GLSL depends on: one stack of layers, or two and the morph between them."""

    stacks: tuple[tuple[Part, ...], ...]
    morph: Baked | None = None

    def source(self) -> Source:
        return Source.join(self._sources())

    def _sources(self) -> Iterator[Source]:
        # Authors' code comes first, so that it cannot see the engine's names by accident.
        yield engine("material")
        parts = [part for stack in self.stacks for part in stack]
        yield from (part.effect.source(index) for index, part in enumerate(parts))
        if self.morph:
            yield engine("handover")
            yield self.morph.source(MORPH)
        yield engine("combine")
        index, tops = 0, []
        for stack in self.stacks:
            for depth, part in enumerate(stack):
                yield define(
                    {
                        "EFFECT(name)": f"fx{index}_##name",
                        "BELOW(name)": f"fx{WRAPPER + index - 1}_stack##name",
                        "LAYER": index,
                        "COMBINE": COMBINES[part.combine] if depth else 0,
                        "PLACED": part.placed,
                        "SMOOTH": part.smooth,
                        "REPAINTS": part.repaints,
                        "HAS_SURFACE": "surface" in part.effect.shader.functions,
                    }
                )
                yield Baked(engine_shader("layer"), ()).source(WRAPPER + index)
                index += 1
            tops.append(f"fx{WRAPPER + index - 1}_stack##name")
        macros = {"OUTGOING(name)": tops[0], "INCOMING(name)": tops[-1]}
        yield define({**macros, "MORPHS": bool(self.morph), "MORPH": f"fx{MORPH}_morph"})
        yield engine("field")


def prefixed(namespace: int, values: Values) -> dict[str, Value]:
    return {f"fx{namespace}_{name}": value for name, value in values.items()}


def layer_values(layers: Sequence[Layer]) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for index, layer in enumerate(layers):
        given = tuple(float(name in layer.material) for name in settings("material").uniforms)
        turn = _unturn(tuple(layer.placement["rotation"]))
        values |= prefixed(index, layer.effect.values)
        values |= prefixed(WRAPPER + index, {**layer.placement, "unturn": turn, "given": given})
        values |= prefixed(WRAPPER + index, layer.material)
    return values


@functools.lru_cache(maxsize=64)
def _unturn(degrees: tuple[float, ...]) -> tuple[tuple[float, ...], ...]:
    """The matrix that undoes turns about x, then y, then z."""
    matrix = np.identity(3)
    for axis, angle in enumerate(map(math.radians, degrees)):
        a, b, turn = (axis + 1) % 3, (axis + 2) % 3, np.identity(3)
        turn[a, a] = turn[b, b] = math.cos(angle)
        turn[b, a], turn[a, b] = math.sin(angle), -math.sin(angle)
        matrix = turn @ matrix
    return tuple(map(tuple, matrix.T.tolist()))
