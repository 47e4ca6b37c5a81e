"""One layer's copies as texels: a row of values for each, in the order of a tree's leaves.

The order knows nothing of shapes. How far a copy reaches from its position is measured by a draw.
"""

import functools
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]

HIDDEN = 1e-6  # the least scale that a timeline can give; such copies are left out
CLUMP = 256  # rows; trees.glsl has the same
MOST_MEASURED = 64
LOOSEST = 2.5  # how many times wider than at their best a steady order lets its nodes grow


class Slot(NamedTuple):
    """Where a value is in a row."""

    texel: int
    first: int
    size: int

    @property
    def glsl(self) -> str:
        return f"copyTexel({self.texel}).{'xyzw'[self.first : self.first + self.size]}"


class Columns:
    """The values of a layer's copies, position and scale first. Equal ones share a table."""

    def __init__(self, is_ordered: bool = False) -> None:
        self.is_ordered = is_ordered  # whether the rows must keep their order
        self.slots: list[Slot] = []
        self.arrays: list[NDArray[np.float64]] = []
        self.shaping: list[int] = []  # those that may change how far a copy reaches
        self._filled: list[int] = []  # of each texel

    def add(self, array: NDArray[np.float64], shapes: bool = False) -> Slot:
        size, filled = array.shape[1], self._filled
        texel = next((at for at, used in enumerate(filled) if used + size <= 4), len(filled))
        filled += [0] * (texel == len(filled))
        self.shaping += [len(self.slots)] * shapes
        self.slots.append(Slot(texel, filled[texel], size))
        self.arrays.append(array)
        filled[texel] += size
        return self.slots[-1]

    @property
    def stride(self) -> int:
        return len(self._filled)

    def __hash__(self) -> int:
        return hash(tuple(array[-1].tobytes() for array in self.arrays))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Columns)
            and (self.slots, self.shaping, self.is_ordered)
            == (other.slots, other.shaping, other.is_ordered)
            and all(
                a is b or np.array_equal(a, b)
                for a, b in zip(self.arrays, other.arrays, strict=True)
            )
        )


@dataclass(frozen=True, eq=False)
class Table:
    rows: Floats  # of shape (copies, texels, 4)
    corners: Floats  # two places for each clump of rows, whose box holds the clump's
    box: Floats  # the corners of a box round the positions
    largest: float  # scale
    capacity: int  # the number of copies, with those that are hidden
    measured: list[int]  # the rows whose reach is measured closely
    unmeasured: int  # the rows to check against those: all of them, or none
    may_need_checks: bool  # in any frame


@functools.lru_cache(maxsize=16)
def table_of(columns: Columns, steady: bytes | None = None) -> Table:
    """`steady` is an order from `steady_order`. It keeps the rows of hidden copies, at scale 0."""
    positions, scales = columns.arrays[:2]
    shown, capacity = np.flatnonzero(scales[:, 0] > HIDDEN), len(scales)
    are_many = bool(columns.shaping) and capacity > MOST_MEASURED
    rows = np.zeros((capacity, columns.stride, 4), np.float32)
    for slot, array in zip(columns.slots, columns.arrays, strict=True):
        rows[:, slot.texel, slot.first : slot.first + slot.size] = array
    if not len(shown):
        return Table(rows[:0], rows[:0, 0], np.zeros((2, 3), "f4"), 1.0, capacity, [0], 0, are_many)
    if steady:
        order, rows[:, 0, 3] = np.frombuffer(steady, np.intp), (scales * (scales > HIDDEN))[:, 0]
    else:
        order = shown if columns.is_ordered else shown[_tree_order(positions[shown].T)]
    rows = rows.take(order, axis=0)
    shapes = [columns.arrays[index].take(order, axis=0) for index in columns.shaping]
    measured, is_all = _measured(shapes)
    if steady and shapes:  # as many as there can be, so that what follows them stays in place
        measured += measured[:1] * (min(MOST_MEASURED, len(rows)) - len(measured))
    places = rows[:, 0].T.copy()
    places[:, places[3] == 0] = np.nan
    starts = np.arange(0, len(rows), CLUMP)
    low, high = (each.reduceat(places, starts, axis=1).T for each in (np.fmin, np.fmax))
    low[:, 3] = high[:, 3]  # a baked plan may round the least scale to 0, which would hide it
    corners = np.nan_to_num(np.hstack([low, high])).reshape(-1, 4)
    low, high = np.fmin.reduce(low), np.fmax.reduce(high)
    box, unmeasured = np.array([low[:3], high[:3]]), 0 if is_all else len(rows)
    return Table(rows, corners, box, high[3], capacity, measured, unmeasured, are_many)


def steady_order(columns: Columns, kept: bytes | None, may_change: bool) -> bytes:
    """The order that is kept, for as long as it will do."""
    positions, scales = columns.arrays[:2]
    shown = np.flatnonzero(scales[:, 0] > HIDDEN)
    if columns.is_ordered or not len(shown):
        return shown.tobytes()
    if kept and not may_change:
        return kept

    def width(order: NDArray[np.intp]) -> float:
        points, starts = positions[order], np.arange(0, len(order), 16)
        return float(
            (np.maximum.reduceat(points, starts) - np.minimum.reduceat(points, starts)).sum()
        )

    best = _tree_order(positions.T)
    is_good = kept and width(np.frombuffer(kept, np.intp)) <= LOOSEST * width(best)
    return kept if kept and is_good else best.tobytes()


def _tree_order(points: NDArray[np.floating]) -> NDArray[np.intp]:
    """A k-d tree's: each block of 2^k is split across its longest side. Points are columns."""
    count = points.shape[1]
    size = 1 << (count - 1).bit_length()
    order = indices = np.arange(size)
    # Floats that are not negative sort as their bits do, and NaN comes last.
    points = (points - points.min(1, keepdims=True)).astype(np.float32, order="C")
    points = np.pad(points, ((0, 0), (0, size - count)), constant_values=np.nan)
    while size > 4:
        starts = np.arange(0, count, size)
        blocks = points[:, : len(starts) * size].reshape(3, -1, size)
        # A few points tell which side is longest, and numpy reduces fastest over an outer axis.
        some = blocks[:, :, :: max(size // 16, 1)].transpose(2, 0, 1).copy()
        sides = np.fmax.reduce(some) - np.fmin.reduce(some)
        along = blocks[sides.argmax(0), np.arange(len(starts))]
        # Sorting numbers with their indices packed in is several times faster than argsort.
        keys = along.view(np.int32).astype(np.int64) << 32 | indices[: along.size].reshape(-1, size)
        moves = np.sort(keys).ravel() & 0xFFFFFFFF
        points, order, size = points.take(moves, axis=1), order.take(moves), size // 2
    return order[order < count]


def _measured(shapes: list[NDArray[np.float64]]) -> tuple[list[int], bool]:
    """A row of each shape, and True; or of too many, each value's extremes and some others."""
    if not shapes:
        return [0], True
    values = np.hstack(shapes).T.copy()
    mixed = np.sqrt(np.arange(len(values)) + np.pi) @ values  # a number that tells shapes apart
    _, distinct = np.unique(mixed, return_index=True)
    if len(distinct) <= MOST_MEASURED:
        return sorted(distinct.tolist()), True
    spread = distinct[np.linspace(0, len(distinct) - 1, 16).astype(int)]
    return np.unique([*values.argmin(1), *values.argmax(1), *spread])[
        :MOST_MEASURED
    ].tolist(), False
