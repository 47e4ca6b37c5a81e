"""Noticing saves, and replacing a file without losing anything."""

import codecs
import contextlib
import json
import os
import shutil
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from marchline.errors import MarchlineError
from marchline.files import whole_file, writing

Stamp: TypeAlias = tuple[int, int, int, int] | None  # size first; None for a missing file
SETTLED = 0.01  # seconds without a change, after which a save counts as complete
SETTLED_EMPTY = 0.5  # longer for a file that is empty or gone, as it is halfway through a save


def stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


class Watcher:
    """Polls by name, since a watch on a file goes deaf when an atomic save replaces it."""

    def __init__(self) -> None:
        self._read: dict[Path, Stamp] = {}  # as they were just before the last load
        self._seen: dict[Path, Stamp] = {}
        self._settles = 0.0

    @property
    def is_settling(self) -> bool:
        return self._seen != self._read

    def watch(self, paths: Iterable[Path]) -> None:
        """Call this after a load. A file that was saved during the load still counts as saved."""
        self._read = {
            path: self._seen[path] if path in self._seen else stamp(path) for path in paths
        }
        self._seen = self._read

    def accept(self, path: Path, data: bytes) -> None:
        """Do not count it as a save that a file now holds these bytes."""
        own = {each: stamp(each) for each in self._read if each in (path, path.resolve())}
        with contextlib.suppress(OSError):
            if path.read_bytes() == data:
                self._read = self._seen = self._read | own

    def look(self) -> None:
        seen = {path: stamp(path) for path in self._read}
        if seen != self._seen:
            changed = [now for path, now in seen.items() if now != self._read[path]]
            is_whole = all(now and now[0] for now in changed)
            self._seen = seen
            self._settles = time.monotonic() + (SETTLED if is_whole else SETTLED_EMPTY)

    def saved(self) -> bool:
        self.look()
        return self.is_settling and time.monotonic() >= self._settles


def encoded_like(text: str, original: bytes) -> bytes:
    """In the encoding that some other text was read in."""
    if original.startswith(codecs.BOM_UTF16_BE):  # Python would write its own byte order
        return codecs.BOM_UTF16_BE + text.encode("utf-16-be")
    return text.encode(json.detect_encoding(original))


def swap(path: Path, expected: bytes | None, data: bytes) -> None:
    """Replace a file's contents in one step, if they are as expected. None expects no file."""
    with writing(path):
        real = path.resolve()  # so that a link stays a link
        if real.exists() and not (os.access(real, os.W_OK) and real.stat().st_mode & 0o222):
            raise MarchlineError(f"{path.name} is read-only.")
        with whole_file(real) as file:
            if real.exists():
                if hasattr(os, "chown"):
                    with contextlib.suppress(PermissionError):
                        os.chown(file.name, real.stat().st_uid, real.stat().st_gid)
                shutil.copymode(real, file.name)
            file.write(data)
            # The slow part comes first, to leave the least time between the look and the swap.
            file.flush()
            os.fsync(file.fileno())
            if (real.read_bytes() if real.exists() else None) != expected:
                raise MarchlineError(f"{path.name} has been saved since, and was left as it is.")
