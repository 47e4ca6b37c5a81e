"""One part of the music, from MIDI or found in sound, and what can be read from it at a time."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

NEVER = 1e6  # seconds since the note before the first, and until the one after the last
INSTANT = 1e-7  # seconds: a note that is written on a cut has begun at the cut, however they round
RELEASE = 0.15  # seconds for a note that has ended to fall to 1/e of its loudness
BEND = 128  # pitch bend, numbered after the controllers
RESTING = {7: 100 / 127, 8: 64 / 127, 10: 64 / 127, 11: 1.0}  # volume, balance, pan, expression

Floats: TypeAlias = NDArray[np.float64]
Numbers: TypeAlias = Any  # a float, or an array of them


class Part:
    """Notes in order of onset, and in a chord from low to high. Every lookup is a binary search."""

    def __init__(
        self,
        notes: ArrayLike = (),
        controls: Mapping[int, Floats] | None = None,
        level: Callable[[float], float] | None = None,
    ) -> None:
        """`notes` has rows of onset, length, pitch and velocity; a control, of seconds and value.

        `level` is the loudness of the part's own sound, if it has any.
        """
        rows = np.asarray(notes, float).reshape(-1, 4)
        self.notes: Floats = rows[np.lexsort((rows[:, 2], rows[:, 0]))]
        self.onsets, self.lengths, self.pitches, self.velocities = self.notes.T.copy()
        self.controls = {number: rows.T.copy() for number, rows in (controls or {}).items()}
        self.level = level

        # Each table ends in the entry for no note, which index -1 finds.
        ends, count = self.onsets + self.lengths, len(rows)
        _, firsts, chords = np.unique(self.onsets, return_index=True, return_inverse=True)
        self._onsets = np.append(self.onsets, np.nan)
        self._ends = np.append(ends, -np.inf)
        self._velocities = np.append(self.velocities, 0.0)
        self._chord_ends = np.append(np.maximum.reduceat(ends, firsts)[chords], -np.inf)
        self._chord_velocities = np.append(np.maximum.reduceat(self.velocities, firsts)[chords], 0)
        self._last_ends = np.append(np.maximum.accumulate(ends), -np.inf)
        # Sorted by pitch and then by index, one table serves the search for any pitch.
        order = np.argsort(self.pitches, kind="stable")
        self._keys = self.pitches[order].astype(np.int64) * count + order
        self._by_pitch = np.append(order, -1)

    def around(self, time: float, pitch: Numbers | None) -> tuple[Numbers, Numbers, Numbers]:
        """How many notes have begun, and the indices of the latest and the next, or -1 for none."""
        count = len(self.onsets)
        begun = int(self.onsets.searchsorted(time + INSTANT, "right"))
        if pitch is None:
            return begun, begun - 1, begun if begun < count else -1
        base = np.floor(np.fmin(np.fmax(pitch, -1), 128) + 0.5).astype(np.int64) * count
        first, after, last = self._keys.searchsorted([base, base + begun, base + count])
        latest = np.where(after > first, self._by_pitch[after - 1], -1)
        return after - first, latest, np.where(after < last, self._by_pitch[after], -1)

    def hit(self, time: float, decay: Numbers, pitch: Numbers | None) -> Numbers:
        latest = self.around(time, pitch)[1]
        velocities = self._chord_velocities if pitch is None else self._velocities
        age = np.fmax(time - self._onsets[latest], 0.0)
        return velocities[latest] * np.exp(-np.maximum(decay, 0.0) * age)

    def since(self, time: float, pitch: Numbers | None) -> Numbers:
        age = time - self._onsets[self.around(time, pitch)[1]]
        return np.fmin(np.maximum(age, 0.0), NEVER)

    def until(self, time: float, pitch: Numbers | None) -> Numbers:
        return np.fmin(self._onsets[self.around(time, pitch)[2]] - time, NEVER)

    def pitch(self, time: float) -> Numbers:
        return self.pitches[max(self.around(time, None)[1], 0)] if len(self.pitches) else 0.0

    def held(self, time: float, pitch: Numbers | None) -> Numbers:
        ends = self._chord_ends if pitch is None else self._ends
        return time + INSTANT < ends[self.around(time, pitch)[1]]

    def loudness(self, time: float, pitch: Numbers | None) -> Numbers:
        if self.level and pitch is None:
            return self.level(time)
        latest = self.around(time, pitch)[1]
        velocities = self._chord_velocities if pitch is None else self._velocities
        ends = self._last_ends if pitch is None else self._ends
        return velocities[latest] * np.exp(np.minimum(ends[latest] - time, 0.0) / RELEASE)

    def control(self, time: float, number: int) -> Numbers:
        times, values = self.controls.get(number, np.empty((2, 0)))
        sent = times.searchsorted(time + INSTANT, "right")
        return values[sent - 1] if sent else RESTING.get(number, 0.0)

    def recent(self, time: float, count: int) -> Floats:
        """Rows of age, pitch, velocity and length, newest first, and padded with silent notes."""
        begun = self.around(time, None)[0]
        onsets, lengths, pitches, velocities = self.notes[max(begun - count, 0) : begun][::-1].T
        rows = np.tile([NEVER, 0.0, 0.0, 0.0], (count, 1))
        rows.T[:, : len(onsets)] = np.maximum(time - onsets, 0.0), pitches, velocities, lengths
        return rows


SILENT = Part()


class PartFunctions:
    """What `animate` can ask of its clock, and expressions can call, about the parts.

    With `pitch`, only the notes of that MIDI number count. An array of pitches gives an array.
    """

    __slots__ = ()
    time: float

    def part(self, name: str) -> Part:
        """A clock that belongs to no timeline has only silence."""
        return SILENT

    def bands(self) -> tuple[float, ...]:
        """The spectrum, in bands of equal pitch from low to high."""
        return (0.0,) * 32

    def hit(self, part: str, decay: Numbers = 8.0, pitch: Numbers | None = None) -> Numbers:
        """The latest note's velocity, times exp(-decay * seconds since)."""
        return _plain(self.part(part).hit(self.time, decay, pitch))

    def hits(self, part: str, pitch: Numbers | None = None) -> Numbers:
        """How many notes have begun."""
        return _plain(self.part(part).around(self.time, pitch)[0])

    def since(self, part: str, pitch: Numbers | None = None) -> Numbers:
        """Seconds since the latest note began."""
        return _plain(self.part(part).since(self.time, pitch))

    def until(self, part: str, pitch: Numbers | None = None) -> Numbers:
        """Seconds until the next note begins."""
        return _plain(self.part(part).until(self.time, pitch))

    def pitch(self, part: str) -> Numbers:
        """The latest note's MIDI number, or before any, the first's."""
        return _plain(self.part(part).pitch(self.time))

    def held(self, part: str, pitch: Numbers | None = None) -> Numbers:
        """1 until the latest note ends, and then 0."""
        return _plain(self.part(part).held(self.time, pitch))

    def loudness(self, part: str, pitch: Numbers | None = None) -> Numbers:
        """A stem's level, or the latest velocity, which dies away once the notes have ended."""
        return _plain(self.part(part).loudness(self.time, pitch))

    def cc(self, part: str, number: float) -> Numbers:
        """A MIDI controller, from 0 to 1."""
        return _plain(self.part(part).control(self.time, round(number)))

    def bend(self, part: str) -> Numbers:
        """The pitch wheel, from -1 to 1."""
        return self.cc(part, BEND)

    def spectrum(self, pitch: Numbers) -> Numbers:
        """The music's loudness at a pitch from 0 (lowest) to 1 (highest)."""
        bands = self.bands()
        return _plain(np.interp(np.multiply(pitch, len(bands) - 1), range(len(bands)), bands))

    def notes(self, part: str, count: int) -> Floats:
        """The latest notes, newest first, as rows of age, pitch, velocity and length."""
        return self.part(part).recent(self.time, count)


PART_FUNCTIONS = (
    *("hit", "hits", "since", "until", "pitch", "held", "loudness"),
    *("cc", "bend", "spectrum"),
)


def _plain(value: Numbers) -> Numbers:
    return value.astype(float) if type(value) is np.ndarray and value.ndim else float(value)
