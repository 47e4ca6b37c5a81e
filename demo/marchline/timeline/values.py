"""Reads a value as a constant, an expression or keys, to fit its declaration."""

import itertools
import re
from dataclasses import replace

from marchline.errors import MarchlineError, quoted
from marchline.glsl import Uniform, Value
from marchline.timeline.colors import parse_color
from marchline.timeline.curves import (
    NOT_GEOMETRIC,
    Constant,
    Keys,
    Loop,
    gathered,
    geometric,
    key_times,
)
from marchline.timeline.document import Node
from marchline.timeline.easing import ROUTES, Ease, read_ease
from marchline.timeline.expression_parsing import parse_expression
from marchline.timeline.expressions import LARGEST, Expression, ParsedExpression
from marchline.timeline.functions import componentwise, vec
from marchline.timeline.moment import Curve
from marchline.timeline.reader import Reader, choice, required
from marchline.timeline.timing import INSTANT, NUMBER, Span

PLAIN_NUMBER = re.compile(rf"\s*[-+]?{NUMBER}\s*", re.IGNORECASE)
SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
LOOPS: tuple[Loop, ...] = ("hold", "repeat", "pingpong")
KEYS_KEYS = ("keys", "ease", "loop")
KEY_KEYS = ("at", "value", "ease")


def read_number(node: Node, low: float, high: float) -> float:
    """A number that cannot be animated."""
    wanted = f"a number from {low:g} to {high:g}"
    text = node.text(wanted)
    if re.fullmatch(r"\d+,\d+", text):
        raise MarchlineError(
            f"Write {quoted(text)} with a decimal point, not a comma.", node.position
        )
    if not (_is_number(text) and low <= float(text) <= high):
        raise node.mismatch(wanted)
    return float(text)


def read_switch(node: Node) -> bool:
    if (switch := SWITCH.get(node.text("true or false").lower())) is None:
        raise node.mismatch("true or false")
    return switch


def read_curve(reader: Reader, node: Node, declared: Uniform, span: Span | None) -> Curve:
    """`span` is what key times count in, or None where keys are not allowed."""
    # Defaults are read for every shot, and only keys come out differently each time.
    key = node, declared.type, declared.is_color, reader.copies
    if not (curve := reader.timeless.get(key)):
        curve = _read(reader, node, declared, declared.size, span)
        if not key_times(curve):
            reader.timeless[key] = curve
    return curve


def declare_variable(reader: Reader, name: str, node: Node) -> Uniform:
    """A variable takes the type of its value, or of its first key's."""
    if (keys := node.get("keys")) and keys.items():
        node = keys.items()[0].get("value") or node
    size, is_color = len(node.items()), False
    if isinstance(node.value, str) and node.value.lower() not in SWITCH:
        parsed = _parsed(reader, node)
        size = len(vec(_trial_value(reader, Expression(parsed, node.position, 1)) or 0.0))
        is_color = size == 3 and any(map(parse_color, re.findall(r"#?\w+", node.value)))
    if not 1 <= size <= 4:
        raise node.mismatch("a number, a colour or a vector of up to four numbers")
    return Uniform(name, f"vec{size}" if size > 1 else "float", node.position, is_color=is_color)


def _is_number(text: str) -> bool:
    return len(text) < 100 and bool(PLAIN_NUMBER.fullmatch(text))


def _read(reader: Reader, node: Node, declared: Uniform, size: int, span: Span | None) -> Curve:
    is_color = declared.is_color and size == 3
    if isinstance(node.value, str):
        return _read_text(reader, node, declared, size)
    if isinstance(node.value, list) and len(node.value) == size > 1:
        vector = gathered([_read(reader, item, declared, 1, span) for item in node.value])
        if is_color and isinstance(vector, Constant) and _looks_like_bytes(vector.value):
            reader.warn(
                "A colour's numbers are linear light, where 1 is white. For values from 0 to 255,"
                ' write hex: "#ff8800".',
                node.position,
            )
        return vector
    if isinstance(node.value, dict) and span and node.value.keys().isdisjoint("xyzrgb"):
        return _read_keys(reader, node, declared, size, span.of(node))
    wanted = "a colour or 3 numbers" if is_color else f"{size} numbers" if size > 1 else "a number"
    error = node.mismatch(f'{wanted} for "{declared.name.replace("_", " ")}"')
    if len(node.items()) > size and _has_decimal_comma(node.items()):
        raise MarchlineError(
            f"{error.message} If that is a decimal comma, write a point.", node.position
        )
    if any(item.get("at") for item in node.items()[:1]):
        raise MarchlineError('Put a list of keys under "keys:".', node.position)
    raise error


def _looks_like_bytes(color: tuple[float, ...]) -> bool:
    return 64 <= max(color) <= 255 and all(part.is_integer() for part in color)


def _has_decimal_comma(items: list[Node]) -> bool:
    """Whether some commas have a space after them and others, between digits, have none."""
    tight = [
        str(b.value).isdigit()
        and b.position.column == (a.position.column or 0) + len(str(a.value)) + 1
        for a, b in itertools.pairwise(items[:9])
    ]
    return any(tight) and (len(tight) == 1 or not all(tight))


def _read_text(reader: Reader, node: Node, declared: Uniform, size: int) -> Curve:
    text = node.text("a value")
    is_color = declared.is_color and size == 3
    if size == 1 and _is_number(text):
        number = float(text)
        if abs(number) > LARGEST:
            raise MarchlineError(f"{quoted(text)} is too large for a GPU.", node.position)
        if declared.kind is int and not number.is_integer():
            raise node.mismatch(f'a whole number for "{declared.name}"')
        return Constant(number)
    if size == 1 and text.lower() in SWITCH:
        is_variable = declared.position == node.position  # declared by this very value
        if declared.kind is not bool and not is_variable:
            raise node.mismatch(f'a number for "{declared.name}"')
        return Constant(float(SWITCH[text.lower()]))
    if size > 1 and not is_color and _is_number(text):
        raise node.mismatch(f'a list of {size} numbers for "{declared.name.replace("_", " ")}"')
    if is_color and re.fullmatch(r"(?:0x)?[0-9a-fA-F]{6}", text):
        raise MarchlineError(f'Write a hex colour as "#{text[-6:]}", in quotes.', node.position)

    expression = Expression(_parsed(reader, node), node.position, size, is_color)
    variables = reader.score.variables
    is_steady = all(isinstance(variables.get(name), Constant) for name in expression.parsed.names)
    value = _trial_value(reader, expression, must_work=is_steady)
    try:
        value = None if value is None else expression.fit(value)
    except TypeError as error:
        raise MarchlineError(expression.explain(error), node.position) from None
    return Constant(value) if is_steady else expression


def _parsed(reader: Reader, node: Node) -> ParsedExpression:
    text = node.text("an expression")
    if (key := (text, is_copied := reader.copies is not None)) not in reader.parsed:
        plugins = reader.registry.functions
        reader.parsed[key] = parse_expression(text, node.position, reader.score, plugins, is_copied)
    return reader.parsed[key]


def _trial_value(reader: Reader, expression: Expression, must_work: bool = False) -> Value | None:
    """Evaluate once, to find the mistakes that any moment would show."""
    try:
        return expression.parsed.evaluate(reader.some_moment)
    except MarchlineError:  # a variable's, at this moment
        return None
    except (ArithmeticError, ValueError, TypeError, RecursionError) as error:
        if must_work or isinstance(error, TypeError | RecursionError):
            raise MarchlineError(expression.explain(error), expression.position) from None
        return None


def _read_keys(reader: Reader, node: Node, declared: Uniform, size: int, span: Span) -> Curve:
    fields = reader.fields(node, KEYS_KEYS, "an animated value")
    listing = required(fields, "keys", "An animated value", node)
    if not isinstance(listing.value, list) or not listing.value:
        raise listing.mismatch("a list of keys, such as [{at: 0, value: 1}, {at: 4, value: 2}]")
    usual: Ease = "step" if declared.kind is bool else "linear"
    loop = LOOPS[0]
    with reader.mistakes:
        usual = read_ease(fields["ease"], ROUTES) if "ease" in fields else usual
    with reader.mistakes:
        loop = _read_loop(fields.get("loop"))

    times: list[float] = []
    values: list[Curve] = []
    eases: list[Ease] = []
    for key in listing.value:
        if not isinstance(key.value, dict):
            raise key.mismatch("a key, such as {at: 0, value: 1}")
        entries = reader.fields(key, KEY_KEYS, "a key", "entry")
        # What cannot be read repeats the key before, so that it causes no second message.
        times.append(times[-1] if times else span.start)
        values.append(values[-1] if values else Constant((1.0,) * size if size > 1 else 1.0))
        eases.append(usual)
        with reader.mistakes:
            times[-1] = _read_key_time(required(entries, "at", "A key", key), times, span)
        with reader.mistakes:
            values[-1] = _read(
                reader, required(entries, "value", "A key", key), declared, size, None
            )
            if len(values) > 1 and eases[-2] == "geometric":
                _check_geometric(values[-2], values[-1], key)
        with reader.mistakes:
            eases[-1] = read_ease(entries["ease"], ROUTES) if "ease" in entries else usual
    keys = Keys(tuple(times), tuple(values), tuple(eases), node.position, loop)
    return replace(keys, is_color=True) if declared.is_color and size == 3 else keys


def _read_loop(node: Node | None) -> Loop:
    if node and (switch := SWITCH.get(str(node.value).lower())) is not None:
        return "repeat" if switch else "hold"
    return choice(node, LOOPS)


def _read_key_time(node: Node, times: list[float], span: Span) -> float:
    time = span.time(node)
    if len(times) == 1:
        return time
    if time < times[-1] - INSTANT:
        raise MarchlineError(
            f"Keys are out of order: this one is at {time - span.start:g} s, and the one before"
            f" it at {times[-1] - span.start:g} s.",
            node.position,
        )
    return max(time, times[-1])


def _check_geometric(a: Curve, b: Curve, key: Node) -> None:
    if isinstance(a, Constant) and isinstance(b, Constant):
        try:
            componentwise(geometric, a.value, b.value, 0.5)
        except ValueError:
            raise MarchlineError(NOT_GEOMETRIC.capitalize(), key.position) from None
