"""Just enough of GLSL's grammar to find top-level declarations and to rename them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
DIRECTIVE = re.compile(r"^[ \t]*#(?:\\\n|[^\n])*", re.MULTILINE)
TOKEN = re.compile(r"[A-Za-z_]\w*|\.?\d(?:[eE][-+]|[\w.])*|\S")
PLAIN_TYPE = re.compile(r"float|u?int|bool|[iub]?vec[234]|mat[234](x[234])?")
QUALIFIERS = {"const", "in", "out", "inout", "lowp", "mediump", "highp"}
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
    end: int = 0


@dataclass
class Statement:
    """A top-level declaration of variables, a struct or a function."""

    start: int
    end: int = 0
    qualifiers: list[str] = field(default_factory=list)  # the type is the last of them
    declarators: list[Declarator] = field(default_factory=list)
    parameters: str = ""  # a function's, in their brackets
    body: str = ""  # a function's or a struct's, in its braces
    struct: str = ""  # the name of the type that it defines

    @property
    def is_function(self) -> bool:
        return bool(self.parameters)

    @property
    def names(self) -> list[str]:
        return [*filter(None, [self.struct]), *(each.name for each in self.declarators)]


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
            statement = _statement(pending, token.offset + len(token.text))
            statement.body = token.text if has_body else statement.body
            yield statement
            pending = []


def parameters(brackets: str) -> Iterator[Statement]:
    """Each of a function's parameters, as the declaration of a variable, if it has a name."""
    for clause in _clauses(list(_grouped(f" {brackets[1:-1]}"))):
        words = [token.text for token in clause if token.text.isidentifier()]
        end = clause[-1].offset + len(clause[-1].text) if clause else 0
        if len(words) > 1 and words[-2] not in QUALIFIERS:
            yield _statement(clause, end)
        elif words and words != ["void"]:
            yield Statement(clause[0].offset, end, words)


def _grouped(code: str) -> Iterator[Token]:
    """Top-level tokens, where each bracketed group counts as one."""
    depth = start = 0
    for text, offset in tokenise(code):
        if depth == 0:
            start = offset
        depth = max(depth + NESTING.get(text, 0), 0)
        if depth == 0:
            yield Token(code[start : offset + len(text)], start)


def _clauses(tokens: list[Token]) -> list[list[Token]]:
    clauses: list[list[Token]] = [[]]
    for token in tokens:
        if token.text == ",":
            clauses.append([])
        else:
            clauses[-1].append(token)
    return clauses


def _statement(tokens: list[Token], end: int) -> Statement:
    statement, shared_size = Statement(tokens[0].offset, end), ""
    for index, clause in enumerate(_clauses(tokens)):
        texts = [token.text for token in clause]
        split = texts.index("=") if "=" in texts else len(texts)
        head, initialiser = texts[:split], " ".join(texts[split + 1 :])
        names = [text for text in head if text.isidentifier()]
        if not names or names[0] == "precision":
            continue
        size = next((text[1:-1].strip() or " " for text in head if text[0] == "["), shared_size)
        if index == 0:
            statement.qualifiers = names[:-1]
            statement.parameters = head[-1] if head[-1][0] == "(" else ""
            statement.body = next((text for text in head if text[0] == "{"), "")
            shared_size = "" if head[-1][0] == "[" else size  # as in "float[2] a, b;"
            if "struct" in head[:-1]:
                statement.struct = head[head.index("struct") + 1].partition("{")[0]
            if head[-1][0] == "{":
                continue
        clause_end = clause[-1].offset + len(texts[-1])
        statement.declarators.append(Declarator(names[-1], size, initialiser, clause_end))
    return statement


def rename(code: str, names: Iterable[str], prefix: str) -> str:
    """Prefix the names wherever they are not a field or a swizzle."""
    names = set(names)
    pieces, copied, before = [], 0, ""
    depth: int | None = None  # of brackets since "struct", up to its closing brace
    for text, offset in tokenise(code):
        # In a struct, a name follows a type or a comma, and a type follows neither.
        is_field = before == "." or (depth == 1 and before not in ("{", ";"))
        if text in names and not is_field:
            pieces += [code[copied:offset], prefix]
            copied = offset
        if text == "struct":
            depth = 0
        elif depth is not None:
            depth = None if text == "}" else depth + NESTING.get(text, 0)
        before = text
    return "".join([*pieces, code[copied:]])
