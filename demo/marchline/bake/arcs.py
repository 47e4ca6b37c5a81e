"""Contours as circular arcs, to which the exact distance is cheap. Points are complex numbers.

An arc is a row of eight numbers, as effects/_extrusion.glsl reads them: its middle; its direction
there; its end, in a frame that has those as origin and x axis; and for the corner at its start and
the one at its end, the tangent of half the turn to the left. A straight line is an arc too.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from marchline.bake.contours import Contours, Floats

Points: TypeAlias = NDArray[np.complexfloating[Any, Any]]

TOLERANCE = 3e-4  # how far an arc may stray from its curve, in a shape one unit high
SHORTEST = 2e-5  # below this, float32 has lost a curve's direction
# Fonts round their points to a grid, which leaves kinks up to this angle where curves should flow.
KINK = np.radians(4)
CUSP = np.radians(178)


def arcs_of(contours: Contours) -> Floats:
    found = [_closed(*_biarcs(_smoothed(contour @ np.array([1, 1j])))) for contour in contours]
    return np.concatenate([np.zeros((0, 8)), *found])


def signed_distance(arcs: Floats, points: Points) -> Floats:
    """From each arc to its point; negative on the inside."""
    middle, direction, end = (arcs[:, i] + 1j * arcs[:, i + 1] for i in (0, 2, 4))
    local = (points - middle) * direction.conj()
    turn = np.where(local.real < 0, arcs[:, 6], arcs[:, 7])
    q = np.abs(local.real) + 1j * local.imag
    curvature = 2 * end.imag / np.abs(end) ** 2
    beyond = (q - end) * (1 + 1j * curvature * end).conj()
    to_circle = (curvature * np.abs(q) ** 2 - 2 * q.imag) / (1 + np.abs(1 + 1j * curvature * q))
    to_end = np.copysign(np.abs(beyond), turn * beyond.real - beyond.imag)
    return np.where(beyond.real > 0, to_end, to_circle)


def polylines(arcs: Floats, pieces: int) -> Points:
    """A row of points along each arc."""
    middle, direction, end = (arcs[:, i] + 1j * arcs[:, i + 1] for i in (0, 2, 4))
    share, angle = np.linspace(-1, 1, pieces + 1)[:, np.newaxis], np.angle(end)
    chord = share * np.abs(end) * np.sinc(share * angle / np.pi) / np.sinc(angle / np.pi)
    return (middle + direction * chord * np.exp(1j * share * angle)).T


def _smoothed(curves: Points) -> Points:
    """Without the shortest curves, and with each kink taken out by swinging a curve's handle."""
    curves = curves[np.abs(curves[:, 2] - curves[:, 0]) > SHORTEST]
    start, control, _ = curves.T
    end = np.roll(start, -1)
    lean = np.abs(np.angle((end - control) * (control - start).conj()))
    is_line = (lean < 1e-3) | (np.minimum(abs(control - start), abs(end - control)) < SHORTEST)
    control = np.where(is_line, (start + end) / 2, control)

    # At each start, the direction of the line that meets there, or else the mean of the two.
    leaving, arriving = _unit(control - start), np.roll(_unit(end - control), 1)
    shared = _unit(leaving * (1 + 1e6 * is_line) + arriving * (1 + 1e6 * np.roll(is_line, 1)))
    is_kink = np.abs(np.angle(leaving * arriving.conj())) < KINK
    first = np.where(is_kink, shared, leaving)
    last = np.roll(np.where(is_kink, shared, arriving), -1)
    # The new control point is where the two directions cross, if that is near the old one.
    with np.errstate(all="ignore"):
        reach = ((end - start) * last.conj()).imag / (first * last.conj()).imag
        crossing = start + reach * first
        is_near = abs(crossing - control) < 0.7 * np.minimum(
            abs(control - start), abs(end - control)
        )
    return np.stack([start, np.where(is_near & ~is_line, crossing, control), end], axis=1)


def _biarcs(curves: Points) -> tuple[Points, Points]:
    """The start of each arc in order, and its direction there.

    A curve becomes two arcs that share its end tangents and meet at its triangle's incentre. It is
    halved until they fit.
    """
    for _ in range(8):
        a, b, c = curves.T
        halfway = (a + 2 * b + c) / 4
        lean = np.abs(np.angle((c - b) * (b - a).conj()))
        # A parabola parts from the arcs by a share of its bulge, the more so the more uneven it is.
        bulge = np.abs(((halfway - a) * _unit(c - a).conj()).imag)
        uneven = abs(abs(b - a) - abs(c - b)) / (abs(b - a) + abs(c - b))
        error = bulge * (0.2 * uneven**2 + 0.07 * lean**2)
        is_coarse = ((error > TOLERANCE) | (lean > 1.6)) & (abs(c - a) > 8 * SHORTEST)
        if not is_coarse.any():
            break
        first = np.stack([a, (a + b) / 2, halfway], axis=1)
        second = np.stack([halfway, (b + c) / 2, c], axis=1)
        pairs = np.stack([np.where(is_coarse[:, np.newaxis], first, curves), second], axis=1)
        curves = pairs[np.stack([np.ones_like(is_coarse), is_coarse], axis=1)]
    a, b, c = curves.T
    sides = np.stack([abs(c - b), abs(c - a), abs(b - a)], axis=1)
    incentre = (sides * curves).sum(axis=1) / sides.sum(axis=1)
    is_bent = np.abs(np.angle((c - b) * (b - a).conj())) > 1e-4
    kept = np.stack([np.ones_like(is_bent), is_bent], axis=1)
    directions = _unit(np.stack([b - a, c - a], axis=1))
    return np.stack([a, incentre], axis=1)[kept], directions[kept]


def _closed(start: Points, leaving: Points) -> Floats:
    chord = np.roll(start, -1) - start
    if len(start) < 2 or not chord.all():
        return np.zeros((0, 8))
    direction = _unit(chord)
    half_sweep = np.angle(direction * leaving.conj())
    end = np.abs(chord) / 2 * (1 + 1j * np.tan(half_sweep / 2))
    middle = start + end.conj() * direction
    arriving = np.roll(direction * np.exp(1j * half_sweep), 1)
    angle = np.angle(leaving * arriving.conj())
    # At a cusp the line turns right round, and only the arcs' chords tell which way.
    chords = np.angle(chord * np.roll(chord, 1).conj())
    turn = np.tan(np.where(np.abs(angle) > CUSP, np.copysign(CUSP, chords), angle) / 2)
    parts = [part for point in (middle, direction, end) for part in (point.real, point.imag)]
    return np.stack([*parts, turn, np.roll(turn, -1)], axis=1)


def _unit(points: Points) -> Points:
    return np.exp(1j * np.angle(points))
