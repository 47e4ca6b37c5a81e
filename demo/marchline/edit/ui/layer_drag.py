"""Choosing a layer by clicking it in the picture, and dragging it to another place."""

import math

import numpy as np
from numpy.typing import NDArray
from slimgui import imgui

from marchline.edit.adjustment import Adjustment
from marchline.edit.camera import as_vec3
from marchline.edit.outline import name_of, path_of
from marchline.edit.space import group_space
from marchline.edit.ui import theme
from marchline.edit.ui.theme import Box
from marchline.edit.ui.workspace import Workspace
from marchline.render.camera import axes
from marchline.render.queries import Pick
from marchline.timeline.frame import Camera
from marchline.timeline.moment import KeyPath

LEFT = imgui.MouseButton.LEFT


class LayerDrag:
    """A drag that starts anywhere but on the chosen layer is left to the camera."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._session = workspace, workspace.session
        self._chosen: tuple[object, KeyPath] | None = None  # a shot's origin, and a position's path
        self._grabbed: NDArray[np.float64] | None = None  # the point that follows the pointer

    @property
    def chosen(self) -> KeyPath | None:
        """The path of its position. Choosing any other value lets go of it."""
        state = self._session.shot.origin, self._session.selected
        return self._session.selected if self._chosen == state else None

    def let_go(self) -> None:
        self._chosen = self._grabbed = None

    def pick(self, picture: Box) -> Pick | None:
        x, y = imgui.get_mouse_pos()
        uv = (x - picture.left) / picture.width, (picture.bottom - y) / picture.height
        return self._workspace.viewport.pick(uv)

    def update(self, picture: Box, is_click: bool, is_drag: bool) -> bool:
        """True if it has taken the mouse. Call this just after the picture's button."""
        session = self._session
        if is_click:
            # Each click goes one step further into the groups, and the one after the last lets go.
            paths = self._position_paths(self.pick(picture))
            rest = paths[paths.index(self.chosen) + 1 :] if self.chosen in paths else paths
            self._chosen = (session.shot.origin, rest[0]) if rest else None
            if rest:
                session.choose(rest[0])
        if not imgui.is_mouse_down(LEFT):
            self._grabbed = None
        elif self.chosen and imgui.is_item_activated():
            hit = self.pick(picture)
            if hit and self.chosen in self._position_paths(hit):
                self._grabbed = np.array(hit.point)
        elif is_drag and self._grabbed is not None:
            self._move(picture)
        if self.chosen:
            self._draw(picture)
        return self._grabbed is not None

    def _position_paths(self, hit: Pick | None) -> list[KeyPath]:
        """Those of a layer's groups, outermost first, and its own."""
        if not hit:
            return []
        layer = self._session.shot.layers[hit.layer]
        return [(*path, "position") for path in (*map(path_of, layer.groups), path_of(layer))]

    def _move(self, picture: Box) -> None:
        """Across the view, or with Shift along the ground."""
        frame, path, grabbed = self._workspace.viewport.frame, self.chosen, self._grabbed
        if not (frame and path and grabbed is not None):
            return
        camera, (x, y) = frame.scene.camera, imgui.get_mouse_pos()
        per_point = _per_point(camera, picture)
        slopes = (x - picture.middle[0]) * per_point, (picture.middle[1] - y) * per_point, 1.0
        ray = np.dot(slopes, axes(camera))
        normal = (0.0, 1.0, 0.0) if imgui.get_io().key_shift else axes(camera)[2]
        facing, height = float(ray @ normal), float((grabbed - camera.position) @ normal)
        if facing * height > 0 and abs(facing) > 0.02:  # not at or beyond the horizon
            depth = height / facing
            self._grabbed = camera.position + depth * ray
            digits = -math.floor(math.log10(depth * per_point))
            if (offset := self._grabbed - grabbed).round(12).any():
                local = np.linalg.lstsq(group_space(self._session, path)[0], offset)[0]
                self._session.change(path, Adjustment(as_vec3(local), 1, digits))

    def _draw(self, picture: Box) -> None:
        """The layer's name, at its origin."""
        session, frame, path = self._session, self._workspace.viewport.frame, self.chosen
        assert frame and path and session.setting
        if imgui.is_item_hovered():
            self._workspace.hint = (
                "Drag the layer to move it; with Shift, along the ground. Esc lets go."
            )
        camera = frame.scene.camera
        matrix, origin = group_space(session, path)
        point = origin + matrix @ (session.shown(session.setting) or (0, 0, 0))
        right, up, depth = axes(camera) @ (point - camera.position)
        scale = 1 / (max(depth, 1e-9) * _per_point(camera, picture))
        x, y = picture.middle[0] + right * scale, picture.middle[1] - up * scale
        x, y = (
            (x, y)
            if depth > 0 and picture.holds(x, y)
            else (picture.left + 14, picture.bottom - 16)
        )
        draw = imgui.get_window_draw_list()
        draw.add_circle_filled((x, y), 5.5, theme.BACKGROUND)
        draw.add_circle_filled((x, y), 4, theme.ACCENT)
        name = name_of(session.shot, path[:-1])
        theme.caption(picture._replace(left=x + 9, top=y - 8), name, theme.ACCENT, theme.CARD)


def _per_point(camera: Camera, picture: Box) -> float:
    """The width of one point of the picture, one unit in front of the camera."""
    return 2 * math.tan(math.radians(camera.fov) / 2) / picture.height
