import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marchline.timeline.timing import Pace, Tempo


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        *{"16": 16, "16s": 16, "0:30": 30, "1:30.5": 90.5, "1:00:00": 3600, "010": 10}.items(),
        *{".5": 0.5, "1e-3": 0.001, "250 ms": 0.25, "2 min": 120, "3 beats": 1.5}.items(),
        *{"2 Bars": 4, "1 bar": 2, "1/2 beat": 0.25, "1 bar 2 beats": 3}.items(),
        ("4 bars - 1 beat", 7.5),
    ],
)
def test_durations_mean_what_was_written(load, text, seconds):
    timeline = load(f"bpm: 120\nshots:\n- effect: ball.glsl\n  duration: {text}")
    assert timeline.duration == pytest.approx(seconds)


def test_the_first_shot_absorbs_the_lead_in(load):
    timeline = load("""
        bpm: 60
        offset: 0.3
        signature: 3/4
        defaults: {effect: ball.glsl, duration: 2 bars}
        shots: [{}, {}]
    """)
    assert [shot.end for shot in timeline.shots] == pytest.approx([6.3, 12.3])
    assert timeline.at(6.3).scene.clock.beat == 6
    assert timeline.seconds("1 bar") == pytest.approx(3.3)


def test_bars_follow_changes_of_tempo_and_signature(load):
    timeline = load("""
        bpm: 120
        tempo_changes: [{at: 1 bar, bpm: 60}, {at: 3 bars, signature: 7/8}]
        defaults: {effect: ball.glsl, duration: 2 bars}
        shots:
          - {}
          - params: {radius: {keys: [{at: 0, value: 0}, {at: 1 bar, value: 1}]}}
    """)
    assert [shot.end for shot in timeline.shots] == [2 + 4, 6 + 4 + 7]
    assert timeline.at(8).scene.layers[0].effect.values["radius"] == 0.5


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.tuples(st.floats(0.1, 50), st.floats(20, 300), st.integers(1, 9)), max_size=5),
    st.floats(-5, 300),
)
def test_beats_bars_and_seconds_convert_both_ways(changes, seconds):
    tempo = Tempo((Pace(0.2, 0, 0, 100, 4),))
    for later, bpm, beats in changes:
        tempo = tempo.changed(tempo.paces[-1].seconds + later, bpm, beats)
    bar = tempo.bar_of(tempo.beat_at(seconds))
    assert tempo.seconds_at(tempo.beat_of(bar)) == pytest.approx(seconds, abs=1e-9)


@pytest.mark.parametrize(("duration", "fps", "frames"), [("0.1", 30, 3), ("1 beat", 60, 25)])
def test_rounding_moves_no_cut(load, duration, fps, frames):
    shots = "- {}\n" * 300
    timeline = load(
        f"bpm: 144\ndefaults: {{effect: ball.glsl, duration: {duration}}}\nshots:\n{shots}"
    )
    for index in range(1, 300):
        scene = timeline.at(index * frames / fps).scene
        assert (scene.shot, scene.clock.t) == (index, pytest.approx(0, abs=1e-9))
        assert timeline.shot_at(timeline.shots[index].start - 1e-6).index == index - 1


def test_a_command_takes_any_spelling_or_a_name(load, refusal):
    timeline = load("""
        bpm: 120
        defaults: {effect: ball.glsl, duration: 4}
        shots: [{}, {name: The drop}, {}]
    """)
    assert [shot.name for shot in timeline.shots] == ["ball", "The drop", "ball_2"]
    texts = ["0:03", "2 BARS", "50%", "the drop", "The drop + 1 bar"]
    assert [timeline.seconds(text) for text in texts] == [3, 4, 6, 4, 6]
    assert timeline.seconds("The drop", end=True) == 8
    assert 'Did you mean "The drop"?' in refusal(timeline.seconds, "The drip")
    assert "before the demo" in refusal(timeline.seconds, "-1")


def test_times_outside_the_demo_are_held_at_its_ends(shot):
    timeline = shot()
    assert (timeline.at(-3).time, timeline.at(99).time) == (0, 8)
