import contextlib
import math

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import marchline

DEMO = "title: Größe\nshots:\n  - effect: ball.glsl\n    duration: 0:30\n"
fuzz = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_as_editors_save_them(load, encoding, newline):
    timeline = load(DEMO.replace("\n", newline).encode(encoding))
    assert (timeline.title, timeline.duration) == ("Größe", 30)


def test_paths_are_relative_to_the_timeline(write):
    shader = write("デモ/формы/kügel.glsl", "float sdf(vec3 p) { return p.y; }")
    path = write("デモ/é.yaml", "shots: [{effect: формы\\kügel.glsl, duration: 1}]")
    assert set(marchline.load(path).files) == {path, shader}


@pytest.mark.parametrize(
    ("keys", "start", "cause"),
    [
        ("params:\n  color: #ff8800", "5:14", 'in quotes: "#ff8800"'),
        ("params: {color: #ff8800}", "4:21", 'in quotes: "#ff8800"'),
        ("params: {color: ff8800}", "4:21", '"#ff8800"'),
        ("params: {color: oragne}", "4:21", 'Did you mean "orange"?'),
        ("params:\n  radius: 0,5", "5:15", "decimal point"),
        ("params: {radius: 0,5}", "4:24", "decimal comma"),
        ("params: {centre: [0,5, 1, 2]}", "4:22", "decimal comma"),
        ("params: {centre: [1, 2]}", "4:22", "Expected 3 numbers"),
        ("params: {centre: 2 * t}", "4:22", "takes 3 numbers"),
        ("params: {count: 2.5}", "4:21", "whole number"),
        ("params: {radius: true}", "4:22", "a number"),
        ("params: {raduis: 1}", "4:14", 'ball has no parameter "raduis". Did you mean "radius"?'),
        ("params: {radius: bas}", "4:22", 'Did you mean "bass"?'),
        ("params: {radius: mix(1, t)}", "4:22", "mix(a, b, share)"),
        ("params: {radius: t.real}", "4:22", "no attributes"),
        ("params: {radius: rand()}", "4:22", "noise(t, seed)"),
        ("params: {radius: 999**999999}", "4:22", "overflows"),
        ("params: {radius: 1e999}", "4:22", "too large"),
        (f"params: {{radius: {'-' * 500}t}}", "4:22", "nested"),
        (
            "params: {radius: {keys: [{at: 2, value: 1}, {at: 1, value: 2}]}}",
            "4:54",
            "out of order",
        ),
        ("params: {radius: {keys: [{at: 0, value: 1, ease: smoth}]}}", "4:54", '"smooth"?'),
        ("params: !!python/object/apply:os.getcwd []", "4:13", "tags"),
        ("duration: 2", "4:5", "also on line 3"),
        ("fov: 30", "4:5", 'It goes under "camera:".'),
        ("fog: {density: 1}", "4:5", 'It goes under "look:".'),
        ("radius: 1", "4:5", 'Parameters go under "params:".'),
        ("post: [crossfade]", "4:12", 'crossfade is a transition. It goes under "transition:".'),
        ("camrea: {}", "4:5", 'Did you mean "camera"?'),
        ("camera: {fov: 180}", "4:19", "at most 179"),
        ("camera: {ahead: 1}", "4:21", 'need a "path"'),
        ("look: {sun: {colour: red}}", "4:18", 'Did you mean "color"?'),
        ("post: [blom]", "4:12", 'Did you mean "bloom"?'),
        ("transition: {type: crossfade, duration: 9}", "4:45", "longer than its shot"),
        ("combine: subtract", "4:14", "nothing before it"),
        ("overlays: {logo: nowhere.png}", "4:22", "does not exist"),
        ("overlays: {title: Late, from: 9}", "4:15", "never seen"),
        ("channels: [music]", "4:15", "only for a Shadertoy"),
    ],
)
def test_one_mistake_is_one_message_with_its_place_and_cause(shot, refusal, keys, start, cause):
    (message,) = refusal(shot, keys).splitlines()
    assert message.startswith(f"demo.yaml:{start}: ")
    assert cause in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Expected a timeline"),
        (DEMO.replace("    d", "\td"), "4:1: This line is indented with a tab"),
        (DEMO.replace("title: ", "title:\xa0"), "1:1: This line has a non-breaking"),
        (DEMO.replace("0:30", "0"), "above zero"),
        (DEMO.replace("0:30", "-2"), "above zero"),
        (DEMO.replace("0:30", "1,5"), "decimal point"),
        (DEMO.replace("0:30", "2 bars"), 'Add "bpm:"'),
        (DEMO.replace("ball.", "bal."), 'does not exist. Did you mean "ball.glsl"?'),
        (DEMO.replace("ball.glsl", "ball"), 'Did you mean "ball.glsl"?'),
        (DEMO.encode("latin-1"), "Save the timeline as UTF-8"),
        (DEMO + "music: https://example.invalid/tune.ogg", "is a URL"),
        (DEMO + "music: list.m3u", "playlist"),
        (DEMO + "variables: {a: b, b: a}", "only those above it"),
        (DEMO + "anchors: &a [*a]", "No anchor"),
        (DEMO + "anchors: " + "[" * 100 + "]" * 100, "nested more than"),
        (DEMO + "anchors:\n- &a0 [x]\n" + "".join(
            f"- &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(20)), "aliases expanded"),
        (b"#" * 2**25, "larger than"),
    ],
    ids=lambda value: str(value[-20:]),
)  # fmt: skip
def test_bad_files_are_refused_with_their_cause(load, write, refusal, text, cause):
    write("list.m3u", "#EXTM3U\ntune.ogg")
    assert cause in refusal(load, text)


def test_every_mistake_is_reported_once_and_in_order(load, refusal):
    message = refusal(
        load,
        """\
        defaults: {post: [blom]}
        shots:
          - {effect: nothing, duration: 0, camera: {fov: x}}
          - {effect: ball.glsl, duration: 1, params: {count: y}}
        titel: Late
        """,
    )
    assert [line.split(":")[1] for line in message.splitlines()] == list("133345")


TERMS = "t 1 0 1e30 .5 + - * / ** % ( ) [ ] , < sin( max( noise( red if else 'a' not"


@settings(fuzz, max_examples=80)
@given(st.lists(st.sampled_from(TERMS.split()), min_size=1, max_size=7).map(" ".join))
def test_any_expression_is_finite_or_refused(param, text):
    with contextlib.suppress(marchline.MarchlineError):
        assert math.isfinite(param("radius", f'"{text}"')(2))


KEYS = """effect params radius color keys at value ease loop layers camera path orbit look lights
    sun post bloom transition type duration overlays title from to fade material name"""
TREES = st.recursive(
    st.sampled_from(["~", "1", "t", "-1", "ball.glsl", "bloom", "wipe", "50%", "red", "[1, 2, 3]"]),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=3).map(
            lambda entries: f"{{{', '.join(f'{k}: {v}' for k, v in entries.items())}}}"
        )
    ),
    max_leaves=6,
)
PLACES = [
    *(f"defaults: {{{key}: X}}" for key in ("layers", "post", "transition", "overlays", "camera")),
    *(f"{key}: X" for key in ("defaults", "fade", "overlays", "rocket", "tempo_changes")),
    *("variables: {a: X}", "defaults: {look: {lights: X}}", "defaults: {camera: {path: X}}"),
    "defaults: {params: {color: {keys: [{at: 0, value: X}, X]}}}",
]


@settings(fuzz, max_examples=100)
@given(st.sampled_from(PLACES), TREES)
def test_any_structure_plays_or_is_refused_at_a_line(shot, place, tree):
    try:
        assert shot(top=f"bpm: 90\n{place.replace('X', tree)}").at(1).time == 1
    except marchline.MarchlineError as error:
        assert all(mistake.position.line for mistake in error.mistakes)


def test_a_files_letter_case_and_accents_are_as_free_as_on_a_mac(load, write):
    saved = write("Shaders/Cafe\u0301.GLSL", "float sdf(vec3 p) { return p.y; }")
    timeline = load("shots: [{effect: shaders/caf\xe9.glsl, duration: 1}]")
    assert any(saved.samefile(file) for file in timeline.files)


@pytest.mark.parametrize(
    ("name", "cause"),
    [(r'"art\new.glsl"', "a backslash"), (r'"C:\Users\a.glsl"', "a backslash"), ("a.txt", ".glsl")],
)
def test_a_file_name_that_cannot_work_is_explained(load, write, refusal, name, cause):
    write("a.txt", "")
    assert cause in refusal(load, f"shots: [{{effect: {name}, duration: 1}}]")
