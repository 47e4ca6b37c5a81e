"""Files that are slow to make, kept between runs.

An entry is one file, KIND/marchline-KEY-CHECKSUM.SUFFIX. The name tells it from the user's own
files, which may share the folder, and the checksum tells whether it is still what was written.
"""

import contextlib
import functools
import hashlib
import os
import re
import secrets
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path

import platformdirs

from marchline.errors import MarchlineError
from marchline.files import rename

LIMIT = 4 * 2**30  # bytes; an hour of music takes about a quarter of it
ENTRY = re.compile(r"marchline-[0-9a-f]{32}-[0-9a-f]{8}(\.\w+)+")

# The entries that this process has made or checked, with their sizes.
_in_use: dict[tuple[Path, str], tuple[Path, int]] = {}
_scratch = functools.cache(functools.partial(tempfile.TemporaryDirectory, prefix="marchline-"))


def cached(kind: str, key: str, suffix: str, make: Callable[[Path], object]) -> Path:
    """The file for a key. If it is missing or damaged, `make` writes it to the path it is given.

    The key is any text that names all that the contents depend on, the maker's version included.
    Where the cache cannot be written, the file lasts as long as the process.
    """
    root = Path(os.environ.get("MARCHLINE_CACHE") or platformdirs.user_cache_dir("marchline"))
    stem = "marchline-" + hashlib.sha256(f"{kind}/{key}{suffix}".encode()).hexdigest()[:32]
    with contextlib.suppress(KeyError, OSError):
        entry, size = _in_use[root, stem]
        if entry.stat().st_size == size:
            return entry
    try:
        entry = _find(root / kind, stem, suffix) or _make(root / kind, stem, suffix, make)
    except OSError:
        try:
            entry = _make(Path(_scratch().name), stem, suffix, make)
        except OSError as error:
            raise MarchlineError(
                f"There is nowhere to cache the {kind}: {error.strerror or error}. "
                "Set MARCHLINE_CACHE to a folder with room."
            ) from None
    _in_use[root, stem] = entry, entry.stat().st_size
    with contextlib.suppress(OSError):  # another process may be trimming too
        _trim(root)
    return entry


def _find(folder: Path, stem: str, suffix: str) -> Path | None:
    for entry in folder.glob(f"{stem}-????????{suffix}"):
        if entry.name == f"{stem}-{_checksum(entry)}{suffix}":
            with contextlib.suppress(OSError):  # a read-only cache is still of use
                os.utime(entry)
            return entry
        entry.unlink()
    return None


def _make(folder: Path, stem: str, suffix: str, make: Callable[[Path], object]) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    # It ends in the suffix, since some libraries choose their format by that.
    partial = folder / f"{stem}-{secrets.token_hex(4)}.partial{suffix}"
    partial.touch(exist_ok=False)
    try:
        make(partial)
        entry = folder / f"{stem}-{_checksum(partial)}{suffix}"
        # Another process may have made the same meanwhile, and Windows cannot replace an open file.
        return _find(folder, stem, suffix) or rename(partial, entry)
    finally:
        partial.unlink(missing_ok=True)


def _checksum(path: Path) -> str:
    crc = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            crc = zlib.crc32(block, crc)
    return f"{crc:08x}"


def _trim(root: Path) -> None:
    """Remove the least recently used entries past the limit, but none that this process uses."""
    entries = {
        path: path.stat()
        for path in root.glob("*/marchline-*")
        if ENTRY.fullmatch(path.name) and path.is_file()
    }
    in_use = {entry for entry, _ in _in_use.values()}
    total = 0
    for path in sorted(entries, key=lambda path: entries[path].st_mtime_ns, reverse=True):
        total += entries[path].st_size
        if total > LIMIT and path not in in_use:
            path.unlink()
