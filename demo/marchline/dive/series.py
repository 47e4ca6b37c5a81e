"""The steps of the Mandelbulb's iteration that all points near a dive's target share.

They are taken once, with many digits, and reach the shader as a quadratic in the offset from the
target. The shader goes on from where the offsets have grown large enough for float32.
"""

import decimal
import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

DEEPEST = 30.0  # beyond this, two floats cannot say where the target is
WIDEST = 2.8  # one unit at depth 0, in the bulb's own units
ESCAPED = 4.0  # the squared radius past which an orbit never returns
# How far apart two orbits that start one unit apart may be when the shader takes them over. More
# bends distant shapes, as the quadratic runs out; less lets float32's rounding show.
HANDOVER = 0.025
TURN = math.radians(14)  # about the vertical, for each power of ten
TO_CAMERA = np.array([0.0, 0.5, math.sqrt(0.75)])
TO_SUN = np.array([-0.62, 0.76, 0.2])  # the search keeps both of these lines of sight clear
# The quadratic's terms after 1, x, y and z, as pairs of axes: xx, yy, zz, xy, yz, zx.
FIRST, SECOND = [0, 1, 2, 0, 1, 2], [0, 1, 2, 1, 2, 0]


def iterate(state: Array, c: Array) -> Array:
    """One step of z^8 + c, on rows of x, y, z and slope. It takes floats and Decimals alike."""
    x, y, z, slope = state
    r2 = x * x + y * y + z * z
    q = ring = np.sqrt(x * x + z * z)
    x, z = x / q, z / q
    for _ in range(3):
        y, ring, z, x = y * y - ring * ring, 2 * y * ring, z * z - x * x, 2 * z * x
    gain = np.maximum(8 * r2**3 * np.sqrt(r2), np.maximum(4 * abs(ring) / q, 2))  # as in the shader
    return np.array([ring * x + c[0], y + c[1], ring * z + c[2], gain * slope + 1])


@dataclass(frozen=True)
class Dive:
    """A target, and its orbit's Taylor series at each step. A state is x, y, z and slope."""

    target: Array  # rounded to floats
    rest: Array  # what that rounding left out
    states: Array  # (steps, 4)
    jacobians: Array  # (steps, 4, 3)
    hessians: Array  # (steps, 4, 3, 3)

    @classmethod
    def to(cls, target: Sequence[float], target_rest: Sequence[float]) -> "Dive":
        """The dive to `target + target_rest`: two floats hold 32 digits between them."""
        # Differences over so small a nudge are derivatives to well beyond a float's precision.
        with decimal.localcontext(decimal.Context(prec=120)):
            nudge, exact = decimal.Decimal("1e-45"), np.frompyfunc(decimal.Decimal, 1, 1)
            axes = np.eye(3, dtype=int)
            offsets = np.vstack([[0, 0, 0], axes, *(axes + axis for axis in axes)]).astype(object)
            c = (exact(target) + exact(target_rest) + nudge * offsets).T
            orbit = [np.vstack([c, np.ones(len(offsets), dtype=object)])]
            while len(orbit) < 100 and sum(orbit[-1][:3, 0] ** 2) < ESCAPED:
                orbit.append(iterate(orbit[-1], c))
            states, once, twice = np.split(np.array(orbit), [1, 4], axis=2)
            first = (once - states) / nudge
            second = (twice.reshape(-1, 4, 3, 3) - once[..., None]) / nudge - first[:, :, None]
            series = (states[..., 0], first, second / nudge)
        return cls(
            np.array(target), np.array(target_rest), *(part.astype(float) for part in series)
        )

    @functools.cached_property
    def upright(self) -> Array:
        """Axes, as columns, in which the target is straight above the bulb's middle."""
        up = self.target / np.linalg.norm(self.target)
        across = np.array([up[2], 0, -up[0]]) / math.hypot(up[0], up[2])
        return np.column_stack([across, up, np.cross(across, up)])

    def axes(self, depth: float) -> Array:
        """The effect's axes in the bulb's space, as columns one unit long."""
        cos, sin = math.cos(TURN * depth), math.sin(TURN * depth)
        turn = np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
        return np.asarray(self.upright @ turn * unit(depth))

    def shared_steps(self, depth: float, handover: float = HANDOVER) -> float:
        """How many steps the points in view share, as a number that grows smoothly with depth."""
        growth = np.log10(self.states[:, 3])
        return float(np.interp(math.log10(handover / unit(depth)), growth, range(len(growth))))

    def series(self, depth: float, step: int, shift: Array | None = None) -> Array:
        """The state at that step as a quadratic in p: a column for each of its ten terms.

        `shift` leads from the target to p = 0, in the bulb's space.
        """
        state, jacobian, hessian = self.states[step], self.jacobians[step], self.hessians[step]
        if shift is not None:
            state = state + (jacobian + 0.5 * hessian @ shift) @ shift
            jacobian = jacobian + hessian @ shift
        axes = self.axes(depth)
        second = (axes.T @ hessian @ axes)[:, FIRST, SECOND] * [0.5, 0.5, 0.5, 1, 1, 1]
        return np.column_stack([state, jacobian @ axes, second])


def unit(depth: float) -> float:
    """The length in the bulb's space of one unit in the effect's."""
    return WIDEST * math.pow(10, -depth)
