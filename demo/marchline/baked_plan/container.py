"""The file: gzip of a 32-bit length, a JSON header of that length, and the bytes of its arrays."""

import gzip
import json
import math
import zlib
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from marchline.errors import MarchlineError

Json: TypeAlias = dict[str, Any]

VERSION = 2
RATE = 60  # frames a second, the same as feedback's steps
BLENDED, HELD = 1, 2  # the kinds of number in a table that moves; those that stay are 0
VERTICES = "#vertices"  # the value that holds a draw's number of vertices


def write(header: Json, data: bytes) -> bytes:
    """Programs share most of their lines, from too far apart for gzip, so each is stored once."""
    lines: dict[str, int] = {}

    def steps(text: str) -> list[int]:
        numbers = [lines.setdefault(line, len(lines)) for line in text.split("\n")]
        return list(map(int, np.diff(numbers, prepend=0)))

    programs = [
        {**each, "texts": list(map(steps, each["texts"]))} for each in header["programs"]
    ]  # fmt: skip
    whole = {**header, "version": VERSION, "programs": programs, "lines": list(lines)}
    text = json.dumps(whole, separators=(",", ":"), allow_nan=False).encode()
    return gzip.compress(len(text).to_bytes(4, "little") + text + data, 7, mtime=0)


def read(file: bytes) -> tuple[Json, bytes]:
    try:
        whole = gzip.decompress(file)
        end = 4 + int.from_bytes(whole[:4], "little")
        header = json.loads(whole[4:end])
    except (OSError, EOFError, ValueError, zlib.error):
        raise MarchlineError("The demo's data is damaged. Copy or download it again.") from None
    if (version := header.pop("version", None)) != VERSION:
        raise MarchlineError(f"The demo's data has format {version}, and this reads {VERSION}.")
    lines = header.pop("lines")
    for each in header["programs"]:
        each["texts"] = ["\n".join(lines[n] for n in np.cumsum(steps)) for steps in each["texts"]]
    return header, whole[end:]


def store(data: bytearray, array: NDArray[Any], is_image: bool = False) -> Json:
    """Add an array as planes: the first byte of each number, then the second, and so on.

    An image has planes for each channel, and holds each byte's difference from the one before.
    """
    width = array.itemsize * (array.shape[-1] if is_image else 1)
    planes = np.frombuffer(array.tobytes(), np.uint8).reshape(-1, width).T
    if is_image:
        planes = np.diff(planes, prepend=np.uint8(0))
    entry = {"at": len(data), "shape": array.shape, "type": array.dtype.name}
    data += planes.tobytes()
    return entry


def load(data: bytes, entry: Json, is_image: bool = False) -> NDArray[Any]:
    kind, shape = np.dtype(entry["type"]), entry["shape"]
    width = kind.itemsize * (shape[-1] if is_image else 1)
    size = math.prod(shape) * kind.itemsize
    planes = np.frombuffer(data, np.uint8, size, entry["at"]).reshape(width, -1)
    if is_image:
        planes = np.cumsum(planes, 1, np.uint8)
    return np.frombuffer(planes.T.tobytes(), kind).reshape(shape)


def store_sparse(data: bytearray, array: NDArray[np.float32]) -> Json:
    """Add one that is mostly zeros: its other numbers, and the gaps between their places."""
    places = np.flatnonzero(array)
    gaps = store(data, np.diff(places, prepend=0).astype(np.uint32).view(np.float32))
    return {"shape": array.shape, "gaps": gaps, "numbers": store(data, array.flat[places])}


def load_sparse(data: bytes, entry: Json) -> NDArray[np.float32]:
    array = np.zeros(entry["shape"], np.float32)
    array.reshape(-1)[load(data, entry["gaps"]).view(np.uint32).cumsum()] = load(
        data, entry["numbers"]
    )
    return array
