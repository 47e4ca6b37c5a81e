"""Turns a scene's layers into the code of its field, the values of its uniforms, and its tables."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from marchline.glsl import Value, Values, settings
from marchline.render.plan import Draw
from marchline.render.raymarch import copies
from marchline.render.raymarch.copies.table import Columns, Table, steady_order, table_of
from marchline.render.raymarch.field import Field, LayerCode
from marchline.render.raymarch.stack import GIVEN, NUMBER, Item, may_be_glass, stack_of
from marchline.render.shaders import Baked, prefixed
from marchline.render.source import Options
from marchline.timeline.frame import Layer, LayerGroup, Scene

# Among fewer copies, looking ahead costs a ray more than the steps that it saves.
FEWEST_TO_SKIP = 2000


class Assembly:
    """A scene, or two and the morph between them. `draws` go before any that calls the field."""

    def __init__(self, scenes: Sequence[Scene], morph: Baked | None, options: Options) -> None:
        self.values: dict[str, Value] = {}
        self.draws: tuple[Draw, ...] = ()
        self._tables: dict[str, Table] = {}  # by the prefixes of their uniforms
        self._bake, self._names = options.bake, itertools.count()
        self._orders, self._shots = options.orders, tuple([scene.shot for scene in scenes])
        stacks = [stack_of(scene.layers) for scene in scenes]
        self.field = Field(tuple([self._stack(items, None) for items in stacks]), morph)
        if self._tables:
            self.values |= copies.values(self._tables, scenes)
            self.draws = tuple(copies.draws(self.field, self.values))

    def _stack(self, items: Sequence[Item], columns: Columns | None) -> tuple[LayerCode, ...]:
        """`columns` gathers the values of the copies that the items are part of, if any."""
        return tuple(
            self._copies(item) if item.own.copies else self._layer(item, columns) for item in items
        )

    def _copies(self, item: Item) -> LayerCode:
        """A group that stands at the origin, and holds every copy of the item."""
        name, columns = next(self._names), Columns(item.is_ordered)
        copy = self._layer(item, columns, is_copy=True)._replace(combine="union")
        order = None
        if orders := self._orders:
            key = self._shots, name
            order = orders.kept[key] = steady_order(
                columns, orders.kept.get(key), orders.may_change
            )
        self._tables[f"copies{name}"] = table_of(columns, order)
        blend = item.own.placement["blend"]
        self.values |= {f"layer{name}_blend": blend, f"copies{name}_blend": blend}
        # A seam slows the search, so even the editor compiles one in only where there is one.
        smooth = bool(blend) or "blend" in item.own.animated
        skips = len(columns.arrays[0]) >= FEWEST_TO_SKIP
        code = LayerCode(name, item.own.combine, smooth=smooth, inner=(copy,), has_copies=True)
        return code._replace(is_ordered=item.is_ordered, skips=skips)

    def _layer(self, item: Item, columns: Columns | None, is_copy: bool = False) -> LayerCode:
        own, name, bake = item.own, next(self._names), self._bake
        defaults = settings("layer").uniforms
        used = {
            key
            for key, value in own.placement.items()
            if not bake or key in own.animated or value != defaults[key].default
        }
        values = {**own.placement, "inverseRotation": _inverse_rotation(own.placement["rotation"])}
        loads = tuple(_loads(own, name, columns, is_copy)) if columns else ()
        code = LayerCode(
            name, own.combine, is_copy or bool(used - {"blend"}), "blend" in used, loads
        )
        if isinstance(own, LayerGroup):
            code = code._replace(inner=self._stack(item.inner, columns))
        else:
            effect = own.effect
            if varying := own.per_copy.uniforms:
                effect = replace(effect, animated=effect.animated.union(varying))
            code = code._replace(
                effect=Baked.of(effect, bake),
                number=item.number,
                overrides=bool(own.material) or not bake,
                may_be_glass=may_be_glass(own),
            )
            values["overrides"] = _overrides(own.material)
            self.values |= prefixed(name, effect.values)
        self.values |= {f"layer{name}_{key}": value for key, value in values.items()}
        return code


def _loads(
    own: Layer | LayerGroup, name: int, columns: Columns, is_copy: bool
) -> Iterator[tuple[str, str]]:
    """Adds its values to the columns, and gives each one's variable and its value in GLSL."""
    each, fields = dict(own.per_copy.settings), [*settings("material").uniforms]
    if is_copy:
        place = {key: own.placement[key] for key in ("position", "scale")}
        each = {key: np.tile(value, (own.copies or 1, 1)) for key, value in place.items()} | each
    for key, array in each.items():
        if (field := key.removesuffix(GIVEN)) in fields:
            row, slot = f"layer{name}_material[{fields.index(field)}]", columns.add(array)
            yield (f"{row}.xyz", f"vec3({slot.glsl})") if key == field else (f"{row}.w", slot.glsl)
        elif key == "rotation":
            slot = columns.add(_inverse_quaternions(array), not is_copy)
            yield f"layer{name}_inverseRotation", f"matrixOfQuaternion({slot.glsl})"
        else:
            yield f"layer{name}_{key}", columns.add(array, not is_copy and key != NUMBER).glsl
    if isinstance(own, Layer):
        for key, array in sorted(own.per_copy.uniforms.items()):
            uniform = own.effect.shader.uniforms[key]
            yield (
                f"fx{name}_{key}",
                f"{uniform.type}({columns.add(array, not uniform.is_color).glsl})",
            )


def _overrides(material: Values) -> tuple[tuple[float, ...], ...]:
    rows = []
    for name in settings("material").uniforms:
        value = material.get(name, 0.0)
        rows.append((*(value if isinstance(value, tuple) else [value] * 3), name in material))
    return tuple(rows)


def _inverse_quaternions(degrees: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each row, the one that undoes turns about x, then y, then z."""
    halves = np.radians(degrees.T) / 2
    (sx, sy, sz), (cx, cy, cz) = np.sin(halves), np.cos(halves)
    axis = cx * sy * sz - sx * cy * cz, -cx * sy * cz - sx * cy * sz, sx * sy * cz - cx * cy * sz
    return np.column_stack([*axis, cx * cy * cz + sx * sy * sz])


@functools.lru_cache(maxsize=64)
def _inverse_rotation(degrees: tuple[float, ...]) -> tuple[tuple[float, ...], ...]:
    x, y, z, w = _inverse_quaternions(np.array([degrees]))[0]
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return tuple(map(tuple, (np.identity(3) + 2 * w * cross + 2 * cross @ cross).tolist()))
