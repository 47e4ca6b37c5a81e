"""The lane of shots, with their thumbnails and transitions."""

import bisect
import math
from collections.abc import Callable
from dataclasses import dataclass

from slimgui import imgui

from marchline.edit import arranging
from marchline.edit.arranging import SHORTEST
from marchline.edit.spelling import CLOSE, spelt_time
from marchline.edit.ui import theme
from marchline.edit.ui.lane import REACH, Handle, Lane, Pointer
from marchline.edit.ui.theme import Box
from marchline.edit.ui.workspace import Workspace
from marchline.timeline import Shot
from marchline.timeline.functions import clamp
from marchline.timeline.timing import Span

NAME_HEIGHT = 16
NARROWEST, NARROWEST_NAMED = 5, 24  # points that a shot needs for a thumbnail, and for its name
TRANSITION = theme.faded(theme.ACCENT, 0.45)
SIDEWAYS = imgui.MouseCursor.RESIZE_EW


@dataclass(frozen=True)
class Dragged:
    """The shots as a drag would leave them. Reloading the text for each move would be too slow."""

    shot: Shot
    ends: Callable[[Shot], tuple[float, float]] = lambda shot: (shot.start, shot.end)
    transition_end: float | None = None
    write: Callable[[], None] | None = None  # none if nothing would change


class ShotLane(Lane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._dragged: Dragged | None = None

    def height(self) -> float:
        return 50

    def draw(self) -> None:
        timeline, dragged, axis = self.session.timeline, self._dragged, self.axis
        shots = timeline.shots
        if not dragged:
            first, last = (timeline.shot_at(seconds).index for seconds in axis.view)
            shots = shots[first : last + 1]
        self.workspace.thumbnails.begin(self.session.snapshot)
        draw, box, current = imgui.get_window_draw_list(), self.box, self.session.shot
        origin, scale = axis.left - axis.view[0] / axis.per_point, 1 / axis.per_point
        low, high = box.left - 9, box.right + 9
        for shot in shots[:: 1 + len(shots) // round(2 * box.width)]:
            start, end = dragged.ends(shot) if dragged else (shot.start, shot.end)
            left, right = origin + start * scale, origin + end * scale
            if right > low and left < high:
                color = theme.CHOSEN if shot is current else theme.RAISED
                color = theme.PRESSED if dragged and dragged.shot is shot else color
                x = round(max(left, low)) + 1
                corners = (x, box.top + 2), (max(round(min(right, high)), x + 1), box.bottom - 1)
                draw.add_rect_filled(*corners, color)
                if right - left >= NARROWEST:
                    self._decorate(shot, left, right, Box(*corners[0], *corners[1]))

    def handle(self, pointer: Pointer) -> Handle:
        timeline, axis = self.session.timeline, self.axis
        shot = timeline.shot_at(pointer.seconds)
        reach = min(REACH, shot.duration / axis.per_point / 4)
        is_on_film = pointer.y > self.box.top + NAME_HEIGHT and reach == REACH
        if shot.entrance and is_on_film and abs(axis.x(shot.entrance.end) - pointer.x) < reach:
            return self._transition(shot, pointer)
        if abs(axis.x(shot.end) - pointer.x) < (reach if pointer.seconds < shot.end else REACH):
            return self._edge(shot, pointer)
        if shot.index and pointer.x - axis.x(shot.start) < reach:
            return self._edge(timeline.shots[shot.index - 1], pointer)
        return self._body(shot, pointer) if pointer.seconds < shot.end else super().handle(pointer)

    def end_drag(self) -> None:
        self._dragged = None

    def _drop(self) -> None:
        if self._dragged and self._dragged.write:
            self._dragged.write()

    def _edge(self, shot: Shot, grabbed: Pointer) -> Handle:
        session, shots = self.session, self.session.timeline.shots
        following = shots[shot.index + 1] if shot is not shots[-1] else None
        is_inner = bool(following and following.origin.entry == shot.origin.entry)
        start = shot.start if is_inner else shot.origin.entry_span[0]

        def drag(pointer: Pointer) -> None:
            rolls = bool(following) and (pointer.shift != self.workspace.rolls or is_inner)
            latest = math.inf
            if rolls and following:
                latest = following.origin.entry_span[1] - arranging.shortest(
                    session.snapshot, following
                )
            earliest = start + arranging.shortest(session.snapshot, shot)
            end = self.snapped(shot.end + pointer.seconds - grabbed.seconds, shot.end)
            end = self._bounded(end, earliest, latest)

            def moved(time: float) -> float:
                if time >= shot.end and (time == shot.end or not rolls):
                    return time + end - shot.end
                return min(time, end) if time < shot.end else max(time, end)

            def write() -> None:
                arranging.resize(session, shot, end, rolls)

            has_moved = abs(end - shot.end) > CLOSE
            self._dragged = Dragged(
                shot, lambda s: (moved(s.start), moved(s.end)), None, write if has_moved else None
            )
            self._say(shot, ("every", 0) if is_inner else ("duration",), start, end)

        hint = (
            "Drag to change the length, and the later shots move. With Shift only this cut moves."
        )
        if self.workspace.rolls:
            hint = "Drag to move this cut. With Shift the later shots move too."
        if is_inner:
            hint = 'Drag to change this length in "every", wherever it repeats.'
        return Handle(hint, SIDEWAYS, drag=drag, drop=self._drop, click=lambda: self.seek(shot.end))

    def _transition(self, shot: Shot, grabbed: Pointer) -> Handle:
        assert shot.entrance
        old = shot.entrance.end

        def drag(pointer: Pointer) -> None:
            end = self.snapped(old + pointer.seconds - grabbed.seconds, old)
            end = self._bounded(end, shot.start + SHORTEST, shot.end)

            def write() -> None:
                arranging.resize_transition(self.session, shot, end)

            self._dragged = Dragged(
                shot, transition_end=end, write=write if abs(end - old) > CLOSE else None
            )
            self._say(shot, ("transition", "duration"), shot.start, end)

        hint = f"Drag to change the length of the {shot.entrance.transition.name} transition."
        return Handle(hint, SIDEWAYS, drag=drag, drop=self._drop, click=lambda: self.seek(old))

    def _body(self, shot: Shot, grabbed: Pointer) -> Handle:
        session, entry, (start, end) = self.session, shot.origin.entry, shot.origin.entry_span

        def drag(pointer: Pointer) -> None:
            # It passes another entry when its leading edge passes that entry's middle.
            spans = [
                *{
                    each.origin.entry: each.origin.entry_span for each in session.timeline.shots
                }.values()
            ]
            by = pointer.seconds - grabbed.seconds
            middles = [sum(span) / 2 for index, span in enumerate(spans) if index != entry]
            to = bisect.bisect(middles, (end if by > 0 else start) + by)

            def ends(each: Shot) -> tuple[float, float]:
                index = each.origin.entry
                passed = (to <= index < entry) - (entry < index <= to)
                shift = by if index == entry else passed * (end - start)
                return each.start + shift, each.end + shift

            write = (lambda: arranging.move(session, shot, to)) if to != entry else None
            self._dragged = Dragged(shot, ends, write=write)
            self.workspace.readout = f"{shot.name} to place {to + 1} of {len(spans)}"

        def zoom() -> None:
            first, last = self.axis.view
            if last - first < 1.3 * (end - start):
                self.axis.fit()
            else:
                self.axis.show(start - 0.1 * (end - start), 1.2 * (end - start))

        def add() -> None:
            self.seek(grabbed.seconds)
            self.workspace.toggle("add")

        def menu() -> None:
            at = self.snapped(grabbed.seconds)
            self.menu_item("Add...", add, "N")
            self.menu_item("Split here", lambda: arranging.split(session, shot, at), "X")
            self.menu_item("Duplicate", lambda: arranging.duplicate(session, shot), "Ctrl+D")
            self.menu_item("Loop", lambda: session.playhead.set_loop(shot.start, shot.end), "L")
            self.menu_item("Delete", lambda: arranging.delete(session, shot), "Ctrl+Delete")

        hint = f"{shot.name}: drag to move it, double-click to zoom, right-click for more."
        return Handle(
            hint,
            drag=drag,
            drop=self._drop,
            click=lambda: self.seek(grabbed.seconds),
            double_click=zoom,
            menu=menu,
        )

    def _bounded(self, seconds: float, earliest: float, latest: float) -> float:
        """Past a limit, the last snapped time that is within it."""
        for step in range(16):
            if earliest - CLOSE <= seconds <= latest + CLOSE:
                return seconds
            inwards = step * REACH * self.axis.per_point
            seconds = self.snapped(earliest + inwards if seconds < earliest else latest - inwards)
        return clamp(seconds, earliest, latest)

    def _say(self, shot: Shot, path: tuple[str | int, ...], start: float, end: float) -> None:
        span = Span(start, shot.end, self.session.timeline.tempo)
        like = self.session.snapshot.written(shot, path)
        name = "The transition" if path[0] == "transition" else shot.name
        self.workspace.readout = f"{name} lasts {spelt_time(span, end, like)}"

    def _decorate(self, shot: Shot, left: float, right: float, box: Box) -> None:
        """`box` is the part of the shot that is in view."""
        film, dragged = box._replace(top=box.top + NAME_HEIGHT), self._dragged
        if film.height > 8:
            self._draw_film(shot, left + 1, right, film)
        if shot.entrance:
            new_end = dragged.transition_end if dragged and dragged.shot is shot else None
            length = (new_end or shot.entrance.end) - shot.start
            if (x := min(left + length / self.axis.per_point, right)) > box.left + 2:
                wedge = (box.left, film.top), (x, film.top), (box.left, film.bottom)
                imgui.get_window_draw_list().add_triangle_filled(*wedge, TRANSITION)
                theme.fill(film._replace(left=x - 2, right=x), theme.ACCENT)
        if box.width >= NARROWEST_NAMED:
            color = theme.CHANGED if self.session.changes.touch(shot) else theme.TEXT
            theme.caption(box._replace(left=max(box.left, self.box.left)), shot.name, color)

    def _draw_film(self, shot: Shot, left: float, right: float, film: Box) -> None:
        """Thumbnails side by side, each of the moment under its middle."""
        draw, width = imgui.get_window_draw_list(), round(film.height * 16 / 9)
        first = max(int((film.left - left) // width), 0)
        for tile in range(first, math.ceil((film.right - left) / width)):
            start = round(left + tile * width)
            end = min(start + width, film.right)
            share = clamp(((start + end) / 2 - left) / (right - left))
            if end > start and (corners := self.workspace.thumbnails.get(shot, share)):
                u0, v0, u1, v1 = corners
                cut = (u1 - u0) * (1 - (end - start) / width) / 2
                place = (start, film.top), (end, film.bottom)
                draw.add_image(self.workspace.atlas, *place, (u0 + cut, v1), (u1 - cut, v0))
