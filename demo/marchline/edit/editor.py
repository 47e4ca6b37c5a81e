"""`marchline edit`: the loop that joins the files, the picture and the panels."""

import contextlib
import logging
import signal
import time
from collections import deque
from collections.abc import Iterable
from pathlib import Path

import pygame
from slimgui import imgui

from marchline.edit.commands import BY_CHORD, Action, chord_of
from marchline.edit.gui import Gui
from marchline.edit.link import Link
from marchline.edit.panels import Panels
from marchline.edit.pilot import HEADINGS, Pilot
from marchline.edit.project import Project
from marchline.edit.session import Session
from marchline.edit.strip import Strip
from marchline.edit.theme import Box
from marchline.edit.viewport import Rehearsal, Viewport
from marchline.errors import MarchlineError
from marchline.play import Pacer, Transport, Window, is_quit
from marchline.play.window import SDL
from marchline.render import VIEWS
from marchline.render.plan import Size
from marchline.timeline import Timeline
from marchline.timeline.loading import in_order
from marchline.timeline.timing import format_time

log = logging.getLogger("marchline")

POLL, QUICK_POLL = 50, 5  # milliseconds between looks at the files; the second during a save
SETTLING_FRAMES = 3  # Dear ImGui takes a few to show all that an event has caused
# Slow work waits until the author has been still for so many seconds, to keep out of the way.
BEFORE_REFINING, BEFORE_COMPILING = 0.1, 1.5
HELD_DELAY, HELD_INTERVAL = 0.35, 0.06  # seconds until a held key repeats, and between repeats


def edit(
    path: Path,
    plugins: Iterable[Path] = (),
    size: Size | None = None,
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
        session.seek(seconds)
        editor = Editor(window, stack.enter_context(contextlib.closing(Gui(window))), session, link)
        usual = signal.signal(signal.SIGINT, lambda *_: editor.interrupt())
        stack.callback(signal.signal, signal.SIGINT, usual)
        while editor.is_open:
            editor.turn()


class Editor:
    window: Window
    session: Session
    strip: Strip
    panels: Panels

    def __init__(self, window: Window, gui: Gui, session: Session, link: Link | None) -> None:
        self.window, self.session, self.link, self._gui = window, session, link, gui
        self.viewport, self.pacer = Viewport(window), Pacer(window)
        self.pilot, self.strip = Pilot(session, self.viewport), Strip(session)
        self.rehearsal, self.panels = Rehearsal(self.viewport), Panels(self)
        self.is_open = True
        self.revision = 0  # counts the changes to the files and to Rocket's tracks
        self._failures: dict[str, list[MarchlineError]] = {}  # met in drawing, by shot
        self._followed: Timeline | None = None
        self._proven: Timeline | None = None  # the last that gave a picture
        self._pictured: object = None  # what the picture is of
        self._logged: list[str] = []
        self._frames_due, self._touched = SETTLING_FRAMES, 0.0
        self._events: deque[pygame.Event] = deque()
        self._frames_owed = 0  # until the input so far has had its effect
        self._held: tuple[int, str, float] | None = None  # a key, its chord, and when it repeats
        self._follow()

    @property
    def mistakes(self) -> list[MarchlineError]:
        project = self.session.project
        drawing = (mistake for mistakes in self._failures.values() for mistake in mistakes)
        linked = self.link.mistakes if self.link else []
        return in_order([*project.mistakes, *project.sound.mistakes, *drawing, *linked])

    def turn(self) -> None:
        """Take in what has happened, then do the most urgent thing, or else sleep."""
        session = self.session
        events = self._events
        events += pygame.event.get()
        # After a stall, a key must not overtake the click or the flight that it is meant to write.
        while events and not (events[0].type == pygame.KEYDOWN and self._frames_owed):
            self._handle(events.popleft())
        self._repeat()
        if session.project.refresh():
            self.revision += 1
            self._frames_due = SETTLING_FRAMES
        self._follow()
        if self.link and self.link.exchange(session):
            self.revision += 1
            self._frames_due = SETTLING_FRAMES
        if session.transport.playing or self.pilot.is_flying or self._held or self._frames_owed:
            self._frames_due = SETTLING_FRAMES
        if self._frames_due:
            self._frames_due, self._frames_owed = (
                self._frames_due - 1,
                max(self._frames_owed - 1, 0),
            )
            self._show()
            return
        if not self._do_slow_work():
            is_saving = session.project.watcher.is_settling
            # pygame's own wait wakes a thousand times a second.
            SDL.SDL_WaitEventTimeout(None, QUICK_POLL if is_saving else POLL)
        self.pacer.restart()

    def attempt(self, action: Action) -> None:
        try:
            action(self)
        except MarchlineError as error:
            self.session.tell(error.message, is_refusal=True)
        self._follow()

    def press(self, chord: str) -> None:
        if "quit" in self.panels.open:
            self.attempt(lambda editor: editor._answer(chord))
        elif command := BY_CHORD.get(chord):
            self.attempt(command.actions[chord])

    def quit(self) -> None:
        self.session.transport.pause()
        self.is_open = bool(self.session.unwritten)
        self.panels.open = self.panels.open - {"help"} | {"quit"}

    def interrupt(self) -> None:
        """Ctrl-C in the terminal, which must not lose unwritten changes at the first press."""
        if not self.session.unwritten or "quit" in self.panels.open:
            raise KeyboardInterrupt
        log.warning("There are unwritten changes. Answer in the window; Ctrl-C again drops them.")
        pygame.event.post(pygame.Event(pygame.QUIT))

    def cycle_view(self, direction: int) -> None:
        views = [None, *VIEWS]
        self.viewport.view = views[(views.index(self.viewport.view) + direction) % len(views)]

    def toggle_profile(self) -> None:
        self.viewport.passes = {} if self.viewport.passes is None else None
        self._pictured = None

    def _answer(self, chord: str) -> None:
        if chord in ("return", "enter", "d", "escape"):
            self.panels.open.discard("quit")
            if chord in ("return", "enter"):
                self.session.write_all()
            self.is_open = chord == "escape"

    def _handle(self, event: pygame.Event) -> None:
        self._gui.feed(event)
        self._frames_due = SETTLING_FRAMES
        if event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self._frames_owed += 2  # Dear ImGui takes the move in one frame, then the button
        elif event.type == pygame.MOUSEWHEEL:
            self._frames_owed = max(self._frames_owed, 2)
        self._touched = time.monotonic()
        if event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self.session.notice = ""
        if event.type == pygame.KEYUP:
            self.pilot.release(event.scancode)
            self._held = None if self._held and self._held[0] == event.key else self._held
        elif event.type != pygame.KEYDOWN:
            if is_quit(event):
                self.quit()
        elif not imgui.get_io().want_text_input:
            self._key(event)

    def _key(self, event: pygame.Event) -> None:
        chord, shown = chord_of(event), self.panels.open
        is_bare = "+" not in chord.removeprefix("shift+")
        if "quit" in shown:
            self.press(chord)
        elif chord == "escape" and imgui.is_popup_open("", imgui.PopupFlags.ANY_POPUP):
            imgui.set_window_focus("stage")  # which closes a picker or a menu
        elif chord == "escape" and shown:
            shown.discard("help" if "help" in shown else "bare")
        elif is_quit(event):
            self.quit()
        elif event.scancode in HEADINGS and is_bare:
            self.pilot.press(event.scancode)
            self._frames_owed = 1
        elif chord in BY_CHORD:
            self.press(chord)
            if BY_CHORD[chord].repeats:
                self._held = event.key, chord, time.monotonic() + HELD_DELAY

    def _repeat(self) -> None:
        if self._held and time.monotonic() > self._held[2]:
            key, chord, _ = self._held
            self._held = key, chord, time.monotonic() + HELD_INTERVAL
            self.press(chord)

    def _follow(self) -> None:
        if (timeline := self.session.timeline) is not self._followed:
            self._followed, self._failures = timeline, {}
            self.revision += 1
            self.rehearsal.plan(timeline)
            try:
                self.session.follow()
            except MarchlineError as error:
                self.session.tell(error.message, is_refusal=True)

    def _do_slow_work(self) -> bool:
        """One piece of it, if now is a good time."""
        viewport, rehearsal = self.viewport, self.rehearsal
        still = time.monotonic() - self._touched
        if self.session.project.watcher.is_settling:
            return False
        if rehearsal.edited or (rehearsal.others and not viewport.is_refining):
            if still < (BEFORE_REFINING if rehearsal.edited else BEFORE_COMPILING):
                return False
            rehearsal.step(self.session.timeline, self._failures)
            self._frames_due = SETTLING_FRAMES  # a card may have appeared
        elif viewport.is_refining and still > BEFORE_REFINING:
            try:
                self._frames_due = int(viewport.refine())
            except MarchlineError as error:
                viewport.frame, self._frames_due = None, SETTLING_FRAMES
                self._failures[self.session.shot.name] = error.mistakes
        else:
            return False
        return True

    def _show(self) -> None:
        session, viewport, gui = self.session, self.viewport, self._gui
        session.advance(self.pacer.ahead)
        gui.begin()
        picture = self.panels.show()
        begun = time.perf_counter()
        # The panels come first, since the first picture has its shaders to compile.
        is_new = imgui.get_frame_count() >= SETTLING_FRAMES and self._draw_picture(picture)
        drawing = time.perf_counter() - begun
        pen = imgui.get_background_draw_list()
        pen.add_image(gui.name_of(viewport.texture), picture[:2], picture[2:], (0, 1), (1, 0))
        self.panels.show_cards(picture)
        gui.draw()
        cost = self.pacer.show().cost
        if is_new:
            viewport.observe(drawing, cost - drawing, session.transport.playing)
        self._report()

    def _draw_picture(self, box: Box) -> bool:
        """Only if it would differ."""
        session, viewport, density = self.session, self.viewport, self._gui.density
        size = round(box.width * density), round(box.height * density)
        project, tracks = session.project, {**self.link.tracks} if self.link else None
        wanted = (
            id(project.timeline),
            tracks,
            session.seconds,
            session.unwritten,
            session.is_solo,
            viewport.view,
            size,
        )
        if wanted == self._pictured:
            return False
        try:
            viewport.resize(size)
            viewport.draw(session.frame(), session.transport.playing)
        except MarchlineError as error:
            self._frames_due = SETTLING_FRAMES
            if self._proven and self._proven is not project.timeline:
                # A save that gives no picture is set aside, like one that does not load.
                project.timeline, project.mistakes = self._proven, error.mistakes
                self._follow()
            else:
                self._pictured, self._failures[session.shot.name] = wanted, error.mistakes
            return False
        self._failures.pop(session.shot.name, None)
        self._pictured, self._proven = wanted, project.timeline
        return True

    def _report(self) -> None:
        """To the terminal, where a mistake can be clicked, and to the title bar."""
        session, mistakes = self.session, self.mistakes
        lines = [str(each) for each in [*mistakes, *session.project.warnings]]
        for line in lines:
            if line not in self._logged:
                log.warning("%s", line)
        self._logged = lines
        parts = [session.project.path.name + "*" * bool(session.unwritten), session.shot.name]
        parts.append("playing" if session.transport.playing else format_time(session.seconds))
        if mistakes:
            parts.append(f"{len(mistakes)} mistake{'s' * (len(mistakes) > 1)}")
        if (title := " - ".join(parts)) != self.window.handle.title:
            self.window.handle.title = title
