"""Where in the pixel, on the lens and in the shutter time each sample falls."""

import functools
import math
from enum import Enum, auto
from typing import NamedTuple

GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


class Kind(Enum):
    SINGLE = auto()  # a pixel's only sample, which need only be plausible
    EXACT = auto()  # one of several, whose errors would not average out
    PACKET = auto()  # four exact ones that share a moment and a place on the lens


class Sample(NamedTuple):
    kind: Kind = Kind.SINGLE
    jitter: tuple[float, float] = (0.0, 0.0)  # from the pixel's centre, in pixels
    lens: tuple[float, float] = (0.0, 0.0)  # in the unit disc
    moment: float = 0.0  # from the middle of the shutter time, as a share of it
    corner: tuple[float, float] = (0.0, 0.0)  # a packet's first ray; the rest are quarter turns on
    number: tuple[int, int] = (0, 1)  # which it is, of how many


@functools.cache
def pattern(count: int) -> tuple[Sample, ...]:
    """Samples that are evenly spread in each dimension, and centred."""
    if count == 1:
        return (Sample(),)
    # A lattice: each sample has a row and a column to itself, as far from the rest as can be.
    strides = [stride for stride in range(1, count) if math.gcd(stride, count) == 1]
    stride = max(strides, key=lambda stride: _closest_pair(stride, count))
    rows = (1, 3, 0, 2) if count == 4 else [index * stride % count for index in range(count)]
    rings, moments = _shuffled(count, math.sqrt(2)), _shuffled(count, math.sqrt(3))
    discs = [
        math.sqrt((ring + 0.5) / count) * math.e ** (1j * GOLDEN_ANGLE * ring) for ring in rings
    ]
    centred = [point - sum(discs) / count for point in discs]
    return tuple(
        Sample(
            Kind.EXACT,
            ((column + 0.5) / count - 0.5, (row + 0.5) / count - 0.5),
            (point.real, point.imag),
            (moment + 0.5) / count - 0.5,
            number=(column, count),
        )
        for column, (row, point, moment) in enumerate(zip(rows, centred, moments, strict=True))
    )


@functools.cache
def packets(count: int) -> tuple[Sample, ...]:
    """`count` groups of four samples."""
    groups = []
    for sample in pattern(count):
        # Within one quarter of the pixel, set so that each sample has its own row and column.
        x, y = (0.25 + part / 2 for part in sample.jitter)
        corner = x + 0.125 / count, y - 0.125 / count
        groups.append(Sample(Kind.PACKET, sample.jitter, corner=corner, number=sample.number))
    return tuple(groups)


def _closest_pair(stride: int, count: int) -> float:
    return min(math.hypot(step, math.remainder(step * stride, count)) for step in range(1, count))


def _shuffled(count: int, step: float) -> list[int]:
    return sorted(range(count), key=lambda index: index * step % 1)
