"""Mesh files as triangles. It needs the `mesh` extra."""

import io
import re
from array import array
from collections import defaultdict
from collections.abc import Mapping
from itertools import groupby
from typing import TypeAlias

import numpy as np
import trimesh
from trimesh.exchange.ply import load_ply

from marchline.bake.contours import Floats
from marchline.bake.grid import Indices
from marchline.bake.polygons import triangulated
from marchline.files import decoded

MAX_TRIANGLES = 5_000_000
LONGEST = 4  # a flatter mesh is made less than one unit high
ADVICE = {
    "ply": ". A binary one needs the same number of corners in every face, so triangulate it",
    **dict.fromkeys(("gltf", "glb"), ". Draco and meshopt are not read, so export it uncompressed"),
}

Mesh: TypeAlias = tuple[Floats, Indices, Floats]  # vertices, faces, and the matrix that places them


class TooLarge(Exception):
    pass


def triangles(
    data: bytes, kind: str, buffers: Mapping[str, bytes], up: str
) -> tuple[Floats, Indices]:
    """Vertices and faces, centred on the origin and one unit high. No other file is opened."""
    try:
        corners = _corners(_meshes(data, kind, buffers))
    except (TooLarge, MemoryError):
        raise ValueError(f"it has more than {MAX_TRIANGLES:,} triangles") from None
    except Exception as error:  # each of trimesh's readers has errors of its own
        cause = f"it is damaged, or is not {kind.upper()} ({error!s:.80})"
        raise ValueError(cause + ADVICE.get(kind, "")) from None
    if not np.isfinite(corners).all():
        raise ValueError("some of its vertices are NaN or infinite")

    corners = corners[np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1)).any(axis=1)]
    if not len(corners):
        raise ValueError("it has no triangles that can be read" + ADVICE.get(kind, ""))
    points = corners.reshape(-1, 3)
    if up == "z":
        points = points[:, [0, 2, 1]] * [1, 1, -1]
    low, high = points.min(axis=0), points.max(axis=0)
    points = (points - (low + high) / 2) / max(high[1] - low[1], (high - low).max() / LONGEST)

    # Files repeat a vertex wherever its normal or its texture changes.
    keys = np.rint((points / LONGEST + 0.5) * 2**20).astype(np.int64) @ [2**42, 2**21, 1]
    _, firsts, indices = np.unique(keys, return_index=True, return_inverse=True)
    faces = indices.reshape(-1, 3)
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    return points[firsts], faces[np.unique(np.sort(faces, axis=1), axis=0, return_index=True)[1]]


def _meshes(data: bytes, kind: str, buffers: Mapping[str, bytes]) -> list[Mesh]:
    """trimesh makes a fan of every polygon, which is wrong for a concave one. So those of OBJ and
    PLY are taken as they were written."""
    if kind in ("obj", "ply"):
        vertices, polygons = _obj(data) if kind == "obj" else _ply(data)
        return [(vertices, triangulated(vertices, polygons), np.eye(4))]
    if kind == "gltf":
        data = decoded(data).encode()
    elif kind == "stl":
        # A binary one may be padded. Text, read as a count, is longer than any file.
        size = 84 + 50 * (count := int.from_bytes(data[80:84], "little"))
        if count > MAX_TRIANGLES and size <= len(data):
            raise TooLarge
        data = data[:size]
    file = io.BytesIO(data)
    scene = trimesh.load_scene(file, kind, dict(buffers), skip_materials=True, process=False)
    placed = [scene.graph[node] for node in scene.graph.nodes_geometry]
    meshes = [(scene.geometry[name], matrix) for matrix, name in placed]
    return [(m.vertices, m.faces, matrix) for m, matrix in meshes if isinstance(m, trimesh.Trimesh)]


def _obj(data: bytes) -> tuple[Floats, list[Indices]]:
    text = re.sub(r"\\\r?\n", " ", decoded(data, "replace"))
    if text.count("\nf ") > MAX_TRIANGLES:
        raise TooLarge
    numbers = array("d")
    by_size: dict[int, array[int]] = defaultdict(lambda: array("q"))
    for line in io.StringIO(text, newline=None):
        match line.partition("#")[0].split():
            case ["v", x, y, z, *_]:
                numbers.extend((float(x), float(y), float(z)))
            case ["v", *_]:
                raise ValueError("a vertex needs three numbers")
            case ["f", *corners] if corners:  # from 1, or back from the latest vertex
                given = [int(corner.partition("/")[0]) for corner in corners]
                count = len(numbers) // 3
                by_size[len(given)].extend([n - 1 if n > 0 else count + n for n in given])
    return np.reshape(numbers, (-1, 3)), [np.reshape(each, (-1, n)) for n, each in by_size.items()]


def _ply(data: bytes) -> tuple[Floats, list[Indices]]:
    header, end, body = data.partition(b"end_header")
    file = io.BytesIO(header.decode("ascii", "ignore").encode() + end + body)  # odd comments
    loaded = load_ply(file, fix_texture=False, skip_materials=True)
    polygons = [np.asarray(loaded.get("faces", []))]
    # Only text can mix polygons of different sizes, and only then are they already fans.
    if isinstance(raw := loaded["metadata"]["_ply_raw"].get("face", {}).get("data"), dict):
        faces = sorted(raw["vertex_index" if "vertex_index" in raw else "vertex_indices"], key=len)
        polygons = [np.array([*each]) for _, each in groupby(faces, len)]
    return np.asarray(loaded["vertices"], float), polygons


def _corners(meshes: list[Mesh]) -> Floats:
    if sum(len(faces) for _, faces, _ in meshes) > MAX_TRIANGLES:
        raise TooLarge
    return np.concatenate([np.zeros((0, 3, 3)), *(_placed(*mesh) for mesh in meshes)])


def _placed(vertices: Floats, faces: Indices, matrix: Floats) -> Floats:
    corners = trimesh.transform_points(vertices, matrix)[faces.reshape(-1, 3)]
    return corners[:, ::-1] if np.linalg.det(matrix) < 0 else corners
