"""Evaluates an expression for all of a layer's copies at once.

A number is a float or an array with one for each copy, and a vector is a tuple of numbers.
"""

import ast
import functools
import math
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from marchline.glsl import Value, Values
from marchline.timeline.functions import componentwise, vec

OPERATORS: dict[type[ast.AST], Callable[..., Value]] = {
    **{ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide},
    **{ast.FloorDiv: np.floor_divide, ast.Mod: np.mod, ast.Pow: np.float_power},
    **{ast.USub: np.negative, ast.UAdd: np.positive, ast.Not: lambda x: np.equal(x, 0) * 1.0},
    **{ast.Lt: np.less, ast.LtE: np.less_equal, ast.Gt: np.greater, ast.GtE: np.greater_equal},
    **{ast.Eq: np.equal, ast.NotEq: np.not_equal},
}


def evaluate(tree: ast.expr, names: Values, functions: Mapping[str, Callable[..., Value]]) -> Value:
    """A copy for which it fails gets NaN or infinity, which a condition can still leave out."""

    def value(node: ast.expr) -> Value:
        match node:
            case ast.Constant(value=constant):
                return constant
            case ast.Name(id=name):
                return names[name]
            case ast.UnaryOp(op=op, operand=operand):
                return componentwise(OPERATORS[type(op)], value(operand))
            case ast.BinOp(op=op, left=left, right=right):
                return componentwise(OPERATORS[type(op)], value(left), value(right))
            case ast.Compare(left=left, ops=ops, comparators=others):
                sides = [*map(value, (left, *others))]
                return functools.reduce(np.multiply, map(_compare, ops, sides, sides[1:]), 1.0)
            case ast.BoolOp(op=ast.And(), values=values):
                return functools.reduce(lambda a, b: _choose(a, b, a), map(value, values))
            case ast.BoolOp(values=values):
                return functools.reduce(lambda a, b: _choose(a, a, b), map(value, values))
            case ast.IfExp(test=test, body=body, orelse=otherwise):
                if not is_array(condition := value(test)):
                    return value(body if condition else otherwise)
                return _choose(condition, value(body), value(otherwise))
        assert isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
        function = FUNCTIONS.get(node.func.id) or functions[node.func.id]
        return function(*[componentwise(_unraising, value(each)) for each in node.args])

    with np.errstate(all="ignore"):
        return value(tree)


def _unraising(x: Value) -> Value:
    """Python's floats raise on a division by zero, and numpy's do not."""
    return np.float64(x) if type(x) is float else x


def _compare(op: ast.AST, a: Value, b: Value) -> Value:
    is_unequal = isinstance(op, ast.NotEq)  # vectors differ where any of their numbers do
    results = componentwise(OPERATORS[type(op)], a, b)
    return functools.reduce(np.maximum if is_unequal else np.minimum, vec(results))


def _choose(condition: Value, a: Value, b: Value) -> Value:
    return componentwise(np.where, condition, a, b)  # type: ignore[arg-type]


def is_array(value: Value) -> bool:
    return any(getattr(x, "ndim", 0) for x in (value if type(value) is tuple else (value,)))


def table(value: Value, count: int) -> Value:
    """A row for each copy, and a column for each component."""
    return np.stack([np.broadcast_to(part, count) for part in vec(value)], axis=1, dtype=float)


def for_each(
    function: Callable[..., Value], of_arrays: Callable[..., Value], *given: Value
) -> Value:
    """Calls `of_arrays` once. If it cannot take arrays, or means something else by them, calls
    `function` for each copy."""
    if not any(map(is_array, given)):
        return function(*given)
    count = max(map(np.size, vec(*given)))

    def of_copy(index: int) -> tuple[float, ...]:
        def own(x: Value) -> float:
            return float(x[index] if np.ndim(x) else x)

        try:
            return vec(function(*[componentwise(own, argument) for argument in given]))
        except ArithmeticError:
            return (np.nan,)

    try:
        result = of_arrays(*[componentwise(np.copy, x) if is_array(x) else x for x in given])
        rows = table(tuple(result) if np.ndim(result[0]) or len(result) != count else result, count)
        tried = 0, count // 2, count - 1
        agrees = all(np.allclose(rows[index], of_copy(index), 1e-9, 1e-12) for index in tried)
    except Exception:  # a plugin's, which it raises again if arrays were not the cause
        agrees = False
    if not agrees:
        results = [*map(of_copy, range(count))]
        size = max(map(len, results))
        rows = np.array([row * (size // len(row)) for row in results])
    return tuple(rows.T) if rows.shape[1] > 1 else rows[:, 0]


def _pick(index: Value, *choices: Value) -> Value:
    chosen = np.floor(index) % len(choices)
    return np.select([chosen == number for number in range(len(choices))], choices, np.nan)


_SAME = "sin cos tan sinh cosh tanh sqrt exp exp2 log2 log10 radians degrees abs floor ceil sign"
_OF_NUMBERS: dict[str, Callable[..., Value]] = {
    **{name: getattr(np, name) for name in _SAME.split()},
    **{"asin": np.arcsin, "acos": np.arccos, "atan2": np.arctan2, "pow": np.float_power},
    "pick": _pick,
    "atan": lambda y, x=1.0: np.arctan2(y, x),
    "log": lambda x, base=math.e: np.log(x) / np.log(base),
    "min": lambda *numbers: functools.reduce(np.minimum, numbers),
    "max": lambda *numbers: functools.reduce(np.maximum, numbers),
}
# In place of those in functions.py that cannot take arrays.
FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: partial(componentwise, function) for name, function in _OF_NUMBERS.items()},
    "[i]": lambda vector, index: np.select(
        [np.floor(index) == number for number in range(len(vector))], vector, np.nan
    ),
}
