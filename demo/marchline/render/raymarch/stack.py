"""A scene's layers as a tree of groups, in which many layers of one effect are copies of one."""

import functools
import itertools
import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from marchline.glsl import Shader, Uniform, Value, Values
from marchline.glsl.uniforms import TYPES
from marchline.timeline.frame import Layer, LayerGroup, PerCopy
from marchline.timeline.moment import CLOCK_NAMES

# Fewer layers of one effect than this are quicker to evaluate than to search. An effect with a
# loop is taken to be costly.
FEWEST_COSTLY, FEWEST_CHEAP = 6, 16
NUMBER = "layer"  # among the settings of merged layers: each one's index in the scene
GIVEN = " given"  # and after a material's field: whether each one has it


class Item(NamedTuple):
    """A layer or a group."""

    own: Layer | LayerGroup
    number: int  # the index of the layer, or of the group's first, in the scene
    inner: tuple["Item", ...] = ()


def stack_of(layers: Sequence[Layer], first: int = 0, depth: int = 0) -> tuple[Item, ...]:
    """The layers that are within `depth` groups. `first` is the index of the first."""

    def key(entry: tuple[int, Layer]) -> object:
        index, layer = entry
        return (layer.groups[depth].first,) if len(layer.groups) > depth else index

    items = []
    for _, entries in itertools.groupby(enumerate(layers, first), key):
        (index, *_), members = zip(*entries, strict=True)
        if groups := members[0].groups[depth:]:
            items.append(Item(groups[0], index, stack_of(members, index, depth + 1)))
        else:
            items.append(Item(members[0], index))
    if len(items) < FEWEST_COSTLY or any(group.copies for group in layers[0].groups[:depth]):
        return tuple(items)
    return tuple(merged for run in _runs(items) for merged in _merge_alike(run))


def may_be_glass(layer: Layer) -> bool:
    return (
        bool(layer.material.get("transmission"))
        or "transmission" in layer.animated
        or ("transmission" not in layer.material and _sets_transmission(layer.effect.shader))
    )


def _runs(items: list[Item]) -> Iterator[list[Item]]:
    """Neighbours whose order does not matter: all joined, or all subtracted, with hard edges."""

    def key(item: Item) -> object:
        own = item.own
        if own.placement["blend"] or "blend" in own.animated:
            return item.number
        combine = "union" if item is items[0] else own.combine
        return item.number if combine == "intersect" else combine

    return (list(run) for _, run in itertools.groupby(items, key))


def _merge_alike(run: list[Item]) -> Iterator[Item]:
    kinds: dict[Hashable, list[Item]] = {}
    for item in run:
        kinds.setdefault(_kind(item.own) or item.number, []).append(item)
    for items in kinds.values():
        own = items[0].own
        is_costly = isinstance(own, Layer) and _has_loop(own.effect.shader)
        if len(items) < (FEWEST_COSTLY if is_costly else FEWEST_CHEAP):
            yield from items
        else:
            yield _merged(items)


def _kind(layer: Layer | LayerGroup) -> Hashable:
    """What layers must share to be copies of one; or None if this one cannot be a copy."""
    if isinstance(layer, LayerGroup) or layer.copies or layer.effect.shader.has_volume:
        return None
    effect = layer.effect
    others = _uniforms(effect.shader)[1]
    if effect.animated.intersection(others):
        return None
    return effect.shader, may_be_glass(layer), *[id(effect.values.get(name)) for name in others]


def _merged(items: list[Item]) -> Item:
    layers = [item.own for item in items if isinstance(item.own, Layer)]
    first = layers[0]
    animated = frozenset().union(*[layer.animated for layer in layers])
    moving = frozenset().union(*[layer.effect.animated for layer in layers])
    material = {name: value for layer in layers for name, value in layer.material.items()}
    settings = [
        {**layer.placement, **material, **layer.material, NUMBER: item.number}
        | {name + GIVEN: name in layer.material for name in material}
        for layer, item in zip(layers, items, strict=True)
    ]
    plain = _uniforms(first.effect.shader)[0]
    uniforms = [{name: layer.effect.values[name] for name in plain} for layer in layers]
    each = PerCopy(_differences(settings, animated), _differences(uniforms, moving))
    merged = replace(first, material=material, animated=animated, copies=len(layers), per_copy=each)
    return Item(merged, items[0].number)


def _differences(rows: Sequence[Values], animated: frozenset[str]) -> dict[str, Value]:
    """Values that move count even while they are equal, so that the code stays the same."""
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    return {
        name: np.array(column, float).reshape(len(rows), -1)
        for name, column in columns.items()
        if name in animated or column.count(column[0]) < len(rows)
    }


@functools.lru_cache(maxsize=256)
def _uniforms(shader: Shader) -> tuple[list[str], list[str]]:
    """Those that a table can hold, and the others. All layers share the clock and the music."""

    def is_own(uniform: Uniform) -> bool:
        return uniform.default is not None or uniform.name not in (*CLOCK_NAMES, "bands")

    own = {name: uniform for name, uniform in shader.uniforms.items() if is_own(uniform)}
    plain = [
        name for name, uniform in own.items() if uniform.type in TYPES and not uniform.is_array
    ]
    return plain, [name for name in own if name not in plain]


@functools.lru_cache(maxsize=256)
def _has_loop(shader: Shader) -> bool:
    return bool(re.search(r"\b(?:for|while)\b", shader.code.text))


@functools.lru_cache(maxsize=256)
def _sets_transmission(shader: Shader) -> bool:
    return bool(re.search(r"\.\s*transmission\s*[-+]?=(?!=)", shader.code.text))
