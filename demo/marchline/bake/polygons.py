"""Faces with any number of corners as triangles. It needs the `mesh` extra."""

from collections.abc import Iterable, Iterator

import mapbox_earcut
import numpy as np

from marchline.bake.contours import Floats
from marchline.bake.grid import Indices


def triangulated(vertices: Floats, polygons: Iterable[Indices]) -> Indices:
    """Each array has a row for each of some polygons with equally many corners."""
    faces = (part for each in polygons if each.shape[-1] > 2 for part in _split(vertices, each))
    return np.concatenate([np.zeros((0, 3), int), *faces], dtype=int)


def _split(vertices: Floats, polygons: Indices) -> Iterator[Indices]:
    """A fan from the first corner, unless that would reach outside, as in the face of an L."""
    fans = polygons[:, [(0, i, i + 1) for i in range(1, polygons.shape[1] - 1)]]
    spokes = vertices[polygons[:, 1:]] - vertices[polygons[:, :1]]
    normals = np.cross(spokes[:, :-1], spokes[:, 1:])
    facing = normals.sum(axis=1)
    folds = (np.einsum("ptc,pc->pt", normals, facing) < 0).any(axis=1)
    yield fans[~folds].reshape(-1, 3)
    for polygon, normal in zip(polygons[folds], facing[folds], strict=True):
        flat = np.delete(vertices[polygon], np.abs(normal).argmax(), axis=1).astype(float)
        ears = mapbox_earcut.triangulate_float64(flat, np.array([len(flat)], np.uint32))
        faces = polygon[ears].reshape(-1, 3)
        a, b, c = vertices[faces].swapaxes(0, 1)
        yield faces if np.cross(b - a, c - a).sum(axis=0) @ normal > 0 else faces[:, ::-1]
