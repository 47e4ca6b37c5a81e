"""Varies a shot's effects in the timeline's own text, so that what is printed is what was drawn."""

import json
import math
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from marchline.edit.text.data import ABSENT, Data, assigned, block, found, listed, plain
from marchline.errors import MarchlineError, raise_all
from marchline.glsl import Uniform, Value
from marchline.plugin import Registry, Step, discover
from marchline.timeline import Setting, Shot, Timeline, read_draft
from marchline.timeline.curves import Constant
from marchline.timeline.document import parse, read_yaml
from marchline.timeline.moment import KeyPath
from marchline.timeline.shaders import SUFFIXES

CHANGED = 5  # about how many values one variation changes


class Variations:
    """Variation 0 is the shot as it stands. Each other depends on only the seed and its number."""

    def __init__(
        self,
        timeline: Timeline,
        plugins: Sequence[Path],
        shot: Shot,
        seed: int,
        strength: float,
        keep_formulas: bool,
    ) -> None:
        if timeline.path.suffix.lower() in SUFFIXES:
            raise MarchlineError(f"Explore takes a timeline. Name {timeline.path.name} in a shot.")
        self._path, self._plugins = timeline.path, plugins
        self._seed, self._strength = seed, strength
        self._whole = plain(parse(read_yaml(timeline.path), timeline.path, []))
        # An entry that cuts between scenes has no parameters of its own.
        entry, scene = ("shots", shot.origin.entry), ("scenes", shot.origin.scene or "")
        has_cuts = found(self._whole, (*entry, "cuts")) is not ABSENT
        self._home: KeyPath = scene if has_cuts else entry
        levels = [found(self._whole, path) for path in (self._home, scene, ("defaults",))]
        registry = discover(plugins)
        self._original, lists = _with_own_lists(shot, levels, registry)
        self._lists = [] if keep_formulas else lists
        self._additions = dict(_neutral_formulas(registry)) if self._lists else {}
        layers = self._load(self._original).shots[shot.index].layers
        settings = (each for layer in layers for each in layer.effect.params.settings.values())
        self._settings = list(filter(_can_vary, settings))
        if not self._settings and not self._lists:
            raise MarchlineError(
                f'"{shot.name}" has nothing to vary: no parameter is a constant float with a'
                " range.",
                shot.position,
            )

    def timeline(self, number: int) -> Timeline:
        return self._load(self._varied(number))

    def yaml(self, number: int) -> str:
        """The text to put in place of the shot, or of its scene."""
        kind, name = self._home
        keys = self._varied(number)
        return block([keys] if kind == "shots" else {name: keys}, "  ", str(kind)).lstrip("\n")

    def _load(self, keys: Data) -> Timeline:
        text = json.dumps(assigned(self._whole, self._home, keys), ensure_ascii=False)
        draft = read_draft(self._path, self._plugins, text=text)
        raise_all(MarchlineError(mistake.message) for mistake in draft.mistakes)
        assert draft.timeline
        return draft.timeline

    def _varied(self, number: int) -> Data:
        keys, chance = self._original, random.Random(f"{self._seed} {number}")
        if not number:
            return keys
        for setting in chance.sample(self._settings, min(CHANGED, len(self._settings))):
            assert isinstance(setting.curve, Constant)
            value = self._nudged(setting.declaration, setting.curve.value, chance)
            keys = assigned(keys, setting.path, value)
        if self._lists and chance.random() < 0.7:
            path = chance.choice(self._lists)
            keys = assigned(keys, path, self._reformulated(listed(found(keys, path)), chance))
        return keys

    def _reformulated(self, formulas: list[Data], chance: random.Random) -> list[Data]:
        """With one more formula, which may run in only the first iterations or only the later."""
        name = chance.choice(list(self._additions))
        params = {
            each.name: self._nudged(each, each.default, chance)
            for each in self._additions[name]
            if each.kind is float and each.range
        }
        if limit := chance.choice([None, None, "from", "until"]):
            params[limit] = str(chance.randint(1, 3))
        place = chance.randint(0, len(formulas))
        return [*formulas[:place], {name: params} if params else name, *formulas[place:]]

    def _nudged(self, declared: Uniform, value: Value, chance: random.Random) -> Data:
        if isinstance(value, tuple):
            return [self._nudged(declared, part, chance) for part in value]
        assert declared.range
        low, high = min(*declared.range, value), max(*declared.range, value)
        span = high - low or 1.0
        moved = value - low + chance.uniform(-1, 1) * self._strength * span
        inside = low + abs((moved + span) % (2 * span) - span)  # reflected at the range's ends
        return f"{round(inside, 2 - math.floor(math.log10(span))) + 0.0:.12g}"


def _can_vary(setting: Setting) -> bool:
    """Animated values stay, and so does one that its default of 0 turns off."""
    declared = setting.declaration
    if not (isinstance(setting.curve, Constant) and declared.range and declared.kind is float):
        return False
    return not declared.is_color and not setting.curve.value == declared.range[0] == 0


def _with_own_lists(
    shot: Shot, levels: list[Data], registry: Registry
) -> tuple[Data, list[KeyPath]]:
    """The strongest level's keys, with its own copy of the layers and of each list of formulas,
    since lists are not merged. Also the paths to the formulas."""
    keys, lists = levels[0], []

    def copied(path: KeyPath, default: Data) -> Data:
        given = (found(level, path) for level in (keys, *levels[1:]))
        return assigned(keys, path, listed(next((x for x in given if x is not ABSENT), default)))

    for layer in shot.layers:
        path = layer.placement.settings["position"].path[:-1]
        keys = copied(("layers",), None) if path else keys
        effect = registry.effects.get(layer.effect.name)
        for option in effect.item.options.values() if effect else ():
            if option.kind is Step and option.is_list:
                lists.append((*path, "params", option.name))
                keys = copied(lists[-1], option.default)
    return keys, lists


def _neutral_formulas(registry: Registry) -> Iterator[tuple[str, Iterable[Uniform]]]:
    """Those that suit any fractal, since they ask for no estimate, shape or camera of their own."""
    for name, entry in sorted(registry.formulas.items()):
        try:
            shader = entry.item.read()
        except MarchlineError:  # which `check` reports, if a shot uses it
            continue
        if not shader.pragmas and not shader.defaults:
            yield name, shader.parameters.values()
