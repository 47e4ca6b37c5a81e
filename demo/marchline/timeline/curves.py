"""Values over time: constants, vectors of curves, and keys."""

import bisect
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from marchline.errors import Position
from marchline.glsl import Value
from marchline.timeline.colors import from_perceptual, to_perceptual
from marchline.timeline.easing import Ease, ease
from marchline.timeline.functions import clamp, componentwise, mix
from marchline.timeline.moment import Curve, Moment
from marchline.timeline.timing import INSTANT

Loop: TypeAlias = Literal["hold", "repeat", "pingpong"]
NOT_GEOMETRIC = 'a "geometric" ease needs values of the same sign, and neither can be zero.'


@dataclass(frozen=True, slots=True)
class Constant:
    value: Value

    def at(self, moment: Moment) -> Value:
        return self.value


@dataclass(frozen=True, slots=True)
class Components:
    parts: tuple[Curve, ...]

    def at(self, moment: Moment) -> Value:
        return tuple([part.at(moment) for part in self.parts])


@dataclass(frozen=True, slots=True)
class Keys:
    times: tuple[float, ...]  # seconds into the demo, never falling
    values: tuple[Curve, ...]
    eases: tuple[Ease, ...]  # each leads to the next key
    position: Position
    loop: Loop = "hold"
    is_color: bool = False

    def at(self, moment: Moment) -> Value:
        time = self._looped(moment.time)
        index = bisect.bisect_right(self.times, time + INSTANT) - 1
        if index in (-1, len(self.times) - 1):
            return self.values[max(index, 0)].at(moment)
        start, end = self.times[index : index + 2]
        share, kind = clamp((time - start) / (end - start)), self.eases[index]
        if kind == "step" or share == 0:
            return self.values[index].at(moment)
        if kind == "geometric":
            ends = self.values[index].at(moment), self.values[index + 1].at(moment)
            try:
                return componentwise(geometric, *ends, share)
            except ValueError:
                raise moment.failure(NOT_GEOMETRIC, self.position) from None
        ends = self._point(index, moment), self._point(index + 1, moment)
        if kind == "spline":
            slopes = (self._slope(key, end - start, moment) for key in (index, index + 1))
            value = componentwise(hermite, *ends, *slopes, share)
        else:
            value = componentwise(mix, *ends, ease(kind, share))
        return from_perceptual(value) if self.is_color else value

    def _looped(self, time: float) -> float:
        first, period = self.times[0], self.times[-1] - self.times[0]
        if self.loop == "hold" or time < first or period < INSTANT:
            return time
        turns, into = divmod(time - first + INSTANT, period)
        into -= INSTANT
        return first + (period - into if self.loop == "pingpong" and turns % 2 else into)

    def _point(self, index: int, moment: Moment) -> Value:
        """A key's value in the space where it is blended."""
        value = self.values[index].at(moment)
        return to_perceptual(value) if self.is_color else value

    def _slope(self, index: int, per: float, moment: Moment) -> Value:
        """The change through a key in `per` seconds, going by its neighbours (Catmull-Rom)."""
        times, last = self.times, len(self.times) - 1
        before, after = max(index - 1, 0), min(index + 1, last)
        seconds = times[after] - times[before]
        if index in (0, last) and self.loop == "repeat" and self.values[0] == self.values[last]:
            before, after = last - 1, 1
            seconds = times[1] - times[0] + times[last] - times[last - 1]
        ends = self._point(before, moment), self._point(after, moment)
        return componentwise(lambda a, b: (b - a) * per / max(seconds, INSTANT), *ends)


def gathered(parts: list[Curve]) -> Constant | Components:
    """Several curves as one, whose value is a tuple."""
    fixed = tuple([part.value for part in parts if isinstance(part, Constant)])
    return Constant(fixed) if len(fixed) == len(parts) else Components(tuple(parts))


def geometric(a: float, b: float, share: float) -> float:
    """Equal ratios in equal times."""
    if not np.all((a == b) | (np.sign(a) * np.sign(b) > 0)):
        raise ValueError
    is_zero = a == 0  # and so is b
    return a * ((b + is_zero) / (a + is_zero)) ** share


def hermite(a: float, b: float, slope_a: float, slope_b: float, x: float) -> float:
    return mix(a, b, x * x * (3 - 2 * x)) + x * (1 - x) * ((1 - x) * slope_a - x * slope_b)


def sources(curve: Curve | None) -> frozenset[str]:
    """The names in a Moment, other than variables, that it depends on."""
    if isinstance(curve, Components):
        return frozenset().union(*map(sources, curve.parts))
    if isinstance(curve, Keys):
        return frozenset({"time"}).union(*map(sources, curve.values))
    return getattr(curve, "sources", frozenset())


def key_times(curve: Curve | None) -> tuple[float, ...]:
    if isinstance(curve, Components):
        return tuple(sorted({time for part in curve.parts for time in key_times(part)}))
    return curve.times if isinstance(curve, Keys) else ()
