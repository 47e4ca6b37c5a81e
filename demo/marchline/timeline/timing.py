"""Musical time, and the ways of writing a time."""

import bisect
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import TYPE_CHECKING

from marchline.errors import MarchlineError, Position, did_you_mean, quoted

if TYPE_CHECKING:
    from marchline.timeline.document import Node

# Times closer than this are the same moment, so that rounding moves no cut and no key.
INSTANT = 1e-7
INSIDE = 10 * INSTANT  # seconds before an end that still belong to what ends there
MAX_SECONDS = 1e7
NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
TERM = re.compile(
    rf"\s*(?P<sign>[-+]?)\s*(?:(?P<clock>(?:\d+:){{1,2}}[0-5]?\d(?:\.\d*)?)(?![\d:])"
    rf"|(?P<amount>{NUMBER})(?:\s*/\s*(?P<divisor>[1-9]\d*))?\s*(?P<unit>[a-z]+|%|))\s*"
)
SECONDS = {"": 1.0, "ms": 0.001} | {
    name: seconds
    for names, seconds in {"s sec secs second seconds": 1, "m min mins minute minutes": 60}.items()
    for name in names.split()
}
MUSICAL = ("beat", "beats", "bar", "bars")


@dataclass(frozen=True, slots=True)
class Pace:
    """A steady stretch of the beat grid, and where it starts."""

    seconds: float
    beat: float
    bar: float
    bpm: float
    beats_per_bar: float


@dataclass(frozen=True, slots=True)
class Tempo:
    """The beat grid laid over the music. Beats and bars are counts from zero."""

    paces: tuple[Pace, ...]
    markers: Mapping[str, float] = field(default_factory=dict, hash=False)  # seconds, by name

    def marker_in(self, text: str) -> tuple[float, str] | None:
        """The marker that starts a time such as `until drop - 1 beat`, and what follows it."""
        if not self.markers or len(text) > 300 or is_time(text):
            return None
        by_case = {name.casefold(): seconds for name, seconds in self.markers.items()}
        for words in (text.strip(), re.sub(r"(?i)^\s*until\s+", "", text)):
            for end in reversed([match.start() for match in re.finditer(r"[-+]|$", words)]):
                name = words[:end].strip()
                if (seconds := self.markers.get(name, by_case.get(name.casefold()))) is not None:
                    return seconds, words[end:]
        return None

    def _pace(self, unit: str, value: float) -> Pace:
        return self.paces[bisect.bisect_right(self.paces, value, 1, key=attrgetter(unit)) - 1]

    def beat_at(self, seconds: float) -> float:
        pace = self._pace("seconds", seconds)
        return pace.beat + (seconds - pace.seconds) * pace.bpm / 60

    def seconds_at(self, beat: float) -> float:
        pace = self._pace("beat", beat)
        return pace.seconds + (beat - pace.beat) * 60 / pace.bpm

    def bar_of(self, beat: float) -> float:
        pace = self._pace("beat", beat)
        return pace.bar + (beat - pace.beat) / pace.beats_per_bar

    def beat_of(self, bar: float) -> float:
        pace = self._pace("bar", bar)
        return pace.beat + (bar - pace.bar) * pace.beats_per_bar

    def changed(self, seconds: float, bpm: float, beats_per_bar: float) -> "Tempo":
        """This grid, going on at another pace from a moment after its last change."""
        beat = self.beat_at(seconds)
        pace = Pace(seconds, beat, self.bar_of(beat), bpm, beats_per_bar)
        return replace(self, paces=(*self.paces, pace))


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of the demo that times are counted in: a shot, or the whole."""

    start: float
    end: float | None  # None while it is being worked out
    tempo: Tempo | None

    def of(self, node: "Node") -> "Span":
        """The span that the times in a value count in."""
        return self

    def time(self, node: "Node", backwards: bool = False) -> float:
        return self.seconds(node.text("a time, such as 8 or 4 bars"), node.position, backwards)

    def seconds(self, text: str, position: Position | None, backwards: bool = False) -> float:
        """The moment of the demo that lies so long after the start, or before the end.

        A marker is the same moment in any span.
        """
        now = self.end if backwards and self.end is not None else self.start
        if marked := self.tempo and self.tempo.marker_in(text):
            now, text, backwards = marked[0], marked[1] or "0", False
        elif self.tempo and self.tempo.markers and text[:1].isalpha():
            hint = did_you_mean(text.removeprefix("until "), self.tempo.markers)
            raise MarchlineError(f"{quoted(text)} is neither a time nor a marker.{hint}", position)
        for amount, unit in _terms(text, position):
            now = self._advance(now, -amount if backwards else amount, unit, position)
        if not abs(now) < MAX_SECONDS:
            raise MarchlineError(f"Times must stay under {MAX_SECONDS:,.0f} seconds.", position)
        return now

    def _advance(self, now: float, amount: float, unit: str, position: Position | None) -> float:
        if unit in SECONDS:
            return now + amount * SECONDS[unit]
        if unit == "%":
            if self.end is None:
                raise MarchlineError("A percentage has no meaning here.", position)
            return now + amount / 100 * (self.end - self.start)
        if self.tempo is None:
            raise MarchlineError(
                'Beats and bars need a tempo. Add "bpm:" at the top of the timeline.', position
            )
        # From the demo's start they count from beat 0, so the first shot absorbs the lead-in.
        beat = self.tempo.beat_at(now) if now else 0.0
        if unit.startswith("bar"):
            return self.tempo.seconds_at(self.tempo.beat_of(self.tempo.bar_of(beat) + amount))
        return self.tempo.seconds_at(beat + amount)


def locate(
    text: str, position: Position | None, end: bool, whole: Span, shots: Mapping[str, Span]
) -> float:
    """The seconds into the demo that a time or a shot's name stands for."""
    text = text.strip()
    if not is_time(text):
        by_case = {name.casefold(): span for name, span in shots.items()}
        if span := shots.get(text) or by_case.get(text.casefold()):
            return span.end if end and span.end else span.start
        name, _, offset = text.partition("+")
        if span := by_case.get(name.strip().casefold()):
            return span.seconds(offset, position)
        is_marker = whole.tempo and whole.tempo.marker_in(text)
        if not is_marker and not re.match(r"[-+.\d]", text):
            hint = did_you_mean(name, [*shots, *(whole.tempo.markers if whole.tempo else ())])
            raise MarchlineError(f"{quoted(text)} is neither a time nor a shot.{hint}", position)
    seconds = whole.seconds(text, position)
    if text.startswith("-") and seconds < 0:
        raise MarchlineError(f"{quoted(text)} is before the demo starts.", position)
    return max(seconds, 0.0)


def format_time(seconds: float) -> str:
    """As `--at` and `--from` take it."""
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


def is_time(text: str) -> bool:
    try:
        return bool(_terms(text, None))
    except MarchlineError:
        return False


def _terms(text: str, position: Position | None) -> list[tuple[float, str]]:
    """The amounts and units of a time such as `4 bars - 1/2 beat`."""
    terms: list[tuple[float, str]] = []
    rest = text.lower()
    while len(rest) < 200 and (term := TERM.match(rest)):
        unit = term["unit"] or ""
        if unit not in SECONDS and unit not in MUSICAL and unit != "%":
            hint = did_you_mean(unit, [*SECONDS, *MUSICAL]) or " Use s, ms, min, beats, bars or %."
            raise MarchlineError(f'"{unit}" is not a unit of time.{hint}', position)
        if terms and not term["sign"] and not (unit and terms[-1][1]):
            break  # "1 bar 2 beats" is a sum, but "1 000" is not
        if term["clock"]:
            parts = reversed(term["clock"].split(":"))
            amount = sum(float(part) * 60.0**place for place, part in enumerate(parts))
        else:
            amount = float(term["amount"]) / float(term["divisor"] or 1)
        terms.append((-amount if term["sign"] == "-" else amount, unit))
        if not (rest := rest[term.end() :]):
            return terms
    hint = "Write seconds (12.5), minutes (1:30.5), 32 beats or 8 bars."
    if re.search(r"\d,\d", text):
        hint = "Write a decimal point, not a comma."
    raise MarchlineError(f"{quoted(text)} is not a time. {hint}", position)
