"""The signed distance to a mesh whose lengths are in voxels. It needs the `mesh` extra."""

import igl
import numpy as np
from scipy import sparse

from marchline.bake.contours import Floats
from marchline.bake.grid import Indices

SHEET = 1.5  # half the thickness of a surface that encloses nothing
CREASE = 35  # the fewest degrees between faces whose edge is shaded as sharp
BATCH = 500_000  # points at a time, to bound the memory
HOLES = 0.1  # a part is solid if its holes are a smaller share of its area than this


class MeshField:
    """Small holes are closed. A part that is wide open, or too thin to sample, is a sheet."""

    def __init__(self, vertices: Floats, faces: Indices, smooth: float) -> None:
        faces = igl.bfs_orient(faces)[0].astype(int) if _is_tangled(faces) else faces
        parts = igl.facet_components(faces)[1]
        vertices, caps, capped, gaps = _caps(vertices, faces, parts)
        closed, owners = np.concatenate([faces, caps]), np.concatenate([parts, capped])
        a, b, c = vertices[closed].swapaxes(0, 1)
        normals = np.cross(b - a, c - a) / 2
        area = np.bincount(parts, np.linalg.norm(normals[: len(faces)], axis=1))
        volume = np.abs(np.bincount(owners, (a * normals).sum(axis=1))) / 3
        is_solid = (gaps < HOLES * area) & (2 * volume > SHEET * area)

        solids, sheets = closed[is_solid[owners]], faces[~is_solid[parts]]
        self._solids = Surface(vertices, solids, smooth) if len(solids) else None
        self._sheets = Surface(vertices, sheets, smooth) if len(sheets) else None
        self.creases = _creases(vertices, solids, max(smooth, CREASE))
        self._windings = igl.FastWindingNumberBVH()
        if self._solids:
            self._windings.init(vertices, solids)

    def __call__(self, points: Floats) -> Floats:
        batches = np.array_split(points, len(points) // BATCH + 1)
        return np.concatenate([self._distances(np.ascontiguousarray(b, float)) for b in batches])

    def planes(self, points: Floats) -> Floats:
        """The outward normal of the nearest face, and the height above that.

        They are zeros where the face is inside another part, or belongs to a sheet.
        """
        if not self._solids or not len(points):
            return np.zeros((len(points), 4))
        offsets, normals = self._solids.nearest(np.ascontiguousarray(points, float))
        before, behind = (self(points - offsets + side * normals) > 0 for side in (0.3, -0.3))
        normals *= (1.0 * before - behind)[:, np.newaxis]
        return np.c_[normals, (offsets * normals).sum(axis=1)]

    def _distances(self, points: Floats) -> Floats:
        distances = np.full(len(points), np.inf)
        if self._solids and len(points):
            winding = self._windings.winding_number(points)
            distances = self._solids.distances(points) * np.where(np.abs(winding) > 0.5, -1, 1)
        if self._sheets and len(points):
            distances = np.minimum(distances, np.abs(self._sheets.distances(points)) - SHEET)
        return distances


class Surface:
    """Triangles, each curved to suit its corners' normals as in Phong tessellation."""

    def __init__(self, vertices: Floats, faces: Indices, smooth: float) -> None:
        self.vertices, self.faces = vertices, faces
        self._tree = igl.AABB()
        self._tree.init(vertices, faces)
        self._normals = np.nan_to_num(igl.per_corner_normals(vertices, faces, smooth))

    def distances(self, points: Floats) -> Floats:
        """Negative between a flat triangle and its curved self."""
        offsets, corners, normals, shares = self._closest(points)
        # Halfway to the corners' tangent planes is where a sphere through the corners would be.
        bulge = 0.5 * np.einsum("pc,pcj->pj", shares * (corners * normals).sum(axis=2), normals)
        distances = np.linalg.norm(offsets, axis=1)
        return distances - (offsets * bulge).sum(axis=1) / (distances + 1e-12)

    def nearest(self, points: Floats) -> tuple[Floats, Floats]:
        """The way from the closest point of the triangles, and their smoothed normal there."""
        offsets, _, normals, shares = self._closest(points)
        normal = np.einsum("pc,pcj->pj", shares, normals)
        return offsets, normal / (np.linalg.norm(normal, axis=1, keepdims=True) + 1e-30)

    def _closest(self, points: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """From each closest point: the point, and its triangle's corners, normals and weights."""
        _, nearest, closest = self._tree.squared_distance(self.vertices, self.faces, points)
        corners = self.vertices[self.faces[nearest]] - closest[:, np.newaxis]
        areas = np.linalg.norm(np.cross(corners[:, [1, 2, 0]], corners[:, [2, 0, 1]]), axis=2)
        shares = areas / (areas.sum(axis=1, keepdims=True) + 1e-30)
        return points - closest, corners, self._normals.reshape(-1, 3, 3)[nearest], shares


def _edges(faces: Indices) -> Indices:
    return np.stack([faces, np.roll(faces, -1, axis=1)], axis=2).reshape(-1, 2)


def _creases(vertices: Floats, faces: Indices, degrees: float) -> Floats:
    """Points at most a voxel apart along the edges where faces meet at more than an angle."""
    if not len(faces):
        return np.zeros((0, 3))
    normals = igl.per_face_normals(vertices, faces)
    neighbours = igl.triangle_triangle_adjacency(faces)[0]
    cosines = np.einsum("fj,fej->fe", normals, normals[neighbours])
    start, end = vertices[_edges(faces)[cosines.ravel() < np.cos(np.radians(degrees))].T]
    counts = np.linalg.norm(end - start, axis=1).astype(int) + 1
    edge = np.repeat(np.arange(len(counts)), counts)
    shares = (np.arange(len(edge)) - np.searchsorted(edge, edge)) / counts[edge]
    return start[edge] + shares[:, np.newaxis] * (end - start)[edge]


def _is_tangled(faces: Indices) -> bool:
    """Whether neighbouring faces disagree on which side is out."""
    keys = _edges(faces) @ [faces.max() + 1, 1]
    return len(np.unique(keys)) < len(keys)


def _caps(
    vertices: Floats, faces: Indices, parts: Indices
) -> tuple[Floats, Indices, Indices, Floats]:
    """A fan over each hole: all vertices, the new faces, their parts, and each part's new area."""
    edges, count = _edges(faces), len(vertices)
    is_rim = ~np.isin(edges @ [count, 1], edges @ [1, count])
    rim, owners = edges[is_rim], np.repeat(parts, 3)[is_rim]
    links = sparse.coo_array((np.ones(len(rim)), tuple(rim.T)), shape=(count, count))
    labels = sparse.csgraph.connected_components(links, directed=False)[1]
    holes = np.unique(labels[rim[:, 0]], return_inverse=True)[1]
    sums = [np.bincount(holes, axis) / np.bincount(holes) for axis in vertices[rim[:, 0]].T]
    vertices = np.concatenate([vertices, np.stack(sums, axis=1)])
    caps = np.c_[rim[:, ::-1], count + holes]
    a, b, c = vertices[caps].swapaxes(0, 1)
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2
    return vertices, caps, owners, np.bincount(owners, areas, parts.max() + 1).astype(float)
