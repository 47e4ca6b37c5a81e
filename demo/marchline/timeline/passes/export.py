"""Shadertoy's JSON exports, as the site saves them and as its API returns them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from marchline.errors import MarchlineError, Position
from marchline.files import MAX_TEXT_BYTES, read_text
from marchline.glsl import Text
from marchline.texture import Filtering, Wrap

MAX_BYTES = 16 * 2**20
CHANNELS = 4
# Passes are known by the ids of their outputs, since their names vary. They run in this order.
BUFFER_IDS = {
    **{"4dXGR8": "a", "XsXGR8": "b", "4sXGR8": "c", "XdfGR8": "d", "4dX3Rr": "cube_a"},
    **{"257": "a", "258": "b", "259": "c", "260": "d", "41": "cube_a"},
}
TITLES = {"a": "Buffer A", "b": "Buffer B", "c": "Buffer C", "d": "Buffer D", "cube_a": "Cube A"}
FILTERS: dict[str, Filtering] = {"mipmap": "mipmap", "linear": "linear"}


@dataclass(frozen=True)
class Input:
    kind: str  # the site's word: "texture", "buffer", "keyboard" and so on
    name: str  # a buffer's, or the last part of a file's
    wrap: Wrap
    filter: Filtering
    flip: bool
    srgb: bool


@dataclass(frozen=True)
class Tab:
    """One pass. Its code's path is the export's, followed by the pass's title."""

    code: Text
    inputs: dict[int, Input]


@dataclass(frozen=True)
class Export:
    path: Path
    credit: str  # its title, author and address
    common: Text | None
    image: Tab
    buffers: dict[str, Tab]
    has_sound: bool


def is_export(path: Path) -> bool:
    """A timeline may be JSON too."""
    return path.suffix.lower() == ".json" and '"renderpass"' in read_text(path, limit=MAX_BYTES)


def read_export(path: Path, named_at: Position) -> Export:
    try:
        document = json.loads(read_text(path, named_at, MAX_BYTES), strict=False)
    except (ValueError, RecursionError) as error:
        cause, line = getattr(error, "msg", "It is too large"), getattr(error, "lineno", None)
        cause = cause.removesuffix(" starting at")
        raise MarchlineError(f"This is not valid JSON: {cause}.", Position(path, line)) from None
    try:
        return _export(_shader(document, path), path)
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError):
        raise MarchlineError(
            'This is not a Shadertoy export, which lists its passes under "renderpass", each'
            ' with a "type" and its "code".',
            Position(path),
        ) from None


def _shader(document: Any, path: Path) -> Any:
    if isinstance(document, dict):
        if "Error" in document:
            cause = f"Shadertoy's API sent an error, not a shader: {document['Error']!s:.100}."
            raise MarchlineError(cause, Position(path))
        document = document.get("shaders") or [document]
    if len(document) > 1 and isinstance(document, list):
        cause = f"This file has {len(document)} shaders. Export the one that you want by itself."
        raise MarchlineError(cause, Position(path))
    return document[0].get("Shader", document[0])


def _export(shader: Any, path: Path) -> Export:
    def code(entry: Any, title: str) -> Text:
        if len(entry["code"]) > MAX_TEXT_BYTES:
            message = f"Its {title} has more than {MAX_TEXT_BYTES >> 20} MB of code."
            raise MarchlineError(message, Position(path))
        return Text(entry["code"] + "", path.with_name(f"{path.name}, {title}"))

    def tab(entry: Any, title: str) -> Tab:
        inputs = {int(each["channel"]): _input(each) for each in entry.get("inputs") or ()}
        return Tab(code(entry, title), {n: inputs[n] for n in range(CHANNELS) if n in inputs})

    by_type = {entry["type"]: entry for entry in shader["renderpass"]}
    buffers = {
        BUFFER_IDS.get(str(output["id"])): entry
        for entry in shader["renderpass"]
        if entry["type"] in ("buffer", "cubemap")
        for output in entry.get("outputs") or ()
    }
    if "image" not in by_type:
        raise MarchlineError("This export has no Image pass.", Position(path))
    return Export(
        path,
        _credit(shader.get("info") or {}, path),
        code(by_type["common"], "Common") if "common" in by_type else None,
        tab(by_type["image"], "Image"),
        {name: tab(buffers[name], title) for name, title in TITLES.items() if name in buffers},
        "sound" in by_type,
    )


def _input(entry: Any) -> Input:
    kind, sampler = entry.get("type") or entry["ctype"], entry.get("sampler") or {}
    file = (entry.get("filepath") or entry.get("src") or "").replace("\\", "/")
    name = file.rpartition("/")[2]
    is_cube_a = kind == "cubemap" and name == "cubemap00.png"
    if kind == "buffer" or is_cube_a:
        kind, name = "buffer", "cube_a" if is_cube_a else BUFFER_IDS.get(str(entry["id"]), "")
    return Input(
        str(kind),
        name,
        "clamp" if sampler.get("wrap") == "clamp" else "repeat",
        FILTERS.get(sampler.get("filter", "linear"), "nearest"),
        str(sampler.get("vflip", True)).lower() == "true",
        str(sampler.get("srgb")).lower() == "true",
    )


def _credit(info: Any, path: Path) -> str:
    title, author, key = (
        " ".join(str(info.get(k) or "").split()) for k in ("name", "username", "id")
    )
    address = f", https://www.shadertoy.com/view/{key}" if key.isalnum() else ""
    return f'"{title or path.stem}" by {author or "an unnamed author"}{address}'
