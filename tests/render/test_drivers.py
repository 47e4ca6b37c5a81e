"""What real GPUs do and this machine's driver does not, imitated round real OpenGL."""

import math

import moderngl
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marchline import MarchlineError, Renderer
from marchline.render import LiveRenderer
from marchline.render.gpu import ContextLost, Executor, executor, headless_context, tuning
from marchline.render.gpu.tiling import Tiler

TOY = "void mainImage(out vec4 c, in vec2 p) { c = vec4(p / iResolution.xy, 0.0, 1.0); }"
WATCHDOG = 2.0  # seconds


@pytest.fixture
def gpu(monkeypatch):
    for module in executor, tuning:
        monkeypatch.setattr(module, "is_software", lambda _: False)
    monkeypatch.delenv("MARCHLINE_SHADERS", raising=False)


@pytest.fixture
def live():
    """Draws a frame as a window would."""
    gl = headless_context()
    made = {}

    def live(frame, size, scale=1.0):
        with gl:
            if size not in made:
                made[size] = LiveRenderer(gl, size), gl.simple_framebuffer(size)
            renderer, target = made[size]
            renderer.draw(frame, target, scale=scale)
            gl.finish()
            return np.frombuffer(target.read(), np.uint8)

    live.forget = made.clear
    yield live
    gl.release()


class SlowGpu:
    """Keeps a made-up clock. It draws nothing, and `cost` gives an author's draw's seconds."""

    def __init__(self, monkeypatch, cost):
        self.now, self.longest, self.waits, self._queued = 0.0, 0.0, 0, 0.0

        def draw(executor, draw, compiled, tile=None):
            tile = tile or (0, 0, *executor._size_of(draw.targets[0]))
            if draw.program.author:
                self._queued += cost(executor, *tile)

        def finish(_):
            self.now, self.longest = self.now + self._queued, max(self.longest, self._queued)
            self._queued, self.waits = 0.0, self.waits + 1

        monkeypatch.setattr(Executor, "_draw", draw)
        monkeypatch.setattr(moderngl.Context, "finish", finish)
        for module in executor, tuning:
            monkeypatch.setattr(module, "perf_counter", lambda: self.now)


def dear_at_the_top(_, left, bottom, width, height):
    """20 µs a pixel from row 700 up, and next to nothing below."""
    return width * (2e-5 * max(bottom + height - max(bottom, 700), 0) + 1e-10 * height)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(1, 2000), st.integers(1, 300), st.integers(0, 99))
def test_tiles_cover_each_pixel_once(width, height, seed):
    tiler, random = Tiler(), np.random.default_rng(seed)
    for _ in range(2):
        covered = np.zeros((height, width), int)
        for left, bottom, columns, rows in tiler.tiles((width, height), 0.1):
            assert left + columns <= width and bottom + rows <= height
            covered[bottom : bottom + rows, left : left + columns] += 1
            tiler.observe((left, bottom, columns, rows), 10 ** random.uniform(-5, 0))
        assert (covered == 1).all()


@pytest.mark.parametrize("shadertoy", [True, False])
def test_no_run_of_draws_nears_the_watchdog_in_a_recording(gpu, scene, monkeypatch, shadertoy):
    clock = SlowGpu(monkeypatch, dear_at_the_top)
    timeline = scene(TOY) if shadertoy else scene()
    with Renderer(timeline, (1920, 1080), samples=2) as renderer:
        renderer.frame(0), renderer.frame(1)
    assert clock.now > 25 * WATCHDOG and clock.longest < WATCHDOG / 2


def test_later_samples_are_queued_without_nearing_the_watchdog(gpu, scene, monkeypatch):
    seconds = 1e-10
    clock = SlowGpu(monkeypatch, lambda _, left, bottom, width, height: seconds * width * height)
    with Renderer(scene(), (640, 360), samples=64, shutter=0.01) as renderer:
        renderer.frame(0)
        before = clock.waits
        renderer.frame(1)
        assert clock.waits - before < 20  # of some 450 draws
        seconds = 1.5e-7
        renderer.frame(1)
    assert clock.now > WATCHDOG and clock.longest < WATCHDOG / 10


def test_no_run_of_draws_nears_the_watchdog_as_a_window_slows(gpu, scene, live, monkeypatch):
    seconds = 1e-9
    clock = SlowGpu(monkeypatch, lambda _, left, bottom, width, height: seconds * width * height)
    frame, waits = scene(TOY, overlays=[{"title": "A"}]).at(0), []
    while seconds < 1e-5:
        before, seconds = clock.waits, seconds * 2
        live(frame, (1280, 720))
        waits.append(clock.waits - before)
    assert clock.now > 10 * WATCHDOG and clock.longest < WATCHDOG / 2
    assert waits[1:6] == [1] * 5  # quick frames are queued whole


@pytest.mark.parametrize(("cost", "chosen"), [(0.5, True), (0.99, False), (2, False)])
def test_compute_shaders_are_chosen_where_clearly_faster(gpu, scene, monkeypatch, cost, chosen):
    SlowGpu(monkeypatch, lambda executor, *_: 0.001 * (cost if executor.driver.compute else 1))
    with Renderer(scene(), (32, 18)) as renderer:
        renderer.prepare()
        assert renderer.compute == (chosen and renderer.can_compute)


def test_compute_shaders_are_not_chosen_where_they_draw_nothing(gpu, scene, monkeypatch):
    def time_by_kind(executor, *arguments):
        return 1.0 - executor.driver.compute / 2, measure(executor, *arguments)[1]

    measure = tuning._measure
    monkeypatch.setattr(tuning, "_measure", time_by_kind)
    with Renderer(scene(), (32, 18)) as working, Renderer(scene(), (32, 18)) as broken:
        working.prepare()
        monkeypatch.setattr(moderngl.ComputeShader, "run", lambda *_: None)
        broken.prepare()
        assert (working.compute, broken.compute) == (working.can_compute, False)


@pytest.mark.drivers
def test_what_a_driver_leaves_in_new_textures_never_shows(scene, live, draw, monkeypatch):
    def pictures(size):
        scaled = [live(timeline.at(0), size, scale) for scale in (0.4, 0.7)]
        return [*scaled, draw(timeline, size=size, samples=4)]

    def poisoned(gl, size, components, data=None, samples=0, alignment=1, dtype="f1", *others):
        if data is None:
            data = b"\xff" * (math.prod(size) * components * int(dtype[-1]))  # NaN, in floats
            filled.append(dtype)
        return texture(gl, size, components, data, samples, alignment, dtype, *others)

    timeline, filled = scene(post=["bloom"], camera={"aperture": 0.05}), []
    clean, texture = pictures((75, 41)), moderngl.Context.texture
    monkeypatch.setattr(moderngl.Context, "texture", poisoned)
    live.forget()
    assert all(map(np.array_equal, pictures((75, 41)), clean)) and "f2" in filled


@pytest.mark.posix
@pytest.mark.drivers
def test_a_lost_context_is_reported_and_not_blamed_on_a_shader(scene, lose_context):
    with Renderer(scene(TOY), (8, 8)) as renderer:
        renderer.frame(0)
        lose_context(after_frames=0)
        with pytest.raises(ContextLost, match="reset the GPU"):
            renderer.frame(0)


def test_a_window_reports_a_gpu_that_has_lost_its_memory(scene):
    gl = headless_context()
    with gl:
        renderer, target = LiveRenderer(gl, (8, 8)), gl.simple_framebuffer((8, 8))
        renderer.draw(frame := scene(TOY).at(0), target)
        renderer.executor.canary._texture.write(bytes(4))
        with pytest.raises(ContextLost):
            renderer.draw(frame, target)
    gl.release()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("uint seed = 7;", "cannot be assigned|convert|implicit"),
        ("float seed = fma(p.x, p.y, p.z);", '"fma" is not in GLSL 330'),
        ("float seed = 1.0; vec2 pair = {1.0, 2.0};", "420|syntax"),
    ],
)
@pytest.mark.drivers
def test_check_refuses_later_glsl_that_this_driver_would_run(scene, line, cause):
    timeline = scene(f"float sdf(vec3 p) {{\n{line}\nreturn length(p) - float(seed); }}")
    with Renderer(timeline, (8, 8), compute=True) as renderer:
        with pytest.raises(MarchlineError, match=rf"effect\.glsl:2: .*({cause})"):
            renderer.check()
        assert renderer.compute == renderer.can_compute


def test_an_author_may_define_a_later_name(scene):
    own = "float fma(float a, float b, float c) { return a * b + c; }  // not frexp(x)\n"
    with Renderer(scene(own + TOY.replace("0.0", "fma(1.0, 0.5, 0.0)")), (8, 8)) as renderer:
        renderer.check()
