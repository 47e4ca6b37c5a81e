"""Checks an expression's text, and rewrites it as a tree that simpleeval can evaluate."""

import ast
import inspect
import re
import warnings
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from marchline.errors import MarchlineError, Position, did_you_mean, quoted
from marchline.glsl import Value
from marchline.part import PART_FUNCTIONS, PartFunctions
from marchline.plugin import Function, Registered, blame
from marchline.plugin.nearby import plugins_hint
from marchline.timeline import arrays, colors
from marchline.timeline.curves import sources
from marchline.timeline.expressions import LARGEST, OPERATORS, ParsedExpression
from marchline.timeline.functions import CONSTANTS, FUNCTIONS, component, componentwise, misuse, vec
from marchline.timeline.layouts import LAYOUTS
from marchline.timeline.moment import CLOCK_NAMES, COPIES, COPY, PLAYBACK, TRACK, Score

MAX_LENGTH = 2000
MAX_DEPTH = 100
PLAIN = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.And, ast.Or, *OPERATORS)
# What authors write and Python reads otherwise: quoted text stays; #f80, 010 and ^ change.
SPELLINGS = re.compile(r"""("[^"]*"|'[^']*')|(#\w*)|(?<![\w.])0+(?=\d)|(\^)""")


def parse_expression(
    text: str,
    position: Position,
    score: Score,
    plugins: Mapping[str, Registered[Function]],
    is_copied: bool = False,
) -> ParsedExpression:
    if len(text) > MAX_LENGTH:
        raise MarchlineError(f"An expression can have {MAX_LENGTH} characters at most.", position)
    text = " ".join(text.split())
    source = SPELLINGS.sub(lambda m: m[1] or (f'"{m[2]}"' if m[2] else "**" * bool(m[3])), text)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise MarchlineError(
            f"{quoted(text)} is neither a number nor an expression.{_syntax_hint(text)}", position
        ) from None
    checker = _Checker(text, position, score, plugins, is_copied)
    tree = checker.visit(tree)
    return ParsedExpression(
        text, tree, checker.functions, frozenset(checker.names), frozenset(checker.sources)
    )


def _syntax_hint(text: str) -> str:
    if text.count("(") != text.count(")"):
        return " Its brackets do not match. (A # after a space starts a YAML comment.)"
    if re.search(r"\d\s*%$|\d\s*(?:s|beats?|bars?|deg|°)$", text):
        return " Write the number without a unit."
    if re.search(r"\d[a-z(]", text):
        return ' To multiply, write "*".'
    if "?" in text or "&&" in text or "||" in text:
        return ' Conditions are written "a if x > 1 and y > 1 else b".'
    if not text.isascii():
        return f' It has the character "{next(c for c in text if not c.isascii())}".'
    return " A vector is written [1, 2, 3]." if re.search(r"\d;? +-?\d", text) else ""


def _call_plugin(function: Function, *arguments: Value) -> Value:
    try:
        numbers = np.ravel(np.asarray(function.call(*arguments), float)).tolist()
        (_, *others) = numbers
    except Exception as error:
        raise ArithmeticError(str(blame(error, f"in {function.name}()"))) from None
    return tuple(numbers) if others else numbers[0]


def _ask_clock(name: str, part: tuple[str, ...], clock: PartFunctions, *arguments: Value) -> Value:
    ask = partial(componentwise, partial(getattr(clock, name), *part))
    return arrays.for_each(ask, ask, *arguments)


def _lay_out(layout: Callable[..., Value], *arguments: Value) -> Value:
    with np.errstate(all="ignore"):
        return tuple([x if np.ndim(x) else float(x) for x in layout(*arguments)])


class _Checker(ast.NodeTransformer):
    """Refuses all but arithmetic on known names, and leaves only what simpleeval evaluates."""

    def __init__(
        self,
        text: str,
        position: Position,
        score: Score,
        plugins: Mapping[str, Registered[Function]],
        is_copied: bool,
    ) -> None:
        self.text, self.position, self.score, self.plugins = text, position, score, plugins
        self.functions: dict[str, Callable[..., Value]] = {}
        self.names: set[str] = set()
        self.sources: set[str] = set()
        self.depth, self.is_copied = 0, is_copied

    def _refuse(self, message: str) -> MarchlineError:
        return MarchlineError(message, self.position)

    def _call(self, name: str, function: Callable[..., Value], *arguments: ast.expr) -> ast.expr:
        self.functions[name] = function
        return ast.Call(ast.Name(name), [self.visit(argument) for argument in arguments], [])

    def _read(self, name: str, written: str = "") -> ast.expr:
        variables = self.score.variables
        self.names.add(name)
        self.sources |= sources(variables[name]) if name in variables else {name}
        if not self.is_copied and self.sources & {COPY, COPIES}:
            raise self._refuse(
                f"{written or quoted(name)} differs from copy to copy, so it belongs in a layer"
                ' that has "copies:".'
            )
        return ast.Name(name)

    def _need_tempo(self, what: str) -> None:
        if self.score.tempo is None:
            raise self._refuse(f'{what} needs a tempo. Add "bpm:" at the top of the timeline.')

    def visit(self, node: ast.AST) -> ast.expr:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self._refuse(f"This expression is nested more than {MAX_DEPTH} deep.")
        checked: ast.expr = super().visit(node)
        self.depth -= 1
        return checked

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Attribute):
            raise self._refuse("Expressions have no attributes. A vector's first number is v[0].")
        if isinstance(node, ast.Tuple):
            if re.fullmatch(r"[^,]*\d,\d[^,]*", self.text):
                raise self._refuse(f"Write {quoted(self.text)} with a decimal point, not a comma.")
            raise self._refuse("Put a vector in square brackets, as in [1, 2, 3].")
        if not isinstance(node, PLAIN):
            raise self._refuse(f"{quoted(self.text)} is not arithmetic that expressions allow.")
        return super().generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if isinstance(node.value, int | float):
            return ast.Constant(float(min(node.value, 2 * LARGEST)))
        if color := colors.parse_color(str(node.value)):
            return ast.Constant(color)  # type: ignore[arg-type]
        raise self._refuse(
            f'{quoted(str(node.value))} is not a number or a colour, such as "#ff8800" or "#f80".'
        )

    def visit_List(self, node: ast.List) -> ast.expr:
        if not 2 <= len(node.elts) <= 4:
            raise self._refuse("A vector has two, three or four numbers.")
        return self._call("[]", vec, *node.elts)

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        return self._call("[i]", component, node.value, node.slice)

    def visit_Name(self, node: ast.Name) -> ast.expr:
        name = node.id
        if name == "beat":
            self._need_tempo('"beat"')
        if name in CLOCK_NAMES or name in self.score.variables:
            return self._read(name)
        if name in ("i", "n"):
            return self._read(COPY if name == "i" else COPIES, quoted(name))
        if (value := CONSTANTS.get(name.lower(), colors.parse_color(name))) is not None:
            return ast.Constant(value)  # type: ignore[arg-type]
        if name in FUNCTIONS or name in PART_FUNCTIONS or name in LAYOUTS or name in self.plugins:
            raise self._refuse(f'"{name}" is a function. Call it: {name}(...).')
        hint = did_you_mean(name, [*CLOCK_NAMES, *self.score.variables, *CONSTANTS])
        hint = hint or did_you_mean(name, colors.NAMES)
        raise self._refuse(f"Unknown name {quoted(name)} in an expression.{hint}")

    def visit_Call(self, node: ast.Call) -> ast.expr:
        if not isinstance(node.func, ast.Name):
            self.visit(node.func)
            raise self._refuse('Only functions can be called. To multiply, write "*".')
        name = node.func.id
        if node.keywords:
            raise self._refuse(f"Give the arguments of {name}() in order, without names.")
        if name == "track":
            return self._track(node.args)
        if name == "pulse":
            self._need_tempo("pulse()")
            node.args.insert(0, ast.Name("beat"))
        if name in FUNCTIONS and name in self.plugins:
            raise self._refuse(f'Two functions are named "{name}": a plugin\'s and a built-in one.')
        if name in FUNCTIONS:
            if usage := misuse(name, len(node.args)):
                raise self._refuse(f"This call has the wrong number of arguments. Write {usage}.")
            return self._call(name, FUNCTIONS[name], *node.args)
        if name in self.plugins:
            plugin = self.plugins[name].item
            call = partial(arrays.for_each, partial(_call_plugin, plugin), plugin.call)
            return self._call(name, call, *node.args)
        if name in LAYOUTS:
            return self._layout(name, node.args)
        if name in PART_FUNCTIONS:
            return self._part_function(name, node.args)
        hint = did_you_mean(name, [*FUNCTIONS, *PART_FUNCTIONS, *LAYOUTS, *self.plugins, "track"])
        if name.startswith("rand"):
            hint = " Every run must look the same: use noise(t, seed) or hash(n, seed)."
        hint = plugins_hint(self.position.file, "functions", name) or hint
        raise self._refuse(f"Unknown function {quoted(name)} in an expression.{hint}")

    def _check_call(
        self, name: str, signature: inspect.Signature, arguments: list[ast.expr]
    ) -> None:
        try:
            signature.bind(*arguments)
        except TypeError:
            usage = f"{name}({', '.join(signature.parameters)})"
            message = f"This call has the wrong number of arguments. Write {usage}."
            raise self._refuse(message) from None

    def _layout(self, name: str, arguments: list[ast.expr]) -> ast.expr:
        self._check_call(name, inspect.signature(partial(LAYOUTS[name], 0, 1)), arguments)
        self.functions[name] = partial(_lay_out, LAYOUTS[name])
        counts = [self._read(COPY, f"{name}()"), self._read(COPIES)]
        return ast.Call(ast.Name(name), [*counts, *map(self.visit, arguments)], [])

    def _part_function(self, name: str, arguments: list[ast.expr]) -> ast.expr:
        signature = inspect.signature(getattr(PartFunctions(), name))
        self._check_call(name, signature, arguments)
        named: tuple[str, ...] = ()
        match arguments:
            case [ast.Constant(value=str(part)), *others] if "part" in signature.parameters:
                self.score.parts.find(part, self.position)
                named, arguments = (part,), others
            case _ if "part" in signature.parameters:
                raise self._refuse(f'Name the part in quotes, as in {name}("kick").')
        self.functions[key := f"{name}{named}"] = partial(_ask_clock, name, named)
        return ast.Call(ast.Name(key), [self._read(PLAYBACK), *map(self.visit, arguments)], [])

    def _track(self, arguments: list[ast.expr]) -> ast.expr:
        match arguments:
            case [ast.Constant(value=str(name))]:
                pass
            case _:
                raise self._refuse('Name the track in quotes, as in track("camera:x").')
        if (rocket := self.score.rocket) is None:
            raise self._refuse('track() needs "rocket: {file: ...}" at the top of the timeline.')
        try:
            rocket.tracks[name]
        except KeyError:
            hint = did_you_mean(name, rocket.tracks)
            raise self._refuse(f"{rocket.path.name} has no track {quoted(name)}.{hint}") from None
        return self._read(TRACK + name)
