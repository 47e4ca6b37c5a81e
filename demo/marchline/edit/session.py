"""One open project: its playhead, its unwritten changes, what is chosen, and the frame to show."""

import logging
import time
from collections.abc import Callable
from dataclasses import replace

from marchline.edit.changes import Change, Changes, Trace, previewed
from marchline.edit.playhead import Playhead
from marchline.edit.project import Project
from marchline.edit.snapping import Snap
from marchline.edit.snapshot import Scope, Snapshot
from marchline.edit.text.document import Document
from marchline.errors import MarchlineError
from marchline.glsl import Value
from marchline.play import Transport
from marchline.timeline import Setting, Shot, Timeline
from marchline.timeline.curves import Constant
from marchline.timeline.frame import Frame
from marchline.timeline.look import REPLACES
from marchline.timeline.moment import Curve, KeyPath

OFF = Constant(0.0)
log = logging.getLogger("marchline")


class Session:
    def __init__(self, project: Project, transport: Transport) -> None:
        self.project, self.playhead = project, Playhead(project, transport)
        self.changes = Changes(project.snapshot)
        self.selected: KeyPath | None = None
        self.dragged: Setting | None = None  # the chosen value, while its keys are being dragged
        self.scope, self.snap = Scope.SCENE, Snap()
        self.notice, self.notice_is_refusal, self.told_at = "", False, 0.0
        self._warned_of: object = None  # the write that will go ahead if it is asked for again
        self._solo_at: float | None = None
        self._followed = project.snapshot
        self.playhead.follow()

    @property
    def snapshot(self) -> Snapshot:
        return self.project.snapshot

    @property
    def timeline(self) -> Timeline:
        return self.project.timeline

    @property
    def shot(self) -> Shot:
        return self.playhead.shot

    @property
    def setting(self) -> Setting | None:
        return self.snapshot.settings(self.shot).get(self.selected or ())

    @property
    def is_solo(self) -> bool:
        """Whether the shot is seen without its transition, which would hide a change to it."""
        return self._solo_at == self.playhead.seconds and self.playhead.is_in_transition

    def value(self, setting: Setting, seconds: float | None = None) -> Value | None:
        """One of this shot's values as written. None if it is not given, or cannot be had."""
        try:
            seconds = self.playhead.seconds if seconds is None else seconds
            return self.timeline.value(self.shot, setting, seconds)
        except MarchlineError:
            return None

    def shown(self, setting: Setting) -> Value | None:
        """One of this shot's values at the playhead, with its unwritten change."""
        return self.value(previewed(setting, self.changes.of(self.shot).get(setting.path)))

    def overrides(self, shot: Shot) -> dict[KeyPath, Curve]:
        """The curves of a shot's changed values."""
        settings = self.snapshot.settings(shot)
        shown = [previewed(settings[path], each) for path, each in self.changes.of(shot).items()]
        shown += [self.dragged] if self.dragged and shot is self.shot else []
        curves = {each.path: each.curve for each in shown if each.curve}
        # Bounced light turns off the ambient light that stood in for it, as it will when written.
        for cause, names in REPLACES.items():
            if curves.get(shot.look.settings[cause].path, OFF) != OFF:
                for path in (shot.look.settings[name].path for name in names):
                    if not self.snapshot.origin(shot, path[:-1]):
                        curves.setdefault(path, OFF)
        return curves

    def frame(self) -> Frame:
        shots = self.timeline.shots[self.shot.index - self.playhead.is_in_transition :][:2]
        overrides = {shot.index: self.overrides(shot) for shot in shots}
        frame = self.timeline.at(self.playhead.seconds, overrides)
        return replace(frame, handover=None) if self.is_solo else frame

    def tell(self, notice: str, is_refusal: bool = False) -> None:
        self.notice, self.notice_is_refusal, self.told_at = notice, is_refusal, time.monotonic()
        log.info("%s", notice)

    def confirm(self, request: object, question: str) -> None:
        """Refuse a request, unless it is the one that was refused last."""
        is_repeated, self._warned_of = request == self._warned_of, request
        if not is_repeated:
            raise MarchlineError(question)

    def change(self, path: KeyPath, change: Change) -> None:
        self.changes.add(self.shot, path, change)
        self.choose(path)

    def choose(self, path: KeyPath) -> None:
        self.selected = path
        self._solo_at = None if path[0] == "transition" else self.playhead.seconds

    def revert(self) -> None:
        """Drop this shot's changes, or if it has none, those that have lost their place."""
        if own := self.changes.of(self.shot):
            self.changes.drop(self.shot, own)
        else:
            self.changes.orphans.clear()

    def write(
        self,
        edit: Callable[[Snapshot], Document],
        what: str,
        check: Callable[[Timeline], object] = bool,
    ) -> None:
        """`what` is the edit's name, as a noun."""
        self.project.check_writable()
        before, document = self.snapshot, edit(self.snapshot)
        self.project.write(document, what, check)
        self._warned_of = None
        if self.snapshot is not before:
            has_moved = document[("anchors",)] != before.document[("anchors",)]
            aside = ' An anchor is now under "anchors:".' * (has_moved and self.scope != Scope.ALL)
            self.tell(f"Wrote {what} to {self.project.path.name}.{aside}")
            self.follow(is_own=True)

    def undo(self) -> None:
        self.tell(f"Undid {self.project.undo()}.")
        self.follow(is_own=True)

    def redo(self) -> None:
        self.tell(f"Redid {self.project.redo()}.")
        self.follow(is_own=True)

    def follow(self, is_own: bool = False) -> None:
        """Catch up with the project. A value saved from outside outranks a change to it here."""
        before, after = self._followed, self.snapshot
        if before is after:
            return
        self._followed, self._warned_of, self.dragged = after, None, None
        if outranked := self.changes.follow(after, yields=not is_own):
            self.tell(f"The save replaced your change to {', '.join(map(str, outranked[:3]))}.")
        old, path = before.timeline.shot_at(self.playhead.seconds), self.selected
        if path in before.settings(old) and any(isinstance(key, int) for key in path or ()):
            assert path
            self.selected = Trace(before, after).path(old, self.shot, path)
        self.playhead.follow()
