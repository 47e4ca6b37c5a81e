"""Live drawing: temporal anti-aliasing, and what the player and the editor count on."""

from pathlib import Path

import numpy as np
import pytest

import marchline
from marchline.render import Projector, projector
from marchline.render.context import headless_context, is_software

SIZE = (240, 136)
SPONGE = Path(__file__).parents[2] / "benchmarks" / "scenes" / "sponge.yaml"


class Screen:
    def __init__(self, bake=True):
        self.gl = headless_context()
        self.target = self.gl.simple_framebuffer(SIZE)
        self.projector = Projector(self.gl, SIZE, bake=bake)

    def show(self, timeline, times, scale=0.5, temporal=True):
        with self.gl:
            for seconds in times:
                self.projector.draw(
                    timeline.at(seconds), self.target, scale=scale, temporal=temporal
                )
            return self.read()

    def read(self):
        pixels = np.frombuffer(self.target.read(), np.uint8)
        return pixels.reshape(*SIZE[::-1], 3)[::-1].astype(float)


@pytest.fixture
def screen(request):
    screen = Screen(**getattr(request, "param", {}))
    yield screen
    screen.gl.release()


def test_history_brings_a_moving_picture_nearer_the_truth(screen, draw, psnr):
    timeline = marchline.load(SPONGE)
    truth = draw(timeline, 1, SIZE, samples=16)
    alone = screen.show(timeline, [1])
    after_others = screen.show(timeline, np.linspace(0.5, 1, 13))
    assert psnr(after_others, truth) > psnr(alone, truth) + 1


@pytest.mark.parametrize(
    ("shot", "used"),
    [("mandelbulb", True), ("blobs", False), ("mandelbulb, rotation: [0, 200 * t, 0]", False)],
    ids=["rough and still", "smooth", "moving"],
)
def test_a_software_renderer_uses_history_only_where_it_pays(screen, write, shot, used):
    if not is_software(screen.gl):
        pytest.skip("a GPU uses it on smooth shapes too")
    timeline = marchline.load(write("demo.yaml", f"shots: [{{duration: 9, effect: {shot}}}]"))
    times = np.linspace(1, 1.2, 6)
    chosen, plain = (screen.show(timeline, times, temporal=way) for way in (None, False))
    assert np.array_equal(chosen, plain) != used


def test_history_is_dropped_at_a_cut_and_at_a_seek(screen, scene):
    first = {"effect": "effect.glsl", "duration": 1, "position": [0.1, 0, 0]}
    timeline = scene(before=[first])
    fresh = screen.show(timeline, [1])
    assert np.array_equal(screen.show(timeline, [0.9, 0.95, 1]), fresh)
    assert np.array_equal(screen.show(timeline, [2.5, 2.55, 1]), fresh)


def test_a_moving_shape_leaves_no_trail(screen, scene):
    timeline = scene(position=["-2 + 6 * t", 0, 0], scale=0.5, material={"emission": [4, 0, 0]})
    moved = screen.show(timeline, np.linspace(0, 0.5, 13))
    alone = screen.show(timeline, [0.5])
    behind = np.s_[:, :132]  # the ball's edge is at column 138
    assert np.abs(moved - alone)[behind].max() <= 4


def test_nothing_is_made_after_the_first_frames_whatever_the_scale(screen, scene, monkeypatch):
    timeline = scene(post=["bloom"], camera={"aperture": 0.02})
    screen.show(timeline, [0], temporal=None)
    made = []
    for name in ("texture", "framebuffer", "program", "compute_shader", "depth_renderbuffer"):
        monkeypatch.setattr(screen.gl, name, lambda *args, **options: made.append(args))
    for step, scale in enumerate([0.3, 1.0, 0.47, 0.1]):
        assert screen.show(timeline, [step / 24], scale, None).std() > 5
    assert not made


@pytest.mark.parametrize("screen", [{"bake": False}], indirect=True)
def test_unbaked_no_value_recompiles(screen, scene, monkeypatch):
    glsl = "uniform int size = 1; float sdf(vec3 p) { return length(p) - 0.5 * float(size); }"
    before = screen.show(scene(glsl), [0])
    monkeypatch.delattr(type(screen.gl), "program")
    changed = scene(glsl, params={"size": 2}, scale=1.1, look={"glow": {"intensity": 1}})
    assert np.abs(screen.show(changed, [1]) - before).mean() > 2


def test_the_programs_of_edited_shaders_are_let_go(scene, monkeypatch):
    monkeypatch.setattr(projector, "MAX_EDITED_PROGRAMS", 10)
    screen = Screen(bake=False)
    radii = [1.0, 0.5, 0.7, 1.0]
    shapes = [f"float sdf(vec3 p) {{ return length(p) - {radius}; }}" for radius in radii]
    pictures = [screen.show(scene(glsl), [index / 2]) for index, glsl in enumerate(shapes)]
    assert len(screen.projector._pipeline.passes.compiled) == 10
    assert np.array_equal(pictures[0], pictures[-1])
    screen.gl.release()


@pytest.mark.parametrize("screen", [{"bake": False}], indirect=True)
def test_more_uniforms_than_a_vertex_shader_can_hand_on_still_draw(screen, scene):
    names = [f"u{index}" for index in range(200)]
    declared = "".join(f"uniform float {name} = 0.005;\n" for name in names)
    glsl = f"{declared}float sdf(vec3 p) {{ return length(p) - ({'+'.join(names)}); }}"
    assert np.abs(screen.show(scene(glsl), [0]) - screen.show(scene(), [1])).mean() < 0.1


def test_refining_ends_at_recording_quality(screen, draw, psnr):
    timeline = marchline.load(SPONGE)
    with screen.gl:
        turns = [screen.projector.refine(timeline.at(1), screen.target) for _ in range(16)]
        refined = screen.read()
    assert turns == [False] * 15 + [True]
    assert psnr(refined, draw(timeline, 1, SIZE, samples=16)) > 40


def test_picking_finds_the_surface_or_nothing(screen, scene):
    frame = scene().at(0)
    with screen.gl:
        point = screen.projector.pick(frame, (0.55, 0.6))
        assert screen.projector.pick(frame, (0.0, 1.0)) is None
    assert np.linalg.norm(point) == pytest.approx(1, abs=0.02)
    assert min(point) > 0.2
