"""The arrangement as a MIDI file, for timelines to follow."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import mido

from studio import arrangement as plan
from studio.arrangement import Note
from studio.score import chord_at

TICKS = 4 * 288  # a bar, which the bass divides by nine
DRUM_CHANNEL = 9  # as mido counts


def write(path: Path, bar_seconds: float) -> None:
    kit = {36: plan.KICKS, 38: plan.SNARES, 39: plan.CLAPS, 42: plan.CLOSED_HATS}
    kit |= {45: plan.FILLS, 46: plan.OPEN_HATS, 49: list(plan.CRASHES.items())}
    drums = [Note(bar, key, 1 / 32, force) for key, hits in kit.items() for bar, force in hits]
    instruments = {  # each with its General MIDI program
        "Bass": (38, plan.BASS),
        "Drone": (39, plan.DRONES),
        "Pads": (89, [Note(bar, pitch, 1) for bar, chord in plan.PADS for pitch in chord]),
        "Stabs": (62, [Note(b, p, 1 / 16, f) for b, f in plan.STABS for p in chord_at(b)[1:]]),
        "Arpeggio": (84, plan.ARPEGGIO),
        "Lead": (81, plan.LEAD),
        "Bells": (14, [note._replace(pitch=note.pitch + shift) for note, shift in plan.BELLS]),
    }
    tempo = mido.MetaMessage("set_tempo", tempo=round(bar_seconds / 4 * 1e6))
    markers = [(bar, mido.MetaMessage("marker", text=name)) for bar, name in plan.SECTIONS.items()]
    tracks = [_track("Soundtrack", [(0, tempo), *markers]), _part("Drums", DRUM_CHANNEL, 0, drums)]
    for channel, (name, (program, notes)) in enumerate(instruments.items()):
        tracks.append(_part(name, channel, program, notes))
    mido.MidiFile(ticks_per_beat=TICKS // 4, tracks=tracks).save(path)


def _part(name: str, channel: int, program: int, notes: list[Note]) -> Any:
    def key(note: Note, force: float) -> Any:
        return mido.Message(
            "note_on", channel=channel, note=note.pitch, velocity=round(127 * force)
        )

    choice = mido.Message("program_change", channel=channel, program=program)
    ends = [(note.bar + note.length, key(note, 0)) for note in notes]
    return _track(name, [(0, choice), *ends, *((n.bar, key(n, n.force)) for n in notes)])


def _track(name: str, events: Iterable[tuple[float, Any]]) -> Any:
    track, now = mido.MidiTrack([mido.MetaMessage("track_name", name=name)]), 0
    for tick, message in sorted(((round(b * TICKS), m) for b, m in events), key=lambda e: e[0]):
        track.append(message.copy(time=tick - now))
        now = tick
    return track
