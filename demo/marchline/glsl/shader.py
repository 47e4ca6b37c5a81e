"""An author's GLSL file, and what it declares."""

import bisect
import functools
import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from marchline.errors import MarchlineError, Position
from marchline.files import read_text
from marchline.glsl.foreign import refuse_foreign
from marchline.glsl.includes import find_include
from marchline.glsl.lexer import LINE_END, Code, Pragma, assemble, lex
from marchline.glsl.overloads import prefix_names
from marchline.glsl.rewrite import bake
from marchline.glsl.source import Source
from marchline.glsl.tokens import COMMENT, blank, statements
from marchline.glsl.uniforms import Uniform, Values, read_uniform

LEADING_COMMENTS = re.compile(r"(?:\s*(?://[^\n]*|/\*.*?\*/))*", re.DOTALL)
COMMENT_MARKS = re.compile(r"^[ \t]*(?://+|/\*+|\*(?!/))|\*+/", re.MULTILINE)
DEFAULTS_START = re.compile(r"^[ \t]*(?:camera|look):", re.MULTILINE)
INCLUDE = re.compile(r'#include "(.+)"')
DESKTOP = {"__VERSION__": 330, "__FILE__": 0, "GL_core_profile": 1}
WEBGL = {
    **{"__VERSION__": 300, "__FILE__": 0, "GL_ES": 1, "GL_FRAGMENT_PRECISION_HIGH": 1},
    "HW_PERFORMANCE": 1,  # Shadertoy's own
}
WEBGL_ENTRIES = ("mainImage", "mainCubemap")
MAX_REMEMBERED = 2048


class Text(NamedTuple):
    text: str
    path: Path


Includes = dict[tuple[str, Position], Text]  # by the name asked for, and where


@dataclass(frozen=True)
class Shader:
    """Shaders with the same code from the same places are equal, so they share programs."""

    path: Path
    code: Source = field(repr=False)  # preprocessed: no comments, macros or dead branches
    summary: str = field(compare=False)  # the prose of the leading comment
    defaults: str = field(compare=False)  # its YAML, at the file's own lines and columns
    uniforms: Mapping[str, Uniform] = field(compare=False, repr=False)
    functions: frozenset[str] = field(compare=False, repr=False)
    names: frozenset[str] = field(compare=False, repr=False)  # everything declared at top level
    pragmas: tuple[Pragma, ...] = ()

    def __hash__(self) -> int:
        return hash((self.path, len(self.code.lines)))  # cheap, since every frame looks it up

    @functools.cached_property
    def parameters(self) -> dict[str, Uniform]:
        """The initialised uniforms. The clock or a Python plugin fills the others."""
        return {name: u for name, u in self.uniforms.items() if u.default is not None}

    @property
    def is_2d(self) -> bool:
        """Whether it is one of Shadertoy's passes."""
        return not self.functions.isdisjoint(WEBGL_ENTRIES)

    @functools.cached_property
    def has_volume(self) -> bool:
        """An effect may also have a function or a struct of that name for a purpose of its own."""
        declared = re.search(r"\bvolume\s*\([^)]*\bVolume\b", self.code.text)
        return bool(declared) and "Volume" not in self.names

    @functools.cached_property
    def discards(self) -> bool:
        return bool(re.search(r"\bdiscard\b", self.code.text))

    def source(self, namespace: int | None = None, constants: Values | None = None) -> Source:
        """The code to compile, with some uniforms baked in and its names prefixed `fxN_`."""
        literals = {name: self.uniforms[name].literal(v) for name, v in (constants or {}).items()}
        text = bake(self.code.text, literals)
        if namespace is not None:
            text = prefix_names(text, self.names, f"fx{namespace}_")
        return self.code.rewritten(text)


_remembered: dict[tuple[Text, ...], tuple[Shader, Includes]] = {}


def read_shader(path: Path, named_at: Position | None = None, common: Text | None = None) -> Shader:
    return parse_shader(read_text(path, named_at), path, common)


def read_code(path: Path) -> Source:
    """One of the engine's files: includes in place and comments blanked, but macros left alone."""
    return Source.join(_engine_lines(path, set()))


def _engine_lines(path: Path, seen: set[Path]) -> Iterator[Source]:
    seen.add(path.resolve())
    code = Source.of(blank(COMMENT, LINE_END.sub("\n", read_text(path))), path)
    for line, origin in zip(code.lines, code.origins, strict=True):
        if not (include := INCLUDE.match(line)):
            yield Source((line,), (origin,))
        elif (included := find_include(include[1], origin)).resolve() not in seen:
            yield from _engine_lines(included, seen)


def parse_shader(text: str, path: Path, common: Text | None = None) -> Shader:
    """`common` is Shadertoy's Common tab, which goes first.

    Remembered by content, so that reloading a timeline parses only what was edited.
    """
    files = (common, Text(text, path)) if common else (Text(text, path),)
    known = _remembered.pop(files, None)
    if not known or any(_read_include(*key) != file for key, file in known[1].items()):
        try:
            known = _parse(
                files, any(word in file.text for file in files for word in WEBGL_ENTRIES)
            )
        except MarchlineError:
            refuse_foreign(text, path)
            raise
        if "main" in known[0].functions or known[0].functions & {"DE", "sdf"} == {"DE"}:
            refuse_foreign(text, path)
    _remembered[files] = known
    if len(_remembered) > MAX_REMEMBERED:
        _remembered.pop(next(iter(_remembered)), None)
    return known[0]


def _read_include(name: str, origin: Position) -> Text:
    path = find_include(name, origin)
    return Text(read_text(path, origin), path)


def _parse(files: tuple[Text, ...], is_webgl: bool, sure: bool = False) -> tuple[Shader, Includes]:
    includes: Includes = {}
    paths = {file.path.resolve() for file in files}

    def include(name: str, origin: Position) -> Text | None:
        """Each file comes in once."""
        if (path := find_include(name, origin).resolve()) in paths:
            return None
        paths.add(path)
        return includes.setdefault((name, origin), _read_include(name, origin))

    pragmas: list[Pragma] = []
    if is_webgl or any("#" in file.text or "__" in file.text for file in files):
        from marchline.glsl.preprocessor import Preprocessor

        preprocessor = Preprocessor(WEBGL if is_webgl else DESKTOP, include)
        lexemes, pragmas = (preprocessor.run(*file) for file in files), preprocessor.pragmas
    else:
        lexemes = (lex(*file) for file in files)
    code = assemble(itertools.chain.from_iterable(lexemes))
    shader = _describe(code, files[-1], tuple(pragmas))
    if not sure and is_webgl != shader.is_2d:
        return _parse(files, not is_webgl, sure=True)
    return shader, includes


def _describe(code: Code, file: Text, pragmas: tuple[Pragma, ...]) -> Shader:
    source, commented = code.source, list(code.comments)
    line_starts = list(itertools.accumulate((len(line) + 1 for line in source.lines), initial=0))

    def line_at(offset: int) -> int:
        return bisect.bisect_right(line_starts, offset) - 1

    def comment_after(end: int) -> str:
        nearest = commented[(index := bisect.bisect_left(commented, end)) : index + 1]
        is_beside = nearest and line_at(nearest[0]) == line_at(end)
        return code.comments[nearest[0]].partition("\n")[0].strip("/*") if is_beside else ""

    names, functions, uniforms, constants = set(), set(), {}, {}
    for statement in statements(source.text):
        names.update(statement.names)
        for declarator in statement.declarators:
            if statement.is_function:
                functions.add(declarator.name)
            elif "const" in statement.qualifiers:
                constants[declarator.name] = declarator.initialiser
            elif "uniform" in statement.qualifiers:
                uniforms[declarator.name] = read_uniform(
                    declarator,
                    statement.qualifiers[-1],
                    comment_after(statement.end),
                    source.origins[line_at(statement.start)],
                    constants,
                )
    return Shader(
        file.path,
        source,
        *_read_header(LINE_END.sub("\n", file.text)),
        uniforms,
        frozenset(functions),
        frozenset(names),
        pragmas,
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
