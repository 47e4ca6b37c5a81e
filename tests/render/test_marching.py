"""The fast path against closed forms and against reference mode."""

import math
import subprocess
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import marchline
from marchline.plugin import discover
from marchline.render import optics, passes, raymarcher

SCENES = Path(__file__).parents[2] / "benchmarks" / "scenes"
SIZE = (240, 136)


def rays(size, fov):
    """Unit rays of a camera that looks along -z, top row first."""
    width, height = size
    scale = 2 * math.tan(math.radians(fov) / 2) / height
    x, y = np.meshgrid(np.arange(width) + 0.5 - width / 2, height / 2 - 0.5 - np.arange(height))
    through = np.stack([x * scale, y * scale, -np.ones_like(x)], axis=-1)
    return through / np.linalg.norm(through, axis=-1, keepdims=True)


@pytest.mark.parametrize("reference", [False, True])
@pytest.mark.parametrize("scale", [1e-4, 1, 1e4])
def test_depth_of_a_sphere_is_the_closed_form_at_any_scale(scene, reference, scale):
    glsl = "uniform vec4 ball = vec4(0); float sdf(vec3 p) { return distance(p, ball.xyz)-ball.w; }"
    ball = {"ball": [0.8 * scale, 0.4 * scale, 0, scale]}
    timeline = scene(glsl, params=ball, camera={"position": [0, 0, 5 * scale]})
    with marchline.Renderer(timeline, SIZE, reference=reference) as renderer:
        depth = renderer.depth(0)
    centre = np.array([0.8, 0.4, -5])
    along = rays(SIZE, 40) @ centre
    aside = np.sqrt(centre @ centre - along**2)
    inside = aside < 0.95
    expected = along[inside] - np.sqrt(1 - aside[inside] ** 2)
    assert (depth.dtype, depth.shape) == (np.float32, SIZE[::-1])
    assert depth[inside] / scale == pytest.approx(expected, rel=0.012)
    assert np.isposinf(depth[aside > 1.03]).all()


def test_depth_of_a_grazing_floor_is_the_closed_form(scene):
    timeline = scene("float sdf(vec3 p) { return p.y + 0.5; }")
    with marchline.Renderer(timeline, SIZE) as renderer:
        depth = renderer.depth(0)
    descent = -rays(SIZE, 40)[..., 1]
    # A ray stops half a pixel above the floor.
    expected = 0.5 / (descent + math.tan(math.radians(20)) / SIZE[1])
    assert depth[descent > 0.03] == pytest.approx(expected[descent > 0.03], rel=0.01)


@pytest.mark.parametrize("name", ["hall", "floor", "rails", "sponge"])
def test_the_fast_path_is_as_near_the_truth_as_reference_mode(name, psnr):
    timeline = marchline.load(SCENES / f"{name}.yaml")
    with (
        marchline.Renderer(timeline, SIZE, 32, reference=True) as oracle,
        marchline.Renderer(timeline, SIZE) as fast,
    ):
        truth = oracle.frame(1).astype(float)
        assert np.isclose(fast.depth(1), oracle.depth(1), rtol=0.03).mean() > 0.98
        for oracle.samples in (1, 4):
            fast.samples = oracle.samples
            assert psnr(oracle.frame(1), truth) - psnr(fast.frame(1), truth) < 3


@pytest.mark.parametrize(
    "shot",
    [
        "effect: primitives",  # a grazing floor, a pattern and reflections
        "effect: mandelbulb, look: {occlusion: {steps: 1}}",
        "effect: julia, look: {lights: [{shadows: true}], fog: {density: 0.1}}",
        "effect: mandelbulb_zoom",
    ],
)
def test_four_samples_that_march_together_find_what_they_would_alone(write, draw, psnr, shot):
    timeline = marchline.load(write("demo.yaml", f"shots: [{{{shot}, duration: 8, post: []}}]"))
    together, alone = (draw(timeline, 2, SIZE, samples=4, reference=r) for r in (False, True))
    assert psnr(together, alone) > 43


def test_a_function_that_overestimates_is_drawn_like_the_true_one(scene, draw):
    pictures = [
        draw(scene(f"float sdf(vec3 p) {{ return {too_long} * p.z; }}"), samples=4, reference=True)
        for too_long in (1.0, 1.2)
    ]
    assert np.abs(pictures[0] - pictures[1]).max() < 15


@pytest.mark.parametrize("samples", [1, 4])
def test_a_camera_inside_a_solid_sees_it(scene, draw, samples):
    timeline = scene(
        "float sdf(vec3 p) { return length(p) - 9.0; }", material={"emission": [9] * 3}
    )
    assert draw(timeline, samples=samples).min() > 240


@pytest.mark.parametrize(
    "glsl",
    [
        "float sdf(vec3 p) { return min(p.z + 1.0, length(vec2(p.y - t, p.z)) - 0.02); }\n"
        "void surface(vec3 p, inout Material m) { m.emission = vec3(p.z > -0.5 ? 9.0 : 0.0); }",
        "float sdf(vec3 p) { return p.z; }\n"
        "void surface(vec3 p, inout Material m) { m.emission = vec3(abs(p.y - t) < 0.021) * 9.0; }",
    ],
    ids=["a rail", "a painted line"],
)
def test_a_line_one_pixel_wide_is_unbroken_wherever_it_lies(scene, glsl):
    with marchline.Renderer(scene(f'#include "clock"\n{glsl}'), (160, 90)) as renderer:
        for seconds in np.linspace(0, 0.16, 9):
            assert (renderer.frame(seconds)[..., 0].max(axis=0) > 240).mean() > 0.9


def test_compute_and_fragment_shaders_give_the_same_picture(draw):
    timeline = marchline.load(SCENES / "hall.yaml")
    for samples in (1, 8):
        pictures = [draw(timeline, samples=samples, compute=compute) for compute in (False, True)]
        assert np.abs(pictures[0] - pictures[1]).mean() < 0.02


def test_glsl_that_only_a_fragment_shader_takes_still_runs_where_compute_is_chosen(scene, draw):
    glsl = "float sdf(vec3 p) { float buffer = 1.0; return length(p) - buffer; }"
    assert np.abs(draw(scene(glsl), compute=True) - draw(scene(), compute=False)).max() <= 1


def test_the_shortcut_for_plain_frames_gives_nearly_the_same_picture():
    with marchline.Renderer(marchline.load(SCENES / "hall.yaml"), SIZE) as renderer:
        difference = np.abs(renderer.frame(1) - renderer.pixels(1, 16)[..., :3] / 257)
    assert difference.mean() < 0.4 and np.percentile(difference, 99.9) < 4


def test_tiles_leave_no_seams(scene, draw, monkeypatch):
    timeline = scene(post=["bloom"], look={"glow": {"intensity": 1}})
    whole = draw(timeline, size=(161, 91), samples=4)
    monkeypatch.setattr(raymarcher, "TILE", (64, 48))
    assert np.array_equal(draw(timeline, size=(161, 91), samples=4), whole)


@pytest.mark.parametrize("bits", [8, 16])
@pytest.mark.parametrize("times", [[], [0.5], [0, 1, 2]])
def test_a_stream_gives_the_same_frames_as_single_reads(scene, times, bits):
    with marchline.Renderer(scene(position=["t", 0, 0]), (33, 19)) as renderer:
        streamed = list(renderer.stream(times, bits))
        assert np.array_equal(streamed, [renderer.pixels(seconds, bits) for seconds in times])


def test_frames_do_not_depend_on_what_was_drawn_before(draw):
    timeline = marchline.load(SCENES / "floor.yaml")
    with marchline.Renderer(timeline, (160, 90)) as renderer:
        for seconds in (2, 0):
            renderer.frame(seconds)
        alone = draw(timeline, 1)  # in a second context, while the first is open
        assert np.array_equal(renderer.frame(1), alone)


# llvmpipe silently ends all loops after 65,535 turns. This last loop then ends early.
CAP_CHECK = """
uniform int capTurns = 8;
void main() {
    passResult = runPass(ivec2(gl_FragCoord.xy));
    int turns = 0;
    do { turns++; } while (turns < capTurns + int(gl_FragCoord.x < 0.0));
    if (turns < 8) passResult = vec4(1000.0, 0.0, 1000.0, 1.0);
}
"""


@pytest.fixture
def capped(monkeypatch):
    """Renders with four samples a draw, and says whether any pixel met the cap."""
    complete = passes.complete

    def checked(*args):
        source = complete(*args)
        if "neighboursOf" not in source.text:  # only the detail pass, which loops most
            return source
        text = source.text.replace("void main()", "void unchecked()") + CAP_CHECK
        return type(source).of(text, Path("checked"))

    monkeypatch.setattr(passes, "complete", checked)

    def capped(renderer, seconds=1):
        return bool((renderer.frame(seconds) == (255, 0, 255)).all(axis=-1).any())

    return capped


def test_the_cap_check_sees_a_function_that_loops_too_long(scene, capped):
    glsl = """uniform float turns = 0.0;
    float sdf(vec3 p) { for (float i = 0.; i < turns; i++) p.xy = p.yx; return length(p) - 1.; }"""
    timeline = scene(glsl, params={"turns": "2000 * t"})
    with marchline.Renderer(timeline, (16, 10), 4, compute=False) as renderer:
        assert not capped(renderer, 0)
        assert capped(renderer, 1) or "llvmpipe" not in renderer.description


@pytest.mark.parametrize("name", sorted(discover().effects))
def test_no_bundled_effect_meets_the_loop_cap(write, capped, name):
    timeline = marchline.load(write("demo.yaml", f"shots: [{{effect: {name}, duration: 8}}]"))
    with marchline.Renderer(timeline, (96, 54), 4, compute=False) as renderer:
        assert not capped(renderer)


def test_every_shader_is_valid_for_glslang(write, needs, monkeypatch):
    """Composes every pass for every plugin, and leaves the compiling to the validator alone."""
    needs("glslangValidator")
    sources = {}

    class Recorded:
        last_run = 0.0

        def __init__(self, passes, name, source, compute):
            sources[source.text] = "comp" if compute else "frag"

        def run(self, *args, **options):
            pass

        release = run

    monkeypatch.setattr(passes, "Pass", Recorded)
    monkeypatch.setattr(passes, "is_software", lambda gl: False)  # the text that a GPU gets
    found = discover()
    rich = (
        "look: {glow: {intensity: 1}, reflections: 1, occlusion: {steps: 1}, fog: {density: 1},"
        " sky: {stars: 1}, lights: [{shadows: true}]}, camera: {aperture: 0.1}"
    )
    layers = "layers: [blobs, {effect: csg, combine: subtract, blend: 0.1, scale: 2}]"
    shots = [f"effect: {name}" for name in found.effects]
    shots += [f"{layers}, {rich}, post: [{', '.join(found.filters)}]"]
    shots += [f"effect: csg, transition: {{type: {t}, duration: 1}}" for t in found.transitions]
    text = "shots:\n" + "".join(f"  - {{duration: 2, {shot}}}\n" for shot in shots)
    timeline = marchline.load(write("all.yaml", text))
    with marchline.Renderer(timeline, (16, 16), compute=False) as renderer:
        renderer.prepare()
    variants = [{"compute": True}, {"reference": True}, {"samples": 4}]
    for options in [*variants, *({"view": view} for view in raymarcher.VIEWS)]:
        with marchline.Renderer(timeline, (16, 16), **options) as renderer:
            renderer.frame(2 * len(found.effects))

    files = [write(f"{index}.{stage}", text) for index, (text, stage) in enumerate(sources.items())]
    result = subprocess.run(["glslangValidator", *files], capture_output=True, text=True)
    assert len(sources) > 50
    assert result.returncode == 0, result.stdout


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(st.integers(2, 64))
def test_samples_have_a_row_a_column_and_a_moment_each_and_are_centred(count):
    samples = optics.pattern(count)
    even = (np.arange(count) + 0.5) / count - 0.5
    for values in (*np.transpose([s.jitter for s in samples]), [s.moment for s in samples]):
        assert np.sort(values) == pytest.approx(even)
    assert np.mean([s.lens for s in samples], axis=0) == pytest.approx(0, abs=1e-9)
