import numpy as np
import pytest
from pytest import approx

X, Y, Z = np.eye(3)


@pytest.mark.parametrize(
    ("expression", "in_shape", "in_world"),
    [
        ("moveTo(p, vec3(1, 2, 3))", X, (2, 2, 3)),
        ("scaleBy(p, 3.0)", X, 3 * X),
        ("rotateX(p, radians(90.0))", X + 2 * Y, X + 2 * Z),
        ("rotateY(p, radians(90.0))", Y + 2 * Z, Y + 2 * X),
        ("rotateZ(p, radians(90.0))", Z + 2 * X, Z + 2 * Y),
        ("turning(vec3(2.0), radians(120.0)) * p", (1, 2, 3), (3, 1, 2)),
        ("twistY(p, radians(45.0))", Z + 2 * Y, X + 2 * Y),
        ("bendX(p, radians(45.0))", np.sqrt(2) * X, X + Y),
        ("mirrorAxes(p, vec3(1, 0, 1))", (1, -2, 3), (-1, -2, -3)),
        ("foldPlane(p, normalize(vec3(1, -1, 0)))", (2, 1, 3), (1, 2, 3)),
        ("foldPlane(p, normalize(vec3(1, -1, 0)))", (2, 1, 3), (2, 1, 3)),
        ("foldBox(p, 1.0)", (0.5, -0.75, 0.3), (1.5, -1.25, 0.3)),
    ],
)
def test_a_point_of_the_shape_appears_where_it_should(glsl, expression, in_shape, in_world):
    assert glsl(expression, 3)([in_world])[0] == approx(in_shape, abs=1e-3)


@pytest.mark.parametrize(
    ("call", "cells"),
    [
        ("repeatGrid(p, vec3(0.5, 0.0, 1.5), cell)", (range(-5, 6), [0], range(-2, 3))),
        (
            "repeatLimited(p, vec3(0.5, 0.0, 1.5), vec3(-1, -1, 0), vec3(2, 1, 1), cell)",
            (range(-1, 3), [0], range(2)),
        ),
    ],
)
def test_repetition_finds_the_nearest_copy(glsl, points, call, cells):
    cells = np.stack(np.meshgrid(*cells), axis=-1).reshape(-1, 3)
    centres = cells * (0.5, 0, 1.5)
    nearest = np.linalg.norm(points[:, None] - centres, axis=2).argmin(1)
    assert glsl(call, 3)(points) == approx(points - centres[nearest], abs=1e-5)
    assert np.array_equal(glsl(f"({call}, cell)", 3)(points), cells[nearest])


def test_polar_repetition_finds_the_nearest_copy(glsl, points):
    angles = np.arange(5) * 2 * np.pi / 5
    centres = np.outer(np.cos(angles), X) - np.outer(np.sin(angles), Z)
    points = np.vstack([points, Y])
    distances = np.linalg.norm(points[:, None] - centres, axis=2)
    found = glsl("vec4(repeatPolar(p, 5, wedge), wedge)", 4)(points)
    assert np.linalg.norm(found[:, :3] - X, axis=1) == approx(distances.min(1), abs=1e-3)
    assert np.array_equal(found[:-1, 3], distances[:-1].argmin(1))


def test_a_sphere_fold_magnifies_then_inverts_then_leaves_alone(glsl):
    fold = glsl("vec4(foldSphere(p, 0.5, 2.0, stretch), stretch)", 4)
    expected = [(0, 0, 0, 16), (4, 0, 0, 16), (0, 4, 0, 4), (0, 0, 3, 1)]
    assert fold([0 * X, 0.25 * X, Y, 3 * Z]) == approx(np.array(expected))
