"""Just enough of GLSL's grammar to find top-level declarations and to rename them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
DIRECTIVE = re.compile(r"^[ \t]*#(?:\\\n|[^\n])*", re.MULTILINE)
MACRO = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)(.*)", re.MULTILINE)
TOKEN = re.compile(r"[A-Za-z_]\w*|\.?\d(?:[eE][-+]|[\w.])*|\S")
PLAIN_TYPE = re.compile(r"float|u?int|bool|[iub]?vec[234]|mat[234](x[234])?")
BRACKET = re.compile(r"[][(){}]")
NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


class Token(NamedTuple):
    text: str
    offset: int


@dataclass
class Declarator:
    """One name that a statement declares, with the text of its `[size]` and `= initialiser`."""

    name: str
    size: str = ""
    initialiser: str = ""


@dataclass
class Statement:
    """A top-level declaration of variables, a struct or a function."""

    start: int
    end: int = 0
    qualifiers: list[str] = field(default_factory=list)  # the type is the last of them
    declarators: list[Declarator] = field(default_factory=list)
    is_function: bool = False


def blank(pattern: re.Pattern[str], text: str) -> str:
    """Overwrite each match with spaces, so that the rest keeps its line and column."""
    return pattern.sub(
        lambda match: "\n".join(" " * len(line) for line in match[0].split("\n")), text
    )


def tokenise(code: str) -> list[Token]:
    return [Token(match[0], match.start()) for match in TOKEN.finditer(code)]


def closing(code: str, start: int) -> int:
    """Just past the bracket that closes the one at `start`; or the end, if none does."""
    depth = 0
    for bracket in BRACKET.finditer(code, start):
        depth += NESTING[bracket[0]]
        if depth == 0:
            return bracket.end()
    return len(code)


def statements(code: str) -> Iterator[Statement]:
    """The top-level statements of comment-free code. Bad syntax is left for the driver to name."""
    pending: list[Token] = []
    for token in _grouped(blank(DIRECTIVE, code)):
        has_body = token.text[0] == "{" and bool(pending) and pending[-1].text[0] == "("
        if token.text != ";" and not has_body:
            pending.append(token)
        elif pending:
            yield _statement(pending, token.offset + len(token.text))
            pending = []


def _grouped(code: str) -> Iterator[Token]:
    """Top-level tokens, where each bracketed group counts as one."""
    depth = start = 0
    for text, offset in tokenise(code):
        if depth == 0:
            start = offset
        depth = max(depth + NESTING.get(text, 0), 0)
        if depth == 0:
            yield Token(code[start : offset + len(text)], start)


def _statement(tokens: list[Token], end: int) -> Statement:
    statement = Statement(tokens[0].offset, end)
    clauses: list[list[str]] = [[]]
    for text, _ in tokens:
        if text == ",":
            clauses.append([])
        else:
            clauses[-1].append(text)
    for clause in clauses:
        split = clause.index("=") if "=" in clause else len(clause)
        head, initialiser = clause[:split], " ".join(clause[split + 1 :])
        names = [text for text in head if text.isidentifier()]
        if not names or names[0] == "precision":
            continue
        statement.qualifiers = statement.qualifiers or names[:-1]
        statement.is_function = head[-1][0] == "("
        size = next((text[1:-1].strip() for text in head if text[0] == "["), "")
        if "struct" in names[:-2]:  # both a type and a variable of it
            statement.declarators.append(Declarator(names[-2]))
        statement.declarators.append(Declarator(names[-1], size, initialiser))
    return statement


def rename(code: str, names: Iterable[str], prefix: str) -> str:
    """Prefix the names wherever they are not a field or a swizzle."""
    names = set(names)
    tokens = tokenise(code)
    texts = ["", *(token.text for token in tokens), ""]
    pieces, copied, in_struct = [], 0, False
    for (text, offset), before, after in zip(tokens, texts, texts[2:], strict=False):
        in_struct = text == "struct" or (in_struct and text != "}")
        is_field = before == "." or (in_struct and after in (";", ",", "["))
        if text in names and not is_field:
            pieces += [code[copied:offset], prefix]
            copied = offset
    return "".join([*pieces, code[copied:]])
