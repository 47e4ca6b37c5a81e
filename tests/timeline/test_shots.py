import shutil
import wave

import numpy as np
import pytest

import marchline
from marchline.timeline import read_draft

FLOOR = """\
// A floor.
// camera: {position: [0, 2, -2], fov: 70, orbit: {speed: 10}}
// look: {far: 9, sun: {intensity: 3, color: red}, lights: [{intensity: 2}]}
#include "clock"
uniform float height = 0.0;
float sdf(vec3 p) { return p.y - height * t; }
"""
PLUGIN = """\
import marchline

def animate(clock, params):
    return RESULT

def double(x):
    return 2 / (1 / x)

def marchline_effects():
    source = "uniform float size = 2.0; uniform vec2 shift; float sdf(vec3 p) { return 1.0; }"
    return [marchline.Effect("moved", source, animate)]

def marchline_functions():
    return [marchline.Function("double", double)]
"""
MOVED = "shots: [{effect: moved, duration: 4, camera: {fov: 30}}]"


def test_the_shot_outranks_defaults_then_the_effect_then_the_engine(load, write):
    write("floor.glsl", FLOOR)
    timeline = load("""
        defaults:
          effect: floor.glsl
          duration: 2
          look: {far: 20, sun: {intensity: 4}}
          post: [bloom, vignette]
        shots:
          - {}
          - {look: {far: 30, lights: []}, post: [{grain: {rate: t}}], camera: {position: [1, 1, 1]}}
    """)
    first, second = timeline.at(1).scene, timeline.at(3).scene
    assert [first.look["far"], second.look["far"], second.look["sun_intensity"]] == [20, 30, 4]
    assert (second.look["sun_color"], second.look["exposure"]) == ((1, 0, 0), 1)
    assert ([light["intensity"] for light in first.lights], second.lights) == ([2], ())
    assert (len(first.filters), [f.values["rate"] for f in second.filters]) == (2, [1])
    assert first.camera.position[0] < 0  # it orbits, until a position is given
    assert (second.camera.position, second.camera.fov) == ((1, 1, 1), 70)
    assert second.layers[0].effect.values["t"] == 1


def test_default_parameters_stay_with_the_default_effect(load, write):
    write("floor.glsl", FLOOR)
    timeline = load("""
        defaults: {effect: ball.glsl, duration: 1, params: {radius: 3}}
        shots: [{params: {count: 5}}, {effect: floor.glsl}]
    """)
    assert timeline.at(0).scene.layers[0].effect.values["radius"] == 3
    assert "radius" not in timeline.at(1).scene.layers[0].effect.values


def test_anchors_and_merge_keys(load):
    timeline = load("""
        anchors:
          grow: &grow {keys: [{at: 0, value: 0}, {at: 100%, value: 1}]}
        shots:
          - &first {name: a, effect: ball.glsl, duration: 2, params: {radius: *grow}}
          - {<<: *first, duration: 4}
    """)
    assert [shot.name for shot in timeline.shots] == ["a", "a_2"]
    assert [timeline.at(t).scene.layers[0].effect.values["radius"] for t in (1, 3)] == [0.5, 0.25]


def test_layers_have_their_own_values(load):
    timeline = load("""
        shots:
          - duration: 4
            layers:
              - ball.glsl
              - {effect: ball.glsl, params: {radius: 2}, combine: Subtract, position: [t, 0, 0],
                 material: {color: red}}
    """)
    first, second = timeline.at(3).scene.layers
    assert (first.effect.values["radius"], first.material, first.combine) == (1, {}, "union")
    assert (second.effect.values["radius"], second.material) == (2, {"color": (1, 0, 0)})
    assert (second.placement["position"], second.animated) == ((3, 0, 0), {"position"})
    assert second.combine == "subtract"


def test_a_transition_takes_the_start_of_the_incoming_shot(load):
    timeline = load("""
        defaults: {effect: ball.glsl, duration: 4, transition: {type: wipe, duration: 2, angle: 9}}
        shots: [{}, {transition: {ease: in}}, {transition: crossfade}, {transition: cut}]
    """)
    handover = timeline.at(5).handover
    assert (handover.progress, handover.transition.values["angle"]) == (0.25, 9)
    assert (handover.outgoing.clock.t, handover.outgoing.clock.progress) == (5, 1)
    assert timeline.at(9).handover.transition.shader.path.stem == "crossfade"
    assert [timeline.at(t).handover for t in (0, 6, 12)] == [None] * 3
    assert timeline.duration == 16


def test_the_ends_fade_only_on_request(shot):
    assert shot().at(0).fade == 1
    fades = [shot(top="bpm: 120\nfade: {in: 1, out: 1 bar}").at(t).fade for t in (0, 1, 6, 7, 8)]
    assert fades == pytest.approx([0, 1, 1, 0.5**2.2, 0])


def test_a_lone_shader_is_a_timeline(write):
    timeline = marchline.load(write("floor.glsl", FLOOR))
    assert (len(timeline.shots), timeline.at(1).scene.look["far"]) == (1, 9)


def test_a_header_mistake_is_at_the_shaders_own_line(load, write, refusal):
    write("floor.glsl", FLOOR.replace("far", "fra"))
    assert refusal(load, "shots: [{effect: floor.glsl, duration: 1}]").startswith(
        "floor.glsl:3:11:"
    )


def test_a_uniform_that_nothing_fills_is_a_mistake(load, write, refusal):
    write("floor.glsl", FLOOR.replace(" = 0.0", ""))
    message = refusal(load, "shots: [{effect: floor.glsl, duration: 1}]")
    assert message.startswith('floor.glsl:5: Nothing gives the uniform "height"')


def test_animate_fills_uniforms_and_ranks_as_the_effects_defaults(load, write):
    result = """{"shift": [clock.t, params["size"]], "camera": {"fov": 80, "roll": 5},
                 "look": {"sun": {"intensity": 7}}}"""
    write("plugins/moved.py", PLUGIN.replace("RESULT", result))
    scene = load(MOVED).at(3).scene
    assert scene.layers[0].effect.values["shift"] == (3, 2)
    assert (scene.camera.fov, scene.camera.roll, scene.look["sun_intensity"]) == (30, 5, 7)
    assert (scene.animated, scene.layers[0].effect.animated) == ({"sun_intensity"}, {"shift"})


@pytest.mark.parametrize(
    ("result", "line", "cause"),
    [
        ('{"shift": [1 / (clock.t - 3), 0]}', 4, "At 3 s, animate() of moved failed: ZeroDiv"),
        ("None", 3, "must be a mapping"),
        ("{}", 3, 'no value for the uniform "shift"'),
        ('{"shfit": [0, 0]}', 3, 'Did you mean "shift"?'),
        ('{"shift": [0, float("nan")]}', 3, "finite vec2"),
        ('{"shift": "ab"}', 3, "finite vec2"),
        ('{"shift": [0, 0], "camera": {"position": [1]}}', 3, "finite vec3"),
    ],
)
def test_a_bad_animate_is_blamed_at_its_own_line(load, write, refusal, result, line, cause):
    write("plugins/moved.py", PLUGIN.replace("RESULT", result))
    message = refusal(lambda: load(MOVED).at(3))
    assert message.startswith(f"plugins/moved.py:{line}: ")
    assert cause in message


def test_a_plugins_own_complaint_points_to_the_shots_parameters(load, refusal):
    timeline = load("shots:\n- effect: mandelbulb_zoom\n  duration: 1\n  params: {dive: 99}")
    assert refusal(timeline.at, 0).startswith("demo.yaml:4:11: ")


def test_a_plugins_function_works_beside_a_broken_plugin(param, write, refusal, caplog):
    write("plugins/moved.py", PLUGIN)
    write("plugins/broken.py", "1 / 0")
    radius = param("radius", "double(t) + 1")
    assert radius(2) == 5
    assert "broken.py:1: Warning" in caplog.text
    assert "plugins/moved.py:7" in refusal(radius, 0)


def test_a_timeline_follows_the_music_without_its_folder(shot, write, tmp_path):
    write("plugins/moved.py", PLUGIN)
    seconds = np.arange(8 * 8000) / 8000
    with wave.open(str(tmp_path / "hum.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes((9000 * np.sin(400 * seconds) * (seconds > 4)).astype("<i2").tobytes())
    keys = "params: {radius: double(bass + 1)}\noverlays: {title: Hum, size: level}"
    timeline = shot(keys, "music: hum.wav")
    frame = timeline.at(6)
    shutil.rmtree(tmp_path)
    assert timeline.at(6) == frame
    quiet, loud = (timeline.at(t).scene.layers[0].effect.values["radius"] for t in (2, 6))
    assert quiet < 2.1 < 3 < loud


def test_settings_can_be_listed_followed_and_overridden(shot):
    timeline = shot(
        "params: {radius: {keys: [{at: 1, value: 0}, {at: 3, value: 2}]}}\npost: [bloom]"
    )
    (only,) = timeline.shots
    settings = {setting.path: setting for setting in only.settings}
    radius, sun = settings["params", "radius"], settings["look", "sun", "color"]
    assert (radius.key_times, radius.declaration.range, radius.position.line) == ((1, 3), (0, 2), 4)
    assert timeline.value(only, radius, 2.5) == 1.5
    assert (sun.declaration.is_color, sun.position) == (True, None)
    changed = {radius.path: 9.0, ("camera", "focus"): 2.0, ("post", 0, "bloom", "radius"): 0.1}
    assert changed.keys() <= settings.keys()
    scene = timeline.at(2, {0: changed}).scene
    assert (scene.layers[0].effect.values["radius"], scene.camera.focus) == (9, 2)
    assert scene.filters[0].values["radius"] == 0.1


def test_unsaved_text_is_read_as_far_as_it_goes(shot, tmp_path):
    text = "defaults: {duration: 2}\nshots: [{effect: later.glsl}, {effect: ball.glsl}]"
    draft = read_draft(shot().path, text=text)
    assert (len(draft.mistakes), [shot.name for shot in draft.timeline.shots]) == (1, ["ball"])
    assert tmp_path / "later.glsl" in draft.files


class TestShadertoy:
    @pytest.fixture(autouse=True)
    def files(self, write):
        write("common.glsl", "uniform float glow = 1.0;")
        write("rock.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="2" height="2"/>')
        write(
            "toy.glsl",
            "uniform vec3 iResolution;\n"
            "void mainImage(out vec4 c, in vec2 p) { c = texture(iChannel2, p); }",
        )

    def test_common_and_channels_reach_the_scene(self, load):
        timeline = load("""
            shots:
              - effect: toy.glsl
                duration: 1
                common: common.glsl
                params: {glow: 3}
                channels: [music, ~, {image: rock.svg, wrap: clamp, flip: no}]
        """)
        scene = timeline.at(0).scene
        music, empty, rock, _ = scene.image.channels
        assert (music.pixels.shape, empty, rock.wrap) == ((2, 512, 1), None, "clamp")
        assert (scene.layers, scene.image.effect.values) == ((), {"glow": 3})

    def test_a_channel_left_empty_is_pointed_out(self, load, caplog):
        load("shots: [{effect: toy.glsl, duration: 1}]")
        assert "reads iChannel2" in caplog.text

    @pytest.mark.parametrize(
        ("keys", "cause"),
        [
            ("effect: toy.glsl, channels: [Buffer A]", "There is no buffer"),
            ("effect: ball.glsl, backdrop: sky.png", "give it to a 2D shader as a channel"),
            ("effect: toy.glsl, channels: [webcam]", "Give it a still image"),
            ("effect: toy.glsl}, {effect: ball.glsl, duration: 1, transition: morph", "has none"),
            ("layers: [ball.glsl, toy.glsl]", "cannot be a layer"),
        ],
    )
    def test_what_cannot_be_drawn_is_refused(self, load, refusal, keys, cause):
        assert cause in refusal(load, f"shots: [{{duration: 1, {keys}}}]")

    def test_only_a_buffer_that_nothing_names_is_said_to_be_unread(self, load, refusal, caplog):
        shots = "shots: [{duration: 1, effect: toy.glsl, channels: [%s], buffers: {a: %s}}]"
        refusal(load, shots % ("a", "{effect: toy.glsl, size: 0}"))
        assert "Nothing reads" not in caplog.text
        load(shots % ("music", "toy.glsl"))
        assert "Nothing reads" in caplog.text
