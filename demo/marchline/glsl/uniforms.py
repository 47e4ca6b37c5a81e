"""A parameter, read from the one line that declares it."""

import ast
import builtins
import math
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from marchline.errors import MarchlineError, Position
from marchline.glsl.tokens import Declarator

Value: TypeAlias = Any  # a number, a bool or a tuple of them; from Python plugins, arrays too
Values: TypeAlias = Mapping[str, Value]

SCALARS: dict[str, type] = {"float": float, "int": int, "uint": int, "bool": bool}
VECTORS: dict[str, type] = {"vec": float, "ivec": int, "uvec": int, "bvec": bool}
# What a parameter can be: the kind of its components, and how many there are.
TYPES = {name: (kind, 1) for name, kind in SCALARS.items()} | {
    f"{name}{size}": (kind, size) for name, kind in VECTORS.items() for size in (2, 3, 4)
}
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
RANGE = re.compile(rf"\s*\[\s*({NUMBER})\s*,\s*({NUMBER})\s*\]")
TAG = re.compile(r"\[(colou?r|constant)\]", re.IGNORECASE)
COLOUR_NAME = re.compile(r"colou?r|tint", re.IGNORECASE)


@dataclass(frozen=True)
class Uniform:
    name: str
    type: str
    position: Position
    default: Value | None = None  # None without an initialiser
    range: tuple[float, float] | None = None  # guides sliders and never clamps
    help: str = ""
    is_color: bool = False
    is_array: bool = False
    length: int = 0  # an array's, if it is written as a number
    bakes: bool = False  # compiled in as a constant wherever it is not animated

    @property
    def kind(self) -> builtins.type[Any]:
        """float, int or bool."""
        return TYPES[self.type][0]

    @property
    def size(self) -> int:
        """How many components it has."""
        return TYPES[self.type][1]

    def literal(self, value: Value) -> str:
        """The value as a GLSL constant."""
        return f"{self.type}({', '.join(str(part).lower() for part in np.ravel(value))})"


def read_uniform(
    declarator: Declarator,
    type_name: str,
    comment: str,
    position: Position,
    constants: Mapping[str, str],
) -> Uniform:
    """Read `uniform TYPE NAME = DEFAULT;  // [MIN, MAX] Help.`"""
    tags = {tag.lower().replace("colour", "color") for tag in TAG.findall(comment)}
    text = TAG.sub("", comment)
    bounds = RANGE.match(text)
    default = None
    if declarator.initialiser and type_name in TYPES and not declarator.size:
        from simpleeval import InvalidExpression  # a packed demo has this module, but not that

        try:
            default = _constructor(type_name)(_evaluate(declarator.initialiser, constants))
        except (InvalidExpression, SyntaxError, ArithmeticError, ValueError, TypeError,
                RecursionError, MemoryError):  # fmt: skip
            raise MarchlineError(
                f'Cannot read the default of "{declarator.name}" as a {type_name}. '
                "Write it in plain numbers, and end the line with a semicolon.",
                position,
            ) from None
    return Uniform(
        declarator.name,
        type_name,
        position,
        default,
        range=(float(bounds[1]), float(bounds[2])) if bounds else None,
        help=text[bounds.end() if bounds else 0 :].strip(),
        is_color=type_name == "vec3"
        and bool("color" in tags or COLOUR_NAME.search(declarator.name)),
        is_array=bool(declarator.size),
        length=int(size[1]) if (size := re.fullmatch(r"\W*(\d{1,9})\W*", declarator.size)) else 0,
        bakes=default is not None and (TYPES[type_name][0] is not float or "constant" in tags),
    )


def _constructor(type_name: str) -> Callable[..., Value]:
    kind, size = TYPES[type_name]

    def construct(*parts: Value) -> Value:
        numbers = np.broadcast_to(np.hstack(parts), size).tolist()
        if not all(map(math.isfinite, numbers)):
            raise ValueError
        return tuple(map(kind, numbers)) if size > 1 else kind(numbers[0])

    return construct


def _divide(a: Value, b: Value) -> Value:
    whole = isinstance(a, int | np.integer) and isinstance(b, int | np.integer)
    return int(a / b) if whole else np.divide(a, b)


def _evaluate(text: str, constants: Mapping[str, str]) -> Value:
    """The value of a constant GLSL expression, which reads as Python but for its suffixes."""
    known: dict[str, Value] = {"true": True, "false": False}

    def look_up(node: ast.Name) -> Value:
        if node.id not in known:
            known[node.id] = value_of(constants.get(node.id, ""))
        return known[node.id]

    def value_of(text: str) -> Value:
        from simpleeval import SimpleEval

        plain = re.sub(r"(?<=[\d.])[fFuU]\b", "", " ".join(text.split()))
        return SimpleEval(OPERATORS, FUNCTIONS, look_up).eval(plain)

    with np.errstate(all="raise"):
        return value_of(text)


OPERATORS = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: _divide,
    ast.USub: np.negative,
    ast.UAdd: operator.pos,
}
FUNCTIONS = {name: _constructor(name) for name in TYPES} | {
    "normalize": lambda vector: np.divide(vector, np.linalg.norm(vector)),
    "pow": np.float_power,
    **{name: getattr(np, name) for name in ("radians", "sqrt", "sin", "cos", "acos", "atan")},
}
