"""Hybrid fractals, against the same maths in numpy and against the formulas' own claims."""

import itertools
import json
from pathlib import Path

import jsonschema
import numpy as np
import pytest
import yaml

import marchline
from marchline.plugin import BUNDLED, discover
from marchline.testing import single_shot
from marchline.timeline.report import describe
from marchline.timeline.schema import json_schema

REGISTRY = discover()
FORMULAS = sorted(REGISTRY.formulas)
POINTS = np.random.default_rng(0).uniform(-1.1, 1.1, (400, 3)).astype("f4").astype(float)
RECIPES = BUNDLED / "timelines" / "hybrids.yaml"
# Makes the distance 8 more than one of the orbit's numbers, chosen by the fraction of the time.
PROBE = """#include "clock"
void formula(inout Orbit o) {
    o.z = vec3(8.0 + vec4(o.z, o.dz)[int(4.0 * fract(t))], 0.0, 0.0);
    o.dz = 1.0;
}"""
DOUBLE = """uniform float factor = 2.0;
void formula(inout Orbit o) {
    o.z = factor * o.z + o.c;
    o.dz = abs(factor) * o.dz + 1.0;
}"""


def field(points, at=0.0, **params):
    with marchline.Renderer(single_shot("hybrid", params=params), (8, 8)) as renderer:
        return renderer.distances(at, points)


@pytest.fixture(scope="module")
def step(tmp_path_factory):
    """One iteration of a bundled formula: z and dz. All are in one program, and take turns."""
    probe = tmp_path_factory.mktemp("probe") / "probe.glsl"
    probe.write_text(PROBE)
    turns = [{name: {"from": f"abs(floor(t) - {n})"}} for n, name in enumerate(FORMULAS)]
    params = {"formulas": [*turns, probe], "iterations": 1, "shape": "point"}
    with marchline.Renderer(single_shot("hybrid", params=params), (8, 8)) as renderer:

        def step(name, points):
            times = FORMULAS.index(name) + np.arange(0.1, 1, 0.25)
            found = np.column_stack([renderer.distances(t, points) for t in times]) - 8.0
            return found[:, :3], found[:, 3]

        yield step


def test_there_are_at_least_24_formulas_and_each_is_explained():
    page = (BUNDLED / "docs" / "hybrids.md").read_text("utf-8")
    assert len(FORMULAS) >= 24
    for name in FORMULAS:
        shader = REGISTRY.formulas[name].item.read()
        assert shader.summary and f"`{name}`" in page
        assert all(
            each.help and (each.range or each.kind is bool) for each in shader.parameters.values()
        )


@pytest.mark.parametrize("name", FORMULAS)
def test_a_formula_stretches_space_no_more_than_it_says(step, name):
    z, dz = step(name, POINTS)
    columns = [(step(name, POINTS + 1e-3 * axis)[0] - z) / 1e-3 for axis in np.eye(3)]
    stretch = np.linalg.norm(np.stack(columns, -1), 2, axis=(1, 2))
    # The bulb's and the cylinder's usual gains fall short near the y axis.
    assert np.mean(stretch < 1.05 * dz) > (0.6 if name in ("bulb", "cylinder_fold") else 0.95)
    assert np.median(stretch / dz) > (0.25 if name == "scale_add" else 0.6)  # its terms can cancel
    assert name == "julia" or np.abs(z - POINTS).max() > 0.05
    assert np.isfinite(step(name, np.vstack([np.zeros(3), np.eye(3)]))[0]).all()


def turn(axis, parts):
    axis, angle = np.divide(axis, np.linalg.norm(axis)), 2 * np.pi / parts
    cross = np.cross(np.eye(3), axis)
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


@pytest.mark.parametrize(
    ("name", "axis", "parts"),
    [
        ("octahedral_fold", (0, 1, 0), 4),
        ("octahedral_fold", (1, 1, 1), 3),
        ("icosahedral_fold", (1, 0, (1 + 5**0.5) / 2), 5),
        ("icosahedral_fold", (1, 1, 1), 3),
        ("polar_fold", (0, 1, 0), 6),
        ("hexagonal_fold", (0, 1, 0), 6),
    ],
)
def test_a_fold_has_the_symmetry_that_it_is_named_for(step, name, axis, parts):
    z = step(name, POINTS)[0]
    assert step(name, POINTS @ turn(axis, parts))[0] == pytest.approx(z, abs=2e-3)
    assert np.linalg.norm(z, axis=1) == pytest.approx(np.linalg.norm(POINTS, axis=1), abs=2e-3)


def test_the_tetrahedral_fold_brings_four_corners_onto_one(step):
    corners = [[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]
    assert step("tetrahedral_fold", corners)[0] == pytest.approx(np.ones((4, 3)))


def test_formulas_run_in_order_in_their_iterations_with_animated_parameters(write):
    mine = str(write("mine.glsl", DOUBLE))
    formulas = [
        "box_fold",
        {"sphere_fold": {"radius": "0.4 + 0.1 * t", "from": 1}},
        {mine: {"factor": "-t", "every": 2}},
        {mine: {"factor": 1.5, "until": 3}},
    ]
    c = z = 2 * POINTS
    dz = np.ones((len(z), 1))
    for i in range(5):
        z = 2 * z.clip(-1, 1) - z
        gain = 1 / (z * z).sum(1, keepdims=True).clip(0.36, 1) if i >= 1 else 1
        z, dz = gain * z, gain * dz
        for factor in [-2] * (i % 2 == 0) + [1.5] * (i < 3):
            z, dz = factor * z + c, abs(factor) * dz + 1
    expected = np.linalg.norm(z, axis=1) / dz[:, 0]
    assert field(c, 2.0, formulas=formulas, iterations=5) == pytest.approx(expected, rel=2e-3)


def test_a_menger_hybrid_keeps_the_cubes_that_its_ternary_digits_say():
    digits = np.array(list(itertools.product(range(3), repeat=6))).reshape(-1, 2, 3)
    centres = (2 * (3 * digits[:, 0] + digits[:, 1]) + 1) / 9 - 1
    found = field(centres, formulas=["menger_fold", {"scale": {"factor": 3}}], iterations=2)
    assert np.array_equal(found < 0, ((digits == 1).sum(2) < 2).all(1))


def test_a_julia_set_with_no_seed_is_the_unit_ball_from_any_distance():
    r = np.array([0.5, 1.1, 1.3, 1e3, 1e12])
    formulas = [{"julia": {"seed": [0, 0, 0]}}, "quaternion"]
    found = field(np.outer(r, [0.6, 0.8, 0]), formulas=formulas)
    assert found[0] <= 0 and found[1:3] == pytest.approx(0.5 * r[1:3] * np.log(r[1:3]), rel=0.02)
    assert (0.1 * r[3:] < found[3:]).all() and (found[3:] < r[3:]).all()


def test_a_long_orbit_does_not_overflow():
    found = field([[3, 0, 0]], formulas=["menger_fold", {"scale": {"factor": 3}}], iterations=200)
    assert found == pytest.approx([np.hypot(2, 1 / 3)], rel=0.001)  # to the edge of the hole


@pytest.mark.parametrize("factor", [-1.5, 2, 3])
def test_the_default_camera_frames_a_mandelbox_of_any_size(factor):
    formulas = ["box_fold", "sphere_fold", {"scale_add": {"factor": factor}}]
    timeline = single_shot("hybrid", params={"formulas": formulas})
    camera = timeline.at(5).scene.camera
    corner = 3**0.5 * (2 * (factor + 1) / (factor - 1) if factor > 0 else 2)
    seen = np.degrees(2 * np.arcsin(corner / np.linalg.norm(camera.position)))
    assert 0.8 < seen / camera.fov < 1


def test_a_formulas_settings_have_their_place_in_the_yaml():
    layers = [{"effect": "hybrid", "params": {"formulas": ["tile", {"inversion": {"radius": 1}}]}}]
    timeline = marchline.timeline.read_draft(
        "demo.yaml", text=json.dumps({"shots": [{"duration": 1, "layers": layers}]})
    ).timeline
    path = ("layers", 0, "params", "formulas", 1, "inversion", "radius")
    assert path in [setting.path for setting in timeline.shots[0].settings]
    scene = timeline.at(0, {0: {path: 1.25}}).scene
    assert 1.25 in scene.layers[0].effect.values.values()
    assert describe(timeline, 0)["params"]["formulas"][1]["radius"] == 1
    assert scene.camera.fov == 70  # from the header of "tile"


@pytest.mark.parametrize(
    ("formulas", "mine", "expected"),
    [
        (
            "[boxfold]",
            "",
            'demo.yaml:4:25: There is no formula "boxfold". Did you mean "box_fold"?',
        ),
        ("[{box_fold: {sise: 1}}]", "", 'demo.yaml:4:37: box_fold has no parameter "sise".'),
        ("[{box_fold: , size: 1}]", "", "demo.yaml:4:25: Write a formula as"),
        ("[]", "", "demo.yaml:4:24: A hybrid needs at least one formula."),
        ("[bloom]", "", "demo.yaml:4:25: bloom is a filter."),
        (
            "[mine.glsl]",
            "float sdf(vec3 p) { return 1.0; }",
            'mine.glsl:1: This file needs a function "void formula',
        ),
        (
            "[mine.glsl]",
            f"\nuniform int every = 2;\n{DOUBLE}",
            'mine.glsl:2: Every formula has "every"',
        ),
        ("[mine.glsl]", f"\n#pragma shape cube\n{DOUBLE}", "mine.glsl:2: Follow #pragma shape"),
        ("[mine.glsl]", f"\n#pragma reach 2 ** 3\n{DOUBLE}", "mine.glsl:2: At 0 s"),
        ("[mine.glsl]", f"\nuniform float lost;\n{DOUBLE}", "mine.glsl:2: Nothing gives"),
        ("[mirror, mine.glsl]", DOUBLE.replace("abs(factor)", "factor.xy"), "mine.glsl:4: "),
    ],
)
def test_a_mistake_is_reported_at_its_own_line(write, formulas, mine, expected):
    write("mine.glsl", mine)
    text = f"shots:\n  - effect: hybrid\n    duration: 1\n    params: {{formulas: {formulas}}}\n"
    path = write("demo.yaml", text)
    with (
        pytest.raises(marchline.MarchlineError) as caught,
        marchline.Renderer(marchline.load(path), (8, 8)) as renderer,
    ):
        renderer.prepare()
    assert expected in str(caught.value) and "fx" not in caught.value.message


def test_the_recipes_are_short_valid_and_in_the_gallery():
    text, gallery = (
        RECIPES.read_text("utf-8"),
        Path(BUNDLED, "docs", "gallery.md").read_text("utf-8"),
    )
    recipes = [each.strip().splitlines() for each in text.split("  - name: ")[1:]]
    assert len(recipes) == len(marchline.load(RECIPES).shots) == 12
    for name, *lines in recipes:
        assert len(lines) < 14 and all(line.strip() in gallery for line in lines), name
    validator = jsonschema.Draft7Validator(json.loads(json.dumps(json_schema(REGISTRY))))
    assert validator.is_valid(yaml.safe_load(text))
    assert not validator.is_valid(yaml.safe_load(text.replace("{power: 5}", "{powr: 5}")))
