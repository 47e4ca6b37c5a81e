"""Bakes the `mesh` effect's volume."""

import json
from typing import TYPE_CHECKING, Annotated, Any, Literal
from urllib.parse import unquote

import numpy as np

from marchline import Built, Effect, File, ParameterError
from marchline.texture import Texture

if TYPE_CHECKING:
    from numpy.typing import NDArray

KINDS = ("obj", "stl", "ply", "gltf", "glb")
RESOLUTIONS = range(32, 321)


def build(
    file: Annotated[File | None, "An OBJ, STL, PLY or glTF file."] = None,
    up: Annotated[Literal["y", "z"], "The axis that points up in the file."] = "y",
    resolution: Annotated[int, "The cube root of the number of voxels, from 32 to 320."] = 160,
    smooth: Annotated[float, "Faces that meet at fewer degrees are one curved surface."] = 30,
) -> Built:
    from marchline.bake import baked, framing

    if resolution not in RESOLUTIONS:
        raise ParameterError("resolution", "The resolution must be from 32 to 320.")
    if not 0 <= smooth <= 60:
        raise ParameterError("smooth", "The angle must be from 0 to 60 degrees.")
    data, kind = (file.data, file.path.suffix.lower()[1:]) if file else (_knot(), "obj")
    resolution = resolution if file else min(resolution, 80)  # all that the knot needs
    try:
        if kind not in KINDS:
            raise ValueError("its name must end in .obj, .stl, .ply, .gltf or .glb")
        buffers = _buffers(file) if file and kind == "gltf" else {}

        def make() -> "NDArray[Any]":
            from marchline.bake.models import triangles
            from marchline.bake.voxels import voxelise

            return voxelise(*triangles(data, kind, buffers, up), resolution, smooth)

        volume = baked(make, data, kind, f"{up} {resolution} {smooth}", *buffers.values())
    except ImportError:
        message = 'Meshes need an extra. Install "marchline[mesh]".'
        raise ParameterError("file", message) from None
    except ValueError as error:
        raise ParameterError("file", f"Cannot use this mesh: {error}.") from None
    distances, voxel, margin = volume["distances"], float(volume["voxel"]), float(volume["margin"])
    depth, _, width = voxel * (np.array(distances.shape) - 1) - 2 * margin
    values = {"voxels": _texture(distances), "voxel": voxel, "margin": margin}
    values["planes"] = Texture(volume["planes"], "clamp", "nearest", kind="volume")
    return Built(framing(width, depth) + '#include "mesh.glsl"', values)


def _buffers(file: File) -> dict[str, bytes]:
    """The files beside a glTF that hold its vertices."""
    try:
        names = [each.get("uri", "data:") for each in json.loads(file.data).get("buffers", [])]
        return {n: file.beside(unquote(n)).data for n in names if not n.startswith("data:")}
    except (ValueError, AttributeError, TypeError, RecursionError):
        raise ValueError("it is damaged, or is not glTF") from None


def _texture(distances: "NDArray[Any]") -> Texture:
    """Each voxel's second differences along x, y and z, and its distance."""
    exact, pixels = distances.astype(np.float32), np.zeros((*distances.shape, 4), np.float16)
    pixels[:, :, 1:-1, 0] = np.diff(exact, 2, axis=2)
    pixels[:, 1:-1, :, 1] = np.diff(exact, 2, axis=1)
    pixels[1:-1, :, :, 2] = np.diff(exact, 2, axis=0)
    pixels[..., 3] = distances
    return Texture(pixels, "clamp", "linear", kind="volume")


def _knot(along: int = 180, around: int = 24) -> bytes:
    """A trefoil as an OBJ file, to show where no file is given."""
    u, v = np.mgrid[:along, :around].reshape(2, -1)
    a, b = 2 * np.pi * u / along, 2 * np.pi * v[:, np.newaxis] / around
    path = np.c_[np.sin(a) + 2 * np.sin(2 * a), np.cos(a) - 2 * np.cos(2 * a), -np.sin(3 * a)]
    ahead = np.roll(path, -around, axis=0) - np.roll(path, around, axis=0)
    side = np.cross(ahead, [0, 0, 1])
    across, up = (x / np.linalg.norm(x, axis=1)[:, None] for x in (side, np.cross(ahead, side)))
    points = path + 0.55 * (np.cos(b) * across + np.sin(b) * up)
    steps = ((0, 0), (0, 1), (1, 1), (1, 0))
    quads = np.stack([(u + i) % along * around + (v + j) % around + 1 for i, j in steps], axis=1)
    lines = [f"v {x:.5f} {y:.5f} {z:.5f}" for x, y, z in points.tolist()]
    return "\n".join(lines + ["f {} {} {} {}".format(*quad) for quad in quads.tolist()]).encode()


def marchline_effects() -> list[Effect]:
    return [Effect("mesh", "mesh.glsl", build=build)]
