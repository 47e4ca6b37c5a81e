import numpy as np
import pytest

from marchline.testing import audit_effect, descend, render_effect

FAULTY = """// camera: {position: [0, 0, 4]}
uniform float gain = 1.0;
uniform float axis = 1.0;
uniform float paint = 2.0;
float sdf(vec3 p) { return gain * (length(p) - 1.0) + 1e-9 * axis / (axis + length(p.xz)); }
void surface(vec3 p, inout Material m) { m.color = vec3(sqrt(p.y + paint), 0.0, 0.0); }
"""


@pytest.fixture
def ball(write):
    return write("bäll.glsl", FAULTY)


def test_a_sound_effect_has_no_problems(ball):
    audit = audit_effect(ball)
    assert audit.problems == []
    assert audit.worst == pytest.approx(1, abs=0.01)
    assert audit.clearance == pytest.approx(3)
    assert np.array_equal(audit.picture, render_effect(ball, size=(160, 90)))


def test_an_overestimate_is_measured_and_a_shorter_stride_cures_it(ball):
    (problem,) = audit_effect(ball, params={"gain": 1.5}).problems
    assert "up to 1.50 times too long" in problem
    assert not audit_effect(ball, params={"gain": 1.5}, look={"stride": 0.66}).problems


def test_nan_on_an_axis_is_found(ball):
    audit = audit_effect(ball, params={"axis": 0})
    assert len(audit.undefined) > 10 and not audit.undefined[:, [0, 2]].any()
    assert "The distance is NaN" in audit.problems[0]


def test_nan_in_a_material_is_found_where_it_is(ball):
    audit = audit_effect(ball, params={"paint": 0})
    assert np.linalg.norm(audit.unshaded, axis=1) == pytest.approx(1, abs=0.02)
    assert -0.05 < audit.unshaded[:, 1].max() < 0
    assert "The material is NaN" in audit.problems[0]


def test_a_buried_camera_is_reported(ball):
    problems = audit_effect(ball, camera={"position": [0, 0, 0.5]}).problems
    assert "The camera is inside a surface." in problems


def shell(p):
    return np.abs(np.linalg.norm(p, axis=1) - 1)


@pytest.mark.parametrize(
    ("field", "ratio"),
    [
        (lambda p: 10 * shell(p), 10),
        (lambda p: shell(p) * (0.8 + 0.2 * np.sin(40 * p[:, 0])), 1),  # steep, but never too long
        (lambda p: shell(p) + 1, 0),  # no surface to overshoot
    ],
)
def test_only_true_overestimates_count_even_without_an_inside(field, ratio):
    points = np.random.default_rng(0).uniform(-1.2, 1.2, (2000, 3))
    assert descend(field, points[shell(points) > 0.02])[0].max() == pytest.approx(ratio, rel=0.05)
