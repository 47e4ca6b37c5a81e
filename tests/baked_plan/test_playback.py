"""A baked plan against the timeline that it came from."""

import gzip
import json

import numpy as np
import pytest

import marchline
from marchline.baked_plan import BakedPlan, Playback, container
from marchline.baked_plan.baking import bake
from marchline.render import LiveRenderer
from marchline.render.compose import compose
from marchline.render.gpu import Executor, headless_context
from marchline.render.plan import SCREEN
from marchline.render.source import Options

SIZE = 32, 18
FILES = {
    "ball.glsl": "uniform float radius = 1.0; uniform int sides = 3;\n"
    "float sdf(vec3 p) { return length(p) - radius - 0.01 * float(sides); }",
    "count.glsl": "void mainImage(out vec4 o, vec2 p) {"
    " o = texelFetch(iChannel0, ivec2(p), 0) + vec4(1, 60.0 * iTimeDelta, iFrame % 2, 0); }",
    "show.glsl": "void mainImage(out vec4 o, vec2 p) {"
    " o = texelFetch(iChannel0, ivec2(p), 0) / 255. + float(iFrame) / 99.; }",
    "dot.glsl": "void mainImage(out vec4 o, vec2 p) { o = vec4(int(p.x) == iFrame % 32); }",
    "echo.glsl": "#pragma memory 0.2\n"
    "vec3 post(vec2 uv) { return max(picture(uv), previous(uv) - 6.0 * elapsed); }",
    "table.glsl": "uniform sampler2D table;\n"
    "float sdf(vec3 p) { return length(p) - texelFetch(table, ivec2(0), 0).r; }",
    "table.py": """import numpy as np
from marchline import Effect
from marchline.texture import Texture
def animate(clock, params):
    return {"table": Texture(np.float32([[[1 + clock.t, int(clock.t * 60)]]]), filter="nearest")}
def marchline_effects():
    return [Effect("table", "table.glsl", animate)]""",
}  # fmt: skip
COUNTER = {"effect": "show.glsl", "channels": ["a"]}
COUNTER["buffers"] = {"a": {"effect": "count.glsl", "channels": ["a"]}}


@pytest.fixture
def load(write, tmp_path):
    def load(*shots, **top):
        for name, text in FILES.items():
            write(f"plugins/{name}" if "table" in name else name, text)
        path = write(
            "demo.yaml", json.dumps({**top, "shots": [{"duration": 1} | s for s in shots]})
        )
        return marchline.load(path, plugins=[tmp_path / "plugins"])

    return load


def ball(duration=1, **params):
    return {"effect": "ball.glsl", "params": params, "duration": duration}


def value(baked, seconds, name):
    draws = baked.clip_at(seconds).at(seconds)
    return next(v for draw in draws for key, v in draw.values.items() if key.endswith(name))


def test_values_move_between_frames_and_integers_do_not(load):
    baked = BakedPlan(bake(load(ball(radius="1 + sin(t)", sides="floor(60 * t + 0.001)"))))
    for seconds in np.random.default_rng(0).uniform(0, 1, 50):
        assert value(baked, seconds, "radius") == pytest.approx(1 + np.sin(seconds), abs=1e-4)
        assert value(baked, seconds, "sides") == int(60 * seconds)


def test_nothing_is_blended_across_a_cut_that_falls_between_frames(load):
    baked = BakedPlan(bake(load(ball(0.508, radius="1 + t"), ball(radius="5 + t"))))
    assert value(baked, 0.5079, "radius") == pytest.approx(1.5079, abs=1e-5)
    assert value(baked, 0.508, "radius") == pytest.approx(5)


def test_nothing_is_blended_across_a_jump_and_other_values_go_on(load):
    shot = ball(radius="1 + (t + 0.495) % 1") | {"look": {"exposure": "1 + t"}}
    baked = BakedPlan(bake(load(shot)))
    assert value(baked, 0.504, "radius") == pytest.approx(2, abs=0.01)
    assert value(baked, 0.504, "exposure") == pytest.approx(1.504, abs=1e-4)
    assert value(baked, 31 / 60, "radius") == pytest.approx(1.0117, abs=1e-4)


def test_a_texture_that_moves_is_blended_except_for_its_whole_numbers(load):
    baked = BakedPlan(bake(load({"effect": "table"})))
    assert value(baked, 0.41, "table").pixels.ravel() == pytest.approx([1.41, 24], abs=1e-3)


def test_a_refined_plan_has_the_values_of_one_composed_at_that_time(load):
    shots = [
        ball(radius=f"1 + 0.2 * sin({turns} * 6.2831853 * t)")
        | {"camera": {"position": ["2 * t", 1, 5], "aperture": 0.02}}
        for turns in (2, 4)  # equal at each half second
    ]
    timeline = load(shots[0], shots[1] | {"transition": {"type": "fade", "duration": 1}})
    baked = BakedPlan(bake(timeline, SIZE, samples=4))
    for seconds in (0.3, 1.2, 1.65):
        composed = compose(timeline.at(seconds), Options(SIZE, samples=4), SCREEN)
        for ours, theirs in zip(baked.clip_at(seconds).at(seconds, True), composed, strict=True):
            assert ours.program.body.text == theirs.program.body.text
            for name, each in ours.values.items():
                if isinstance(each, float | np.ndarray):
                    assert each == pytest.approx(np.array(theirs.values[name], float), abs=2e-3), (
                        name
                    )


@pytest.mark.parametrize("dropped", [0, 1, 5])
def test_it_draws_what_the_live_renderer_does(load, dropped):
    titled = ball(0.2, radius="1 + t") | {"overlays": [{"text": "Hi", "size": 0.5}]}
    echoed = {"effect": "dot.glsl", "post": ["echo.glsl"], "duration": 0.3}
    timeline = load(titled, COUNTER | {"duration": 0.3}, echoed)
    baked = BakedPlan(bake(timeline, SIZE))
    with (gl := headless_context()):
        ours, theirs = (gl.framebuffer(gl.texture(SIZE, 4)) for _ in range(2))
        live, executor = LiveRenderer(gl, SIZE), Executor(gl, SIZE)
        playback, executor.screen = Playback(baked, executor.forget), (ours, (0, 0))
        # Twice in each step, as on a fast display; then a seek back.
        for step in [*np.repeat(range(0, 48, dropped + 1), 2), 14, 15, 40, 41]:
            live.draw(timeline.at(step / 60), theirs)
            executor.run(playback.follow(step / 60))
            a, b = (np.frombuffer(each.read(), np.uint8).astype(int) for each in (ours, theirs))
            assert b.any()
            assert abs(a - b).max() <= 1, step
    gl.release()


def test_copies_that_pass_each_other_and_appear_are_right_between_frames(load):
    crowd = {"effect": "ball.glsl", "copies": 100, "scale": "0.3 * smoothstep(0, 0.3, t - i / 150)"}
    crowd["position"] = ["(i % 10 - 4.5) * cos(5 * t + i // 10)", "(i // 10 - 4.5) / 2", "sin(i)"]
    timeline = load({"layers": [crowd], "camera": {"position": [0, 0, 8]}})
    baked, size = BakedPlan(bake(timeline, SIZE)), (96, 54)
    assert len(baked.clips) <= 4  # one would start at each change of rows
    with (gl := headless_context()):
        ours, theirs = (gl.framebuffer(gl.texture(size, 4)) for _ in range(2))
        executor = Executor(gl, size)
        for seconds in (0.31, 0.625, 0.91):
            composed = compose(timeline.at(seconds), Options(size), SCREEN)
            for target, plan in (ours, baked.clip_at(seconds).at(seconds)), (theirs, composed):
                executor.screen = target, (0, 0)
                executor.run(plan)
            a, b = (np.frombuffer(each.read(), np.uint8).astype(int) for each in (ours, theirs))
            assert b.std() > 10
            assert abs(a - b).mean() < 0.4, seconds
    gl.release()


def test_the_file_names_no_folder(load, tmp_path):
    file = gzip.decompress(bake(load(ball(), COUNTER, {"effect": "table"}), samples=4))
    assert b"radius" in file
    for folder in (tmp_path.name, marchline.__path__[0]):
        assert folder.encode() not in file


def test_a_damaged_file_or_another_format_is_refused(load, monkeypatch):
    file = bake(load(ball()))
    with pytest.raises(marchline.MarchlineError, match="damaged"):
        BakedPlan(file[:-20])
    monkeypatch.setattr(container, "VERSION", 0)
    with pytest.raises(marchline.MarchlineError, match="has format 2"):
        BakedPlan(file)
