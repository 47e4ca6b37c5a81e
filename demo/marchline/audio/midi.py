"""A Standard MIDI File as tables of notes, controllers, tempo changes and markers."""

import bisect
import contextlib
import functools
import hashlib
import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marchline.cache import cached
from marchline.errors import MarchlineError, Position
from marchline.files import read_file
from marchline.part import BEND, Floats

VERSION = 1  # of what is cached: raise it with any change to the tables
MAX_BYTES = 4 * 2**20  # about half a million notes
MAX_TRACKS = 1000
MAX_NAME = 100  # characters
MAX_WRAPPER = 256  # bytes before the header
DRUM_CHANNEL = 10
ALL_NOTES_OFF = (120, 123)  # controllers


@dataclass(frozen=True)
class Midi:
    """Times are seconds from the file's start. Tracks and channels count from 1."""

    notes: Floats  # track, channel, onset, length, pitch, velocity
    controls: Floats  # track, channel, number, time, value
    tempos: Floats  # time, quarter notes so far, seconds a quarter note from here on
    signatures: Floats  # quarter notes so far, upper number, lower number
    track_names: NDArray[np.str_]
    marker_names: NDArray[np.str_]
    marker_times: Floats


def read_midi(path: Path, named_at: Position | None = None) -> Midi:
    """Cached on disk, since parsing 100,000 notes takes seconds and the editor loads often."""
    data = read_file(path, MAX_BYTES, named_at)

    def make(target: Path) -> None:
        try:
            np.savez(target, **vars(_tabulate(_parse(data))))
        except MarchlineError as error:
            message = f"Cannot read the MIDI file {path}: {error.message}."
            raise MarchlineError(message, named_at) from None

    with np.load(
        cached("midi", f"{hashlib.sha256(data).hexdigest()}-{VERSION}", ".npz", make)
    ) as z:
        return Midi(**z)


@functools.cache
def _mido() -> Any:
    """mido refuses a file for an odd meta event, and drops the delay of an unknown one."""
    import mido
    from mido.midifiles import meta

    class Unread(meta.MetaSpec):  # type: ignore[misc]
        attributes = defaults = ()

        def decode(self, message: Any, data: list[int]) -> None:
            pass

    def lenient(name: str) -> Any:
        spec = getattr(meta, f"MetaSpec_{name}")

        def decode(self: Any, message: Any, data: list[int]) -> None:
            with contextlib.suppress(meta.KeySignatureError, IndexError, KeyError, ValueError):
                spec.decode(self, message, data)

        return type(name, (spec,), {"decode": decode})

    known = {spec.type_byte for name, spec in vars(meta).items() if name.startswith("MetaSpec_")}
    for byte in set(range(256)) - known:
        meta.add_meta_spec(type(f"unread_{byte}", (Unread,), {"type_byte": byte}))
    for name in ("key_signature", "smpte_offset", "channel_prefix", "time_signature"):
        meta.add_meta_spec(lenient(name))
    return mido


def _standard_chunks(data: bytes) -> Iterator[bytes]:
    """Without a RIFF or MacBinary wrapper, and the makers' own chunks that a reader must skip."""
    start = data.find(b"MThd", 0, MAX_WRAPPER)
    if start < 0:
        raise MarchlineError("it is not a Standard MIDI File. Export one, of type 0 or 1")
    while start < len(data):
        end = start + 8 + int.from_bytes(data[start + 4 : start + 8])
        if data.startswith((b"MThd", b"MTrk"), start):
            yield data[start:end]
        start = end


def _parse(data: bytes) -> Any:
    data = b"".join(_standard_chunks(data))
    try:
        file = _mido().MidiFile(file=io.BytesIO(data), clip=True)
    except EOFError:
        raise MarchlineError("it is cut short") from None
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise MarchlineError(f"it is damaged ({error})") from None
    if len(file.tracks) > MAX_TRACKS:
        raise MarchlineError(f"it has more than {MAX_TRACKS:,} tracks")
    if file.type == 2 and len(file.tracks) > 1:
        raise MarchlineError("it is of type 2, whose tracks are separate pieces. Export type 1")
    return file


def _tabulate(file: Any) -> Midi:
    notes, controls, names = [], [], []
    metas: dict[str, list[tuple[int, Any]]] = defaultdict(list)
    for number, track in enumerate(file.tracks, 1):
        tick, events, name = 0, [], ""
        for message in track:
            if (tick := tick + message.time) > 2**53:
                raise MarchlineError("it is damaged (an event is impossibly late)")
            events.append((tick, message))
            if message.type == "control_change":
                value = message.value / 127
                controls.append((number, message.channel + 1, message.control, tick, value))
            elif message.type == "pitchwheel":
                controls.append((number, message.channel + 1, BEND, tick, message.pitch / 8192))
            elif message.type == "track_name":
                name = name or _text(message.name)
            elif message.is_meta:
                metas[message.type].append((tick, message))
        notes += [(number, *note) for note in _paired(events)]
        names.append(name)

    def last_at_each_tick(kind: str) -> list[tuple[int, Any]]:
        return sorted(dict(metas[kind]).items())

    paces = {0: 0.5} | {t: m.tempo / 1e6 for t, m in last_at_each_tick("set_tempo") if m.tempo}
    ticks, quarter = np.array(list(paces.items())).T
    per_tick = _seconds_a_tick(file.ticks_per_beat, quarter)

    def summed(rate: Floats, at: Any) -> Floats:
        """The sum of something that each tick adds, from the start of the file."""
        sums = np.append(0.0, np.cumsum(np.diff(ticks) * rate[:-1]))
        index = ticks.searchsorted(at, "right") - 1
        return sums[index] + (at - ticks[index]) * rate[index]

    note_table, control_table = _table(notes, 6), _table(controls, 5)
    note_table[:, 2:4] = summed(per_tick, note_table[:, 2:4])
    note_table[:, 3] -= note_table[:, 2]
    control_table[:, 3] = summed(per_tick, control_table[:, 3])
    meters = {0: (4, 4)} | {
        tick: (message.numerator, message.denominator)
        for tick, message in last_at_each_tick("time_signature")
        if message.numerator and message.denominator <= 128
    }
    marks = [(tick, _text(message.text)) for tick, message in metas["marker"] + metas["cue_marker"]]
    marks = sorted(mark for mark in marks if mark[1])
    return Midi(
        note_table,
        control_table[np.argsort(control_table[:, 3], kind="stable")],
        np.column_stack([summed(per_tick, ticks), summed(per_tick / quarter, ticks), quarter]),
        np.column_stack([summed(per_tick / quarter, list(meters)), list(meters.values())]),
        np.array(names, str),
        np.array([name for _, name in marks], str),
        summed(per_tick, np.array([tick for tick, _ in marks])),
    )


def _paired(events: list[tuple[int, Any]]) -> list[list[float]]:
    """Channel, first tick, last tick, pitch and velocity."""
    notes: list[list[float]] = []
    sounding: dict[int, dict[int, list[list[float]]]] = defaultdict(lambda: defaultdict(list))
    for tick, message in events:
        ended = []
        if message.type == "note_on" and message.velocity:
            # If no end comes, a drum has no length and any other note lasts as long as its track.
            channel = message.channel + 1
            end = tick if channel == DRUM_CHANNEL else events[-1][0]
            notes.append([channel, tick, end, message.note, message.velocity / 127])
            sounding[message.channel][message.note].append(notes[-1])
        elif message.type in ("note_on", "note_off"):
            # A repeated note may be written before the end of the one that it follows.
            begun = sounding[message.channel][message.note]
            ended = begun[: bisect.bisect_left(begun, tick, key=itemgetter(1)) or 1]
            del begun[: len(ended)]
        elif message.type == "control_change" and message.control in ALL_NOTES_OFF:
            ended = [note for each in sounding.pop(message.channel, {}).values() for note in each]
        for note in ended:
            note[2] = tick
    return notes


def _seconds_a_tick(division: int, quarter: Floats) -> Floats:
    """A negative division is SMPTE time: minus the frames a second, then the ticks a frame."""
    if division > 0:
        return quarter / division
    frames, ticks = -(division >> 8), division & 255
    if not ticks:
        raise MarchlineError("it is damaged (its header gives no length to a tick)")
    return np.full_like(quarter, 1 / ((30 / 1.001 if frames == 29 else frames) * ticks))


def _table(rows: list[Any], columns: int) -> Floats:
    return np.array(rows, float).reshape(-1, columns)


def _text(raw: str) -> str:
    """mido gives each byte as one character."""
    text = raw.encode("latin-1").decode("utf-8", "replace")
    return " ".join("".join(c if c.isprintable() else " " for c in text[:MAX_NAME]).split())
