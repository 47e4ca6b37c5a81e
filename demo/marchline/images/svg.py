"""SVG, drawn by resvg from the one file alone."""

import base64
import contextlib
import gzip
import io
import re
import zlib
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import resvg_py

from marchline.images import raster
from marchline.images.limits import MAX_SIDE, check_size
from marchline.text.font import DEFAULT_FAMILY, default_font

NAMESPACE = "http://www.w3.org/2000/svg"
MAX_BYTES = 64 << 20  # once unzipped
MAX_DEPTH = 200
USUAL_BOX = (1024, 1024)  # for a drawing that states no size
PIXELS_IN = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}
LENGTH = re.compile(r"\s*(\+?[\d.]+(?:e[-+]?\d+)?)\s*([a-z]*)\s*", re.IGNORECASE)
EMBEDDED = re.compile(r"\s*data:([^,#]*),(.*)", re.DOTALL | re.IGNORECASE)
FRAGMENT = re.compile(r"\s*#[^/\\]*")


def to_png(data: bytes, box: tuple[int, int] | None) -> bytes:
    root = _parse(data)
    _check(root)
    if size := _stated_size(root):
        # resvg rounds the stated size before it scales, which would distort a small drawing.
        scale = min(box[0] / size[0], box[1] / size[1]) if box else min(1, MAX_SIDE / max(size))
        box = max(round(scale * size[0]), 1), max(round(scale * size[1]), 1)
        root.attrib.setdefault("viewBox", f"0 0 {size[0]} {size[1]}")
        root.attrib.update(width=str(box[0]), height=str(box[1]))
    width, height = box or USUAL_BOX
    check_size(width, height)
    if root.tag == "svg":  # typed without its namespace
        root.set("xmlns", NAMESPACE)
    return resvg_py.svg_to_bytes(
        ElementTree.tostring(root, "unicode"),
        width=width,
        height=height,
        dpi=96,
        skip_system_fonts=not any(_name(element.tag) == "text" for element in root.iter()),
        font_files=[str(default_font())],
        font_family=DEFAULT_FAMILY,
        serif_family=DEFAULT_FAMILY,  # also what resvg takes for a family that is not installed
        sans_serif_family=DEFAULT_FAMILY,
        cursive_family=DEFAULT_FAMILY,
        fantasy_family=DEFAULT_FAMILY,
        monospace_family=DEFAULT_FAMILY,
    )


def _parse(data: bytes) -> Element:
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES)
            if len(data) == MAX_BYTES:
                raise ValueError(f"it unzips to more than {MAX_BYTES >> 20} MB")
        root = ElementTree.fromstring(data.lstrip(b" \t\r\n"))
    except (ElementTree.ParseError, OSError, EOFError, LookupError, zlib.error) as error:
        raise ValueError(f"it is not valid SVG ({error})") from None
    if _name(root.tag) != "svg":
        raise ValueError("it is not SVG")
    return root


def _name(qualified: str) -> str:
    return qualified.rpartition("}")[2]


def _check(element: Element, depth: int = 0) -> None:
    """resvg would open any local file that an image names, so refuse those."""
    if depth > MAX_DEPTH:
        raise ValueError(f"its elements are nested more than {MAX_DEPTH} deep")
    if _name(element.tag) in ("image", "feImage"):
        for link in (value for key, value in element.items() if _name(key) == "href"):
            if embedded := EMBEDDED.fullmatch(link):
                _check_embedded(*embedded.groups())
            elif not (_name(element.tag) == "feImage" and FRAGMENT.fullmatch(link)):
                raise ValueError(f'it links to "{link[:80]}". Embed that image in the SVG')
    for child in element:
        _check(child, depth + 1)


def _check_embedded(kind: str, content: str) -> None:
    """An embedded photo has the same limit on pixels as any other."""
    if "base64" in kind.lower() and "svg" not in kind.lower():
        with raster.opened(base64.b64decode(content + "==")):
            pass


def _stated_size(root: Element) -> tuple[float, float] | None:
    """In pixels, from the width and height, or else from the view box."""
    width, height = _length(root.get("width", "")), _length(root.get("height", ""))
    with contextlib.suppress(ValueError, ZeroDivisionError):
        _, _, across, down = map(float, root.get("viewBox", "").replace(",", " ").split())
        width = width or (height * across / down if height else across)
        height = height or width * down / across
    return (width, height) if 0 < width < 1e12 and 0 < height < 1e12 else None


def _length(text: str) -> float:
    """In pixels, or 0 if it is missing or relative."""
    match = LENGTH.fullmatch(text)
    return float(match[1]) * PIXELS_IN.get(match[2].lower(), 0) if match else 0
