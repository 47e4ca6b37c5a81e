"""The shape of a logo in an image."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from marchline.bake.arcs import arcs_of
from marchline.bake.contours import Floats
from marchline.bake.grid import table_of
from marchline.bake.tracing import trace
from marchline.images import read_image, srgb8

SVG_BOX = (4096, 2560)
MARGIN = 0.4  # round the shape, in which the distance is exact
WIDEST = 12  # a wider shape is made less than one unit high


def silhouette(data: bytes, path: Path) -> Floats:
    """A table of the shape, centred on the origin and one unit high."""
    contours = trace(_coverage(srgb8(read_image(data, path, svg_box=SVG_BOX))))
    if not contours:
        raise ValueError("there is nothing to see in it")
    t = np.linspace(0, 1, 17)
    points = np.c_[(1 - t) ** 2, 2 * t * (1 - t), t**2] @ np.concatenate(contours)
    low, high = points.min(axis=(0, 1)), points.max(axis=(0, 1))
    unit = max((high - low) / [WIDEST, 1])
    return table_of(arcs_of([(each - (low + high) / 2) / unit for each in contours]), MARGIN)


def _coverage(pixels: NDArray[np.uint8]) -> Floats:
    """The alpha, or in an opaque image, how far each pixel's colour is from the border's."""
    ink = pixels[..., 3]
    if ink.min() > 127:
        border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        background = np.median(border, axis=0).astype(np.uint8)
        contrast = (np.maximum(pixels, background) - np.minimum(pixels, background)).max(axis=2)
        ink = contrast if contrast.max() > 32 else ink
    return ink / np.float32(max(ink.max(), 1))
