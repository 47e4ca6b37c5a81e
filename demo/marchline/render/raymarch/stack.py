"""A scene's layers as a tree of groups, in which many layers of a few effects become copies."""

import functools
import itertools
import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from marchline.glsl import Shader, Uniform, Value, Values, settings
from marchline.glsl.tokens import statements
from marchline.glsl.uniforms import TYPES
from marchline.timeline.frame import Layer, LayerGroup, PerCopy
from marchline.timeline.moment import CLOCK_NAMES

# Fewer layers of one effect than this are quicker to evaluate than to search. An effect with a
# loop is taken to be costly.
FEWEST_COSTLY, FEWEST_CHEAP = 6, 16
FEWEST_OF_A_KIND = 3  # to share a search with others: llvmpipe evaluates every kind in each turn
NUMBER = "layer"  # among the settings of merged layers: each one's index in the scene
GIVEN = " given"  # and after a material's field: whether each one has it


class Item(NamedTuple):
    """A layer or a group."""

    own: Layer | LayerGroup
    number: int  # the index of the layer, or of the group's first, in the scene
    inner: tuple["Item", ...] = ()
    is_ordered: bool = False  # whether its copies were layers with seams, whose order matters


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
    items[0] = items[0]._replace(own=replace(items[0].own, combine="union"))
    items = [*_merge_sequences(items)]
    return tuple(merged for run in _runs(items) for merged in _merge_alike(run))


def may_be_glass(layer: Layer) -> bool:
    return (
        bool(layer.material.get("transmission"))
        or "transmission" in layer.animated
        or ("transmission" not in layer.material and assigns(layer.effect.shader, "transmission"))
    )


def _has_seam(item: Item) -> bool:
    return bool(item.own.placement["blend"]) or "blend" in item.own.animated


def _merge_sequences(items: list[Item]) -> Iterator[Item]:
    """Layers with seams can be merged only with their neighbours."""
    for (_, combine), group in itertools.groupby(items, lambda x: (_kind(x), x.own.combine)):
        run = list(group)
        merges = combine != "intersect" and any(map(_has_seam, run)) and _are_many(run)
        yield from [_merged(run)] if merges else run


def _runs(items: list[Item]) -> Iterator[list[Item]]:
    """Neighbours whose order does not matter: all joined, or all subtracted, with hard edges."""

    def key(item: Item) -> object:
        is_alone = _has_seam(item) or item.own.combine == "intersect"
        return item.number if is_alone else item.own.combine

    return (list(run) for _, run in itertools.groupby(items, key))


def _merge_alike(run: list[Item]) -> Iterator[Item]:
    """Costly effects share one search, even if there are only a few layers of each."""
    kinds = _by_kind(run)
    costly = [items for items in kinds if len(items) >= FEWEST_OF_A_KIND and _is_costly(items[0])]
    if len(costly) > 1 and sum(map(len, costly)) >= FEWEST_COSTLY + 2 * len(costly):
        for items in costly[1:]:
            costly[0] += items
            items.clear()
    for items in filter(None, kinds):
        yield from [_merged(items)] if _are_many(items) else items


def _by_kind(items: list[Item]) -> list[list[Item]]:
    kinds: dict[Hashable, list[Item]] = {}
    for item in items:
        kinds.setdefault(_kind(item), []).append(item)
    return [*kinds.values()]


def _is_costly(item: Item) -> bool:
    return isinstance(item.own, Layer) and _has_loop(item.own.effect.shader)


def _are_many(items: list[Item]) -> bool:
    return len(items) >= (FEWEST_COSTLY if _is_costly(items[0]) else FEWEST_CHEAP)


def _kind(item: Item) -> Hashable:
    """What layers must share to be copies of one. One that cannot be is a kind of its own."""
    layer = item.own
    if isinstance(layer, LayerGroup) or layer.copies or layer.effect.shader.has_volume:
        return item.number
    effect = layer.effect
    others = _uniforms(effect.shader)[1]
    if effect.animated.intersection(others):
        return item.number
    return effect.shader, may_be_glass(layer), *[id(effect.values.get(name)) for name in others]


def _merged(items: list[Item]) -> Item:
    """Copies of a group that has a layer of each kind, and shows one of them."""
    first, placements = items[0].own, [item.own.placement for item in items]
    animated = frozenset(first.placement) & set().union(*[item.own.animated for item in items])
    placement = {**first.placement, "blend": max(each["blend"] for each in placements)}
    each = PerCopy(_differences(placements, animated))
    group = LayerGroup(items[0].number, first.combine, placement, animated, len(items), each)
    inner = tuple([_one_of(kind, items) for kind in _by_kind(items)])
    return Item(group, group.first, inner, is_ordered=any(map(_has_seam, items)))


def _one_of(kind: list[Item], items: list[Item]) -> Item:
    """A layer at the origin that is each of a kind in turn, and is hidden for the other items."""
    layers = {item.number: item.own for item in kind if isinstance(item.own, Layer)}
    first = layers[kind[0].number]
    animated = frozenset().union(*[x.animated for x in layers.values()]) - first.placement.keys()
    moving = frozenset().union(*[layer.effect.animated for layer in layers.values()])
    material = {name: value for layer in layers.values() for name, value in layer.material.items()}
    rows, uniforms, plain = [], [], _uniforms(first.effect.shader)[0]
    for item in items:
        layer = layers.get(item.number, first)
        given = {name + GIVEN: name in layer.material for name in material}
        own = {"isShown": item.number in layers, NUMBER: item.number}
        rows.append({**own, **material, **layer.material, **given})
        uniforms.append({name: layer.effect.values[name] for name in plain})
    each = PerCopy(_differences(rows, frozenset(animated)), _differences(uniforms, moving))
    origin = {name: uniform.default for name, uniform in settings("layer").uniforms.items()}
    whole = Layer(first.effect, "union", origin, material, frozenset(animated), per_copy=each)
    return Item(whole, kind[0].number)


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
    """Whether sdf() runs one. An included library has others, which do not count."""
    functions = [each for each in statements(shader.code.text) if each.is_function]
    words = {"sdf"}
    for function in reversed(functions):  # callers come after what they call
        if not words.isdisjoint(function.names):
            words.update(re.findall(r"\w+", function.body))
    return not words.isdisjoint(("for", "while"))


@functools.lru_cache(maxsize=256)
def assigns(shader: Shader, field: str) -> bool:
    """Whether it may change a field of the material: in place, or through an `out` parameter."""
    code = shader.code.text
    writers = "|".join(re.findall(r"(\w+)\s*\([^()]*out\s+(?:float|vec3)\b", code)) or "$^"
    written = rf"\.\s*{field}\b[.\w\s]*[-+*/]?=(?!=)|\b(?:{writers})\s*\([^;]*\.\s*{field}\b"
    return bool(re.search(written, code))
