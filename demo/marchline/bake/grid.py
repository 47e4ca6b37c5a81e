"""A flat shape as a grid whose cells list the arcs that can be the nearest.

A shader looks at a handful of arcs and has the exact distance, so corners are sharp and curves
smooth at any magnification. The table's rows, of four numbers each, are:

    left, bottom, right, top                 the grid's box
    cells in a unit, columns, rows, margin
    start, end, side                         for each cell
    arcs                                     the cells' lists, two rows an arc

A list's start and end count from the table's start. The side is -1 for a cell that is all inside, 1
for one all outside, and otherwise 0.
"""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from marchline.bake.arcs import Points, polylines, signed_distance
from marchline.bake.contours import Floats
from marchline.texture import Texture

Indices: TypeAlias = NDArray[np.integer[Any]]
Switches: TypeAlias = NDArray[np.bool_]

MAX_CELLS = 300_000
MAX_ARCS = 200_000
SAG = 1e-3  # the most that an arc bulges between 16 points on it
CELLS_AN_ARC = 40
TEXTURE_WIDTH = 2048  # as in effects/_extrusion.glsl
MAX_ROWS = 2**24  # float32 counts no further
CORNERS = np.array([0, 1, 1j, 1 + 1j])
EDGE_POINTS = np.array([0, 0.5, 1, 0.5j, 1 + 0.5j, 1j, 0.5 + 1j, 1 + 1j]) - (0.5 + 0.5j)


def table_of(arcs: Floats, margin: float) -> NDArray[np.float32]:
    """The grid reaches `margin` beyond the arcs. Farther out, a shader has only a lower bound."""
    if not len(arcs):
        raise ValueError("part of it is too small to see")
    if len(arcs) > MAX_ARCS:
        raise ValueError(f"its outline has over {MAX_ARCS:,} pieces")
    outline = polylines(arcs, 16)
    low, high = (complex(end(outline.real), end(outline.imag)) for end in (np.min, np.max))
    low, extent = low - margin * (1 + 1j), high - low + margin * (2 + 2j)
    cell = math.sqrt(extent.real * extent.imag / min(CELLS_AN_ARC * len(arcs), MAX_CELLS))
    columns, rows = math.ceil(extent.real / cell), math.ceil(extent.imag / cell)
    cells, members, is_clear = _candidates(arcs, low, cell, columns, rows)
    # Counting crossings is surer than the side of the nearest arc, which a hair's overlap can flip.
    sides = is_clear * np.where(_inside((outline - low) / cell, columns, rows), -1, 1)

    # Neighbouring cells often have the same list, which is then stored once.
    starts: dict[bytes, int] = {}
    entries, length = [], 2 + columns * rows
    for own in np.split(members, np.flatnonzero(np.diff(cells)) + 1):
        if (key := own.tobytes()) not in starts:
            starts[key], length = length, length + 2 * len(own)
        entries.append((starts[key], starts[key] + 2 * len(own)))
    lists = arcs[np.frombuffer(b"".join(starts), members.dtype)].reshape(-1, 4)
    head = [
        [low.real, low.imag, low.real + columns * cell, low.imag + rows * cell],
        [1 / cell, columns, rows, margin - SAG],
    ]
    body = np.column_stack([entries, sides, np.zeros(len(sides))])
    return np.concatenate([head, body, lists], dtype=np.float32)


def as_texture(table: Floats) -> Texture:
    if len(table) > MAX_ROWS:
        raise ValueError("it has too much detail")
    padded = np.pad(table.astype(np.float32), ((0, -len(table) % TEXTURE_WIDTH), (0, 0)))
    return Texture(padded.reshape(-1, TEXTURE_WIDTH, 4), "clamp", "nearest")


def _candidates(
    arcs: Floats, low: complex, cell: float, columns: int, rows: int
) -> tuple[Indices, Indices, Switches]:
    """Pairs of a cell and an arc, in the cells' order, and which cells no arc touches.

    It starts from one cell that lists all arcs. Each is then quartered, and its parts drop the arcs
    that another beats all over them.
    """
    members, places = np.arange(len(arcs)), np.zeros(len(arcs), complex)
    for level in reversed(range(max(columns, rows, 2).bit_length())):
        size = cell * 2**level
        members, places = np.repeat(members, 4), (2 * places[:, np.newaxis] + CORNERS).ravel()
        cells = (places.imag * columns + places.real).astype(int)
        within = (places.real * 2**level < columns) & (places.imag * 2**level < rows)
        order = np.flatnonzero(within)[np.argsort(cells[within], kind="stable")]
        members, places, cells = members[order], places[order], cells[order]
        kept, is_clear = _pruned(arcs[members], cells, low + size * (places + 0.5 + 0.5j), size)
        members, places, cells = members[kept], places[kept], cells[kept]
    return cells, members, is_clear


def _pruned(arcs: Floats, cells: Indices, centres: Points, size: float) -> tuple[Indices, Switches]:
    distance = np.abs(signed_distance(arcs, centres))
    is_first = np.diff(cells, prepend=-1) > 0
    group = np.cumsum(is_first) - 1
    least = np.minimum.reduceat(distance, np.flatnonzero(is_first))[group]
    winners = np.flatnonzero(distance == least)
    winners = winners[np.diff(group[winners], prepend=-1) > 0]
    radius = size * math.sqrt(0.5) * 1.001
    kept = np.flatnonzero(distance <= least + 2 * radius)

    # Away from the outline, the gap between two arcs' distances is nearly linear across a cell. So
    # an arc that loses to the centre's nearest all round the edge loses everywhere, or by a hair.
    rivals = winners[group[kept]]
    stays = (least[kept] < 3 * radius) | (kept == rivals)
    for offset in size * EDGE_POINTS:
        open_ = np.flatnonzero(~stays)
        points = centres[kept[open_]] + offset
        own, best = (np.abs(signed_distance(arcs[each[open_]], points)) for each in (kept, rivals))
        stays[open_] = own < best + 0.02 * size**2 / best
    return kept[stays], distance[winners] > radius


def _inside(outline: Points, columns: int, rows: int) -> Switches:
    """Whether lines of points, measured in cells, wind round each cell's centre."""
    # Just off the centres, where symmetrical shapes tend to have vertices.
    start, end = (each.ravel() - (0.5 + 0.5137j) for each in (outline[:, :-1], outline[:, 1:]))
    first, last = np.sort(np.ceil([start.imag, end.imag]).astype(int), axis=0)
    piece = np.repeat(np.arange(len(start)), last - first)
    row = first[piece] + np.arange(len(piece)) - np.searchsorted(piece, piece)
    start, step = start[piece], (end - start)[piece]
    column = np.ceil(start.real + step.real * (row - start.imag) / step.imag).astype(int)
    crossings = np.zeros((rows + 1, columns + 1), int)
    np.add.at(crossings, (row, column), np.where(step.imag > 0, 1, -1))
    return crossings.cumsum(axis=1)[:-1, :-1].ravel() != 0
