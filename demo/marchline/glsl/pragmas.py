"""What a filter asks for with `#pragma`: earlier passes, a memory, or the screen's colours."""

import functools
import re
from collections.abc import Collection
from typing import NamedTuple

from marchline.errors import MarchlineError, Position
from marchline.glsl.shader import Shader
from marchline.glsl.tokens import statements
from marchline.glsl.uniforms import NUMBER, Values

CALL = re.compile(r"\b(\w+)\s*\(")
ROWS = re.compile(r"[1-9]\d{0,3}")


class Layout(NamedTuple):
    passes: tuple[tuple[str, int], ...]  # each function that is drawn before `post`, and its rows
    memory: float | str | None  # in seconds, or the parameter that gives them
    after_tone_map: bool


@functools.lru_cache(maxsize=256)
def layout(shader: Shader) -> Layout:
    passes: list[tuple[str, int]] = []
    memory: float | str | None = None
    for (word, *rest), position in shader.pragmas:
        if word == "pass":
            if len(rest) != 2 or not ROWS.fullmatch(rest[1]):
                raise MarchlineError(
                    'Write "#pragma pass NAME ROWS", with 1 to 9999 rows.', position
                )
            if rest[0] not in shader.functions:
                raise MarchlineError(
                    f'This pass needs a function "vec3 {rest[0]}(vec2 uv)".', position
                )
            passes.append((rest[0], int(rest[1])))
        elif word == "memory":
            memory = _memory(shader, " ".join(rest), position)
    _check_reads(shader, [name for name, _ in passes], memory is not None)
    return Layout(tuple(passes), memory, any(each.words == ("display",) for each in shader.pragmas))


def memory_seconds(shader: Shader, values: Values, animated: Collection[str]) -> float:
    """An animated length may have been longer a moment ago, so its range's top counts."""
    if not isinstance(memory := layout(shader).memory, str):
        return memory or 0.0
    limits = shader.uniforms[memory].range if memory in animated else None
    return max(float(values[memory]), limits[1] if limits else 0.0)


def _memory(shader: Shader, text: str, position: Position) -> float | str:
    if text in shader.parameters and shader.parameters[text].type == "float":
        return text
    if re.fullmatch(NUMBER, text) and 0 < float(text) < 1e9:
        return float(text)
    raise MarchlineError(
        'Write "#pragma memory SECONDS", with a number above 0 or a float parameter.', position
    )


def _check_reads(shader: Shader, passes: list[str], remembers: bool) -> None:
    """A buffer that this frame has not drawn yet holds whatever was drawn last, by any shot."""
    code = shader.code.text
    calls: dict[str, dict[str, int]] = {}  # from each function, with where the first of each is
    for function in (each for each in statements(code) if each.is_function):
        for call in CALL.finditer(code, function.end - len(function.body), function.end):
            calls.setdefault(function.names[0], {}).setdefault(call[1], call.start())
    for index, entry in enumerate([*passes, "post"]):
        drawn = passes[:index]
        reached = [entry]
        for caller in reached:
            for name, offset in calls.get(caller, {}).items():
                if name in shader.functions:
                    reached += [name] * (name not in reached)
                    continue
                if name == "previous" and not remembers:
                    cause = (
                        'To use previous(), say how far back it reaches: "#pragma memory SECONDS".'
                    )
                elif name.endswith("Pass") and name[:-4] in passes and name[:-4] not in drawn:
                    cause = (
                        f'The pass "{entry}" reads {name}() before that is drawn. For the'
                        ' step before, use previous(uv) and "#pragma memory SECONDS".'
                    )
                else:
                    continue
                raise MarchlineError(cause, shader.code.origins[code.count("\n", 0, offset)])
