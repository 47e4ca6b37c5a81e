"""Closed contours of quadratic Bézier curves, each an array of shape (curves, 3 points, 2)."""

import contextlib
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import pathops
from numpy.typing import NDArray

from marchline.text import Font, Glyph

Floats: TypeAlias = NDArray[np.floating[Any]]
Contours: TypeAlias = list[Floats]

QUADRATICS_IN_A_CUBIC = 4
JOG = 0.0035  # of a capital's height


def line(start: Floats, end: Floats) -> Floats:
    return np.array([[start, (start + end) / 2, end]])


def glyph_contours(font: Font, glyphs: Iterable[Glyph]) -> Contours:
    path = pathops.Path()
    for glyph in glyphs:
        own = pathops.Path()
        font.shaper.draw_glyph_with_pen(glyph.id, own.getPen())
        # Merged one by one first, since a font's glyphs need not all wind the same way.
        path.addPath(_merged(own).transform(1, 0, 0, 1, glyph.x, glyph.y))
    return [_without_jogs(each, JOG * font.cap_height) for each in _contours(_merged(path))]


def _without_jogs(curves: Floats, shortest: float) -> Floats:
    """Fonts have stray steps of a unit or two, which would be grooves down a letter's side."""
    kept = curves[np.linalg.norm(curves[:, 2] - curves[:, 0], axis=1) > shortest]
    if len(kept) < 3:
        return curves
    is_line = np.isclose(kept[:, 1], kept[:, ::2].mean(axis=1)).all(axis=1)
    kept[:, 2] = np.roll(kept[:, 0], -1, axis=0)
    kept[is_line, 1] = kept[is_line, ::2].mean(axis=1)
    return kept


def untangled(contours: Contours) -> Contours:
    """Contours in pixels, without the slight overlaps that fitting them has left."""
    path = pathops.Path()
    for contour in contours:
        path.moveTo(*contour[0, 0])
        for _, control, end in contour.tolist():
            path.quadTo(*control, *end)
        path.close()
    # Now and then Skia loses a whole contour, which is worse than an overlap.
    with contextlib.suppress(ValueError):
        merged = _merged(path)
        if abs(merged.area - path.area) < 0.002 * path.area + 4 * len(contours):
            return _contours(merged)
    return contours


def _merged(path: pathops.Path) -> pathops.Path:
    """With no overlaps, and with the inside on the left of every curve."""
    try:
        return pathops.simplify(path, keep_starting_points=False)
    except pathops.PathOpsError:
        raise ValueError("its outline is too tangled") from None


def _contours(path: pathops.Path) -> Contours:
    contours = []
    for contour in path.contours:
        curves, pen, first = [], np.zeros(2), np.zeros(2)
        for verb, written in contour:
            points = np.array(written or [first], float)
            if verb == pathops.PathVerb.MOVE:
                first = points[0]
            elif len(points) == 3:
                curves.append(_from_cubic(pen, *points))
            elif len(points) == 2:
                curves.append(np.array([[pen, *points]]))
            elif (points[0] != pen).any():
                curves.append(line(pen, points[0]))
            pen = points[-1]
        if curves:
            contours.append(np.concatenate(curves))
    return contours


def _from_cubic(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    """Quadratics that leave and arrive as the cubic does."""
    t = np.linspace(0, 1, QUADRATICS_IN_A_CUBIC + 1)[:, np.newaxis]
    s = 1 - t
    points = s**3 * a + 3 * s * t * (s * b + t * c) + t**3 * d
    # A quadratic's control point lies half its span along the derivative, from either end.
    handles = 1.5 * (s * s * (b - a) + 2 * s * t * (c - b) + t * t * (d - c)) * t[1]
    share = np.linspace(0, 1, QUADRATICS_IN_A_CUBIC)[:, np.newaxis]
    controls = (1 - share) * (points + handles)[:-1] + share * (points - handles)[1:]
    joints = np.concatenate([[a], (controls[:-1] + controls[1:]) / 2, [d]])
    return np.stack([joints[:-1], controls, joints[1:]], axis=1)
