"""Writes a shot's changes into the timeline, as constants or as keys, and edits its keys."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from marchline.edit.adjustment import Adjustment
from marchline.edit.keys import SAME_KEY, KeyEdit, KeyId, tracks
from marchline.edit.playhead import FRAME
from marchline.edit.rig import POSITION, TARGET
from marchline.edit.session import Session
from marchline.edit.snapshot import Scope, label
from marchline.edit.spelling import spelt_time
from marchline.edit.writer import Writer
from marchline.errors import MarchlineError
from marchline.timeline import Setting
from marchline.timeline.functions import clamp
from marchline.timeline.moment import KeyPath
from marchline.timeline.timing import INSIDE


def write_constants(session: Session, scope: Scope | None = None) -> None:
    """This shot's changes. An adjustment keeps the value's keys or expression."""
    if not (changes := session.changes.of(session.shot)):
        raise MarchlineError("There is nothing to write. Change a value, or move the camera.")
    writer = Writer(session, session.shot, scope or session.scope)
    values = writer.constants(changes)
    if loss := writer.loss(values, changes):
        session.confirm(values, f"This replaces {loss}. Press Enter again, or K for a key.")
    writer.write(values, _named(changes), changes)


def write_keys(session: Session, is_snapped: bool = True) -> None:
    """This shot's changes. If it has none, a key holds the chosen value as it is now."""
    shot, changes = session.shot, session.changes.of(session.shot)
    settings = session.snapshot.settings(shot)
    if not changes and session.setting and session.value(session.setting) is not None:
        changes = dict.fromkeys(_keyed_together(session.setting.path, settings), Adjustment())
    if not changes:
        raise MarchlineError("There is nothing to key. Choose a value, or move the camera.")
    writer = Writer(session, shot, session.scope)
    time = _key_time(session, [settings[path] for path in changes], is_snapped)
    values = {path: writer.keyed(settings[path], each, time) for path, each in changes.items()}
    if loss := writer.loss(values, changes):
        session.confirm(values, f"This replaces {loss}. Press K again to go ahead.")
    at = spelt_time(session.snapshot.span(shot, next(iter(values)), session.scope), time)
    writer.write(values, f"a key of {_named(changes)} at {at}", changes)
    if not session.playhead.is_playing:
        written = session.snapshot.settings(session.shot)[next(iter(values))].key_times
        time = min(written, key=lambda each: abs(each - time), default=time)  # after rounding
        session.playhead.seek(clamp(time, shot.start, shot.end - INSIDE))
        session.choose(session.selected or next(iter(values)))


def write_all(session: Session) -> None:
    """Every shot's changes, as constants. Stops at one that the author has to decide on."""
    for shot in session.changes.shots:
        writer, changes = Writer(session, shot, session.scope), session.changes.of(shot)
        if loss := writer.loss(writer.constants(changes), changes):
            session.playhead.seek(session.playhead.seconds if shot is session.shot else shot.start)
            raise MarchlineError(f"That would replace {loss}. Press Enter or K here instead.")
    while shots := session.changes.shots:
        writer, changes = Writer(session, shots[0], session.scope), session.changes.of(shots[0])
        writer.write(writer.constants(changes), _named(changes), changes)
    for orphan in session.changes.orphans:
        raise MarchlineError(f"The change to {orphan} has no place in the timeline. R drops it.")


def edit_keys(session: Session, edits: Mapping[KeyId, KeyEdit]) -> None:
    if setting := session.setting:
        writer = Writer(session, session.shot, session.scope)
        what = f"{'a key' if len(edits) == 1 else f'{len(edits)} keys'} of {label(setting.path)}"
        writer.write({setting.path: writer.keys(setting).edited(edits)}, what)


def remove_keys(session: Session, chosen: Collection[KeyId] = ()) -> None:
    """Of the chosen value. If no keys are given, the one at the playhead."""
    writer = Writer(session, session.shot, session.scope)
    settings = session.snapshot.settings(session.shot)
    gone: dict[KeyPath, Collection[KeyId]] = {}
    if session.setting and chosen:
        gone[session.setting.path] = chosen
    elif session.setting and (time := _key_at_playhead(session, [session.setting])) is not None:
        for path in _keyed_together(session.setting.path, settings):
            gone[path] = [
                KeyId(track, number)
                for track, keys in tracks(settings[path].curve).items()
                for number, other in enumerate(keys.times)
                if abs(other - time) < SAME_KEY
            ]
    if not gone:
        raise MarchlineError("No key is selected, and the chosen value has none at the playhead.")
    values = {path: writer.keys(settings[path]).without(ids) for path, ids in gone.items() if ids}
    keys = "keys" if len(chosen) > 1 else "a key"
    writer.write(values, f"the removal of {keys} of {_named(values)}")


def _key_at_playhead(session: Session, settings: list[Setting]) -> float | None:
    now = session.playhead.seconds
    near = (time for each in settings for time in each.key_times if abs(time - now) < FRAME / 2)
    return min(near, key=lambda time: abs(time - now), default=None)


def _key_time(session: Session, settings: list[Setting], is_snapped: bool) -> float:
    """A key is replaced only if the playhead is on it."""
    if (time := _key_at_playhead(session, settings)) is not None:
        return time
    now, shot, snap = session.playhead.seconds, session.shot, session.snap
    time = replace(snap, is_on=snap.is_on and is_snapped).key_time(session.timeline, now)
    time = min(clamp(time, shot.start, shot.end), shot.start, key=lambda each: abs(each - now))
    is_taken = any(abs(other - time) < SAME_KEY for each in settings for other in each.key_times)
    return round(now, 3) if is_taken else time


def _keyed_together(path: KeyPath, settings: Mapping[KeyPath, Setting]) -> list[KeyPath]:
    is_flight = path in (POSITION, TARGET) and ("camera", "path", 0) not in settings
    return [POSITION, TARGET] if is_flight else [path]


def _named(paths: Collection[KeyPath]) -> str:
    is_moved = sum(path[0] == "camera" for path in paths) > 1
    names = ["the camera" if is_moved and path[0] == "camera" else label(path) for path in paths]
    names = [*dict.fromkeys(names)]
    return ", ".join(names) if len(names) <= 3 else f"{len(names)} values"
