"""A mesh as a volume of distances. It needs the `mesh` extra."""

import itertools

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from marchline.bake.contours import Floats
from marchline.bake.grid import Indices
from marchline.bake.mesh_field import MeshField

# Lengths are in voxels.
COARSEST = 8  # between the samples that are taken everywhere
MARGIN = 12  # round the mesh
MAX_SIDE = 1024
BLUR = 0.7
HIGHEST = 3  # above a plane; effects/mesh.glsl has the same
SPREAD = np.array(list(itertools.product((-0.25, 0.25), repeat=3)))


def voxelise(vertices: Floats, faces: Indices, resolution: int, smooth: float) -> NDArray[np.void]:
    """A record of about `resolution` cubed `distances` round a centred mesh, by z, y and x.

    It also has `voxel`, their spacing, and `margin`, the least room between the mesh and the sides;
    and `planes`, a normal and a height in bytes for the voxels near edges, and 0 for the others.
    Faces that meet at less than `smooth` degrees are taken for one curved surface.
    """
    extent = np.ptp(vertices, axis=0)
    voxel = float(extent.max()) / (MAX_SIDE - 3 * MARGIN)
    side = max(resolution, resolution / 2 + 2.5 * MARGIN)  # or the margins would leave no mesh
    while np.prod(extent / voxel + 2.5 * MARGIN) > side**3:
        voxel *= 1.01
    field = MeshField(vertices / voxel, faces, smooth)
    counts = np.ceil((extent[::-1] / voxel + 2 * MARGIN) / COARSEST).astype(int) + 1

    def points(where: NDArray[np.bool_], step: int) -> Floats:
        return (np.argwhere(where) - (np.array(where.shape) - 1) / 2)[:, ::-1] * step

    # Each round interpolates between the samples so far, and measures where that may be wrong.
    distances = field(points(np.ones(counts, bool), COARSEST)).reshape(counts).astype(np.float32)
    for step in (4, 2, 1):
        distances, straight = _doubled(distances, 1 / 16), _doubled(distances, 0)
        is_unsure = (np.abs(distances) < step + 2) | (np.abs(distances - straight) > 0.15)
        is_unsure[::2, ::2, ::2] = False
        distances[is_unsure] = field(points(is_unsure, step))

    # Voxels round off an edge, so those near one also hold a face's plane, to shade it as sharp.
    is_near, planes = np.zeros(distances.shape, bool), np.zeros((*distances.shape, 4), np.uint8)
    places = field.creases[:, ::-1] + (np.array(distances.shape) - 1) / 2
    is_near[tuple(np.rint(places).astype(int).T)] = True
    is_near = ndimage.maximum_filter(is_near, 7) & (np.abs(distances) < 2.5)
    found = field.planes(points(is_near, 1)) / [1, 1, 1, HIGHEST]
    planes[is_near] = np.rint(127 * found.clip(-1, 1) + 128) * found.any(axis=1, keepdims=True)

    # One sample a voxel would make a saw of each sharp edge, so take the mean of several there.
    is_edge = (np.abs(distances) < 3) & (np.abs(ndimage.laplace(distances)) > 0.35)
    is_edge = ndimage.binary_dilation(is_edge)
    distances[is_edge] = np.mean([field(points(is_edge, 1) + each) for each in SPREAD], axis=0)

    # Where parts overlap, faces lie within the solid. They must not count as its surface.
    depth = ndimage.gaussian_filter(ndimage.distance_transform_edt(distances < 0), 1.5) - 1.25
    distances = np.where(depth > 0, np.minimum(distances, -depth), distances)
    distances = voxel * ndimage.gaussian_filter(distances, BLUR, mode="nearest")
    fields = [("distances", np.float16, distances.shape), ("voxel", float), ("margin", float)]
    fields += [("planes", np.uint8, planes.shape)]
    margin = min(distances.take([0, -1], axis).min() for axis in range(3))
    return np.array((distances, voxel, max(margin, 0), planes), fields)


def _doubled(samples: Floats, outer: float) -> Floats:
    """With a sample between each two. `outer` weighs the next two: 1/16 is cubic, 0 is linear."""
    for _ in range(3):
        padded = np.pad(samples, ((1, 1), (0, 0), (0, 0)), "reflect", reflect_type="odd")
        near, far = padded[1:-2] + padded[2:-1], padded[:-3] + padded[3:]
        finer = np.empty((2 * len(samples) - 1, *samples.shape[1:]), samples.dtype)
        finer[::2], finer[1::2] = samples, 0.5 * near + outer * (near - far)
        samples = finer.transpose(1, 2, 0)
    return samples
