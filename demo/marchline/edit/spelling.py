"""Times and values as an author would write them."""

import math
import re
from fractions import Fraction

from marchline.edit.text.data import Data
from marchline.glsl import Value
from marchline.timeline import Setting
from marchline.timeline.colors import parse_color, to_hex
from marchline.timeline.functions import vec
from marchline.timeline.timing import MUSICAL, SECONDS, TERM, Span

CLOSE = 5e-5  # seconds: a time that is written lies this near to the one that was meant
FINEST = 48  # parts of a beat, which include sixty-fourth notes and triplets


def spelt_number(number: float) -> str:
    return f"{number + 0.0:.12g}"


def spelt_value(setting: Setting, value: Value, as_color: bool = True) -> Data:
    """A colour is written in hex where that is exact."""
    if setting.declaration.is_color and as_color:
        text = to_hex(value)
        if math.dist(parse_color(text) or (), value) < 1e-6:
            return text
    is_switch = setting.declaration.kind is bool
    texts = [str(bool(x)).lower() if is_switch else spelt_number(x) for x in vec(value)]
    return texts if isinstance(value, tuple) else texts[0]


def spelt_time(span: Span, seconds: float, like: str | None = None) -> str:
    """A moment counted from a span's start, in the unit of another time. Of a sum, the last term
    changes. With no unit to follow, it is in bars or beats if it lies on the grid."""
    like = like or "0"
    if span.tempo and (marked := span.tempo.marker_in(like)):
        for name, time in span.tempo.markers.items():
            if abs(time - seconds) < CLOSE:
                return "until " * like.lower().startswith("until ") + name
        like += " + 0" * (not marked[1])
    *_, last = TERM.finditer(like.lower())
    head = like[: last.start()].strip()
    start = span.seconds(head, None) if head else span.start
    if abs(seconds - start) < CLOSE:
        return head or "0"
    if last["clock"]:
        minutes, rest = divmod(round(abs(seconds - start), 4), 60)
        text = f"{minutes:.0f}:{'0' * (rest < 10)}{spelt_number(round(rest, 4))}"
        return _sum(head, seconds < start, text)
    unit, is_zero = last["unit"], not (float(last["amount"]) or last["unit"])
    unit = _usual_unit(span, start, seconds) if is_zero else unit
    amount = _amount(span, start, seconds, unit)
    gap = " " * (unit in MUSICAL if is_zero else bool(re.search(r"\d\s+[a-z%]", last[0])))
    for number in _numbers(abs(amount), unit in MUSICAL, bool(last["divisor"])):
        is_plural = Fraction(number) > 1 or "." in number
        name = unit.rstrip("s") + "s" * is_plural if unit in MUSICAL else unit
        text = _sum(head, amount < 0, f"{number}{gap}{name}")
        if abs(span.seconds(text, None) - seconds) < CLOSE:
            return text
    return spelt_number(round(seconds - span.start, 6))


def _sum(head: str, is_negative: bool, term: str) -> str:
    return f"{head} {'+-'[is_negative]} {term}" if head else "-" * is_negative + term


def _usual_unit(span: Span, start: float, end: float) -> str:
    for unit, parts in (("bars", 1), ("beats", FINEST)) if span.tempo else ():
        count = _amount(span, start, end, unit) * parts
        if round(count) and abs(count - round(count)) < 1e-4:
            return unit
    return ""


def _amount(span: Span, start: float, end: float, unit: str) -> float:
    if unit in SECONDS:
        return (end - start) / SECONDS[unit]
    if unit == "%" and span.end:
        return 100 * (end - start) / (span.end - span.start)
    assert span.tempo
    first, last = span.tempo.beat_at(start) if start else 0.0, span.tempo.beat_at(end)
    return span.tempo.bar_of(last) - span.tempo.bar_of(first) if "bar" in unit else last - first


def _numbers(amount: float, is_musical: bool, likes_fractions: bool) -> list[str]:
    """Ways to write an amount, the neatest first. A triplet needs a fraction."""
    decimals = [f"{amount:.{digits}f}".rstrip("0").rstrip(".") for digits in range(1, 9)]
    fraction = Fraction(amount).limit_denominator(4 * FINEST)
    if not (is_musical and abs(fraction - amount) < 1e-6):
        return decimals
    is_decimal = (fraction * 10_000).denominator == 1 and not likes_fractions
    return [spelt_number(float(fraction)) if is_decimal else str(fraction), *decimals]
