"""Effects, filters and transitions: found by name or path, then given values at each moment."""

import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from marchline.errors import MarchlineError, Position, did_you_mean
from marchline.glsl import Shader, Uniform, Value, Values
from marchline.glsl.uniforms import TYPES
from marchline.plugin import Clock, Effect, Filter, Transition, blame
from marchline.timeline.document import Node, parse, quoted
from marchline.timeline.expressions import LARGEST
from marchline.timeline.frame import Instance
from marchline.timeline.moment import CLOCK_NAMES, Moment
from marchline.timeline.reader import Fields, Reader, listed
from marchline.timeline.settings import Form, Group, Tree, engine_form

SECTIONS = ("camera", "look")  # that an effect can bring defaults for
SILENT_BANDS = (0.0,) * 32
SUFFIXES = (".glsl", ".frag", ".fs", ".fsh")
USES = {
    "effects": ("an effect", "effect"),
    "filters": ("a filter", "post"),
    "transitions": ("a transition", "transition"),
}
Kind = type[Effect] | type[Filter] | type[Transition]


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
            values = _conformed(result, {**self.shader.uniforms, **sections}, "its result")
            if missing := self.owed - values.keys():
                raise ValueError(f'it gave no value for the uniform "{min(missing)}".')
        except ValueError as error:
            code = getattr(inspect.unwrap(self.animate), "__code__", None)
            position = Position(Path(code.co_filename), code.co_firstlineno) if code else None
            raise MarchlineError(f"{context}: {error}", position) from None
        for section in values.keys() & SECTIONS:
            values[section] = _flattened(values[section])
        return values


def _conformed(result: object, tree: Tree, what: str) -> dict[str, Value]:
    if not isinstance(result, Mapping):
        raise ValueError(f"{what} must be a mapping of names to values, not {result!r:.40}.")
    values = {}
    for name, value in result.items():
        if (declared := tree.get(name)) is None:
            hint = did_you_mean(str(name), tree)
            raise ValueError(f'{what} has "{name}", which is not declared.{hint}')
        if isinstance(declared, dict):
            values[name] = _conformed(value, declared, f'"{name}"')
        else:
            values[name] = _numbers(value, declared, f'"{name}"')
    return values


def _numbers(value: Any, declared: Uniform, what: str) -> Value:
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


@dataclass(frozen=True, slots=True)
class Binding:
    """A shader in one shot, with the source of each of its uniforms."""

    name: str
    shader: Shader
    params: Group
    clocked: tuple[str, ...]  # its uniforms that come from the clock and the music
    animator: Animator | None

    def at(self, moment: Moment) -> tuple[Instance, Values]:
        """The instance, and any camera and look that its plugin suggests."""
        values, animated = self.params.at(moment), self.params.animated
        suggested = {}
        if self.animator:
            result = self.animator(moment.clock(), values.copy())
            suggested = {name: result.pop(name) for name in SECTIONS if name in result}
            values, animated = values | result, animated.union(result)
        for name in self.clocked:
            values.setdefault(name, _bands(moment) if name == "bands" else moment[name])
        return Instance(self.shader, values, animated.union(self.clocked)), suggested


def _bands(moment: Moment) -> Value:
    music = moment.score.music
    return music.analysis.bands(moment.time) if music else SILENT_BANDS


@dataclass(frozen=True)
class Blueprint:
    """What every use of a shader shares."""

    name: str
    shader: Shader
    form: Form
    header: Fields  # its default camera and look
    clocked: tuple[str, ...]
    animator: Animator | None

    def bind(self, params: Group, position: Position) -> Binding:
        animator = self.animator and replace(self.animator, used_at=position)
        return Binding(self.name, self.shader, params, self.clocked, animator)


@dataclass
class Catalogue:
    """Reads each shader once in a load."""

    reader: Reader
    known: dict[tuple[Kind, str], Blueprint | MarchlineError] = field(default_factory=dict)

    def find(self, kind: Kind, node: Node) -> Blueprint:
        key = kind, node.text(f"the name of the {kind.__name__.lower()}, or a .glsl file")
        if key not in self.known:
            item = self._item(kind, key[1], node)
            try:
                self.known[key] = self._read(item, node.position)
            except MarchlineError as error:
                self.known[key] = error
                if error.position:  # perhaps an include, which mending will change
                    self.reader.files[error.position.file.resolve()] = None
        if isinstance(found := self.known[key], MarchlineError):
            raise found
        return found

    def _item(self, kind: Kind, name: str, node: Node) -> Effect | Filter | Transition:
        noun = kind.__name__.lower()
        registered = getattr(self.reader.registry, f"{noun}s")
        if name in registered:
            item: Effect | Filter | Transition = registered[name].item
            if isinstance(item.source, Path):
                self.reader.files[item.source.resolve()] = None
            return item
        if name.lower().endswith(SUFFIXES) or "/" in name:
            path = self.reader.path(node)
            return kind(path.stem, path)
        for other, (title, key) in USES.items():
            if name in getattr(self.reader.registry, other):
                raise MarchlineError(f'{name} is {title}. It goes under "{key}:".', node.position)
        beside = [path.name for path in node.position.file.parent.glob("*.glsl")]
        meant = f"{name}.glsl" if f"{name}.glsl" in beside else name
        hint = (
            did_you_mean(meant, [*registered, *beside]) or f" Choose {listed(sorted(registered))}."
        )
        raise MarchlineError(f"There is no {noun} {quoted(name)}.{hint}", node.position)

    def _read(self, item: Effect | Filter | Transition, named_at: Position) -> Blueprint:
        reader, shader = self.reader, item.read(named_at)
        reader.files.update({path: None for path in shader.files if path.exists()})
        header: Fields = {}
        if shader.defaults and isinstance(item, Effect):
            with reader.mistakes:
                root = parse(shader.defaults, shader.path, reader.mistakes)
                header = reader.fields(root, SECTIONS, "an effect's header")
        unset = {name: u for name, u in shader.uniforms.items() if u.default is None}
        clocked = tuple(name for name, uniform in unset.items() if _is_clocked(uniform))
        owed = frozenset(() if is_shadertoy(shader) else unset.keys() - clocked)
        form = Form(item.name, shader.parameters)
        animator = None
        if isinstance(item, Effect) and item.animate:
            animator = Animator(item.name, item.animate, shader, owed, named_at)
            with reader.mistakes:
                animator(Clock(), form.defaults(()).constants.copy())
        else:
            for name in owed:
                reader.mistakes.add(
                    f'Nothing gives the uniform "{name}" a value. Initialise it to make it a'
                    ' parameter, or #include "clock" for t, time and beat.',
                    unset[name].position,
                )
        return Blueprint(item.name, shader, form, header, clocked, animator)


def is_shadertoy(shader: Shader) -> bool:
    return "mainImage" in shader.functions


def _is_clocked(uniform: Uniform) -> bool:
    names = ("bands",) if uniform.is_array else CLOCK_NAMES
    return uniform.type == "float" and uniform.name in names
