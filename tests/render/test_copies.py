"""Copies, groups and merged layers, against fields worked out in numpy and against plain layers."""

import numpy as np
import pytest

import marchline
from marchline.render.compose import compose, output_buffer
from marchline.render.raymarch import assembly, stack
from marchline.render.source import Options

ROD = """\
uniform float height = 1.0;
float doubled();
float tall = doubled();
float doubled() { return 2.0 * height; }
float sdf(vec3 p) { p.y -= clamp(p.y, 0.0, tall); return length(p) - 1.0; }
"""
# It underestimates, so a sphere round it would give other shadows than its own field does.
CUBE = """\
uniform vec3 color = vec3(1.0);
float sdf(vec3 p) {
    float d = 0.0;
    for (int k = 0; k < 3; k++) d = max(d, abs(p[k]));
    return d - 1.0;
}
void surface(vec3 p, inout Material m) { m.color = color; }
"""
POINTS = np.random.default_rng(1).normal(size=(1500, 3)) * np.repeat([[1], [3], [40]], 500, axis=0)


def field(timeline, points=POINTS, seconds=1.0):
    with marchline.Renderer(timeline, (8, 8)) as renderer:
        return renderer.distances(seconds, points)


def turned(points, degrees):
    """Undoes turns about x, then y, then z."""
    points = points.copy()
    for axis in (2, 1, 0):
        a, b, angle = (axis + 1) % 3, (axis + 2) % 3, np.radians(degrees[..., axis])
        plane = (points[..., a] + 1j * points[..., b]) * np.exp(-1j * angle)
        points[..., a], points[..., b] = plane.real, plane.imag
    return points


def balls(centres, radius, points=POINTS):
    return np.linalg.norm(points[:, None] - np.asarray(centres), axis=2) - radius


def smooth_minimum(a, b, width):
    return np.minimum(a, b) - np.maximum(width - abs(a - b), 0) ** 2 / (4 * width)


@pytest.mark.parametrize(
    ("copies", "position"),
    [(1, "ring(t)"), (7, "scatter(3)"), (900, "scatter(4)"), (700, "helix(t) + 9 * (i % 2)")],
)
def test_the_field_is_the_least_of_all_copies(scene, copies, position):
    own = {"scale": "0.2 * hash(i) * (i % 5 != 3)", "rotation": ["i", "40 * t + i", "7 * i"]}
    timeline = scene(
        ROD, copies=copies, position=position, params={"height": "3 * hash(i, 1)"}, **own
    )
    each = timeline.at(1).scene.layers[0].per_copy
    scales = each.settings["scale"][:, 0]
    local = turned(POINTS[:, None] - each.settings["position"], each.settings["rotation"])
    local[..., 1] -= np.clip(local[..., 1], 0, 2 * each.uniforms["height"][:, 0] * scales)
    expected = (np.linalg.norm(local, axis=2) - scales)[:, scales > 1e-6].min(1)
    assert field(timeline) == pytest.approx(expected, rel=1e-4, abs=1e-4)


def test_a_far_reaching_shape_is_found_among_any_number(scene):
    # Neither parameter is at an extreme in the one copy that has an arm.
    armed = """
    uniform float seed = 0.0;
    uniform float arm = 0.0;
    float sdf(vec3 p) {
        p.y -= clamp(p.y, 0.0, abs(seed - 333.0) < 0.5 ? arm : 0.0);
        return length(p) - 1.0;
    }"""
    params = {"seed": "i", "arm": "30 + i / 100"}
    position = "[0, -2, 0] if i == 333 else scatter(4)"
    timeline = scene(armed, copies=900, position=position, scale=0.1, params=params)
    along = np.linspace(-2, 1.33, 40)[:, None] * [0, 1, 0]
    assert field(timeline, along) == pytest.approx(-0.1, abs=1e-4)


def test_rays_that_skip_past_copies_find_the_same_surfaces(scene, write, monkeypatch):
    write("floor.glsl", "float sdf(vec3 p) { return p.y + 1.0; }")
    cloud = {"effect": "effect.glsl", "copies": 2000, "position": "scatter(5)"}
    cloud |= {"scale": "0.02 + 0.03 * hash(i)", "rotation": "scatter(360, 1)"}
    turned = {"layers": [cloud], "rotation": [30, 50, 0], "scale": 0.6}
    look = {"shadows": {"strength": 0}, "occlusion": {"strength": 0}}
    timeline = scene(ROD, layers=["floor.glsl", turned], look=look)

    def light():
        with marchline.Renderer(timeline, (200, 120), samples=2, reference=True) as renderer:
            return renderer.linear(1)

    skipping = light()
    monkeypatch.setattr(assembly, "FEWEST_TO_SKIP", 10**6)
    assert np.mean(abs(skipping - light()).max(2) > 0.05) < 0.002


def test_endless_shapes_have_copies_too(scene):
    timeline = scene(
        "float sdf(vec3 p) { return length(p.xz) - 0.1; }", copies=90, position="spiral(2)"
    )
    centres = timeline.at(1).scene.layers[0].per_copy.settings["position"]
    expected = balls(centres, 0.1, POINTS * [1, 0, 1]).min(1)
    assert field(timeline) == pytest.approx(expected, abs=1e-4)


def test_with_every_copy_hidden_there_is_nothing(scene):
    assert field(scene(copies=5, scale="(i < 0) * t")).min() > 1e6


def test_groups_are_placed_copied_and_combined_as_one(scene):
    ball = {"effect": "effect.glsl"}
    bitten = [ball, {**ball, "combine": "subtract", "position": ["0.5 + 0.1 * i", 0, 0]}]
    pair = {**ball, "copies": 2, "position": [0, "1.5 * i", 0], "blend": 0.5}
    timeline = scene(
        layers=[
            {"layers": bitten, "copies": 3, "position": [0, 0, "2 * i"], "scale": 0.8},
            {"layers": [pair], "combine": "subtract", "rotation": [0, 0, 90], "scale": 0.4},
        ]
    )
    moons = [
        np.maximum(balls([[0, 0, 2 * i]], 0.8), -balls([[0.4 + 0.08 * i, 0, 2 * i]], 0.8))
        for i in range(3)
    ]
    cut = smooth_minimum(*balls([[0, 0, 0], [-0.6, 0, 0]], 0.4).T, 0.2)
    assert field(timeline) == pytest.approx(np.maximum(np.min(moons, 0)[:, 0], -cut), abs=1e-4)


def test_copies_morph(scene):
    ring = {"effect": "effect.glsl", "copies": 40, "position": "ring(2)", "scale": 0.1}
    timeline = scene(
        before=[{**ring, "duration": 1}],
        **{**ring, "position": "shell()"},
        transition={"type": "morph", "duration": 1},
    )
    frame = timeline.at(1.25)
    outgoing, incoming = (
        balls(each.layers[0].per_copy.settings["position"], 0.1).min(1)
        for each in (frame.handover.outgoing, frame.scene)
    )
    assert field(timeline, seconds=1.25) == pytest.approx(
        0.75 * outgoing + 0.25 * incoming, abs=1e-4
    )


def cubes():
    return [
        {
            "effect": "effect.glsl",
            "position": [i % 3 - 1, 0.2 * (i % 2), i // 3 - 1],
            "rotation": [0, f"20 * t + {9 * i}", 0],
            "scale": 0.3,
            "params": {"color": [1, i / 9, 0.2]},
            "material": {"color": "blue"} if i == 4 else {},
        }
        for i in range(9)
    ]


def test_an_effect_is_compiled_once_and_its_layers_keep_their_picture(
    scene, write, draw, psnr, monkeypatch
):
    write("floor.glsl", "float sdf(vec3 p) { return p.y + 0.5; }")
    look = {"shadows": {"softness": 0.3}, "occlusion": {"radius": 1}}
    camera = {"position": [0, 3, 4]}
    write("bead.glsl", CUBE.replace("d = max(d, abs(p[k]))", "d = length(vec2(d, p[k]))"))
    beads = [{"effect": "bead.glsl", "position": [x, 0.6, 0], "scale": 0.2} for x in (-1, 0, 1)]
    timeline = scene(CUBE, layers=[*cubes(), "floor.glsl", *beads], look=look, camera=camera)
    plan = compose(timeline.at(1), Options((8, 8)), output_buffer(8))
    assert max(each.program.body.text.count("abs(p[k])") for each in plan) == 1
    assert len(stack.stack_of(timeline.at(1).scene.layers)) == 2
    merged = draw(timeline, 1, reference=True, samples=2)
    monkeypatch.setattr(stack, "FEWEST_COSTLY", 99)
    assert psnr(merged, draw(timeline, 1, reference=True, samples=2)) > 48


@pytest.mark.parametrize(("combine", "count"), [("union", 40), ("subtract", 16)])
def test_merged_layers_keep_the_order_of_their_seams(scene, combine, count):
    centres = np.random.default_rng(2).uniform(-1.5, 1.5, (count, 3))
    blends = np.resize([0.1, 0.3, 0.2], count)
    ball = {"effect": "effect.glsl", "scale": 0.3, "combine": combine}
    layers = [
        {**ball, "position": centre, "blend": blend}
        for centre, blend in zip(centres.tolist(), blends.tolist(), strict=True)
    ]
    timeline = scene(layers=[{"layers": ["effect.glsl"]}, *layers])
    assert stack.stack_of(timeline.at(1).scene.layers)[1].is_ordered
    side = 1 if combine == "union" else -1
    expected = side * balls([[0, 0, 0]], 1)[:, 0]
    for own, blend in zip(balls(centres, 0.3).T, blends, strict=True):
        expected = smooth_minimum(expected, own, blend)
    assert field(timeline) == pytest.approx(side * expected, abs=1e-3)


def test_each_copy_has_its_own_material_and_the_fast_path_agrees(scene, draw, psnr):
    emission = "[i % 2, i // 20 % 2, 1]"
    material = {"color": "black", "emission": emission, "ior": 1}
    place = ["(i % 20 - 9.5) / 6", "(i // 20 - 9.5) / 6", "0.1 * sin(i + t)"]
    timeline = scene(copies=400, position=place, scale=0.07, material=material)
    with marchline.Renderer(timeline, (120, 120)) as renderer:
        light = renderer.linear(1)
    each = timeline.at(1).scene.layers[0].per_copy.settings
    x, y, z = each["position"].T
    column, row = (60 + np.array([x, -y]) / (5 - z) * 60 / np.tan(np.radians(20))).astype(int)
    assert light[row, column] == pytest.approx(each["emission"], abs=0.1)
    fast = draw(timeline, 1, (120, 120))  # whose edges are smoother than reference mode's
    with marchline.Renderer(timeline, (120, 120), reference=True) as renderer:
        plain, renderer.samples = renderer.frame(1).astype(float), 8
        truth = renderer.frame(1).astype(float)
    assert psnr(fast, truth) > psnr(plain, truth)


def test_a_table_is_made_again_only_when_it_changes(scene):
    def tables(timeline):
        plans = (compose(timeline.at(t), Options((8, 8)), output_buffer(8)) for t in (0, 1))
        return {plan[0].values["copyTable"] for plan in plans}

    assert len(tables(scene(copies=50, position="grid()", material={"roughness": "t"}))) == 1
    assert len(tables(scene(copies=50, position="grid() * t"))) == 2


def test_each_moment_of_a_blur_has_its_own_grid(scene):
    timeline = scene(copies=3, position="ring(t)")
    options = Options((8, 8), samples=4, shutter=0.1)
    plan = compose(timeline.at(1), options, output_buffer(8), lambda t: timeline.at(1 + t))
    indexed, marched = None, set()
    for each in plan:
        if each.program.name == "cells":
            indexed = each.values["copyTable"]
        elif each.program.name == "detail":
            assert each.values["copyTable"] is indexed
            marched.add(indexed)
    assert len(marched) == 4
