import numpy as np
import pytest
import trimesh

from marchline.bake.models import triangles

ELL = [(1, 0), (1, 0.2), (0.2, 0.2), (0.2, 1), (0, 1), (0, 0)]
CORNERS = [f"{x} {y} {z}" for z in (1, 0) for x, y in ELL]
FACES = [range(6), range(11, 5, -1), *[(i, i + 6, (i + 1) % 6 + 6, (i + 1) % 6) for i in range(6)]]
PLY = """ply\nformat ascii 1.0\nelement vertex 12\nproperty float x\nproperty float y
property float z\nelement face 8\nproperty list uchar int vertex_indices\nend_header"""


def lines(kind, first=0):
    vertices = [f"v {each}" if kind == "obj" else each for each in CORNERS]
    rows = [["f" if kind == "obj" else len(face), *np.add(face, first)] for face in FACES]
    return [PLY] * (kind == "ply") + vertices + [" ".join(map(str, row)) for row in rows]


def read(lines, kind):
    return trimesh.Trimesh(*triangles("\n".join(lines).encode(), kind, {}, "y"), process=False)


@pytest.mark.parametrize(("kind", "first"), [("obj", 1), ("obj", -12), ("ply", 0)])
def test_a_concave_face_covers_only_itself(kind, first):
    mesh = read(lines(kind, first), kind)
    assert (mesh.area, mesh.volume) == pytest.approx((4 + 2 * 0.36, 0.36))
    assert mesh.is_winding_consistent


def test_an_objs_negative_numbers_count_back_from_each_face():
    mesh = read(["v 0 0 9", "v 0 1 9", "v 1 0 9", "f -3 -2 -1", *lines("obj", -12)], "obj")
    assert mesh.area * (9 / 4) ** 2 == pytest.approx(0.5 + 4 + 2 * 0.36)  # 9 long is scaled to 4
