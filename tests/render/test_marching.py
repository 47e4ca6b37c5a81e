"""The fast path against closed forms and against reference mode."""

import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import marchline
from marchline.render import sampling

SCENES = Path(__file__).parents[2] / "benchmarks" / "scenes"
SIZE = (240, 136)
SMEARED = {
    "shape": """float sdf(vec3 p) { return length(p - vec3(x, 0, 0)) - 0.04; }
        void surface(vec3 p, inout Material m) { m.emission = vec3(3); }""",
    "paint": """float sdf(vec3 p) { return p.z; }
        void surface(vec3 p, inout Material m) { m.emission = vec3(abs(p.x - x) < 0.06); }""",
}


def rays(size, fov):
    """Unit rays of a camera that looks along -z, top row first."""
    width, height = size
    scale = 2 * math.tan(math.radians(fov) / 2) / height
    x, y = np.meshgrid(np.arange(width) + 0.5 - width / 2, height / 2 - 0.5 - np.arange(height))
    through = np.stack([x * scale, y * scale, -np.ones_like(x)], axis=-1)
    return through / np.linalg.norm(through, axis=-1, keepdims=True)


@pytest.mark.parametrize("reference", [False, True])
@pytest.mark.parametrize("scale", [1e-4, 1, 1e4])
@pytest.mark.drivers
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


@pytest.mark.parametrize(("samples", "most_lost"), [(1, 0.15), (4, 0.05)])
def test_holes_of_a_pixel_are_kept_and_leave_no_blotches(scene, draw, samples, most_lost):
    sieve = """float sdf(vec3 p) {
        return max(abs(p.z + 0.3) - 0.3, 0.033 - length(mod(p.xy, 0.31) - 0.155));
    }"""
    look = {"sun": {"direction": [0.5, 0.6, 0.6]}}
    timeline = scene(sieve, camera={"position": [1.5, 1, 5]}, look=look)
    fast, oracle = (
        draw(timeline, size=SIZE, samples=samples, reference=way).mean(axis=2)
        for way in (False, True)
    )
    wall = np.median(oracle)
    holes, plain = oracle < wall - 30, oracle > wall - 5
    assert holes.sum() > 100
    assert np.mean((fast > (oracle + wall) / 2)[holes]) < most_lost
    assert np.sum((fast < oracle - 20)[plain]) < 0.1 * holes.sum()


def test_compute_and_fragment_shaders_give_the_same_picture(draw):
    timeline = marchline.load(SCENES / "hall.yaml")
    for samples in (1, 8):
        pictures = [draw(timeline, samples=samples, compute=compute) for compute in (False, True)]
        assert np.abs(pictures[0] - pictures[1]).mean() < 0.02


def test_glsl_that_only_a_fragment_shader_takes_still_runs_where_compute_is_chosen(scene, draw):
    glsl = "float sdf(vec3 p) { float buffer = 1.0; return length(p) - buffer; }"
    assert np.abs(draw(scene(glsl), compute=True) - draw(scene(), compute=False)).max() <= 1


def test_bands_leave_no_seams(scene, draw, monkeypatch):
    timeline = scene(post=["bloom"], look={"glow": {"intensity": 1}})
    whole = draw(timeline, size=(161, 91), samples=4)
    monkeypatch.setattr("marchline.render.renderer.LONGEST_DRAW", 1e-9)
    assert np.array_equal(draw(timeline, size=(161, 91), samples=4), whole)


@pytest.mark.parametrize("bits", [8, 16])
@pytest.mark.parametrize("times", [[], [0.5], [0, 1, 2]])
def test_a_stream_gives_the_same_frames_as_single_reads(scene, times, bits):
    with marchline.Renderer(scene(position=["t", 0, 0]), (33, 19)) as renderer:
        streamed = list(renderer.stream(times, bits))
        assert np.array_equal(streamed, [renderer.pixels(seconds, bits) for seconds in times])


@pytest.mark.parametrize("post", [[], [{"vignette": {"strength": 0}}]])
@pytest.mark.drivers
def test_a_frame_is_the_tone_map_of_its_light_whichever_pass_develops_it(scene, post):
    with marchline.Renderer(scene(look={"exposure": 4}, post=post), (65, 37)) as renderer:
        light, picture = renderer.linear(0), renderer.frame(0)
    light += 0.06 * np.maximum(light.max(axis=2, keepdims=True) - 1, 0)
    shown = light / np.sqrt(light**2 + 1)
    code = np.where(shown < 0.0031308, 12.92 * shown, 1.055 * shown ** (1 / 2.4) - 0.055)
    assert light.max() > 2 and np.abs(picture - 255 * code).max() < 1.1


def test_frames_do_not_depend_on_what_was_drawn_before(draw):
    timeline = marchline.load(SCENES / "floor.yaml")
    with marchline.Renderer(timeline, (160, 90)) as renderer:
        for seconds in (2, 0):
            renderer.frame(seconds)
        alone = draw(timeline, 1)  # in a second context, while the first is open
        assert np.array_equal(renderer.frame(1), alone)


def test_a_long_loop_gives_the_same_picture_at_any_sample_count_or_a_message(scene):
    glsl = """uniform float turns = 0.0;
    float sdf(vec3 p) { for (float i = 0.; i < turns; i++) p.xy = p.yx; return length(p) - 1.; }"""
    timeline = scene(glsl, params={"turns": "2 * floor(100000 * t)"})
    with marchline.Renderer(timeline, (24, 16), 4) as renderer:
        short = renderer.frame(0).astype(int)
        for seconds in (0.004, 0.05):  # too long for one turn at a time, and for four samples
            assert np.abs(renderer.frame(seconds) - short).max() < 8
        if "llvmpipe" in renderer.description:
            with pytest.raises(marchline.MarchlineError, match=r"effect\.glsl:1: .*65,535"):
                renderer.frame(1)
        assert np.array_equal(renderer.frame(0), short)


@pytest.mark.parametrize(("samples", "reference"), [(1, False), (4, False), (1, True)])
@pytest.mark.drivers
def test_the_function_is_never_called_far_beyond_the_scene(scene, draw, samples, reference):
    glsl = """float sdf(vec3 p) {
        for (float r = length(p); r > 1000.0; r -= 1e-9) p = p.yzx;  // endless, out there
        return p.z > 0.0 && length(p.xy) > 1.5 ? 1e20 : length(p) - 1.0;
    }"""
    timeline = scene(glsl, look={"reflections": 1, "lights": [{"shadows": True}]})
    assert draw(timeline, size=(32, 18), samples=samples, reference=reference).std() > 5


@pytest.mark.parametrize("glsl", SMEARED.values(), ids=SMEARED)
def test_motion_blur_has_a_moment_for_each_sample(scene, draw, glsl):
    dark = {"sun": {"intensity": 0}, "ambient": {"intensity": 0}, "sky": {"halo": 0}}
    timeline = scene(f"uniform float x = 0.0;\n{glsl}", params={"x": "8 * (t - 1)"}, look=dark)
    options = {"seconds": 1, "size": (320, 180), "shutter": 0.1}
    picture = draw(timeline, samples=16, **options)
    truth = draw(timeline, samples=64, reference=True, **options)
    assert np.abs(picture - truth)[88:92, 130:190].mean() < 10


@pytest.mark.parametrize("size", [(1, 1), (2, 50), (50, 2)])
@pytest.mark.drivers
def test_a_tiny_picture_can_be_drawn(scene, draw, size):
    assert draw(scene(), 1, size, samples=16, shutter=0.1).max() > 50


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(st.integers(2, 64))
def test_samples_have_a_row_a_column_and_a_moment_each_and_are_centred(count):
    samples = sampling.pattern(count)
    even = (np.arange(count) + 0.5) / count - 0.5
    for values in (*np.transpose([s.jitter for s in samples]), [s.moment for s in samples]):
        assert np.sort(values) == pytest.approx(even)
    assert np.mean([s.lens for s in samples], axis=0) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("count", [4, 6, 16, 64, 1024])
def test_samples_of_a_moving_edge_are_spread_better_than_at_random(count):
    samples = sampling.pattern(count)
    ours = np.array([[*sample.jitter, sample.moment] for sample in samples])
    random = np.random.default_rng(0)
    normals = random.normal(size=(3, 500))  # of planes that cut through pixel and shutter
    offsets = random.uniform(0, 0.3, 500)
    grid = (np.indices((24, 24, 24)).reshape(3, -1).T + 0.5) / 24 - 0.5
    truth = np.mean(grid @ normals > offsets, axis=0)
    error = np.mean((np.mean(ours @ normals > offsets, axis=0) - truth) ** 2)
    assert error < 0.45 * np.mean(truth * (1 - truth)) / count
