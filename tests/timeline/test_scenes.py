"""Named scenes, and cuts between them."""

import json

import pytest

import marchline
from marchline.render.gpu import executor
from marchline.timeline.document import parse

RISE = "{keys: [{at: 0, value: 0}, {at: 100%, value: 1}]}"
SCENES = f"""\
bpm: 120
scenes:
  a: {{effect: ball.glsl, params: {{radius: {RISE}}}, camera: {{fov: 50, roll: t}}}}
  b: {{effect: ball.glsl, params: {{count: 7}}}}
shots:
"""


@pytest.fixture
def cut(load):
    """A timeline of the scenes a and b, whose entries start on line 6."""
    return lambda *entries, top="": load(SCENES + "".join(f"  - {e}\n" for e in entries) + top)


def layout(timeline):
    return [(shot.origin.scene, shot.start, shot.end) for shot in timeline.shots]


def test_a_scenes_clock_and_keys_run_from_its_first_shot_to_its_last(cut):
    timeline = cut(*(f"{{scene: {name}, duration: 2}}" for name in "babab"))
    scene = timeline.at(7).scene
    assert (scene.clock.t, scene.clock.progress, scene.camera.roll) == (5, 5 / 6, 5)
    assert scene.layers[0].effect.values["radius"] == pytest.approx(5 / 6)
    assert timeline.at(10).scene.clock.progress == 1
    assert [shot.name for shot in timeline.shots] == ["b", "a", "b_2", "a_2", "b_3"]


def test_a_shots_own_keys_win_and_count_from_the_shot(cut):
    timeline = cut(
        "{scene: a, duration: 4}",
        f"{{scene: a, duration: 4, camera: {{fov: 30}}, look: {{exposure: {RISE}}}}}",
        top="defaults: {camera: {fov: 70, aperture: 0.1}}",
    )
    first, second = timeline.at(1).scene, timeline.at(5).scene
    assert (first.camera.fov, second.camera.fov, second.camera.aperture) == (50, 30, 0.1)
    assert (second.camera.roll, second.look["exposure"]) == (5, 0.25)


def test_aliased_keys_count_in_the_place_where_they_are_used(load):
    timeline = load(f"""
        scenes: {{a: {{effect: ball.glsl, params: {{radius: &rise {RISE}}}}}}}
        shots: [{{scene: a, duration: 4}}, {{scene: a, duration: 4, look: {{exposure: *rise}}}}]
    """)
    scene = timeline.at(5).scene
    assert (scene.layers[0].effect.values["radius"], scene.look["exposure"]) == (0.625, 0.25)


def test_another_effect_drops_the_scenes_parameters(cut):
    (layer,) = cut("{scene: b, effect: blobs, duration: 1}").at(0).scene.layers
    assert layer.effect.shader.path.stem == "blobs"


@pytest.mark.parametrize(
    ("every", "ends"),
    [("1 beat", [0.5, 1, 1.5, 2]), ("0.75", [0.75, 1.5, 2]), ("[2 beats, 1/2 beat]", [1, 1.25, 2])],
)
def test_cuts_alternate_by_a_length_or_a_pattern(cut, every, ends):
    timeline = cut(f"{{cuts: [a, b], every: {every}, duration: 1 bar}}")
    assert layout(timeline) == list(zip("abab", [0, *ends], ends, strict=False))


def test_a_thousand_cuts_stay_on_the_beat_through_a_tempo_change(cut):
    top = "offset: 0.1\ntempo_changes: [{at: 100 beats, bpm: 133}]"
    timeline = cut("{cuts: [a, b], every: 1/3 beat, duration: 333 beats}", top=top)
    beats = [timeline.tempo.beat_at(shot.end) for shot in timeline.shots]
    assert beats == pytest.approx([(n + 1) / 3 for n in range(999)], abs=1e-7)


def test_an_entrys_name_stands_for_all_its_cuts(cut):
    timeline = cut("{scene: b, duration: 1}", "{name: drop, cuts: [a, b], every: 1, duration: 3}")
    assert [shot.name for shot in timeline.shots] == ["b", "drop", "drop_2", "drop_3"]
    assert [timeline.seconds(*ask) for ask in [("drop",), ("drop", True), ("drop_2",)]] == [1, 4, 2]


def test_a_transition_starts_at_each_cut_and_the_entrys_title_stays(cut, caplog):
    timeline = cut(
        "{cuts: [a, b], every: [2, 0.5], duration: 5, overlays: [{title: Hi}],"
        " transition: {type: wipe, duration: 1, angle: t}}"
    )
    frame = timeline.at(2.75)
    assert (frame.handover.progress, frame.handover.transition.values["angle"]) == (0.25, 0.25)
    assert (frame.scene.clock.t, frame.handover.outgoing.clock.t) == (2.75, 0.75)
    assert [overlay.opacity for overlay in frame.overlays] == [1]
    assert timeline.at(2.25).handover.progress == 0.5  # shortened to its cut
    assert caplog.text == ""


def test_cutting_shows_the_picture_that_the_scene_has_uncut(cut):
    whole = cut("{scene: a, duration: 5}")
    parted = cut("{cuts: [a, b], every: 1, duration: 5}")
    with marchline.Renderer(whole, (32, 18)) as one, marchline.Renderer(parted, (32, 18)) as two:
        assert (one.frame(4.5) == two.frame(4.5)).all()
        assert (one.frame(3.5) != two.frame(3.5)).any()


def test_cuts_compile_each_scene_once(load, write, monkeypatch):
    names = [f"s{n}" for n in range(3)]
    for n, name in enumerate(names):
        write(f"{name}.glsl", f"float sdf(vec3 p) {{ return length(p) - 1.{n}; }}")
    scenes = {name: {"effect": f"{name}.glsl"} for name in names}
    shots = [{"cuts": names, "every": 1, "duration": 6}]
    timeline = load(json.dumps({"scenes": scenes, "shots": shots}))
    monkeypatch.setattr("marchline.render.renderer.KEPT_PROGRAMS", 1)
    made, compiled = [], executor.Compiled
    monkeypatch.setattr(executor, "Compiled", lambda *a: made.append(a) or compiled(*a))
    with marchline.Renderer(timeline, (8, 8), reference=True) as renderer:
        counts = [(renderer.frame(shot.start), len(made))[1] for shot in timeline.shots]
    assert counts[0] < counts[1] < counts[2] == counts[-1]


def test_each_value_knows_where_it_is_written(cut):
    timeline = cut(
        "{scene: b, duration: 1}",
        "{cuts: [b, a], every: 1, duration: 2, camera: {fov: 30}}",
        top="defaults: {camera: {aperture: 0.1}}",
    )
    root, shot = parse(timeline.path.read_text(), timeline.path, []), timeline.shots[2]
    settings = shot.rig.group.settings
    homes = [shot.origin.home(root, settings[n].position) for n in ("fov", "roll", "aperture")]
    assert homes == [("shots", 1), ("scenes", "a"), ("defaults",)]
    assert shot.origin.home(root, settings["dolly"].position) is None


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("scene: A", 'There is no scene "A". Did you mean "a"?'),
        ("cuts: [a, tunnel], every: 1", 'There is no scene "tunnel". Choose a or b.'),
        ("cuts: [a, b]", '"cuts" needs either "every"'),
        ("cuts: [], every: 1", "Expected a list of scenes' names"),
        ("cuts: [a], scene: b", '"scene" or "cuts", not both'),
        ("scene: a, every: 1", '"every" needs "cuts"'),
        ("cuts: [a, b], every: [1, 0]", "Expected a duration above zero"),
        ("cuts: [a, b], every: []", "Expected a length"),
        ("cuts: [a, b], every: 1 ms", "more than 50,000 shots"),
    ],
)
def test_a_mistake_is_one_message_with_its_line(cut, refusal, keys, message):
    (said,) = refusal(cut, f"{{{keys}, duration: 1000}}").splitlines()
    assert said.startswith("demo.yaml:6:")
    assert message in said
