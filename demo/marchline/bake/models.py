"""Mesh files as triangles. It needs the `mesh` extra."""

import io
from collections.abc import Mapping

import numpy as np
import trimesh

from marchline.bake.contours import Floats
from marchline.bake.grid import Indices
from marchline.files import decoded

MAX_TRIANGLES = 5_000_000
LONGEST = 4  # a flatter mesh is made less than one unit high


def triangles(
    data: bytes, kind: str, buffers: Mapping[str, bytes], up: str
) -> tuple[Floats, Indices]:
    """Vertices and faces, centred on the origin and one unit high. No other file is opened."""
    try:
        scene = trimesh.load_scene(
            io.BytesIO(_tidied(data, kind)), kind, dict(buffers), skip_materials=True, process=False
        )
        placed = [scene.graph[node] for node in scene.graph.nodes_geometry]
        meshes = [(scene.geometry[name], matrix) for matrix, name in placed]
        meshes = [each for each in meshes if isinstance(each[0], trimesh.Trimesh)]
        if (count := sum(len(mesh.faces) for mesh, _ in meshes)) <= MAX_TRIANGLES:
            corners = np.concatenate([np.zeros((0, 3, 3)), *(_placed(*each) for each in meshes)])
    except Exception as error:  # each of trimesh's readers has errors of its own
        raise ValueError(f"it is damaged, or is not {kind.upper()} ({error!s:.80})") from None
    if count > MAX_TRIANGLES:
        raise ValueError(f"it has {count:,} triangles, and the most is {MAX_TRIANGLES:,}")
    if not np.isfinite(corners).all():
        raise ValueError("some of its vertices are NaN or infinite")

    corners = corners[np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1)).any(axis=1)]
    if not len(corners):
        raise ValueError("it has no triangles that can be read")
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


def _tidied(data: bytes, kind: str) -> bytes:
    """The file without what the formats allow, or programs write, and trimesh trips over."""
    match kind:
        case "obj":  # After a byte-order mark, or an indent, a vertex would be skipped in silence.
            lines = io.StringIO(decoded(data, "replace"), newline=None)
            return "\n".join(" ".join(line.partition("#")[0].split()) for line in lines).encode()
        case "gltf":
            return decoded(data).encode()
        case "ply":  # Comments come in any encoding.
            header, end, body = data.partition(b"end_header")
            return header.decode("ascii", "ignore").encode() + end + body
        case "stl":  # A binary one may be padded. Text, read as a count, is longer than any file.
            return data[: 84 + 50 * int.from_bytes(data[80:84], "little")]
    return data


def _placed(mesh: trimesh.Trimesh, matrix: Floats) -> Floats:
    corners = trimesh.transform_points(mesh.vertices, matrix)[mesh.faces.reshape(-1, 3)]
    return corners[:, ::-1] if np.linalg.det(matrix) < 0 else corners
