"""Changes that show in the picture and are not written yet.

A save can insert, move or rename shots, scenes, layers, lights and the rest, so neither a name nor
an index says which value a change belongs to. Each is matched afresh with the new text.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import TypeAlias

from marchline.edit.adjustment import Adjusted, Adjustment
from marchline.edit.snapshot import Scope, Snapshot, label, levels
from marchline.edit.text.data import Data, listed
from marchline.edit.text.matching import matches
from marchline.timeline import Setting, Shot
from marchline.timeline.curves import Constant
from marchline.timeline.moment import KeyPath

Change: TypeAlias = Constant | Adjustment


@dataclass(frozen=True, eq=False)
class Pending:
    change: Change
    snapshot: Snapshot  # the last in which its value was found
    shot: Shot
    path: KeyPath

    def __str__(self) -> str:
        return f"{label(self.path)} in {self.shot.name}"


class Changes:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._pending: dict[KeyPath, dict[KeyPath, Pending]] = {}  # by level, then by path
        self.orphans: list[Pending] = []  # whose value has gone, and may come back with a save

    def __bool__(self) -> bool:
        return bool(self.orphans or any(self._pending.values()))

    def of(self, shot: Shot) -> dict[KeyPath, Change]:
        """A change to a scene shows in each of its cuts that does not give the value itself."""
        return {
            path: each.change
            for level in levels(shot)
            for path, each in self._pending.get(level, {}).items()
            if path in self._snapshot.settings(shot) and self._level(shot, path) == level
        }

    def touch(self, shot: Shot) -> bool:
        return any(self._pending.get(level) for level in levels(shot))

    @property
    def shots(self) -> list[Shot]:
        """Those in which the changes were made."""
        made = (each.shot for own in self._pending.values() for each in own.values())
        return [*{shot.index: shot for shot in made}.values()]

    def add(self, shot: Shot, path: KeyPath, change: Change) -> None:
        """An adjustment adds to an earlier change, and a constant replaces it."""
        if isinstance(change, Adjustment) and (old := self.of(shot).get(path)):
            change = (
                Constant(change.rounded(change(old.value)))
                if isinstance(old, Constant)
                else old.then(change)
            )
        self._hold(Pending(change, self._snapshot, shot, path))

    def drop(self, shot: Shot, paths: Iterable[KeyPath]) -> None:
        for path in paths:
            self._pending.get(self._level(shot, path), {}).pop(path, None)

    def follow(self, snapshot: Snapshot, yields: bool) -> list[Pending]:
        """With `yields`, a value that the new text changes drops its change. Returns those."""
        held = [*self.orphans, *(each for own in self._pending.values() for each in own.values())]
        self._snapshot, self._pending, self.orphans = snapshot, {}, []
        trace, outranked = cache(lambda old: Trace(old, snapshot)), []
        for old in held:
            shot = trace(old.snapshot).shot(old.shot, old.path)
            path = shot and trace(old.snapshot).path(old.shot, shot, old.path)
            if not (shot and path):
                self.orphans.append(old)
            elif yields and old.snapshot.written(old.shot, old.path) != snapshot.written(
                shot, path
            ):
                outranked.append(old)
            else:
                self._hold(Pending(old.change, snapshot, shot, path))
        return outranked

    def _level(self, shot: Shot, path: KeyPath) -> KeyPath:
        is_plain = shot.origin.scene is None
        return levels(shot)[0] if is_plain else self._snapshot.level(shot, path, Scope.SCENE)

    def _hold(self, pending: Pending) -> None:
        level = self._level(pending.shot, pending.path)
        self._pending.setdefault(level, {})[pending.path] = pending


class Trace:
    """Finds a shot and a value of one snapshot in another."""

    def __init__(self, old: Snapshot, new: Snapshot) -> None:
        self._old, self._new = old, new
        self._entries = matches(old.document[("shots",)], new.document[("shots",)])
        before, after = (_scenes(each) for each in (old, new))
        pairs = matches(before, after).items()
        self._scenes = {before[a]["name"]: after[b]["name"] for a, b in pairs}

    def shot(self, old: Shot, path: KeyPath) -> Shot | None:
        shots, entry = self._new.timeline.shots, self._entries.get(old.origin.entry)
        if old.origin.scene is not None:
            scene = self._scenes.get(old.origin.scene)
            shots = tuple(each for each in shots if scene and each.origin.scene == scene)
        is_scenes = self._old.level(old, path, Scope.SCENE)[0] == "scenes"
        any_cut = shots[0] if shots and is_scenes else None
        return next((each for each in shots if each.origin.entry == entry), any_cut)

    def path(self, old: Shot, new: Shot, path: KeyPath) -> KeyPath | None:
        settings, declared = self._new.settings(new), self._old.settings(old)[path].declaration

        def fits(path: KeyPath) -> bool:
            """Another effect's parameter of the same name is another value."""
            if path not in settings:
                return False
            other = settings[path].declaration
            return (other.position.file, other.type) == (declared.position.file, declared.type)

        traced: KeyPath = ()
        for depth, key in enumerate(path):
            if isinstance(key, int):
                before, after = self._old.written(old, path[:depth]), self._new.written(new, traced)
                index = key if before == after else matches(listed(before), listed(after)).get(key)
                if index is None:
                    return None
                key = index
            traced = (*traced, key)
        # A lone effect or filter may have become the first of a list.
        forms = traced, ("layers", 0, *traced), (traced[0], 0, *traced[1:])
        return next(filter(fits, forms), None)


def previewed(setting: Setting, change: Change | None) -> Setting:
    if isinstance(change, Adjustment):
        return replace(setting, curve=setting.curve and Adjusted(setting.curve, change))
    return replace(setting, curve=change) if change else setting


def _scenes(snapshot: Snapshot) -> list[Data]:
    scenes = snapshot.document[("scenes",)]
    entries = scenes.items() if isinstance(scenes, dict) else ()
    return [{**(scene or {}), "name": name} for name, scene in entries]
