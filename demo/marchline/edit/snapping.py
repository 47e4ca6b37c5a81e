"""The times that a drag or a new key lands on."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from marchline.timeline import Timeline
from marchline.timeline.timing import Tempo

GRID_GAP = 10  # points: the least room between two lines of the grid
# Points: how near a marker or a cut, or a note of the chosen part, must be to win over the grid.
MAGNET, NOTE_MAGNET = 6, 40
# Lengths in beats, finest first. Zoomed right in, the triplets join the sixteenth notes.
STRAIGHT, TRIPLETS = (1 / 4, 1 / 2, 1.0), (1 / 6, 1 / 3, 1.0)


@dataclass(frozen=True)
class Snap:
    """`per_point` is the strip's seconds to a point, so that snapping follows the zoom."""

    is_on: bool = True
    triplets: bool = False
    part: str | None = None  # whose notes to land on

    def time(
        self, timeline: Timeline, seconds: float, per_point: float, marks: Iterable[float] = ()
    ) -> float:
        if not self.is_on:
            return round(seconds, -math.floor(math.log10(per_point)))
        note = self._note(timeline, seconds)
        if note is not None and abs(note - seconds) < NOTE_MAGNET * per_point:
            return note
        lines = self.lines(timeline.tempo, seconds, per_point)
        near = (mark for mark in marks if abs(mark - seconds) < MAGNET * per_point)
        return _nearest(seconds, [*near] or lines)

    def key_time(self, timeline: Timeline, seconds: float) -> float:
        """Where K puts a key, whatever the zoom."""
        if not (self.is_on and timeline.tempo):
            return round(seconds, 3 - self.is_on)
        note = self._note(timeline, seconds)
        line = _line(timeline.tempo, seconds, (TRIPLETS if self.triplets else STRAIGHT)[0])
        beats = math.inf if note is None else timeline.tempo.beat_at(note)
        is_near = abs(beats - timeline.tempo.beat_at(seconds)) < STRAIGHT[0]
        return note if note is not None and is_near else line

    def lines(self, tempo: Tempo | None, seconds: float, per_point: float) -> list[float]:
        """The nearest line of each grid that is in use at this zoom."""
        least = GRID_GAP * per_point
        if not tempo:
            step = round_step(least)
            return [round(round(seconds / step) * step, 6)]
        if lengths := self.divisions(tempo, seconds, per_point):
            return [_line(tempo, seconds, length) for length in lengths]
        bars = [tempo.bar_of(tempo.beat_at(time)) for time in (seconds, seconds + least)]
        stride = 2 ** max(math.ceil(math.log2(bars[1] - bars[0])), 0)
        return [tempo.seconds_at(tempo.beat_of(round(bars[0] / stride) * stride))]

    def divisions(self, tempo: Tempo, seconds: float, per_point: float) -> list[float]:
        """The grids' lengths in beats. None if only bars have room."""
        least = tempo.beat_at(seconds + GRID_GAP * per_point) - tempo.beat_at(seconds)
        if least < 1 / 12 and not self.triplets:
            return [STRAIGHT[0], TRIPLETS[1]]
        return [each for each in (TRIPLETS if self.triplets else STRAIGHT) if each >= least][:1]

    def _note(self, timeline: Timeline, seconds: float) -> float | None:
        if not (part := timeline.parts.used.get(self.part or "")) or not len(part.onsets):
            return None
        after = int(part.onsets.searchsorted(seconds))
        return _nearest(seconds, part.onsets[max(after - 1, 0) : after + 1].tolist())


def round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20 and so on, in any decade, that is at least so large."""
    decade = 10.0 ** math.floor(math.log10(least))
    return next(n * decade for n in (1, 2, 5, 10) if n * decade >= least)


def _line(tempo: Tempo, seconds: float, beats: float) -> float:
    return tempo.seconds_at(round(tempo.beat_at(seconds) / beats) * beats)


def _nearest(seconds: float, times: Iterable[float]) -> float:
    return min(times, key=lambda time: abs(time - seconds))
