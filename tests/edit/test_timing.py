"""Snapping, keys, and how times are written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marchline.edit.adjustment import Adjustment
from marchline.edit.keys import WHOLE, KeyEdit, KeyId, edited_curve
from marchline.edit.snapping import Snap
from marchline.edit.spelling import spelt_time
from marchline.edit.tuning import edit_keys, remove_keys, write_keys
from marchline.timeline import load
from marchline.timeline.curves import Constant
from marchline.timeline.easing import Bezier
from marchline.timeline.timing import Pace, Span, Tempo
from sounds import tone, write_wav

HEAD = "bpm: 120\ndefaults: {effect: ball.glsl, duration: 4 bars}\nshots:\n"
RADIUS = "params", "radius"
STEADY = Tempo((Pace(0.0, 0.0, 0.0, 120.0, 4.0),), {"drop": 14.0, "end": 18.0})
UNITS = {
    "3": "2.5",
    "3s": "2.5s",
    "250 ms": "2500 ms",
    "0:03": "0:02.5",
    "1 beat": "5 beats",
    "2 Bars": "1.25 bars",
    "1/2 bar": "5/4 bars",
    "50%": "31.25%",
    "100% - 2s": "100% - 5.5s",
    "1 bar 2 beats": "1 bar + 1 beat",
    "0": "5 beats",
    "until drop": "until drop - 3 beats",
    "drop + 1s": "drop - 1.5s",
}


@pytest.mark.parametrize("like", UNITS)
def test_a_time_keeps_its_unit(like):
    assert spelt_time(Span(10.0, 18.0, STEADY), 12.5, like) == UNITS[like]


def test_triplets_and_markers_are_written_exactly():
    span = Span(10.0, 18.0, STEADY)
    assert spelt_time(span, 10 + 2 / 3, "1 beat") == "4/3 beats"
    assert spelt_time(span, 18.0, "until drop") == "until end"


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from([*UNITS]), st.sampled_from([0.0, 3.1]), st.floats(0.5, 200))
def test_a_written_time_is_the_one_that_was_meant(like, start, seconds):
    tempo = Tempo((Pace(0.31, 0.0, 0.0, 97.0, 4.0),), STEADY.markers).changed(9.0, 141.0, 7.0)
    span = Span(start, 20.0, tempo)
    assert span.seconds(spelt_time(span, seconds, like), None) == pytest.approx(seconds, abs=1e-4)


@pytest.mark.parametrize(
    ("snap", "per_point", "expected"),
    [
        (Snap(), 0.3, 4),  # every second bar
        (Snap(), 0.1, 2),
        (Snap(), 0.04, 2.5),
        (Snap(), 0.02, 2.75),
        (Snap(), 0.01, 2.625),
        (Snap(), 0.002, 2 + 2 / 3),
        (Snap(triplets=True), 0.01, 2 + 2 / 3),
        (Snap(is_on=False), 0.02, 2.66),
    ],
)
def test_snapping_follows_the_zoom(open_session, snap, per_point, expected):
    timeline = open_session(HEAD + "  - {}\n").timeline
    assert snap.time(timeline, 2.6612, per_point) == pytest.approx(expected)


def test_snapping_to_a_parts_notes(open_session, tmp_path):
    burst = tone(440, 1.5)
    burst[: round(0.83 / 1.5 * len(burst))] = 0
    write_wav(tmp_path / "voice.wav", burst)
    timeline = open_session(
        f"stems: {{voice: voice.wav}}\n{HEAD}  - scale: 1 + hit('voice')\n"
    ).timeline
    assert Snap(part="voice").time(timeline, 0.99, 0.01) == pytest.approx(0.83, abs=0.02)
    assert Snap(part="voice").time(timeline, 3.01, 0.01) == 3  # far from any note


def test_k_keys_on_a_quarter_beat_and_replaces_only_the_key_under_the_playhead(open_session):
    session = open_session(HEAD + "  - params:\n      radius: 0.5  # small\n")
    for seconds, value in (1.4, 1.5), (4.01, 2.0), (4.0, 1.9), (4.05, 1.8):
        session.playhead.seek(seconds)
        session.change(RADIUS, Constant(value))
        write_keys(session)
    keys = [
        "0, value: 0.5",
        "2.75 beats, value: 1.5",
        "8 beats, value: 1.9",
        "8.1 beats, value: 1.8",
    ]
    text = f"{HEAD}  - params:\n      radius:  # small\n        keys:\n"
    assert session.project.path.read_text() == text + "".join(
        f"          - {{at: {k}}}\n" for k in keys
    )
    remove_keys(session)
    assert "8.1" not in session.project.path.read_text()


def test_dragged_keys_are_written_as_they_were_shown(open_session):
    keys = "[{at: 0, value: 1}, {at: 1 bar, value: 1 + t}, {at: 50%, value: 3}, {at: 6s, value: 2}]"
    session = open_session(f"{HEAD}  - params: {{radius: {{keys: {keys}}}}}  # grows\n")
    session.selected = RADIUS
    edits = {
        KeyId(WHOLE, 0): KeyEdit(ease=Bezier(0.2, 0, 0.5, 1)),
        KeyId(WHOLE, 1): KeyEdit(5.0, Adjustment(0.5)),
        KeyId(WHOLE, 3): KeyEdit(7.25),
    }
    shown = [session.value(edited_curve(session.setting, edits), n / 2) for n in range(16)]
    edit_keys(session, edits)
    assert (
        "[{at: 0, value: 1, ease: [0.2, 0, 0.5, 1]}, {at: 50%, value: 3},"
        " {at: 2.5 bars, value: 1.5 + t}, {at: 7.25s, value: 2}]}}  # grows"
    ) in session.project.path.read_text()
    timeline = load(session.project.path)
    assert [timeline.at(n / 2).scene.layers[0].effect.values["radius"] for n in range(16)] == shown
