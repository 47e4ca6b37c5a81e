import numpy as np
import pytest
import trimesh

from marchline.bake.voxels import voxelise


def test_a_cube_keeps_its_volume_at_the_lowest_resolution():
    cube = trimesh.creation.box()
    baked = voxelise(np.array(cube.vertices), np.array(cube.faces), 32, 30)
    voxel = float(baked["voxel"])
    inside = np.clip(0.5 - baked["distances"].astype(float) / voxel, 0, 1)
    assert inside.sum() * voxel**3 == pytest.approx(1, abs=0.1)
    assert voxel < 1 / 15
