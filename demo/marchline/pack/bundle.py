"""A packed demo as its player reads it: a pickled timeline, and the files that it points to.

Opening one runs its plugins, as starting any program would.
"""

import functools
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, TypeAlias

from marchline.audio import Music
from marchline.plugin.folder import load_file
from marchline.timeline import Timeline

# Within the archive's folder.
SOURCE, RUNTIME = Path("source"), Path("runtime")
TIMELINE, MODULES, MUSIC = (RUNTIME / "demo" / name for name in ("timeline", "modules", "music"))
# What stands in the pickle for a path, for a path that is a string, and for the music.
Stored: TypeAlias = str | tuple[str] | float


class PackedMusic(Music):
    """Already decoded and analysed, so it needs neither PyAV nor a cache."""

    def __init__(self, root: Path, duration: float) -> None:
        super().__init__(root / MUSIC)
        self.duration = duration

    def _stored(self, suffix: str, make: Callable[[Path], None]) -> Path:
        return self.path.with_suffix(suffix)


class Unpacker(pickle.Unpickler):
    """Paths are stored relative to the archive, and the music as its duration."""

    def __init__(self, file: BinaryIO, root: Path) -> None:
        super().__init__(file)
        self._root = root
        self._source = functools.cache((root / SOURCE).joinpath)

    def persistent_load(self, stored: Stored) -> Path | str | Music:
        if isinstance(stored, tuple):
            return str(self._source(*stored))
        return self._source(stored) if isinstance(stored, str) else PackedMusic(self._root, stored)


def open_bundle(root: Path) -> Timeline:
    for name in (root / MODULES).read_text("utf-8").splitlines():
        load_file(root / SOURCE / name)
    with (root / TIMELINE).open("rb") as file:
        timeline: Timeline = Unpacker(file, root).load()
    return timeline


def exercise(timeline: Timeline) -> None:
    """Evaluate the whole demo, so that its plugins import and open all that they will need."""
    moments = min(int(10 * timeline.duration), 1000)
    for seconds in [
        *(shot.start for shot in timeline.shots),
        *(timeline.duration * (index + 1) / moments for index in range(moments)),
    ]:
        timeline.at(seconds)
