"""Live drawing: what the player and the editor count on."""

from pathlib import Path

import numpy as np
import pytest

import marchline
from marchline.render import LiveRenderer, live
from marchline.render.gpu import headless_context

SIZE = (240, 136)
SPONGE = Path(__file__).parents[2] / "benchmarks" / "scenes" / "sponge.yaml"


class Screen:
    def __init__(self, bake=True):
        self.gl = headless_context()
        self.target = self.gl.simple_framebuffer(SIZE)
        self.renderer = LiveRenderer(self.gl, SIZE, bake=bake)

    def show(self, timeline, times, scale=0.5):
        with self.gl:
            for seconds in times:
                self.renderer.draw(timeline.at(seconds), self.target, scale=scale)
            return self.read()

    def read(self):
        pixels = np.frombuffer(self.target.read(), np.uint8)
        return pixels.reshape(*SIZE[::-1], 3)[::-1].astype(float)


@pytest.fixture
def screen(request):
    screen = Screen(**getattr(request, "param", {}))
    yield screen
    screen.gl.release()


def test_nothing_is_made_after_the_first_frames_whatever_the_scale(screen, scene, monkeypatch):
    timeline = scene(post=["bloom"], camera={"aperture": 0.02})
    with screen.gl:
        list(screen.renderer.prepare(timeline.at(0), screen.target))
        assert not screen.read().any()
    made = []
    for name in ("texture", "framebuffer", "program", "compute_shader", "depth_renderbuffer"):
        monkeypatch.setattr(screen.gl, name, lambda *args, **options: made.append(args))
    for step, scale in enumerate([0.3, 1.0, 0.47, 0.1]):
        assert screen.show(timeline, [step / 24], scale).std() > 5
    assert not made


@pytest.mark.parametrize("screen", [{"bake": False}], indirect=True)
def test_unbaked_no_value_recompiles(screen, scene, monkeypatch):
    glsl = "uniform int size = 1; float sdf(vec3 p) { return length(p) - 0.5 * float(size); }"
    before = screen.show(scene(glsl), [0])
    monkeypatch.delattr(type(screen.gl), "program")
    changed = scene(glsl, params={"size": 2}, scale=1.1, look={"glow": {"intensity": 1}})
    assert np.abs(screen.show(changed, [1]) - before).mean() > 2


def test_the_programs_of_edited_shaders_are_let_go(scene, monkeypatch):
    monkeypatch.setattr(live, "MAX_EDITED_PROGRAMS", 10)
    screen = Screen(bake=False)
    radii = [1.0, 0.5, 0.7, 1.0]
    shapes = [f"float sdf(vec3 p) {{ return length(p) - {radius}; }}" for radius in radii]
    pictures = [screen.show(scene(glsl), [index / 2]) for index, glsl in enumerate(shapes)]
    assert len(screen.renderer.executor.programs) <= 13  # and the last edit's three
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
        turns = list(screen.renderer.refine(timeline.at(1), screen.target, 100))
        refined = screen.read()
    assert turns == [4, 8, 12, 16]
    assert psnr(refined, draw(timeline, 1, SIZE, samples=16)) > 40


def test_picking_finds_the_surface_or_nothing(screen, scene):
    frame = scene().at(0)
    with screen.gl:
        point, layer = screen.renderer.pick(frame, (0.55, 0.6))
        assert screen.renderer.pick(frame, (0.0, 1.0)) is None
    assert np.linalg.norm(point) == pytest.approx(1, abs=0.02)
    assert layer == 0 and min(point) > 0.2
