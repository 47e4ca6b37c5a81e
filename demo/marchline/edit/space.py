"""The spaces that layers are placed in."""

import math

import numpy as np
from numpy.typing import NDArray

from marchline.edit.session import Session
from marchline.timeline.moment import KeyPath


def rotation(x: float, y: float, z: float) -> NDArray[np.float64]:
    """The matrix for so many degrees about x, then y, then z."""
    matrix = np.identity(3)
    for axis, degrees in enumerate((x, y, z)):
        turn, plane = np.identity(3), [(axis + 1) % 3, (axis + 2) % 3]
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        turn[np.ix_(plane, plane)] = [[cos, -sin], [sin, cos]]
        matrix = turn @ matrix
    return matrix


def group_space(session: Session, path: KeyPath) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The matrix and then the offset that take a layer's position out of its groups."""
    settings, matrix, offset = session.snapshot.settings(session.shot), np.identity(3), np.zeros(3)
    for depth in range(2, len(path) - 2, 2):  # each group adds ("layers", index) to the path
        position, degrees, scale = (
            session.shown(settings[*path[:depth], name])
            for name in ("position", "rotation", "scale")
        )
        offset = offset + matrix @ (position or (0, 0, 0))
        matrix = matrix @ rotation(*(degrees or (0, 0, 0))) * (scale or 0.0)
    return matrix, offset
