"""The files that a timeline was made from, noted as they are read.

A recording's fingerprint, `pack`, clusters and the editor's reloading all follow from this one
list. A file joins it by being read during a load, with `files.read_file` or `files.read_text`.
"""

import hashlib
import io
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property, reduce
from pathlib import Path
from typing import BinaryIO

from marchline.errors import MarchlineError

ENGINE = Path(__file__).parent


@dataclass(eq=False)
class Input:
    """One file. Music may be too large to hold, so there the first digest fixes the contents."""

    path: Path  # absolute, with its links unresolved
    data: bytes | None = field(default=None, repr=False)

    @cached_property
    def digest(self) -> str:
        with self.open() as file:
            return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]

    def open(self) -> BinaryIO:
        try:
            return self.path.open("rb") if self.data is None else io.BytesIO(self.data)
        except OSError as error:
            raise MarchlineError(f"Cannot read {self.path}: {error.strerror}.") from None

    def read(self) -> bytes:
        """The bytes that were loaded, whatever has been saved since."""
        with self.open() as file:
            data = file.read()
        if Input(self.path, data).digest != self.digest:
            raise MarchlineError(f"{self.path} changed while it was in use. Try again.")
        return data


@dataclass(eq=False)
class Inputs:
    """Iterates over the files in the order in which they were first read."""

    own: dict[Path, Input] = field(default_factory=dict)
    plugins: list["Inputs"] = field(default_factory=list)  # which grow as their Python runs
    sought: set[Path] = field(default_factory=set)  # looked for, whether or not they were read
    absolute_names: set[str] = field(default_factory=set)

    def __iter__(self) -> Iterator[Input]:
        yield from list(self.own.values())
        for plugin in self.plugins:
            yield from plugin

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(dict.fromkeys(file.path.resolve() for file in self))

    def add(self, path: Path) -> Input:
        path = path.absolute()
        return self.own.setdefault(path, Input(path))


_current: ContextVar[Inputs | None] = ContextVar("inputs", default=None)
_moved: ContextVar[Mapping[str, Path] | None] = ContextVar("moved", default=None)


@contextmanager
def collecting(inputs: Inputs) -> Iterator[Inputs]:
    token = _current.set(inputs)
    try:
        yield inputs
    finally:
        _current.reset(token)


def current() -> Inputs:
    """Those of the load in progress. Outside one, nothing is kept."""
    return _current.get() or Inputs()


def depend_on(path: Path) -> Input:
    """Make a file an input of the load in progress."""
    return (Inputs() if is_engine(path) else current()).add(path)


def is_engine(path: Path) -> bool:
    """The engine's own files are no inputs, since its version stands for them."""
    return path.is_relative_to(ENGINE) and not path.is_relative_to(ENGINE / "_bundled")


def locate(folder: Path, name: str) -> Path:
    """The file that a name in a timeline or a shader stands for, with either kind of slash."""
    name = name.replace("\\", "/")
    if Path(name).is_absolute():
        current().absolute_names.add(name)
        return (_moved.get() or {}).get(name) or folder / name
    return reduce(_entry, Path(name).parts, folder)


def _entry(folder: Path, name: str) -> Path:
    """Windows and macOS overlook letter case, and macOS how an accent is stored. So that their
    users' demos play anywhere, so does this, unless that leaves a choice."""

    def folded(text: str) -> str:
        return unicodedata.normalize("NFC", text.casefold())

    with suppress(OSError, ValueError):
        if not (folder / name).exists():
            (only,) = (path for path in folder.iterdir() if folded(path.name) == folded(name))
            return only
    return folder / name


@contextmanager
def moved(places: Mapping[str, Path]) -> Iterator[None]:
    """On a cluster's worker, absolute names stand for the copies that it was sent."""
    token = _moved.set(places)
    try:
        yield
    finally:
        _moved.reset(token)
