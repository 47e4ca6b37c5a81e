"""A texture's pixels as linear light, or as sRGB."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from marchline.srgb import to_linear, to_srgb
from marchline.texture import Texture

LEVELS = np.arange(256, dtype=np.float32) / 255


def linear(texture: Texture, kind: type[np.floating[Any]] = np.float32) -> NDArray[Any]:
    """The numbers that a shader reads from the texture."""
    pixels = texture.pixels
    if pixels.dtype != np.uint8:
        return pixels.astype(kind, copy=False)
    values = (to_linear(LEVELS) if texture.srgb else LEVELS).astype(kind)[pixels]
    values[..., 3:] = LEVELS[pixels[..., 3:]]
    return values


def srgb8(texture: Texture) -> NDArray[np.uint8]:
    """An image's RGBA as a screen shows it, so light beyond white is clipped."""
    if texture.pixels.dtype == np.uint8:
        return texture.pixels
    values = np.clip(linear(texture), 0, 1)
    values[..., :3] = to_srgb(values[..., :3])
    return np.rint(255 * values).astype(np.uint8)
