"""A slider, a colour picker, a list or a text box, made from a value's declaration."""

from pathlib import Path

import numpy as np
from slimgui import imgui

from marchline.edit.text.data import ABSENT, Data, listed
from marchline.edit.ui import theme
from marchline.glsl import Uniform, Value
from marchline.plugin import File, Option, Step
from marchline.srgb import to_srgb
from marchline.texture import Texture
from marchline.timeline.colors import parse_color
from marchline.timeline.functions import vec
from marchline.timeline.values import SWITCH

FORMAT = "%.4g"
MOST_FILES = 200
IMAGES = ("png", "jpg", "jpeg", "webp", "avif", "gif", "tga", "tif", "tiff", "svg", "hdr", "exr")
FONTS, SOURCES = ("ttf", "otf", "ttc"), ("glsl", "py", "pyc", "yaml", "yml")


def option_widget(option: Option, written: Data, width: float, folder: Path) -> Data | None:
    """The new data, once the author has finished changing it. ABSENT asks for the default."""
    if option.kind is Texture and isinstance(written, dict):  # with its wrap or filter
        new = option_widget(option, written.get("image"), width, folder)
        return written | {"image": new} if isinstance(new, str) else new
    value = option.default if written is None else written
    items = [str(each) for each in (value if isinstance(value, tuple) else listed(value))]
    text = "\n".join(items)
    imgui.set_next_item_width(width)
    if option.kind is Step:
        return [*items] if imgui.button("Write out, to tune", (width, 0)) else None
    if option.kind is bool and not option.is_list:
        changed, is_on = imgui.checkbox("##switch", SWITCH.get(text.lower(), False))
        return str(is_on).lower() if changed else None
    if (option.choices or option.kind in (File, Texture)) and not option.is_list:
        return _choice(option, ", ".join(items), folder)
    if option.is_list:  # an item a line
        height = imgui.get_frame_height() + imgui.get_font_size() * min(len(items), 4)
        typed = imgui.input_text_multiline("##lines", text, (width, height))[1]
    else:
        typed = imgui.input_text_with_hint("##text", "auto", text)[1]
    if not imgui.is_item_deactivated_after_edit() or typed == text:
        return None
    lines = typed.strip("\n").split("\n")
    return lines if len(lines) > 1 else lines[0] or ABSENT


def _choice(option: Option, current: str, folder: Path) -> Data | None:
    """One of some words, or of the files beside the timeline and one folder down."""
    if not imgui.begin_combo("##choice", theme.literal(current) or "auto"):
        return None
    names, chosen = [*option.choices], None
    if not option.choices:
        paths = (path for pattern in ("*.*", "*/*.*") for path in sorted(folder.glob(pattern)))
        files = (path.relative_to(folder).as_posix() for path in paths if _suits(option, path))
        names = [name for name in files if not name.startswith(".")][:MOST_FILES]
    if option.default is None and not option.is_required and imgui.selectable("auto")[0]:
        chosen = ABSENT
    for name in names:
        if imgui.selectable(theme.literal(name), name == current)[0]:
            chosen = name
    imgui.end_combo()
    return chosen


def _suits(option: Option, path: Path) -> bool:
    suffix = path.suffix.lower().removeprefix(".")
    if option.kind is Texture or option.name in ("image", "logo"):
        return suffix in IMAGES
    return suffix in FONTS if option.name == "font" else suffix not in SOURCES


def value_widget(declared: Uniform, value: Value | None, width: float) -> Value | None:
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
