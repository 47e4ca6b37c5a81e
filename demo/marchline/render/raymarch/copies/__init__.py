"""Layers with copies, at a cost that follows the few that a point is near.

Python sorts the copies into a tree. Before a moment's passes, three draws measure how far a copy
reaches, lay a grid over them all, and list the nearest copies for each cell. Nothing is read back.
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
DIRECTIONS = 256  # in which a copy's reach is measured


class Atlas(NamedTuple):
    """All of a scene's tables in one texture, and where each one is."""

    texture: Texture
    places: list[dict[str, Value]]  # the uniforms of each instance of copies.glsl
    measured: range  # the texels that list the rows to measure
    cells: int


def values(tables: Mapping[str, Table], scenes: Sequence[Scene]) -> dict[str, Value]:
    """The uniforms of search.glsl, and of the instance of copies.glsl with each prefix."""
    atlas = _atlas(tuple(tables.values()))

    def buffer(name: str, size: Size) -> Buffer:
        """Only neighbouring shots share the screen, so odd and even ones can share buffers."""
        return Buffer(f"{name} {scenes[-1].shot % 2}", Format.RGBA32F, size, smooth=False)

    cells = WIDTH, atlas.cells // WIDTH
    return {
        "copyTable": atlas.texture,
        "copyTableTexel": (1 / WIDTH, 1 / len(atlas.texture.pixels)),
        "measuredTexels": (atlas.measured.start, len(atlas.measured)),
        "steepness": 1 / min(1.0, *[scene.look["stride"] for scene in scenes]),
        "copyGrids": buffer("copy grids", (3, len(tables))),
        "nearCopies": buffer("near copies", cells),
        "fartherCopies": buffer("farther copies", cells),
    } | {
        f"{prefix}_{name}": value
        for prefix, place in zip(tables, atlas.places, strict=True)
        for name, value in place.items()
    }


def draws(field: Field, values: Values) -> Iterator[Draw]:
    """They fill the buffers that `values` names."""
    rows = 1 << (values["measuredTexels"][1] - 1).bit_length()  # so that few buffers are made
    reaches = Buffer("copy reaches", Format.RG32F, (DIRECTIONS, rows), smooth=False)
    yield Draw(_program("reaches", field), (reaches,), values)
    given = {**values, "reaches": reaches}
    yield Draw(engine_program("raymarch/copies/grids"), (values["copyGrids"],), given)
    yield Draw(_program("cells", field), (values["nearCopies"], values["fartherCopies"]), values)


@functools.lru_cache(maxsize=4)
def _atlas(tables: tuple[Table, ...]) -> Atlas:
    """It starts with three texels a table, for grids.glsl."""
    listed = [(index, row, 0, 0) for index, each in enumerate(tables) for row in each.measured]
    measured = range(3 * len(tables), 3 * len(tables) + len(listed))
    heads, bodies, places = [], [], []
    texel, first, cells = measured.stop, 0, 0
    for index, table in enumerate(tables):
        (count, stride, _), own = table.rows.shape, _cells(table.capacity)
        last, mask = first + len(table.measured), (1 << (table.capacity - 1).bit_length()) - 1
        heads += [(*table.box[0], table.largest), (*table.box[1], own), (first, last, 0, 0)]
        bodies += [table.rows.reshape(-1, 4), table.nodes]
        nodes = texel + count * stride
        places.append(
            {"rows": (count, mask, texel, stride), "index": (nodes, table.depth, index, cells)}
        )
        texel, first, cells = nodes + len(table.nodes), last, cells + own
    pixels = np.zeros((-(-texel // WIDTH), WIDTH, 4), np.float32)
    np.concatenate([heads, listed, *bodies], out=pixels.reshape(-1, 4)[:texel])
    return Atlas(Texture(pixels, "clamp", "nearest"), places, measured, cells)


def _cells(copies: int) -> int:
    """More make shorter searches, and take longer to fill."""
    return 2 * WIDTH * math.ceil(0.3 * math.sqrt(copies))


@functools.lru_cache(maxsize=256)
def _program(name: str, field: Field) -> Program:
    body = Source.join([field.source(), engine(f"raymarch/copies/{name}")])
    return Program(name, body, field.first_effect, marches=True)
