"""An unwritten change stays with its value, whatever a save does to the text round it."""

import pytest

from marchline.edit.tuning import write_all, write_constants, write_keys
from marchline.errors import MarchlineError
from marchline.timeline import load
from marchline.timeline.curves import Constant

HEAD = "variables: {big: 2}\ndefaults: {effect: ball.glsl, duration: 2}\nshots:\n"
A, B, C = (f"params: {{radius: {radius}}}" for radius in (0.5, 0.6, 0.7))
RADIUS, COUNT = ("params", "radius"), ("params", "count")


def shots(*entries):
    return HEAD + "".join(f"  - {{{entry}}}\n" for entry in entries)


def save(session, text):
    session.project.path.write_text(text)
    session.project.reload()
    assert not session.project.mistakes
    session.follow()


def changed(session):
    return [
        (shot.index, *session.changes.of(shot))
        for shot in session.timeline.shots
        if session.changes.of(shot)
    ]


@pytest.mark.parametrize(
    ("before", "after", "index"),
    [
        ([A, B], [C, A, B], 2),  # "ball_2" is now another shot
        ([A, B], [B], 0),
        ([A, B], [B, A], 0),
        ([A, B], [A, f"name: new, {B}"], 1),
        ([A, f"name: b, {B}"], [f"name: b, {C}", A, f"name: renamed, {B}"], 2),
        ([f"name: a, {A}", f"name: b, {A}"], [f"name: b, {A}", f"name: a, {A}"], 0),
        ([A, f"{B}, scale: 2"], [C, A, f"{B}, scale: 3"], 2),
        ([A, A], [B, A], 1),
        ([A, A], [A, B], 1),
    ],
)
def test_a_change_follows_its_shot(open_session, before, after, index):
    session = open_session(shots(*before))
    session.playhead.seek(3)
    session.change(COUNT, Constant(9))
    save(session, shots(*after))
    assert changed(session) == [(index, COUNT)]
    write_all(session)
    counts = [
        shot.layers[0].effect.params.constants["count"] for shot in load(session.project.path).shots
    ]
    assert counts == [9 if n == index else 3 for n in range(len(after))]


@pytest.mark.parametrize(
    ("form", "item", "other", "path"),
    [
        ("layers: [%s]", f"{{effect: ball.glsl, {A}}}", "ball.glsl", ("layers", 0, *COUNT)),
        (
            "look: {lights: [%s]}",
            "{color: red}",
            "{color: blue}",
            ("look", "lights", 0, "intensity"),
        ),
        ("overlays: [%s]", "{title: One}", "{title: Two}", ("overlays", 0, "rotation")),
        ("post: [%s]", "bloom", "vignette", ("post", 0, "bloom", "strength")),
        ("camera: {path: [%s, [9, 9, 9]]}", "[0, 0, 5]", "[0, 0, 7]", ("camera", "path", 0)),
    ],
)
def test_a_change_follows_its_item_in_a_list(open_session, form, item, other, path):
    session = open_session(shots(form % item))
    session.change(path, Constant((1, 2, 3) if "path" in path else 9))
    save(session, shots(form % f"{other}, {item}"))
    moved = tuple(1 if key == 0 else key for key in path)
    assert (changed(session), session.selected) == ([(0, moved)], moved)


def test_a_change_follows_a_renamed_scene(open_session):
    text = f"scenes: {{x: {{{A}}}, y: {{{B}}}}}\n" + shots("scene: x", "scene: y", "scene: x")
    session = open_session(text)
    session.change(COUNT, Constant(9))
    save(session, text.replace("x:", "z:").replace(": x", ": z"))
    assert changed(session) == [(0, COUNT), (2, COUNT)]


@pytest.mark.parametrize("after", [[A], [A, "effect: sphere_field"], [A, f"name: c, {C}"]])
def test_a_change_whose_value_has_gone_is_kept_and_goes_nowhere_else(open_session, after):
    text = shots(A, f"name: b, {B}")
    session = open_session(text)
    session.playhead.seek(3)
    session.change(RADIUS, Constant(2.0))
    save(session, shots(*after))
    assert session.changes  # so quitting asks
    assert not changed(session)
    with pytest.raises(MarchlineError, match="radius in b has no place"):
        write_all(session)
    save(session, text)
    assert changed(session) == [(1, RADIUS)]


def test_a_change_outlasts_a_move_in_time_and_gives_way_to_a_save_with_notice(open_session):
    session = open_session(shots("params: {radius: 1 + time}"))
    session.change(RADIUS, Constant(2.0))
    save(session, shots(A, "params: {radius: 1 + time}"))
    assert changed(session) == [(1, RADIUS)]
    save(session, shots(A, "params: {radius: 2 + time}"))
    assert not session.changes
    assert "replaced your change to radius" in session.notice


@pytest.mark.parametrize(
    ("old", "command"),
    [
        ("big", write_constants),
        ("big / 2", write_constants),
        ("t", write_constants),
        ("1 + sin(t)", write_keys),  # a lone key at the start would take its place
        ("{keys: [{at: 0, value: 1 + bass}, {at: 1, value: 2}]}", write_keys),
    ],
)
def test_no_expression_leaves_the_file_unasked(open_session, old, command):
    session = open_session(text := shots(f"params: {{radius: {old}}}"))
    session.change(RADIUS, Constant(0.25))
    with pytest.raises(MarchlineError, match="This replaces"):
        command(session)
    assert session.project.path.read_text() == text
    command(session)
    assert load(session.project.path).at(0).scene.layers[0].effect.values["radius"] == 0.25
