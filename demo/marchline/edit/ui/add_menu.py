"""The list of things to add, with a search box."""

from slimgui import imgui

from marchline.edit import adding
from marchline.edit.adding import KINDS, Addition
from marchline.edit.ui import theme
from marchline.edit.ui.theme import MARGIN
from marchline.edit.ui.workspace import Workspace

WIDTH, HEIGHT_SHARE = 720, 0.5
NAME_COLUMN, SUMMARY_COLUMN = 84, 250


class AddMenu:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._additions: list[Addition] = []
        self._search, self._kind, self._row = "", "", 0

    def show(self) -> None:
        workspace, (width, height) = self._workspace, imgui.get_io().display_size
        if "add" in workspace.open:
            workspace.open.discard("add")
            with workspace.reporting():
                self._additions = adding.additions(workspace.session)
                self._search = ""
                self._row = 0
                self._kind = ""
                imgui.open_popup("add")
        # At the top, so that a second click on the button that opened it chooses nothing.
        imgui.set_next_window_pos((width / 2, MARGIN), pivot=(0.5, 0))
        imgui.set_next_window_size((min(WIDTH, width - 2 * MARGIN), HEIGHT_SHARE * height))
        if not imgui.begin_popup("add"):
            return
        if chosen := self._choose():
            imgui.close_current_popup()
            with workspace.reporting():
                adding.add(workspace.session, chosen)
        elif imgui.is_key_pressed(imgui.Key.KEY_ESCAPE):
            imgui.close_current_popup()
        imgui.end_popup()

    def _choose(self) -> Addition | None:
        if not (imgui.is_any_item_active() or imgui.is_mouse_down(imgui.MouseButton.LEFT)):
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        is_typed, self._search = imgui.input_text_with_hint("##search", "Search", self._search)
        offered = {each.kind for each in self._additions}
        for kind in ("", *KINDS):
            if theme.button(
                kind or "all", enabled=not kind or kind in offered, lit=kind == self._kind
            ):
                self._kind, is_typed = kind, True
        imgui.new_line()
        found = self._found()
        step = imgui.is_key_pressed(imgui.Key.KEY_DOWN_ARROW) - imgui.is_key_pressed(
            imgui.Key.KEY_UP_ARROW
        )
        self._row = 0 if is_typed else (self._row + step) % max(len(found), 1)
        is_entered = any(
            map(imgui.is_key_pressed, (imgui.Key.KEY_ENTER, imgui.Key.KEY_KEYPAD_ENTER))
        )
        chosen = found[self._row] if found and is_entered else None
        imgui.begin_child("list")
        for row, each in enumerate(found):
            if imgui.selectable(f"##{row}", row == self._row)[0]:
                chosen = each
            if row == self._row and (step or is_typed):
                imgui.set_scroll_here_y()
            if imgui.is_item_hovered():
                self._workspace.hint = each.summary
            box = theme.Box(*imgui.get_item_rect_min(), *imgui.get_item_rect_max())
            box = box._replace(top=box.top + 2)
            theme.caption(box, "scene" if each.is_scene else each.kind, theme.ACCENT)
            theme.caption(
                box._replace(left=box.left + NAME_COLUMN, right=box.left + SUMMARY_COLUMN),
                each.name,
                theme.TEXT,
            )
            theme.caption(box._replace(left=box.left + SUMMARY_COLUMN), each.summary, theme.DIM)
        if not found:
            theme.text("Nothing has all of those words.", theme.DIM)
        imgui.end_child()
        return chosen

    def _found(self) -> list[Addition]:
        """Those that have every word. A match in the name comes before one in the summary."""
        words = self._search.casefold().split()

        def has_all(text: str) -> bool:
            return all(word in text.casefold() for word in words)

        fitting = (each for each in self._additions if self._kind in ("", each.kind))
        found = (each for each in fitting if has_all(f"{each.kind} {each.name} {each.summary}"))
        return sorted(found, key=lambda each: not has_all(f"{each.kind} {each.name}"))
