"""The editor's colours, type and spacing, and the few shapes that its panels share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pygame
from slimgui import imgui

FONTS = "segoeui,helveticaneue,inter,notosans,roboto,ubuntu,cantarell,dejavusans,arial"
FONT_SIZE = 15.0
MARGIN = 10  # points


def _color(rgb: int, alpha: float = 1.0) -> int:
    """Dear ImGui packs red into the lowest byte."""
    return int.from_bytes(rgb.to_bytes(3) + bytes([round(255 * alpha)]), "little")


BACKGROUND, PANEL, RAISED = _color(0x0E0F12), _color(0x1A1C21), _color(0x292C34)
HOVERED, PRESSED = _color(0x363A45), _color(0x444A58)
TEXT, DIM, FAINT = _color(0xE2E4E9), _color(0x9096A3), _color(0x5A606D)
ACCENT, CHANGED, ERROR = _color(0x5DB0F5), _color(0xFFB547), _color(0xFF7B72)
GOOD, CHOSEN = _color(0x7BD88F), _color(0x2A4866)
MARKER, NOTE, OVERLAY = _color(0xD7A6FF), _color(0x6F9FA8), _color(0x4A4066)
CARD, ERROR_CARD = _color(0x0E0F12, 0.9), _color(0x2B1215, 0.95)
AXES = (ERROR, GOOD, ACCENT, TEXT)  # x, y, z and w, or red, green and blue
STYLE_COLORS = {
    TEXT: "TEXT",
    DIM: "TEXT_DISABLED",
    PANEL: "POPUP_BG TAB",
    CARD: "WINDOW_BG",
    RAISED: "FRAME_BG BUTTON SEPARATOR TAB_SELECTED CHECKBOX_SELECTED_BG",
    HOVERED: "FRAME_BG_HOVERED BUTTON_HOVERED HEADER_HOVERED TAB_HOVERED BORDER SCROLLBAR_GRAB",
    PRESSED: "FRAME_BG_ACTIVE BUTTON_ACTIVE HEADER_ACTIVE",
    CHOSEN: "HEADER TEXT_SELECTED_BG",
    ACCENT: "CHECK_MARK",
    _color(0x5DB0F5, 0.45): "SLIDER_GRAB SLIDER_GRAB_ACTIVE",
    0: "SCROLLBAR_BG",
}
FIXED = (
    imgui.WindowFlags.NO_TITLE_BAR
    | imgui.WindowFlags.NO_RESIZE
    | imgui.WindowFlags.NO_MOVE
    | imgui.WindowFlags.NO_NAV
    | imgui.WindowFlags.NO_SCROLLBAR
    | imgui.WindowFlags.NO_SCROLL_WITH_MOUSE
)


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return max(self.right - self.left, 1)

    @property
    def height(self) -> float:
        return max(self.bottom - self.top, 1)

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom


def rgba(color: int) -> tuple[float, float, float, float]:
    return imgui.color_convert_u32_to_float4(color)


def faded(color: int, alpha: float) -> int:
    return color & 0xFFFFFF | round(255 * alpha) << 24


def apply() -> None:
    if font := pygame.font.match_font(FONTS):
        imgui.get_io().fonts.add_font_from_memory_ttf(Path(font).read_bytes(), FONT_SIZE)
    else:
        own = imgui.FontConfig()
        own.size_pixels = FONT_SIZE
        imgui.get_io().fonts.add_font_default(own)
    style = imgui.get_style()
    style.window_padding, style.frame_padding, style.item_spacing = (10, 6), (8, 3), (6, 4)
    style.window_border_size, style.window_min_size = 0, (1, 1)
    style.frame_rounding = style.grab_rounding = style.tab_rounding = style.popup_rounding = 3
    style.scrollbar_size, style.grab_min_size, style.separator_text_border_size = 10, 8, 1
    style.separator_text_padding = (0, 5)
    style.hover_flags_for_tooltip_mouse = imgui.HoveredFlags.DELAY_NONE  # no timer to wait for
    for color, names in STYLE_COLORS.items():
        for name in names.split():
            style.colors[imgui.Col[name]] = rgba(color)


@contextmanager
def pane(name: str, box: Box) -> Iterator[None]:
    """A part of the window. The window's own colour is its background, which saves filling it."""
    imgui.set_next_window_pos(box[:2])
    imgui.set_next_window_size((box.width, box.height))
    behind = imgui.WindowFlags.NO_BACKGROUND | imgui.WindowFlags.NO_BRING_TO_FRONT_ON_FOCUS
    imgui.begin(name, flags=FIXED | behind)
    yield
    imgui.end()


@contextmanager
def card(
    name: str, place: tuple[float, float], pivot: tuple[float, float], color: int = CARD
) -> Iterator[None]:
    """A panel over the others, as large as what it holds."""
    imgui.set_next_window_pos(place, pivot=pivot)
    imgui.push_style_color(imgui.Col.WINDOW_BG, color)
    imgui.push_style_var(imgui.StyleVar.WINDOW_ROUNDING, 5)
    imgui.push_style_var(imgui.StyleVar.WINDOW_PADDING, (14, 10))
    imgui.begin(name, flags=FIXED | imgui.WindowFlags.ALWAYS_AUTO_RESIZE)
    imgui.pop_style_var(2)
    imgui.pop_style_color()
    yield
    imgui.end()


def text(words: str, color: int = TEXT, width: float = -1.0) -> None:
    """Text, wrapped where a width is given."""
    imgui.push_text_wrap_pos(width)
    imgui.text_colored(rgba(color), words)
    imgui.pop_text_wrap_pos()


def button(label: str, *, enabled: bool = True, lit: bool = False, width: float = 0) -> bool:
    """One of a row of buttons."""
    imgui.begin_disabled(not enabled)
    imgui.push_style_color(imgui.Col.BUTTON, CHOSEN if lit else RAISED)
    pressed = imgui.button(label, (width, 0))
    imgui.pop_style_color()
    imgui.end_disabled()
    imgui.same_line()
    return pressed


def diamond(x: float, y: float, color: int, radius: float = 4.5) -> None:
    """The symbol of a key."""
    corners = (x - radius, y), (x, y - radius), (x + radius, y), (x, y + radius)
    imgui.get_window_draw_list().add_quad_filled(*corners, color)


def fill(box: Box, color: int, rounding: float = 0.0) -> None:
    imgui.get_window_draw_list().add_rect_filled(box[:2], box[2:], color, rounding)


def caption(box: Box, words: str, color: int, background: int = 0) -> None:
    """One line of text from a box's top left, cut off at its right."""
    draw = imgui.get_window_draw_list()
    draw.push_clip_rect(box[:2], box[2:], True)
    if background:
        width, height = imgui.calc_text_size(words)
        fill(Box(box.left, box.top, box.left + width + 8, box.top + height), background)
    draw.add_text((box.left + 4, box.top), color, words)
    draw.pop_clip_rect()


def literal(words: str) -> str:
    """A user's text as a widget's label, in which ## would start a hidden part."""
    return words.replace("##", "# #")
