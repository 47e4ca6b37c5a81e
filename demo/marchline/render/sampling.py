"""Where in the pixel, on the lens and in the shutter time each sample falls."""

import cmath
import functools
import math
from enum import Enum, auto
from typing import NamedTuple

BITS = 10  # enough for the most samples
# The first four dimensions of Sobol's sequence: each one's direction numbers.
SOBOL = (
    (1, 1, 1, 1, 1, 1, 1, 1, 1, 1),
    (1, 3, 5, 15, 17, 51, 85, 255, 257, 771),
    (1, 3, 3, 9, 29, 23, 71, 197, 209, 627),
    (1, 3, 1, 5, 31, 29, 81, 147, 433, 149),
)
ZAREMBA = 0b0101010101  # flipping every other bit of the rows keeps samples off the diagonal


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
    # A Hammersley set: each sample has a column, a row, a moment and a ring of the lens to itself.
    rows = _ranks(count, SOBOL[0], ZAREMBA)
    moments, rings, turns = (_ranks(count, directions) for directions in SOBOL[1:])
    discs = [
        cmath.rect(math.sqrt((ring + 0.5) / count), math.tau * (turn + 0.5) / count)
        for ring, turn in zip(rings, turns, strict=True)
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


def _ranks(count: int, directions: tuple[int, ...], flipped: int = 0) -> list[int]:
    """The first points of one dimension of Sobol's sequence, spread evenly from 0 to `count`."""
    points = [flipped]
    for bit, direction in enumerate(directions):
        points += [point ^ (direction << (BITS - 1 - bit)) for point in points]
    order = sorted(points[:count])
    return [order.index(point) for point in points[:count]]
