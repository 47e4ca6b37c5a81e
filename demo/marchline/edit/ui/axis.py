"""The stretch of time that the strip shows, and where in the window each moment lies."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from marchline.edit.session import Session
from marchline.edit.snapping import round_step
from marchline.timeline.functions import clamp

SHORTEST_VIEW = 0.25  # seconds
SPARE = 0.04  # of the demo's length, shown after it, so that its end can be dragged outwards
LABEL_GAP = 56  # points: the least room between the ruler's labels


class TimeAxis:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._zoomed: tuple[float, float] | None = (
            None  # the seconds in view, if not the whole demo
        )
        self.left, self.width = 0.0, 1.0  # in the window

    @property
    def view(self) -> tuple[float, float]:
        return self._zoomed or (0.0, self._whole)

    @property
    def per_point(self) -> float:
        first, last = self.view
        return (last - first) / self.width

    def x(self, seconds: float) -> float:
        first, last = self.view
        # Far outside the window, a coordinate would lose its precision.
        return self.left + clamp((seconds - first) / (last - first), -2, 3) * self.width

    def xs(self, times: ArrayLike) -> list[Any]:
        """Many at once, in nested lists of the same shape."""
        points = (np.asarray(times, float) - self.view[0]) / self.per_point
        return (self.left + points.clip(-2 * self.width, 3 * self.width)).tolist()

    def seconds(self, x: float) -> float:
        return self.view[0] + (x - self.left) * self.per_point

    def zoom(self, factor: float, about: float | None = None) -> None:
        """Show so many times less. `about` stays in its place; by default that is the playhead."""
        first, last = self.view
        about = clamp(self._session.playhead.seconds, first, last) if about is None else about
        length = max((last - first) / factor, SHORTEST_VIEW)
        if min(length, last - first) < self._whole < max(length, last - first):
            self.fit()  # on the way out or in, stop at the view of the whole demo
        else:
            self.show(about - (about - first) / (last - first) * length, length)

    def fit(self) -> None:
        self._zoomed = None

    def slide(self, seconds: float) -> None:
        first, last = self.view
        self.show(first + seconds, last - first)

    def show(self, first: float, length: float) -> None:
        """The view can go on past the last shot, over the music that has no shots yet."""
        timeline = self._session.timeline
        limit = max(2 * timeline.duration, timeline.music.duration if timeline.music else 0)
        length = min(length, limit)
        first = clamp(first, 0, limit - length)
        self._zoomed = None if (first, length) == (0, self._whole) else (first, first + length)

    def ticks(self) -> Iterator[tuple[float, str]]:
        """The grid's lines, each with its label or none."""
        (first, last), tempo, snap = self.view, self._session.timeline.tempo, self._session.snap
        if not tempo:
            every = round_step(self.per_point * LABEL_GAP)
            for count in range(math.floor(first / every), math.ceil(last / every) + 1):
                yield count * every, f"{count * every:g} s"
            return
        start, end = tempo.beat_at(first), tempo.beat_at(last)
        for length in snap.divisions(tempo, first, self.per_point):
            for count in range(math.ceil(start / length), math.ceil(end / length))[
                : int(self.width)
            ]:
                yield tempo.seconds_at(count * length), ""
        low, high = tempo.bar_of(start), tempo.bar_of(end)
        if (end - start) * LABEL_GAP < self.width:
            for beat in range(math.floor(start), math.ceil(end)):
                bar = math.floor(tempo.bar_of(beat) + 1e-9)
                if within := round(beat - tempo.beat_of(bar)):
                    yield tempo.seconds_at(beat), f"{bar}:{within}"
        stride = 2 ** max(math.ceil(math.log2((high - low) * LABEL_GAP / self.width)), 0)
        for bar in range(math.floor(low / stride) * stride, math.ceil(high), stride):
            yield tempo.seconds_at(tempo.beat_of(bar)), str(bar)

    @property
    def _whole(self) -> float:
        return self._session.timeline.duration * (1 + SPARE)
