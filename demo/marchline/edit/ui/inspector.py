"""The panel with every value of the shot at the playhead."""

import operator

from slimgui import imgui

from marchline.edit import adding
from marchline.edit.adjustment import Adjustment
from marchline.edit.changes import Change
from marchline.edit.outline import TABS, Section, outline, tab_of
from marchline.edit.ui import theme
from marchline.edit.ui.theme import Box
from marchline.edit.ui.widgets import option_widget, value_widget
from marchline.edit.ui.workspace import Workspace
from marchline.plugin import Option
from marchline.timeline import Setting
from marchline.timeline.curves import Constant
from marchline.timeline.functions import componentwise
from marchline.timeline.moment import KeyPath

NAME_SHARE = 0.38  # of a row's width


class Inspector:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._session = workspace, workspace.session
        self._outline: tuple[object, dict[KeyPath, Section]] = None, {}
        self._revealed: KeyPath | None = None  # the chosen value, once it has been in view

    def show(self, box: Box) -> None:
        session = self._session
        snapshot, shot, changes = session.snapshot, session.shot, session.changes.of(session.shot)
        if self._outline[0] != (snapshot, shot.index):
            self._outline = (snapshot, shot.index), outline(snapshot, shot)
        # Flying or a click in the picture chooses a value, and its tab then comes forward.
        wanted = (
            tab_of(session.selected)
            if session.selected and session.selected != self._revealed
            else ""
        )
        with theme.pane("inspector", box):
            imgui.begin_tab_bar("tabs")
            for name in TABS:
                flags = (
                    imgui.TabItemFlags.SET_SELECTED if name == wanted else imgui.TabItemFlags.NONE
                )
                is_changed = any(tab_of(path) == name for path in changes)
                imgui.push_style_color(imgui.Col.TEXT, theme.CHANGED if is_changed else theme.TEXT)
                is_open = imgui.begin_tab_item(name, flags=flags)[0]
                imgui.pop_style_color()
                if is_open:
                    imgui.begin_child("rows")
                    self._tab(name, changes)
                    self._revealed = session.selected if wanted in ("", name) else self._revealed
                    imgui.end_child()
                    imgui.end_tab_item()
            imgui.end_tab_bar()

    def _tab(self, name: str, changes: dict[KeyPath, Change]) -> None:
        sections = {path: each for path, each in self._outline[1].items() if tab_of(path) == name}
        if not sections:
            theme.text("This shot has nothing of this kind. Add puts some in.", theme.DIM, 0)
        snapshot, origin = self._session.snapshot, self._session.shot.origin
        # Text that is being typed must not follow the playhead into another shot.
        imgui.push_id(str(origin.scene or origin.entry))
        for path, section in sections.items():
            imgui.push_id(str(path))
            self._heading(section)
            for where, option in section.options.items():
                if self._session.snapshot is snapshot:  # no write has outdated the outline
                    self._option(where, option)
            for setting in section.settings:
                if self._session.snapshot is snapshot:
                    self._setting(setting, setting.path in changes)
            imgui.pop_id()
        imgui.pop_id()

    def _heading(self, section: Section) -> None:
        right = imgui.get_content_region_avail()[0]
        imgui.push_style_color(imgui.Col.TEXT, theme.ACCENT)
        imgui.separator_text(theme.literal(section.title))
        imgui.pop_style_color()
        if not (item := section.item):
            return
        actions = {"remove": adding.remove}
        if isinstance(item[-1], int) and item[-1]:
            actions["up"] = adding.move_up
        imgui.push_style_color(imgui.Col.TEXT, theme.DIM)
        for name, action in actions.items():
            right -= imgui.calc_text_size(name)[0] + 20
            imgui.same_line(right)
            if imgui.button(name):
                with self._workspace.reporting():
                    action(self._session, item)
        imgui.pop_style_color()

    def _option(self, path: KeyPath, option: Option) -> None:
        session, (box, width) = self._session, _row()
        written = session.snapshot.written(session.shot, path)
        imgui.push_id(option.name)
        imgui.begin_group()
        imgui.dummy((box.width, box.height))
        _name(box, option.name, theme.DIM if written is None else theme.TEXT)
        imgui.same_line()
        new = option_widget(option, written, width, session.project.path.parent)
        imgui.end_group()
        imgui.pop_id()
        if imgui.is_item_hovered():
            self._workspace.hint = f"{option.name}: {option.help or option.noun}"
        if new is not None:
            with self._workspace.reporting():
                adding.set_values(session, {path: new})

    def _setting(self, setting: Setting, is_changed: bool) -> None:
        session, path, (box, width) = self._session, setting.path, _row()
        if not imgui.is_rect_visible((box.width, box.height)):
            imgui.dummy((box.width, box.height))
            if path == session.selected != self._revealed:
                imgui.set_scroll_here_y(0.3)
            return
        imgui.push_id(str(path[-1]))
        imgui.begin_group()
        if imgui.selectable("##name", path == session.selected, size=(box.width, box.height))[0]:
            session.selected = path
        if imgui.is_item_clicked(imgui.MouseButton.RIGHT):
            session.changes.drop(session.shot, [path])
        name = f"point {path[-1] + 1}" if isinstance(path[-1], int) else path[-1]
        _name(
            box,
            name,
            theme.CHANGED if is_changed else theme.TEXT if setting.position else theme.DIM,
        )
        if setting.key_times:
            theme.diamond(box.left + 6, box.middle[1], theme.ACCENT)
        elif not isinstance(setting.curve, Constant | None):
            imgui.get_window_draw_list().add_text((box.left + 1, box.top + 3), theme.ACCENT, "=")
        imgui.same_line()
        shown = session.shown(setting)
        new = value_widget(setting.declaration, shown, width)
        imgui.end_group()
        imgui.pop_id()
        if imgui.is_item_hovered():
            place, sharer = setting.position, session.snapshot.sharer(session.shot, path)
            where = [f"{place.file.name}:{place.line}"] if place else []
            notes = ", ".join(where + [f"shared through {sharer}"] * bool(sharer))
            help = setting.declaration.help or setting.declaration.type
            self._workspace.hint = f"{name}: {help}" + f"  ({notes})" * bool(notes)
        if new is not None:
            # What is shown is the first copy's value, and the others keep their distance from it.
            is_number = setting.declaration.kind is not bool and not setting.declaration.is_color
            if setting.copies and shown is not None and is_number:
                session.change(path, Adjustment(componentwise(operator.sub, new, shown)))
            else:
                session.change(path, Constant(setting.typed(new)))


def _row() -> tuple[Box, float]:
    """The place for a row's name, and the width of its widget."""
    (left, top), width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()[0] - 4
    name = Box(left, top, left + NAME_SHARE * width - 6, top + imgui.get_frame_height())
    return name, (1 - NAME_SHARE) * width


def _name(box: Box, name: str, color: int) -> None:
    theme.caption(box._replace(left=box.left + 11, top=box.top + 3), name, color)
