"""Between sRGB and linear light."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from marchline.texture import Texture

LEVELS = np.arange(256, dtype=np.float32) / 255


def decode_srgb(values: NDArray[Any]) -> NDArray[np.float32]:
    light = np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)
    return light.astype(np.float32, copy=False)


def linear(texture: Texture, kind: type[np.floating[Any]] = np.float32) -> NDArray[Any]:
    """The numbers that a shader reads from the texture."""
    pixels = texture.pixels
    if pixels.dtype != np.uint8:
        return pixels.astype(kind, copy=False)
    values = (decode_srgb(LEVELS) if texture.srgb else LEVELS).astype(kind)[pixels]
    values[..., 3:] = LEVELS[pixels[..., 3:]]
    return values


def srgb8(texture: Texture) -> NDArray[np.uint8]:
    """An image's RGBA as a screen shows it, so light beyond white is clipped."""
    if texture.pixels.dtype == np.uint8:
        return texture.pixels
    values = np.clip(linear(texture), 0, 1)
    light = values[..., :3]
    light[:] = np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.rint(255 * values).astype(np.uint8)
