"""`marchline explore`, through real pictures."""

import re

import numpy as np
import pytest
from PIL import Image

import marchline
from marchline.explore.judging import Impression
from marchline.explore.sheet import cells
from marchline.explore.variations import Variations

# Below 0 it is gone, and above 2 it holds the camera.
BALL = """// camera: {position: [0, 0, 2]}
uniform float radius = 0.6;  // [-3, 4]
uniform float lift = 0.0;    // [-0.1, 0.1]
uniform float off = 0.0;     // [0, 1]
float sdf(vec3 p) { return length(p - vec3(off, lift, 0.0)) - radius; }
"""
HEAD = "shots:\n  - {effect: blobs, duration: 1}\n"
SHOT = "  - {name: ball, effect: ball.glsl, duration: 2, params: {lift: 0.05 * sin(t)}}\n"


def variations(path, name, seed=0, strength=0.5):
    timeline = marchline.load(path)
    return Variations(timeline, (), timeline.shot_at(timeline.seconds(name)), seed, strength, False)


def test_the_picked_yaml_draws_the_picture_on_the_sheet(cli, write, tmp_path):
    write("ball.glsl", BALL)
    path = write("demo.yaml", HEAD + SHOT)
    command = "explore", "demo.yaml", "--at", "ball", "--seed", 2, "--strength", 0.5
    result = cli(*command, "--count", 4, "--size", "48x27", "--samples", 1)
    assert re.search(r"Skipped .*(empty|buried)", result.stderr), result.stderr
    with marchline.Renderer(marchline.load(path), (48, 27)) as renderer:
        numbers = [int(cell.name) for cell in cells(renderer, variations(path, "ball", 2), 2.0, 4)]
        printed = cli(*command, "--pick", numbers[1]).stdout
        assert "0.05 * sin(t)" in printed and "off" not in printed
        renderer.timeline = marchline.load(write("picked.yaml", HEAD + printed))
        picked = renderer.frame(2.0)
    with Image.open(tmp_path / "explore.png") as sheet:
        assert np.array_equal(np.asarray(sheet)[8 : 8 + 27, 64 : 64 + 48], picked)
    shown = [variations(path, "ball", 2).timeline(number).at(2.0) for number in numbers]
    assert all(0 < frame.scene.layers[0].effect.values["radius"] < 2 for frame in shown)


@pytest.mark.parametrize(
    "text",
    [
        "shots: [{effect: hybrid, duration: 1}]",
        "defaults: {layers: [blobs, {effect: hybrid, params: {formulas: bulb}}]}\n"
        "shots: [{duration: 1}]",
        "scenes: {a: {effect: hybrid, params: {formulas: [tile, inversion]}}}\n"
        "shots: [{scene: a, duration: 1}]",
        "scenes: {a: {effect: hybrid}, b: {effect: blobs}}\n"
        "shots: [{cuts: [a, b], every: 1, duration: 2}]",
    ],
    ids=["default", "layer", "scene", "cuts"],
)
def test_variations_are_seeded_and_load_wherever_the_formulas_are_written(write, text):
    path = write("demo.yaml", text)
    first, again, other = (variations(path, "0", seed) for seed in (1, 1, 2))
    assert first.yaml(3) == again.yaml(3) != other.yaml(3)
    assert first.yaml(3) != first.yaml(4)
    counts = {len(first.timeline(number).shots[0].settings) for number in range(4)}
    assert len(counts) > 1  # some have one formula more


def test_a_shot_with_nothing_to_vary_is_refused(write):
    write("plain.glsl", "float sdf(vec3 p) { return p.y; }")
    path = write("demo.yaml", "shots:\n  - {effect: plain.glsl, duration: 1}")
    with pytest.raises(marchline.MarchlineError, match=r"demo.yaml:2:5: .* nothing to vary"):
        variations(path, "0")


def test_dust_is_noisy_and_a_stepped_slope_is_not():
    rows, columns = np.mgrid[:135, :240]
    slope = 1 / (0.2 + rows / 135) + (columns // 30) % 2
    dust = np.random.default_rng(0).uniform(2, 3, slope.shape)
    original = Impression.of(slope)
    assert original.fault(original) is None
    assert Impression.of(dust).fault(original) == "noisy"
    assert (
        Impression.of(np.where((rows < 9) & (columns < 9), slope, np.inf)).fault(original)
        == "empty"
    )
