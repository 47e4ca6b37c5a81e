"""Buffers and filters with memory: the same picture for the same time, however it is reached."""

import json
import logging

import numpy as np
import pytest

import marchline
from marchline.render import LiveRenderer, renderer
from marchline.render.feedback import History, history, replay_from
from marchline.render.gpu import headless_context
from marchline.render.source import Options

SIZE = (16, 8)
# Red counts the steps, green sums a parameter, and blue is the last iFrame.
COUNT = """uniform float gain = 1.0;
void mainImage(out vec4 o, vec2 p) {
    o = texelFetch(iChannel0, ivec2(p), 0) + vec4(1, gain, 0, 0);
    o.b = float(iFrame);
}"""
SHOW = "void mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, p / iResolution.xy) / 255.; }"
# A dot that moves one pixel in each step.
DOT = "void mainImage(out vec4 o, vec2 p) { o = vec4(int(p.x) == iFrame % 16); }"
ECHO = """#pragma memory 0.1
vec3 post(vec2 uv) { return max(picture(uv), previous(uv) - 12.0 * elapsed); }"""
COUNTER = {"effect": "show.glsl", "channels": ["a"]}
COUNTER["buffers"] = {
    "a": {"effect": "count.glsl", "channels": ["a"], "params": {"gain": "floor(t)"}}
}


@pytest.fixture
def load(write):
    for name, text in {"count": COUNT, "show": SHOW, "dot": DOT, "echo": ECHO}.items():
        write(f"{name}.glsl", text)

    def load(*shots, **top):
        shots = [{"duration": 4} | shot for shot in shots]
        return marchline.load(write("demo.yaml", json.dumps({**top, "shots": shots})))

    return load


@pytest.fixture
def frames():
    def frames(timeline, *times, **options):
        with marchline.Renderer(timeline, SIZE, **options) as each:
            return [each.frame(time).astype(int) for time in times]

    return frames


@pytest.fixture
def window():
    """A live renderer, its target, and a function that reads that."""
    with (gl := headless_context()):
        target = gl.framebuffer(gl.texture(SIZE, 4))
        live = LiveRenderer(gl, SIZE, bake=False)
        yield live, target, lambda: np.frombuffer(target.read(), np.uint8).reshape(8, 16, 3)
        live.release()
    gl.release()


def color(picture):
    """That of an even picture, whatever its dither."""
    return np.median(picture, (0, 1)).round().tolist()


def counted(step):
    return [step + 1, sum(each // 60 for each in range(step + 1)), step]


def plans(timeline, times, **options):
    """How many plans each seek takes, with no driver."""
    kept = History(lambda _: None, **options)
    return [len(list(kept.seek(timeline.at(time), Options(SIZE)))) for time in times]


def test_a_time_shows_its_step_in_any_order_and_with_any_samples(load, frames):
    timeline = load({"effect": "dot.glsl", "duration": 0.37}, COUNTER)
    steps = [0, 1, 1, 100, 7, 95, 61, 0]
    times = [0.37 + (step + index % 2 * 0.9) / 60 for index, step in enumerate(steps)]
    pictures = frames(timeline, *times, samples=4, shutter=0.02)
    assert [color(picture) for picture in pictures] == [counted(step) for step in steps]


def test_a_buffer_sees_earlier_ones_now_and_later_ones_a_step_ago(load, frames):
    reads = {"effect": "count.glsl", "channels": ["b"]}
    buffers = {"a": reads, "b": reads, "c": reads}
    reds = [
        frames(load(COUNTER | {"buffers": buffers, "channels": [name]}), 10 / 60)[0][0, 0, 0]
        for name in "abc"
    ]
    assert reds == [11, 11, 12]


def test_going_forwards_draws_each_step_once_and_going_back_starts_from_a_checkpoint(load):
    timeline = load(COUNTER)
    assert sum(plans(timeline, np.arange(96) / 24)) == 1 + 238  # a clear, and steps 0 to 237
    assert plans(timeline, [3.9, 3.4, 0.6], checkpoints=True)[1:] == [1 + 24, 1 + 6]
    assert replay_from(timeline.at(3)) == 0


def test_buffers_with_no_feedback_need_no_replay(load):
    assert plans(load(COUNTER | {"buffers": {"a": "dot.glsl"}}), [3, 3, 1]) == [1, 0, 1]


def test_checkpoints_keep_within_their_room(load, monkeypatch):
    monkeypatch.setattr(history, "SPARE_BYTES", 3 * 16 * 8 * 16)
    alive, timeline = set(), load(COUNTER | {"duration": 10})
    kept = History(alive.difference_update, checkpoints=True)
    for plan in kept.seek(timeline.at(9), Options(SIZE)):
        alive.update(draw.targets[0] for draw in plan if not draw.targets[0].is_state)
        assert len(alive) <= 3
    assert len(alive) >= 2


def test_a_discarded_pixel_is_the_same_after_a_checkpoint(load, write, frames):
    write("count.glsl", COUNT.replace("o.b =", "if (iFrame % 3 == 1) discard; o.b ="))
    timeline = load(COUNTER)
    assert np.array_equal(frames(timeline, 1, 0, 1, 31 / 60)[-1], frames(timeline, 31 / 60)[0])


def test_the_cuts_of_a_scene_share_its_buffers_which_run_on_in_between(load, frames):
    scenes = {"sim": COUNTER, "other": COUNTER | {"buffers": {"a": "dot.glsl"}}}
    timeline = load({"cuts": ["sim", "other"], "every": 0.5}, scenes=scenes)
    assert color(frames(timeline, 0.25, 0.75, 1.25)[-1]) == counted(75)
    assert sum(plans(timeline, np.arange(240) / 60)) < 340


def test_both_shots_of_a_transition_keep_stepping(load, write, frames):
    write(
        "old.glsl", "vec3 transition(vec2 uv) { return uv.x < .5 ? outgoing(uv) : incoming(uv); }"
    )
    timeline = load(COUNTER | {"duration": 1}, COUNTER | {"transition": "old.glsl"})
    assert frames(timeline, 1.5)[0][0, [0, -1], 0].tolist() == [91, 31]


def test_a_filter_remembers_the_same_after_a_seek_and_at_any_rate(load, frames):
    timeline = load({"effect": "dot.glsl", "post": ["echo.glsl"]})
    time = 120 / 60  # when the dot is in column 8
    (sought,) = frames(timeline, time)
    for rate in (24, 60):
        assert np.array_equal(frames(timeline, *np.arange(rate, 2 * rate + 1) / rate)[-1], sought)
    light = ((sought[0, 3:10, 0] / 255 + 0.055) / 1.055) ** 2.4
    assert light == pytest.approx([0, 0.2, 0.4, 0.6, 0.8, 1, 0], abs=0.01)
    assert plans(timeline, [time]) == [1 + 6]


def test_a_filter_with_memory_sees_the_buffers_of_each_step(load, write, frames):
    write(
        "last.glsl",
        "#pragma memory 0.05\nvec3 post(vec2 uv) { return vec3(picture(uv).r, previous(uv).rg); }",
    )
    timeline = load(COUNTER | {"post": ["last.glsl"]})
    for picture in (frames(timeline, 1)[0], frames(timeline, 2, 0.9, 1)[-1]):
        assert color(picture) == [61, 60, 59]


def test_live_playback_skips_steps_and_refining_makes_them_up(load, window):
    (live, target, read), timeline = window, load(COUNTER)
    for step in (0, 1, 1, 3, 2, 6):  # a little late or early
        live.draw(timeline.at(step / 60), target, scale=0.5)
    assert color(read()) == counted(6)
    live.draw(timeline.at(2), target)
    assert color(read())[::2] == [8, 7]
    next(live.refine(timeline.at(1), target, 0))  # abandoned in the middle of a replay
    for time in (2, 1.2):
        live.draw(timeline.at(time), target)
        list(live.refine(timeline.at(time), target, 0.1))
        assert color(read()) == counted(round(time * 60))


def test_a_change_in_the_editor_is_replayed(load, window):
    (live, target, read), timeline = window, load(COUNTER)
    for gain in (1, 2):
        frame = timeline.at(1, {0: {("buffers", "a", "params", "gain"): gain}})
        list(live.refine(frame, target, 0.1))
        assert color(read())[1] == 61 * gain


def test_steps_that_a_mistake_kept_from_being_drawn_are_not_counted(load, window, write):
    live, target, read = window
    steady = COUNTER | {"buffers": {"a": {"effect": "count.glsl", "channels": ["a"]}}}
    write("show.glsl", SHOW.replace("255.", "typo"))
    with pytest.raises(marchline.MarchlineError):
        live.draw(load(steady).at(2 / 60), target)
    write("show.glsl", SHOW)
    list(live.refine(load(steady).at(2 / 60), target, 0.1))
    assert color(read()) == [3, 3, 2]


def test_live_trails_match_a_recordings(load, window, frames):
    (live, target, read), timeline = window, load({"effect": "dot.glsl", "post": ["echo.glsl"]})
    for step in range(9):
        live.draw(timeline.at(step / 60), target)
    assert np.abs(read()[::-1] - frames(timeline, 8 / 60)[0]).max() <= 2


def test_a_long_replay_shows_progress(load, frames, monkeypatch, caplog):
    monkeypatch.setattr(renderer, "REPORT_INTERVAL", -1)
    with caplog.at_level(logging.INFO, "marchline"):
        frames(load(COUNTER), 9 / 60)
    assert "Replaying the feedback up to 0.15 s: 50%" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#pragma pass a 9\nvec3 a(vec2 uv) { return aPass(uv); }", ':2: The pass "a" reads aPass'),
        (
            "#pragma pass a 9\n#pragma pass b 9\nvec3 f() { return bPass(vec2(0)); }\n"
            "vec3 a(vec2 uv) { return f(); } vec3 b(vec2 uv) { return vec3(1); }",
            ':3: The pass "a" reads bPass',
        ),
        ("#pragma pass a 9\nvec3 a(vec2 uv) { return previous(uv); }", ":2: To use previous"),
        ("#pragma memory long", ':1: Write "#pragma memory SECONDS"'),
        ("#pragma pass a", ':1: Write "#pragma pass NAME ROWS"'),
    ],
    ids=range(5),
)
def test_a_filter_cannot_read_what_another_frame_left(load, write, text, message):
    write("stale.glsl", text + "\nvec3 post(vec2 uv) { return picture(uv); }")
    with pytest.raises(marchline.MarchlineError, match=f"stale.glsl{message}"):
        load({"effect": "dot.glsl", "post": ["stale.glsl"]})
