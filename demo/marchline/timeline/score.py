"""Reads what the top of a timeline gives to every shot: tempo, Rocket tracks and variables."""

import keyword
import re
from collections.abc import Mapping
from dataclasses import replace

from marchline.errors import MarchlineError, quoted
from marchline.timeline.curves import Constant
from marchline.timeline.document import Node
from marchline.timeline.moment import CLOCK_NAMES
from marchline.timeline.reader import Fields, Reader, required
from marchline.timeline.rocket import Rocket, Track, read_tracks
from marchline.timeline.timing import INSTANT, Pace, Span, Tempo
from marchline.timeline.values import declare_variable, read_curve, read_number

TEMPO_KEYS = ("bpm", "offset", "signature", "tempo_changes")
CHANGE_KEYS = ("at", "bpm", "signature")
ROCKET_KEYS = ("file", "rows_per_beat", "base")
BPM = (1.0, 1000.0)


def read_tempo(reader: Reader, fields: Fields, has_midi: bool = False) -> Tempo | None:
    """The grid that "bpm" gives. A MIDI file has its own, which does for "offset" and Rocket."""
    if "bpm" not in fields:
        needy = ("signature", "tempo_changes") if has_midi else (*TEMPO_KEYS, "rocket")
        for key in fields.keys() & needy:
            reader.mistakes.add(f'"{key}" needs "bpm" beside it.', fields[key].position)
        return None
    bpm, offset, beats_per_bar = 120.0, 0.0, 4.0  # stand-ins, so that one mistake is one message
    with reader.mistakes:
        bpm = read_number(fields["bpm"], *BPM)
    with reader.mistakes:
        offset = Span(0.0, None, None).time(fields["offset"]) if "offset" in fields else offset
    with reader.mistakes:
        beats_per_bar = _read_signature(fields.get("signature"), beats_per_bar)
    tempo = Tempo((Pace(offset, 0.0, 0.0, bpm, beats_per_bar),))
    for node in fields["tempo_changes"].items() if "tempo_changes" in fields else ():
        with reader.mistakes:
            change, last = reader.fields(node, CHANGE_KEYS, "a tempo change"), tempo.paces[-1]
            seconds = Span(0.0, None, tempo).time(required(change, "at", "A tempo change", node))
            if seconds < last.seconds + INSTANT:
                message = "Tempo changes are out of order: each must come after the one before."
                raise MarchlineError(message, node.position)
            bpm = read_number(change["bpm"], *BPM) if "bpm" in change else last.bpm
            beats_per_bar = _read_signature(change.get("signature"), last.beats_per_bar)
            tempo = tempo.changed(seconds, bpm, beats_per_bar)
    return tempo


def _read_signature(node: Node | None, otherwise: float) -> float:
    if node is None:
        return otherwise
    wanted = "a time signature, such as 3/4"
    if not (match := re.fullmatch(r"([1-9]\d?)(?: */ *(?:1|2|4|8|16|32))?", node.text(wanted))):
        raise node.mismatch(wanted)
    return float(match[1])


class _AnyTrack(dict[str, Track]):
    """Stands in for a project that cannot be read, so that its tracks are not blamed too."""

    def __missing__(self, name: str) -> Track:
        return Track()


def read_rocket(reader: Reader, node: Node, live: Mapping[str, Track] | None) -> Rocket:
    is_name = isinstance(node.value, str)
    fields = {"file": node} if is_name else reader.fields(node, ROCKET_KEYS, "rocket")
    rocket = Rocket(node.position.file, 8.0, _AnyTrack())
    with reader.mistakes:
        if rows := fields.get("rows_per_beat"):
            rocket = replace(rocket, rows_per_beat=read_number(rows, 0.001, 1000))
    with reader.mistakes:
        file = required(fields, "file", "rocket", node)
        if base := fields.get("base"):
            rocket = replace(rocket, base=base.text("the start of the files' names"))
        if live is not None:
            return replace(rocket, path=reader.local_path(file), tracks=live)
        path = reader.path(file)
        return replace(rocket, path=path, tracks=read_tracks(path, rocket.base, file.position))
    return rocket


def read_variables(reader: Reader, node: Node | None, whole: Span) -> None:
    """Add each variable to the reader's score. Each can use those above it."""
    if node is None or node.value is None:
        return
    if not isinstance(node.value, dict) or node.keys is None:
        raise node.mismatch("a mapping of names to values")
    variables, reader.copies = reader.score.variables, 1  # any of them may use i and n
    for name, value in node.value.items():
        if name in CLOCK_NAMES or keyword.iskeyword(name) or not name.isidentifier():
            reader.mistakes.add(
                f"{quoted(name)} cannot name a variable. Use letters, digits and _, and none of"
                " the names that expressions have already.",
                node.keys[name],
            )
            continue
        with reader.mistakes:
            try:
                declared = declare_variable(reader, name, value)
                variables[name] = read_curve(reader, value, declared, whole)
            except MarchlineError as error:
                words = re.findall(r'Unknown name "(\w+)"', error.message)
                unknown = [word for word in words if word in node.value]
                variables[name] = Constant(1.0)
                if unknown:
                    message = f'A variable can use only those above it, and "{unknown[0]}" is not.'
                    raise MarchlineError(message, error.position) from None
                raise
    reader.copies = None
    reader.parsed.clear()  # a variable may have taken the name of a colour or a constant
