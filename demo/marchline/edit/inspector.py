"""A slider or a colour picker for each of the shot's values, made from its declaration."""

import contextlib

import numpy as np
from slimgui import imgui

from marchline.edit import theme
from marchline.edit.camera import POSITION, is_mover
from marchline.edit.session import Session
from marchline.edit.theme import Box
from marchline.errors import MarchlineError
from marchline.glsl import Uniform, Value
from marchline.timeline import Setting, Shot
from marchline.timeline.colors import parse_color, to_srgb
from marchline.timeline.curves import Constant
from marchline.timeline.functions import vec
from marchline.timeline.moment import KeyPath, Overrides

TABS = ("Effect", "Camera", "Look", "Post")
TAB_OF = {"camera": "Camera", "look": "Look"} | dict.fromkeys(
    ("post", "transition", "overlays"), "Post"
)
NAME_SHARE = 0.38  # of a row's width
FORMAT = "%.4g"


class Inspector:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._revealed: KeyPath | None = None
        self.hint = ""  # about the value under the mouse

    def show(self, box: Box) -> None:
        session, self.hint = self._session, ""
        shot, changes = session.shot, session.changes
        tabs: dict[str, list[Setting]] = {name: [] for name in TABS}
        for setting in shot.settings:
            if _applies(setting.path, shot):
                tabs[_tab(setting.path)].append(setting)
        # Flying chooses the camera's position, and its tab then comes forward.
        chosen = (
            _tab(session.selected)
            if session.selected and session.selected != self._revealed
            else ""
        )
        self._revealed = session.selected
        with theme.pane("inspector", box):
            imgui.begin_tab_bar("tabs")
            for name, settings in tabs.items():
                flags = (
                    imgui.TabItemFlags.SET_SELECTED if name == chosen else imgui.TabItemFlags.NONE
                )
                is_changed = any(_tab(path) == name for path in changes)
                imgui.push_style_color(imgui.Col.TEXT, theme.CHANGED if is_changed else theme.TEXT)
                is_open = imgui.begin_tab_item(name, flags=flags)[0]
                imgui.pop_style_color()
                if is_open:
                    imgui.begin_child("rows")
                    self._rows(shot, settings, changes)
                    imgui.end_child()
                    imgui.end_tab_item()
            imgui.end_tab_bar()

    def _rows(self, shot: Shot, settings: list[Setting], changes: Overrides) -> None:
        if not settings:
            theme.say("This shot has nothing of this kind.", theme.DIM, 0)
        groups: dict[KeyPath, list[Setting]] = {}
        for setting in settings:
            groups.setdefault(setting.path[:-1], []).append(setting)
        for group, members in groups.items():
            imgui.push_style_color(imgui.Col.TEXT, theme.ACCENT)
            imgui.separator_text(_heading(shot, group))
            imgui.pop_style_color()
            for setting in members:
                imgui.push_id(str(setting.path))
                imgui.begin_disabled(POSITION in changes and is_mover(setting.path))
                self._row(setting, changes)
                imgui.end_disabled()
                imgui.pop_id()

    def _row(self, setting: Setting, changes: Overrides) -> None:
        session, path = self._session, setting.path
        (left, top), height = imgui.get_cursor_screen_pos(), imgui.get_frame_height()
        width = imgui.get_content_region_avail()[0] - 4
        if not imgui.is_rect_visible((width, height)):
            imgui.dummy((width, height))
            return
        imgui.begin_group()
        if imgui.selectable(
            "##name", path == session.selected, size=(NAME_SHARE * width - 6, height)
        )[0]:
            session.selected = path
        if imgui.is_item_clicked(imgui.MouseButton.RIGHT):
            session.revert(path)
        _name(setting, path in changes, Box(left, top, left + NAME_SHARE * width - 6, top + height))
        imgui.same_line()
        value = session.value(setting, session.seconds, changes)
        new = _widget(setting.declaration, value, (1 - NAME_SHARE) * width)
        imgui.end_group()
        if imgui.is_item_hovered():
            self.hint = _hint(setting)
        if new is not None:
            with contextlib.suppress(MarchlineError):  # a camera that fails is on screen already
                session.change(path, setting.typed(new))


def _tab(path: KeyPath) -> str:
    return TAB_OF.get(str(path[0]), "Effect")


def _applies(path: KeyPath, shot: Shot) -> bool:
    if shot.is_shadertoy:
        return path[0] == "params" or _tab(path) == "Post"
    return bool(shot.rig.path) or path not in (("camera", "along"), ("camera", "ahead"))


def _heading(shot: Shot, group: KeyPath) -> str:
    index = next((part for part in group if isinstance(part, int)), 0)
    match group:
        case ("params",) | ("layers", _, "params"):
            return shot.parts[index].effect.name
        case () | ("layers", _):
            return f"{shot.parts[index].effect.name} placement"
        case ("material",) | ("layers", _, "material"):
            return f"{shot.parts[index].effect.name} material"
        case ("look", "lights", _):
            return f"light {index + 1}"
        case ("transition",) if shot.entrance:
            return f"{shot.entrance.transition.name} transition"
        case ("overlays", _, *rest):
            return " ".join(map(str, [shot.captions[index].kind, *rest]))
    return str(group[-1])


def _name(setting: Setting, is_changed: bool, box: Box) -> None:
    """With a sign for keys or an expression. A value that no file gives is dim."""
    pen, middle = imgui.get_window_draw_list(), (box.top + box.bottom) / 2
    color = theme.CHANGED if is_changed else theme.TEXT if setting.position else theme.DIM
    if setting.key_times:
        theme.diamond(box.left + 6, middle, theme.ACCENT)
    elif not isinstance(setting.curve, Constant | None):
        pen.add_text((box.left + 1, box.top + 3), theme.ACCENT, "=")
    pen.push_clip_rect(box[:2], box[2:], True)
    pen.add_text((box.left + 15, box.top + 3), color, str(setting.path[-1]))
    pen.pop_clip_rect()


def _hint(setting: Setting) -> str:
    place = setting.position
    where = f"  ({place.file.name}:{place.line})" if place else ""
    return f"{setting.path[-1]}: {setting.declaration.help or setting.declaration.type}{where}"


def _widget(declared: Uniform, value: Value | None, width: float) -> Value | None:
    """The new value, if the author has changed it."""
    if declared.is_color:
        return _color(value, width)
    parts: list[Value] = list(vec(value)) if value is not None else [None] * declared.size
    before, gap = parts.copy(), 3
    for index, part in enumerate(parts):
        if index:
            imgui.same_line(0, gap)
        imgui.set_next_item_width((width + gap) / len(parts) - gap)
        parts[index] = _number(f"##{index}", declared, part)
    if parts == before:
        return None
    return tuple(part or 0.0 for part in parts) if declared.size > 1 else parts[0]


def _number(name: str, declared: Uniform, value: Value | None) -> Value | None:
    low, high = declared.range or (0.0, 0.0)
    # A vector's parts are too narrow to slide, so they are dragged, as is a value with no range.
    slides = low < high and declared.size == 1
    shown, form = (low, "auto") if value is None else (value, FORMAT)
    new: Value
    if declared.kind is bool:
        changed, new = imgui.checkbox(name, bool(shown))
    elif declared.kind is int:
        shown, low, high = (int(np.clip(n, -(2**30) + 1, 2**30 - 1)) for n in (shown, low, high))
        changed, new = (
            imgui.slider_int(name, shown, low, high) if slides else imgui.drag_int(name, shown, 0.1)
        )
    elif slides:
        spans_decades = 0 < 100 * low <= high
        flags = imgui.SliderFlags.LOGARITHMIC if spans_decades else imgui.SliderFlags.NONE
        changed, new = imgui.slider_float(name, shown, low, high, form, flags)
    else:
        span = high - low if low < high else 5 * (max(map(abs, vec(declared.default or 0))) or 1)
        changed, new = imgui.drag_float(name, shown, span / 1000, format=form)
    if not (changed and np.isfinite(new)):
        return value
    return float(f"{new:.{4 if value is None else 7}g}") if isinstance(new, float) else new


def _color(value: Value | None, width: float) -> Value | None:
    """A picker in sRGB, and a gain for light that is brighter than white."""
    gain = max(*value, 1.0) if value else 1.0
    base = tuple(max(part, 0.0) / gain for part in value or (0.2, 0.2, 0.2))
    red, green, blue = map(to_srgb, base)
    flags = imgui.ColorEditFlags
    if value is None:
        is_pressed = imgui.button("auto", (width, 0))
    else:
        size = 0.62 * width, imgui.get_frame_height()
        is_pressed = imgui.color_button(
            "##swatch", (red, green, blue, 1), flags.NO_TOOLTIP | flags.NO_DRAG_DROP, size
        )
        imgui.same_line(0, 3)
        imgui.set_next_item_width(0.38 * width - 3)
        regained, factor = imgui.drag_float(
            "##gain", gain, 0.02, 1, 1000, "x %.3g", imgui.SliderFlags.ALWAYS_CLAMP
        )
        if regained:
            return tuple(float(f"{part * factor:.4g}") for part in base)
    if is_pressed:
        imgui.open_popup("picker")
    if not imgui.begin_popup("picker"):
        return None
    style = (
        flags.NO_SIDE_PREVIEW | flags.NO_SMALL_PREVIEW | flags.DISPLAY_HEX | flags.PICKER_HUE_BAR
    )
    changed, picked = imgui.color_picker3("##picker", (red, green, blue), style)
    imgui.end_popup()
    if not changed:
        return None
    color = parse_color("#" + "".join(f"{round(255 * part):02x}" for part in picked)) or base
    return color if gain == 1 else tuple(float(f"{part * gain:.4g}") for part in color)
