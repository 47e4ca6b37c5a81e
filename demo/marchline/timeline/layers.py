"""Layers through time: their effects, the groups that they are in, and their copies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from marchline.glsl import Value, Values
from marchline.glsl.uniforms import TYPES
from marchline.timeline.frame import Combine, Layer, LayerGroup, PerCopy
from marchline.timeline.moment import PLAYBACK, Moment
from marchline.timeline.settings import Group
from marchline.timeline.shaders import Binding


@dataclass(frozen=True, slots=True, eq=False)
class ShotLayerGroup:
    """A group of layers through time."""

    combine: Combine
    placement: Group
    copies: int | None

    def at(self, moment: Moment, first: int) -> LayerGroup:
        placement, each = self.placement, PerCopy(self.placement.of_copies(moment))
        values = placement.at(moment)
        return LayerGroup(first, self.combine, values, placement.animated, self.copies, each)


@dataclass(frozen=True, slots=True)
class ShotLayer:
    """A layer through time."""

    effect: Binding
    combine: Combine
    placement: Group
    material: Group
    copies: int | None = None
    groups: tuple[ShotLayerGroup, ...] = ()  # that it is in, outermost first


def layers_at(layers: Sequence[ShotLayer], moment: Moment) -> Iterator[tuple[Layer, Values]]:
    """Each layer, and any camera and look that its plugin suggests."""
    groups: dict[ShotLayerGroup, LayerGroup] = {}
    for index, layer in enumerate(layers):
        groups |= {each: each.at(moment, index) for each in layer.groups if each not in groups}
        instance, suggested = layer.effect.at(moment)
        placement, material = layer.placement, layer.material
        own = placement.of_copies(moment) | material.of_copies(moment)
        current = Layer(
            *(instance, layer.combine, placement.at(moment), material.at(moment)),
            *(placement.animated | material.animated, layer.copies),
            PerCopy(own, _uniforms_of_copies(layer.effect, moment)),
            tuple([groups[each] for each in layer.groups]),
        )
        yield current, suggested


def _uniforms_of_copies(effect: Binding, moment: Moment) -> dict[str, Value]:
    """The parameters that use `i`, and what the plugin's `animate` makes of them."""
    tables = effect.params.of_copies(moment)
    if not (tables and effect.animator):
        return tables
    shared, results = effect.params.at(moment), []
    for rows in zip(*[table.tolist() for table in tables.values()], strict=True):
        own = {
            name: effect.params.settings[name].typed(row if len(row) > 1 else row[0])
            for name, row in zip(tables, rows, strict=True)
        }
        results.append(effect.animator(moment[PLAYBACK], shared | own))
    for name in results[0].keys() & effect.shader.uniforms:
        uniform, values = effect.shader.uniforms[name], [each[name] for each in results]
        if uniform.type in TYPES and not uniform.is_array:
            tables[name] = np.reshape(np.array(values, float), (len(values), -1))
        elif not all(each is values[0] or np.array_equal(each, values[0]) for each in values):
            message = (
                f'animate() of {effect.name} gives each copy its own "{name}". Copies can differ'
                " only in numbers and vectors."
            )
            raise moment.failure(message, effect.animator.used_at)
    return tables
