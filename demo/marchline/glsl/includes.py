"""Finds what `#include` names: a part of the library, or an author's own file."""

import os
from pathlib import Path

from marchline.errors import MarchlineError, Position, did_you_mean
from marchline.glsl.parts import library_parts
from marchline.inputs import locate


def find_include(name: str, origin: Position) -> Path:
    """A bare name is the library's. A file name is the author's if it exists."""
    if name.replace("\\", "/").startswith("//"):  # Windows would connect to it
        raise MarchlineError(f'"{name}" is on a network. Only local files can be included.', origin)
    beside = locate(origin.file.parent, name)
    # Path.is_file would raise for a name that is too long, or in a forbidden folder.
    if beside.suffix and os.path.isfile(beside) and beside != origin.file:  # noqa: PTH113
        return beside
    library = library_parts()
    if found := library.get(name.lower().removesuffix(".glsl")):
        return found
    if beside == origin.file:
        raise MarchlineError("A file cannot include itself.", origin)
    known = [*library, *(path.name for path in origin.file.parent.glob("*.glsl"))]
    raise MarchlineError(
        f'"{name}" is neither in the library nor beside this file.{did_you_mean(name, known)}',
        origin,
    )
