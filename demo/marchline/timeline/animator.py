"""Values from a plugin's Python, checked against the uniforms that they are for."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from marchline.errors import MarchlineError, Position, did_you_mean
from marchline.glsl import Shader, Uniform, Value, Values
from marchline.glsl.uniforms import TYPES
from marchline.plugin import Clock, blame
from marchline.plugin.build import defined_at
from marchline.texture import Texture
from marchline.timeline.expressions import LARGEST
from marchline.timeline.images import is_image, texture_of
from marchline.timeline.settings import Tree, engine_form

SECTIONS = ("camera", "look")  # that an effect can bring defaults for


@dataclass(frozen=True, slots=True)
class Animator:
    """A plugin's `animate`, held to its side of the bargain."""

    name: str
    animate: Callable[[Clock, Values], Values]
    shader: Shader
    owed: frozenset[str]  # the uniforms that nothing else fills
    used_at: Position  # in the timeline: the place of a complaint about the parameters

    def __call__(self, clock: Clock, params: Values) -> dict[str, Value]:
        """Uniforms by name, with "camera" and "look" by their declared names."""
        context = f"At {round(clock.time, 3):g} s, animate() of {self.name} failed"
        try:
            result = self.animate(clock, params)
        except Exception as error:
            blamed = blame(error, context)
            raise MarchlineError(blamed.message, blamed.position or self.used_at) from None
        try:
            sections = {name: engine_form(name).tree for name in SECTIONS}
            values = conformed(result, {**self.shader.uniforms, **sections}, "its result")
            if missing := self.owed - values.keys():
                raise ValueError(f'it gave no value for the uniform "{min(missing)}".')
        except ValueError as error:
            raise MarchlineError(f"{context}: {error}", defined_at(self.animate)) from None
        for section in values.keys() & SECTIONS:
            values[section] = _flattened(values[section])
        return values


def conformed(result: object, tree: Tree, what: str) -> dict[str, Value]:
    if not isinstance(result, Mapping):
        raise ValueError(f"{what} must be a mapping of names to values, not {result!r:.40}.")
    values = {}
    for name, value in result.items():
        if (declared := tree.get(name)) is None:
            hint = did_you_mean(str(name), tree)
            raise ValueError(f'{what} has "{name}", which is not declared.{hint}')
        if isinstance(declared, dict):
            values[name] = conformed(value, declared, f'"{name}"')
        else:
            values[name] = _value(value, declared, f'"{name}"')
    return values


def _value(value: Any, declared: Uniform, what: str) -> Value:
    if is_image(declared) and isinstance(value, np.ndarray):
        try:
            return texture_of(value)
        except ValueError as error:
            raise ValueError(f"{what} is no image: {error}.") from None
    if "sampler" in declared.type:
        if not isinstance(value, Texture):
            wanted = "an array or a Texture" if is_image(declared) else "a Texture"
            raise ValueError(f"{what} must be {wanted}, not {value!r:.40}.")
        return value
    kind, size = TYPES.get(declared.type, (float, 1))
    try:
        if declared.is_array or declared.type not in TYPES:
            array = np.asarray(value, float)
            if array.size and array.size % size == 0 and np.abs(array).max() <= LARGEST:
                return value
        else:
            parts = tuple(value) if size > 1 else (value,)
            if len(parts) == size and all(math.fabs(part) <= LARGEST for part in parts):
                return tuple(map(kind, parts)) if size > 1 else kind(value)
    except (TypeError, ValueError, OverflowError):
        pass
    wanted = declared.type + " array" * declared.is_array
    raise ValueError(f"{what} must be a finite {wanted}, not {value!r:.40}.")


def _flattened(values: Values) -> dict[str, Value]:
    flat: dict[str, Value] = {}
    for name, value in values.items():
        is_section = isinstance(value, dict)
        flat |= {f"{name}_{key}": value[key] for key in value} if is_section else {name: value}
    return flat
