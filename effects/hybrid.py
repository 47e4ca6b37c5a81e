"""Hybrid fractals: fits hybrid.glsl to a shot's formulas, and aims a camera at the result."""

import ast
import functools
import math
import operator
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias, get_args

from simpleeval import InvalidExpression, SimpleEval

from marchline import Built, Clock, Effect, Formula, MarchlineError, ParameterError, Step
from marchline.errors import Position

HERE = Path(__file__)
Shape: TypeAlias = Literal[
    "point", "sphere", "box", "tetrahedron", "octahedron", "torus", "cylinder", "plane", "saddle"
]
Estimate: TypeAlias = Literal["linear", "logarithmic"]
Trap: TypeAlias = Literal["point", "line", "plane", "cross", "shell"]
Palette: TypeAlias = Literal["ember", "gold", "ice", "jade", "orchid", "coral", "bone", "steel"]
# In linear light: core_color, color, tip_color and light_color.
PALETTES: dict[Palette, tuple[tuple[float, float, float], ...]] = {
    "ember": ((0.03, 0.008, 0.02), (0.7, 0.12, 0.02), (0.9, 0.68, 0.4), (1, 0.25, 0.03)),
    "gold": ((0.005, 0.015, 0.05), (0.8, 0.38, 0.06), (0.9, 0.8, 0.6), (1, 0.55, 0.15)),
    "ice": ((0.005, 0.015, 0.08), (0.06, 0.35, 0.7), (0.85, 0.92, 0.95), (0.1, 0.6, 1)),
    "jade": ((0.003, 0.02, 0.02), (0.02, 0.35, 0.2), (0.8, 0.8, 0.45), (0.2, 1, 0.4)),
    "orchid": ((0.02, 0.005, 0.08), (0.5, 0.03, 0.3), (0.95, 0.75, 0.7), (1, 0.1, 0.5)),
    "coral": ((0, 0.09, 0.14), (0.85, 0.12, 0.08), (0.95, 0.75, 0.55), (0.05, 0.9, 0.8)),
    "bone": ((0.1, 0.04, 0.02), (0.6, 0.5, 0.38), (0.85, 0.83, 0.78), (1, 0.35, 0.08)),
    "steel": ((0.01, 0.012, 0.02), (0.12, 0.15, 0.2), (0.6, 0.63, 0.68), (1, 0.05, 0.03)),
}
MANDELBOX: Any = ["box_fold", "sphere_fold", "scale_add"]
USUAL_REACH = 2.0
USUAL_ESCAPE = 4.0
DISTANCE = 3.1  # from the origin to the camera, in reaches

OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.USub: operator.neg,
    ast.Mult: lambda a, b: float(a) * float(b),
    ast.Div: operator.truediv,
}
FUNCTIONS = {"abs": abs, "min": min, "max": max, "length": lambda v: math.hypot(*v)}


def build(
    formulas: Annotated[list[Step], "What each iteration runs, in order."] = MANDELBOX,
    shape: Annotated[Shape | None, "What stands where the orbit ends."] = None,
    estimate: Annotated[Estimate | None, "Logarithmic suits powers, and has no shape."] = None,
    escape: Annotated[float | None, "The radius at which an orbit stops early."] = None,
    trap: Annotated[Trap, "Colour follows how near the orbit comes to this."] = "point",
    palette: Annotated[Palette, "The defaults of the four colours."] = "ember",
) -> Built:
    if not formulas:
        raise ParameterError("formulas", "A hybrid needs at least one formula.")
    if escape is not None and not 0 < escape <= 1e9:
        raise ParameterError("escape", '"escape" must be above 0 and at most 1e9.')
    asked_shape, size = _asked(formulas, "shape", get_args(Shape))
    if shape and estimate == "logarithmic":
        raise ParameterError("shape", "The logarithmic estimate has no final shape.")
    asked_estimate = "linear" if shape else _asked(formulas, "estimate", get_args(Estimate))[0]
    is_logarithmic = (estimate or asked_estimate) == "logarithmic"
    colors = zip(("DARK", "BODY", "PALE", "LIGHT"), PALETTES[palette], strict=True)
    macros = {
        "FORMULAS(o)": "; ".join(f"{step.function}(o)" for step in formulas),
        "SHAPE": f"shape_{shape or asked_shape}",
        "SIZE": size if shape in (None, asked_shape) else 1.0,
        "LOGARITHMIC": int(is_logarithmic),
        "ESCAPES": int(is_logarithmic or escape is not None),
        "ESCAPE": escape or USUAL_ESCAPE,
        "TRAP": f"trap_{trap}",
        **{name: f"vec3{color}" for name, color in colors},
    }
    lines = [f"#define {name} {value}" for name, value in macros.items()]
    brings_camera = any("camera:" in step.shader.defaults for step in formulas)
    reaches = [Reach.of(*pragma) for pragma in _pragmas(formulas, "reach")]
    return Built(
        "\n".join([*lines, '#include "hybrid.glsl"']),
        animate=None if brings_camera else functools.partial(aim, reaches),
    )


def _pragmas(steps: list[Step], name: str) -> Iterator[tuple[Step, tuple[str, ...], Position]]:
    for step in steps:
        for words, position in step.shader.pragmas:
            if words[:1] == (name,):
                yield step, words[1:], position


def _asked(steps: list[Step], name: str, choices: tuple[str, ...]) -> tuple[str, float]:
    """The choice, and any size, of the first formula that has `#pragma name CHOICE [SIZE]`."""
    for _, words, position in _pragmas(steps, name):
        try:
            choice, size = words if len(words) == 2 else (*words, "1")
            if choice in choices and abs(float(size)) < 1e9:
                return choice, float(size)
        except ValueError:
            pass
        raise MarchlineError(f"Follow #pragma {name} with one of {', '.join(choices)}.", position)
    return choices[0], 1.0


@dataclass(frozen=True)
class Reach:
    """How far from the origin a formula's fractal extends, as an expression of its parameters
    and of `reach`, which is what the formulas before it made it."""

    expression: str
    uniforms: dict[str, str]  # by the formula's own names for them
    position: Position

    @classmethod
    def of(cls, step: Step, words: tuple[str, ...], position: Position) -> "Reach":
        uniforms = {each.name: name for name, each in step.shader.parameters.items()}
        return cls(" ".join(words), uniforms, position)

    def at(self, params: Mapping[str, Any], before: float) -> float:
        names = {"reach": before} | {
            name: params[uniform] for name, uniform in self.uniforms.items()
        }
        try:
            evaluator = SimpleEval(OPERATORS, FUNCTIONS, names)
            return float(evaluator.eval(self.expression, _parsed(self.expression)))
        except ArithmeticError:
            return before
        except (InvalidExpression, SyntaxError, TypeError, ValueError, RecursionError):
            raise MarchlineError(
                "Follow #pragma reach with numbers, the formula's parameters, + - * / and"
                f" {', '.join(FUNCTIONS)}.",
                self.position,
            ) from None


_parsed = functools.lru_cache(maxsize=64)(SimpleEval.parse)


def aim(reaches: list[Reach], clock: Clock, params: Mapping[str, Any]) -> dict[str, Any]:
    """A camera that sways on the sunny side, far enough away to see the whole."""
    reach = 0.0
    for each in reaches:
        reach = each.at(params, reach)
    reach = reach if reach > 0 else USUAL_REACH
    distance = DISTANCE * min(max(min(reach, params["crop"] or reach), 1e-3), 1e6)
    turn, rise = 0.25 + 0.6 * math.sin(0.12 * clock.t), 0.4 + 0.15 * math.sin(0.17 * clock.t)
    way = math.sin(turn) * math.cos(rise), math.sin(rise), math.cos(turn) * math.cos(rise)
    return {"camera": {"position": [distance * part for part in way]}}


def marchline_effects() -> list[Effect]:
    return [Effect("hybrid", HERE.with_suffix(".glsl"), build=build)]


def marchline_formulas() -> list[Formula]:
    return [Formula(path.stem, path) for path in sorted(HERE.with_name("formulas").glob("*.glsl"))]
