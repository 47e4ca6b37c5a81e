"""The lane of titles, captions and logos."""

from typing import NamedTuple

from slimgui import imgui

from marchline.edit import arranging
from marchline.edit.arranging import SHORTEST
from marchline.edit.spelling import CLOSE, spelt_time
from marchline.edit.ui import theme
from marchline.edit.ui.lane import REACH, Handle, Lane, Pointer
from marchline.edit.ui.theme import Box
from marchline.edit.ui.workspace import Workspace
from marchline.timeline import Shot, Timeline
from marchline.timeline.functions import clamp
from marchline.timeline.overlays import Caption
from marchline.timeline.timing import Span

ROW, MOST_ROWS = 17, 4


class Bar(NamedTuple):
    shot: Shot | None  # none for one of the demo's own overlays
    number: int
    caption: Caption
    start: float  # of the part that is seen
    end: float
    row: int


class OverlayLane(Lane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._laid_out: tuple[Timeline | None, list[Bar], int] = None, [], 0
        self._dragged: tuple[Bar, float, float] | None = None

    def height(self) -> float:
        return ROW * self._bars()[1]

    def draw(self) -> None:
        draw, dragged = imgui.get_window_draw_list(), self._dragged and self._dragged[0]
        for bar, box in self._boxes():
            color = theme.PRESSED if bar is dragged else theme.OVERLAY
            draw.add_rect_filled(box[:2], box[2:], color)
            if box.right - box.left > 20:
                content = bar.caption.content
                words = content[:80].split() if isinstance(content, str) else [content.path.name]
                seen = box._replace(left=max(box.left, self.box.left))
                theme.caption(seen, " ".join(words), theme.TEXT)

    def handle(self, pointer: Pointer) -> Handle:
        for bar, box in reversed(self._boxes()):
            if box.left - 2 <= pointer.x <= box.right + 2 and box.top - 1 <= pointer.y < box.bottom:
                reach = min(REACH, box.width / 3)
                at_start, at_end = pointer.x < box.left + reach, pointer.x > box.right - reach
                return self._handle(bar, pointer, not at_end, not at_start or at_end)
        return super().handle(pointer)

    def end_drag(self) -> None:
        self._dragged = None

    def _handle(self, bar: Bar, grabbed: Pointer, moves_start: bool, moves_end: bool) -> Handle:
        session, shot, old = self.session, bar.shot, bar.caption
        low, high = (shot.start, shot.end) if shot else (0.0, session.timeline.duration)
        span = (
            session.snapshot.span(shot, ("overlays", bar.number), session.scope) if shot else None
        )
        span = span or Span(low, high, session.timeline.tempo)
        low, high = min(span.start, old.start), max(span.end or high, old.end)

        def drag(pointer: Pointer) -> None:
            by, start, end = pointer.seconds - grabbed.seconds, old.start, old.end
            near = session.timeline.shot_at(pointer.seconds)
            if moves_start:
                latest = high - (end - start) if moves_end else end - SHORTEST
                start = clamp(self.snapped(start + by, start, near.start, near.end), low, latest)
            if moves_start and moves_end:
                end += start - old.start
            elif moves_end:
                end = clamp(
                    self.snapped(end + by, end, near.start, near.end), start + SHORTEST, high
                )
            self._dragged = bar, start, end
            self.workspace.readout = f"From {spelt_time(span, start)} to {spelt_time(span, end)}"

        def drop() -> None:
            _, start, end = self._dragged or (bar, old.start, old.end)
            if abs(start - old.start) + abs(end - old.end) > CLOSE:
                arranging.retime_overlay(session, shot, bar.number, start, end)

        def choose() -> None:
            self.seek(grabbed.seconds)
            if shot:
                session.choose(("overlays", bar.number, "position"))

        is_whole = moves_start and moves_end
        cursor = imgui.MouseCursor.ARROW if is_whole else imgui.MouseCursor.RESIZE_EW
        hint = f"Drag to move this {old.kind} in time, or drag one of its ends."
        return Handle(hint, cursor, drag=drag, drop=drop, click=choose)

    def _boxes(self) -> list[tuple[Bar, Box]]:
        """Of those in view."""
        (bars, rows), (first, last), dragged = self._bars(), self.axis.view, self._dragged
        bars = [bar for bar in bars if bar.end > first and bar.start < last]
        bars = bars[:: 1 + len(bars) // round(2 * self.box.width)]
        ends = [dragged[1:] if dragged and dragged[0] is b else (b.start, b.end) for b in bars]
        tops = [self.box.top + round(row * self.box.height / rows) for row in range(rows + 1)]
        return [
            (bar, Box(int(a) + 1, tops[bar.row] + 1, max(int(b), int(a) + 2), tops[bar.row + 1]))
            for bar, (a, b) in zip(bars, self.axis.xs(ends), strict=True)
        ]

    def _bars(self) -> tuple[list[Bar], int]:
        """Each in the first row that is free, and the number of rows."""
        if self._laid_out[0] is not (timeline := self.session.timeline):
            found = [Bar(None, n, c, c.start, c.end, 0) for n, c in enumerate(timeline.captions)]
            for shot in timeline.shots:
                for number, each in enumerate(shot.captions):
                    start, end = max(each.start, shot.start), min(each.end, shot.end)
                    found += [Bar(shot, number, each, start, end, 0)] * (start < end)
            bars, free_from = [], [0.0] * MOST_ROWS
            for bar in sorted(found, key=lambda bar: bar.start):
                row = min(range(MOST_ROWS), key=lambda row: max(free_from[row], bar.start + CLOSE))
                free_from[row] = bar.end
                bars.append(bar._replace(row=row))
            self._laid_out = timeline, bars, max((bar.row + 1 for bar in bars), default=0)
        return self._laid_out[1:]
