"""A clip is a run of frames that have the same draws, and differ only in their values."""

import itertools
import operator
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marchline.baked_plan import container, tracks
from marchline.baked_plan.container import BLENDED, HELD, RATE, VERTICES, Json
from marchline.baked_plan.tables import Tables
from marchline.glsl import Value
from marchline.render.plan import Buffer, Draw, Plan, Sampled
from marchline.texture import Texture

LARGEST = 1e36  # leaves room to add a few together
UNIFORM_ERROR = 2.0**-22  # of each value: about float32's own, which a deep zoom needs
# A table's error is a share of its whole extent, within shares of each number's own range.
TABLE_ERROR, OWN_ERRORS = 2.0**-13, (2.0**-12, 2.0**-8)
BATCH = 1024  # tracks
STILL_GAP = RATE // 2  # frames between those whose refined plan is composed


@dataclass(eq=False)
class Column:
    """One value through a clip. `rows` has one for each frame, unless it is a fixed sampler."""

    entry: Json
    rows: NDArray[Any] | None = None
    table: Texture | None = None  # in the first frame

    @property
    def moves(self) -> bool:
        return self.rows is not None and bool((self.rows != self.rows[0]).any())


def is_table(texture: Texture) -> bool:
    """Whether its texels are worth following as tracks. A picture that changes starts a clip."""
    return texture.pixels.size <= (2**12 if texture.pixels.dtype == np.uint8 else 2**20)


class ClipWriter:
    """`held` names values that must not be blended. With `is_exact`, no number is rounded."""

    def __init__(self, tables: Tables, held: Collection[str] = (), is_exact: bool = False) -> None:
        self._tables, self._held, self._is_exact = tables, held, is_exact
        self._values: list[Json] = []
        self._numbers: dict[str, int] = {}  # of each entry in `_values`, by its text
        self._columns: dict[str, list[Column]] = {}  # the distinct ones, by name
        self._stored: list[tracks.Floats] = []
        self._stepped: list[int] = []
        self._jumps: set[int] = set()

    def write(self, plans: Sequence[Plan], still: Callable[[int], Plan] | None = None) -> Json:
        """`still` composes a frame's refined plan."""
        clip: Json = {"draws": list(self._draws(plans, self._live))}
        if still:
            clip["keys"] = keys = self._keys(len(plans))
            stills = list(map(still, keys))
            clip["still"] = list(self._draws(stills, lambda column: self._near(column, keys)))
        stored = np.hstack([np.zeros((len(plans), 0), np.float32), *self._stored])
        clip["tracks"] = container.store_sparse(self._tables.data, stored)
        self._tables.check_size()
        return clip | {
            "stepped": self._stepped,
            "jumps": sorted(self._jumps),
            "values": self._values,
        }

    def _draws(self, plans: Sequence[Plan], place: Callable[[Column], Json]) -> Iterator[Json]:
        # Most draws are given the very same objects. id() would be slow, since it is audited.
        seen: dict[tuple[str, bool], list[tuple[list[Value], int]]] = {}

        def number(name: str, values: list[Value], is_whole: bool) -> int:
            for others, found in (known := seen.setdefault((name, is_whole), [])):
                if all(map(operator.is_, values, others)):
                    return found
            entry = place(self._column(name, values, is_whole or name in self._held))
            found = self._numbers.setdefault(repr(entry), len(self._values))
            if found == len(self._values):
                self._values.append(entry)
            known.append((values, found))
            return found

        draws: tuple[Draw, ...]
        for draws in zip(*plans, strict=True):
            first, given = draws[0], [draw.values for draw in draws]
            declared = self._tables.program(first.program)
            count = number(VERTICES, [draw.vertices for draw in draws], True)
            if self._values[count].get("numbers") == [0]:
                continue
            values = [
                number(name, [each[name] for each in given], name in declared.whole)
                for name, value in first.values.items()
                if name in declared.names and value is not None
            ]
            yield {
                "program": declared.number,
                "targets": list(map(self._tables.buffer, first.targets)),
                "blend": first.blend.name,
                "mask": first.mask.name,
                "values": [count, *values],
            }

    def _column(self, name: str, values: list[Value], is_held: bool) -> Column:
        first, entry = values[0], dict[str, Any](name=name)
        if isinstance(first, Buffer):
            return Column(entry | {"buffer": self._tables.buffer(first)})
        if isinstance(first, Sampled):
            sampler = {"wrap": first.wrap, "filter": first.filter, "isCube": first.is_cube}
            return Column(entry | {"buffer": self._tables.buffer(first.buffer), "sampler": sampler})
        if isinstance(first, Texture) and not is_table(first):
            return Column(entry | {"texture": self._tables.texture(first)})
        if all(each is first for each in values):
            values = values[:1]
        table = first if isinstance(first, Texture) else None
        rows = np.array([each.pixels for each in values], np.float32) if table else _stacked(values)
        np.copyto(rows.clip(-LARGEST, LARGEST, out=rows), 0, where=np.isnan(rows))
        entry |= {"shape": rows.shape[1:], **({"isHeld": True} if is_held else {})}
        return Column(entry, rows.reshape(len(rows), -1), table)

    def _live(self, column: Column) -> Json:
        if column.rows is None:
            return column.entry
        others = self._columns.setdefault(column.entry["name"], [])
        rows = column.rows = column.rows if column.moves else column.rows[:1]
        for other in others:
            if (
                other.rows is not None
                and _is_like(column, other)
                and np.array_equal(other.rows, rows)
            ):
                return other.entry
        others.append(column)
        if len(rows) == 1:
            column.entry = self._constant(column)
        elif column.table:
            column.entry |= self._moving_table(column.table, rows)
        else:
            rows = rows.astype(np.float32)
            tolerance = UNIFORM_ERROR * abs(rows)
            self._jumps.update(tracks.jumps(rows, tolerance))
            column.entry["track"] = self._add(rows, tolerance)
        return column.entry

    def _moving_table(self, table: Texture, rows: tracks.Floats) -> Json:
        """A texture of the numbers that stay, and a track for each of the others."""
        moves = (rows != rows[0]).any(0)
        rows = rows[:, moves]
        is_blended, spans = np.ones(rows.shape[1], bool), np.ptp(rows, axis=0)
        for some in _batches(rows):
            is_blended[some][tracks.whole_tracks(rows[:, some])] = False
        ends = np.array([rows.min(0), rows.max(0)])[:, is_blended]
        extent = np.ptp(ends) if ends.size else 0.0
        tolerance = np.clip(TABLE_ERROR * extent, *(share * spans for share in OWN_ERRORS))
        tolerance = np.maximum(tolerance, UNIFORM_ERROR * abs(rows[0]))[None]
        for some in _batches(rows):  # its whole numbers step on most frames, and harmlessly
            own = is_blended[some]
            self._jumps.update(tracks.jumps(rows[:, some][:, own], tolerance[:, some][:, own]))
        kinds = np.zeros(table.pixels.shape, np.uint8)
        kinds.reshape(-1)[moves] = np.where(is_blended, BLENDED, HELD)
        fixed = replace(table, pixels=np.where(kinds, table.pixels.dtype.type(0), table.pixels))
        return {
            "texture": self._tables.texture(fixed),
            "kinds": container.store(self._tables.data, kinds),
            "track": self._add(rows, tolerance),
        }

    def _add(self, rows: tracks.Floats, tolerance: tracks.Floats) -> int:
        """Gives the number of the first of the new tracks."""
        start = first = sum(each.shape[1] for each in self._stored)
        for some in _batches(rows):
            # A shader may compare a round number, or take its floor.
            is_exact = (tracks.rounded_off(rows[:, some]) == rows[:, some]) | self._is_exact
            stored, stepped = tracks.encode(rows[:, some], tolerance[:, some] * ~is_exact)
            self._stored.append(stored)
            self._stepped += (first + track for track in stepped)
            first += stored.shape[1]
        return start

    def _constant(self, column: Column) -> Json:
        assert column.rows is not None
        if column.table:
            return column.entry | {"texture": self._tables.texture(column.table)}
        return column.entry | {"numbers": _short(column.rows[0])}

    def _keys(self, count: int) -> list[int]:
        """Evenly spread frames, and enough others to tell apart any two values of one name."""
        keys = {*range(0, count, STILL_GAP), count - 1}
        for columns in self._columns.values():
            for a, b in itertools.combinations(columns, 2):
                if a.rows is not None and b.rows is not None and _is_like(a, b):
                    differs = np.broadcast_to((a.rows != b.rows).any(1), count)
                    if not differs[list(keys)].any():
                        keys.add(int(differs.argmax()))
        return sorted(keys)

    def _near(self, column: Column, keys: list[int]) -> Json:
        """A refined plan's value, as the nearest live one and its offset from that at each key.

        Most are the same as a live one. The rest, such as the eye's place on the lens, stay near.
        """
        if column.rows is None:
            return column.entry
        rows = np.broadcast_to(column.rows, (len(keys), column.rows.shape[1]))
        options = [
            (other, rows - (other.rows[keys] if len(other.rows) > 1 else other.rows))
            for other in self._columns.get(column.entry["name"], ())
            if other.rows is not None and _is_like(column, other)
        ]
        base, offsets = min(options, key=lambda pair: abs(pair[1]).max(), default=(column, rows))
        entry = base.entry
        if "track" not in entry:
            entry, offsets = self._constant(column), rows - rows[0]
        is_near = column.table or not offsets.any()  # no table depends on the sample
        return entry if is_near else entry | {"offsets": list(map(_short, offsets))}


def _batches(rows: tracks.Floats) -> Iterator[slice]:
    """Some columns at a time, since working on them takes many times their memory."""
    return (slice(first, first + BATCH) for first in range(0, rows.shape[1], BATCH))


def _is_like(a: Column, b: Column) -> bool:
    def manner(column: Column) -> object:
        sampling = (table := column.table) and (table.wrap, table.filter, table.srgb, table.kind)
        return column.entry["shape"], column.entry.get("isHeld"), sampling

    return manner(a) == manner(b)


def _short(numbers: NDArray[Any]) -> list[float]:
    """With no more digits than float32 has. Integers keep all theirs."""
    return [
        int(each) if each.is_integer() and abs(each) <= 2**32 else float(str(np.float32(each)))
        for each in numbers.tolist()
    ]


def _stacked(values: list[Value]) -> NDArray[np.float64]:
    try:
        rows = np.array(values, float)
    except ValueError:  # an array whose length changes, which the executor would fill with zeros
        rows = np.zeros((len(values), *max(map(np.shape, values))))
        for row, value in zip(rows, values, strict=True):
            row.flat[: np.size(value)] = np.ravel(value)
    return rows
