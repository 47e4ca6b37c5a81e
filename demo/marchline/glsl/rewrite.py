"""Rewrites that make a shader faster. None moves a line."""

import functools
import re
from collections.abc import Callable, Collection, Iterable, Mapping

from marchline.glsl.loops import invariant_calls
from marchline.glsl.tokens import PLAIN_TYPE, Statement, statements

HOISTED = "Hoisted"  # ends the name of a uniform that `hoist` has copied
MAX_RELAYED = 224  # numbers. Far past its limit of 128, Mesa's linker crashes instead of refusing.
# Directives match too, and are left alone, so that no match starts within one.
UNIFORM = re.compile(r"#[^\n]*|\buniform\b[^;{#]*;")
NAME = re.compile(r"(?<![\w.])(?![iub]?vec\d|mat\d)[A-Za-z_]")


def bake(code: str, literals: Mapping[str, str]) -> str:
    """Turn the named uniforms into constants, so that loops unroll and branches fold."""

    def declare(kind: str, name: str, _: str) -> str | None:
        return f"const {kind} {name} = {literals[name]};" if name in literals else None

    return _redeclare(code, declare) if literals else code


def make_variables(code: str, names: Collection[str]) -> tuple[str, list[tuple[str, str]]]:
    """Turn the named uniforms into variables. Also gives each global whose initial value depends on
    them, even through a function, with that value."""

    def declare(kind: str, name: str, initialiser: str) -> str | None:
        return f"{kind} {name}{initialiser};" if name in names else None

    if not names:
        return code, []
    found = list(statements(code))
    values = [(each.name, each.initialiser) for own in found for each in own.declarators]
    bodies = [(name, own.body) for own in found if own.is_function for name in own.names]
    reads = [(name, set(re.findall(r"\w+", text))) for name, text in values + bodies]
    varying = set(names)
    while more := {name for name, words in reads if words & varying} - varying:
        varying |= more
    # An initialiser has a space between all of its tokens, even within "<=".
    derived = [
        (name, " ".join(re.sub(r"(?<=[<>=!&|^])\s(?=[<>=&|^])", "", value).split()))
        for name, value in values
        if varying.intersection(re.findall(r"\w+", value))
    ]
    return _redeclare(code, declare), derived


def hoist(code: str, relay: bool) -> tuple[str, str, str]:
    """Read each uniform once, since llvmpipe checks and loads one afresh at every use.

    With `relay` the vertex shader reads them and hands them on, which is ten times cheaper again.
    Returns the code, then the vertex shader's declarations and its statements.
    """
    declarations, copies, room = [], [], MAX_RELAYED

    def declare(kind: str, name: str, initialiser: str) -> str:
        nonlocal room
        room -= 16 if "mat" in kind else int(kind[-1]) if "vec" in kind else 1
        uniform = f"uniform {kind} {name}{HOISTED}"
        # The vertex shader cannot hand on a bool, nor see what an initialiser may refer to.
        if relay and room >= 0 and not kind.startswith("b") and not NAME.search(initialiser):
            declarations.append(f"{uniform}{initialiser}; flat out {kind} {name};")
            copies.append(f"{name} = {name}{HOISTED};")
            return f"flat in {kind} {name};"
        # A copy of a whole matrix would be folded back into loads.
        columns = (f"{name}{HOISTED}[{i}]" for i in range(int(kind[3]) if "mat" in kind else 0))
        copy = ", ".join(columns) or name + HOISTED
        return f"{uniform}{initialiser}; {kind} {name} = {kind}({copy});"

    return _redeclare(code, declare), " ".join(declarations), " ".join(copies)


def substitute(code: str, functions: Iterable[str], prefix: str) -> str:
    """Call prefixed functions in place of built-in ones, except where a constant is needed, or
    where unrolling would make one: Mesa unrolls only small loops."""
    calls = rf"\b(?:const|uniform)\b[^;{{]*;|\b({'|'.join(functions)})(?=\s*\()"
    invariant = set(invariant_calls(code))

    def call(match: re.Match[str]) -> str:
        return prefix + match[1] if match[1] and match.start() not in invariant else match[0]

    return re.sub(calls, call, code)


def _redeclare(code: str, declare: Callable[[str, str, str], str | None]) -> str:
    """Replace the declarations of plain uniforms: those that are not arrays or samplers."""

    def replace(match: re.Match[str]) -> str:
        statement = _statement(match[0])
        if not statement or not PLAIN_TYPE.fullmatch(kind := statement.qualifiers[-1]):
            return match[0]
        pieces = []
        for each in statement.declarators:
            value = f" = {' '.join(each.initialiser.split())}" if each.initialiser else ""
            replaced = None if each.size else declare(kind, each.name, value)
            size = f"[{each.size}]" if each.size else ""
            pieces.append(replaced or f"uniform {kind} {each.name}{size}{value};")
        return "".join(pieces) + "\n" * match[0].count("\n")

    return UNIFORM.sub(replace, code)


@functools.lru_cache(maxsize=1024)
def _statement(text: str) -> Statement | None:
    return next((found for found in statements(text) if found.qualifiers), None)
