"""The library's parts, which authors include by name."""

from pathlib import Path

from marchline.glsl.tokens import COMMENT, blank, statements

LIBRARY = Path(__file__).parent / "library"


def library_parts() -> dict[str, Path]:
    return {path.stem: path for path in sorted(LIBRARY.glob("*.glsl"))}


def part_that_declares(name: str) -> str | None:
    for part, path in library_parts().items():
        for statement in statements(blank(COMMENT, path.read_text("utf-8"))):
            if any(declarator.name == name for declarator in statement.declarators):
                return part
    return None
