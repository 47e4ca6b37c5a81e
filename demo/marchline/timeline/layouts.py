"""Places for copies, round the origin. Expressions leave out `i` and `n`."""

import math
from collections.abc import Callable

import numpy as np

from marchline.glsl import Value
from marchline.timeline.functions import FUNCTIONS, hashed

GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def grid(i: Value, n: float, columns: Value = None, rows: Value = None) -> Value:
    """One unit apart: along x, then z, then upwards. By default it is square, with one storey."""
    columns = np.ceil(np.sqrt(n)) if columns is None else np.maximum(np.floor(columns), 1)
    rows = np.ceil(n / columns) if rows is None else np.maximum(np.floor(rows), 1)
    x = i % columns - (np.minimum(n, columns) - 1) / 2
    z = i // columns % rows - (np.minimum(np.ceil(n / columns), rows) - 1) / 2
    return x, i // (columns * rows) - (np.ceil(n / (columns * rows)) - 1) / 2, z


def ring(i: Value, n: float, radius: Value = 1.0, turn: Value = 0.0) -> Value:
    """From +z, the way that a rotation about y goes. `turn` moves them on, in whole turns."""
    angle = math.tau * (i / n + turn)
    return radius * np.sin(angle), 0.0, radius * np.cos(angle)


def spiral(i: Value, n: float, radius: Value = 1.0, turns: Value = None) -> Value:
    """Outwards and evenly spaced. Without `turns`, they fill a disc as a sunflower's seeds do."""
    out = np.sqrt((i + 0.5) / n)
    return ring(
        0.0, 1.0, radius * out, i * GOLDEN_ANGLE / math.tau if turns is None else turns * out
    )


def helix(
    i: Value, n: float, radius: Value = 1.0, turns: Value = 3.0, height: Value = 2.0
) -> Value:
    along = (i + 0.5) / n
    x, _, z = ring(0.0, 1.0, radius, turns * along)
    return x, height * (along - 0.5), z


def shell(i: Value, n: float, radius: Value = 1.0) -> Value:
    """Evenly over a sphere."""
    y = 2 * (i + 0.5) / n - 1
    x, _, z = ring(0.0, 1.0, radius * np.sqrt(1 - y * y), i * GOLDEN_ANGLE / math.tau)
    return x, radius * y, z


def scatter(i: Value, n: float, size: Value = 1.0, seed: Value = 0.0) -> Value:
    """Anywhere in a box, whose size is a number or a vector."""
    sides = FUNCTIONS["vec3"](size)
    # Seeds that authors are unlikely to give to hash(), so that size and place do not go together.
    return tuple(
        side * (hashed(i, seed + 7919.001 * (axis + 1)) - 0.5) for axis, side in enumerate(sides)
    )


LAYOUTS: dict[str, Callable[..., Value]] = {
    function.__name__: function for function in (grid, ring, spiral, helix, shell, scatter)
}
