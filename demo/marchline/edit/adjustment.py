"""Scaling and shifting a value as a whole, so that its keys or its expression stay."""

import re
from dataclasses import dataclass, replace

from marchline.edit.spelling import spelt_number
from marchline.edit.text.data import Data
from marchline.glsl import Value
from marchline.timeline.functions import componentwise, vec
from marchline.timeline.moment import Curve, Moment
from marchline.timeline.timing import NUMBER

SIGNED = rf"-?{NUMBER}"


@dataclass(frozen=True)
class Adjustment:
    """A value times `scale`, plus `offset`."""

    offset: Value = 0.0
    scale: float = 1.0
    digits: int = 4  # after the point, when it is written

    def __call__(self, value: Value) -> Value:
        return componentwise(lambda part, offset: part * self.scale + offset, value, self.offset)

    def rounded(self, value: Value) -> Value:
        return componentwise(lambda part: round(part, self.digits), value)

    def then(self, other: "Adjustment") -> "Adjustment":
        return Adjustment(other(self.offset), self.scale * other.scale, other.digits)

    def written(self, data: Data) -> Data:
        """A number, an expression, a list of these or keys, adjusted."""
        if isinstance(data, dict):
            return data | {"keys": [k | {"value": self.written(k["value"])} for k in data["keys"]]}
        if isinstance(data, list):
            offsets = self.offset if isinstance(self.offset, tuple) else [self.offset] * len(data)
            pairs = zip(data, offsets, strict=True)
            return [replace(self, offset=offset).written(part) for part, offset in pairs]
        offsets = [*vec(self.rounded(self.offset))]
        if re.fullmatch(SIGNED, data) and self.scale != 1:
            return spelt_number(self.rounded(self(float(data))))
        text = _scaled(data, float(f"{self.scale:.{max(self.digits, 1) + 1}g}"))
        if not any(offsets):
            return text
        return _shifted(text, *offsets) if len(offsets) == 1 else _moved(text, offsets)


@dataclass(frozen=True)
class Adjusted:
    curve: Curve
    adjustment: Adjustment

    def at(self, moment: Moment) -> Value:
        return self.adjustment(self.curve.at(moment))


def _outside_brackets(text: str) -> str:
    while (shorter := re.sub(r"[(\[][^()\[\]]*[)\]]", "_", text)) != text:
        text = shorter
    return text


def _as_sum(text: str) -> str:
    """In brackets if it has an operator that binds less tightly than +."""
    is_loose = re.search(r"\b(?:if|and|or|not)\b|[<>=]", _outside_brackets(text))
    return f"({text.strip()})" if is_loose else text.strip()


# Each of these changes a constant that is there already, so that the text does not keep growing.


def _scaled(text: str, scale: float) -> str:
    if scale == 1:
        return text
    text = _as_sum(text)
    if re.search(r"[-+]", _outside_brackets(text)):
        text = f"({text})"
    elif last := re.fullmatch(rf"(.*[^*\s])\s*\*\s*({NUMBER})", text, re.S):
        text, scale = last[1], scale * float(last[2])
    return f"{text} * {scale:.6g}"


def _shifted(text: str, offset: float) -> str:
    text = _as_sum(text)
    if first := re.fullmatch(rf"({SIGNED})(\s+[-+].*|)", text, re.S):
        return spelt_number(round(float(first[1]) + offset, 12)) + first[2]
    if last := re.fullmatch(rf"(.*[\w)\]])\s+([-+])\s*({NUMBER})", text, re.S):
        text, offset = last[1], round(offset + float(last[2] + last[3]), 12)
    return f"{text} {'+-'[offset < 0]} {spelt_number(abs(offset))}" if offset else text


def _moved(text: str, offsets: list[float]) -> str:
    text, name = _as_sum(text), f"vec{len(offsets)}"
    numbers = ", ".join([f"({SIGNED})"] * len(offsets))
    if last := re.fullmatch(rf"(.*[\w)\]]) \+ {name}\({numbers}\)", text, re.S):
        text, *parts = last.groups()
        offsets = [round(float(a) + b, 12) for a, b in zip(parts, offsets, strict=True)]
    return f"{text} + {name}({', '.join(map(spelt_number, offsets))})"
