"""`#include`, for the library and for an author's own files. Each file comes in once."""

import os
import re
from pathlib import Path

from marchline.errors import MarchlineError, Position, did_you_mean
from marchline.files import read_text
from marchline.glsl.parts import library_parts
from marchline.glsl.source import Source
from marchline.glsl.tokens import COMMENT, blank

MAX_DEPTH = 32
INCLUDE = re.compile(r"\s*#\s*include\b\s*(?:[\"<]([^\">]+)[\">])?")
VERSION = re.compile(r"\s*#\s*version\b")


def expand(text: str, path: Path, files: dict[Path, None], depth: int = 0) -> Source:
    """The text with its includes in place. `files` collects everything that was read."""
    files[path.resolve()] = None
    text = re.sub(r"\r\n?", "\n", text)
    parts = []
    code = Source.of(blank(COMMENT, text), path)
    for line, bare, origin in zip(text.split("\n"), code.lines, code.origins, strict=True):
        include = INCLUDE.match(bare)
        if not include:
            # The engine supplies the version.
            parts.append(Source(("" if VERSION.match(bare) else line,), (origin,)))
        elif not include[1]:
            raise MarchlineError('Put the name in quotes, as in #include "shapes".', origin)
        elif depth >= MAX_DEPTH:
            raise MarchlineError(f"Includes are nested more than {MAX_DEPTH} deep.", origin)
        else:
            included = _find(include[1], origin)
            if included.resolve() not in files:
                parts.append(expand(read_text(included, origin), included, files, depth + 1))
            if "/*" in line[include.end() :] and "*/" not in line:
                parts.append(Source(("/*",), (origin,)))
    return Source.join(parts)


def _find(name: str, origin: Position) -> Path:
    """A bare name is the library's. A file name is the author's if it exists."""
    if (relative := name.replace("\\", "/")).startswith("//"):  # Windows would connect to it
        raise MarchlineError(f'"{name}" is on a network. Only local files can be included.', origin)
    beside = origin.file.parent / relative
    library = library_parts()
    # Path.is_file would raise for a name that is too long, or in a forbidden folder.
    if beside.suffix and os.path.isfile(beside) and beside != origin.file:  # noqa: PTH113
        return beside
    if found := library.get(name.lower().removesuffix(".glsl")):
        return found
    known = [*library, *(path.name for path in origin.file.parent.glob("*.glsl"))]
    raise MarchlineError(
        f'"{name}" is neither in the library nor beside this file.{did_you_mean(name, known)}',
        origin,
    )
