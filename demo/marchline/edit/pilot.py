"""Flies the camera with the keys and the mouse."""

import math
import time
from dataclasses import replace

import pygame
from slimgui import imgui

from marchline.edit import camera
from marchline.edit.session import Session
from marchline.edit.theme import Box
from marchline.edit.viewport import Viewport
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
PACE, HURRY = 1.0, 4.0  # clearances a second, and how many times more with Shift
TAP, LONGEST_STEP = 1 / 30, 0.2  # seconds
ORBIT_PACE = 3.0  # radians for a drag as long as the picture is high
LEFT, RIGHT, MIDDLE = imgui.MouseButton.LEFT, imgui.MouseButton.RIGHT, imgui.MouseButton.MIDDLE


class Pilot:
    def __init__(self, session: Session, viewport: Viewport) -> None:
        self._session, self._viewport = session, viewport
        self._held: set[int] = set()
        self._pressed: set[int] = set()  # since the last step, however briefly
        self._stepped = 0.0
        self._is_drag = False

    @property
    def is_flying(self) -> bool:
        return bool(self._held | self._pressed)

    def press(self, scancode: int) -> None:
        if not self.is_flying:
            self._stepped = time.perf_counter() - TAP
        self._held.add(scancode)
        self._pressed.add(scancode)

    def release(self, scancode: int) -> None:
        self._held.discard(scancode)

    def steer(self, picture: Box) -> None:
        """Call this inside the picture's pane."""
        io, now = imgui.get_io(), time.perf_counter()
        keys, self._pressed = self._held | self._pressed, set()
        seconds, self._stepped = min(now - self._stepped, LONGEST_STEP), now
        imgui.set_cursor_screen_pos(picture[:2])
        flags = imgui.ButtonFlags
        buttons = flags.MOUSE_BUTTON_LEFT | flags.MOUSE_BUTTON_RIGHT | flags.MOUSE_BUTTON_MIDDLE
        is_click = imgui.invisible_button("picture", (picture.width, picture.height), buttons)
        is_held, notches = imgui.is_item_active(), io.mouse_wheel * imgui.is_item_hovered()
        is_click, was_drag = is_click and not self._is_drag, self._is_drag
        self._is_drag = is_held and (
            was_drag or any(map(imgui.is_mouse_dragging, (LEFT, RIGHT, MIDDLE)))
        )
        frame = self._viewport.frame
        if not (keys or is_click or self._is_drag or notches) or not frame:
            return
        if frame.scene.shot != self._session.shot.index or self._session.shot.is_shadertoy:
            return
        before = after = self._session.camera
        if is_click and imgui.is_mouse_released(LEFT):
            self._aim(before, picture)
            return
        if self._is_drag:
            after = self._dragged(after, picture)
        if notches:
            after = camera.dollied(after, notches, self._viewport.distance)
        x, y, z = (sum(HEADINGS[key][axis] for key in keys) for axis in range(3))
        if x or y or z:
            effort = PACE * seconds * (HURRY if io.key_shift else 1)
            after = camera.moved(after, (x, y, z), effort, self._viewport.distance)
        if after != before:
            self._go(after)

    def _dragged(self, seen: Camera, picture: Box) -> Camera:
        across, down = (part / picture.height for part in imgui.get_io().mouse_delta)
        if not (across or down):
            return seen
        if imgui.is_mouse_down(LEFT):
            return camera.orbited(seen, ORBIT_PACE * across, -ORBIT_PACE * down)
        if imgui.is_mouse_down(RIGHT):
            angle = 2 * math.radians(seen.fov)
            return camera.turned(seen, angle * across, -angle * down)
        effort = 2 * math.hypot(across, down)
        return camera.moved(seen, (-across, down, 0), effort, self._viewport.distance)

    def _aim(self, seen: Camera, picture: Box) -> None:
        x, y = imgui.get_mouse_pos()
        uv = (x - picture.left) / picture.width, (picture.bottom - y) / picture.height
        point = picked.point if (picked := self._viewport.pick(uv)) else None
        if point and math.dist(point, seen.position) > 0:
            self._go(replace(seen, target=point), refocus=True)

    def _go(self, to: Camera, refocus: bool = False) -> None:
        self._session.fly(to, refocus)
        clearance = self._viewport.distance(to.position)
        self._session.clearance = clearance if clearance > 0 else math.inf
