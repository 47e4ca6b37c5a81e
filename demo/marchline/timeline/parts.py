"""Reads `midi` and `stems`, which give a timeline its parts and can give it its beat grid."""

import itertools
from collections import Counter

import numpy as np

from marchline.audio import Music, open_music
from marchline.audio.midi import Midi, read_midi
from marchline.audio.parts import Parts
from marchline.errors import MarchlineError
from marchline.part import SILENT, Part
from marchline.timeline.document import Node
from marchline.timeline.reader import Fields, Reader, required
from marchline.timeline.score import read_tempo
from marchline.timeline.timing import Pace, Span, Tempo

MIDI_KEYS = ("file", "offset")
MAX_STEMS = 64


class _AnyPart(Parts):
    """Stands in where a file cannot be read, so that its parts are not blamed too."""

    def __contains__(self, name: str) -> bool:
        return True

    def __getitem__(self, name: str) -> Part:
        return SILENT


def read_parts(reader: Reader, fields: Fields, music: Music | None) -> tuple[Parts, Tempo | None]:
    """The parts and the beat grid."""
    node = fields["midi"] if "midi" in fields and fields["midi"].value is not None else None
    tempo = read_tempo(reader, fields, has_midi=node is not None)
    midi, offset, stems = None, 0.0, {}
    mistakes = len(reader.mistakes)
    with reader.mistakes:
        stems = _read_stems(reader, fields.get("stems"))
    with reader.mistakes:
        if node:
            midi, offset = _read_midi(reader, node, fields)
    if midi:
        tempo = Tempo(tempo.paces if tempo else _paces(midi, offset), _markers(midi, offset))
    elif node:
        tempo = tempo or Tempo((Pace(0.0, 0.0, 0.0, 120.0, 4.0),))
    has_lost_music = not music and "music" in fields and fields["music"].value is not None
    if len(reader.mistakes) > mistakes or has_lost_music:
        return _AnyPart(), tempo
    return Parts(midi, offset, stems, music), tempo


def _read_stems(reader: Reader, node: Node | None) -> dict[str, Music]:
    if node is None or node.value is None:
        return {}
    if not isinstance(node.value, dict):
        raise node.mismatch("a mapping of names to sound files, such as {voice: voice.flac}")
    if len(node.value) > MAX_STEMS:
        raise MarchlineError(f"A timeline can have {MAX_STEMS} stems at most.", node.position)
    stems = {}
    for name, file in node.value.items():
        with reader.mistakes:
            stems[name] = open_music(reader.path(file), file.position)
    return stems


def _read_midi(reader: Reader, node: Node, top: Fields) -> tuple[Midi, float]:
    """The file, and the time in the music at which it starts."""
    is_name = isinstance(node.value, str)
    fields = {"file": node} if is_name else reader.fields(node, MIDI_KEYS, "midi")
    if "offset" in fields and "offset" in top and "bpm" not in top:
        message = 'Without "bpm", beat 0 is the start of the MIDI file. Give one "offset", not two.'
        raise MarchlineError(message, top["offset"].position)
    offset = fields.get("offset") or top.get("offset")
    file = required(fields, "file", "midi", node)
    seconds = Span(0.0, None, None).time(offset) if offset else 0.0
    return read_midi(reader.path(file), file.position), seconds


def _paces(midi: Midi, offset: float) -> tuple[Pace, ...]:
    """A signature starts a bar, and its lower number is the beat: 6/8 has six beats in a bar."""
    meters = {start: (upper, lower / 4) for start, upper, lower in midi.signatures.tolist()}
    for (start, (beats, density)), (end, _) in itertools.pairwise(list(meters.items())):
        bars, left = divmod(round((end - start) * density, 9), beats)
        if left:  # the bar before is cut short, as an upbeat is
            meters[start + bars * beats / density] = left, density
    times, starts, quarters = midi.tempos.T
    changes = np.union1d(starts, list(meters))
    pace = starts.searchsorted(changes, "right") - 1
    meter = np.searchsorted(sorted(meters), changes, "right") - 1
    beats_per_bar, density = np.array([meters[start] for start in sorted(meters)])[meter].T
    seconds = offset + times[pace] + (changes - starts[pace]) * quarters[pace]
    steps = np.diff(changes) * density[:-1]
    beat, bar = (np.append(0.0, np.cumsum(step)) for step in (steps, steps / beats_per_bar[:-1]))
    columns = seconds, beat, bar, 60 / quarters[pace] * density, beats_per_bar
    return tuple(itertools.starmap(Pace, np.column_stack(columns).tolist()))


def _markers(midi: Midi, offset: float) -> dict[str, float]:
    """Repeats are numbered, as those of shots are."""
    markers, counts = {}, Counter[str]()
    for name, seconds in zip(midi.marker_names.tolist(), midi.marker_times.tolist(), strict=True):
        counts[name] += 1
        markers[f"{name}_{counts[name]}" if counts[name] > 1 else name] = seconds + offset
    return markers
