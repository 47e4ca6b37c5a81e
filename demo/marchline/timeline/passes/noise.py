"""Our own noise, in the sizes and layouts of the noise textures that Shadertoy shaders expect."""

import functools
import hashlib
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]


def _white(*shape: int) -> Bytes:
    """From a hash, which no release of a library can change."""
    stream = hashlib.shake_128(repr(shape).encode()).digest(int(np.prod(shape)))
    return np.frombuffer(stream, np.uint8).reshape(shape)


def _layered() -> Bytes:
    """Green and alpha repeat red and blue, 37 right and 17 down, so that one read gives two
    neighbouring slices of 3D noise."""
    first = _white(256, 256, 2)
    return np.stack([first, np.roll(first, (17, 37), (0, 1))], -1).reshape(256, 256, 4)


def _blue() -> Bytes:
    """White noise, by turns rid of its low frequencies and made even again."""
    side, values = 256, _white(4, 256, 256).astype(float)
    frequency = np.hypot(np.fft.fftfreq(side)[:, None], np.fft.rfftfreq(side))
    for _ in range(6):
        high = np.fft.irfft2(np.fft.rfft2(values) * (1 - np.exp(-((frequency / 0.25) ** 2))))
        values = high.reshape(4, -1).argsort().argsort().reshape(values.shape) / side
    return np.tile(np.moveaxis(values, 0, -1).astype(np.uint8), (4, 4, 1))


def _bayer() -> Bytes:
    ranks = np.zeros((1, 1), np.uint8)
    for _ in range(3):
        ranks = np.block([[4 * ranks, 4 * ranks + 2], [4 * ranks + 3, 4 * ranks + 1]])
    return 4 * ranks[..., None]


# By our name: how the site's file name starts, and the pixels, top row first.
NOISES: dict[str, tuple[str, Callable[[], Bytes]]] = {
    "rgba": ("f735bee5", _layered),
    "rgba_small": ("3083c722", lambda: _white(64, 64, 4)),
    "rgba_volume": ("aea6b99d", lambda: _white(32, 32, 32, 4)),
    "gray": ("0c7bf5fe", lambda: _white(256, 256, 1)),
    "gray_small": ("0a405623", lambda: _white(64, 64, 1)),
    "gray_volume": ("27012b4e", lambda: _white(32, 32, 32, 1)),
    "blue": ("cb49c003", _blue),
    "bayer": ("85a6d686", _bayer),
}
EARLIER_NAMES = {
    **{"tex10.png": "gray_small", "tex11.png": "rgba_small", "tex12.png": "gray"},
    **{"tex15.png": "bayer", "tex16.png": "rgba"},
}


def noise_for(file_name: str) -> str | None:
    """Which of ours stands in for one of the site's files."""
    ours = (name for name, (start, _) in NOISES.items() if file_name.startswith(start))
    return next(ours, EARLIER_NAMES.get(file_name))


@functools.cache
def noise(name: str) -> Bytes:
    return NOISES[name][1]()
