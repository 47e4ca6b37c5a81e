"""The images and fonts that a timeline names, and images that come from Python as arrays."""

import functools
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from marchline.errors import MarchlineError
from marchline.glsl import Shader, Uniform
from marchline.images import hdr, linear, read_image
from marchline.images.limits import MAX_SIDE, check_size
from marchline.texture import Filtering, Texture, Wrap
from marchline.timeline.document import Node
from marchline.timeline.frame import Asset
from marchline.timeline.reader import Reader, choice, required
from marchline.timeline.values import read_switch

IMAGE_KEYS = ("image", "wrap", "filter", "color")
WRAPS: tuple[Wrap, ...] = ("repeat", "clamp")
FILTERS: tuple[Filtering, ...] = ("mipmap", "linear", "nearest")
SVG_BOX = (2048, 2048)
WHITE = Texture(np.full((1, 1, 4), 255, np.uint8))

# Those of every timeline in memory. So an image is decoded and uploaded once, however many shots
# use it, and not again when the editor reloads.
_alive: WeakValueDictionary[Hashable, Texture] = WeakValueDictionary()


def is_image(declared: Uniform) -> bool:
    return declared.type == "sampler2D" and not declared.is_array


def images_of(shader: Shader) -> dict[str, Uniform]:
    return {name: each for name, each in shader.uniforms.items() if is_image(each)}


def read_texture(reader: Reader, node: Node, is_sky: bool = False) -> Texture:
    if isinstance(node.value, dict):
        fields = reader.fields(node, IMAGE_KEYS, "an image")
    else:
        node.text("the name of an image file")
        fields = {"image": node}
    named = required(fields, "image", "An image", node)
    file = reader.asset(named)
    wrap, filtering = choice(fields.get("wrap"), WRAPS), choice(fields.get("filter"), FILTERS)
    color = read_switch(fields["color"]) if "color" in fields else True
    key = file.data, file.path.suffix, wrap, filtering, color, is_sky
    if not (texture := _alive.get(key)):
        with reported_at(named):
            texture = read_image(file.data, file.path, color=color, svg_box=SVG_BOX)
        texture = replace(_as_light(texture) if is_sky else texture, wrap=wrap, filter=filtering)
        _alive[key] = texture
    return texture


def read_logo(reader: Reader, node: Node) -> Asset:
    """The file, which is decoded again for the size at which it is shown."""
    file = reader.asset(node)
    with reported_at(node):
        _check_logo(file)
    return file


@functools.lru_cache(maxsize=32)
def _check_logo(file: Asset) -> None:
    if file.data.startswith(hdr.SIGNATURES):
        raise MarchlineError("A logo is drawn after the tone map, so it cannot be HDR. Use a PNG.")
    read_image(file.data, file.path, svg_box=(64, 64))


def read_font(reader: Reader, node: Node) -> Asset:
    from marchline.text import Font

    file = reader.asset(node)
    with reported_at(node):
        Font(file.data, file.path)
    return file


@contextmanager
def reported_at(named: Node) -> Iterator[None]:
    """A fault in a file is reported at the line that names it."""
    try:
        yield
    except MarchlineError as error:
        raise MarchlineError(str(error), named.position) from None


def _as_light(texture: Texture) -> Texture:
    """RGB floats, none of them negative, which a sky's lighting can sum."""
    pixels = texture.pixels[..., :3]
    if pixels.dtype == np.uint8:
        return Texture(linear(replace(texture, pixels=pixels), np.float16))
    return Texture(np.maximum(pixels, 0))


def texture_of(array: NDArray[Any]) -> Texture:
    """From rows of greys, RGB or RGBA, top row first. Bytes are sRGB; other numbers are linear."""
    if array.ndim == 2:
        array = array[..., np.newaxis]
    if array.ndim != 3 or array.shape[2] > 4 or not array.size or array.dtype.kind not in "buif":
        raise ValueError(f"it must be rows, columns and 1 to 4 numbers, not {array.shape}")
    check_size(*array.shape[1::-1])
    if max(array.shape) > MAX_SIDE:
        raise ValueError(f"a side is longer than {MAX_SIDE} pixels")
    if array.dtype != np.uint8:
        with np.errstate(over="ignore"):
            array = array.astype(np.float32, copy=False)
    return _texture_of(array.tobytes(), array.dtype, array.shape)


@functools.lru_cache(maxsize=8)  # an array that stays the same is not uploaded for every frame
def _texture_of(data: bytes, kind: np.dtype[Any], shape: tuple[int, ...]) -> Texture:
    array = np.frombuffer(data, kind).reshape(shape)[::-1]
    if not np.isfinite(array).all():
        raise ValueError("some of its pixels are NaN or infinite")
    pixels = np.full((*shape[:2], 4), 255 if kind == np.uint8 else 1, kind)
    pixels[..., : 3 if shape[2] == 1 else shape[2]] = array
    return Texture(pixels, srgb=kind == np.uint8)
