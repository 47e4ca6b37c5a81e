"""What the strip asks of each of its rows."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace

from slimgui import imgui

from marchline.edit.ui.theme import Box
from marchline.edit.ui.workspace import Workspace
from marchline.timeline.timing import INSIDE

REACH = 5  # points: how near the pointer must be to an edge to take hold of it


@dataclass(frozen=True)
class Pointer:
    x: float
    y: float
    seconds: float
    shift: bool


def _nothing(*_: object) -> None:
    pass


@dataclass(frozen=True)
class Handle:
    """Something under the pointer, and what the mouse does to it."""

    hint: str = ""
    cursor: imgui.MouseCursor = imgui.MouseCursor.ARROW
    press: Callable[[], object] = _nothing
    drag: Callable[[Pointer], object] = _nothing  # shows the result, and writes nothing
    drop: Callable[[], object] = _nothing
    click: Callable[[], object] = _nothing
    double_click: Callable[[], object] | None = None
    menu: Callable[[], object] | None = None  # draws the items of its right-click menu


class Lane(ABC):
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.session, self.axis = workspace, workspace.session, workspace.axis
        self.box = Box(0, 0, 1, 1)

    @abstractmethod
    def height(self) -> float:
        """The points that it would like. With none, it is left out."""

    @abstractmethod
    def draw(self) -> None: ...

    def handle(self, pointer: Pointer) -> Handle:
        """By default a drag scrubs, or with Shift sets the loop."""
        playhead = self.session.playhead

        def set_loop(to: Pointer) -> None:
            playhead.set_loop(*sorted(self.snapped(each.seconds) for each in (pointer, to)))

        if pointer.shift:
            return Handle("Drag to set the loop.", drag=set_loop)
        return Handle(
            press=lambda: self.seek(pointer.seconds), drag=lambda to: self.seek(to.seconds)
        )

    def end_drag(self) -> None:  # noqa: B027 (most lanes show nothing)
        """Forget what a drag was showing."""

    def seek(self, seconds: float) -> None:
        """Land on one of the chosen value's keys, or on the shot's edge, if that is near."""
        shot, setting = self.session.shot, self.session.setting
        keys = [min(time, shot.end - INSIDE) for time in setting.key_times] if setting else []
        mark = min(keys or [shot.start, shot.end], key=lambda time: abs(time - seconds))
        is_near = abs(mark - seconds) < REACH * self.axis.per_point
        self.session.playhead.seek(mark if is_near else seconds)

    def snapped(self, seconds: float, *marks: float) -> float:
        """On the grid, a marker, a note or one of `marks`, unless Ctrl or Alt is held."""
        io, timeline, snap = imgui.get_io(), self.session.timeline, self.session.snap
        markers = timeline.tempo.markers.values() if timeline.tempo else ()
        snap = replace(snap, is_on=snap.is_on != (io.key_ctrl or io.key_alt))
        return snap.time(timeline, max(seconds, 0.0), self.axis.per_point, [*markers, *marks])

    def menu_item(self, label: str, action: Callable[[], object], keys: str | None = None) -> None:
        if imgui.menu_item(label, keys)[0]:
            with self.workspace.reporting():
                action()
