"""Groups, copies, and parameters that are text or files."""

import numpy as np
import pytest
from PIL import Image

from marchline.edit import adding
from marchline.edit.adjustment import Adjustment
from marchline.edit.outline import outline
from marchline.edit.snapshot import Scope
from marchline.edit.space import group_space
from marchline.edit.tuning import write_constants
from marchline.errors import MarchlineError
from marchline.timeline import load
from marchline.timeline.curves import Constant
from waiting import until

CROWD = """shots:
  - duration: 2
    layers:
      - {effect: ball.glsl, copies: 3, position: [2 * i, 0, 0]}
      - layers: [{effect: ball.glsl, position: [1, 0, 0]}, ball.glsl]
        position: [0, 5, 0]
        rotation: [90, 0, 90]
        scale: 2
        material: {roughness: 0.1 + t / 9}
"""
INNER = "layers", 1, "layers", 0


def test_copies_move_together_before_and_after_the_write(open_session):
    session = open_session(CROWD)
    session.change(("layers", 0, "position"), Adjustment((0.5, 1, 0)))
    shown = session.frame()
    write_constants(session)
    assert "position: [2 * i + 0.5, 1, 0]" in session.project.path.read_text()
    for frame in shown, load(session.project.path).at(0):
        assert frame.scene.layers[0].per_copy.settings["position"][:, 0].tolist() == [0.5, 2.5, 4.5]


def test_a_groups_space(open_session):
    matrix, offset = group_space(open_session(CROWD), (*INNER, "position"))
    assert offset + matrix @ (1, 0, 0) == pytest.approx((0, 7, 0))
    assert offset + matrix @ (0, 1, 0) == pytest.approx((0, 5, 2))


def test_a_groups_material_is_found_and_stays_the_groups(open_session):
    session, path = open_session(CROWD), (*INNER, "material", "roughness")
    assert session.snapshot.written(session.shot, path) == "0.1 + t / 9"
    session.change(path, Constant(0.5))
    with pytest.raises(MarchlineError, match="This replaces"):
        write_constants(session, Scope.SCENE)
    write_constants(session, Scope.SCENE)
    layers = load(session.project.path).at(0).scene.layers
    assert [each.material["roughness"] for each in layers[1:]] == [0.5, 0.1]


def test_layers_and_groups_can_be_removed_until_one_is_left(open_session):
    session = open_session(CROWD)

    def removable():
        sections = outline(session.snapshot, session.shot).values()
        return [each.item for each in sections if each.item and each.item[0] == "layers"]

    while items := removable():
        adding.remove(session, items[-1])
    assert [layer.copies for layer in load(session.project.path).shots[0].layers] == [3]


def test_an_image_is_an_option_and_its_file_is_followed(open_session, ball, tmp_path):
    ball.write_text(ball.read_text() + "uniform sampler2D skin;\n")
    for name, grey in ("a.png", 10), ("b.png", 200):
        Image.new("RGB", (2, 2), (grey,) * 3).save(tmp_path / name)
    session = open_session("shots: [{effect: ball.glsl, duration: 1, params: {skin: a.png}}]")

    def grey():
        return np.asarray(session.frame().scene.layers[0].effect.values["skin"].pixels)[0, 0, 0]

    assert ("params", "skin") in outline(session.snapshot, session.shot)["params",].options
    adding.set_values(session, {("params", "skin"): "b.png"})
    assert grey() == 200
    Image.new("RGB", (2, 2), (77,) * 3).save(tmp_path / "b.png")
    until(session.project.refresh)
    assert grey() == 77
