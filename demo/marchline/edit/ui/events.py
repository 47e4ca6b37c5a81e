"""The window's events, handed to Dear ImGui, the fly camera or a command."""

import time
from collections import deque
from collections.abc import Callable

import pygame
from slimgui import imgui

from marchline.edit.ui.commands import BY_CHORD, chord_of, press
from marchline.edit.ui.fly_camera import HEADINGS, FlyCamera
from marchline.edit.ui.workspace import Workspace
from marchline.play import is_quit

REPEAT_DELAY, REPEAT_INTERVAL = 0.35, 0.06  # seconds until a held key repeats, and between repeats
NOTICE_SECONDS = 4  # after which moving the mouse gives the status line back to the hints
KEY_EVENTS = pygame.KEYDOWN, pygame.KEYUP


class Events:
    def __init__(
        self, workspace: Workspace, feed: Callable[[pygame.Event], None], fly_camera: FlyCamera
    ) -> None:
        self._workspace, self._feed, self._fly_camera = workspace, feed, fly_camera
        self.last_input = 0.0  # by the monotonic clock
        self._queue: deque[pygame.Event] = deque()
        self._frames_owed = 0  # until the input so far has had its effect
        self._held: tuple[int, str, float] | None = None  # a key, its chord, and when it repeats

    def handle(self) -> bool:
        """True if the window needs drawing again."""
        queue = self._queue
        queue += pygame.event.get()
        has_input = bool(queue or self._held or self._frames_owed or self._fly_camera.is_flying)
        # After a stall, a key must not overtake the click or the flight that it is meant to write,
        # nor a modifier be released before the drag that it belongs to.
        while queue and not (self._frames_owed and queue[0].type in KEY_EVENTS):
            self._handle(queue.popleft())
        if self._held and time.monotonic() > self._held[2]:
            key, chord, _ = self._held
            self._held = key, chord, time.monotonic() + REPEAT_INTERVAL
            press(self._workspace, chord)
        return has_input or self._workspace.is_scrolling

    def frame_shown(self) -> None:
        self._frames_owed = max(self._frames_owed - 1, 0)

    def _handle(self, event: pygame.Event) -> None:
        self._feed(event)
        self.last_input = time.monotonic()
        if event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self._frames_owed += 2  # Dear ImGui takes the move in one frame, then the button
        elif event.type == pygame.MOUSEWHEEL:
            self._frames_owed = max(self._frames_owed, 2)
        session = self._workspace.session
        is_stale = (
            event.type == pygame.MOUSEMOTION and time.monotonic() - session.told_at > NOTICE_SECONDS
        )
        if is_stale or event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            session.notice = ""
        if event.type == pygame.KEYUP:
            self._fly_camera.release(event.scancode)
            self._held = None if self._held and self._held[0] == event.key else self._held
        elif event.type != pygame.KEYDOWN:
            if is_quit(event):
                self._workspace.ask_to_quit()
        elif not imgui.get_io().want_text_input:
            self._key(event)

    def _key(self, event: pygame.Event) -> None:
        workspace, chord = self._workspace, chord_of(event)
        is_bare = "+" not in chord.removeprefix("shift+")
        if "quit" in workspace.open:
            press(workspace, chord)
        elif chord == "escape" and self._escape():
            return
        elif is_quit(event):
            workspace.ask_to_quit()
        elif event.scancode in HEADINGS and is_bare:
            self._fly_camera.press(event.scancode)
            self._frames_owed = 1
        elif chord in BY_CHORD:
            press(workspace, chord)
            self._frames_owed = 3 * ("add" in workspace.open)  # until its search box takes the keys
            if BY_CHORD[chord].repeats:
                self._held = event.key, chord, time.monotonic() + REPEAT_DELAY

    def _escape(self) -> bool:
        """Back out of one thing. False if there is none, so that Esc quits."""
        workspace, layer_drag = self._workspace, self._fly_camera.layer_drag
        if imgui.is_any_item_active():
            workspace.cancelled = True
        elif imgui.is_popup_open("", imgui.PopupFlags.ANY_POPUP):
            imgui.set_window_focus("picture")  # which closes a picker or a menu
        elif workspace.open:
            workspace.open.discard("help" if "help" in workspace.open else "bare")
        elif layer_drag.chosen:
            layer_drag.let_go()
        elif workspace.selected_keys:
            workspace.selected_keys = set()
        else:
            return False
        return True
