"""Writing values: only that text changes, and only that value of that shot."""

import codecs
import math
import os
import stat

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from marchline.edit.camera import POSITION, TARGET, is_mover
from marchline.edit.project import Project
from marchline.edit.session import Session
from marchline.errors import MarchlineError
from marchline.play import Transport
from marchline.timeline import load
from marchline.timeline.colors import parse_color

RADIUS, TINT = ("params", "radius"), ("params", "tint")
HEAD = "bpm: 120\ndefaults: {effect: ball.glsl, duration: 4 bars}\nshots:\n"
ONE = HEAD + "  - params:\n      radius: 0.5  # small\n"
# Every way that a value can come to a shot.
TANGLED = """# Ünïcode 😀
bpm: 97
offset: 0.31
anchors:
  - &night {exposure: 0.5, sun: {intensity: 2}}
  - &grow {keys: [{at: 0, value: 1}, {at: 3, value: 2, ease: smooth}]}
defaults:
  effect: ball.glsl
  duration: 2 bars
  post: [bloom, {vignette: }]   # for all
  transition: wipe
  params: {radius: *grow}
shots:
- name: aliased
  look: *night
  camera: {orbit: {speed: 10}, fov: max(20, 30 + t), dolly: 0.1}  # turns
- {name: flow, duration: 3.3, post: bloom, params: {tint: '#abc', count: 2}, transition: }
- name: merged
  look:
    <<: *night
    lights: {intensity: 3}
  params:
    # first
    radius: >
      1 + 0.1 *
      sin(t)
    tint: [t, {keys: [{at: 1, value: 0}]}, 1]
  camera:
    path: [[0, 0, 5], [5, 0, 0]]  # round
    ahead: 1
  overlays: [title: Hi]
-
- name: layered
  layers:
  - ball.glsl
  - effect: ball.glsl  # second
    params:
  post:
    vignette:
    bloom: {}
  transition: {type: dissolve}"""


def written(session, path, value, as_key=False):
    session.change(path, value)
    session.write(as_key)
    return session.project.path.read_text()


def everything(timeline):
    return {
        (shot.index, setting.path): [
            timeline.value(shot, setting, shot.start + share * shot.duration)
            for share in (0.1, 0.8)
        ]
        for shot in timeline.shots
        for setting in shot.settings
    }


def values_for(setting):
    declared = setting.declaration
    low, high = declared.range or (0.1, 1)
    number = {
        bool: st.booleans(),
        int: st.integers(math.ceil(low), math.ceil(high) + 3),
        float: st.integers(1, 99).map(lambda n: round(low + (high - low) * n / 100, 4)),
    }[declared.kind]
    return st.tuples(*[number] * declared.size) if declared.size > 1 else number


@settings(
    derandomize=True,
    deadline=None,
    max_examples=40,
    phases=[Phase.generate],
    suppress_health_check=[*HealthCheck],
)
@given(st.data())
def test_any_write_changes_that_value_alone_and_can_be_undone(open_session, data):
    session = open_session(TANGLED)
    path, before = session.project.path, everything(session.timeline)
    shot = session.timeline.shots[data.draw(st.integers(0, 4))]
    section = data.draw(st.sampled_from(sorted({each.path[0] for each in shot.settings})))
    choices = {s.path: s for s in shot.settings if s.path[0] == section and not is_mover(s.path)}
    setting = choices[data.draw(st.sampled_from([*choices]))]
    value = data.draw(values_for(setting))
    session.seek(shot.start + data.draw(st.floats(0, 0.8)) * shot.duration)

    as_key = data.draw(st.booleans())
    try:
        text = written(session, setting.path, value, as_key)
    except MarchlineError as warning:
        assert "This replaces" in warning.message
        text = written(session, setting.path, value, as_key)

    timeline = load(path)
    now = {each.path: each for each in timeline.shots[shot.index].settings}[setting.path]
    got = timeline.value(timeline.shots[shot.index], now, session.seconds)
    assert got == pytest.approx(value, abs=2e-3 if setting.path == POSITION else 1e-5)
    is_camera = setting.path in (POSITION, TARGET)
    for (index, other), samples in everything(timeline).items():
        if not (
            index == shot.index and (other == setting.path or (is_camera and other[0] == "camera"))
        ):
            assert samples == before[index, other], other
    for comment in ("# Ünïcode 😀", "# for all", "# turns", "# first", "# round", "# second"):
        assert comment in text
    assert text.startswith(TANGLED.partition("shots:")[0])
    if text != TANGLED:
        session.undo()
        assert path.read_text() == TANGLED


@pytest.mark.parametrize(
    ("shot", "path", "value", "expected"),
    [
        ("params: {radius:   1.50}  # c", RADIUS, 0.7, "params: {radius:   0.7}  # c"),
        ("params: {count: max(1, 2)}", RADIUS, 0.7, "params: {count: max(1, 2), radius: 0.7}"),
        ("name: a  # c", RADIUS, 0.7, "name: a  # c\n    params:\n      radius: 0.7"),
        ("params: {tint: red}", TINT, parse_color("#ff8800"), 'params: {tint: "#ff8800"}'),
        ("position: [1/4, 1.00, 2]", ("position",), (0.25, 1, 3), "position: [1/4, 1.00, 3]"),
        ("post: [bloom]", ("post", 0, "bloom", "strength"), 2.0, "post: [{bloom: {strength: 2}}]"),
    ],
)
def test_only_that_text_changes(open_session, shot, path, value, expected):
    session = open_session(f"{HEAD}  - {shot}\n\n  - name: last\n")
    assert written(session, path, value) == f"{HEAD}  - {expected}\n\n  - name: last\n"


def test_keys_snap_to_the_beat_keep_their_order_and_can_be_removed(open_session):
    session = open_session(ONE)
    for seconds, value in (4.1, 2.0), (1.4, 1.5), (3.9, 1.9):
        session.seek(seconds)
        text = written(session, RADIUS, value, as_key=True)
    keys = ["{at: 0, value: 0.5}", "{at: 3 beats, value: 1.5}", "{at: 2 bars, value: 1.9}"]
    start = f"{HEAD}  - params:\n      radius:  # small\n        keys:\n"
    assert text == start + "".join(f"          - {key}\n" for key in keys)
    assert session.seconds == 4

    session.step("key", -1)
    session.remove_key()
    assert session.project.path.read_text() == text.replace(f"          - {keys[1]}\n", "")


def test_a_constant_replaces_keys_only_when_asked_twice(open_session):
    text = ONE.replace("0.5", "{keys: [{at: 0, value: 1}, {at: 2, value: 2}]}")
    session = open_session(text)
    session.selected = RADIUS
    with pytest.raises(MarchlineError, match="nothing to write"):
        session.write()
    session.change(RADIUS, 0.5)
    for write in (session.write_all, session.write_all, session.write):
        with pytest.raises(MarchlineError, match="the keys of radius"):
            write()
    assert session.project.path.read_text() == text
    session.write()
    assert session.project.path.read_text() == ONE


def test_the_written_camera_is_the_one_that_was_seen(open_session):
    lens = "{orbit: {speed: 30}, dolly: 0.2, vertigo: 1, focus: 9}"
    session = open_session(f"{HEAD}  - camera: {lens}\n")
    session.seek(3)
    session.fly(session.camera, refocus=True)
    seen = session.frame().scene.camera
    session.write()
    camera = load(session.project.path).at(7).scene.camera
    assert camera.position == pytest.approx(seen.position, abs=1e-3)
    assert (camera.fov, camera.focus) == pytest.approx(
        (seen.fov, math.dist(seen.position, seen.target))
    )


def test_an_alias_gets_a_value_of_its_own_and_an_anchor_is_refused(open_session):
    text = HEAD + "  - {name: a, params: &p {radius: 1}}\n  - {name: b, params: *p}\n"
    session = open_session(text)
    with pytest.raises(MarchlineError, match='also change "b"'):
        written(session, RADIUS, 0.7)
    assert session.project.path.read_text() == text
    assert session.changes

    session.step("shot", 1)
    assert written(session, RADIUS, 0.7) == text.replace("*p", "{<<: *p, radius: 0.7}")


def test_a_value_that_would_not_load_is_refused(open_session):
    session = open_session(ONE)
    with pytest.raises(MarchlineError, match="would make a mistake"):
        written(session, ("camera", "fov"), 500.0)
    assert session.project.path.read_text() == ONE


@pytest.mark.parametrize(
    ("mark", "codec"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be")],
)
def test_encoding_line_ends_permissions_and_links_are_kept(write, ball, tmp_path, mark, codec):
    def saved(text):
        return mark + f"# é\n{text}".replace("\n", "\r\n").encode(codec)

    real, link = write("real/timeline.yaml", saved(ONE)), tmp_path / "link.yaml"
    real.chmod(0o640)
    link.symlink_to(real)
    session = Session(Project(link), Transport())
    session.change(RADIUS, 0.7)
    session.change(("params", "hollow"), True)
    session.write()
    assert real.read_bytes() == saved(ONE.replace("0.5", "0.7") + "      hollow: true\n")
    assert link.is_symlink()
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    assert os.listdir(real.parent) == [real.name]  # noqa: PTH208


def test_a_newer_save_is_never_overwritten(open_session):
    session = open_session(ONE)
    path, newer = session.project.path, ONE + "# typed meanwhile\n"
    path.write_text(newer)
    with pytest.raises(MarchlineError, match="saved since"):
        written(session, RADIUS, 0.7)
    assert path.read_text() == newer

    session.project.reload()
    session.write()
    assert path.read_text() == newer.replace("0.5", "0.7")

    path.write_text(newest := path.read_text() + "# and more\n")
    with pytest.raises(MarchlineError, match="saved since"):
        session.undo()
    assert path.read_text() == newest


def test_a_read_only_or_broken_file_is_left_alone(open_session):
    session = open_session(ONE)
    path = session.project.path
    path.chmod(0o444)
    with pytest.raises(MarchlineError, match="read-only"):
        written(session, RADIUS, 0.7)
    path.chmod(0o644)
    path.write_bytes(broken := ONE.encode() + b"# \xe9\n")
    session.project.reload()
    with pytest.raises(MarchlineError, match="Mend"):
        session.write()
    assert path.read_bytes() == broken


def test_undo_and_redo_go_back_and_forth(open_session):
    session = open_session(ONE)
    texts = [written(session, RADIUS, value) for value in (0.6, 0.7)]
    for step, expected in ("undo", texts[0]), ("undo", ONE), ("redo", texts[0]), ("redo", texts[1]):
        getattr(session, step)()
        assert session.project.path.read_text() == expected
    with pytest.raises(MarchlineError, match="nothing to redo"):
        session.redo()


def test_a_lone_effect_is_given_a_timeline_but_never_an_existing_one(ball):
    source = ball.read_text()
    first, second = (Session(Project(ball), Transport()) for _ in range(2))
    written(first, RADIUS, 0.7)
    with pytest.raises(MarchlineError, match="exists already"):
        written(second, RADIUS, 0.2)
    assert load(ball.with_suffix(".yaml")).at(0).scene.layers[0].effect.values["radius"] == 0.7
    assert ball.read_text() == source
