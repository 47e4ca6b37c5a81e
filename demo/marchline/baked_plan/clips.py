"""A clip is a run of frames that have the same draws, and differ only in their values."""

import itertools
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marchline.baked_plan import container, tracks
from marchline.baked_plan.container import RATE, VERTICES, Json
from marchline.baked_plan.tables import Tables
from marchline.glsl import Value
from marchline.render.plan import Buffer, Draw, Plan, Sampled
from marchline.texture import Texture

LARGEST = 1e37  # leaves room to add a few together
UNIFORM_ERROR = 2.0**-22  # of each value: about float32's own, which a deep zoom needs
TABLE_ERROR = 2.0**-12  # of the range that a texel moves through
STILL_GAP = RATE // 2  # frames between those whose refined plan is composed


@dataclass(eq=False)
class Column:
    """One value through a clip. `rows` has one for each frame, unless it is a fixed sampler."""

    entry: Json
    rows: NDArray[Any] | None = None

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
        self._tracks: list[tuple[NDArray[Any], NDArray[Any]]] = []  # rows, and their tolerance
        self._width = 0

    def write(self, plans: Sequence[Plan], still: Callable[[int], Plan] | None = None) -> Json:
        """`still` composes a frame's refined plan."""
        clip: Json = {"draws": list(self._draws(plans, self._live))}
        if still:
            clip["keys"] = keys = self._keys(len(plans))
            stills = list(map(still, keys))
            clip["still"] = list(self._draws(stills, lambda column: self._near(column, keys)))
        nothing = np.zeros((len(plans), 0), np.float32)
        rows, tolerance = map(np.hstack, zip((nothing, nothing), *self._tracks, strict=True))
        # A shader may compare a round number, or take its floor.
        is_exact = (rows % (1 / 64) == 0) | self._is_exact
        stored, clip["stepped"] = tracks.encode(rows, tolerance * ~is_exact)
        clip["tracks"] = container.store(self._tables.data, stored)
        self._tables.check_size()
        for entry in self._values:  # a table's whole numbers step on most frames, and harmlessly
            tolerance[:, [entry["track"] + at for at in entry.get("whole", ())]] = LARGEST / 1e3
        return clip | {"jumps": tracks.jumps(rows, tolerance), "values": self._values}

    def _draws(self, plans: Sequence[Plan], place: Callable[[Column], Json]) -> Iterator[Json]:
        seen: dict[tuple[object, ...], int] = {}  # most draws are given the very same objects

        def number(name: str, values: list[Value], is_whole: bool) -> int:
            if (key := (name, is_whole, *map(id, values))) not in seen:
                entry = place(self._column(name, values, is_whole or name in self._held))
                seen[key] = self._numbers.setdefault(repr(entry), len(self._values))
                if seen[key] == len(self._values):
                    self._values.append(entry)
            return seen[key]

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
        if isinstance(first, Texture):
            entry["texture"] = self._tables.texture(first)
            if not is_table(first):
                return Column(entry)
            values = [each.pixels for each in values]
        if all(each is values[0] for each in values):
            values = values[:1]
        rows = _stacked(values)
        entry |= {"shape": rows.shape[1:], **({"isHeld": True} if is_held else {})}
        return Column(entry, rows.reshape(len(rows), -1))

    def _live(self, column: Column) -> Json:
        if column.rows is None:
            return column.entry
        others = self._columns.setdefault(column.entry["name"], [])
        rows = column.rows = column.rows if column.moves else column.rows[:1]
        for other in others:
            if column.entry.items() <= other.entry.items() and np.array_equal(other.rows, rows):  # type: ignore[arg-type]
                return other.entry
        others.append(column)
        if len(rows) == 1:
            column.entry = _constant(column)
            return column.entry
        rows = rows.astype(np.float32)
        tolerance = UNIFORM_ERROR * abs(rows)
        if "texture" in column.entry:
            tolerance = np.maximum(tolerance, TABLE_ERROR * np.ptp(rows, axis=0))
            column.entry["whole"] = tracks.whole_tracks(rows)
        self._tracks.append((rows, tolerance))
        column.entry["track"], self._width = self._width, self._width + rows.shape[1]
        return column.entry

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
            entry, offsets = _constant(column), rows - rows[0]
        return entry | ({"offsets": list(map(_short, offsets))} if offsets.any() else {})


def _is_like(a: Column, b: Column) -> bool:
    return all(a.entry.get(key) == b.entry.get(key) for key in ("shape", "isHeld"))


def _constant(column: Column) -> Json:
    assert column.rows is not None
    return column.entry | ({} if "texture" in column.entry else {"numbers": _short(column.rows[0])})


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
    return np.clip(np.nan_to_num(rows), -LARGEST, LARGEST)
