"""Tuning a value that shots share, through a scene, the defaults or an anchor."""

import pytest

from marchline.edit.snapshot import Scope
from marchline.edit.tuning import write_constants, write_keys
from marchline.timeline import load
from marchline.timeline.curves import Constant

HEAD = "defaults: {effect: ball.glsl, duration: 2}\n"
SCENES = """scenes:
  a:
    params: {radius: 0.5}  # small
shots:
  - scene: a
  - {params: {radius: 0.6}}
  - {scene: a, params: {radius: 0.8}}
  - {cuts: [a, a], every: 1}
"""
RADIUS = "params", "radius"


def radii(timeline):
    return [
        timeline.at(shot.start).scene.layers[0].effect.values["radius"] for shot in timeline.shots
    ]


def tuned(session, seconds, scope=Scope.SCENE):
    session.playhead.seek(seconds)
    session.change(RADIUS, Constant(2.0))
    write_constants(session, scope)
    return session.project.path.read_text()


def test_a_scenes_change_shows_in_all_its_cuts_and_is_written_to_it(open_session):
    session = open_session(HEAD + SCENES)
    session.change(RADIUS, Constant(2.0))
    assert [RADIUS in session.overrides(shot) for shot in session.timeline.shots] == [1, 0, 0, 1, 1]
    assert tuned(session, 7.5) == HEAD + SCENES.replace("0.5", "2")
    assert not session.changes


def test_a_cut_keeps_a_value_of_its_own_or_can_be_given_one(open_session):
    session = open_session(HEAD + SCENES)
    assert tuned(session, 4) == HEAD + SCENES.replace("0.8", "2")
    tuned(session, 0, Scope.SHOT)
    assert radii(load(session.project.path)) == [2, 0.6, 2, 0.5, 0.5]


def test_keys_count_in_the_scenes_clock_or_the_cuts(open_session):
    session = open_session(HEAD + SCENES)
    for scope, seconds, value in (Scope.SCENE, 7, 2.0), (Scope.SHOT, 6.5, 1.0):
        session.scope = scope
        session.playhead.seek(seconds)
        session.change(RADIUS, Constant(value))
        write_keys(session)
    timeline = load(session.project.path)
    values = [timeline.at(t).scene.layers[0].effect.values["radius"] for t in (0, 1.75, 6.5, 7)]
    assert values == pytest.approx([0.5, 0.875, 1, 2])


@pytest.mark.parametrize(
    "text",
    [
        "defaults: {effect: ball.glsl, duration: 2, params: {radius: 1}}\nshots: [{}, {}, {}]\n",
        HEAD + "anchors: [&p {radius: 1}]\nshots:\n" + "  - params: *p\n" * 3,
        HEAD + "shots:\n  - params: {radius: &r 1}\n" + "  - params: {radius: *r}\n" * 2,
        HEAD
        + "shots:\n  - &s\n    params:  # mine\n      radius: 1\n  - *s\n  - {<<: *s, scale: 2}\n",
        HEAD + "shots:\n- &s\n  look: &l {}\n  params: {radius: 1}\n- {<<: [*s], look: *l}\n- *s\n",
        HEAD
        + "anchors: {}\nshots:\n  - params: &p\n      radius: 1  # mine\n"
        + "  - params: *p\n" * 2,
    ],
)
@pytest.mark.parametrize("index", [0, 2])
def test_a_shared_value_goes_to_this_shot_or_to_all(open_session, text, index):
    session = open_session(text)
    assert session.snapshot.sharer(session.timeline.shots[index], RADIUS)
    assert tuned(session, 2 * index, Scope.ALL) == text.replace(" 1", " 2")
    session.undo()
    assert tuned(session, 2 * index).count("# mine") == text.count("# mine")
    assert radii(load(session.project.path)) == [1 + (n == index) for n in range(3)]


def test_all_can_be_given_a_value_that_their_anchor_lacks(open_session):
    text = HEAD + "shots:\n  - &s\n    scale: 2\n  - {}\n  - {<<: *s, duration: 1}\n"
    session = open_session(text)
    assert tuned(session, 4, Scope.ALL) == text.replace(
        ": 2\n", ": 2\n    params:\n      radius: 2\n"
    )
