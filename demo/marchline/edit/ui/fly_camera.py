"""The mouse and the flying keys over the picture: they move the camera, or the chosen layer."""

import math
import time
from dataclasses import replace

import pygame
from slimgui import imgui

from marchline.edit import camera, rig
from marchline.edit.ui.layer_drag import LayerDrag
from marchline.edit.ui.theme import Box
from marchline.edit.ui.workspace import Workspace
from marchline.timeline.frame import Camera

# By their place on the keyboard, whatever is printed on them: right, up and forward.
HEADINGS = {
    pygame.KSCAN_W: (0, 0, 1),
    pygame.KSCAN_S: (0, 0, -1),
    pygame.KSCAN_D: (1, 0, 0),
    pygame.KSCAN_A: (-1, 0, 0),
    pygame.KSCAN_E: (0, 1, 0),
    pygame.KSCAN_Q: (0, -1, 0),
}
SPEED, FAST_SPEED = 1.0, 4.0  # times the distance to the nearest surface, a second
SHORTEST_STEP, LONGEST_STEP = 1 / 30, 0.2  # seconds
ORBIT_SPEED = 3.0  # radians for a drag as long as the picture is high
LEFT, RIGHT, MIDDLE = imgui.MouseButton.LEFT, imgui.MouseButton.RIGHT, imgui.MouseButton.MIDDLE


class FlyCamera:
    def __init__(self, workspace: Workspace) -> None:
        self._session, self._viewport = workspace.session, workspace.viewport
        self.layer_drag = LayerDrag(workspace)
        self._held: set[int] = set()
        self._pressed: set[int] = set()  # since the last step, however briefly
        self._stepped = 0.0
        self._is_drag = self._is_double = False

    @property
    def is_flying(self) -> bool:
        return bool(self._held | self._pressed)

    def press(self, scancode: int) -> None:
        if not self.is_flying:
            self._stepped = time.perf_counter() - SHORTEST_STEP
        self._held.add(scancode)
        self._pressed.add(scancode)

    def release(self, scancode: int) -> None:
        self._held.discard(scancode)

    def update(self, picture: Box) -> None:
        """Call this inside the picture's pane."""
        io, now, shot = imgui.get_io(), time.perf_counter(), self._session.shot
        keys, self._pressed = self._held | self._pressed, set()
        seconds, self._stepped = min(now - self._stepped, LONGEST_STEP), now
        imgui.set_cursor_screen_pos(picture[:2])
        flags = imgui.ButtonFlags
        buttons = flags.MOUSE_BUTTON_LEFT | flags.MOUSE_BUTTON_RIGHT | flags.MOUSE_BUTTON_MIDDLE
        is_click = imgui.invisible_button("picture", (picture.width, picture.height), buttons)
        is_held, notches = imgui.is_item_active(), io.mouse_wheel * imgui.is_item_hovered()
        is_click = is_click and not self._is_drag and imgui.is_mouse_released(LEFT)
        is_moving = any(map(imgui.is_mouse_dragging, (LEFT, RIGHT, MIDDLE)))
        self._is_drag = is_held and (self._is_drag or is_moving)
        if imgui.is_item_activated():
            self._is_double = imgui.is_mouse_double_clicked(LEFT)
        frame = self._viewport.frame
        if not frame or frame.scene.shot != shot.index or shot.is_shadertoy:
            return
        if is_click and self._is_double:
            self._aim(picture)
        elif not self.layer_drag.update(picture, is_click, self._is_drag) and (
            keys or self._is_drag or notches
        ):
            before = after = rig.steady_camera(self._session)
            if self._is_drag:
                after = self._dragged(after, picture)
            if notches:
                after = camera.dollied(after, notches, self._viewport.distance)
            x, y, z = (sum(HEADINGS[key][axis] for key in keys) for axis in range(3))
            if x or y or z:
                amount = seconds * (FAST_SPEED if io.key_shift else SPEED)
                after = camera.moved(after, (x, y, z), amount, self._viewport.distance)
            if after != before:
                self._go(after)

    def _dragged(self, seen: Camera, picture: Box) -> Camera:
        across, down = (part / picture.height for part in imgui.get_io().mouse_delta)
        if not (across or down):
            return seen
        if imgui.is_mouse_down(LEFT):
            return camera.orbited(seen, ORBIT_SPEED * across, -ORBIT_SPEED * down)
        if imgui.is_mouse_down(RIGHT):
            angle = 2 * math.radians(seen.fov)
            return camera.turned(seen, angle * across, -angle * down)
        amount = 2 * math.hypot(across, down)
        return camera.moved(seen, (-across, down, 0), amount, self._viewport.distance)

    def _aim(self, picture: Box) -> None:
        seen, hit = rig.steady_camera(self._session), self.layer_drag.pick(picture)
        self.layer_drag.let_go()
        if hit and math.dist(hit.point, seen.position) > 0:
            self._go(replace(seen, target=hit.point), refocus=True)

    def _go(self, to: Camera, refocus: bool = False) -> None:
        gap = self._viewport.distance(to.position)
        rig.move_camera(self._session, to, gap if gap > 0 else math.inf, refocus)
