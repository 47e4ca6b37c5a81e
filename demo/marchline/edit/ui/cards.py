"""The cards that lie over the picture: mistakes, frame times, the help and the question to quit."""

import contextlib

from slimgui import imgui

from marchline.edit.ui import theme
from marchline.edit.ui.commands import COMMANDS, press
from marchline.edit.ui.theme import MARGIN, Box
from marchline.edit.ui.workspace import Workspace
from marchline.errors import MarchlineError, Position
from marchline.files import read_text

HELP = 800, 510  # points
MOST_MISTAKES = 4


class Cards:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._session = workspace, workspace.session
        self._quoted: dict[Position, str] = {}
        self._quoted_at = -1

    def show(self, picture: Box) -> None:
        workspace = self._workspace
        session = self._session
        width, height = imgui.get_io().display_size
        self._mistakes(picture)
        if passes := workspace.viewport.passes:
            self._profile(picture, passes)
        if "bare" in workspace.open and session.notice:
            with theme.card("notice", (MARGIN, height - MARGIN), (0, 1)):
                theme.text(session.notice, theme.ERROR if session.notice_is_refusal else theme.TEXT)
        if "help" in workspace.open:
            _help((width / 2, height / 2))
            if imgui.is_mouse_clicked(imgui.MouseButton.LEFT):
                workspace.toggle("help")
        if "quit" in workspace.open:
            self._question((width / 2, height / 2))

    def _mistakes(self, picture: Box) -> None:
        mistakes = self._workspace.mistakes
        if not (shown := mistakes or self._session.project.warnings):
            return
        color, background = (
            (theme.ERROR, theme.ERROR_CARD) if mistakes else (theme.CHANGED, theme.CARD)
        )
        width = max(picture.width - 2 * MARGIN - 14, 100)
        with theme.card(
            "mistakes", (picture.left + MARGIN, picture.top + MARGIN), (0, 0), background
        ):
            for mistake in shown[:MOST_MISTAKES]:
                if place := mistake.position:
                    theme.text(str(place).replace(str(place.file), place.file.name), color)
                    imgui.same_line(0, 10)
                theme.text(mistake.message[:500], theme.TEXT, width)
                if mistakes and place and (line := self._line(place)):
                    theme.text(f"      {line}", theme.DIM, width)
            if len(shown) > MOST_MISTAKES:
                theme.text(f"and {len(shown) - MOST_MISTAKES} more, in the terminal", color)

    def _line(self, place: Position) -> str:
        if self._quoted_at != self._workspace.revision:
            self._quoted, self._quoted_at = {}, self._workspace.revision
        if place.line and place not in self._quoted:
            self._quoted[place] = ""
            with contextlib.suppress(MarchlineError, IndexError):
                self._quoted[place] = (
                    read_text(place.file).splitlines()[place.line - 1].strip()[:120]
                )
        return self._quoted.get(place, "")

    def _profile(self, picture: Box, passes: dict[str, float]) -> None:
        viewport, total = self._workspace.viewport, sum(passes.values())
        width, height = (round(side * viewport.scale) for side in viewport.texture.size)
        with theme.card("passes", (picture.right - MARGIN, picture.bottom - MARGIN), (1, 1)):
            theme.text(f"{1000 * total:.1f} ms a frame at {width}x{height}", theme.ACCENT)
            draw = imgui.get_window_draw_list()
            for name, seconds in passes.items():
                x, y = imgui.get_cursor_screen_pos()
                draw.add_rect_filled(
                    (x - 4, y), (x - 2 + 200 * seconds / total, y + 16), theme.CHOSEN
                )
                theme.text(name)
                figure = f"{1000 * seconds:.1f}"
                imgui.same_line(215 - imgui.calc_text_size(figure)[0])
                theme.text(figure, theme.DIM)

    def _question(self, place: tuple[float, float]) -> None:
        changes = self._session.changes
        shots = [*changes.shots, *(orphan.shot for orphan in changes.orphans)]
        names = [*dict.fromkeys(shot.name for shot in shots)]
        with theme.card("quit", place, (0.5, 0.5), theme.HOVERED):
            theme.text(f"There are unwritten changes in {', '.join(names[:6])}.", theme.TEXT, 440)
            imgui.spacing()
            for text, chord in (
                ("Write and quit (Enter)", "return"),
                ("Discard (D)", "d"),
                ("Stay (Esc)", "escape"),
            ):
                if theme.button(text, lit=chord == "return"):
                    press(self._workspace, chord)


def _help(place: tuple[float, float]) -> None:
    """In two columns, or as one that scrolls if the window is small."""
    width, height = imgui.get_io().display_size
    keys = (command.keys for commands in COMMANDS.values() for command in commands)
    indent = max(imgui.calc_text_size(text)[0] for text in keys) + 16
    sections = [*COMMANDS.items()]
    columns = [sections[:2], sections[2:]] if width > HELP[0] else [sections]
    with theme.card("help", place, (0.5, 0.5), theme.BACKGROUND):
        imgui.begin_child("keys", (HELP[0] / 2 * len(columns) - 40, min(HELP[1], height - 40)))
        for column in columns:
            imgui.begin_group()
            for title, commands in column:
                theme.text(title, theme.ACCENT)
                for command in commands:
                    theme.text(command.keys)
                    imgui.same_line(indent)
                    theme.text(command.help, theme.DIM)
                imgui.spacing()
            imgui.end_group()
            imgui.same_line(0, 30)
        imgui.end_child()
