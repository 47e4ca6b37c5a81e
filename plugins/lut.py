"""Reads .cube files: Adobe's, with one table, and Resolve's, which may have curves before it."""

import io
from array import array
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from marchline import Built, File, Filter, MarchlineError
from marchline.errors import Position
from marchline.files import decoded
from marchline.texture import Texture

LARGEST = {"LUT_1D_SIZE": 65536, "LUT_3D_SIZE": 256}
LONGEST_CURVE = 4096  # texels, which every driver allows
COUNTS = {
    **{"LUT_1D_SIZE": 1, "LUT_3D_SIZE": 1, "DOMAIN_MIN": 3, "DOMAIN_MAX": 3},
    **{"LUT_1D_INPUT_RANGE": 2, "LUT_3D_INPUT_RANGE": 2},
}


def build(
    file: Annotated[
        File | None, "A .cube file for sRGB or Rec. 709. By default, teal and orange."
    ] = None,
) -> Built:
    header, rows = _read(file) if file else ({"LUT_3D_SIZE": [17]}, _teal_and_orange(_identity(17)))
    length, side = (int(header.get(key, [0])[0]) for key in LARGEST)
    curves = rows[:length] if length else _identity(2)[[0, -1]]
    if length > LONGEST_CURVE:
        places = np.linspace(0, length - 1, LONGEST_CURVE)
        curves = np.stack([np.interp(places, range(length), each) for each in curves.T], -1)
    table = (rows[length:] if side else _identity(2)).reshape(*[side or 2] * 3, 3)
    values: dict[str, object] = {
        "curves": Texture(curves[None].astype(np.float32), "clamp", "linear"),
        "table": Texture(table.astype(np.float32), "clamp", "linear", kind="volume"),
    }
    domain = header.get("DOMAIN_MIN", [0.0] * 3), header.get("DOMAIN_MAX", [1.0] * 3)
    for name, kind, is_first in (("curves", "1D", length), ("table", "3D", not length)):
        ends = header.get(f"LUT_{kind}_INPUT_RANGE") or (domain if is_first else (0.0, 1.0))
        low, high = (np.broadcast_to(end, 3) for end in ends)
        if file and (low >= high).any():
            raise MarchlineError("A table's range must rise.", Position(file.path))
        values |= {f"{name}Low": tuple(low), f"{name}High": tuple(high)}
    return Built(values=values)


def _read(file: File) -> tuple[dict[str, list[float]], NDArray[np.float64]]:
    header: dict[str, list[float]] = {}
    rows = array("d")  # a list of lists would take six times the memory
    length = side = 0
    for number, line in enumerate(io.StringIO(decoded(file.data, "replace"), newline=None), 1):
        words = line.partition("#")[0].split()
        key = words.pop(0).upper() if words and words[0][0].isalpha() else ""
        if key in COUNTS or (words and not key):
            try:
                numbers = [float(word) for word in words]
            except ValueError:
                numbers = []
            if len(numbers) != COUNTS.get(key, 3) or not abs(sum(numbers)) < 1e30:
                cause = f"Expected {COUNTS.get(key, 3)} number(s) on this line of a .cube file."
                raise MarchlineError(cause, Position(file.path, number))
            if key in LARGEST and not (2 <= numbers[0] <= LARGEST[key] and numbers[0].is_integer()):
                cause = f"{key} must be a whole number from 2 to {LARGEST[key]}."
                raise MarchlineError(cause, Position(file.path, number))
            if key:
                header[key] = numbers
                length, side = (int(header.get(size, [0])[0]) for size in LARGEST)
            else:
                rows.extend(numbers)
                if len(rows) > 3 * (length + side**3):
                    break
    if not length and not side:
        cause = "A .cube file needs LUT_3D_SIZE or LUT_1D_SIZE before its rows."
        raise MarchlineError(cause, Position(file.path))
    wanted, found = length + side**3, len(rows) // 3
    if found != wanted:
        count = f"{found:,}" if found < wanted else "more"
        cause = f"This table's size calls for {wanted:,} rows, and it has {count}."
        raise MarchlineError(cause, Position(file.path))
    return header, np.reshape(rows, (-1, 3))


def _identity(side: int) -> NDArray[np.float64]:
    """In a file's order: red changes fastest."""
    return np.indices([side] * 3).reshape(3, -1).T[:, ::-1] / (side - 1)


def _teal_and_orange(colors: NDArray[np.float64]) -> NDArray[np.float64]:
    level = colors @ np.array([[0.2126], [0.7152], [0.0722]])
    warmth = 8 * level * (1 - level) * (level - 0.5)
    return colors + warmth * [0.22, -0.02, -0.2] + 0.8 * colors * (1 - colors) * (colors - 0.5)


def marchline_filters() -> list[Filter]:
    return [Filter("lut", "lut.glsl", build=build)]
