"""The engine's own GLSL. The executor needs it too, so this knows nothing of timelines."""

import functools
from collections.abc import Mapping
from pathlib import Path

from marchline.glsl import Source, read_code

FOLDER = Path(__file__).parent


@functools.cache
def engine(name: str) -> Source:
    """One of the engine's own files, such as "post/lens"."""
    return read_code(FOLDER / f"{name}.glsl")


def define(macros: Mapping[str, object]) -> Source:
    """Set macros, replacing any earlier meaning. They are the only GLSL that Python writes."""
    lines = (
        f"#undef {name.partition('(')[0]}\n"
        f"#define {name} {int(value) if isinstance(value, bool) else value}"
        for name, value in macros.items()
    )
    return Source.of("\n".join(lines), Path(__file__))
