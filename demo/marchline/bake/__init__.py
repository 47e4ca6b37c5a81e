"""Outlines and meshes baked into distance fields, for the `text`, `outline` and `mesh` effects."""

import hashlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marchline.cache import cached

VERSION = 8  # raise it when a bake's result changes
HEADER = """\
// camera:
//   position: [DISTANCE * 0.3 * sin(0.3 * t), DISTANCE * 0.16, DISTANCE * 1.05]
//   target: [0, 0, 0]
//   fov: 45
// look:
//   sun: {direction: [-0.5, 0.6, 0.65], intensity: 1.8}
//   ambient: {color: [0.5, 0.6, 1], ground: [0.5, 0.25, 0.2], intensity: 0.3}
//   sky: {zenith: [0.1, 0.16, 0.4], horizon: [0.02, 0.03, 0.07], ground: [0, 0, 0.01], halo: 0}
"""


def baked(make: Callable[[], NDArray[Any]], *inputs: bytes | str) -> NDArray[Any]:
    """What `make` returns, from the cache if it has been made from the same inputs before."""
    encoded = (each.encode() if isinstance(each, str) else each for each in inputs)
    key = " ".join([str(VERSION), *(hashlib.sha256(each).hexdigest() for each in encoded)])
    return np.load(cached("shapes", key, ".npy", lambda path: np.save(path, make())))


def framing(width: float, depth: float = 0.0) -> str:
    """An effect's header, with a camera and a light that show all of a shape one unit high."""
    distance = max(0.8 * width + 0.3, 1.8) + depth / 2
    return HEADER.replace("DISTANCE", f"{distance:.2f}")
