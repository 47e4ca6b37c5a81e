"""Values into the timeline's text, as constants or as keys, in one shot and nowhere else."""

import functools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from marchline.edit import camera
from marchline.edit.camera import POSITION, TARGET
from marchline.edit.patch import Data, patched, plain
from marchline.errors import MarchlineError
from marchline.glsl import Value
from marchline.timeline import Draft, Setting, Shot, Timeline
from marchline.timeline.colors import parse_color, to_hex
from marchline.timeline.document import Node, parse
from marchline.timeline.functions import clamp, mix, vec
from marchline.timeline.moment import KeyPath, Overrides
from marchline.timeline.timing import Span

SAME_KEY = 1e-4  # seconds
# A list is not merged, so a shot needs its own copy of one before it can change an item.
LISTS: tuple[KeyPath, ...] = (("post",), ("layers",), ("overlays",), ("look", "lights"))
SHORTHAND = {"layers": "effect", "transition": "type"}  # the key that a lone name stands for


class Rewrite:
    """The ways to change one shot of a text. Each returns a new text, checked by loading it."""

    def __init__(self, text: str, name: str, load: Callable[[str], Draft]) -> None:
        self._text, self._load = text, load
        self._timeline = self._loaded(text, "Mend the timeline first")
        shot = next((shot for shot in self._timeline.shots if shot.name == name), None)
        if not shot:
            raise MarchlineError(f'The timeline has no shot "{name}" any more.')
        self._shot, self._settings = shot, {setting.path: setting for setting in shot.settings}
        effect = shot.parts[0].effect.shader
        self._trees = (
            parse(text, self._timeline.path, []),
            parse(effect.defaults or "", effect.path, []),
        )
        self._data, self._header = map(plain, self._trees)

    def constants(self, values: Overrides, seconds: float) -> str:
        """Those parts of a vector that have the wanted value at `seconds` stay as they are."""

        def constant(setting: Setting, value: Value) -> Data:
            old, new = self._written(setting), spelt(setting, value)
            if not (isinstance(old, list) and isinstance(new, list)):
                return new
            now = self._timeline.value(self._shot, setting, seconds)
            parts = zip(old, new, vec(now), value, strict=True)
            return [was if math.isclose(a, b, rel_tol=1e-6) else text for was, text, a, b in parts]

        return self._with({path: constant(self._setting(path), v) for path, v in values.items()})

    def keys(self, values: Overrides, seconds: float) -> str:
        """What was not animated gets a second key, so that the shot starts as it did."""
        new: dict[KeyPath, Data] = {}
        for path, value in values.items():
            setting = self._setting(path)
            old, first = self._written(setting), self._opening(setting)
            if isinstance(old, list) and any(isinstance(part, dict) for part in old):
                parts = zip(old, spelt(setting, value, False), strict=True)
                new[path] = [self._keyed(was, was, text, seconds) for was, text in parts]
            else:
                new[path] = self._keyed(old, first, spelt(setting, value), seconds)
                if path in (POSITION, TARGET) and not isinstance(old, dict):
                    new[path] = {"ease": "spline"} | new[path]  # a flight has no corners
        return self._with(new)

    def without_keys(self, paths: list[KeyPath], seconds: float) -> str:
        def without(old: Data) -> Data:
            if not isinstance(old, dict):
                return [without(part) for part in old] if isinstance(old, list) else old
            kept = [key for key in old["keys"] if abs(self._time(key) - seconds) > SAME_KEY]
            return {**old, "keys": kept} if kept else old["keys"][-1]["value"]

        written = {path: self._written(self._setting(path)) for path in paths}
        return self._with({p: without(old) for p, old in written.items() if without(old) != old})

    def _keyed(self, old: Data, first: Data, value: Data, seconds: float) -> Data:
        key = {"at": spelt_time(self._timeline, self._shot, seconds), "value": value}
        if not isinstance(old, dict):
            is_later = seconds > self._shot.start + SAME_KEY and first is not None
            return {"keys": [{"at": "0", "value": first}] * is_later + [key]}
        keys = list(old["keys"])
        index = sum(self._time(other) < seconds + SAME_KEY for other in keys)
        if index and self._time(keys[index - 1]) > seconds - SAME_KEY:
            keys[index - 1] = {**keys[index - 1], "value": value}
        else:
            keys.insert(index, key)
        return {**old, "keys": keys}

    def _time(self, key: Data) -> float:
        return _span(self._timeline, self._shot).seconds(key["at"], None)

    def _setting(self, path: KeyPath) -> Setting:
        if path not in self._settings:
            raise MarchlineError(f'"{self._shot.name}" has no {label(path)} any more.')
        return self._settings[path]

    def _written(self, setting: Setting) -> Data:
        """A value as it stands in the shot, the defaults or the effect's header, or else None."""
        nodes = (node for tree in self._trees for node in _walk(tree))
        return next((plain(node) for node in nodes if node.position == setting.position), None)

    def _opening(self, setting: Setting) -> Data:
        """What the value is as the shot starts, in the author's own words where there are any."""
        timeline, shot = self._timeline, self._shot
        value = timeline.value(shot, setting, shot.start)
        if setting.path in (POSITION, TARGET):
            seen = camera.steady_camera(timeline, shot, shot.start, {})
            point = seen.position if setting.path == POSITION else seen.target
            is_theirs = setting.position and setting.position.file == timeline.path
            if not is_theirs or math.dist(point, vec(value)) > 1e-9 * camera.reach(seen):
                return spelt(setting, camera.rounded(point, camera.reach(seen)))
        return self._written(setting) or (None if value is None else spelt(setting, value))

    def _with(self, values: dict[KeyPath, Data]) -> str:
        index = self._shot.index
        shot = self._data["shots"][index]
        if POSITION in values and (own := _found(shot, ("camera",))):
            shot = shot | {"camera": {k: v for k, v in own.items() if k not in camera.MOVERS}}
        for path, value in values.items():
            for listing in LISTS:
                if path[: len(listing)] == listing and _found(shot, listing) is None:
                    weaker = (
                        _found(d, listing) for d in (self._data.get("defaults"), self._header)
                    )
                    shot = _assigned(shot, listing, next(w for w in weaker if w is not None), None)
            shot = _assigned(shot, path, value, SHORTHAND.get(str(path[0])))
        wanted = _assigned(self._data, ("shots", index), shot, None)
        text = patched(self._text, self._data, wanted)
        self._check(text, wanted, values)
        return text

    def _check(self, text: str, wanted: Data, values: dict[KeyPath, Data]) -> None:
        before, shot = self._timeline, self._shot
        after = self._loaded(text, "That would make a mistake")
        if (data := plain(parse(text, before.path, []))) != wanted:
            pairs = zip(before.shots, data["shots"], wanted["shots"], strict=False)
            others = [f'"{other.name}"' for other, a, b in pairs if a != b and other is not shot]
            raise MarchlineError(
                f"That would also change {', '.join(others[:3]) or 'other values'}, through an"
                ' anchor. Change it in the text, or move the anchor under "anchors:".'
            )
        for old, new in zip(shot.settings, after.shots[shot.index].settings, strict=True):
            gives_way = camera.is_mover(old.path) and not values.keys().isdisjoint(
                (POSITION, TARGET)
            )
            is_meant = old.path in values or gives_way
            if not is_meant and course(before, shot, old) != course(after, shot, new):
                raise MarchlineError(f"That would also change {label(old.path)}.")

    def _loaded(self, text: str, refusal: str) -> Timeline:
        draft = self._load(text)
        if draft.mistakes or not draft.timeline:
            raise MarchlineError(f"{refusal}: {draft.mistakes[0].message}")
        return draft.timeline


def course(timeline: Timeline, shot: Shot, setting: Setting) -> list[Value]:
    """Samples of a value, enough to tell whether two timelines agree on it."""
    silent = replace(timeline, score=replace(timeline.score, music=None))
    times = [*setting.key_times, *(mix(shot.start, shot.end, n / 7.3) for n in range(8))]
    samples: list[Value] = []
    for time in times:
        try:
            samples.append(silent.value(shot, setting, time))
        except MarchlineError as error:
            samples.append(error.message)
    return samples


def label(path: KeyPath) -> str:
    return " ".join(
        part for part in path if isinstance(part, str) and part not in ("params", "post")
    )


def snapped(timeline: Timeline, shot: Shot, seconds: float) -> float:
    """The nearest beat within the shot, or without a tempo the nearest hundredth of a second."""
    if not (tempo := timeline.tempo):
        return clamp(shot.start + round(seconds - shot.start, 2), shot.start, shot.end)
    beat = clamp(tempo.seconds_at(round(tempo.beat_at(seconds))), shot.start, shot.end)
    return min(beat, shot.start, key=lambda time: abs(time - seconds))


def spelt_time(timeline: Timeline, shot: Shot, seconds: float) -> str:
    """From the shot's start: in whole bars if that is exact, or else in beats, or in seconds."""
    tempo, plainly = timeline.tempo, f"{round(seconds - shot.start, 6):.12g}"
    if not tempo or seconds < shot.start + SAME_KEY:
        return plainly
    first, last = tempo.beat_at(shot.start) if shot.start else 0.0, tempo.beat_at(seconds)
    counts = {
        "bar": round(tempo.bar_of(last) - tempo.bar_of(first)),
        "beat": round(last - first, 6),
    }
    texts = (f"{count:.12g} {unit}{'s' * (count != 1)}" for unit, count in counts.items())
    span = _span(timeline, shot)
    return next((t for t in texts if abs(span.seconds(t, None) - seconds) < 1e-5), plainly)


def spelt(setting: Setting, value: Value, as_color: bool = True) -> Data:
    """A colour is written in hex where that is exact."""
    if setting.declaration.is_color and as_color:
        text = to_hex(value)
        if math.dist(parse_color(text) or (), value) < 1e-6:
            return text
    is_switch = setting.declaration.kind is bool
    texts = [str(bool(x)).lower() if is_switch else f"{x + 0.0:.12g}" for x in vec(value)]
    return texts if isinstance(value, tuple) else texts[0]


def _span(timeline: Timeline, shot: Shot) -> Span:
    return Span(shot.start, shot.end, timeline.tempo)


def _walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node.value, dict | list):
        for child in node.value.values() if isinstance(node.value, dict) else node.value:
            yield from _walk(child)


def _found(data: Data, path: KeyPath) -> Data:
    return functools.reduce(lambda inner, key: (inner or {}).get(key), path, data)


def _assigned(data: Data, path: KeyPath, value: Data, shorthand: str | None) -> Data:
    """A copy with the value at the path. A lone item is a list of one."""
    if not path:
        return value
    key, rest = path[0], path[1:]
    if isinstance(key, int):
        if not isinstance(data, list):
            return _assigned(data, rest, value, shorthand)
        return [*data[:key], _assigned(data[key], rest, value, shorthand), *data[key + 1 :]]
    if isinstance(data, str):
        data = {shorthand: data} if shorthand else {}
    return {**(data or {}), key: _assigned(_found(data, (key,)), rest, value, shorthand)}
