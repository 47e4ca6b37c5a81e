"""From an image's coverage back to the lines, curves and corners that it was drawn from."""

from typing import Any

import contourpy
import numpy as np
from numpy.typing import NDArray

from marchline.bake.contours import Contours, Floats, line, untangled

MAX_POINTS = 400_000  # the length of all contours together, in pixels
MAX_SPANS = 2000  # between two corners
SHORTEST_SPAN = 3  # pixels
CORNER = np.radians(25)


def trace(coverage: NDArray[Any]) -> Contours:
    """The edge where coverage, from 0 to 1 and bottom row first, is a half. Lengths are pixels."""
    # Partly covered pixels place an edge to a tenth of a pixel. Without them it is a staircase.
    edges = sum(np.count_nonzero(np.diff(coverage > 0.5, axis=axis)) for axis in (0, 1))
    if edges > MAX_POINTS:
        raise ValueError("it has too much fine detail. Use a simpler or a smaller image")
    is_smooth = np.count_nonzero((coverage > 0.05) & (coverage < 0.95)) > 0.2 * edges
    tolerance, reach = (0.25, 3) if is_smooth else (0.65, 5)

    generator = contourpy.contour_generator(z=np.pad(coverage, 1), line_type="Separate")
    loops: Any = generator.lines(0.5)
    return untangled([_fit(_evenly(loop), tolerance, reach) for loop in loops if len(loop) > 5])


def _evenly(loop: Floats) -> Floats:
    """Points about a pixel apart along a closed line."""
    along = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(loop, axis=0), axis=1))])
    places = np.linspace(0, along[-1], max(round(along[-1]), 8), endpoint=False)
    return np.stack([np.interp(places, along, axis) for axis in loop.T], axis=1)


def _fit(points: Floats, tolerance: float, reach: int) -> Floats:
    """Smooth curves from corner to corner. Pixels blunt a corner, so it is where its sides meet."""
    corners = _corners(points, reach)
    if not corners:
        return _spline(points, tolerance, is_closed=True)
    ends = [*corners[1:], corners[0] + len(points)]
    sides = [
        _side(points.take(range(a, b + 1), axis=0, mode="wrap"), tolerance)
        for a, b in zip(corners, ends, strict=True)
    ]
    joints = [_meeting(sides[i - 1], sides[i], points[at]) for i, at in enumerate(corners)]
    for index, joint in enumerate(joints):
        sides[index - 1][-1, 2] = sides[index][0, 0] = joint
    return np.concatenate([line(*side[0, ::2]) if len(side) == 1 else side for side in sides])


def _corners(points: Floats, reach: int) -> list[int]:
    """Where the line turns sharply. Seen from twice as far, a curve would turn twice as much."""
    z = points @ np.array([1, 1j])
    reach = max(min(reach, len(z) // 8), 1)
    near, far = (
        np.abs(np.angle((np.roll(z, -step) - z) * (z - np.roll(z, step)).conj()))
        for step in (reach, 2 * reach)
    )
    # Beside another corner, the turn from afar holds that one's too.
    is_sharp = (near > CORNER) & ((far < 1.5 * near) | (near > 2.5 * CORNER))
    is_peak = np.all([near >= np.roll(near, step) for step in range(-reach, reach + 1)], axis=0)
    peaks = np.flatnonzero(is_sharp & is_peak)
    return peaks[np.diff(peaks, append=peaks[:1] + len(z)) > reach].tolist()


def _side(points: Floats, tolerance: float) -> Floats:
    """A line, or two curves or more, through all but the blunt points at either end."""
    blunt = min(2, (len(points) - 1) // 3)
    points = points[blunt : len(points) - blunt]
    mean = points.mean(axis=0)
    axes = np.linalg.svd(points - mean, full_matrices=False)[2]
    along, across = axes @ (points - mean).T
    if np.abs(across).max() < tolerance or len(points) < 6:
        return line(*(mean + np.outer(along[[0, -1]], axes[0])))
    return _spline(points, tolerance, is_closed=False)


def _meeting(before: Floats, after: Floats, corner: Floats) -> Floats:
    """Where two sides cross if they go straight on. The sharper the tip, the more of it is lost."""
    (_, inner, end), (start, outer, _) = before[-1], after[0]
    directions = np.stack([end - inner, start - outer], axis=1)
    crossing = end + np.linalg.lstsq(directions * [1, -1], start - end)[0][0] * directions[:, 0]
    is_ahead = (crossing - inner) @ (end - inner) > 0 and (crossing - outer) @ (start - outer) > 0
    lost, gap, length = map(np.linalg.norm, (crossing - corner, start - end, crossing - end))
    # Only what is about as thin as a pixel gets lost. Any more was never there.
    return crossing if is_ahead and lost < 8 and lost * gap < 1.5 * length else corner


def _spline(points: Floats, tolerance: float, is_closed: bool) -> Floats:
    """The least-squares quadratic B-spline. Spans are halved until they fit."""
    places = np.arange(len(points))
    knots = np.linspace(0, len(points) - 1 + is_closed, 5 if is_closed else 3)
    while True:
        lengths = np.diff(knots)
        # An open spline's ends are the control points of two more spans, of no length.
        padded = np.pad(lengths, 1, "wrap" if is_closed else "constant")
        count = len(lengths) if is_closed else len(padded)
        controls: NDArray[Any] = (np.arange(len(lengths))[:, np.newaxis] + [0, 1, 2]) % count
        # Each span's three Bézier points, as mixtures of its control points.
        before, after = (lengths / (lengths + other) for other in (padded[:-2], padded[2:]))
        mixtures = np.zeros((len(lengths), 3, 3))
        mixtures[:, [0, 0, 2, 2], [0, 1, 1, 2]] = np.c_[before, 1 - before, 1 - after, after]
        mixtures[:, 1, 1] = 1

        span = np.searchsorted(knots[1:-1], places, side="right")
        t = (places - knots[span]) / lengths[span]
        bernstein = np.c_[(1 - t) ** 2, 2 * t * (1 - t), t**2]
        weights = np.einsum("pi,pij->pj", bernstein, mixtures[span])[..., np.newaxis]
        own = controls[span]
        normal, target = np.zeros((count, count)), np.zeros((count, 2))
        np.add.at(normal, (own[:, :, np.newaxis], own[:, np.newaxis]), weights * weights.mT)
        np.add.at(target, own, weights * points[:, np.newaxis])
        curves = mixtures @ np.linalg.solve(normal, target)[controls]

        # Only the error across the curve shows.
        z = curves[span] @ np.array([1, 1j])
        error = (bernstein * z).sum(axis=1) - points @ np.array([1, 1j])
        heading = np.angle((1 - t) * (z[:, 1] - z[:, 0]) + t * (z[:, 2] - z[:, 1]))
        is_off = np.abs((error * np.exp(-1j * heading)).imag) > tolerance
        halved = np.unique(span[is_off & (lengths[span] >= 2 * SHORTEST_SPAN)])
        if not len(halved) or len(lengths) + len(halved) > MAX_SPANS:
            return curves
        knots = np.insert(knots, halved + 1, knots[halved] + lengths[halved] / 2)
