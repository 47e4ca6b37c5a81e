"""Rewrites loops that can end early, so that they do on llvmpipe.

Mesa unrolls a loop of fixed length, and llvmpipe then runs every turn. Left rolled, a loop still
runs to the end of the turn in which its last pixel leaves. So each such loop gets a test that the
compiler cannot see through and, where that is safe, is turned round to test at the end of its body.
"""

import re
from collections.abc import Iterator

from marchline.glsl.tokens import DIRECTIVE, closing

LOOP = re.compile(r"\b(?:for|while)\s*\(")
FOR = re.compile(r"\bfor\s*\(")
LONG_LOOP = re.compile(r"\bfor\s*\((?=[^;]*;[^;]*(?:fx\d|\d\d\d))")  # by a name, or past 99
DECLARED = re.compile(r"\w\s+(\w+)\s*=([^;]*);")
LOCAL = re.compile(r"(?<![\w.])(?!fx\d)[A-Za-z_]\w*\b(?!\s*\()")
CALL = re.compile(r"\b\w+\s*(?=\()")
EXIT = re.compile(r"\b(?:break|return)\b")
IF = re.compile(r"\bif\s*\(")
BREAK = re.compile(r"\s*(?:break\s*;|\{\s*break\s*;\s*\})(?!\s*else\b)")
# Statements that declare nothing and have no block, so that a second copy means the same.
ASSIGNMENTS = re.compile(r"(?:\s*[\w.]+\s*[-+*/]?=[^;{}]*;)*\s*")


def end_early(code: str, never: str) -> str:
    """`never` is a bool that is false, but is not a constant. Lines may move."""
    turns = not any("continue" in macro for macro in DIRECTIVE.findall(code))
    for loop in reversed(list(LOOP.finditer(code))):
        if "#" not in code[code.rfind("\n", 0, loop.start()) + 1 : loop.start()]:
            code = code[: loop.start()] + _rewritten(code[loop.start() :], never, turns)
    return code


def unroll(code: str, times: int) -> str:
    """Make each turn of an author's long, innermost `for` loops do the work of several, since
    llvmpipe limits the turns in one run of a shader. Lines may move."""
    for loop in reversed(list(LONG_LOOP.finditer(code))):
        end = closing(code, loop.end() - 1)
        clauses, rest = code[loop.end() : end - 1].split(";"), code[end:].lstrip()
        body = _statement(rest)
        is_whole = rest.startswith("{") or not re.search(r"[{]|\bif\b", body)
        if len(clauses) == 3 and is_whole and not re.search(r"\b(?:for|while|continue)\b", body):
            _, condition, step = clauses
            turns = f" {step}; if (!({condition})) break; ".join([f"{{ {body} }}"] * times)
            code = f"{code[:end]} {{ {turns} }}{rest[len(body) :]}"
    return code


def invariant_calls(code: str) -> Iterator[int]:
    """Where a loop that cannot end early calls a function on just its counter and an effect's
    globals. Such a call costs nothing once the loop is unrolled."""
    for loop in FOR.finditer(code):
        end = closing(code, loop.end() - 1)
        header, rest = code[loop.end() : end], code[end:].lstrip()
        if _ends_early(header, body := _statement(rest)):
            continue
        known: set[str] = set()
        for name, value in DECLARED.findall(header + body):
            if known.issuperset(LOCAL.findall(value)):
                known.add(name)
        for call in CALL.finditer(body):
            if known.issuperset(LOCAL.findall(body, call.end(), closing(body, call.end()))):
                yield len(code) - len(rest) + call.start()


def _statement(code: str) -> str:
    """The block that it starts with, or all up to its first semicolon."""
    return code[: closing(code, 0) if code.startswith("{") else code.find(";") + 1]


def _ends_early(condition: str, body: str) -> bool:
    return "&&" in condition or bool(EXIT.search(body))


def _rewritten(code: str, never: str, turns: bool) -> str:
    """Code that starts with a loop, or with the `while` that ends one."""
    opening = code.index("(")
    end = closing(code, opening)
    header = code[opening + 1 : end - 1]
    clauses = header.split(";") if code.startswith("for") else ["", header, ""]
    rest = code[end:].lstrip()
    block = rest[: closing(rest, 0)] if rest.startswith("{") else ""
    if len(clauses) != 3 or not _ends_early(clauses[1], block):
        return code
    start, condition, step = clauses
    test = f"({condition.strip() or 'true'}) != {never}"
    # Turned round, a `continue` would skip the step.
    if turns and block and "#" not in block and "continue" not in block:
        before, leaves, after = _split(block[1:-1])
        turn = f"{{ {after} }} {step}; if (!({test})) break; {before}"
        loop = f"if (!({leaves})) do {{ {turn} }} while (!({leaves}));"
        return f"{{ {start}; if ({test}) {{ {before} {loop} }} }}{rest[len(block) :]}"
    return f"{code[:opening]}({';'.join([start, test, step]) if ';' in header else test}){rest}"


def _split(body: str) -> tuple[str, str, str]:
    """What comes before an `if (...) break;` near the top of a body, its test, and the rest."""
    found = IF.search(body)
    if found and ASSIGNMENTS.fullmatch(before := body[: found.start()]):
        end = closing(body, found.end() - 1)
        if (leave := BREAK.match(body, end)) and len(before) < len(body) - leave.end():
            return before, body[found.end() : end - 1], body[leave.end() :]
    return "", "false", body
