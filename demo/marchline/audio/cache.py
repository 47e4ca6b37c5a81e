"""Files that are slow to make, kept between runs."""

import contextlib
import functools
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import platformdirs

from marchline.errors import MarchlineError
from marchline.files import whole_file

LIMIT = 4 * 2**30  # bytes; an hour of music takes about a quarter of it


def cached(key: str, suffix: str, make: Callable[[Path], None]) -> Path:
    """The file for a key, which `make` writes if it is not there yet.

    Where the cache cannot be written, the file lasts as long as the process.
    """
    name = key + suffix
    root = Path(os.environ.get("MARCHLINE_CACHE") or platformdirs.user_cache_dir("marchline"))
    with contextlib.suppress(OSError):
        if name not in _uncached:
            return _find_or_make(root / "music" / name, make)
    try:
        _uncached.add(name)
        return _find_or_make(Path(_scratch().name) / name, make)
    except OSError as error:
        raise MarchlineError(
            f"There is nowhere to put the decoded music: {error.strerror or error}. "
            "Set MARCHLINE_CACHE to a folder with room."
        ) from None


_uncached: set[str] = set()
_scratch = functools.cache(functools.partial(tempfile.TemporaryDirectory, prefix="marchline-"))


def _find_or_make(file: Path, make: Callable[[Path], None]) -> Path:
    if file.is_file():
        with contextlib.suppress(OSError):  # a read-only cache is still of use
            os.utime(file)
        return file
    file.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(file) as partial:
        make(Path(partial.name))
    with contextlib.suppress(OSError):  # another process may be trimming too
        _trim(file)
    return file


def _trim(newest: Path) -> None:
    """Remove the least recently used files past the limit, but none with the newest one's key."""
    stats = {file: file.stat() for file in newest.parent.iterdir()}
    total = 0
    for file in sorted(stats, key=lambda file: stats[file].st_mtime_ns, reverse=True):
        total += stats[file].st_size
        if total > LIMIT and not file.name.startswith(newest.stem):
            file.unlink()
