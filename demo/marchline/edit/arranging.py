"""Edits to the list of shots and to lengths of time. Each is written at once."""

import itertools

from marchline.edit.session import Session
from marchline.edit.snapshot import Scope, Snapshot, levels
from marchline.edit.spelling import CLOSE, spelt_time
from marchline.edit.text.data import ABSENT, Data, listed
from marchline.edit.text.document import Document
from marchline.errors import MarchlineError
from marchline.timeline import Shot
from marchline.timeline.moment import KeyPath
from marchline.timeline.overlays import Caption
from marchline.timeline.timing import INSIDE, Span, is_time

DURATION: KeyPath = ("duration",)
SHORTEST = 0.02  # seconds that a drag leaves of anything
OF_THE_CUT = ("name", "duration", "transition")  # the keys that a split leaves out of the scene


def resize(session: Session, shot: Shot, end: float, rolls: bool) -> None:
    """Move a shot's end. The later shots move with it, or with `rolls` the next one gives way."""
    shots, entry = session.timeline.shots, shot.origin.entry
    following = shots[shot.index + 1] if shot is not shots[-1] else None

    def edit(snapshot: Snapshot) -> Document:
        if following and following.origin.entry == entry:
            return _with_cut_length(snapshot, shot, end)
        own = {DURATION: _duration(snapshot, shot, shot.origin.entry_span[0], end)}
        if not (rolls and following):
            return snapshot.with_values(shot, own, session.scope)
        rest = _duration(snapshot, following, end, following.origin.entry_span[1])
        return snapshot.with_values(shot, own, Scope.SHOT, {("shots", entry + 1, *DURATION): rest})

    session.write(edit, f"the end of {shot.name}")


def shortest(snapshot: Snapshot, shot: Shot) -> float:
    """A shot must hold a transition whose length it gives itself, and its overlays' starts."""
    own = snapshot.document["shots", shot.origin.entry, "transition", "duration"]
    ends = [shot.entrance.end] if shot.entrance and own is not ABSENT else []
    if shot.origin.scene is None:
        ends += [caption.start + SHORTEST for caption in shot.captions if caption.lingers]
    return min(max(ends, default=shot.start + SHORTEST) - shot.start, shot.duration)


def resize_transition(session: Session, shot: Shot, end: float) -> None:
    path, snapshot = ("transition", "duration"), session.snapshot
    span = snapshot.span(shot, path, session.scope)
    values: dict[KeyPath, Data] = {path: spelt_time(span, end, snapshot.written(shot, path))}
    place = snapshot.place(shot, [path], session.scope)
    session.write(
        lambda _: snapshot.with_values(shot, values, session.scope),
        f"the transition's length in {place}",
    )


def retime_overlay(
    session: Session, shot: Shot | None, index: int, start: float, end: float
) -> None:
    """One of a shot's overlays, or with no shot one of the demo's."""
    snapshot, scope = session.snapshot, session.scope
    old: Caption = (shot or session.timeline).captions[index]
    ends = {"from": (old.start, start), "to": (old.end, end)}
    moved: dict[KeyPath, float] = {
        ("overlays", index, k): b for k, (a, b) in ends.items() if abs(a - b) > CLOSE
    }

    def edit(_: Snapshot) -> Document:
        if not shot:
            texts = {path: _demo_time(snapshot, path, time) for path, time in moved.items()}
            return snapshot.document.with_values(texts)
        units = [snapshot.written(shot, ("overlays", index, key)) for key in ends]
        other = next((unit for unit in units if unit and unit != "0"), None)
        texts = {
            path: spelt_time(
                snapshot.span(shot, path, scope), time, snapshot.written(shot, path) or other
            )
            for path, time in moved.items()
        }
        return snapshot.with_values(shot, texts, scope)

    session.write(edit, f"the range of the {old.kind}")


def move(session: Session, shot: Shot, to: int) -> None:
    """Give a shot's entry another index. The playhead goes with it."""
    entry, into = shot.origin.entry, session.playhead.seconds - shot.origin.entry_span[0]
    order = [
        index for index in range(session.timeline.shots[-1].origin.entry + 1) if index != entry
    ]
    order.insert(to, entry)
    is_current = session.shot.origin.entry == entry

    def edit(snapshot: Snapshot) -> Document:
        # A shot that ends at a marker would change its length in another place.
        shifted = range(min(entry, to), max(entry, to) + 1)
        lengths: dict[KeyPath, Data] = {
            ("shots", each.origin.entry, *DURATION): _length(snapshot, each)
            for each in snapshot.timeline.shots
            if each.origin.entry in shifted and not is_time(snapshot.written(each, DURATION))
        }
        document = snapshot.document.with_values(lengths) if lengths else snapshot.document
        return document.reordered("shots", order)

    session.write(edit, f"the new place of {shot.name}")
    show_entry(session, to, into * is_current)


def duplicate(session: Session, shot: Shot) -> None:
    entry = shot.origin.entry

    def edit(snapshot: Snapshot) -> Document:
        own: dict[KeyPath, Data] = {}
        if snapshot.document["shots", entry, "name"] is not ABSENT:
            own["shots", entry + 1, "name"] = _unused(shot.name, snapshot.timeline.names)
        if not is_time(snapshot.written(shot, DURATION)):  # it ends at a marker
            own["shots", entry + 1, "duration"] = _length(snapshot, shot)
        return snapshot.document.duplicated("shots", entry).with_values(own)

    session.write(edit, f"a copy of {shot.name}")
    show_entry(session, entry + 1)


def delete(session: Session, shot: Shot) -> None:
    if session.changes.of(shot):
        raise MarchlineError(f"{shot.name} has unwritten changes. Write or revert them first.")
    if session.timeline.shots[-1].origin.entry == 0:
        raise MarchlineError("A timeline needs at least one shot.")
    gone: dict[KeyPath, Data] = {("shots", shot.origin.entry): ABSENT}
    session.write(lambda s: s.document.with_values(gone), f"the removal of {shot.name}")


def split(session: Session, shot: Shot, seconds: float) -> None:
    """Both halves show one scene, whose clock runs on, so that the picture stays as it was."""
    snapshot, entry = session.snapshot, shot.origin.entry
    first, second = ("shots", entry), ("shots", entry + 1)
    if snapshot.document[*first, "cuts"] is not ABSENT:
        raise MarchlineError('This entry has "cuts" already. Drag them to change their lengths.')
    if not shot.start + SHORTEST < seconds < shot.end - SHORTEST:
        raise MarchlineError("Put the playhead inside a shot to split it.")
    if shot.entrance and seconds < shot.entrance.end - CLOSE:
        raise MarchlineError("A shot cannot be split during its transition.")

    def edit(_: Snapshot) -> Document:
        document = snapshot.document if shot.origin.scene else _as_scene(snapshot, shot)
        own, tempo = document[first], snapshot.timeline.tempo
        halves = Span(shot.start, seconds, tempo), Span(seconds, shot.end, tempo)
        whole = Span(shot.start, shot.end, tempo)
        timed = {key: value for key, value in own.items() if key not in OF_THE_CUT}
        values: dict[KeyPath, Data] = {
            (*half, key): value
            for half, span in zip((first, second), halves, strict=True)
            for key, value in _retimed(timed, whole, span).items()
        }
        values[*first, "duration"] = _duration(snapshot, shot, shot.start, seconds)
        values[*second, "duration"] = _duration(snapshot, shot, seconds, shot.end)
        inherits = any(document[*level, "transition"] is not ABSENT for level in levels(shot)[1:])
        values[*second, "transition"] = "cut" if inherits else ABSENT
        values[*second, "name"] = ABSENT
        for index, _ in enumerate(listed(document[("overlays",)])):
            if document["overlays", index, "to"] == shot.name:  # which stands for the shot's end
                name = _unused(shot.name, snapshot.timeline.names)
                values[*second, "name"] = values["overlays", index, "to"] = name
        return document.duplicated("shots", entry).with_values(values)

    # The unwritten changes are the scene's now, so no match with the old text would find them.
    changes = session.changes.of(shot)
    session.changes.drop(shot, changes)
    try:
        session.write(edit, f"a split of {shot.name}")
    finally:
        for path, change in changes.items():
            session.changes.add(session.timeline.shots[shot.index], path, change)
    show_entry(session, entry + 1)


def show_entry(session: Session, entry: int, into: float = 0.0) -> None:
    shot = next(each for each in session.timeline.shots if each.origin.entry == entry)
    session.playhead.seek(min(shot.start + into, shot.origin.entry_span[1] - INSIDE))


def _duration(snapshot: Snapshot, shot: Shot, start: float, end: float) -> str:
    span = Span(start, None, snapshot.timeline.tempo)
    return spelt_time(span, end, snapshot.written(shot, DURATION))


def _length(snapshot: Snapshot, shot: Shot) -> str:
    start, end = shot.origin.entry_span
    return spelt_time(Span(start, None, snapshot.timeline.tempo), end)


def _with_cut_length(snapshot: Snapshot, shot: Shot, end: float) -> Document:
    """Between two cuts of one entry: the length in `every` that made this one."""
    address = "shots", shot.origin.entry, "every"
    if not (lengths := listed(snapshot.document[address])):
        raise MarchlineError("These cuts are on a part's notes.")
    earlier = snapshot.timeline.shots[: shot.index]
    index = sum(each.origin.entry == shot.origin.entry for each in earlier) % len(lengths)
    text = spelt_time(Span(shot.start, None, snapshot.timeline.tempo), end, lengths[index])
    return snapshot.document.with_values({(*address, index): text})


def _demo_time(snapshot: Snapshot, address: KeyPath, seconds: float) -> str:
    """An end of one of the demo's overlays. One that was given by a shot's name still is."""
    timeline, old = snapshot.timeline, snapshot.document[address]
    old = None if old is ABSENT else old
    name, _, offset = (old or "").partition("+")
    if name.strip().casefold() not in map(str.casefold, timeline.names):
        return spelt_time(Span(0.0, timeline.duration, timeline.tempo), seconds, old)
    is_end = address[-1] == "to"
    shot = timeline.shot_at(seconds - 2 * CLOSE * is_end)
    span = timeline.names[shot.name]
    if abs(seconds - ((span.end or 0.0) if is_end else span.start)) < CLOSE:
        return shot.name
    return f"{shot.name} + {spelt_time(span, seconds, offset.strip())}"


def _as_scene(snapshot: Snapshot, shot: Shot) -> Document:
    """A shot's settings moved under `scenes`, by its name, and an entry that shows them."""
    address, document = ("shots", shot.origin.entry), snapshot.document
    scenes = document[("scenes",)]
    name = _unused(shot.name, scenes if isinstance(scenes, dict) else ())
    own = {key: document[*address, key] for key in OF_THE_CUT}
    own = {key: value for key, value in own.items() if value is not ABSENT}
    entry = {"scene": name} | own
    if entry.get("name") == name:  # a scene's first shot takes its name
        del entry["name"]
    gone: dict[KeyPath, Data] = {("scenes", name, key): ABSENT for key in own}
    return document.moved(address, "scenes", name, entry).with_values(gone)


def _retimed(data: Data, old: Span, new: Span, under: str = "") -> Data:
    """With the times of its keys and overlays counted in another span, to the same moments."""
    if under == "overlays":
        items = [each for each in listed(data) if _overlaps(each, old, new)]
        return [_retimed(each, old, new, "an overlay") for each in items]
    if isinstance(data, list):
        return [_retimed(each, old, new, under) for each in data]
    if not isinstance(data, dict):
        return data
    times = {"keys": ["at"], "an overlay": ["from", "to"]}.get(under, [])
    return {
        key: spelt_time(new, old.seconds(value, None), value)
        if key in times
        else _retimed(value, old, new, key)
        for key, value in data.items()
    }


def _overlaps(overlay: Data, old: Span, new: Span) -> bool:
    start, end = (old.seconds(overlay.get(*end), None) for end in (("from", "0"), ("to", "100%")))
    return start < (new.end or 0.0) - CLOSE and end > new.start + CLOSE


def _unused(name: str, taken: Data) -> str:
    numbered = (f"{name}_{number}" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each not in taken)
