"""GNU Rocket's project files and exported tracks, with the values that its C library gives."""

import bisect
import ctypes
import math
import re
import struct
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from marchline.errors import MarchlineError, Position
from marchline.files import read_file, read_text
from marchline.timeline.easing import EASES

MAX_BYTES = 32 * 2**20
CURVES = tuple(EASES[name] for name in ("step", "linear", "smooth", "in_quad"))
COUNT, KEY = struct.Struct("<i"), struct.Struct("<ifB")


class TrackKey(NamedTuple):
    row: int
    value: float
    curve: int  # an index into CURVES: the way to the next key


@dataclass(frozen=True, slots=True)
class Track:
    keys: tuple[TrackKey, ...] = ()  # by rising row

    @classmethod
    def of(cls, keys: Iterable[TrackKey]) -> "Track":
        """From keys in any order. Of two on one row, the later counts."""
        return cls(tuple(sorted({key.row: key for key in keys}.values())))

    def at(self, row: float) -> float:
        after = bisect.bisect_right(self.keys, (row, math.inf))
        if after in (0, len(self.keys)):
            return self.keys[max(after - 1, 0)].value if self.keys else 0.0
        start, end = self.keys[after - 1 : after + 1]
        share = CURVES[start.curve]((row - start.row) / (end.row - start.row))
        return start.value + _single(end.value - start.value) * share


@dataclass(frozen=True)
class Rocket:
    path: Path  # a project file, or a folder of exported tracks
    rows_per_beat: float
    tracks: Mapping[str, Track]  # looked up at every frame, so a live mapping can stand here
    base: str | None = None  # how exported files' names start, if the timeline says


def read_tracks(path: Path, base: str | None, named_at: Position) -> dict[str, Track]:
    """The tracks of a project file, or of a folder of files named `<base>_<track>.track`."""
    if not path.is_dir():
        return _read_project(path, named_at)
    stems = {file: file.relative_to(path).as_posix()[: -len(".track")] for file in exported(path)}
    bases = {stem.partition("_")[0] for stem in stems.values()}
    if base is None and len(bases) > 1:
        choices = " or ".join(f'"{name}"' for name in sorted(bases))
        raise MarchlineError(
            f'{path} holds several sets of tracks. Add "base:" {choices}.', named_at
        )
    prefix = f"{next(iter(bases), '') if base is None else base}_"
    tracks = {
        unquote(stem.removeprefix(prefix).replace("-", "%")): _read_exported(file)
        for file, stem in stems.items()
        if stem.startswith(prefix)
    }
    if not tracks:
        raise MarchlineError(f"{path} has no files named like {prefix}name.track.", named_at)
    return tracks


def exported(folder: Path) -> list[Path]:
    # A slash in a track's name puts its file in a folder.
    return sorted(file for depth in range(3) for file in folder.glob("*/" * depth + "*.track"))


def _single(value: float) -> float:
    """Rounded as a C float is."""
    return ctypes.c_float(value).value


def _checked(row: int, value: float, curve: int) -> TrackKey:
    single = _single(value)
    if not (math.isfinite(single) and 0 <= curve < len(CURVES) and abs(row) < 2**31):
        raise ValueError
    return TrackKey(row, single, curve)


def _read_exported(path: Path) -> Track:
    data = read_file(path, MAX_BYTES)
    try:
        if len(data) == COUNT.size + COUNT.unpack_from(data)[0] * KEY.size:
            return Track.of(_checked(*key) for key in KEY.iter_unpack(data[COUNT.size :]))
    except (struct.error, ValueError):
        pass
    raise MarchlineError("This track is truncated or damaged. Export it again.", Position(path))


def _read_project(path: Path, named_at: Position) -> dict[str, Track]:
    from xml.parsers import expat  # a packed demo does without: the system's may not fit its Python

    text = read_text(path, named_at, MAX_BYTES)
    parser = expat.ParserCreate()
    tracks: dict[str, list[TrackKey]] = {}
    elements: list[tuple[str, list[TrackKey]]] = []

    def here() -> Position:
        return Position(path, parser.CurrentLineNumber, parser.CurrentColumnNumber + 1)

    def start(tag: str, attributes: dict[str, str]) -> None:
        keys = tracks.setdefault(attributes.get("name", ""), []) if tag == "track" else []
        if tag == "key":
            try:
                row, value = int(attributes["row"]), float(attributes["value"].replace(",", "."))
                elements[-1][1].append(_checked(row, value, int(attributes["interpolation"])))
            except (KeyError, ValueError):
                raise MarchlineError(
                    "A key needs a whole row, a finite value and an interpolation from 0 to 3.",
                    here(),
                ) from None
        elements.append((tag, keys))

    if declared := re.search(r"<!ENTITY|<!DOCTYPE[^>\[]{0,200}\[", text):
        line = text.count("\n", 0, declared.start()) + 1
        raise MarchlineError("XML entities are not allowed.", Position(path, line, 1))
    parser.StartElementHandler, parser.EndElementHandler = start, lambda _: elements.pop()
    # One editor wrote elements beside the root, so everything goes inside a new one.
    body = re.sub(r"<\?xml[^>]{0,200}>|<!DOCTYPE[^>]{0,200}>", "", text, count=2)
    try:
        parser.Parse(f"<project>{body}</project>", True)
    except expat.ExpatError as error:
        raise MarchlineError(
            f"This Rocket project is truncated or damaged: {expat.ErrorString(error.code)}.",
            Position(path, error.lineno, error.offset + 1),
        ) from None
    if not re.search(r"<(?:sync|tracks|rootElement)\b", body):
        raise MarchlineError(f"{path} is not a Rocket project: it has no tracks.", named_at)
    return {name: Track.of(keys) for name, keys in tracks.items()}
