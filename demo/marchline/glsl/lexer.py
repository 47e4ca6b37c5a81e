"""An author's text as the preprocessor's tokens, and those tokens as code again."""

import bisect
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from marchline.errors import MarchlineError, Position
from marchline.glsl.source import Source
from marchline.glsl.tokens import NESTING

MAX_NESTING = 100
MAX_CHAIN = 10_000  # tokens in one expression, outside its brackets. Mesa crashes on a long one.
LINE_END = re.compile(r"\r\n?")
# The groups have pcpp's names for its types. Text pasted from the web brings odd spaces,
# and some programs end a file with NUL or Ctrl-Z.
LEXEME = re.compile(
    r"""(?P<CPP_WS>\n|(?:[^\S\n]|[\x00\x1a\u200b-\u200f\u2060\ufeff])+|\\[ \t]+\n)
    |(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))
    |(?P<CPP_ID>[^\W\d]\w*)
    |(?P<CPP_INTEGER>0[xX]\w*|\.?\d(?:[eE][-+]\d|[\w.])*)
    |(?P<CPP_STRING>"[^"\n]*")
    |(?P<CPP_DPOUND>\#\#)
    |(?P<operator><<=?|>>=?|\+\+|--|&&|\|\||\^\^|[-+*/%&|^<>=!]=|.)""",
    re.VERBOSE | re.DOTALL,
)


@dataclass(eq=False)
class Lexeme:
    """A token as pcpp knows it. A comment is a space that remembers its text."""

    type: str
    value: str
    source: Path
    lineno: int
    comment: str = ""

    def __copy__(self) -> "Lexeme":  # pcpp copies many, and the general way is slow
        twin = Lexeme.__new__(Lexeme)
        twin.__dict__.update(self.__dict__)
        return twin

    @property
    def position(self) -> Position:
        return Position(self.source, self.lineno)


class Pragma(NamedTuple):
    words: tuple[str, ...]  # those after "#pragma"
    position: Position


class Code(NamedTuple):
    source: Source
    comments: dict[int, str]  # by the offset at which the code before each, on its line, ends


def lex(text: str, file: Path) -> Iterator[Lexeme]:
    """A backslash at the very end of a line joins the next to it, even in a comment or a name."""
    text = LINE_END.sub("\n", text)
    line_starts = [0]
    for line in text.split("\n"):
        line_starts.append(line_starts[-1] + len(line) + (-1 if line.endswith("\\") else 1))
    for match in LEXEME.finditer(text.replace("\\\n", "")):
        kind, value = match.lastgroup or "", match[0]
        number = bisect.bisect_right(line_starts, match.start())
        if kind == "comment":
            yield Lexeme("CPP_WS", " ", file, number, value)
        elif kind == "CPP_WS" and value != "\n":
            yield Lexeme(kind, " " * len(value), file, number)
        else:
            yield Lexeme(kind, value, file, number)


def assemble(lexemes: Iterable[Lexeme]) -> Code:
    """One line for each line of a file that gave any code."""
    pieces: list[str] = []
    origins: list[Position] = []
    comments: dict[int, str] = {}
    length, chains = 0, [0]  # the tokens of each open bracket's expression so far
    last, gap, line_ended = None, "", True
    for lexeme in lexemes:
        value = lexeme.value
        if lexeme.type == "CPP_WS":
            if lexeme.comment and not line_ended:
                comments.setdefault(length, lexeme.comment)
            line_ended |= value == "\n"
            gap += " " if value == "\n" else value
            continue
        if not last or lexeme.lineno != last.lineno or lexeme.source is not last.source:
            origins.append(lexeme.position)
            gap = "\n" if last else ""
        elif not gap and _would_fuse(last.value, value):
            gap = " "  # from a macro, "-" and "-1" are not "--1"
        _count(chains, value, origins[-1])
        if not value.isascii() or value[0] in '#"\\`':
            stray = next((each for each in value if not each.isascii()), value[0])
            rule = "at the start of a line" if stray == "#" else "in comments"
            raise MarchlineError(f'GLSL allows "{stray}" only {rule}.', origins[-1])
        pieces += gap, value
        length += len(gap) + len(value)
        last, gap, line_ended = lexeme, "", False
    return Code(
        Source(tuple("".join(pieces).split("\n")) if last else (), tuple(origins)), comments
    )


def _count(chains: list[int], token: str, position: Position) -> None:
    step = NESTING.get(token, 0)
    if step > 0:
        chains.append(0)
    elif step < 0 and len(chains) > 1:
        chains.pop()
    chains[-1] = 0 if token in (",", ";", "}") else chains[-1] + 1
    if len(chains) > MAX_NESTING + 1:
        raise MarchlineError(f"Brackets are nested more than {MAX_NESTING} deep.", position)
    if chains[-1] > MAX_CHAIN:
        raise MarchlineError(f"An expression has over {MAX_CHAIN:,} tokens. Split it.", position)


def _would_fuse(left: str, right: str) -> bool:
    first = LEXEME.match(left + right)
    return first is not None and first.end() > len(left)
