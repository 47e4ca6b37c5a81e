"""Users' files: read within a limit, never half written, and never replaced unasked."""

import json
import os
import secrets
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from errno import EACCES
from pathlib import Path
from typing import BinaryIO

from marchline.errors import MarchlineError, Position
from marchline.inputs import current, depend_on

MAX_TEXT_BYTES = 2**20
RENAME_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6)  # seconds


def read_file(path: Path, limit: int, named_at: Position | None = None) -> bytes:
    """The bytes of a user's file, of at most `limit`. Errors point to where it was named.

    During a load the file becomes one of the timeline's inputs, and is read only once.
    """
    current().sought.add(path)
    try:
        if path.exists() and not path.is_file():  # a pipe or a device might never end
            raise MarchlineError(f"{path} is not a file.", named_at)
        if path.stat().st_size > limit:
            raise MarchlineError(f"{path} is larger than {limit / 2**20:g} MB.", named_at)
        file = depend_on(path)
        if file.data is None:
            file.data = path.read_bytes()
        return file.data
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise MarchlineError(f"Cannot read {path}: {cause}.", named_at) from None


def read_text(path: Path, named_at: Position | None = None, limit: int = MAX_TEXT_BYTES) -> str:
    """For files in which a stray byte, say in a comment, does no harm."""
    return decoded(read_file(path, limit, named_at), errors="replace")


def decoded(data: bytes, errors: str = "strict") -> str:
    """UTF-8, 16 or 32, with or without a byte-order mark."""
    return data.decode(json.detect_encoding(data), errors)


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """A file that takes its name once it is on the disk in full."""
    partial = path.with_name(f"{path.name[:100]}.{secrets.token_hex(4)}.partial")
    file = partial.open("xb")
    try:
        with file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        rename(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def rename(source: Path, target: Path) -> Path:
    """Windows refuses while either is open, as a new file briefly is in a virus scanner."""
    if sys.platform == "win32":
        for pause in RENAME_PAUSES:
            try:
                return source.replace(target)
            except PermissionError:
                time.sleep(pause)
        raise PermissionError(EACCES, "it is read-only, or open in another program", str(target))
    return source.replace(target)


def check_replaceable(paths: Iterable[Path], overwrite: bool, inputs: Iterable[Path]) -> None:
    """Refuse to replace an input, or without `overwrite`, anything."""
    # By identity, since a file can have many names: through links, or in another letter case.
    precious = {_identity(path) for path in inputs if path.exists()}
    for path in filter(os.path.lexists, paths):
        if not path.is_file():
            raise MarchlineError(f"{path} is in the way, and is not a file.")
        if _identity(path) in precious:
            raise MarchlineError(f"The timeline reads {path}. Choose another name for the output.")
        if not overwrite:
            raise MarchlineError(f"{path} exists. Add --overwrite to replace it.")


def _identity(path: Path) -> object:
    status = path.stat()
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns the system's refusals into a message about the output."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        if not os.path.isdir(path.parent):  # noqa: PTH112 (Path.is_dir can itself be refused)
            cause = f"there is no folder {path.parent}"
        raise MarchlineError(f"Cannot write {path}: {cause}.") from None
