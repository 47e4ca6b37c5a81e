"""Turns one shot's changes into data for its text, and writes that if nothing else changes."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from marchline.edit.adjustment import Adjustment
from marchline.edit.changes import Change, previewed
from marchline.edit.keys import SAME_KEY, WHOLE, KeyWriter, tracks
from marchline.edit.rig import ANGLE, POSITION, TARGET, implied, inherited_motion
from marchline.edit.session import Session
from marchline.edit.snapshot import Scope, label
from marchline.edit.spelling import spelt_time, spelt_value
from marchline.edit.text.data import Data, listed
from marchline.errors import MarchlineError
from marchline.glsl import Value
from marchline.timeline import Setting, Shot, Timeline
from marchline.timeline.curves import Constant
from marchline.timeline.functions import componentwise, mix, vec
from marchline.timeline.moment import CLOCK_NAMES, KeyPath
from marchline.timeline.timing import NUMBER


class Writer:
    def __init__(self, session: Session, shot: Shot, scope: Scope) -> None:
        self._session, self._snapshot = session, session.snapshot
        self._shot, self._scope = shot, scope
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
                for text in _texts(old):
                    if self._is_expression(text) and text not in _texts(new):
                        return f'"{text}" in {label(path)}'
        return ""

    def write(self, values: dict[KeyPath, Data], what: str, done: Collection[KeyPath] = ()) -> None:
        """`done` has the paths of the unwritten changes that this write takes care of."""
        session, snapshot, shot, scope = self._session, self._snapshot, self._shot, self._scope
        level, motion = inherited_motion(snapshot, shot, values, scope)
        copies = {(*level, *path): self._data(self._settings[path]) for path in motion}
        pending = session.changes.of(shot)
        session.changes.drop(shot, done)
        try:
            session.write(
                lambda _: snapshot.with_values(shot, values, scope, copies),
                f"{what} in {snapshot.place(shot, [*values], scope)}",
                lambda after: self._check_others(after, values),
            )
        except MarchlineError:
            for path in pending.keys() & done:
                session.changes.add(shot, path, pending[path])
            raise

    def _check_others(self, after: Timeline, written: Collection[KeyPath]) -> None:
        if self._scope is Scope.ALL:  # an anchor can serve several of this shot's values too
            return
        before, shot = self._snapshot.timeline, self._shot
        new = {setting.path: setting for setting in after.shots[shot.index].settings}
        for path in self._settings.keys() - written:
            if path[0] == "look" and not self._snapshot.origin(shot, path):
                continue  # a default that follows other settings, as ambient light does bounces
            if _samples(before, shot, self._settings[path]) != _samples(after, shot, new.get(path)):
                raise MarchlineError(f"That would also change {label(path)}.")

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

    def _is_expression(self, text: str) -> bool:
        """Whether it is more than a number, a switch or a colour's name."""
        is_simple = re.fullmatch(rf"[-+]?{NUMBER}|#?\w+", text.strip(), re.IGNORECASE)
        return not is_simple or text in (*self._snapshot.timeline.score.variables, *CLOCK_NAMES)


def _part(value: Value, axis: int) -> Value:
    return value[axis] if isinstance(value, tuple) else value


def _tidy(value: Value, change: Change) -> Value:
    """Without digits that make no difference."""
    if isinstance(change, Adjustment) and change != Adjustment():
        return change.rounded(value)
    return componentwise(lambda x: float(f"{x:.7g}") if isinstance(x, float) else x, value)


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
