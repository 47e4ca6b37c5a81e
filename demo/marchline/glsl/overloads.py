"""Gives a shader's names a prefix, even those that it shares with built-in functions.

Once an author's `max(vec3)` is `fx0_max`, so is every later call of `max`. So `fx0_max` also gets
each of the built-in's own signatures, and passes those on.
"""

import functools
import re
from collections.abc import Collection
from pathlib import Path

from marchline.glsl.tokens import COMMENT, Statement, parameters, rename, statements

SCALARS = {"": "float", "I": "int", "U": "uint", "B": "bool"}
Signature = tuple[str, tuple[str, ...]]  # the type returned, and those of the parameters


def prefix_names(code: str, names: Collection[str], prefix: str) -> str:
    """No line moves."""
    shared = _built_in().keys() & names
    if not shared:
        return rename(code, names, prefix)
    declared = list(statements(code))
    visible = set(names) - shared  # until it is declared, a shared name is the built-in's
    pieces, copied = [], 0
    for statement in declared:
        for name in sorted(shared.intersection(statement.names) - visible):
            pieces.append(rename(code[copied : statement.start], visible, prefix))
            copied = statement.start
            visible.add(name)
            if statement.is_function:
                pieces.append(_forwarders(name, prefix, declared))
    pieces.append(rename(code[copied:], visible, prefix))
    # Only the built-in itself gives a constant.
    calls = re.compile(rf"\b{prefix}(?=(?:{'|'.join(shared)})\s*\()")
    constants = r"\b(?:const|uniform)\b[^;{()=]*=[^;]*;"
    return re.sub(constants, lambda found: calls.sub("", found[0]), "".join(pieces))


def _forwarders(name: str, prefix: str, declared: list[Statement]) -> str:
    own = {
        tuple(each.qualifiers[-1] for each in parameters(statement.parameters))
        for statement in declared
        if statement.is_function and name in statement.names
    }
    pieces = []
    for result, types in _built_in()[name]:
        if tuple(kind.removeprefix("out ") for kind in types) not in own:
            arguments = [f"{prefix}{index}" for index in range(len(types))]
            head = ", ".join(f"{kind} {each}" for kind, each in zip(types, arguments, strict=True))
            body = f"return {name}({', '.join(arguments)});"
            pieces.append(f"{result} {prefix}{name}({head}) {{ {body} }} ")
    return "".join(pieces)


@functools.cache
def _built_in() -> dict[str, list[Signature]]:
    listing = COMMENT.sub("", Path(__file__).with_name("builtins.glsl").read_text("utf-8"))
    found: dict[str, dict[Signature, None]] = {}
    for size in (1, 2, 3, 4):
        text = re.sub(r"\b([iub]?vec|mat)\b", rf"\g<1>{max(size, 2)}", listing)
        for letter, scalar in SCALARS.items():
            kind = f"{letter.lower()}vec{size}" if size > 1 else scalar
            text = text.replace(f"gen{letter}Type", kind)
        for result, name, types in re.findall(r"(\w+) (\w+)\(([^)]*)\)", text):
            found.setdefault(name, {})[result, tuple(types.split(", "))] = None
    return {name: list(signatures) for name, signatures in found.items()}
