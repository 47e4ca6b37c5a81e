"""The window's layout."""

from slimgui import imgui

from marchline.edit.ui import theme
from marchline.edit.ui.add_menu import AddMenu
from marchline.edit.ui.fly_camera import FlyCamera
from marchline.edit.ui.inspector import Inspector
from marchline.edit.ui.strip import Strip
from marchline.edit.ui.theme import MARGIN, Box
from marchline.edit.ui.toolbar import show_status, show_toolbar
from marchline.edit.ui.workspace import Workspace
from marchline.play import fit
from marchline.timeline.functions import clamp

INSPECTOR, TOOLBAR, STATUS = 340, 33, 25  # points
STRIP_SHARE = 0.34  # of the window's height at most, until its border is dragged
LOWEST_STRIP, USUAL_STRIP = 70, 216  # with room to spare, so that a new lane moves no button


class Panels:
    def __init__(self, workspace: Workspace, fly_camera: FlyCamera) -> None:
        self._workspace, self._fly_camera = workspace, fly_camera
        self._inspector, self._strip = Inspector(workspace), Strip(workspace)
        self._add_menu = AddMenu(workspace)
        self._strip_height: float | None = None  # as the author has dragged it

    def show(self) -> Box:
        """Lay out everything but the picture, and return the place for that."""
        workspace, (width, height) = self._workspace, imgui.get_io().display_size
        workspace.hint, is_bare = "", "bare" in workspace.open
        strip = self._strip_height or min(
            max(self._strip.height, USUAL_STRIP), STRIP_SHARE * height
        )
        top = height - STATUS - TOOLBAR - round(clamp(strip, LOWEST_STRIP, 0.7 * height))
        area = Box(0, 0, width - round(min(INSPECTOR, 0.4 * width)), top)
        area = Box(0, 0, width, height) if is_bare else area
        x, y, across, down = fit((int(area.width), int(area.height)), 16 / 9)
        picture = Box(x, y, x + across, y + down)
        before = Box(0, 0, x or area.right, y or area.bottom)
        after = area._replace(left=picture.right) if x else area._replace(top=picture.bottom)
        for bar in (before, after) if x or y else ():
            imgui.get_background_draw_list().add_rect_filled(bar[:2], bar[2:], theme.BACKGROUND)
        with theme.pane("picture", area):
            with workspace.reporting():
                self._fly_camera.update(picture)
            self._add_menu.show()
        if not is_bare:
            self._inspector.show(Box(area.right, 0, width, top))
            with theme.pane("time", Box(0, top, width, height)):
                show_toolbar(workspace)
                self._border(Box(0, top, width, top + 5))
                self._strip.show(Box(MARGIN, top + TOOLBAR, width - MARGIN, height - STATUS))
                show_status(workspace, Box(MARGIN, height - STATUS + 5, width - MARGIN, height))
        return picture

    def _border(self, box: Box) -> None:
        imgui.set_cursor_screen_pos(box[:2])
        imgui.invisible_button("border", (box.width, box.height))
        if imgui.is_item_hovered() or imgui.is_item_active():
            imgui.set_mouse_cursor(imgui.MouseCursor.RESIZE_NS)
        if imgui.is_item_active() and imgui.is_mouse_dragging(imgui.MouseButton.LEFT, 1):
            below = imgui.get_io().display_size[1] - imgui.get_mouse_pos()[1]
            self._strip_height = max(below - STATUS - TOOLBAR, LOWEST_STRIP)
