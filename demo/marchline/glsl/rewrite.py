"""Rewrites of uniforms that make a shader faster. None moves a line."""

from collections.abc import Callable, Mapping

from marchline.glsl.tokens import PLAIN_TYPE, Declarator, statements

HOISTED = "Hoisted"  # ends the name of a uniform that `hoist` has copied


def bake(code: str, literals: Mapping[str, str]) -> str:
    """Turn the named uniforms into constants, so that loops unroll and branches fold."""

    def declare(kind: str, name: str) -> str | None:
        return f"const {kind} {name} = {literals[name]};" if name in literals else None

    return _redeclare(code, declare) if literals else code


def hoist(code: str, relay: bool) -> tuple[str, str, str]:
    """Read each uniform once, since llvmpipe checks and loads one afresh at every use.

    With `relay` the vertex shader reads them and hands them on, which is ten times cheaper again.
    Returns the code, then the vertex shader's declarations and statements.
    """
    declarations, copies = [], []

    def declare(kind: str, name: str) -> str:
        if not relay or kind.startswith("b"):
            # A copy of a whole matrix would be folded back into loads.
            columns = (f"{name}{HOISTED}[{i}]" for i in range(int(kind[3]) if "mat" in kind else 0))
            copy = f"{kind}({', '.join(columns) or name + HOISTED})"
            return f"uniform {kind} {name}{HOISTED}; {kind} {name} = {copy};"
        declarations.append(f"uniform {kind} {name}{HOISTED}; flat out {kind} {name};")
        copies.append(f"{name} = {name}{HOISTED};")
        return f"flat in {kind} {name};"

    return _redeclare(code, declare), " ".join(declarations), " ".join(copies)


def _redeclare(code: str, declare: Callable[[str, str], str | None]) -> str:
    """Replace the declarations of plain uniforms: those that are not arrays or samplers."""

    def unchanged(kind: str, declarator: Declarator) -> str:
        size = f"[{declarator.size}]" if declarator.size else ""
        value = f" = {' '.join(declarator.initialiser.split())}" if declarator.initialiser else ""
        return f"uniform {kind} {declarator.name}{size}{value};"

    pieces, copied = [], 0
    for statement in statements(code):
        if "uniform" in statement.qualifiers and PLAIN_TYPE.fullmatch(statement.qualifiers[-1]):
            kind = statement.qualifiers[-1]
            pieces.append(code[copied : statement.start])
            pieces += [
                (not declarator.size and declare(kind, declarator.name))
                or unchanged(kind, declarator)
                for declarator in statement.declarators
            ]
            pieces.append("\n" * code.count("\n", statement.start, statement.end))
            copied = statement.end
    return "".join([*pieces, code[copied:]])
