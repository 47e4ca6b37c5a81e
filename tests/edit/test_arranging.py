"""Edits to the shots: what the text becomes, and what the demo then does."""

import json

import pytest

from marchline.edit import adding, arranging
from marchline.edit.snapshot import Scope
from marchline.errors import MarchlineError
from marchline.timeline import load
from marchline.timeline.curves import Constant
from marchline.timeline.report import describe
from midis import marker, midi_bytes

HEAD = "bpm: 120\ndefaults: {effect: ball.glsl, duration: 4 bars}\nshots:\n"
A = "  # The first.\n  - name: a\n    duration: 2 bars  # short\n"
B = "  - name: b\n    duration: 6s\n    transition: {type: fade, duration: 2 beats}\n"
C = "  - {name: c, overlays: [{title: Hi, from: 1 bar}]}\n"
DEMO = HEAD + "\n".join([A, B, C])


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (lambda s, a, b, c: arranging.resize(s, a, 5, False), DEMO.replace("2 bars", "2.5 bars")),
        (
            lambda s, a, b, c: arranging.resize(s, a, 5, True),
            DEMO.replace("2 bars", "2.5 bars").replace("6s", "5s"),
        ),
        (
            lambda s, a, b, c: arranging.resize(s, c, 14, True),
            DEMO.replace("]}", "], duration: 2 bars}"),
        ),
        (
            lambda s, a, b, c: arranging.resize_transition(s, b, 4.25),
            DEMO.replace("2 beats", "0.5 beats"),
        ),
        (
            lambda s, a, b, c: arranging.retime_overlay(s, c, 0, 11, 16),
            DEMO.replace("from: 1 bar", "from: 0.5 bars, to: 3 bars"),
        ),
        (lambda s, a, b, c: arranging.move(s, a, 2), HEAD + "\n".join([B, C, A])),
        (lambda s, a, b, c: arranging.delete(s, b), HEAD + "\n".join([A, C])),
        (
            lambda s, a, b, c: arranging.duplicate(s, b),
            HEAD + "\n".join([A, B, B.replace(": b", ": b_2"), C]),
        ),
    ],
    ids=["ripple", "roll", "default", "transition", "overlay", "move", "delete", "duplicate"],
)
def test_only_that_text_changes(open_session, edit, expected):
    session = open_session(DEMO)
    edit(session, *session.timeline.shots)
    assert session.project.path.read_text() == expected


def test_a_default_length_can_be_changed_for_all(open_session):
    session = open_session(text := HEAD + "  - {}\n  - {}\n")
    session.scope = Scope.ALL
    arranging.resize(session, session.shot, 6, False)
    assert session.project.path.read_text() == text.replace("4 bars", "3 bars")


def test_a_cut_inside_an_entry_changes_its_length_in_the_pattern(open_session):
    text = f"scenes: {{x: , y: }}\n{HEAD}  - {{cuts: [x, y], every: [1 bar, 1 beat]}}\n"
    session = open_session(text)
    arranging.resize(session, session.timeline.shots[3], 5.5, False)
    assert session.project.path.read_text() == text.replace("1 beat", "2 beats")


def test_the_demos_overlay_goes_on_naming_shots(open_session):
    session = open_session(text := "overlays: [{text: Hi, from: a + 1 bar, to: b}]\n" + DEMO)
    arranging.retime_overlay(session, None, 0, 5, 18)
    assert session.project.path.read_text() == text.replace(
        "a + 1 bar, to: b", "b + 0.5 bars, to: c"
    )


def test_shots_that_end_at_markers_keep_their_lengths_when_moved(open_session, write):
    write("tune.mid", midi_bytes([marker(3840, "drop"), marker(5760, "end")]))
    text = "  - {name: a, duration: until drop}\n  - {name: b, duration: until end}\n"
    session = open_session(f"midi: tune.mid\n{HEAD}{text}")
    lengths = {shot.name: shot.duration for shot in session.timeline.shots}
    arranging.move(session, session.shot, 1)
    moved = load(session.project.path).shots
    assert [shot.name for shot in moved] == ["b", "a"]
    assert {shot.name: shot.duration for shot in moved} == pytest.approx(lengths)


def test_a_shot_with_an_anchor_can_move_past_its_alias_or_go(open_session):
    session = open_session(HEAD + "  - {look: &dim {exposure: 0.5}, scale: 2}\n  - {look: *dim}\n")
    for edit, scales in (lambda *a: arranging.move(*a, 1), [1, 2]), (arranging.delete, [1]):
        edit(session, session.timeline.shots[0])
        scenes = [
            load(session.project.path).at(shot.start).scene for shot in session.timeline.shots
        ]
        assert [(s.look["exposure"], s.layers[0].placement["scale"]) for s in scenes] == [
            (0.5, n) for n in scales
        ]
        session.undo()


@pytest.mark.parametrize(
    "shot",
    [
        """  - name: b  # named
    transition: wipe
    params: {radius: {keys: [{at: 0, value: 1}, {at: 75%, value: 2}]}}
    camera: {orbit: {speed: 10 + progress}}
    overlays: [{scroller: Hello}, {title: Hi, from: 1, to: 3 bars}]
""",
        """  - scene: x
    scale: {keys: [{at: 1 beat, value: 1}, {at: 100%, value: 2}]}
    overlays: [{title: Early, to: 1}, {title: Late, from: 3 bars}, {title: Both, from: 1, to: 7}]
""",
    ],
    ids=["plain", "scene"],
)
def test_a_split_leaves_every_frame_as_it_was(open_session, shot):
    top = "overlays: [{text: Over, from: 9, to: %s}]\n" % ("b" if "name" in shot else "x")
    session = open_session(
        f"{top}scenes:\n  x: {{position: [t, 0, 0]}}\n{HEAD}  - {{}}\n{shot}  - {{}}\n"
    )

    def frames(timeline):
        text = json.dumps(
            [describe(timeline, 8.25 + n) | {"shot": 0, "scene": 0} for n in range(9)]
        )
        return json.loads(text, parse_float=lambda number: round(float(number), 4))

    before = frames(session.timeline)
    arranging.split(session, session.timeline.shots[1], 11.0)
    after = load(session.project.path)
    assert [each.start for each in after.shots] == [0, 8, 11, 16]
    assert frames(after) == before


def test_unwritten_changes_stop_a_deletion_and_outlast_a_split(open_session):
    session = open_session(DEMO)
    session.change(("scale",), Constant(2.0))
    with pytest.raises(MarchlineError, match="unwritten"):
        arranging.delete(session, session.shot)
    arranging.split(session, session.shot, 1.0)
    assert [len(session.changes.of(each)) for each in session.timeline.shots] == [1, 1, 0, 0]


def add(session, kind, name):
    (found,) = (each for each in adding.additions(session) if each[:2] == (kind, name))
    adding.add(session, found)


def test_everything_can_be_added_and_removed(open_session):
    session = open_session(HEAD.replace("4 bars}", "4 bars, post: [bloom]}") + "  - {}\n")
    add(session, "shot", "hybrid")
    session.change(("scale",), Constant(2.0))
    for kind, name in [
        *[("formula", "rotate"), ("layer", "ball.glsl"), ("filter", "grain")],
        *[("light", "point light"), ("transition", "wipe"), ("overlay", "title")],
    ]:
        add(session, kind, name)
    assert [*session.changes.of(session.shot)] == [("layers", 0, "scale")]

    def contents(shot):
        names = [layer.effect.name for layer in shot.layers] + [each.name for each in shot.filters]
        return names, len(shot.lights), bool(shot.entrance), len(shot.captions)

    first, second = load(session.project.path).shots
    assert contents(first) == (["ball", "bloom"], 1, False, 0)
    assert contents(second) == (["hybrid", "ball", "bloom", "grain"], 1, True, 1)
    words = " ".join(session.project.path.read_text().split())
    assert "formulas: - box_fold - sphere_fold - scale_add - rotate" in words
    adding.move_up(session, ("post", 1))
    for item in ("layers", 1), ("post", 0), ("look", "lights", 0), ("transition",), ("overlays", 0):
        adding.remove(session, item)
    assert contents(load(session.project.path).shots[1]) == (["hybrid", "bloom"], 0, False, 0)
