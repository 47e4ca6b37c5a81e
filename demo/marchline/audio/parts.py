"""The parts that a timeline can name: stems, MIDI's tracks and drums, and drums in the mix."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marchline.audio import drums, onsets
from marchline.audio.analysis import STEPS
from marchline.audio.midi import DRUM_CHANNEL, Midi
from marchline.audio.music import VERSION, Music
from marchline.audio.note_names import DRUM_NOTES, FAMILIES, note_name, note_number
from marchline.cache import cached
from marchline.errors import MarchlineError, Position, did_you_mean
from marchline.part import Floats, Part

DRUM_LENGTH = 0.05  # seconds for which a detected drum counts as held
DRUM_PITCHES = {"kick": 36, "snare": 38, "hat": 42}


class Parts:
    """Each is made when it is first named, since analysing sound takes seconds."""

    def __init__(
        self,
        midi: Midi | None = None,
        offset: float = 0.0,
        stems: Mapping[str, Music] | None = None,
        music: Music | None = None,
    ) -> None:
        self.used: dict[str, Part] = {}  # by the names that the timeline has called them
        self._midi, self._offset, self._music = midi, offset, music
        self.stems = dict(stems or {})
        self._made: dict[str, Part] = {}

    def __getitem__(self, name: str) -> Part:
        if name not in self.used:
            self.used[name] = self._find(name)
        return self.used[name]

    def __contains__(self, name: str) -> bool:
        return self._known(name) is not None

    def find(self, name: str, named_at: Position) -> Part:
        try:
            return self[name]
        except MarchlineError as error:  # a stem that does not decode has its own place
            raise MarchlineError(error.message, error.position or named_at) from None

    def names(self) -> list[str]:
        """Those that `listing` has, without analysing any sound."""
        return [name for name, source, _ in self._sources.values() if source]

    def listing(self) -> Iterator[tuple[str, str, Part]]:
        """The name, source and notes of each part, without other names for the same notes."""
        for key, (name, source, _) in self._sources.items():
            if source:
                yield name, source, self._whole(key)

    @cached_property
    def _sources(self) -> dict[str, tuple[str, str | None, Callable[[], Part]]]:
        """By key: a name, where it is from (None for a second name), and what makes the part."""
        sources: dict[str, tuple[str, str | None, Callable[[], Part]]] = {}
        for name, stem in self.stems.items():
            sources[_key(name)] = name, "stem", partial(_stem_part, stem)
        for name, source, tracks, channel, pitches in _midi_parts(self._midi) if self._midi else ():
            make = partial(self._midi_part, tracks, channel, pitches)
            sources.setdefault(_key(name), (name, source, make))
        for drum in drums.DRUMS if self._music else ():
            sources.setdefault(drum, (drum, "found in the music", partial(self._drum_part, drum)))
        return sources

    def _whole(self, key: str) -> Part:
        if key not in self._made:
            self._made[key] = self._sources[key][2]()
        return self._made[key]

    def _known(self, name: str) -> str | None:
        """MIDI names no encoding, so a letter that was not UTF-8 there matches any letter."""
        keys = _key(name), _key(re.sub(r"[^\0-\x7f]", "\ufffd", name))
        return next((key for key in keys if key in self._sources), None)

    def _find(self, name: str) -> Part:
        if key := self._known(name):
            return self._whole(key)
        track, colon, note = name.rpartition(":")
        if colon and (key := self._known(track)):
            return _some_notes(self._whole(key), track, note.strip())
        names = [known for known, _, _ in self._sources.values()]
        hint = did_you_mean(track or name, names) or " `marchline parts` lists them."
        if not names:
            hint = ' Parts come from "midi", "stems" or "music" at the top of the timeline.'
        raise MarchlineError(f'There is no part "{(track or name)[:100]}".{hint}')

    def _midi_part(self, tracks: list[int], channel: int | None, pitches: tuple[int, ...]) -> Part:
        def chosen(table: Floats) -> Floats:
            is_chosen = table[:, 1] == channel if channel else np.isin(table[:, 0], tracks)
            return table[is_chosen, 2:]

        assert self._midi
        notes, controls = chosen(self._midi.notes), chosen(self._midi.controls)
        notes[:, 0] += self._offset
        controls[:, 1] += self._offset
        by_number = {int(n): controls[controls[:, 0] == n, 1:] for n in np.unique(controls[:, 0])}
        return Part(notes[np.isin(notes[:, 2], pitches)] if pitches else notes, by_number)

    def _drum_part(self, drum: str) -> Part:
        music = self._music
        assert music

        def detect(target: Path) -> None:
            found: dict[str, Any] = drums.detect_drums(music.samples, music.duration)
            np.savez(target, **found)

        key = f"drums-{music.digest}-{VERSION}-{drums.VERSION}"
        with np.load(cached("music", key, ".npz", detect)) as found:
            times, velocities = found[drum].T
        columns = np.broadcast_arrays(times, DRUM_LENGTH, DRUM_PITCHES[drum], velocities)
        return Part(np.column_stack(columns))


def _key(name: str) -> str:
    """Letter case, spaces and dashes make no difference to a name."""
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFC", name)).casefold() or name


def _midi_parts(
    midi: Midi,
) -> Iterator[tuple[str, str | None, list[int], int | None, tuple[int, ...]]]:
    """Each name, its source as listed, and its tracks or else its channel and pitches."""
    plays = np.zeros((len(midi.track_names) + 1, 17), bool)  # by track and channel
    for table in (midi.notes, midi.controls):
        plays[*table[:, :2].astype(int).T] = True
    names = {n: str(name) for n, name in enumerate(midi.track_names, 1) if plays[n].any()}
    namesakes: dict[str, list[int]] = {}
    for track, name in names.items():
        namesakes.setdefault(_key(name), []).append(track)
    for key, same in namesakes.items():
        if key:
            source = f"MIDI track{'s' * (len(same) > 1)} {', '.join(map(str, same))}"
            yield names[same[0]], source, same, None, ()
    for track, name in names.items():
        is_listed = not name or len(namesakes[_key(name)]) > 1
        yield f"track {track}", f"MIDI track {track}" if is_listed else None, [track], None, ()
    for channel in np.flatnonzero(plays.any(axis=0)).tolist():
        listed = f"MIDI channel {channel}" if plays.sum(axis=1).max() > 1 else None
        yield f"channel {channel}", listed, [], channel, ()
    struck = set(midi.notes[midi.notes[:, 1] == DRUM_CHANNEL, 4].astype(int).tolist())
    grouped = {note for family in FAMILIES.values() for note in family}
    for name, pitches in DRUM_NOTES.items():
        if not struck.isdisjoint(pitches):
            is_listed = name in FAMILIES or grouped.isdisjoint(pitches)
            yield name, "MIDI drum" if is_listed else None, [], DRUM_CHANNEL, pitches


def _some_notes(part: Part, track: str, note: str) -> Part:
    number = note_number(note)
    drum = next((notes for name, notes in DRUM_NOTES.items() if _key(name) == _key(note)), ())
    chosen = part.notes[np.isin(part.pitches, drum if number is None else number)]
    if not len(chosen):
        has = ", ".join(f"{note_name(n)} ({n:g})" for n in np.unique(part.pitches)[:24]) or "none"
        hint = did_you_mean(note, DRUM_NOTES) * (not drum) or f" It has {has}. Middle C is C4."
        raise MarchlineError(f'The part "{track}" has no note "{note[:100]}".{hint}')
    return Part(chosen, {number: rows.T for number, rows in part.controls.items()})


def _stem_part(stem: Music) -> Part:
    key = f"notes-{stem.digest}-{VERSION}-{onsets.VERSION}"
    file = cached(
        "music",
        key,
        ".npy",
        lambda to: np.save(to, onsets.detect_notes(stem.samples, stem.duration)),
    )
    return Part(np.load(file), level=partial(_level, stem.analysis.table[:, 0].copy()))


def _level(levels: NDArray[np.float16], seconds: float) -> float:
    step, share = divmod(min(max(seconds * STEPS, 0), len(levels) - 1), 1)
    near = levels[int(step) : int(step) + 2].tolist()
    return near[0] + (near[-1] - near[0]) * share
