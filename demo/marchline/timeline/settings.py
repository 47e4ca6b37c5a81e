"""Settable values. Parameters, the camera, the look and the rest are all groups of these."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeAlias

import numpy as np

from marchline import glsl
from marchline.errors import MarchlineError, Position
from marchline.glsl import Uniform, Value, Values
from marchline.timeline import arrays
from marchline.timeline.curves import Constant, key_times, sources
from marchline.timeline.document import Node
from marchline.timeline.expressions import LARGEST
from marchline.timeline.functions import clamp, nearest, vec
from marchline.timeline.images import is_image, read_texture
from marchline.timeline.moment import COPIES, COPY, Curve, KeyPath, Moment
from marchline.timeline.reader import Fields, Reader
from marchline.timeline.timing import Span
from marchline.timeline.values import read_curve

Tree: TypeAlias = dict[str, "Uniform | Tree"]
# Beyond these a picture has no meaning. A constant outside is a mistake; an animation is held in.
POSITIVE, NOT_NEGATIVE = (1e-30, LARGEST), (0.0, LARGEST)
BOUNDS = {
    "camera": {"fov": (1e-3, 179.0), "aperture": NOT_NEGATIVE, "focus": POSITIVE}
    | {"dolly": (-30.0, 30.0), "orbit_radius": POSITIVE},
    "layer": {"scale": (1e-6, LARGEST), "blend": NOT_NEGATIVE},
    "look": {"far": POSITIVE, "stride": (1e-3, 10.0), "bounces": (0.0, 32.0)}
    | dict.fromkeys(("fog_density", "fog_scatter", "sky_intensity"), NOT_NEGATIVE),
    "light": {"angle": (0.1, 180.0), "radius": NOT_NEGATIVE},
    "material": {"ior": (1.0, 10.0), "transmission": (0.0, 1.0)},
    "overlay": {"size": (0.0, 100.0), "opacity": (0.0, 1.0)},
}
WHOLE = {"int": (-(2.0**31), 2.0**31 - 1), "uint": (0.0, 2.0**32 - 1)}


@dataclass(frozen=True, slots=True)
class Setting:
    path: KeyPath  # from its shot in the YAML, such as ("look", "sun", "color")
    declaration: Uniform
    curve: Curve | None  # None for an optional setting that nothing gives
    position: Position | None = None  # where its value is written; None for a declared default
    bounds: tuple[float, float] | None = None
    copies: int | None = None  # how many there are, if its value uses i or n
    table: Value = field(default=None, compare=False, repr=False)  # `of_copies`, if it never moves

    @property
    def key_times(self) -> tuple[float, ...]:
        """In seconds into the demo."""
        return key_times(self.curve)

    def at(self, moment: Moment) -> Value | None:
        """Where each copy has its own, the first one's."""
        if self.curve is None:
            return None
        value = self.curve.at(moment.of_copy(self.copies, 0) if self.copies else moment)
        return self.typed(value) if self.bounds or self.declaration.type[0] == "b" else value

    def of_copies(self, moment: Moment) -> Value:
        """An array of floats, with a row for each copy."""
        assert self.copies and self.curve
        if moment.overrides and self.path in moment.overrides:
            value = self.overridden(moment, moment.overrides[self.path], None)
        elif self.table is not None:
            return self.table
        else:
            value = self.curve.at(moment.of_copy(self.copies))
        table, kind = arrays.table(value, self.copies), self.declaration.kind
        table = np.clip(table, *self.bounds) if self.bounds else table
        return (
            table if kind is float else np.floor(table + 0.5) if kind is int else (table != 0) * 1.0
        )

    def overridden(self, moment: Moment, new: Value | Curve, copy: int | None) -> Value:
        """An override is a value, or a curve to read for one copy or for all."""
        if not hasattr(new, "at"):
            return new
        return new.at(moment.of_copy(self.copies, copy) if self.copies else moment)

    def typed(self, value: Value) -> Value:
        """Floats as the declared kind of number, within bounds."""
        if is_image(self.declaration):
            return value
        if isinstance(value, tuple | list):
            return tuple(map(self.typed, value))
        value, kind = clamp(value, *self.bounds) if self.bounds else value, self.declaration.kind
        return kind(nearest(value) if kind is int else value)


@dataclass(frozen=True, slots=True)
class Group:
    """Settings by the names that the renderer knows them by."""

    settings: dict[str, Setting]
    constants: dict[str, Value]
    animated: frozenset[str] = frozenset()
    given: frozenset[str] = frozenset()  # by the timeline, which outranks an effect's defaults
    varying: tuple[str, ...] = ()  # those of the animated ones that differ from copy to copy

    def of_copies(self, moment: Moment) -> dict[str, Value]:
        return {name: self.settings[name].of_copies(moment) for name in self.varying}

    def at(self, moment: Moment, defaults: Values | None = None) -> dict[str, Value]:
        values = self.constants.copy()
        for name in self.animated:
            values[name] = self.settings[name].at(moment)
        for name, value in (defaults or {}).items():
            if name not in self.given:
                values[name] = self.settings[name].typed(value)
        if moment.overrides:
            for name, setting in self.settings.items():
                if setting.path in moment.overrides:
                    values[name] = setting.typed(
                        setting.overridden(moment, moment.overrides[setting.path], 0)
                    )
        return values

    def joined(self, other: "Group", prefix: str = "") -> "Group":
        """With another group's settings, under prefixed names."""
        return Group(
            self.settings | {prefix + name: each for name, each in other.settings.items()},
            self.constants | {prefix + name: each for name, each in other.constants.items()},
            self.animated | {prefix + name for name in other.animated},
            self.given | {prefix + name for name in other.given},
            (*self.varying, *[prefix + name for name in other.varying]),
        )


@dataclass(frozen=True, eq=False)
class Form:
    """The declarations of a group, and how they are laid out in YAML."""

    owner: str  # its name in messages
    declarations: Mapping[str, Uniform]
    noun: str = "parameter"
    is_nested: bool = False  # whether `sun_color` is written `sun: {color: ...}`
    bounds: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    options: tuple[str, ...] = ()  # other keys of the same mapping, which are read elsewhere
    _defaults: dict[KeyPath, Group] = field(default_factory=dict)

    def keys_of(self, name: str) -> list[str]:
        return name.split("_", 1) if self.is_nested else [name]

    @functools.cached_property
    def tree(self) -> Tree:
        tree: Tree = {}
        for name, declared in self.declarations.items():
            *sections, key = self.keys_of(name)
            branch = tree.setdefault(sections[0], {}) if sections else tree
            assert isinstance(branch, dict), f"{name} is inside another setting"
            branch[key] = declared
        return tree

    def gather(self, reader: Reader, node: Node | None, others: Iterable[str] = ()) -> Fields:
        """What a mapping gives, by declared name, and any of its `others` keys."""
        written: Fields = {}
        known = [*self.options, *self.tree, *others]
        for key, value in reader.fields(node, known, self.owner, self.noun).items():
            if isinstance(section := self.tree.get(key), dict):
                entries = reader.fields(value, section, key, self.noun)
                written |= {f"{key}_{name}": entry for name, entry in entries.items()}
            else:
                written[key] = value
        return written

    def read(
        self, reader: Reader, path: KeyPath, span: Span, given: Fields, weaker: Fields | None = None
    ) -> Group:
        """The group at `path`, from what the timeline gives and from an effect's defaults."""
        defaults = self.defaults(path)
        written = weaker | given if weaker else given
        if not written:
            return defaults
        settings, constants, animated = defaults.settings.copy(), defaults.constants.copy(), set()
        for name, node in written.items():
            if name in settings:
                with reader.mistakes:
                    setting = settings[name] = _read_setting(reader, settings[name], node, span)
                    if isinstance(setting.curve, Constant):
                        constants[name] = setting.typed(setting.curve.value)
                    else:
                        animated.add(name)
        varying = tuple(n for n, s in settings.items() if s.copies and COPY in sources(s.curve))
        return Group(settings, constants, frozenset(animated), frozenset(given), varying)

    def defaults(self, path: KeyPath) -> Group:
        if path not in self._defaults:
            settings = {
                name: Setting(
                    (*path, *self.keys_of(name)),
                    declared,
                    None if declared.default is None else Constant(declared.default),
                    bounds=self.bounds.get(name) or _whole_bounds(declared),
                )
                for name, declared in self.declarations.items()
            }
            constants = {n: s.declaration.default for n, s in settings.items() if s.curve}
            self._defaults[path] = Group(settings, constants)
        return self._defaults[path]


@functools.cache
def engine_form(name: str) -> Form:
    """The form of `look`, `light`, `layer`, `material`, `camera` or `overlay`."""
    own = Path(__file__).with_name("declarations") / f"{name}.glsl"
    shader = glsl.read_shader(own) if own.exists() else glsl.settings(name)
    declarations = shader.uniforms
    if name == "material":  # what a timeline leaves out is the effect's to choose
        declarations = {key: replace(each, default=None) for key, each in declarations.items()}
    return Form(f"the {name}", declarations, "setting", True, BOUNDS.get(name, {}))


def _whole_bounds(declared: Uniform) -> tuple[float, float] | None:
    if is_image(declared) or declared.kind is not int:
        return None
    return WHOLE["uint" if declared.type[0] == "u" else "int"]


def _read_setting(reader: Reader, default: Setting, node: Node, span: Span) -> Setting:
    if is_image(default.declaration):
        is_sky = default.path == ("look", "sky", "image")
        drawn = reader.sampled(node, default.path) if reader.sampled and not is_sky else None
        texture = drawn or read_texture(reader, node, is_sky)
        return Setting(default.path, default.declaration, Constant(texture), node.position)
    curve = read_curve(reader, node, default.declaration, span)
    if default.bounds and isinstance(curve, Constant):
        low, high = default.bounds
        if not all(low <= number <= high for number in vec(curve.value)):
            least = "above 0" if 0 < low < 1e-3 else f"at least {low:.10g}"
            most = f" and at most {high:.10g}" if high < LARGEST else ""
            raise MarchlineError(f'"{default.path[-1]}" must be {least}{most}.', node.position)
    setting = Setting(default.path, default.declaration, curve, node.position, default.bounds)
    if reader.copies and (read := sources(curve)) & {COPY, COPIES}:
        setting = replace(setting, copies=reader.copies)
        if read <= {COPY, COPIES}:
            return replace(setting, table=setting.of_copies(Moment(reader.score, 0.0, 0.0, 1.0)))
    return setting
