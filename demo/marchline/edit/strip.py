"""The timeline strip: bars, shots, the waveform, and the chosen value's curve and keys."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from slimgui import imgui

from marchline.edit import theme
from marchline.edit.session import Session
from marchline.edit.sound import PEAKS_A_SECOND
from marchline.edit.theme import Box
from marchline.edit.writeback import label
from marchline.timeline import Setting
from marchline.timeline.functions import clamp, vec
from marchline.timeline.timing import INSIDE

RULER, SHOTS = 20, 24  # the lanes' heights
WAVE_SHARE = 0.38  # of the height that is left
LABEL_GAP, TICK_GAP = 56, 9  # the least room between them
SHORTEST_VIEW = 0.25  # seconds
QUIETEST = 0.1  # the waveform fills its lane, unless it stays under this
CURVE_SAMPLES = 160
MAGNET = 6  # how near the mouse must be to a key or a cut to land on it
LEFT = imgui.MouseButton.LEFT


class Strip:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._zoomed: tuple[float, float] | None = None  # the seconds in view, if not all
        self._box = Box(0, 0, 1, 1)
        self._playhead = 0.0
        self._loop_from: float | None = None
        self._plotted: tuple[object, NDArray[np.float64]] = None, np.empty(0)

    @property
    def view(self) -> tuple[float, float]:
        return self._zoomed or (0.0, self._session.timeline.duration)

    def zoom(self, factor: float, about: float | None = None) -> None:
        """Show so many times less. `about` stays in its place; by default that is the playhead."""
        first, last = self.view
        about = clamp(self._session.seconds, first, last) if about is None else about
        length = max((last - first) / factor, SHORTEST_VIEW)
        self._look(about - (about - first) / (last - first) * length, length)

    def show(self, box: Box, revision: int) -> None:
        """`revision` changes whenever the values may have."""
        self._box, session = box, self._session
        imgui.set_cursor_screen_pos(box[:2])
        self._listen()
        self._follow_playhead()
        pen = imgui.get_window_draw_list()
        pen.push_clip_rect(box[:2], box[2:])
        pen.add_rect_filled((box.left, box.top + RULER), box[2:], theme.WELL)
        top = box.top + RULER + SHOTS
        has_wave = session.project.sound.peaks is not None
        split = round(top + (box.bottom - top) * WAVE_SHARE * has_wave)
        self._draw_ruler()
        self._draw_shots(box._replace(top=box.top + RULER, bottom=top))
        self._draw_wave(box._replace(top=top, bottom=split))
        self._draw_curve(box._replace(top=split), revision)
        if session.loop:
            left, right = map(self._x, session.loop)
            pen.add_rect_filled(
                (left, box.top), (right, box.top + RULER), theme.faded(theme.GOOD, 0.25)
            )
            for x in left, right:
                pen.add_rect_filled((x - 1, box.top), (x, box.bottom), theme.GOOD)
        x = round(self._x(session.seconds))
        pen.add_rect_filled((x - 1, box.top + 6), (x + 1, box.bottom), theme.TEXT)
        pen.add_triangle_filled((x - 6, box.top), (x + 6, box.top), (x, box.top + 9), theme.TEXT)
        pen.pop_clip_rect()

    def _x(self, seconds: float) -> float:
        first, last = self.view
        # Far outside the window, a coordinate would lose its precision.
        return self._box.left + clamp((seconds - first) / (last - first), -2, 3) * self._box.width

    def _look(self, first: float, length: float) -> None:
        spare = self._session.timeline.duration - length
        first = clamp(first, 0, spare)
        self._zoomed = (first, first + length) if spare > 0 else None

    def _follow_playhead(self) -> None:
        (first, last), now = self.view, self._session.seconds
        is_lost = now != self._playhead and not first <= now <= last and not imgui.is_item_active()
        if self._zoomed:
            self._look(now - 0.1 * (last - first) if is_lost else first, last - first)
        self._playhead = now

    def _listen(self) -> None:
        session, box, io, flags = self._session, self._box, imgui.get_io(), imgui.ButtonFlags
        buttons = flags.MOUSE_BUTTON_LEFT | flags.MOUSE_BUTTON_RIGHT | flags.MOUSE_BUTTON_MIDDLE
        imgui.invisible_button("strip", (box.width, box.height), buttons)
        first, last = self.view
        length, per_point = last - first, (last - first) / box.width
        pointed = first + clamp(io.mouse_pos[0] - box.left, 0, box.width) * per_point
        if imgui.is_item_hovered():
            if slide := io.mouse_wheel_h + io.mouse_wheel * io.key_shift:
                self._look(first - 0.1 * slide * length, length)
            elif io.mouse_wheel:
                self.zoom(1.3**io.mouse_wheel, pointed)
        if imgui.is_item_activated():
            self._loop_from = self._on_grid(pointed) if io.key_shift else None
        if not imgui.is_item_active():
            return
        if not imgui.is_mouse_down(LEFT):
            self._look(first - io.mouse_delta[0] * per_point, length)
        elif self._loop_from is not None:
            session.set_loop(*sorted((self._loop_from, self._on_grid(pointed))))
        elif imgui.is_item_activated() or io.mouse_delta[0]:
            shot, setting = session.shot, session.setting
            # A key on the cut belongs to this shot, so it is visited just before.
            keys = (min(time, shot.end - INSIDE) for time in setting.key_times) if setting else ()
            marks = [*keys] or [shot.start, shot.end]
            mark = min(marks, key=lambda time: abs(time - pointed))
            session.seek(mark if abs(mark - pointed) < MAGNET * per_point else pointed)

    def _on_grid(self, seconds: float) -> float:
        timeline = self._session.timeline
        if tempo := timeline.tempo:
            seconds = tempo.seconds_at(round(tempo.beat_at(seconds)))
        return clamp(seconds, 0, timeline.duration)

    def _ticks(self) -> Iterator[tuple[float, str]]:
        """The times to mark, each with its label or none."""
        (first, last), tempo, width = self.view, self._session.timeline.tempo, self._box.width
        if not tempo:
            least = (last - first) / width * LABEL_GAP
            decade = 10.0 ** math.floor(math.log10(least))
            every = next(n * decade for n in (1, 2, 5, 10) if n * decade >= least)
            for count in range(math.floor(first / every), math.ceil(last / every) + 1):
                yield count * every, f"{count * every:g} s"
            return
        beats = tempo.beat_at(first), tempo.beat_at(last)
        if (beats[1] - beats[0]) * TICK_GAP < width:
            for beat in range(math.ceil(beats[0]), math.ceil(beats[1])):
                yield tempo.seconds_at(beat), ""
        low, high = map(tempo.bar_of, beats)
        stride = 2 ** max(math.ceil(math.log2((high - low) * LABEL_GAP / width)), 0)
        for bar in range(math.floor(low / stride) * stride, math.ceil(high), stride):
            yield tempo.seconds_at(tempo.beat_of(bar)), str(bar)

    def _draw_ruler(self) -> None:
        pen, box = imgui.get_window_draw_list(), self._box
        for seconds, text in self._ticks():
            x = round(self._x(seconds))
            top, color = (
                (box.top + 4, theme.HOVERED) if text else (box.top + RULER - 4, theme.RAISED)
            )
            pen.add_rect_filled((x, top), (x + 1, box.bottom if text else top + 4), color)
            if text:
                pen.add_text((x + 5, box.top + 2), theme.DIM, text)
            else:
                pen.add_rect_filled((x, top + 4), (x + 1, box.bottom), theme.PANEL)

    def _draw_shots(self, lane: Box) -> None:
        pen, session = imgui.get_window_draw_list(), self._session
        timeline, unwritten, current = session.timeline, session.unwritten, session.shot
        first, last = (timeline.shot_at(seconds).index for seconds in self.view)
        for shot in timeline.shots[first : last + 1 : 1 + (last - first) // round(lane.width)]:
            left, right = round(self._x(shot.start)), round(self._x(shot.end))
            corners = (left + 1, lane.top + 2), (max(right - 1, left + 2), lane.bottom - 1)
            color = theme.CHOSEN if shot is current else theme.RAISED
            pen.add_rect_filled(*corners, color, 3 * (right - left > 12))
            if shot.entrance:
                end, bottom = self._x(shot.entrance.end), lane.bottom - 1
                wedge = corners[0], (end, bottom), (left + 1, bottom)
                pen.add_triangle_filled(*wedge, theme.faded(theme.WELL, 0.5))
            if right - left > 20:
                ink = theme.CHANGED if shot.index in unwritten else theme.TEXT
                pen.push_clip_rect(corners[0], (right - 4, lane.bottom), True)
                pen.add_text((max(left, lane.left) + 7, lane.top + 5), ink, shot.name)
                pen.pop_clip_rect()

    def _draw_wave(self, lane: Box) -> None:
        if (peaks := self._session.project.sound.peaks) is None:
            return
        edges = (np.linspace(*self.view, int(lane.width) // 2 + 1) * PEAKS_A_SECOND).astype(int)
        if len(edges := edges[edges < len(peaks)]) < 2:
            return
        seen = peaks[: edges[-1] + 1]
        swing = np.maximum.reduceat(seen[:, 0], edges)[:-1]
        power = np.add.reduceat(seen[:, 1], edges)[:-1] / np.maximum(np.diff(edges), 1)
        pen, middle = imgui.get_window_draw_list(), round((lane.top + lane.bottom) / 2)
        gain = (lane.height / 2 - 2) / max(float(swing.max()), QUIETEST)
        for heights, color in (swing, theme.HOVERED), (np.sqrt(power), theme.FAINT):
            for column, height in enumerate((heights * gain + 0.5).tolist()):
                x = lane.left + 2 * column
                pen.add_rect_filled((x, middle - height), (x + 2, middle + height), color)

    def _draw_curve(self, lane: Box, revision: int) -> None:
        session, pen = self._session, imgui.get_window_draw_list()
        shot, setting = session.shot, session.setting
        corner = lane.left + 7, lane.top + 4
        if not setting:
            pen.add_text(corner, theme.FAINT, "Choose a value to see its curve and its keys.")
            return
        first, last = max(self.view[0], shot.start), min(self.view[1], shot.end)
        if self._plotted[0] != (plot := (revision, shot.index, setting.path, first, last)):
            self._plotted = plot, self._plot(setting, first, last)
        points, caption = self._plotted[1], label(setting.path)
        if len(points):
            changed = vec(session.changes.get(setting.path, ()))
            low, high = min([points[:, 1:].min(), *changed]), max([points[:, 1:].max(), *changed])
            caption += f"   {low:.4g}" + f" to {high:.4g}" * bool(high > low)
            top, bottom = lane.top + 22, lane.bottom - 8

            def y(value: float) -> float:
                return bottom + (top - bottom) * (
                    (value - low) / (high - low) if high > low else 0.5
                )

            keys = set(setting.key_times)
            colors = theme.AXES if setting.declaration.size > 1 else (theme.ACCENT,)
            for column, color in zip(points.T[1:], colors, strict=False):
                line = [(self._x(t), y(v)) for t, v in zip(points[:, 0], column, strict=True)]
                pen.add_polyline(line, color, imgui.DrawFlags.NONE, 1.5)
                for (x, height), time in zip(line, points[:, 0].tolist(), strict=True):
                    if time in keys:
                        theme.diamond(x, height, color, 5.5)
            for part in changed:
                pen.add_circle_filled((self._x(session.seconds), y(part)), 4.5, theme.CHANGED)
        pen.add_text(
            (max(corner[0], min(self._x(shot.start) + 7, lane.right - 300)), corner[1]),
            theme.DIM,
            caption,
        )

    def _plot(self, setting: Setting, first: float, last: float) -> NDArray[np.float64]:
        """Rows of a time and the value's parts."""
        keys = [time for time in setting.key_times if first <= time <= last]
        times = sorted(
            {
                *np.linspace(first, last, CURVE_SAMPLES * (first < last)).tolist(),
                *keys[:: 1 + len(keys) // 400],
            }
        )
        values = ((time, self._session.value(setting, time, {})) for time in times)
        return np.array([(time, *vec(value)) for time, value in values if value is not None], float)
