"""Starts variables at zero. WebGL does, so shaders written for it rely on that; OpenGL does not."""

from marchline.glsl.tokens import NESTING, PLAIN_TYPE, Token, tokenise

NOT_VARIABLES = {"uniform", "const", "in", "out", "inout"}
PRECISIONS = {"lowp", "mediump", "highp"}


def zero_variables(code: str) -> str:
    """Give each scalar, vector and matrix variable that has no initialiser one. No line moves."""
    tokens = [token for token in tokenise(code) if token.text not in PRECISIONS]
    insertions: list[tuple[int, str]] = []
    in_struct, brackets = False, []
    for index, token in enumerate(tokens[:-2]):
        before = tokens[index - 1].text if index else ""
        in_struct = token.text == "struct" or (in_struct and token.text != "}")
        if token.text == "(":
            brackets.append(before)
        elif token.text == ")" and brackets:
            brackets.pop()
        is_parameter = bool(brackets) and brackets[-1] != "for"
        if PLAIN_TYPE.fullmatch(token.text) and not (
            in_struct or is_parameter or before in NOT_VARIABLES
        ):
            insertions += [(end, f" = {token.text}(0)") for end in _bare_names(tokens, index + 1)]
    pieces, copied = [], 0
    for offset, text in sorted(insertions):
        pieces += [code[copied:offset], text]
        copied = offset
    return "".join([*pieces, code[copied:]])


def _bare_names(tokens: list[Token], start: int) -> list[int]:
    """Where each name ends that a declaration leaves without a value."""
    if not tokens[start].text.isidentifier() or tokens[start + 1].text not in (",", ";", "=", "["):
        return []
    ends, depth = [], 0
    for index in range(start, len(tokens) - 1):
        text, offset = tokens[index]
        depth += NESTING.get(text, 0)
        if depth < 0 or (depth == 0 and text in ";#"):
            break
        opens_clause = index == start or tokens[index - 1].text == ","
        if depth == 0 and opens_clause and tokens[index + 1].text in (",", ";"):
            ends.append(offset + len(text))
    return ends
