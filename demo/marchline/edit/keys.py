"""Edits to a value's keys: in its text, and in its curve to show a drag before it is written."""

import itertools
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from marchline.edit.adjustment import Adjusted, Adjustment
from marchline.edit.snapshot import Scope, Snapshot
from marchline.edit.spelling import CLOSE, spelt_number, spelt_time
from marchline.edit.text.data import Data
from marchline.timeline import Setting, Shot
from marchline.timeline.curves import Components, Keys
from marchline.timeline.easing import Bezier, Ease
from marchline.timeline.moment import Curve
from marchline.timeline.timing import TERM, Span

SAME_KEY = 2 * CLOSE  # seconds
WHOLE = -1  # the track of a value that is keyed as one, and not component by component


class KeyId(NamedTuple):
    track: int  # WHOLE, or a vector's component
    number: int


class Key(NamedTuple):
    time: float  # seconds into the demo
    data: dict[str, Data]


@dataclass(frozen=True)
class KeyEdit:
    """What to change of one key."""

    time: float | None = None
    adjustment: Adjustment | None = None
    ease: Ease | None = None


def tracks(curve: Curve | None) -> dict[int, Keys]:
    if isinstance(curve, Components):
        return {index: part for index, part in enumerate(curve.parts) if isinstance(part, Keys)}
    return {WHOLE: curve} if isinstance(curve, Keys) else {}


def edited_curve(setting: Setting, edits: Mapping[KeyId, KeyEdit]) -> Setting:
    def edited(track: int, curve: Curve) -> Curve:
        if not isinstance(curve, Keys):
            return curve
        rows = []
        for number, (time, value, ease) in enumerate(
            zip(curve.times, curve.values, curve.eases, strict=True)
        ):
            edit = edits.get(KeyId(track, number), KeyEdit())
            value = Adjusted(value, edit.adjustment) if edit.adjustment else value
            rows.append((time if edit.time is None else edit.time, value, edit.ease or ease))
        times, values, eases = zip(*sorted(rows, key=lambda row: row[0]), strict=True)
        return replace(curve, times=times, values=values, eases=eases)

    if isinstance(curve := setting.curve, Components):
        return replace(setting, curve=Components(tuple(map(edited, range(4), curve.parts))))
    return replace(setting, curve=curve and edited(WHOLE, curve))


@dataclass(frozen=True)
class KeyWriter:
    """Each method gives the value's new data. Times keep their unit, and follow the value to
    another level, where they may count from another start."""

    snapshot: Snapshot
    shot: Shot
    setting: Setting
    scope: Scope

    @property
    def span(self) -> Span:
        return self.snapshot.span(self.shot, self.setting.path, self.scope)

    def unchanged(self) -> Data:
        return self._rewritten(lambda _, keys: keys)

    def edited(self, edits: Mapping[KeyId, KeyEdit]) -> Data:
        def edited(key: Key, edit: KeyEdit) -> Key:
            data = key.data
            if edit.adjustment:
                data = data | {"value": edit.adjustment.written(data["value"])}
            if edit.ease:
                data = data | {"ease": _spelt_ease(edit.ease)}
            return Key(key.time if edit.time is None else edit.time, data)

        return self._rewritten(
            lambda track, keys: [
                edited(key, edits[KeyId(track, number)]) if (track, number) in edits else key
                for number, key in enumerate(keys)
            ]
        )

    def without(self, gone: Collection[KeyId]) -> Data:
        """The last key to go leaves its value as a constant."""
        return self._rewritten(
            lambda track, keys: [key for n, key in enumerate(keys) if (track, n) not in gone]
        )

    def with_key(self, seconds: float, value: Callable[[int, Data], Data]) -> Data:
        """`value(track, old)` is given the value of the key that is there already, or None."""

        def keyed(track: int, keys: list[Key]) -> list[Key]:
            for index in reversed(range(len(keys))):
                time, data = keys[index]
                if abs(time - seconds) < SAME_KEY:
                    new = Key(time, data | {"value": value(track, data["value"])})
                    return [*keys[:index], new, *keys[index + 1 :]]
            return [*keys, Key(seconds, {"at": "0", "value": value(track, None)})]

        return self._rewritten(keyed)

    def _rewritten(self, change: Callable[[int, list[Key]], list[Key]]) -> Data:
        data, span = self.snapshot.written(self.shot, self.setting.path), self.span
        for track, curve in tracks(self.setting.curve).items():
            old = data if track == WHOLE else data[track]
            keys = change(track, [*map(Key, curve.times, old["keys"])])
            units = [key["at"] for key in old["keys"] if key["at"] != "0"]
            spelt = [_timed(key, span, units) for key in sorted(keys, key=lambda key: key.time)]
            for before, key in itertools.pairwise(spelt):  # rounding must not swap two at one time
                if span.seconds(key["at"], None) < span.seconds(before["at"], None):
                    key["at"] = before["at"]
            new = old | {"keys": spelt} if keys else old["keys"][-1]["value"]
            data = new if track == WHOLE else [*data[:track], new, *data[track + 1 :]]
        return data


def _timed(key: Key, span: Span, others: list[str]) -> Data:
    """A key at 0 has no unit of its own, so it takes its neighbours'."""
    text = key.data["at"]
    if abs(span.seconds(text, None) - key.time) < SAME_KEY:
        return key.data.copy()
    simple = (each for each in others if TERM.fullmatch(each))
    return key.data | {
        "at": spelt_time(span, key.time, next(simple, None) if text == "0" else text)
    }


def _spelt_ease(ease: Ease) -> Data:
    if isinstance(ease, Bezier):
        return [spelt_number(round(part, 3)) for part in (ease.x1, ease.y1, ease.x2, ease.y2)]
    return ease
