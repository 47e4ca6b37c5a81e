"""Layers with copies, at a cost that follows the few that a point is near.

Python sorts the copies into the order of a tree. Before a moment's passes, some draws measure how
far a copy reaches, build the tree, lay a grid over it, and list the nearest copies for each cell.
Nothing is read back.
"""

import functools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from marchline.glsl import Source, Value, Values
from marchline.render.engine_text import engine
from marchline.render.plan import Buffer, Draw, Format, Program, Size
from marchline.render.raymarch.copies.table import Table
from marchline.render.raymarch.field import Field
from marchline.render.shaders import engine_program
from marchline.texture import Texture
from marchline.timeline.frame import Scene

WIDTH = 1024  # table.glsl has the same
HEAD_SIZE = 5  # and lists these texels
DIRECTIONS = 256  # in which a copy's reach is measured
SHARES = 4  # reaches.glsl has the same
CELLS = "nearCopies", "fartherCopies", "cellSpheres"  # what cells.glsl fills


class Atlas(NamedTuple):
    """All of a scene's tables in one texture, and where each one is."""

    texture: Texture
    places: list[dict[str, Value]]  # the uniforms of each instance of copies.glsl
    measured: range  # the texels that list the rows to measure
    checks: int  # rows for the second run of reaches.glsl
    nodes: int
    cells: int


def values(tables: Mapping[str, Table], scenes: Sequence[Scene]) -> dict[str, Value]:
    """The uniforms of search.glsl, and of the instance of copies.glsl with each prefix."""
    atlas = _atlas(tuple(tables.values()))
    sizes = dict.fromkeys(CELLS, (WIDTH, atlas.cells // WIDTH))
    sizes |= {"copyGrids": (3, len(tables)), "copyTrees": (WIDTH, -(-atlas.nodes // WIDTH))}
    sizes |= {"checkedReaches": (1, atlas.checks)} if atlas.checks else {}
    return {
        "copyTable": atlas.texture,
        "copyTableTexel": (1 / WIDTH, 1 / len(atlas.texture.pixels)),
        "measuredTexels": (atlas.measured.start, len(atlas.measured)),
        "steepness": 1 / min(1.0, *[scene.look["stride"] for scene in scenes]),
        # Only neighbouring shots share the screen, so odd and even ones can share buffers.
        **{name: _buffer(f"{name} {scenes[-1].shot % 2}", size) for name, size in sizes.items()},
    } | {
        f"{prefix}_{name}": value
        for prefix, place in zip(tables, atlas.places, strict=True)
        for name, value in place.items()
    }


def draws(field: Field, values: Values) -> Iterator[Draw]:
    """They fill the buffers that `values` names."""
    measure, list_cells = _program("reaches", field), _program("cells", field)
    grids, greatest, trees = (
        engine_program(f"raymarch/copies/{name}") for name in ("grids", "greatest", "trees")
    )
    rows = 1 << (values["measuredTexels"][1] - 1).bit_length()  # so that few buffers are made
    reaches = _buffer("copy reaches", (DIRECTIONS, rows))
    first = {**values, "checksAll": False, "checkedReaches": reaches}  # any buffer will do
    yield Draw(measure, (reaches,), first)
    yield Draw(grids, (values["copyGrids"],), {**first, "reaches": reaches})
    if checked := values.get("checkedReaches"):
        every = _buffer("every reach", (DIRECTIONS, checked.size[1]))
        yield Draw(measure, (every,), {**values, "checksAll": True})
        yield Draw(greatest, (checked,), {"reaches": every})
        yield Draw(grids, (values["copyGrids"],), {**values, "checksAll": True, "reaches": reaches})
    yield Draw(trees, (values["copyTrees"],), values)
    size = WIDTH, -(-values[CELLS[0]].size[1] // 16) * 2  # an eighth, in whole pairs of rows
    blocks = {name: _buffer(f"{name} of blocks", size) for name in CELLS}
    yield Draw(list_cells, tuple(blocks.values()), {**values, "listsBlocks": True})
    cells = tuple(values[name] for name in CELLS)
    yield Draw(list_cells, cells, {**values, **blocks, "listsBlocks": False})


def _buffer(name: str, size: Size) -> Buffer:
    return Buffer(name, Format.RGBA32F, size, smooth=False)


@functools.lru_cache(maxsize=4)
def _atlas(tables: tuple[Table, ...]) -> Atlas:
    listed = [(index, row, 0, 0) for index, each in enumerate(tables) for row in each.measured]
    measured = range(HEAD_SIZE * len(tables), HEAD_SIZE * len(tables) + len(listed))
    heads, bodies, places = [], [], []
    texel, first, checks, nodes, cells = measured.stop, 0, 0, 3 * len(tables), 0
    for index, table in enumerate(tables):
        (count, stride, _), own = table.rows.shape, _cells(table.capacity)
        last, bits = first + len(table.measured), (table.capacity - 1).bit_length()
        corners, depth = texel + count * stride, max((bits + 1) // 2, 1)
        checks_end = checks + table.may_need_checks * -(-table.capacity * SHARES // DIRECTIONS)
        heads += [(*table.box[0], table.largest), (*table.box[1], own)]
        heads += [(count, texel, stride, corners), (nodes, depth, first, last)]
        heads += [(checks, checks_end, table.unmeasured, 0)]
        bodies += [table.rows.reshape(-1, 4), table.corners]
        rows = count, (1 << bits) - 1, texel, stride
        places.append({"rows": rows, "index": (nodes, 4**depth, index, cells)})
        texel, first, checks, cells = corners + len(table.corners), last, checks_end, cells + own
        nodes += 4**depth + table.capacity + 3  # a walk visits whole sets of four
    pixels = np.zeros((-(-texel // WIDTH), WIDTH, 4), np.float32)
    np.concatenate([heads, listed, *bodies], out=pixels.reshape(-1, 4)[:texel])
    return Atlas(Texture(pixels, "clamp", "nearest"), places, measured, checks, nodes, cells)


def _cells(copies: int) -> int:
    """More make shorter searches, and take longer to fill."""
    return 2 * WIDTH * math.ceil(max(0.3 * math.sqrt(copies), 0.45 * math.sqrt(copies) - 2))


@functools.lru_cache(maxsize=256)
def _program(name: str, field: Field) -> Program:
    body = Source.join([field.source(), engine(f"raymarch/copies/{name}")])
    return Program(name, body, field.first_effect, marches=True)
