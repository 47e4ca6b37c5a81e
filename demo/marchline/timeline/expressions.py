"""Evaluates checked expressions with simpleeval."""

import ast
import math
import operator
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from simpleeval import SimpleEval

from marchline.errors import Position, quoted
from marchline.glsl import Value
from marchline.timeline import arrays
from marchline.timeline.functions import componentwise, vec
from marchline.timeline.moment import COPIES, COPY, Moment

LARGEST = 3.4e38  # of a float on the GPU
ARITHMETIC: dict[type[ast.AST], Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,  # in floats, a runaway power overflows at once
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
OPERATORS = {node: partial(componentwise, function) for node, function in ARITHMETIC.items()} | {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Not: operator.not_,
}
CAUSES = {
    ZeroDivisionError: "it divides by zero",
    OverflowError: "it overflows",
    ValueError: "it has no real value, like the root or logarithm of a negative number",
    RecursionError: "its variables are nested too deeply",
}


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.evaluator = SimpleEval(OPERATORS)


_per_thread = _PerThread()


@dataclass(frozen=True, slots=True)
class ParsedExpression:
    """The checked form of a text, shared by every place that has it."""

    text: str
    tree: ast.expr = field(repr=False)
    functions: Mapping[str, Callable[..., Value]] = field(repr=False)
    names: frozenset[str]  # of the clock, variables and tracks that it reads
    sources: frozenset[str]  # the same, with what each variable reads in its place

    def evaluate(self, moment: Moment) -> Value:
        if moment.has_arrays and COPY in self.sources:
            return self._of_copies(moment)
        evaluator = _per_thread.evaluator
        # Variables have expressions of their own, so read them before the evaluator is set up.
        evaluator.names = {name: moment[name] for name in self.names}
        evaluator.functions = self.functions
        value = evaluator.eval(self.text, self.tree)
        for part in value if type(value) is tuple else (value,):
            if not abs(part) <= LARGEST:
                raise OverflowError
        return value

    def _of_copies(self, moment: Moment) -> Value:
        names, count = {name: moment[name] for name in self.names}, int(moment[COPIES])
        value = arrays.evaluate(self.tree, names, self.functions)
        for part in vec(value):
            if not (is_finite := np.abs(part) <= LARGEST).all():
                index = int(is_finite.argmin())
                try:
                    self.evaluate(moment.of_copy(count, index))  # which can tell the cause
                    raise ValueError
                except (ArithmeticError, ValueError, TypeError) as error:
                    cause = CAUSES.get(type(error), error)
                    raise ArithmeticError(f"where i is {index}, {cause}") from None
        return value


@dataclass(frozen=True, slots=True)
class Expression:
    parsed: ParsedExpression
    position: Position
    size: int
    is_color: bool = False

    @property
    def sources(self) -> frozenset[str]:
        return self.parsed.sources

    def at(self, moment: Moment) -> Value:
        tolerance = moment.score.tolerance
        key = tolerance and (id(self), moment.has_arrays and moment[COPIES])
        try:
            value = self.fit(self.parsed.evaluate(moment))
        except (ArithmeticError, ValueError, TypeError, RecursionError) as error:
            failure = moment.failure(self.explain(error), self.position)
            if not tolerance:
                raise failure from None
            tolerance.report(failure)
            return tolerance.last_values.get(key, (1.0,) * self.size if self.size > 1 else 1.0)
        if tolerance:
            tolerance.last_values[key] = value
        return value

    def fit(self, value: Value) -> Value:
        size = len(value) if type(value) is tuple else 1
        if size == self.size:
            return value if size > 1 else value * 1.0
        if size == 1 and self.is_color:
            return (value * 1.0,) * 3
        raise TypeError(f"it gives {_numbers(size)} in a place that takes {_numbers(self.size)}")

    def explain(self, error: Exception) -> str:
        return f"{quoted(self.parsed.text)} fails: {CAUSES.get(type(error), error)}."


def _numbers(count: int) -> str:
    return "one number" if count == 1 else f"{count} numbers"
