"""A moment of a shot, as the names that expressions can read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Protocol, TypeAlias

import numpy as np

from marchline.audio import Music
from marchline.audio.parts import Parts
from marchline.errors import MarchlineError, Position
from marchline.glsl import Value
from marchline.part import SILENT, Part
from marchline.plugin import Clock
from marchline.timeline.functions import clamp
from marchline.timeline.rocket import Rocket
from marchline.timeline.timing import Tempo

CLOCK_NAMES = tuple(entry.name for entry in fields(Clock))
TRACK = "track:"  # `track("x")` is read as the name "track:x"
NOTES = "notes:"  # and a part's name, or none for silence: its recent notes, as a shader takes them
BANDS = ":bands"
PLAYBACK = ":playback"  # the name of the clock that can be asked about parts
COPY, COPIES = ":i", ":n"  # under names that no variable can take
RECENT_NOTES = 128
SILENCE = dict.fromkeys(CLOCK_NAMES, 0.0)

KeyPath: TypeAlias = tuple[str | int, ...]  # the way to a value from its shot in the YAML
Overrides: TypeAlias = Mapping[KeyPath, Value]


class Curve(Protocol):
    """A value over time: a float, or a tuple of them."""

    def at(self, moment: "Moment") -> Value: ...


@dataclass(frozen=True)
class Tolerance:
    """With this, an expression that fails is reported and keeps its last value, or else gives 1."""

    report: Callable[[MarchlineError], None]
    last_values: dict[object, Value] = field(default_factory=dict)  # by the expression's id


@dataclass(frozen=True)
class Score:
    """What every shot's values can follow."""

    tempo: Tempo | None = None
    music: Music | None = None
    rocket: Rocket | None = None
    variables: dict[str, Curve] = field(default_factory=dict)
    tolerance: Tolerance | None = None
    parts: Parts = field(default_factory=Parts)


@dataclass(frozen=True)
class Playback(Clock):
    """A clock that hears a timeline's parts and music."""

    score: Score = field(kw_only=True, repr=False, compare=False)

    def part(self, name: str) -> Part:
        return self.score.parts[name]

    def bands(self) -> tuple[float, ...]:
        music = self.score.music
        return music.analysis.bands(self.time) if music else super().bands()


class Moment(dict[str, Value]):
    """The clock's names. Variables, tracks and notes join them when they are first read."""

    has_arrays = False  # whether `i` is an array, of every copy's number

    def __init__(
        self,
        score: Score,
        time: float,
        start: float,
        end: float,
        overrides: Overrides | None = None,
    ) -> None:
        super().__init__(SILENCE)
        if score.music:
            self.update(score.music.analysis.loudness(time))
        t = max(time - start, 0.0)
        beat = round(score.tempo.beat_at(time), 9) if score.tempo else 0.0
        self.update(t=t, time=time, beat=beat, progress=clamp(t / (end - start)))
        self.score, self.time, self.overrides = score, time, overrides

    def __missing__(self, name: str) -> Value:
        if name.startswith(TRACK) and (rocket := self.score.rocket):
            row = round(self["beat"] * rocket.rows_per_beat, 6)
            self[name] = rocket.tracks[name.removeprefix(TRACK)].at(row)
        elif name == PLAYBACK:
            self[name] = Playback(*[self[name] for name in CLOCK_NAMES], score=self.score)
        elif name == BANDS:
            self[name] = self[PLAYBACK].bands()
        elif name.startswith(NOTES):
            part = SILENT if name == NOTES else self.score.parts[name.removeprefix(NOTES)]
            self[name] = part.recent(self.time, RECENT_NOTES)
        else:
            self[name] = self.score.variables[name].at(self)
        return self[name]

    def of_copy(self, count: int, index: int | None = None) -> "Moment":
        """With `i` and `n`, for one copy or else for all at once."""
        if (key := f"{COPY} {index} of {count}") not in self:
            own = self[key] = Moment(self.score, self.time, 0.0, 1.0, self.overrides)
            own.update({name: self[name] for name in CLOCK_NAMES})
            own[COPY] = np.arange(count, dtype=float) if index is None else float(index)
            own[COPIES], own.has_arrays = float(count), index is None
        return self[key]

    def clock(self) -> Clock:
        return Clock(*[self[name] for name in CLOCK_NAMES])

    def failure(self, message: str, position: Position | None) -> MarchlineError:
        return MarchlineError(f"At {round(self.time, 3):g} s, {message}", position)
