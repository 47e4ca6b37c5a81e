"""Writes a shot's changes into the timeline, as constants or as keys, and edits its keys."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from marchline.edit.adjustment import Adjustment
from marchline.edit.changes import Change, previewed
from marchline.edit.keys import SAME_KEY, WHOLE, KeyEdit, KeyId, KeyWriter, tracks
from marchline.edit.playhead import FRAME
from marchline.edit.rig import ANGLE, POSITION, TARGET, implied, inherited_motion
from marchline.edit.session import Session
from marchline.edit.snapshot import Scope, label
from marchline.edit.spelling import spelt_time, spelt_value
from marchline.edit.text.data import Data, listed
from marchline.errors import MarchlineError
from marchline.glsl import Value
from marchline.timeline import Setting, Shot, Timeline
from marchline.timeline.curves import Constant
from marchline.timeline.functions import clamp, componentwise, mix, vec
from marchline.timeline.moment import CLOCK_NAMES, KeyPath
from marchline.timeline.timing import INSIDE, NUMBER


def write_constants(session: Session, scope: Scope | None = None) -> None:
    """This shot's changes. An adjustment keeps the value's keys or expression."""
    if not (changes := session.changes.of(session.shot)):
        raise MarchlineError("There is nothing to write. Change a value, or move the camera.")
    writer = _Writer(session, session.shot, scope or session.scope)
    values = writer.constants(changes)
    if loss := writer.loss(values, changes):
        session.confirm(values, f"This replaces {loss}. Press Enter again, or K for a key.")
    writer.write(values, _named(changes), changes)


def write_keys(session: Session, is_snapped: bool = True) -> None:
    """This shot's changes. If it has none, a key holds the chosen value as it is now."""
    shot, changes = session.shot, session.changes.of(session.shot)
    settings = session.snapshot.settings(shot)
    if not changes and session.setting and session.value(session.setting) is not None:
        changes = dict.fromkeys(_keyed_together(session.setting.path, settings), Adjustment())
    if not changes:
        raise MarchlineError("There is nothing to key. Choose a value, or move the camera.")
    writer = _Writer(session, shot, session.scope)
    time = _key_time(session, [settings[path] for path in changes], is_snapped)
    values = {path: writer.keyed(settings[path], each, time) for path, each in changes.items()}
    if loss := writer.loss(values, changes):
        session.confirm(values, f"This replaces {loss}. Press K again to go ahead.")
    at = spelt_time(session.snapshot.span(shot, next(iter(values)), session.scope), time)
    writer.write(values, f"a key of {_named(changes)} at {at}", changes)
    if not session.playhead.is_playing:
        session.playhead.seek(min(time, shot.end - INSIDE))
        session.choose(session.selected or next(iter(values)))


def write_all(session: Session) -> None:
    """Every shot's changes, as constants. Stops at one that the author has to decide on."""
    for shot in session.changes.shots:
        writer, changes = _Writer(session, shot, session.scope), session.changes.of(shot)
        if loss := writer.loss(writer.constants(changes), changes):
            session.playhead.seek(session.playhead.seconds if shot is session.shot else shot.start)
            raise MarchlineError(f"That would replace {loss}. Press Enter or K here instead.")
    while shots := session.changes.shots:
        writer, changes = _Writer(session, shots[0], session.scope), session.changes.of(shots[0])
        writer.write(writer.constants(changes), _named(changes), changes)
    for orphan in session.changes.orphans:
        raise MarchlineError(f"The change to {orphan} has no place in the timeline. R drops it.")


def edit_keys(session: Session, edits: Mapping[KeyId, KeyEdit]) -> None:
    if setting := session.setting:
        writer = _Writer(session, session.shot, session.scope)
        what = f"{'a key' if len(edits) == 1 else f'{len(edits)} keys'} of {label(setting.path)}"
        writer.write({setting.path: writer.keys(setting).edited(edits)}, what)


def remove_keys(session: Session, chosen: Collection[KeyId] = ()) -> None:
    """Of the chosen value. If no keys are given, the one at the playhead."""
    writer, settings = (
        _Writer(session, session.shot, session.scope),
        session.snapshot.settings(session.shot),
    )
    gone: dict[KeyPath, Collection[KeyId]] = {}
    if session.setting and chosen:
        gone[session.setting.path] = chosen
    elif session.setting and (time := _key_at_playhead(session, [session.setting])) is not None:
        for path in _keyed_together(session.setting.path, settings):
            gone[path] = [
                KeyId(track, number)
                for track, keys in tracks(settings[path].curve).items()
                for number, other in enumerate(keys.times)
                if abs(other - time) < SAME_KEY
            ]
    if not gone:
        raise MarchlineError("No key is selected, and the chosen value has none at the playhead.")
    values = {path: writer.keys(settings[path]).without(ids) for path, ids in gone.items() if ids}
    writer.write(
        values, f"the removal of {'keys' if len(chosen) > 1 else 'a key'} of {_named(values)}"
    )


class _Writer:
    def __init__(self, session: Session, shot: Shot, scope: Scope) -> None:
        self._session, self._snapshot, self._shot, self._scope = (
            session,
            session.snapshot,
            shot,
            scope,
        )
        self._settings = session.snapshot.settings(shot)
        is_here = shot is session.shot
        self._now = session.playhead.seconds if is_here else shot.start

    def keys(self, setting: Setting) -> KeyWriter:
        return KeyWriter(self._snapshot, self._shot, setting, self._scope)

    def constants(self, changes: Mapping[KeyPath, Change]) -> dict[KeyPath, Data]:
        values = {}
        for path, change in changes.items():
            setting = self._settings[path]
            old = self._data(setting)
            if (new := self._changed(setting, old, change)) != old or isinstance(change, Constant):
                values[path] = new
        return values

    def keyed(self, setting: Setting, change: Change, seconds: float) -> Data:
        """What was not keyed gets a second key, so that the shot starts as it did."""
        old, span = self._data(setting), self.keys(setting).span
        seen = _tidy(self._value(previewed(setting, change)), change)
        if old is None and (start := implied(self._snapshot, self._shot, setting.path)) is not None:
            old = spelt_value(setting, start)
            if setting.path == ANGLE:  # the short way round
                change = Constant(start + (seen - start + 180) % 360 - 180)
        if not (keyed := tracks(setting.curve)):
            key = {"at": spelt_time(span, seconds), "value": self._changed(setting, old, change)}
            is_later = seconds > span.start + SAME_KEY and old is not None
            ease = {"ease": "spline"} if setting.path in (POSITION, TARGET) else {}  # no corners
            return ease | {"keys": [{"at": "0", "value": old}] * is_later + [key]}

        def value(track: int, there: Data) -> Data:
            if there is not None and isinstance(change, Adjustment):
                offset = change.offset if track == WHOLE else _part(change.offset, track)
                return replace(change, offset=offset).written(there)
            return spelt_value(setting, seen if track == WHOLE else seen[track], track == WHOLE)

        data = self.keys(setting).with_key(seconds, value)
        if WHOLE in keyed:
            return data
        # The components that have no keys get some only if they have changed.
        at, new = spelt_time(span, seconds), self._changed(setting, old, change)
        first = seconds > span.start + SAME_KEY
        return [
            part
            if axis in keyed or new[axis] == part
            else {"keys": [{"at": "0", "value": part}] * first + [{"at": at, "value": new[axis]}]}
            for axis, part in enumerate(data)
        ]

    def loss(self, values: Mapping[KeyPath, Data], changes: Mapping[KeyPath, Change]) -> str:
        """The author's keys or expression that a write would take out of the file, if any."""
        for path, new in values.items():
            if isinstance(changes[path], Constant) and self._snapshot.origin(self._shot, path):
                old = self._snapshot.written(self._shot, path)
                if _count_keys(new) < _count_keys(old):
                    return f"the keys of {label(path)}"
                if lost := [
                    each for each in _texts(old) if each not in _texts(new) and self._is_live(each)
                ]:
                    return f'"{lost[0]}" in {label(path)}'
        return ""

    def write(self, values: dict[KeyPath, Data], what: str, done: Collection[KeyPath] = ()) -> None:
        session, snapshot, shot, scope = self._session, self._snapshot, self._shot, self._scope
        level, motion = inherited_motion(snapshot, shot, values, scope)

        def check(after: Timeline) -> None:
            new = {setting.path: setting for setting in after.shots[shot.index].settings}
            for path, setting in self._settings.items():
                was = _samples(snapshot.timeline, shot, setting)
                # An anchor that is written for all can serve several of this shot's values too.
                if (
                    path not in values
                    and scope is not Scope.ALL
                    and was != _samples(after, shot, new.get(path))
                ):
                    raise MarchlineError(f"That would also change {label(path)}.")

        def edit(_: object) -> Data:
            kept = {(*level, *path): self._data(self._settings[path]) for path in motion}
            return snapshot.with_values(shot, values, scope, kept)

        pending = session.changes.of(shot)
        session.changes.drop(shot, done)
        try:
            session.write(edit, f"{what} in {snapshot.place(shot, [*values], scope)}", check)
        except MarchlineError:
            for path in pending.keys() & done:
                session.changes.add(shot, path, pending[path])
            raise

    def _value(self, setting: Setting) -> Value:
        return self._snapshot.timeline.value(self._shot, setting, self._now)

    def _data(self, setting: Setting) -> Data:
        """As the author wrote it, or else its declared default, or None."""
        if (data := self.keys(setting).unchanged()) is None and setting.curve:
            return spelt_value(setting, self._value(setting))
        return data

    def _changed(self, setting: Setting, old: Data, change: Change) -> Data:
        """Those components of a vector that have the wanted value already stay as they are."""
        if isinstance(change, Adjustment):
            return change.written(old)
        value = _tidy(change.value, change)
        new = spelt_value(setting, value, not (isinstance(old, list) and _count_keys(old)))
        if not (isinstance(old, list) and isinstance(new, list)):
            return new
        parts = zip(old, new, vec(self._value(setting)), value, strict=True)
        return [was if math.isclose(a, b, rel_tol=1e-6) else text for was, text, a, b in parts]

    def _is_live(self, text: str) -> bool:
        """Whether it is more than a number, a switch or a colour's name."""
        is_simple = re.fullmatch(rf"[-+]?{NUMBER}|#?\w+", text.strip(), re.IGNORECASE)
        return not is_simple or text in (*self._snapshot.timeline.score.variables, *CLOCK_NAMES)


def _key_at_playhead(session: Session, settings: list[Setting]) -> float | None:
    now = session.playhead.seconds
    near = (time for each in settings for time in each.key_times if abs(time - now) < FRAME / 2)
    return min(near, key=lambda time: abs(time - now), default=None)


def _key_time(session: Session, settings: list[Setting], is_snapped: bool) -> float:
    """A key is replaced only if the playhead is on it."""
    if (time := _key_at_playhead(session, settings)) is not None:
        return time
    now, shot, snap = session.playhead.seconds, session.shot, session.snap
    time = replace(snap, is_on=snap.is_on and is_snapped).key_time(session.timeline, now)
    time = min(clamp(time, shot.start, shot.end), shot.start, key=lambda each: abs(each - now))
    is_taken = any(abs(other - time) < SAME_KEY for each in settings for other in each.key_times)
    return round(now, 3) if is_taken else time


def _keyed_together(path: KeyPath, settings: Mapping[KeyPath, Setting]) -> list[KeyPath]:
    is_flight = path in (POSITION, TARGET) and ("camera", "path", 0) not in settings
    return [POSITION, TARGET] if is_flight else [path]


def _named(paths: Collection[KeyPath]) -> str:
    is_moved = sum(path[0] == "camera" for path in paths) > 1
    names = ["the camera" if is_moved and path[0] == "camera" else label(path) for path in paths]
    names = [*dict.fromkeys(names)]
    return ", ".join(names) if len(names) <= 3 else f"{len(names)} values"


def _part(value: Value, axis: int) -> Value:
    return value[axis] if isinstance(value, tuple) else value


def _tidy(value: Value, change: Change) -> Value:
    """Without digits that make no difference."""

    def short(number: Value) -> Value:
        if not isinstance(number, float):
            return number
        return (
            round(number, change.digits)
            if isinstance(change, Adjustment)
            else float(f"{number:.7g}")
        )

    return componentwise(short, value)


def _count_keys(data: Data) -> int:
    return sum(len(part["keys"]) for part in listed(data) if isinstance(part, dict))


def _texts(data: Data) -> list[str]:
    if isinstance(data, dict):
        data = [key["value"] for key in data["keys"]]
    return [text for part in data for text in _texts(part)] if isinstance(data, list) else [data]


def _samples(timeline: Timeline, shot: Shot, setting: Setting | None) -> list[Value]:
    """Enough of a value to tell whether two timelines agree on it."""
    if not setting or isinstance(setting.curve, Constant | None):
        return [setting and setting.curve]
    silent = replace(timeline, score=replace(timeline.score, music=None))
    samples: list[Value] = []
    for time in [*setting.key_times, *(mix(shot.start, shot.end, n / 7.3) for n in range(8))]:
        try:
            samples.append(silent.value(shot, setting, time))
        except MarchlineError as error:
            samples.append(error.message)
    return samples
