import pytest

from marchline import MarchlineError
from marchline.timeline.tolerance import tolerant


def test_a_failing_expression_keeps_its_last_value_while_the_rest_moves_on(shot):
    reports = []
    timeline = tolerant(shot("params: {radius: sqrt(5 - t), centre: [t, 0, 0]}"), reports.append)
    values = [timeline.at(t).scene.layers[0].effect.values for t in (6, 1, 6, 7)]
    assert [(v["radius"], v["centre"][0]) for v in values] == [(1, 6), (2, 1), (2, 6), (2, 7)]
    assert [error.position.line for error in reports] == [4]


def test_a_failing_camera_shows_a_picture_of_its_own_shot(shot):
    reports = []
    timeline = tolerant(shot("camera: {position: [0, 0, t * (t - 2)]}"), reports.append)
    assert 0 < timeline.at(0).time < 0.01
    assert [timeline.at(t).time for t in (1, 2, 3)] == [1, 1, 3]
    assert ["at its own target" in error.message for error in reports] == [True]


def test_a_shot_with_no_picture_at_all_is_an_error(shot):
    with pytest.raises(MarchlineError, match="at its own target"):
        tolerant(shot("camera: {position: [0, 0, 0 * t]}"), pytest.fail).at(3)
