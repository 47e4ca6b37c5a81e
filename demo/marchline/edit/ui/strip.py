"""The timeline strip: its lanes, the playhead and the loop, and the mouse."""

from slimgui import imgui

from marchline.edit.snapshot import Snapshot
from marchline.edit.ui import theme
from marchline.edit.ui.curve_lane import CurveLane
from marchline.edit.ui.lane import Handle, Lane, Pointer
from marchline.edit.ui.music_lanes import PartsLane, Ruler, WaveLane
from marchline.edit.ui.overlay_lane import OverlayLane
from marchline.edit.ui.shot_lane import ShotLane
from marchline.edit.ui.theme import Box
from marchline.edit.ui.workspace import Workspace

LEFT, RIGHT = imgui.MouseButton.LEFT, imgui.MouseButton.RIGHT
INSET = 7  # points before the demo's start, so that a key there is seen whole
DRAG = 3  # points that the pointer must move for a press to become a drag
EDGE_SCROLL = 6.0  # points a second that the strip slides, for each point that a drag is outside it


class Strip:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._session, self._axis = workspace, workspace.session, workspace.axis
        kinds = Ruler, ShotLane, OverlayLane, WaveLane, PartsLane, CurveLane
        self._lanes: list[Lane] = [kind(workspace) for kind in kinds]
        self._held: tuple[Handle, Snapshot] | None = None  # and what it was found in
        self._menu: tuple[Handle, Snapshot] | None = None
        self._dragged_to: tuple[Pointer, bool] | None = None
        self._is_sliding = False
        self._playhead = 0.0

    @property
    def height(self) -> float:
        """The points that its lanes would like."""
        return sum(lane.height() for lane in self._lanes)

    def show(self, box: Box) -> None:
        self._lay_out(box)
        with self._workspace.reporting():
            self._listen(box)
        self._follow_playhead()
        draw = imgui.get_window_draw_list()
        ruler = self._lanes[0].box
        playhead = self._session.playhead
        draw.push_clip_rect(box[:2], box[2:])
        theme.fill(box._replace(top=ruler.bottom), theme.BACKGROUND)
        for seconds, text in self._axis.ticks():
            x = round(self._axis.x(seconds))
            theme.fill(
                Box(x, ruler.bottom, x + 1, box.bottom), theme.RAISED if text else theme.PANEL
            )
        for lane in self._lanes:
            if lane.height():
                lane.draw()
        if playhead.loop:
            left, right = map(self._axis.x, playhead.loop)
            theme.fill(ruler._replace(left=left, right=right), theme.faded(theme.GOOD, 0.25))
            for edge in left, right:
                theme.fill(Box(edge - 1, box.top, edge, box.bottom), theme.GOOD)
        x = round(self._axis.x(playhead.seconds))
        theme.fill(Box(x - 1, box.top + 6, x, box.bottom), theme.TEXT)
        draw.add_triangle_filled(
            (x - 6, box.top), (x + 5, box.top), (x - 0.5, box.top + 9), theme.TEXT
        )
        draw.pop_clip_rect()
        self._show_menu()

    def _lay_out(self, box: Box) -> None:
        """Short of room, all lanes but the ruler shrink. The last one takes any to spare."""
        self._axis.left, self._axis.width = box.left + INSET, box.width - INSET
        ruler, top = self._lanes[0].height(), box.top
        share = min((box.height - ruler) / (self.height - ruler), 1.0)
        for index, lane in enumerate(self._lanes):
            bottom = top + round(lane.height() * (share if index else 1))
            lane.box = Box(
                box.left, top, box.right, box.bottom if lane is self._lanes[-1] else bottom
            )
            top = bottom

    def _follow_playhead(self) -> None:
        (first, last), now = self._axis.view, self._session.playhead.seconds
        is_lost = now != self._playhead and not first <= now <= last and not self._held
        self._axis.show(now - 0.1 * (last - first) if is_lost else first, last - first)
        self._playhead = now

    def _listen(self, box: Box) -> None:
        io, axis, flags = imgui.get_io(), self._axis, imgui.ButtonFlags
        imgui.set_cursor_screen_pos(box[:2])
        buttons = flags.MOUSE_BUTTON_LEFT | flags.MOUSE_BUTTON_RIGHT | flags.MOUSE_BUTTON_MIDDLE
        imgui.invisible_button("strip", (box.width, box.height), buttons)
        x, y = io.mouse_pos
        pointer, is_hovered = Pointer(x, y, axis.seconds(x), io.key_shift), imgui.is_item_hovered()
        if is_hovered and (slide := io.mouse_wheel_h + io.mouse_wheel * io.key_shift):
            axis.slide(-0.1 * slide * axis.per_point * axis.width)
        elif is_hovered and io.mouse_wheel:
            axis.zoom(1.3**io.mouse_wheel, pointer.seconds)
        if self._held:
            self._hold(pointer, box)
            return
        was_sliding, is_active = self._is_sliding, imgui.is_item_active()
        self._is_sliding = (
            is_active and not imgui.is_mouse_down(LEFT) and (was_sliding or any(io.mouse_delta))
        )
        if self._is_sliding:
            axis.slide(-io.mouse_delta[0] * axis.per_point)
        lane = next((lane for lane in self._lanes if lane.box.holds(x, y)), None)
        if not (lane and is_hovered) or was_sliding:
            return
        handle = lane.handle(pointer)
        self._workspace.hint = handle.hint
        imgui.set_mouse_cursor(handle.cursor)
        if imgui.is_mouse_double_clicked(LEFT) and handle.double_click:
            handle.double_click()
        elif imgui.is_mouse_clicked(LEFT):
            self._held, self._workspace.cancelled = (handle, self._session.snapshot), False
            handle.press()
        elif imgui.is_mouse_released(RIGHT) and handle.menu:
            self._menu = handle, self._session.snapshot
            imgui.open_popup("menu")

    def _hold(self, pointer: Pointer, box: Box) -> None:
        assert self._held
        (handle, snapshot), io = self._held, imgui.get_io()
        # After a save from outside, the handle would name another key or shot.
        is_void = self._workspace.cancelled or snapshot is not self._session.snapshot
        imgui.set_mouse_cursor(handle.cursor)
        if not is_void and (self._dragged_to or imgui.is_mouse_dragging(LEFT, DRAG)):
            outside = pointer.x - min(max(pointer.x, box.left), box.right)
            self._workspace.is_scrolling = bool(outside)
            self._axis.slide(outside * EDGE_SCROLL * min(io.delta_time, 0.1) * self._axis.per_point)
            if self._dragged_to != (state := (pointer, io.key_ctrl or io.key_alt)):
                self._dragged_to = state
                handle.drag(pointer)
        if imgui.is_mouse_down(LEFT) and not is_void:
            return
        try:
            if not is_void:
                handle.drop() if self._dragged_to else handle.click()
        finally:
            self._held = self._dragged_to = None
            self._workspace.is_scrolling, self._workspace.readout = False, ""
            for lane in self._lanes:
                lane.end_drag()

    def _show_menu(self) -> None:
        if self._menu and imgui.begin_popup("menu"):
            handle, snapshot = self._menu
            if snapshot is not self._session.snapshot or not handle.menu:
                imgui.close_current_popup()
            else:
                handle.menu()
            imgui.end_popup()
