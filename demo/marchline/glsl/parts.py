"""The library's parts, which authors include by name."""

from pathlib import Path

from marchline.glsl.tokens import COMMENT, blank, statements

LIBRARY = Path(__file__).parent / "library"


def library_parts() -> dict[str, Path]:
    return {path.stem: path for path in sorted(LIBRARY.glob("*.glsl"))}


def part_that_declares(name: str) -> str | None:
    for part, path in library_parts().items():
        for statement in statements(blank(COMMENT, path.read_text("utf-8"))):
            if name in statement.names:
                return part
    return None
