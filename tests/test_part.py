"""Lookups in a part, against a plain search through its notes."""

import math

import numpy as np
import pytest

from marchline import Clock
from marchline.part import NEVER, Part


def clock_of(notes, time):
    part = Part(notes)
    return type("Heard", (Clock,), {"part": lambda self, name: part})(time=time)


@pytest.mark.parametrize("count", [0, 1, 7, 200])
def test_each_pitch_follows_its_own_notes(count):
    random = np.random.default_rng(count)
    notes = [
        (random.integers(-8, 80) / 8 + n * 1e-5, random.random(), random.integers(0, 4), 0.5 + n)
        for n in range(count)
    ]
    pitches = np.array([-3.0, 0, 1, 2, 3, 4, 500])
    for time in random.uniform(-2, 11, 20):
        clock, wanted = clock_of(notes, time), []
        for pitch in pitches:
            own = sorted(note for note in notes if note[2] == pitch)
            past = [note for note in own if note[0] <= time]
            onset, length, _, velocity = past[-1] if past else (time - NEVER, 0, 0, 0)
            until = own[len(past)][0] - time if own[len(past) :] else NEVER
            hit = velocity * math.exp(-3 * (time - onset))
            wanted.append([hit, len(past), time - onset, until, time < onset + length])

        def ask(pitch, clock=clock):
            others = (clock.hits, clock.since, clock.until, clock.held)
            return [clock.hit("", 3, pitch), *(function("", pitch) for function in others)]

        assert np.transpose(ask(pitches)) == pytest.approx(np.array(wanted, float))
        assert [ask(pitch) for pitch in pitches.tolist()] == pytest.approx(np.array(wanted, float))


def test_a_chord_has_its_top_pitch_and_its_loudest_and_longest_note():
    chord = [(1, 0.1, 67, 0.2), (1, 2, 60, 0.3), (1, 0.1, 64, 0.9)]
    clock = clock_of(chord, 1.5)
    assert (clock.pitch(""), clock.hit("", 0), clock.held(""), clock.hits("")) == (67, 0.9, 1, 3)
    assert clock.loudness("") == 0.9
    assert clock_of(chord, 3.15).loudness("") == pytest.approx(0.9 / math.e)


def test_recent_notes_come_newest_first_and_are_padded_with_silence():
    clock = clock_of([(1, 0.5, 60, 0.25), (2, 0.75, 64, 1), (4, 1, 67, 1)], 3)
    assert clock.notes("", 3).tolist() == [[1, 64, 1, 0.75], [2, 60, 0.25, 0.5], [NEVER, 0, 0, 0]]
    assert clock.notes("", 1).tolist() == [[1, 64, 1, 0.75]]
