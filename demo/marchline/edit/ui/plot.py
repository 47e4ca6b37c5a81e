"""A value's curve and keys as points, for the stretch of time that is in view."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from marchline.edit.adjustment import Adjusted
from marchline.edit.keys import WHOLE, KeyEdit, KeyId, edited_curve, tracks
from marchline.edit.session import Session
from marchline.timeline import Setting
from marchline.timeline.functions import vec

SAMPLES, MOST_KEYS = 160, 400


class Dot(NamedTuple):
    """One component of one key."""

    key: KeyId
    axis: int
    time: float
    value: float


@dataclass(frozen=True)
class Plot:
    times: list[float]
    values: NDArray[np.float64]  # a row for each time, and a column for each component
    dots: list[Dot]
    low: float  # the values at the bottom and the top of the lane
    high: float
    summary: str

    @staticmethod
    def of(
        session: Session,
        setting: Setting,
        edits: Mapping[KeyId, KeyEdit],
        view: tuple[float, float],
        scale_of: "Plot | None",
    ) -> "Plot | None":
        """None if the value is not given, or is out of view."""
        dots = _dots(session, setting, edits, view)
        shot, keys = session.shot, [dot.time for dot in dots]
        first = max(view[0], min([shot.start, *setting.key_times]))
        last = min(view[1], max([shot.end, *setting.key_times, *keys]))
        count = min(SAMPLES, round(5 * SAMPLES * (last - first) / (view[1] - view[0])) + 2)
        # Just before a key as well, so that a step is upright.
        times = {
            *np.linspace(first, last, count * (first < last)).tolist(),
            *keys,
            *(t - 1e-5 for t in keys),
        }
        edited = edited_curve(setting, edits)
        rows = [(t, vec(v)) for t in sorted(times) if (v := session.value(edited, t)) is not None]
        if not rows:
            return None
        values = np.array([parts for _, parts in rows], float)
        low, high = float(values.min()), float(values.max())
        summary = f"{low:.4g}" + f" to {high:.4g}" * (high > low)
        if setting.path in session.changes.of(shot):  # whose value the lane shows too
            changed = vec(session.shown(setting) or 0.0)
            low, high = min(low, *changed), max(high, *changed)
        if scale_of:
            low, high = scale_of.low, scale_of.high
        elif high - low <= 1e-9 * abs(high):
            least, most = setting.declaration.range or (0.0, 4 * (abs(low) or 1))
            half = min((most - least) / 4 or 1, abs(low) or math.inf)
            low, high = low - half, high + half
        return Plot([time for time, _ in rows], values, dots, low, high, summary)


def _dots(
    session: Session, setting: Setting, edits: Mapping[KeyId, KeyEdit], view: tuple[float, float]
) -> list[Dot]:
    dots = []
    for track, keys in tracks(setting.curve).items():
        # One beyond each end of the view too, for the handles that reach into it.
        first, last = np.searchsorted(keys.times, view).tolist()
        numbers = range(max(first - 1, 0), min(last + 1, len(keys.times)))
        for number in numbers[:: 1 + len(numbers) // MOST_KEYS]:
            key, curve = KeyId(track, number), keys.values[number]
            edit = edits.get(key, KeyEdit())
            time = keys.times[number] if edit.time is None else edit.time
            curve = Adjusted(curve, edit.adjustment) if edit.adjustment else curve
            if (value := session.value(replace(setting, curve=curve), time)) is not None:
                axes = range(4) if track == WHOLE else [track]
                dots += [
                    Dot(key, axis, time, float(part))
                    for axis, part in zip(axes, vec(value), strict=False)
                ]
    return dots
