"""One layer's copies as texels: a row of values for each, and a tree over their positions.

The tree knows nothing of shapes. How far a copy reaches from its position is measured by a draw.
"""

import functools
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]

HIDDEN = 1e-6  # the least scale that a timeline can give; such copies are left out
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
    nodes: Floats
    depth: int
    measured: list[int]  # the rows whose reach stands for that of all
    box: Floats  # the corners of a box round the positions
    largest: float  # scale
    capacity: int  # the number of copies, with those that are hidden


@functools.lru_cache(maxsize=16)
def table_of(columns: Columns, steady: bytes | None = None) -> Table:
    """`steady` is an order from `steady_order`. It keeps the rows of hidden copies, at scale 0."""
    positions, scales = columns.arrays[:2]
    shown = np.flatnonzero(scales[:, 0] > HIDDEN)
    rows = np.zeros((len(scales), columns.stride, 4), np.float32)
    for slot, array in zip(columns.slots, columns.arrays, strict=True):
        rows[:, slot.texel, slot.first : slot.first + slot.size] = array
    if not len(shown):
        return Table(rows[:0], rows[0, :1], 0, [0], np.zeros((2, 3), np.float32), 1.0, len(rows))
    if steady:
        order, rows[:, 0, 3] = np.frombuffer(steady, np.intp), (scales * (scales > HIDDEN))[:, 0]
    else:
        order = shown if columns.is_ordered else shown[_tree_order(positions[shown].T)]
    rows = rows.take(order, axis=0)
    places, depth = rows[:, 0].T.copy(), ((len(rows) - 1).bit_length() + 1) // 2
    shapes = [columns.arrays[index].take(order, axis=0) for index in columns.shaping]
    seen, measured = places[:3, places[3] > 0] if steady else places[:3], _measured(shapes)
    if steady and shapes:  # as many as there can be, so that what follows them stays in place
        most = max(MOST_MEASURED, 2 * sum(each.shape[1] for each in shapes) + 16)
        measured += measured[:1] * (min(most, len(rows)) - len(measured))
    box = np.array([seen.min(1), seen.max(1)])
    return Table(rows, _nodes(places, depth), depth, measured, box, places[3].max(), len(scales))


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
    order = np.arange(size)
    points = np.pad(
        points.astype(np.float32), ((0, 0), (0, size - count)), constant_values=np.nan
    )  # which sorts last
    while size > 4:
        starts = np.arange(0, count, size)
        blocks = points[:, : len(starts) * size].reshape(3, -1, size)
        # A few points tell which side is longest, and numpy reduces fastest over an outer axis.
        some = blocks[:, :, :: max(size // 16, 1)].transpose(2, 0, 1).copy()
        sides = np.fmax.reduce(some) - np.fmin.reduce(some)
        along = blocks[sides.argmax(0), np.arange(len(starts))]
        moves = (along.argsort(1) + starts[:, None]).ravel()
        points, order, size = points.take(moves, axis=1), order.take(moves), size // 2
    return order[order < count]


def _nodes(places: Floats, depth: int) -> Floats:
    """A sphere round each node's positions, and its greatest scale. A level of n starts at n."""
    count = places.shape[1]
    nodes = np.zeros((2 * -(-count // 4), 4), np.float32)
    low, high = places[:3], places
    for level in range(1, depth):
        low, high = _in_fours(np.minimum, low), _in_fours(np.maximum, high)
        middles, size = (low + high[:3]) / 2, 4**level
        offsets = places[:3] - middles.repeat(size, axis=1)[:, :count]
        radii = np.sqrt(np.maximum.reduceat((offsets * offsets).sum(0), np.arange(0, count, size)))
        # The top 12 bits of each float, rounded up, in a whole number: a baked plan blends others.
        radius, scale = ((x.view(np.uint32) + 2**19 - 1) >> 19 for x in (radii, high[3]))
        own = nodes[len(radii) : 2 * len(radii)]
        own[:, :3], own[:, 3] = middles.T, radius << 12 | scale
    return nodes


def _in_fours(function: np.ufunc, values: Floats) -> Floats:
    result = values[:, ::4].copy()
    for first in (1, 2, 3):
        others = values[:, first::4]
        function(result[:, : others.shape[1]], others, out=result[:, : others.shape[1]])
    return result


def _measured(shapes: list[NDArray[np.float64]]) -> list[int]:
    """One row of each shape. If there are too many: the extremes of each value, and some others."""
    if not shapes:
        return [0]
    values = np.hstack(shapes).T.copy()
    mixed = np.sqrt(np.arange(len(values)) + np.pi) @ values  # a number that tells shapes apart
    _, distinct = np.unique(mixed, return_index=True)
    if len(distinct) <= MOST_MEASURED:
        return sorted(distinct.tolist())
    extremes = [*values.argmin(1).tolist(), *values.argmax(1).tolist()]
    spread = np.linspace(0, len(distinct) - 1, max(MOST_MEASURED - len(extremes), 16)).astype(int)
    return sorted({*extremes, *distinct[spread].tolist()})
