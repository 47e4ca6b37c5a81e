"""A scene's layers as one distance field: its GLSL, and the values of its uniforms."""

import functools
import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from marchline.glsl import Shader, Source, Value, Values, settings
from marchline.render.shaders import Baked, define, engine, instantiate, prefixed
from marchline.timeline.frame import Layer

MORPH = 999  # the namespace of a morph's GLSL; layer N's effect has N
COMBINES = {"union": 1, "subtract": 2, "intersect": 3}


class LayerCode(NamedTuple):
    """What a layer's GLSL depends on."""

    effect: Baked
    combine: str
    placed: bool
    smooth: bool
    overrides: bool  # its material
    may_be_glass: bool

    @classmethod
    def of(cls, layer: Layer, bake: bool) -> "LayerCode":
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
            overrides=bool(layer.material) or not bake,
            may_be_glass=bool(layer.material.get("transmission"))
            or "transmission" in layer.animated
            or ("transmission" not in layer.material and _sets_transmission(layer.effect.shader)),
        )


class Field(NamedTuple):
    """What the field's GLSL depends on: one stack of layers, or two and the morph between them."""

    stacks: tuple[tuple[LayerCode, ...], ...]
    morph: Baked | None = None

    @functools.lru_cache(maxsize=64)  # noqa: B019 (a small immutable value)
    def source(self) -> Source:
        return Source.join(self._sources())

    def _sources(self) -> Iterator[Source]:
        # Authors' code comes first, so that it cannot see the engine's names by accident.
        yield _material()
        layers = [layer for stack in self.stacks for layer in stack]
        yield from (layer.effect.source(index) for index, layer in enumerate(layers))
        if self.morph:
            yield engine("post/handover")
            yield self.morph.source(MORPH)
        yield engine("raymarch/combine")
        index, tops = 0, []
        for stack in self.stacks:
            for depth, layer in enumerate(stack):
                yield define(
                    {
                        "LAYER": index,
                        "COMBINE": COMBINES[layer.combine] if depth else 0,
                        "PLACED": layer.placed,
                        "SMOOTH": layer.smooth,
                        "OVERRIDES": layer.overrides,
                        "MAY_BE_GLASS": layer.may_be_glass and layer.combine == "union",
                        "HAS_SDF": "sdf" in layer.effect.shader.functions,
                        "HAS_VOLUME": has_volume(layer.effect.shader),
                        "HAS_SURFACE": "surface" in layer.effect.shader.functions,
                    }
                )
                own, below = f"layer{index}", f"layer{max(index - 1, 0)}"
                yield instantiate("raymarch/layer", EFFECT=f"fx{index}", OWN=own, BELOW=below)
                index += 1
            tops.append(own)
        yield define({"MORPHS": bool(self.morph)})
        yield instantiate("raymarch/field", OUTGOING=tops[0], INCOMING=tops[-1], MORPH=f"fx{MORPH}")


def layer_values(layers: Sequence[Layer]) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for index, layer in enumerate(layers):
        own = {
            **layer.placement,
            "inverseRotation": _inverse_rotation(tuple(layer.placement["rotation"])),
            "overrides": _overrides(layer.material),
        }
        values |= prefixed(index, layer.effect.values)
        values |= {f"layer{index}_{name}": value for name, value in own.items()}
    return values


@functools.lru_cache(maxsize=256)
def has_volume(shader: Shader) -> bool:
    """An effect may also have a function of that name, or a struct, for a purpose of its own."""
    declared = re.search(r"\bvolume\s*\([^)]*\bVolume\b", shader.code.text)
    return bool(declared) and "Volume" not in shader.names


@functools.lru_cache(maxsize=256)
def _sets_transmission(shader: Shader) -> bool:
    return bool(re.search(r"\.\s*transmission\s*[-+]?=(?!=)", shader.code.text))


@functools.cache
def _material() -> Source:
    fields = settings("material").uniforms.values()
    rows = (f"FIELD({u.type}, {u.name}, {i}, {u.literal(u.default)})" for i, u in enumerate(fields))
    macros = {"MATERIAL_FIELDS(FIELD)": " ".join(rows), "MATERIAL_FIELD_COUNT": len(fields)}
    return Source.join([define(macros), engine("raymarch/lib/material")])


def _overrides(material: Values) -> tuple[tuple[float, ...], ...]:
    rows = []
    for name in settings("material").uniforms:
        value = material.get(name, 0.0)
        rows.append((*(value if isinstance(value, tuple) else [value] * 3), name in material))
    return tuple(rows)


@functools.lru_cache(maxsize=64)
def _inverse_rotation(degrees: tuple[float, ...]) -> tuple[tuple[float, ...], ...]:
    """The matrix that undoes turns about x, then y, then z."""
    matrix = np.identity(3)
    for axis, angle in enumerate(map(math.radians, degrees)):
        a, b, turn = (axis + 1) % 3, (axis + 2) % 3, np.identity(3)
        turn[a, a] = turn[b, b] = math.cos(angle)
        turn[b, a], turn[a, b] = math.sin(angle), -math.sin(angle)
        matrix = turn @ matrix
    return tuple(map(tuple, matrix.T.tolist()))
