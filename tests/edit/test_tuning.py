"""Writing values: only that text changes, and only that value of that shot."""

import codecs
import math
import os
import stat

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from edit.tangled import TANGLED
from marchline.edit.project import Project
from marchline.edit.session import Session
from marchline.edit.tuning import write_all, write_constants, write_keys
from marchline.errors import MarchlineError
from marchline.play import Transport
from marchline.timeline import load
from marchline.timeline.colors import parse_color
from marchline.timeline.curves import Constant

RADIUS, TINT = ("params", "radius"), ("params", "tint")
BOUNCES = "look", "bounces"
HEAD = "bpm: 120\ndefaults: {effect: ball.glsl, duration: 4 bars}\nshots:\n"
ONE = HEAD + "  - params:\n      radius: 0.5  # small\n"


def written(session, path, value, as_key=False):
    session.change(path, Constant(value))
    (write_keys if as_key else write_constants)(session)
    return session.project.path.read_text("utf-8")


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
    choices = {s.path: s for s in shot.settings if s.path[0] == section}
    setting = choices[data.draw(st.sampled_from([*choices]))]
    value = data.draw(values_for(setting))
    session.playhead.seek(shot.start + data.draw(st.floats(0, 0.8)) * shot.duration)

    as_key = data.draw(st.booleans())
    try:
        text = written(session, setting.path, value, as_key)
    except MarchlineError as warning:
        assert "This replaces" in warning.message
        text = written(session, setting.path, value, as_key)

    timeline = load(path)
    now = {each.path: each for each in timeline.shots[shot.index].settings}[setting.path]
    got = timeline.value(timeline.shots[shot.index], now, session.playhead.seconds)
    assert got == pytest.approx(value, abs=1e-5)
    for (index, other), samples in everything(timeline).items():
        is_implied = setting.path == BOUNCES and other[1:2] in [("ambient",), ("occlusion",)]
        if index != shot.index or not (other == setting.path or is_implied):
            assert samples == before[index, other], other
    for comment in ("# Ünïcode 😀", "# for all", "# turns", "# first", "# round", "# second"):
        assert comment in text
    assert text.startswith(TANGLED.partition("shots:")[0])
    if text != TANGLED:
        session.undo()
        assert path.read_text("utf-8") == TANGLED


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


def test_a_constant_replaces_keys_only_when_asked_twice(open_session):
    text = ONE.replace("0.5", "{keys: [{at: 0, value: 1}, {at: 2, value: 2}]}")
    session = open_session(text)
    session.selected = RADIUS
    with pytest.raises(MarchlineError, match="nothing to write"):
        write_constants(session)
    session.change(RADIUS, Constant(0.5))
    for write in (write_all, write_all, write_constants):
        with pytest.raises(MarchlineError, match="the keys of radius"):
            write(session)
    assert session.project.path.read_text("utf-8") == text
    write_constants(session)
    assert session.project.path.read_text("utf-8") == ONE


def test_bounces_turn_ambient_light_off_before_and_after_they_are_written(open_session):
    session = open_session(ONE)
    session.change(BOUNCES, Constant(2))
    shown = session.frame().scene.look
    write_constants(session)
    assert shown == session.frame().scene.look
    assert shown["ambient_intensity"] == 0


def test_a_value_that_would_not_load_is_refused(open_session):
    session = open_session(ONE)
    with pytest.raises(MarchlineError, match="would make a mistake"):
        written(session, ("camera", "fov"), 500.0)
    assert session.project.path.read_text("utf-8") == ONE


@pytest.mark.posix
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
    session.change(RADIUS, Constant(0.7))
    session.change(("params", "hollow"), Constant(True))
    write_constants(session)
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
    assert path.read_text("utf-8") == newer

    session.project.reload()
    write_constants(session)
    assert path.read_text("utf-8") == newer.replace("0.5", "0.7")

    path.write_text(newest := path.read_text("utf-8") + "# and more\n")
    with pytest.raises(MarchlineError, match="saved since"):
        session.undo()
    assert path.read_text("utf-8") == newest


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
        write_constants(session)
    assert path.read_bytes() == broken


def test_undo_and_redo_go_back_and_forth(open_session):
    session = open_session(ONE)
    texts = [written(session, RADIUS, value) for value in (0.6, 0.7)]
    for step, expected in ("undo", texts[0]), ("undo", ONE), ("redo", texts[0]), ("redo", texts[1]):
        getattr(session, step)()
        assert session.project.path.read_text("utf-8") == expected
    with pytest.raises(MarchlineError, match="nothing to redo"):
        session.redo()


def test_a_lone_effect_is_given_a_timeline_but_never_an_existing_one(ball):
    source = ball.read_text("utf-8")
    first, second = (Session(Project(ball), Transport()) for _ in range(2))
    written(first, RADIUS, 0.7)
    with pytest.raises(MarchlineError, match="exists already"):
        written(second, RADIUS, 0.2)
    assert load(ball.with_suffix(".yaml")).at(0).scene.layers[0].effect.values["radius"] == 0.7
    assert ball.read_text("utf-8") == source
