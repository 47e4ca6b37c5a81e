"""The files that a timeline was made from, for an archive's source/ folder."""

import functools
import posixpath
import re
from collections.abc import Sequence
from pathlib import Path

from marchline.files import decoded
from marchline.pack import Files
from marchline.plugin import BUNDLED
from marchline.timeline import Timeline
from marchline.timeline.shaders import SUFFIXES


def source_files(timeline: Timeline, plugins: Sequence[Path]) -> Files:
    """The bytes that were loaded, but for the music, which travels decoded, and its stems."""
    roots = list(dict.fromkeys(f.resolve() for f in (timeline.path.parent, *plugins, BUNDLED)))

    @functools.cache
    def place(path: Path) -> str:
        """One that keeps a file's neighbours and hides where it was."""
        path = path.resolve()
        if not any(map(path.is_relative_to, roots)):
            roots.append(path.parent)
        number = roots.index(root := next(filter(path.is_relative_to, roots)))
        return Path(f"elsewhere/{number}" if number else "", path.relative_to(root)).as_posix()

    sounds = {
        each.path.resolve() for each in (timeline.music, *timeline.parts.stems.values()) if each
    }
    files = {}
    for file in timeline.inputs:
        if file.path.resolve() in sounds:
            continue
        copy, data = place(file.path), file.read()
        if file.path.suffix.lower() in (".yaml", ".yml", *SUFFIXES):
            for name in sorted(timeline.inputs.absolute_names, key=len, reverse=True):
                way = posixpath.relpath(f"/{place(Path(name))}", posixpath.dirname(f"/{copy}"))
                data = _renamed(data, name, way)
        files[copy] = data
    return files


def _renamed(data: bytes, name: str, new: str) -> bytes:
    """A text file with an absolute path replaced, however its slashes were written."""
    text, pattern = decoded(data, "replace"), r"[/\\]+".join(map(re.escape, name.split("/")))
    changed = re.sub(pattern, lambda _: new, text)
    return data if changed == text else changed.encode()
