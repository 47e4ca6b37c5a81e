"""What the author is doing: the playhead, the loop, the chosen value and unwritten changes."""

import logging
import math
from collections.abc import Callable
from dataclasses import replace

from marchline.audio import Music
from marchline.edit import camera, writeback
from marchline.edit.camera import FOCUS, FOV, POSITION, TARGET
from marchline.edit.project import Project
from marchline.edit.writeback import Rewrite, course, label
from marchline.errors import MarchlineError
from marchline.glsl import Value
from marchline.play import Transport
from marchline.timeline import Setting, Shot, Timeline
from marchline.timeline.curves import Constant
from marchline.timeline.frame import Camera, Frame
from marchline.timeline.functions import componentwise
from marchline.timeline.moment import KeyPath, Overrides
from marchline.timeline.timing import INSTANT

FRAME = 1 / 60  # seconds
log = logging.getLogger("marchline")


class Session:
    def __init__(self, project: Project, transport: Transport) -> None:
        self.project, self.transport = project, transport
        self.selected: KeyPath | None = None
        self.loop: tuple[float, float] | None = None
        self.notice, self.notice_is_refusal = "", False
        self.is_solo = False  # the shot is seen without its transition, while it is being changed
        self.clearance = math.inf  # from the free camera to the nearest surface
        # By the shot's name, since a save can move a shot. They outlast a save that lacks it.
        self._changes: dict[str, dict[KeyPath, Value]] = {}
        self._warned_of: object = None  # the write that will go ahead if it is asked for again
        self._followed = project.timeline
        self._music: Music | None = None
        self.follow()

    @property
    def timeline(self) -> Timeline:
        return self.project.timeline

    @property
    def seconds(self) -> float:
        return min(self.transport.position, self.timeline.duration)

    @property
    def shot(self) -> Shot:
        return self.timeline.shot_at(self.seconds)

    @property
    def is_handing_over(self) -> bool:
        return bool(self.shot.entrance and self.seconds < self.shot.entrance.end - INSTANT)

    @property
    def changes(self) -> Overrides:
        """Those of the shot at the playhead."""
        return self.unwritten.get(self.shot.index, {})

    @property
    def unwritten(self) -> dict[int, Overrides]:
        """The changes by their shot's index."""
        found: dict[int, Overrides] = {}
        for shot in self.timeline.shots if self._changes else ():
            if own := self._changes.get(shot.name):
                paths = (setting.path for setting in shot.settings)
                found[shot.index] = {path: own[path] for path in paths if path in own}
        return {index: changes for index, changes in found.items() if changes}

    @property
    def setting(self) -> Setting | None:
        return next((each for each in self.shot.settings if each.path == self.selected), None)

    @property
    def camera(self) -> Camera:
        return camera.steady_camera(self.timeline, self.shot, self.seconds, self.changes)

    def frame(self) -> Frame:
        frame = camera.flown(self.timeline, self.seconds, self.unwritten)
        return replace(frame, handover=None) if self.is_solo else frame

    def value(self, setting: Setting, seconds: float, changes: Overrides) -> Value | None:
        """One of this shot's values. None if it is optional and not given, or cannot be had."""
        try:
            if setting.path in (POSITION, TARGET):
                seen = camera.steady_camera(self.timeline, self.shot, seconds, changes)
                return seen.position if setting.path == POSITION else seen.target
            if setting.path in changes:
                return changes[setting.path]
            return self.timeline.value(self.shot, setting, seconds)
        except MarchlineError:
            return None

    def tell(self, notice: str, is_refusal: bool = False) -> None:
        self.notice, self.notice_is_refusal = notice, is_refusal
        log.info("%s", notice)

    def follow(self) -> None:
        """Catch up with the project. A value that a save has changed outranks a change here."""
        before, after = self._followed, self.timeline
        self._followed = after
        for name, own in self._changes.items():
            old, new = _courses(before, name, own), _courses(after, name, own)
            for path in old.keys() & new.keys():
                if old[path] != new[path]:
                    self._drop(own, path)
        self._bound_playhead()
        if after.music is not self._music:
            self._music = after.music
            self.transport.load(after.music)

    # Time

    def advance(self, ahead: float) -> None:
        self._bound_playhead()
        self.transport.now(ahead)

    def seek(self, seconds: float) -> None:
        self.transport.start, self.transport.end = 0.0, self.timeline.duration
        self.transport.seek(seconds)
        self.is_solo = False
        self._bound_playhead()

    def toggle(self) -> None:
        if self.loop and not (self.transport.playing or self.transport.loop):
            self.seek(self.loop[0])
        self.transport.toggle()
        self.is_solo = False

    def step(self, unit: str, direction: int) -> None:
        """To the next or the last frame, beat, bar, shot or key. With no tempo a beat is 1 s."""
        tempo, now = self.timeline.tempo, self.seconds

        def whole(count: float) -> float:
            return math.floor(count + 1e-4) + 1 if direction > 0 else math.ceil(count - 1e-4) - 1

        if unit in ("shot", "key"):
            keys = [
                self.shot.start,
                self.shot.end,
                *(self.setting.key_times if self.setting else ()),
            ]
            times = keys if unit == "key" else [shot.start for shot in self.timeline.shots]
            last = self.shot.end - 2 * INSTANT if unit == "key" else math.inf
            ahead = (min(time, last) for time in times if (time - now) * direction > 1e-5)
            self.seek(min(ahead, key=lambda time: abs(time - now), default=now))
        elif unit == "frame" or not tempo:
            length = {"frame": FRAME, "beat": 1.0, "bar": 4.0}[unit]
            self.seek(whole(now / length) * length)
        elif unit == "beat":
            self.seek(tempo.seconds_at(whole(tempo.beat_at(now))))
        else:
            self.seek(tempo.seconds_at(tempo.beat_of(whole(tempo.bar_of(tempo.beat_at(now))))))

    def set_loop(self, start: float | None, end: float | None) -> None:
        """An end that is not given stays where it was, or goes to that end of the demo."""
        first, last = self.loop or (0.0, self.timeline.duration)
        if start is None:
            start = first if end is None or first < end else 0.0
        if end is None:
            end = last if last > start else self.timeline.duration
        self.loop = (start, end) if end - start > FRAME else None
        self._bound_playhead()

    def toggle_loop(self) -> None:
        self.set_loop(self.shot.start, self.shot.start if self.loop else self.shot.end)

    def _bound_playhead(self) -> None:
        """The loop holds the playhead only while that is inside it."""
        transport, duration = self.transport, self.timeline.duration
        first, last = self.loop or (0.0, 0.0)
        transport.loop = first <= transport.position < min(last, duration)
        transport.start, transport.end = (
            (first, min(last, duration)) if transport.loop else (0.0, duration)
        )

    # Changes

    def change(self, path: KeyPath, value: Value) -> None:
        if path == POSITION:
            self.fly(self.camera)
        self._changes.setdefault(self.shot.name, {})[path] = value
        self._choose(path)

    def fly(self, to: Camera, refocus: bool = False) -> None:
        settings, own = self.shot.rig.group.settings, self._changes.setdefault(self.shot.name, {})
        if POSITION not in own and self.value(settings["vertigo"], self.seconds, own):
            own[FOV] = to.fov  # the dolly had a hand in it, and now gives way
        for path in [*filter(camera.is_mover, own)]:
            del own[path]
        if refocus and (settings["focus"].curve or FOCUS in own):
            own[FOCUS] = camera.reach(to)
        own |= {POSITION: to.position, TARGET: to.target}
        self._choose(POSITION)

    def _choose(self, path: KeyPath) -> None:
        """Early in a transition the picture is of the shot before, and would hide the change."""
        self.selected = path
        self.is_solo = (
            self.is_handing_over and path[0] != "transition" and not self.transport.playing
        )

    def revert(self, path: KeyPath | None = None) -> None:
        """Drop one of this shot's changes, or all of them."""
        own = self._changes.get(self.shot.name, {})
        for each in [path] if path else [*own]:
            self._drop(own, each)

    @staticmethod
    def _drop(own: dict[KeyPath, Value], path: KeyPath) -> None:
        for each in _together(path) if POSITION in own else [path]:
            own.pop(each, None)

    # Writing

    def write(self, as_keys: bool = False) -> None:
        """This shot's changes. If it has none, a key holds the chosen value as it is now."""
        shot, values = self.shot, self.changes
        if as_keys and not values and self.selected:
            chosen = (each for each in shot.settings if each.path in _together(self.selected))
            found = {each.path: self.value(each, self.seconds, {}) for each in chosen}
            values = {path: value for path, value in found.items() if value is not None}
        if not values:
            raise MarchlineError("There is nothing to write. Change a value, or fly the camera.")
        request, loss = (shot.name, values, as_keys), self._loss(shot, values, as_keys)
        if loss and request != self._warned_of:
            self._warned_of = request
            choice = "K again to go ahead" if as_keys else "Enter again to go ahead, or K for a key"
            raise MarchlineError(f"This replaces {loss}. Press {choice}.")
        self._warned_of = None
        if as_keys:
            self._write_keys(shot, values)
        else:
            self._write_constants(shot, values)

    def write_all(self) -> None:
        shots = self.timeline.shots
        for index, values in self.unwritten.items():
            if loss := self._loss(shots[index], values, as_keys=False):
                self.seek(self.seconds if index == self.shot.index else shots[index].start)
                raise MarchlineError(f"That would replace {loss}. Press Enter or K here instead.")
        for index, values in self.unwritten.items():
            self._write_constants(shots[index], values)

    def remove_key(self) -> None:
        setting, now = self.setting, self.seconds
        time = min(setting.key_times if setting else (), key=lambda t: abs(t - now), default=None)
        if not setting or time is None or abs(time - now) > FRAME:
            raise MarchlineError("The chosen value has no key at the playhead.")
        paths = _together(setting.path)
        what = f"the key of {_named(paths)} in {self.shot.name}"
        self.project.write(
            self.shot.name, lambda text: text.without_keys(paths, time), f"the removal of {what}"
        )
        self.tell(f"Removed {what}.")

    def undo(self) -> None:
        self.tell(f"Undid {self.project.undo()}.")

    def redo(self) -> None:
        self.tell(f"Redid {self.project.redo()}.")

    def _loss(self, shot: Shot, values: Overrides, as_keys: bool) -> str:
        """The author's animation that a write would replace, if there is any."""
        if POSITION in values and shot.rig.path:
            return "the camera's path"
        for each in () if as_keys else shot.settings:
            is_theirs = each.position and each.position.file == self.timeline.path
            if each.path in values and is_theirs and not isinstance(each.curve, Constant):
                return f"the {'keys' if each.key_times else 'expression'} of {label(each.path)}"
        return ""

    def _write_constants(self, shot: Shot, values: Overrides) -> None:
        tidy, now = self._tidy(values), self.seconds
        self._commit(shot, values, lambda text: text.constants(tidy, now), _named([*values]))

    def _write_keys(self, shot: Shot, values: Overrides) -> None:
        tidy, time = self._tidy(values), writeback.snapped(self.timeline, shot, self.seconds)
        what = f"a key of {_named([*values])} at {writeback.spelt_time(self.timeline, shot, time)}"
        self._commit(shot, values, lambda text: text.keys(tidy, time), what)
        if not self.transport.playing:
            self.seek(min(time, shot.end - 2 * INSTANT))
            self._choose(self.selected or next(iter(values)))

    def _commit(
        self, shot: Shot, values: Overrides, change: Callable[[Rewrite], str], what: str
    ) -> None:
        self.project.write(shot.name, change, f"{what} in {shot.name}")
        self._changes.pop(shot.name, None)
        is_moved = any(camera.is_mover(each.path) and each.position for each in shot.settings)
        aside = " Its orbit or dolly gives way." if POSITION in values and is_moved else ""
        self.tell(f"Wrote {what} in {shot.name} to {self.project.path.name}.{aside}")

    def _tidy(self, values: Overrides) -> Overrides:
        """Without digits that make no difference."""

        def short(number: Value) -> Value:
            return float(f"{number:.7g}") if isinstance(number, float) else number

        tidy = {path: componentwise(short, value) for path, value in values.items()}
        if POSITION in values:
            scale = min(math.dist(values[POSITION], values[TARGET]), self.clearance)
            tidy |= {path: camera.rounded(values[path], scale) for path in (POSITION, TARGET)}
        return tidy


def _together(path: KeyPath) -> list[KeyPath]:
    return [POSITION, TARGET] if path in (POSITION, TARGET) else [path]


def _named(paths: list[KeyPath]) -> str:
    is_flown = POSITION in paths
    names = ["the camera"] * is_flown + [
        label(path) for path in paths if not (is_flown and path[0] == "camera")
    ]
    return ", ".join(names) if len(names) <= 3 else f"{len(names)} values"


def _courses(timeline: Timeline, name: str, paths: Overrides) -> dict[KeyPath, list[Value]]:
    return {
        setting.path: course(timeline, shot, setting)
        for shot in timeline.shots
        if shot.name == name
        for setting in shot.settings
        if setting.path in paths
    }
