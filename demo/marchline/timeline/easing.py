"""Eases: each maps the share of time gone, from 0 to 1, to the share of the way covered."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from marchline.errors import MarchlineError, did_you_mean, quoted
from marchline.timeline.document import Node


@dataclass(frozen=True, slots=True)
class Bezier:
    """The curve from (0, 0) to (1, 1) with these control points, as in CSS."""

    x1: float
    y1: float
    x2: float
    y2: float

    def __call__(self, x: float) -> float:
        # Newton's method, kept inside a shrinking bracket because the slope can be zero.
        a, b, c = 1 + 3 * (self.x1 - self.x2), 3 * self.x2 - 6 * self.x1, 3 * self.x1
        low, high, u = 0.0, 1.0, x
        for _ in range(60):
            error = ((a * u + b) * u + c) * u - x
            if abs(error) < 1e-12:
                break
            low, high = (low, u) if error > 0 else (u, high)
            u -= error / max((3 * a * u + 2 * b) * u + c, 1e-9)
            if not low < u < high:
                u = (low + high) / 2
        return 3 * u * (1 - u) * ((1 - u) * self.y1 + u * self.y2) + u**3


Ease: TypeAlias = str | Bezier
Shape: TypeAlias = Callable[[float], float]


def _bounce(x: float) -> float:
    """Four parabolas, each a quarter as high as the next."""
    x = 2.75 * (1 - x)
    centre, half_width = next(
        arc for arc in ((0, 1), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125)) if x <= arc[0] + arc[1]
    )
    return half_width**2 - (x - centre) ** 2


def _swell(x: float) -> float:
    return math.expm1(10 * math.log(2) * x) / 1023


FAMILIES: dict[str, Shape] = {
    "sine": lambda x: 1 - math.cos(x * math.pi / 2),
    "quad": lambda x: x**2,
    "cubic": lambda x: x**3,
    "quart": lambda x: x**4,
    "quint": lambda x: x**5,
    "expo": _swell,
    "circ": lambda x: 1 - math.sqrt(1 - x * x),
    "back": lambda x: x * x * (2.70158 * x - 1.70158),  # overshoots by a tenth
    "elastic": lambda x: _swell(x) * math.cos((1 - x) * math.tau / 0.3),
    "bounce": _bounce,
}


def _directions(suffix: str, rise: Shape) -> dict[str, Shape]:
    return {
        f"in{suffix}": rise,
        f"out{suffix}": lambda x: 1 - rise(1 - x),
        f"in_out{suffix}": lambda x: rise(2 * x) / 2 if x < 0.5 else 1 - rise(2 - 2 * x) / 2,
    }


EASES: dict[str, Shape] = {
    "step": lambda x: float(x >= 1),
    "linear": lambda x: x,
    "smooth": lambda x: x * x * (3 - 2 * x),
    "smoother": lambda x: x**3 * (10 + x * (6 * x - 15)),
    **_directions("", FAMILIES["quad"]),
    **{
        name: shape
        for family, rise in FAMILIES.items()
        for name, shape in _directions(f"_{family}", rise).items()
    },
}
# These shape the way between two keys' values, at an even pace.
ROUTES = ("spline", "geometric")


def ease(kind: Ease, share: float) -> float:
    return EASES[kind](share) if isinstance(kind, str) else kind(share)


def read_ease(node: Node, routes: tuple[str, ...] = ()) -> Ease:
    if isinstance(node.value, list):
        return _read_bezier(node)
    text = node.text("the name of an ease")
    # easeInOutQuad, ease-in-out-quad and quad_in_out all mean in_out_quad.
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:100]).lower())
    name = "_".join(sorted((w for w in words if w != "ease"), key=lambda w: w in FAMILIES))
    if name in EASES or name in routes:
        return name
    hint = did_you_mean(name, [*EASES, *routes]) or " Try step, linear, smooth or in_out_cubic."
    raise MarchlineError(f"{quoted(text)} is not an ease.{hint}", node.position)


def _read_bezier(node: Node) -> Bezier:
    try:
        x1, y1, x2, y2 = (float(item.text("a number")) for item in node.items())
        if 0 <= x1 <= 1 and 0 <= x2 <= 1 and abs(y1) + abs(y2) < 1000:
            return Bezier(x1, y1, x2, y2)
    except ValueError:
        pass
    raise MarchlineError(
        "A Bézier ease is four numbers, [x1, y1, x2, y2], with x1 and x2 from 0 to 1.",
        node.position,
    )
