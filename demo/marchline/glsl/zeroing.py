"""Starts variables at zero. WebGL does, so shaders written for it rely on that; OpenGL does not."""

import re
from collections.abc import Iterator

from marchline.errors import MarchlineError
from marchline.glsl.tokens import PLAIN_TYPE, Statement, closing, parameters, statements

ZERO_GLOBALS = "marchlineZeroGlobals"
MAX_TERMS = 64  # in a constructor; anything larger is set field by field
MAX_DEPTH, MAX_FIELDS = 32, 100_000
# Where a declaration may start, and its type.
DECLARATION = re.compile(
    r"([;{}:]|\bfor\s*\()(?=\s*(?:(?:low|medium|high)p\s+)?"
    r"(\w+)(?:\s*\[[^;]*?\]\s*|\s+|(?<=struct))[A-Za-z_{])"
)
STATEMENT_PART = re.compile(r"[;({]")


def zero_variables(code: str) -> str:
    """Preprocessed code with a last function, which sets the global arrays. No line moves."""
    zeroer = Zeroer()
    insertions: list[tuple[int, str]] = []
    late = ""
    for statement in statements(code):
        if not statement.is_function:
            initialisers, assignments = zeroer.declare(statement)
            insertions += initialisers
            late += assignments
        elif statement.body:
            start = statement.end - len(statement.body)
            head = code.rindex(statement.parameters, 0, start)
            for each in parameters(statement.parameters):
                if not each.declarators:  # which WebGL allows too
                    insertions.append((head + each.end, f" marchlineUnused{each.end}"))
            insertions += ((start + at, text) for at, text in zeroer.function(statement))
    pieces, copied = [], 0
    for offset, text in insertions:
        pieces += [code[copied:offset], text]
        copied = offset
    return "".join([*pieces, code[copied:], f" void {ZERO_GLOBALS}() {{{late} }}"])


class Zeroer:
    def __init__(self) -> None:
        self._structs: dict[str, list[tuple[str, str, bool]]] = {}  # name, type, whether an array
        self._constructors: dict[str, str | None] = {}
        self._budget = MAX_FIELDS

    def function(self, function: Statement) -> Iterator[tuple[int, str]]:
        """What to insert in its body, and where."""
        for each in parameters(function.parameters):
            if "out" in each.qualifiers:
                for name in each.declarators:
                    yield 1, self._assign(name.name, each.qualifiers[-1], bool(name.size))
        body, done = function.body, 0
        for found in DECLARATION.finditer(body):
            start, kind = found.end(), found[2]
            if start >= done and (kind == "struct" or self._is_type(kind)):
                done = _statement_end(body, start)
                for statement in statements(body[start:done]):
                    initialisers, assignments = self.declare(statement)
                    yield from ((start + at, text) for at, text in initialisers)
                    if body[start - 1] != "(":  # a loop's header has no room for them
                        yield done, assignments

    def declare(self, statement: Statement) -> tuple[list[tuple[int, str]], str]:
        """Initialisers with their places, and statements for variables that can have none."""
        kind = statement.qualifiers[-1] if statement.qualifiers else ""
        if "struct" in statement.qualifiers:
            kind = self._define(statement)
        initialisers, assignments = [], ""
        if self._is_type(kind) and {"uniform", "const"}.isdisjoint(statement.qualifiers):
            for each in statement.declarators:
                if each.initialiser or statement.is_function:
                    continue
                if not each.size and (zero := self._zero(kind)):
                    initialisers.append((each.end, f" = {zero}"))
                else:
                    assignments += self._assign(each.name, kind, bool(each.size))
        return initialisers, assignments

    def _define(self, struct: Statement) -> str:
        fields = [
            (each.name, statement.qualifiers[-1], bool(each.size))
            for statement in statements(struct.body[1:-1])
            for each in statement.declarators
            if statement.qualifiers
        ]
        zeros = [None if is_array else self._zero(kind) for _, kind, is_array in fields]
        constructor = f"{struct.struct}({', '.join(filter(None, zeros))})"
        is_usable = struct.struct and all(zeros) and constructor.count("(") <= MAX_TERMS
        self._constructors[struct.struct] = constructor if is_usable else None
        self._structs[struct.struct] = fields
        return struct.struct

    def _is_type(self, word: str) -> bool:
        return word in self._structs or bool(PLAIN_TYPE.fullmatch(word))

    def _zero(self, kind: str) -> str | None:
        return f"{kind}(0)" if PLAIN_TYPE.fullmatch(kind) else self._constructors.get(kind)

    def _assign(self, target: str, kind: str, is_array: bool, depth: int = 0) -> str:
        if is_array:
            i = f"marchlineIndex{depth}"
            each = self._assign(f"{target}[{i}]", kind, False, depth + 1)
            return f" for (int {i} = 0; {i} < {target}.length(); {i}++) {{{each} }}"
        if zero := self._zero(kind):
            return f" {target} = {zero};"
        fields = self._structs.get(kind, []) if depth < MAX_DEPTH else []
        self._budget -= len(fields)
        if self._budget < 0:
            raise MarchlineError(f"This shader's structs have over {MAX_FIELDS:,} fields to clear.")
        return "".join(self._assign(f"{target}.{f[0]}", f[1], f[2], depth + 1) for f in fields)


def _statement_end(code: str, start: int) -> int:
    while found := STATEMENT_PART.search(code, start):
        if found[0] == ";":
            return found.end()
        start = closing(code, found.start())
    return len(code)
