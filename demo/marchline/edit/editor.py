"""`marchline edit`: the loop that joins the files, the picture and the panels."""

import contextlib
import logging
import signal
import time
from collections.abc import Iterable
from pathlib import Path

import pygame
from slimgui import imgui

from marchline.edit.gui import Gui
from marchline.edit.link import Link
from marchline.edit.precompiler import Precompiler
from marchline.edit.project import Project
from marchline.edit.session import Session
from marchline.edit.snapshot import Snapshot
from marchline.edit.ui.cards import Cards
from marchline.edit.ui.events import Events
from marchline.edit.ui.fly_camera import FlyCamera
from marchline.edit.ui.panels import Panels
from marchline.edit.ui.theme import Box
from marchline.edit.ui.workspace import Workspace
from marchline.edit.viewport import DRAG_LATENCY, LATENCY
from marchline.errors import MarchlineError
from marchline.play import Pacer, Transport, Window
from marchline.play.window import SDL
from marchline.timeline.loading import in_order
from marchline.timeline.timing import format_time

log = logging.getLogger("marchline")

POLL, QUICK_POLL = 50, 5  # milliseconds between looks at the files; the second during a save
SETTLING_FRAMES = 3  # Dear ImGui takes a few to show all that an event has caused
# Slow work waits until there has been no input for so many seconds, to keep out of the way.
BEFORE_REFINING, BEFORE_COMPILING = 0.1, 1.5
LONG_TEXT = 300_000  # characters that take too long to parse unless an edit needs it


def edit(
    path: Path,
    plugins: Iterable[Path] = (),
    size: tuple[int, int] | None = None,
    start: str | None = None,
    rocket: tuple[str, int] | None = None,
) -> None:
    with contextlib.ExitStack() as stack:
        link = stack.enter_context(contextlib.closing(Link(rocket))) if rocket else None
        project = Project(path, plugins, link.tracks if link else None)
        if link and not project.timeline.score.rocket:
            raise MarchlineError(f'--rocket needs "rocket: {{file: ...}}" at the top of {path}.')
        seconds = project.timeline.seconds(start) if start else 0.0
        window = stack.enter_context(Window(path.name, size))
        session = Session(project, stack.enter_context(Transport()))
        session.playhead.seek(seconds)
        editor = Editor(window, stack.enter_context(contextlib.closing(Gui(window))), session, link)
        usual = signal.signal(signal.SIGINT, lambda *_: editor.interrupt())
        stack.callback(signal.signal, signal.SIGINT, usual)
        while editor.workspace.is_running:
            editor.turn()


class Editor:
    def __init__(self, window: Window, gui: Gui, session: Session, link: Link | None) -> None:
        self._window, self._gui, self._session, self._link = window, gui, session, link
        self.workspace = workspace = Workspace(window, session)
        self._viewport, self._pacer = workspace.viewport, Pacer(window)
        self._precompiler, fly_camera = Precompiler(workspace.viewport), FlyCamera(workspace)
        self._events = Events(workspace, gui.feed, fly_camera)
        self._panels, self._cards = Panels(workspace, fly_camera), Cards(workspace)
        self._failures: dict[int, list[MarchlineError]] = {}  # met in drawing, by shot
        self._followed: Snapshot | None = None
        self._last_good: Snapshot | None = None  # the last that gave a picture
        self._pictured: object = None  # what the picture is of
        self._logged: list[str] = []
        self._frames_due = SETTLING_FRAMES
        workspace.atlas = gui.upload(workspace.thumbnails.atlas)
        self._follow()

    def turn(self) -> None:
        """Take in what has happened, then do the most urgent thing, or else sleep."""
        session = self._session
        has_input = self._events.handle()
        is_new = session.project.refresh()
        self._follow()
        is_new |= bool(self._link and self._link.exchange(session))
        self.workspace.revision += is_new
        if has_input or is_new or session.playhead.is_playing:
            self._frames_due = SETTLING_FRAMES
        if self._frames_due:
            self._frames_due -= 1
            self._show()
            self._events.frame_shown()
            return
        begun = time.perf_counter()
        if not self._do_slow_work():
            is_saving = session.project.watcher.is_settling
            # pygame's own wait wakes a thousand times a second.
            SDL.SDL_WaitEventTimeout(None, QUICK_POLL if is_saving else POLL)
        self._gui.slept += time.perf_counter() - begun
        self._pacer.restart()

    def interrupt(self) -> None:
        """Ctrl-C in the terminal, which must not lose unwritten changes at the first press."""
        if not self._session.changes or "quit" in self.workspace.open:
            raise KeyboardInterrupt
        log.warning("There are unwritten changes. Answer in the window; Ctrl-C again drops them.")
        pygame.event.post(pygame.Event(pygame.QUIT))

    def _follow(self) -> None:
        if (snapshot := self._session.snapshot) is not self._followed:
            self._followed, self._failures = snapshot, {}
            self._precompiler.plan(snapshot.timeline)
            with self.workspace.reporting():
                self._session.follow()

    def _do_slow_work(self) -> bool:
        """One piece of it, if now is a good time."""
        viewport, precompiler = self._viewport, self._precompiler
        thumbnails = self.workspace.thumbnails
        idle = time.monotonic() - self._events.last_input
        if self._session.project.watcher.is_settling or idle < BEFORE_REFINING:
            return False
        is_dragging = any(pygame.mouse.get_pressed())
        can_stall = idle > BEFORE_COMPILING and not is_dragging
        document = self._session.snapshot.document
        if not document.is_parsed and can_stall and len(document.text) < LONG_TEXT:
            document.parse()
        elif viewport.is_refining and not precompiler.edited:
            try:
                self._frames_due = int(viewport.refine())
            except MarchlineError as error:
                viewport.frame, self._frames_due = None, SETTLING_FRAMES
                self._failures[self._session.shot.index] = error.mistakes
        elif not (precompiler.edited or is_dragging) and thumbnails.draw_one(precompiler.is_ready):
            self._gui.upload(thumbnails.atlas, self.workspace.atlas)
            self._frames_due = 1
        elif precompiler.edited or (precompiler.others and can_stall):
            precompiler.step(self._session.timeline, self._failures)
            self._frames_due = SETTLING_FRAMES if self._failures else 1  # a card may have appeared
        else:
            return False
        return True

    def _show(self) -> None:
        playhead, viewport, gui = self._session.playhead, self._viewport, self._gui
        playhead.advance(self._pacer.ahead)
        self.workspace.activities = self._activities()
        gui.begin()
        picture = self._panels.show()
        self._follow()
        begun = time.perf_counter()
        # The panels come first, since the first picture has its shaders to compile.
        is_new = imgui.get_frame_count() >= SETTLING_FRAMES and self._draw_picture(picture)
        drawing = time.perf_counter() - begun
        draw = imgui.get_background_draw_list()
        draw.add_image(gui.name_of(viewport.texture), picture[:2], picture[2:], (0, 1), (1, 0))
        self._report()
        self._cards.show(picture)
        gui.draw()
        cost = self._pacer.show().cost
        if is_new:
            viewport.observe(drawing, cost - drawing, playhead.is_playing)

    def _draw_picture(self, box: Box) -> bool:
        """Only if it would differ."""
        session, viewport, project = self._session, self._viewport, self._session.project
        size = round(box.width * self._gui.density), round(box.height * self._gui.density)
        wanted = (
            (session.snapshot, {**self._link.tracks} if self._link else None),
            (session.playhead.seconds, session.changes.of(session.shot), session.dragged),
            (session.is_solo, viewport.view, viewport.passes is None, size),
        )
        if wanted == self._pictured:
            return False
        try:
            viewport.resize(size)
            latency = DRAG_LATENCY if session.dragged else LATENCY
            viewport.draw(session.frame(), session.playhead.is_playing, latency)
        except MarchlineError as error:
            self._frames_due = SETTLING_FRAMES
            if (
                self._last_good
                and self._last_good is not project.snapshot
                and not project.is_own_write
            ):
                # A save that gives no picture is set aside, like one that does not load. One of
                # the editor's own writes is not, so that the next can mend it.
                project.snapshot, project.mistakes = self._last_good, error.mistakes
                self._follow()
            else:
                self._pictured, self._failures[session.shot.index] = wanted, error.mistakes
            return False
        self._failures.pop(session.shot.index, None)
        self._pictured, self._last_good = wanted, project.snapshot
        return True

    def _activities(self) -> list[str]:
        session, viewport, precompiler = self._session, self._viewport, self._precompiler
        parts = [self._link.status] if self._link else []
        parts += ["transition hidden"] * session.is_solo
        parts += ["decoding the music"] * session.project.sound.is_decoding
        if session.playhead.is_playing:
            parts.append(f"{1 / max(self._pacer.interval, 1e-3):.0f} fps at {viewport.scale:.0%}")
        elif not (viewport.frame or self.workspace.mistakes):
            parts.append("compiling")
        elif viewport.replayed is not None:
            parts.append(f"replaying feedback {viewport.replayed:.0%}")
        elif viewport.is_refining:
            parts.append(f"refining {viewport.samples}/{viewport.refined_samples}")
        elif waiting := len(precompiler.edited + precompiler.others):
            parts.append(f"compiling shots: {waiting} to go")
        elif not self.workspace.mistakes:
            parts.append("recording quality")
        return parts

    def _report(self) -> None:
        """Mistakes go to the cards, the title, and the terminal, where they can be clicked."""
        session, project, playhead = self._session, self._session.project, self._session.playhead
        drawing = (mistake for mistakes in self._failures.values() for mistake in mistakes)
        linked = self._link.mistakes if self._link else []
        mistakes = in_order([*project.mistakes, *project.sound.mistakes, *drawing, *linked])
        lines = [str(each) for each in [*mistakes, *project.warnings]]
        for line in lines:
            if line not in self._logged:
                log.warning("%s", line)
        self._logged, self.workspace.mistakes = lines, mistakes
        parts = [project.path.name + "*" * bool(session.changes), session.shot.name]
        parts.append("playing" if playhead.is_playing else format_time(playhead.seconds))
        if mistakes:
            parts.append(f"{len(mistakes)} mistake{'s' * (len(mistakes) > 1)}")
        if (title := " - ".join(parts)) != self._window.handle.title:
            self._window.handle.title = title
