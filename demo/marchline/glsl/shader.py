"""An author's GLSL file, and what it declares."""

import bisect
import functools
import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from marchline.errors import MarchlineError, Position
from marchline.files import read_text
from marchline.glsl.includes import expand
from marchline.glsl.rewrite import bake
from marchline.glsl.source import Source
from marchline.glsl.tokens import COMMENT, MACRO, NESTING, blank, rename, statements, tokenise
from marchline.glsl.uniforms import Uniform, Values, read_uniform

LEADING_COMMENTS = re.compile(r"(?:\s*(?://[^\n]*|/\*.*?\*/))*", re.DOTALL)
COMMENT_MARKS = re.compile(r"^[ \t]*(?://+|/\*+|\*(?!/))|\*+/", re.MULTILINE)
DEFAULTS_START = re.compile(r"^[ \t]*(?:camera|look):", re.MULTILINE)
MAX_NESTING = 100


@dataclass(frozen=True)
class Shader:
    """Shaders with the same code from the same places are equal, so they share programs."""

    path: Path
    code: Source = field(repr=False)  # includes in place, comments blanked
    summary: str = field(compare=False)  # the prose of the leading comment
    defaults: str = field(compare=False)  # its YAML, at the file's own lines and columns
    uniforms: Mapping[str, Uniform] = field(compare=False, repr=False)
    functions: frozenset[str] = field(compare=False, repr=False)
    names: frozenset[str] = field(compare=False, repr=False)  # everything declared at top level
    files: tuple[Path, ...] = field(compare=False)  # itself and its includes

    def __hash__(self) -> int:
        return hash((self.path, len(self.code.lines)))  # cheap, since every frame looks it up

    @functools.cached_property
    def parameters(self) -> dict[str, Uniform]:
        """The initialised uniforms. The clock or a Python plugin fills the others."""
        return {name: u for name, u in self.uniforms.items() if u.default is not None}

    def source(self, namespace: int | None = None, constants: Values | None = None) -> Source:
        """The code to compile, with some uniforms baked in and its names prefixed `fxN_`."""
        literals = {name: self.uniforms[name].literal(v) for name, v in (constants or {}).items()}
        text = bake(self.code.text, literals)
        if namespace is not None:
            text = rename(text, self.names, f"fx{namespace}_")
        return Source(tuple(text.split("\n")), self.code.origins)


def read_shader(path: Path, named_at: Position | None = None) -> Shader:
    return parse_shader(read_text(path, named_at), path)


def read_code(path: Path) -> Source:
    """Just a shader's `code`, which is much quicker than finding what it declares."""
    whole = expand(read_text(path), path, {})
    return Source(tuple(blank(COMMENT, whole.text).split("\n")), whole.origins)


def parse_shader(text: str, path: Path) -> Shader:
    files: dict[Path, None] = {}
    whole = expand(text, path, files)
    return _parse(whole, text, path, tuple(files))


@functools.lru_cache(maxsize=512)
def _parse(whole: Source, text: str, path: Path, files: tuple[Path, ...]) -> Shader:
    """Cached by content, so that reloading a timeline parses only what was edited."""
    commented = whole.text
    code = blank(COMMENT, commented)
    line_starts = list(itertools.accumulate((len(line) + 1 for line in whole.lines), initial=0))

    def line_at(offset: int) -> int:
        return bisect.bisect_right(line_starts, offset) - 1

    depth = 0
    for token in tokenise(code):
        depth += NESTING.get(token.text, 0)
        if depth > MAX_NESTING or not token.text.isascii():
            cause = f"Brackets are nested more than {MAX_NESTING} deep."
            if not token.text.isascii():
                cause = f'GLSL allows "{token.text}" only in comments.'
            raise MarchlineError(cause, whole.origins[line_at(token.offset)])

    constants = dict(MACRO.findall(code))
    names, functions, uniforms = set(constants), set(), {}
    for statement in statements(code):
        for declarator in statement.declarators:
            names.add(declarator.name)
            if statement.is_function:
                functions.add(declarator.name)
            elif "const" in statement.qualifiers:
                constants[declarator.name] = declarator.initialiser
            elif "uniform" in statement.qualifiers:
                rest = commented[statement.end : line_starts[line_at(statement.end) + 1]]
                uniforms[declarator.name] = read_uniform(
                    declarator,
                    statement.qualifiers[-1],
                    comment[0].strip("/*") if (comment := COMMENT.search(rest)) else "",
                    whole.origins[line_at(statement.start)],
                    constants,
                )
    return Shader(
        path,
        Source(tuple(code.split("\n")), whole.origins),
        *_read_header(re.sub(r"\r\n?", "\n", text)),
        uniforms,
        frozenset(functions),
        frozenset(names),
        files,
    )


@functools.cache
def settings(name: str) -> Shader:
    """The engine's own declarations of a timeline section, such as `look`."""
    return read_shader(Path(__file__).parent / "settings" / f"{name}.glsl")


def _read_header(text: str) -> tuple[str, str]:
    """Split the leading comment into prose and the YAML that follows it, up to an empty line."""
    leading = LEADING_COMMENTS.match(text)
    header = blank(COMMENT_MARKS, leading[0] if leading else "")
    start = DEFAULTS_START.search(header)
    prose = header[: start.start()] if start else header
    summary = " ".join(prose.strip().split("\n\n")[0].split())
    if not start:
        return summary, ""
    return summary, "\n" * prose.count("\n") + header[start.start() :].split("\n\n")[0]
