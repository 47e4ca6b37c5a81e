"""The window's layout, its bars, and the cards that lie over the picture."""

import contextlib
import itertools
from typing import TYPE_CHECKING

from slimgui import imgui

from marchline.edit import theme
from marchline.edit.commands import COMMANDS
from marchline.edit.inspector import Inspector
from marchline.edit.theme import Box, button, say
from marchline.errors import MarchlineError, Position
from marchline.files import read_text
from marchline.play import fit
from marchline.render import VIEWS
from marchline.render.live import REFINED_SAMPLES
from marchline.timeline.timing import format_time

if TYPE_CHECKING:
    from marchline.edit.editor import Editor

INSPECTOR, STRIP, BAR, STATUS = 340, 150, 33, 25  # points
MARGIN, HELP = 10, (720, 400)
ROOMY = 760  # a narrower window leaves out the count of bars
MOST_MISTAKES = 4


class Panels:
    def __init__(self, editor: "Editor") -> None:
        self._editor, self._session = editor, editor.session
        self._inspector = Inspector(editor.session)
        self._quoted: dict[Position, str] = {}
        self._quoted_at = -1
        self.open: set[str] = set()  # of "bare", "help" and "quit"

    def toggle(self, name: str) -> None:
        self.open ^= {name}

    def show(self) -> Box:
        """Lay out everything but the picture, and return the place for that."""
        width, height = imgui.get_io().display_size
        stage = Box(0, 0, width, height)
        if "bare" not in self.open:
            left = width - round(min(INSPECTOR, 0.4 * width))
            top = height - STATUS - BAR - round(min(STRIP, 0.22 * height))
            stage = Box(0, 0, left, top)
            self._inspector.show(Box(left, 0, width, top))
            with theme.pane("time", Box(0, top, width, height)):
                self._transport()
                self._tools(width)
                strip = Box(MARGIN, top + BAR, width - MARGIN, height - STATUS)
                self._editor.strip.show(strip, self._editor.revision)
                self._status(Box(MARGIN, height - STATUS + 5, width - MARGIN, height))
        x, y, across, down = fit((int(stage.width), int(stage.height)), 16 / 9)
        picture = Box(x, y, x + across, y + down)
        with theme.pane("stage", stage):
            self._editor.attempt(lambda editor: editor.pilot.steer(picture))
        pen = imgui.get_background_draw_list()
        for bar in (
            Box(0, 0, x or stage.right, y or stage.bottom),
            Box(picture.right if x else 0, picture.bottom if y else 0, stage.right, stage.bottom),
        ):
            if x or y:
                pen.add_rect_filled(bar[:2], bar[2:], theme.WELL)
        return picture

    def show_cards(self, picture: Box) -> None:
        width, height = imgui.get_io().display_size
        self._mistakes(picture)
        if passes := self._editor.viewport.passes:
            self._profile(picture, passes)
        if "bare" in self.open and self._session.notice:
            with theme.card("notice", (MARGIN, height - MARGIN), (0, 1)):
                say(*self._advice())
        if "help" in self.open:
            fits = picture.width > HELP[0] and picture.height > HELP[1]
            middle = (picture.left + picture.right) / 2, (picture.top + picture.bottom) / 2
            _help(middle if fits else (width / 2, height / 2))
        if "quit" in self.open:
            self._question((width / 2, height / 2))

    def _transport(self) -> None:
        session = self._session
        if button("Pause###play" if session.transport.playing else "Play###play", width=58):
            session.toggle()
        if button("Loop", lit=bool(session.loop)):
            session.toggle_loop()
        imgui.same_line(0, 14)
        say(format_time(session.seconds))
        if (tempo := session.timeline.tempo) and imgui.get_window_width() > ROOMY:
            beat = round(tempo.beat_at(session.seconds), 4)
            bar = int(tempo.bar_of(beat) // 1)
            imgui.same_line(200)
            say(f"bar {bar}, beat {beat - tempo.beat_of(bar):.1f}", theme.DIM)

    def _tools(self, width: float) -> None:
        editor, session, viewport = self._editor, self._session, self._editor.viewport
        is_changed = bool(session.changes)
        tools = {
            "Write": ("return", is_changed, is_changed),
            "Key": ("k", is_changed or bool(session.setting), is_changed),
            "Revert": ("r", is_changed, False),
            "Undo": ("ctrl+z", bool(session.project.done), False),
            "Passes": ("p", True, viewport.passes is not None),
            "Help": ("h", True, "help" in self.open),
        }
        length = sum(imgui.calc_text_size(name)[0] + 22 for name in tools) + 96
        imgui.same_line(max(width - MARGIN - length, imgui.get_item_rect_max()[0] + 10))
        for name, (chord, enabled, lit) in tools.items():
            if button(name, enabled=enabled, lit=lit):
                editor.press(chord)
        views = [None, *VIEWS]
        imgui.set_next_item_width(96)
        names = [view or "picture" for view in views]
        if (choice := imgui.combo("##view", views.index(viewport.view), names))[0]:
            viewport.view = views[choice[1]]

    def _status(self, box: Box) -> None:
        pen = imgui.get_window_draw_list()
        text, color = self._advice()
        activity = "    ".join(self._activities())
        right = box.right - imgui.calc_text_size(activity)[0]
        if box.left + imgui.calc_text_size(text)[0] < right - MARGIN:
            pen.add_text((right, box.top), theme.DIM, activity)
        pen.add_text(box[:2], color, text)

    def _advice(self) -> tuple[str, int]:
        session = self._session
        if session.notice:
            return session.notice, theme.WRONG if session.notice_is_refusal else theme.TEXT
        if self._inspector.hint:
            return self._inspector.hint, theme.DIM
        if session.changes:
            return "Enter writes the changes, K writes them as keys, R drops them.", theme.CHANGED
        if session.is_handing_over and not (session.is_solo or session.transport.playing):
            return (
                f"In the transition into {session.shot.name}. A change shows it alone.",
                theme.DIM,
            )
        return "Save a file to see it here. Drag to orbit, W A S D to fly, H for help.", theme.DIM

    def _activities(self) -> list[str]:
        editor, viewport = self._editor, self._editor.viewport
        parts = [editor.link.status] if editor.link else []
        if self._session.is_solo:
            parts.append("transition hidden")
        if self._session.project.sound.is_decoding:
            parts.append("decoding the music")
        if self._session.transport.playing:
            parts.append(f"{1 / max(editor.pacer.ahead, 1e-3):.0f} fps at {viewport.scale:.0%}")
        elif not (viewport.frame or editor.mistakes):
            parts.append("compiling")
        elif viewport.is_refining:
            parts.append(f"refining {viewport.samples}/{REFINED_SAMPLES}")
        elif waiting := len(editor.rehearsal.edited + editor.rehearsal.others):
            parts.append(f"compiling shots: {waiting} to go")
        elif not editor.mistakes:
            parts.append("recording quality")
        return parts

    def _mistakes(self, picture: Box) -> None:
        mistakes = self._editor.mistakes
        if not (shown := mistakes or self._session.project.warnings):
            return
        ink, paper = (theme.WRONG, theme.ALARM) if mistakes else (theme.CHANGED, theme.VEIL)
        width = max(picture.width - 2 * MARGIN - 14, 100)
        with theme.card("mistakes", (picture.left + MARGIN, picture.top + MARGIN), (0, 0), paper):
            for mistake in shown[:MOST_MISTAKES]:
                if place := mistake.position:
                    say(str(place).replace(str(place.file), place.file.name), ink)
                    imgui.same_line(0, 10)
                say(mistake.message[:500], theme.TEXT, width)
                if mistakes and place and (line := self._line(place)):
                    say(f"      {line}", theme.DIM, width)
            if len(shown) > MOST_MISTAKES:
                say(f"and {len(shown) - MOST_MISTAKES} more, in the terminal", ink)

    def _line(self, place: Position) -> str:
        if self._quoted_at != self._editor.revision:
            self._quoted, self._quoted_at = {}, self._editor.revision
        if place.line and place not in self._quoted:
            self._quoted[place] = ""
            with contextlib.suppress(MarchlineError, IndexError):
                self._quoted[place] = (
                    read_text(place.file).splitlines()[place.line - 1].strip()[:120]
                )
        return self._quoted.get(place, "")

    def _profile(self, picture: Box, passes: dict[str, float]) -> None:
        viewport, total = self._editor.viewport, sum(passes.values())
        width, height = (round(side * viewport.scale) for side in viewport.texture.size)
        with theme.card("passes", (picture.right - MARGIN, picture.bottom - MARGIN), (1, 1)):
            say(f"{1000 * total:.1f} ms a frame at {width}x{height}", theme.ACCENT)
            pen = imgui.get_window_draw_list()
            for name, seconds in passes.items():
                x, y = imgui.get_cursor_screen_pos()
                pen.add_rect_filled(
                    (x - 4, y), (x - 2 + 200 * seconds / total, y + 16), theme.CHOSEN
                )
                say(name)
                figure = f"{1000 * seconds:.1f}"
                imgui.same_line(215 - imgui.calc_text_size(figure)[0])
                say(figure, theme.DIM)

    def _question(self, place: tuple[float, float]) -> None:
        editor, session = self._editor, self._session
        names = [session.timeline.shots[index].name for index in session.unwritten]
        with theme.card("quit", place, (0.5, 0.5), theme.HOVERED):
            say(f"There are unwritten changes in {', '.join(names[:6])}.", theme.TEXT, 440)
            imgui.spacing()
            for text, chord in (
                ("Write and quit (Enter)", "return"),
                ("Discard (D)", "d"),
                ("Stay (Esc)", "escape"),
            ):
                if button(text, lit=chord == "return"):
                    editor.press(chord)


def _help(place: tuple[float, float]) -> None:
    with theme.card("help", place, (0.5, 0.5), theme.WELL):
        sections = iter(COMMANDS.items())
        keys = (command.keys for commands in COMMANDS.values() for command in commands)
        column = max(imgui.calc_text_size(text)[0] for text in keys) + 16
        for _ in range(2):
            imgui.begin_group()
            for title, commands in itertools.islice(sections, 2):
                say(title, theme.ACCENT)
                for command in commands:
                    say(command.keys)
                    imgui.same_line(column)
                    say(command.help, theme.DIM)
                imgui.spacing()
            imgui.end_group()
            imgui.same_line(0, 30)
