"""MIDI files as a timeline's notes, beat grid and named times."""

import random

import pytest

import marchline
from midis import marker, meta, midi_bytes, name, note, signature, tempo


@pytest.fixture
def play(load, tmp_path):
    """A timeline whose line 1 names a MIDI file of some tracks."""

    def play(*tracks, top="midi: tune.mid", shots="{duration: 600}", data=None, **header):
        (tmp_path / "tune.mid").write_bytes(data or midi_bytes(*tracks, **header))
        return load(f"{top}\ndefaults: {{effect: ball.glsl}}\nshots: [{shots}]")

    return play


def test_notes_and_beats_keep_time_through_hundreds_of_tempo_changes(play):
    dice = random.Random(1)
    bpms = [dice.uniform(40, 240) for _ in range(500)]
    ticks = [seconds for bpm in bpms for seconds in [round(60e6 / bpm) / 1e8] * 37]
    starts = range(0, len(ticks), 50)
    # The tempo need not be in the first track.
    changes = [tempo(37 * index, bpm) for index, bpm in enumerate(bpms)]
    timeline = play([name("Lead"), *(note(tick, 10, 60) for tick in starts)], changes)
    times = [sum(ticks[:tick]) for tick in starts]
    assert timeline.parts["Lead"].onsets == pytest.approx(times, abs=1e-9)
    assert [timeline.tempo.beat_at(t) for t in times] == pytest.approx([n / 100 for n in starts])


def test_signatures_give_the_bars_and_one_may_cut_a_bar_short(play):
    timeline = play([signature(0, 4, 4), signature(100, 3, 4), signature(700, 6, 8)])
    bars = [timeline.seconds(f"{bar} bars") for bar in range(6)]
    assert bars == pytest.approx([0, 0.5, 2, 3.5, 5, 6.5])
    assert timeline.seconds("3 bars + 1 beat") == pytest.approx(3.75)  # an eighth note


def test_smpte_time_ignores_the_tempo(play):
    timeline = play([tempo(0, 60), note(1500, 10, 60)], division=-25 * 256 + 40)
    assert (timeline.parts["track 1"].onsets[0], timeline.tempo.beat_at(1.5)) == pytest.approx(
        (1.5, 1.5)
    )


@pytest.mark.parametrize(
    ("top", "onset", "beat_1"),
    [
        ("midi: {file: tune.mid, offset: 250 ms}", 0.75, 0.75),
        ("midi: {file: tune.mid, offset: -0.25}", 0.25, 0.25),
        ("midi: tune.mid\noffset: 0.25", 0.75, 0.75),
        ("midi: tune.mid\nbpm: 60", 0.5, 1),
        ("midi: {file: tune.mid, offset: 2}\nbpm: 60\noffset: 0.25", 2.5, 1.25),
    ],
)
def test_the_offset_moves_everything_and_bpm_only_the_grid(play, top, onset, beat_1):
    timeline = play([note(100, 10, 60), marker(100, "go")], top=top)
    assert timeline.parts["track 1"].onsets[0] == timeline.seconds("go") == onset
    assert timeline.seconds("1 beat") == beat_1


def test_markers_are_times_anywhere(play, refusal):
    marks = [marker(400, "Pre-chorus"), marker(800, "drop"), marker(1600, "drop")]
    look = "{exposure: {keys: [{at: drop - 1 bar, value: 0}, {at: drop, value: 1}]}}"
    timeline = play(
        marks,
        top="midi: tune.mid\noverlays: [{title: Hi, from: drop, to: drop_2 - 1, fade: 0}]",
        shots=f"{{duration: until pre-chorus - 1}}, {{duration: drop_2, look: {look}}}",
    )
    assert [shot.end for shot in timeline.shots] == [1, 8]
    assert timeline.at(3.5).scene.look["exposure"] == 0.75
    assert [timeline.at(t).overlays[0].opacity for t in (3.9, 4, 7)] == [0, 1, 0]
    assert timeline.seconds("DROP + 1 beat") == 4.5
    assert 'Did you mean "drop"?' in refusal(timeline.seconds, "dorp")
    assert 'Did you mean "drop"?' in refusal(lambda: play(marks, shots="{duration: until dorp}"))


def test_the_habits_of_real_files(play):
    unknown_event, impossible_key = meta(50, 0x60, b"?"), meta(60, 0x59, [99, 9])
    timeline = play(
        [name("Piano\0"), note(0, 10, 60), unknown_event, impossible_key, note(100, 10, 61)],
        [name("Piano"), note(200, 10, 62)],
        [note(300, 10, 63, channel=3), note(300, 10, 36, channel=10)[:1]],
        [name("Fl\xf6te".encode("latin-1")), note(110, 90, 64), note(0, 110, 64)],
        [name("\u591c"), note(0, 0, 65)[:1], note(100, 100, 66)],
    )
    parts = timeline.parts
    assert parts["piano"].onsets.tolist() == [0, 0.5, 1]
    assert parts["Track 2"].pitches.tolist() == [62]
    assert parts["channel 3"].pitches.tolist() == [63]
    assert parts["Fl\xf6te"].lengths == pytest.approx([0.55, 0.45])  # the end came after the start
    assert parts["\u591c"].lengths.tolist() == [1, 0.5]  # with no end
    assert parts["kick"].lengths.tolist() == [0]


@pytest.mark.parametrize(
    ("part", "pitches"),
    [
        ("kick", [35, 36]),
        ("Open Hi-Hat", [46]),
        ("hihat", [42, 46]),
        ("cowbell", [56]),
        ("Drums:C2", [36]),
        ("drums: f#2", [42]),
        ("Drums:Bb2", [46]),
        ("Drums:35", [35]),
        ("Drums:hat", [42, 46]),
        ("snare", [70]),
    ],
)
def test_the_names_of_notes_and_drums(play, part, pitches):
    kit = [note(0, 10, pitch, channel=10) for pitch in (35, 36, 38, 42, 46, 56)]
    timeline = play([name("Drums"), *kit], [name("Snare"), note(0, 10, 70)], [note(0, 10, 36)])
    assert timeline.parts[part].pitches.tolist() == pitches


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"OggS" * 9, "it is not a Standard MIDI File"),
        (midi_bytes([note(0, 1, 60)])[:-6], "it is cut short"),
        (midi_bytes([[(0, b"\xf4")]]), "it is damaged"),
        (midi_bytes([note(0, 1, 60)], division=0), "no length to a tick"),
        (midi_bytes(*[[]] * 1001), "more than 1,000 tracks"),
        (b"MThd" + bytes(5 * 2**20), "larger than 4 MB"),
    ],
    ids=range(6),
)
def test_a_broken_or_huge_file_is_one_message_at_its_line(play, refusal, data, cause):
    shots = '{duration: 1 bar, scale: 1 + hit("Lead")}'
    (said,) = refusal(lambda: play(data=data, shots=shots)).splitlines()
    assert said.startswith("demo.yaml:1:7: ")
    assert cause in said


@pytest.mark.parametrize("wrapper", [b"", b"RIFF\0\0\0\0RMIDdata\0\0\0\0", bytes(128)], ids=len)
def test_wrappers_and_a_makers_own_chunks_are_skipped(play, wrapper):
    data = midi_bytes([name("Lead"), note(100, 10, 60)])
    timeline = play(data=wrapper + data[:14] + b"XFIH\0\0\0\4MTrk" + data[14:])
    assert timeline.parts["Lead"].onsets == pytest.approx([0.5])


def test_a_damaged_file_never_crashes(play):
    events = [name("A"), tempo(5, 90), signature(7, 7, 8), marker(9, "m"), note(3, 200, 60)]
    good, dice, read = midi_bytes(events, [note(0, 9, 36, channel=10)]), random.Random(2), 0
    for _ in range(60):
        data = bytearray(good)
        data[dice.randrange(8, len(data))] = dice.choice([0, 1, 127, 128, 255, dice.randrange(256)])
        try:
            timeline = play(data=bytes(data))
        except marchline.MarchlineError:
            continue
        read += len(list(timeline.parts.listing())) and timeline.at(1).scene.clock.beat > 0
    assert read > 10


@pytest.mark.parametrize("odd", [meta(0, 0x54, b"\x60\0\0\0\x80"), meta(0, 0x20, b"")])
def test_an_odd_event_that_does_not_matter_is_passed_over(play, odd):
    timeline = play([name("Lead"), odd, note(100, 10, 60)])
    assert timeline.parts["Lead"].onsets == pytest.approx([0.5])
