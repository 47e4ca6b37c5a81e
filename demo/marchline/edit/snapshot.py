"""A loaded timeline with its text: where each of a shot's values is written, and where it goes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from marchline.edit.text.data import ABSENT, Data, found, plain
from marchline.edit.text.document import Document
from marchline.timeline import Setting, Shot, Timeline
from marchline.timeline.document import parse
from marchline.timeline.moment import KeyPath
from marchline.timeline.timing import Span

DEFAULTS: KeyPath = ("defaults",)


class Scope(Enum):
    """How far a write reaches."""

    SHOT = "this shot"
    SCENE = "its scene"  # unless the shot has none, or gives the value itself
    ALL = "all"  # whatever shares the value, through `defaults` or an anchor


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A path leads to a value from a *level*: a shot's entry, its scene or `defaults`."""

    timeline: Timeline
    document: Document
    saved: bytes | None  # the file's contents; None for a lone effect, which has no such file yet
    _settings: dict[int, dict[KeyPath, Setting]] = field(default_factory=dict, init=False)

    def settings(self, shot: Shot) -> dict[KeyPath, Setting]:
        if shot.index not in self._settings:
            self._settings[shot.index] = {setting.path: setting for setting in shot.settings}
        return self._settings[shot.index]

    def origin(self, shot: Shot, path: KeyPath) -> KeyPath | None:
        """The address of the value that is in force, if the timeline gives it."""
        if (setting := self.settings(shot).get(path)) and not setting.position:
            return None
        addresses = [(*level, *path) for level in levels(shot)]
        if level := self._list_level(shot, path):
            addresses = [(*level, *path)]
        if path[-2:-1] == ("material",) and level:  # a group's or the defaults' serves all layers
            addresses += [(*level, *path[:n], *path[-2:]) for n in range(len(path) - 4, 0, -2)]
            addresses += [(*each, *path[-2:]) for each in levels(shot)]
        return next((each for each in addresses if self.document[each] is not ABSENT), None)

    def written(self, shot: Shot, path: KeyPath) -> Data:
        """A value in its author's words, from the timeline or the effect's header. Else None."""
        if address := self.origin(shot, path):
            return self.document[address]
        setting = self.settings(shot).get(path)
        if path[0] not in ("camera", "look") or (setting and not setting.position):
            return None
        if not shot.layers:  # a Shadertoy shot
            return None
        effect = shot.layers[0].effect.shader
        value = found(plain(parse(effect.defaults or "", effect.path, [])), path)
        return None if value is ABSENT else value

    def level(self, shot: Shot, path: KeyPath, scope: Scope) -> KeyPath:
        """The one that a write goes to."""
        own, *weaker = levels(shot)
        source = self._list_level(shot, path) or _level_of(self.origin(shot, path))
        if path[0] == "transition" and not source:
            source = _level_of(self.origin(shot, ("transition",)))
        if scope is Scope.ALL and source == DEFAULTS:
            return DEFAULTS
        is_own = scope is Scope.SHOT or source == own or shot.origin.scene is None
        return own if is_own or path == ("duration",) else weaker[0]

    def sharer(self, shot: Shot, path: KeyPath) -> str | None:
        """What lets other shots share a value, scenes aside: `defaults` or an anchor's name."""
        address = self._address(shot, path, Scope.ALL)
        anchor = self.document.source(address)[1]
        return f"&{anchor}" if anchor else "defaults" if address[:1] == DEFAULTS else None

    def span(self, shot: Shot, path: KeyPath, scope: Scope) -> Span:
        """What the times in a value will count in, once it is written."""
        is_own = self.level(shot, path, scope)[0] == "shots"
        ends = shot.origin.entry_span if is_own else shot.origin.clock
        return Span(
            *((shot.start, shot.end) if path[0] == "transition" else ends), self.timeline.tempo
        )

    def place(self, shot: Shot, paths: list[KeyPath], scope: Scope) -> str:
        """Where a write goes, for a message."""
        names = []
        for path in paths:
            is_scenes = self.level(shot, path, scope)[0] == "scenes"
            own = f"the scene {shot.origin.scene}" if is_scenes else shot.name
            names.append((scope is Scope.ALL and self.sharer(shot, path)) or own)
        return " and ".join(dict.fromkeys(names))

    def with_values(
        self,
        shot: Shot,
        values: Mapping[KeyPath, Data],
        scope: Scope,
        also: Mapping[KeyPath, Data] | None = None,
    ) -> Document:
        """`values` are by their paths, and those in `also` by their addresses."""
        changes = {**(also or {})}
        for path in values:
            # Lists are not merged, so a level needs its own copy of one before it changes an item.
            level, whole = self.level(shot, path, scope), _list_path(path)
            is_missing = whole and self.document[(*level, *whole)] is ABSENT
            if whole and is_missing and (inherited := self.written(shot, whole)) is not None:
                changes[*level, *whole] = inherited
        changes |= {self._address(shot, path, scope): value for path, value in values.items()}
        if scope is not Scope.ALL:
            return self.document.with_values(changes)
        sources = {self.document.source(address)[0]: value for address, value in changes.items()}
        return self.document.with_shared_values(sources)

    def _address(self, shot: Shot, path: KeyPath, scope: Scope) -> KeyPath:
        origin = self.origin(shot, path) if scope is Scope.ALL else None
        return (
            origin if origin and origin[:1] == DEFAULTS else (*self.level(shot, path, scope), *path)
        )

    def _list_level(self, shot: Shot, path: KeyPath) -> KeyPath | None:
        """For a value inside a list, the level whose list is in force."""
        whole = _list_path(path)
        having = (
            each for each in levels(shot) if whole and self.document[*each, *whole] is not ABSENT
        )
        return next(having, None)


def levels(shot: Shot) -> list[KeyPath]:
    """Strongest first."""
    scene: list[KeyPath] = [] if shot.origin.scene is None else [("scenes", shot.origin.scene)]
    return [("shots", shot.origin.entry), *scene, DEFAULTS]


def label(path: KeyPath) -> str:
    """A value's name in a message."""
    words = (part for part in path if isinstance(part, str))
    return " ".join(word for word in words if word not in ("params", "post", "layers", "overlays"))


def _level_of(address: KeyPath | None) -> KeyPath | None:
    return address and (DEFAULTS if address[:1] == DEFAULTS else address[:2])


def _list_path(path: KeyPath) -> KeyPath:
    """The outermost list that a path goes through, if any."""
    if path[0] == "post":  # a lone filter has no index
        return path[:1]
    return path[: next((n for n, key in enumerate(path) if isinstance(key, int)), 0)]
