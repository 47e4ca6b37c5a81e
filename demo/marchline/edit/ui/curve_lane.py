"""The lane with the chosen value's curve, its keys, and the handles of their Bézier eases."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from slimgui import imgui

from marchline.edit import tuning
from marchline.edit.adjustment import Adjustment
from marchline.edit.keys import SAME_KEY, WHOLE, KeyEdit, KeyId, edited_curve, tracks
from marchline.edit.snapshot import label
from marchline.edit.spelling import spelt_time
from marchline.edit.ui import theme
from marchline.edit.ui.lane import REACH, Handle, Lane, Pointer
from marchline.edit.ui.plot import Dot, Plot
from marchline.edit.ui.theme import Box
from marchline.edit.ui.workspace import Workspace
from marchline.timeline.easing import EASES, FAMILIES, ROUTES, Bezier, Ease
from marchline.timeline.functions import clamp, mix, vec
from marchline.timeline.timing import INSIDE

DEAD_ZONE = 5  # points up or down within which a dragged key keeps its value
CHOOSE = "Choose a value to see its curve and its keys."
USUAL_BEZIER = Bezier(0.42, 0.0, 0.58, 1.0)


class Tangent(NamedTuple):
    """One of the two handles of the ease from a key to the next."""

    start: Dot
    end: Dot
    ease: Bezier
    is_second: bool

    @property
    def tip(self) -> tuple[float, float]:
        """Its time and value."""
        x, y = (self.ease.x2, self.ease.y2) if self.is_second else (self.ease.x1, self.ease.y1)
        return mix(self.start.time, self.end.time, x), mix(self.start.value, self.end.value, y)


class CurveLane(Lane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._plotted: tuple[object, Plot | None] = None, None
        self._edits: dict[KeyId, KeyEdit] = {}  # of the drag that is under way
        self._marquee: Box | None = None

    def height(self) -> float:
        return 84

    def draw(self) -> None:
        session, draw, box = self.session, imgui.get_window_draw_list(), self.box
        if not ((setting := session.setting) and (plot := self._plot())):
            hint = f"{label(setting.path)} has no curve here." if setting else CHOOSE
            theme.caption(box._replace(top=box.top + 4), hint, theme.FAINT)
            return
        draw.push_clip_rect(box[:2], box[2:], True)
        left = max(box.left, min(self.axis.x(session.shot.start), box.right - 300))
        title = f"{label(setting.path)}   {plot.summary}"
        theme.caption(box._replace(left=left + 3, top=box.top + 2), title, theme.DIM)
        colors = theme.AXES if setting.declaration.size > 1 else (theme.ACCENT,)
        top, bottom = self._extent
        shares = ((plot.values.T - plot.low) / (plot.high - plot.low)).clip(-9, 9)
        for heights, color in zip(
            (bottom + (top - bottom) * shares).tolist(), colors, strict=False
        ):
            line = [*zip(self.axis.xs(plot.times), heights, strict=True)]
            draw.add_polyline(line, color, imgui.DrawFlags.NONE, 1.5)
        for tangent in self._tangents(plot):
            base = tangent.end if tangent.is_second else tangent.start
            tip = self._place(*tangent.tip)
            draw.add_line(self._place(base.time, base.value), tip, theme.DIM)
            draw.add_circle_filled(tip, 3.5, theme.TEXT)
        selected = self.workspace.selected_keys
        for dot in plot.dots:
            if dot.key in selected:
                theme.diamond(*self._place(dot.time, dot.value), theme.TEXT, 8)
            theme.diamond(*self._place(dot.time, dot.value), colors[dot.axis], 5.5)
        if setting.path in session.changes.of(session.shot):
            for part in vec(session.shown(setting) or 0.0):
                x, y = self._place(session.playhead.seconds, part)
                draw.add_circle_filled(
                    (x, clamp(y, box.top + 4, box.bottom - 4)), 4.5, theme.CHANGED
                )
        if self._marquee:
            theme.fill(self._marquee, theme.faded(theme.ACCENT, 0.2))
        draw.pop_clip_rect()

    def handle(self, pointer: Pointer) -> Handle:
        if not (plot := self._plot()):
            return super().handle(pointer)

        def gap(time: float, value: float) -> float:
            return math.dist(self._place(time, value), (pointer.x, pointer.y))

        for tangent in self._tangents(plot):
            if gap(*tangent.tip) < REACH + 1:
                return self._tangent(tangent, plot)
        dot = min(plot.dots, key=lambda dot: gap(dot.time, dot.value), default=None)
        if dot and gap(dot.time, dot.value) < REACH + 3:
            return self._key(dot, plot, pointer)
        background = self._background(plot, pointer) if plot.dots else super().handle(pointer)
        hint = "Double-click to add a key." + " Drag to select several." * bool(plot.dots)
        return replace(background, hint=hint, double_click=lambda: self._add_key(pointer))

    def end_drag(self) -> None:
        self._edits, self._marquee, self.session.dragged = {}, None, None

    def _plot(self) -> Plot | None:
        session = self.session
        if not (setting := session.setting):
            return None
        change = session.changes.of(session.shot).get(setting.path)
        state = self.workspace.revision, session.snapshot, session.shot.index, setting.path
        if self._plotted[0] != (wanted := (*state, change, self.axis.view, self._edits)):
            # The scale stays during a drag, or the key would run away from the pointer.
            fixed = self._plotted[1] if self._edits else None
            self._plotted = wanted, Plot.of(session, setting, self._edits, self.axis.view, fixed)
        return self._plotted[1]

    def _place(self, time: float, value: float) -> tuple[float, float]:
        plot, (top, bottom) = self._plotted[1], self._extent
        assert plot
        share = clamp((value - plot.low) / (plot.high - plot.low), -9, 9)
        return self.axis.x(time), mix(bottom, top, share)

    @property
    def _extent(self) -> tuple[float, float]:
        return min(self.box.top + 22, self.box.bottom - 18), self.box.bottom - 10

    def _per_point(self, plot: Plot) -> float:
        """The value's change for one point upwards."""
        return (plot.high - plot.low) / (self._extent[1] - self._extent[0])

    def _tangents(self, plot: Plot) -> Iterator[Tangent]:
        """Of the eases that leave or reach a selected key, on the component that changes most."""
        selected, setting = self.workspace.selected_keys, self.session.setting
        dots = {(dot.key, dot.axis): dot for dot in plot.dots}
        keyed = tracks(setting and setting.curve)
        for key in sorted(
            {KeyId(track, n) for track, number in selected for n in (number - 1, number)}
        ):
            following = KeyId(key.track, key.number + 1)
            pairs = [
                (dots[key, n], dots[following, n])
                for n in range(4)
                if {(key, n), (following, n)} <= dots.keys()
            ]
            ease = self._edits.get(key, KeyEdit()).ease or keyed[key.track].eases[key.number]
            if pairs and isinstance(ease, Bezier):
                start, end = max(pairs, key=lambda pair: abs(pair[0].value - pair[1].value))
                yield from (Tangent(start, end, ease, is_second) for is_second in (False, True))

    def _show(self, edits: dict[KeyId, KeyEdit]) -> None:
        assert self.session.setting
        self._edits, self.session.dragged = edits, edited_curve(self.session.setting, edits)

    def _drop(self) -> None:
        session, edits, selected = self.session, self._edits, self.workspace.selected_keys
        assert session.setting
        keyed = tracks(session.setting.curve)
        tuning.edit_keys(session, edits)
        # Keys that have passed others have new numbers.
        now = set()
        for track, keys in keyed.items():
            times = [edits.get(KeyId(track, n), KeyEdit()).time for n in range(len(keys.times))]
            order = sorted(
                range(len(times)),
                key=lambda n: keys.times[n] if times[n] is None else times[n] or 0.0,
            )
            now |= {KeyId(track, new) for new, old in enumerate(order) if (track, old) in selected}
        self.workspace.selected_keys = now

    def _key(self, dot: Dot, plot: Plot, grabbed: Pointer) -> Handle:
        session, workspace, setting = self.session, self.workspace, self.session.setting
        assert setting
        declared, keyed, shot = setting.declaration, tracks(setting.curve), session.shot
        span = session.snapshot.span(shot, setting.path, session.scope)

        def select() -> None:
            selected = workspace.selected_keys
            if grabbed.shift:
                workspace.selected_keys = selected ^ {dot.key}
            elif dot.key not in selected:
                workspace.selected_keys = {dot.key}

        def drag(pointer: Pointer) -> None:
            times = {
                key: keyed[key.track].times[key.number]
                for key in workspace.selected_keys | {dot.key}
            }
            time = dot.time + pointer.seconds - grabbed.seconds
            by = self.snapped(time, dot.time, shot.start, shot.end) - dot.time
            first, last = min(times.values()), max(times.values())
            by = clamp(by, min(span.start - first, 0), max((span.end or last) - last, 0))
            rise, step = grabbed.y - pointer.y, self._per_point(plot)
            is_number = declared.kind is not bool and not declared.is_color
            digits = 0 if declared.kind is int else -math.floor(math.log10(step))
            offset = round(rise * step, digits) if is_number and abs(rise) > DEAD_ZONE else 0.0
            parts = tuple(offset * (axis == dot.axis) for axis in range(declared.size))
            edits = {}
            for key, old in times.items():
                own = (
                    parts[max(key.track, 0)] if key.track != WHOLE or declared.size == 1 else parts
                )
                edits[key] = KeyEdit(
                    old + by, Adjustment(own, 1, digits) if any(vec(own)) else None
                )
            self._show(edits)
            value = f", {dot.value + offset:.6g}" if is_number else ""
            self.workspace.readout = f"At {spelt_time(span, dot.time + by)}{value}"

        def click() -> None:
            if not grabbed.shift:
                workspace.selected_keys = {dot.key}
                self._visit(dot.time)

        def menu() -> None:
            if dot.key not in workspace.selected_keys:
                workspace.selected_keys = {dot.key}
            self._ease_menu(keyed[dot.key.track].eases[dot.key.number])
            imgui.separator()
            self.menu_item("Delete", workspace.remove_keys, "Delete")

        hint = "Drag the key. Shift+click selects more, and a right click has its ease."
        return Handle(
            hint, imgui.MouseCursor.RESIZE_ALL, select, drag, self._drop, click, menu=menu
        )

    def _ease_menu(self, current: Ease) -> None:
        def item(name: str, ease: Ease) -> None:
            is_current = ease == current or (
                isinstance(ease, Bezier) and isinstance(current, Bezier)
            )
            if imgui.menu_item(name, None, is_current)[0] and not is_current:
                with self.workspace.reporting():
                    tuning.edit_keys(
                        self.session,
                        dict.fromkeys(self.workspace.selected_keys, KeyEdit(ease=ease)),
                    )

        for name in (*(name for name in EASES if not name.startswith(("in", "out"))), *ROUTES):
            item(name, name)
        item("Bézier", USUAL_BEZIER)
        for direction in "in", "out", "in_out":
            if imgui.begin_menu(direction):
                for family in FAMILIES:
                    item(family, f"{direction}_{family}")
                imgui.end_menu()

    def _tangent(self, tangent: Tangent, plot: Plot) -> Handle:
        start, end = tangent.start, tangent.end

        def drag(pointer: Pointer) -> None:
            x = clamp((pointer.seconds - start.time) / max(end.time - start.time, SAME_KEY))
            value = plot.low + (self._extent[1] - pointer.y) * self._per_point(plot)
            rise = end.value - start.value
            y = clamp((value - start.value) / rise, -9, 9) if rise else float(tangent.is_second)
            x, y = round(x, 2), round(y, 2)
            ease = (
                replace(tangent.ease, x2=x, y2=y)
                if tangent.is_second
                else replace(tangent.ease, x1=x, y1=y)
            )
            self._show({start.key: KeyEdit(ease=ease)})
            self.workspace.readout = f"Ease [{ease.x1:g}, {ease.y1:g}, {ease.x2:g}, {ease.y2:g}]"

        return Handle(
            "Drag to shape the ease.", imgui.MouseCursor.RESIZE_ALL, drag=drag, drop=self._drop
        )

    def _background(self, plot: Plot, grabbed: Pointer) -> Handle:
        kept = self.workspace.selected_keys if grabbed.shift else set()

        def drag(pointer: Pointer) -> None:
            left, right = sorted((grabbed.x, pointer.x))
            top, bottom = sorted((grabbed.y, pointer.y))
            self._marquee = box = Box(left, top, right, bottom)
            inside = {dot.key for dot in plot.dots if box.holds(*self._place(dot.time, dot.value))}
            self.workspace.selected_keys = kept | inside

        def click() -> None:
            self.workspace.selected_keys = kept
            self.seek(grabbed.seconds)

        return Handle(drag=drag, click=click)

    def _visit(self, seconds: float) -> None:
        """Move the playhead there, or as near as it can come and still show this value."""
        shot, there = self.session.shot, self.session.timeline.shot_at(seconds)
        shot = there if shot.origin.scene and there.origin.scene == shot.origin.scene else shot
        self.session.playhead.seek(clamp(seconds, shot.start, shot.end - INSIDE))

    def _add_key(self, pointer: Pointer) -> None:
        """On the curve, which it leaves as it is."""
        self._visit(self.snapped(pointer.seconds))
        tuning.write_keys(self.session, is_snapped=False)
