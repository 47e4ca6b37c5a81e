"""Shapes and combinators, on the GPU, against geometry worked out another way."""

import itertools

import numpy as np
import pytest

from marchline.testing import descend

ARC = np.linspace(-np.pi, np.pi, 400)
CIRCLE = np.column_stack([np.sin(ARC), np.cos(ARC)])
CORNERS = np.array(list(itertools.product((-1, 1), repeat=3)))
CORNERS_2D = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
SIZE = np.array([0.5, 0.8, 1.1])


def to_polygon(points, corners):
    """The signed distance to a polygon: its nearest edge, and a count of crossings."""
    start = np.asarray(corners, float)
    edge, offset = np.roll(start, -1, axis=0) - start, points[:, None] - start
    with np.errstate(all="ignore"):
        along = np.clip(np.nan_to_num((offset * edge).sum(2) / (edge**2).sum(1)), 0, 1)
        straddles = (offset[..., 1] < 0) != (offset[..., 1] < edge[:, 1])
        crossings = straddles & (offset[..., 0] < edge[:, 0] * offset[..., 1] / edge[:, 1])
    distance = np.linalg.norm(offset - along[..., None] * edge, axis=2).min(1)
    return np.where(crossings.sum(1) % 2, -distance, distance)


def lathed(profile):
    return lambda p: to_polygon(np.column_stack([np.hypot(p[:, 0], p[:, 2]), p[:, 1]]), profile)


def to_box(p, size):
    outside = np.linalg.norm(p - np.clip(p, -size, size), axis=1)
    return np.where(outside > 0, outside, -(size - np.abs(p)).min(1))


EXACT = {
    "circle(p.xy, 1.2)": lambda p: to_polygon(p[:, :2], 1.2 * CIRCLE),
    "rectangle(p.xy, vec2(0.5, 1.2))": lambda p: to_polygon(p[:, :2], CORNERS_2D * (0.5, 1.2)),
    "sphere(p, 1.2)": lathed(1.2 * CIRCLE),
    "box(p, vec3(0.5, 0.8, 1.1))": lambda p: to_box(p, SIZE),
    "roundedBox(p, vec3(0.5, 0.8, 1.1), 0.2)": lambda p: to_box(p, SIZE - 0.2) - 0.2,
    "plane(p, vec3(0.6, 0.8, 0.0), 0.5)": lambda p: (p - (0.3, 0.4, 0)) @ (0.6, 0.8, 0),
    "torus(p, 1.0, 0.4)": lathed(0.4 * CIRCLE + (1, 0)),
    "capsule(p, vec3(0, -1, 0), vec3(0, 1, 0), 0.5)": lathed(
        0.5 * CIRCLE + np.sign(CIRCLE) * (0, 1)
    ),
    "capsule(p, vec3(0), vec3(0), 0.5)": lathed(0.5 * CIRCLE),
    "cylinder(p, 1.2, 0.7)": lathed(CORNERS_2D * (1.2, 0.7)),
    "cone(p, 1.2, 1.6)": lathed([(-1.2, 0), (1.2, 0), (0, 1.6)]),
    "extrude(rectangle(p.xy, vec2(0.5, 0.8)), p.z, 1.1)": lambda p: to_box(p, SIZE),
    "rectangle(revolve(p, 1.0), vec2(0.3, 0.6))": lathed(CORNERS_2D * (0.3, 0.6) + (1, 0)),
    "rounded(sphere(p, 1.0), 0.2)": lathed(1.2 * CIRCLE),
    "shell(sphere(p, 1.0), 0.4)": lambda p: np.maximum(
        lathed(1.2 * CIRCLE)(p), -lathed(0.8 * CIRCLE)(p)
    ),
    "morphBetween(sphere(p, 1.0), sphere(p, 2.0), 0.2)": lathed(1.2 * CIRCLE),
}
OPERATIONS = ("unite", "intersect", "subtract")
PAIR = "sphere(p - 0.4, 0.9), box(p, vec3(0.5, 0.8, 1.1))"
BOUNDS = [
    "octahedron(p, 1.3)",
    "tetrahedron(p, 0.9)",
    "gyroid(p, 2.5, 0.1)",
    f"morphBetween({PAIR}, 0.4)",
    *(f"{operation}({PAIR})" for operation in OPERATIONS),
    *(f"{op}{edge}({PAIR}, 0.4)" for op in OPERATIONS for edge in ("Smooth", "Chamfer")),
]


@pytest.mark.parametrize("shape", EXACT)
def test_a_shape_gives_its_true_distance(glsl, points, shape):
    assert glsl(shape)(points) == pytest.approx(EXACT[shape](points), abs=2e-4)


@pytest.mark.parametrize(
    ("shape", "corners"),
    [
        ("octahedron(p, 1.3)", 1.3 * np.vstack([np.eye(3), -np.eye(3)])),
        ("tetrahedron(p, 0.9)", 0.9 * CORNERS[CORNERS.prod(1) > 0]),
    ],
)
def test_a_polyhedron_is_exact_at_its_corners_and_over_its_faces(glsl, shape, corners):
    triples = np.array(list(itertools.combinations(corners, 3)))
    faces = triples[np.abs(np.linalg.det(triples)) > 0.1].mean(1)
    assert glsl(shape)(corners) == pytest.approx(0, abs=1e-6)
    assert glsl(shape)(1.5 * faces) == pytest.approx(0.5 * np.linalg.norm(faces, axis=1))


def test_a_gyroid_has_its_period_and_its_thickness(glsl, points):
    gyroid = glsl("gyroid(p, 2.5, 0.02)")
    across = np.outer([-0.01, 0, 0.01], np.ones(3) / np.sqrt(3))
    assert gyroid(across) == pytest.approx([0, -0.01, 0], abs=1e-5)
    assert gyroid(points + 2.5 * np.array([1, -2, 3])) == pytest.approx(gyroid(points), abs=1e-3)


@pytest.mark.parametrize("shape", [*EXACT, *BOUNDS])
def test_no_distance_changes_faster_than_position(glsl, points, shape):
    """A function with that property cannot overestimate, inside or out."""
    field, step = glsl(shape), 0.01
    slope = np.column_stack([field(points + 1e-3 * axis) - field(points) for axis in np.eye(3)])
    uphill = slope / np.maximum(np.linalg.norm(slope, axis=1, keepdims=True), 1e-9)
    assert 0.9 < np.abs(field(points + step * uphill) - field(points)).max() / step < 1.002


WARPED = [
    ("box(twistY(p, 2.0), vec3(0.8, 1.5, 0.2))", "twistStretch(2.0, length(vec2(0.8, 0.2)))"),
    ("box(bendX(p, 0.8), vec3(1.2, 0.2, 0.5))", "bendStretch(0.8, length(vec2(1.2, 0.2)))"),
    ("sphere(scaleBy(p, 0.5), 1.0)", "2.0"),
]
REPEATED = [
    "box(repeatGrid(p, vec3(1.0, 0.0, 1.5), cell), vec3(0.3))",
    "box(repeatLimited(p, vec3(1.0), vec3(-1, 0, 0), vec3(1, 1, 0), cell), vec3(0.3))",
    "box(repeatPolar(p, 5, wedge) - vec3(1.2, 0.0, 0.0), vec3(0.3))",
    "sphere(mirrorAxes(p, vec3(1, 0, 1)) - 0.7, 0.4)",
    "sphere(foldPlane(p, vec3(0.6, 0.8, 0.0)) - 0.7, 0.4)",
    "sphere(foldBox(p, 1.0) - 0.5, 0.4)",
]


def worst_ratio(field, points):
    return descend(field, points[field(points) > 0.01])[0].max()


@pytest.mark.parametrize(("shape", "stretch"), WARPED)
def test_a_warp_overestimates_until_it_is_divided_by_its_stretch(glsl, points, shape, stretch):
    assert worst_ratio(glsl(shape), points) > 1.1
    assert 0.5 < worst_ratio(glsl(f"{shape} / {stretch}"), points) < 1.01


@pytest.mark.parametrize("shape", REPEATED)
def test_repeated_and_folded_shapes_do_not_overestimate(glsl, points, shape):
    assert worst_ratio(glsl(shape), points) == pytest.approx(1, abs=0.01)


# With p.x and p.y as the two distances, the shapes are half-spaces that meet square.
@pytest.mark.parametrize(
    ("operation", "logic", "corner"),
    [
        ("unite", lambda a, b: a | b, (1, 1)),
        ("intersect", lambda a, b: a & b, (-1, -1)),
        ("subtract", lambda a, b: a & ~b, (-1, 1)),
    ],
)
def test_a_combinator_follows_its_logic_and_shapes_only_the_seam(
    glsl, points, operation, logic, corner
):
    hard = glsl(f"{operation}(p.x, p.y)")(points)
    assert np.array_equal(hard < 0, logic(points[:, 0] < 0, points[:, 1] < 0))
    along = np.linspace(0, 1, 9)
    seams = {  # a parabola that touches both faces, and a straight line between them
        "Smooth": np.column_stack([along**2, (1 - along) ** 2]),
        "Chamfer": np.column_stack([along, 1 - along]),
    }
    away = np.abs(points[:, 0] * corner[0] - points[:, 1] * corner[1]) > 0.4
    for edge, curve in seams.items():
        soft = glsl(f"{operation}{edge}(p.x, p.y, 0.4)")
        assert soft(np.pad(0.4 * curve * corner, ((0, 0), (0, 1)))) == pytest.approx(0, abs=1e-6)
        assert soft(points)[away] == pytest.approx(hard[away], abs=1e-6)
        assert glsl(f"{operation}{edge}(p.x, p.y, 0.0)")(points) == pytest.approx(hard, abs=1e-6)


def test_a_seam_is_how_much_the_smooth_union_depends_on_its_second_shape(glsl, points):
    slope = "(uniteSmooth(p.x, p.y + 0.001, 0.7) - uniteSmooth(p.x, p.y - 0.001, 0.7)) / 0.002"
    assert glsl("seam(p.x, p.y, 0.7)")(points) == pytest.approx(glsl(slope)(points), abs=1e-3)


def test_the_escape_estimate_is_within_half_a_percent_of_its_formula(glsl):
    r = np.geomspace(2, 1e15, 500)
    estimate = glsl("escapeDistance(p.x, p.y)")
    found = estimate(np.column_stack([r * r, 3 * r, r]))
    assert found == pytest.approx(np.log(r) / 6, rel=0.005)
    assert list(np.sign(estimate([(0, 1, 0), (0.5, 1, 0), (1, 1, 0)]))) == [0, -1, 0]
