"""Decoded sound on disk: raw 16-bit stereo, read a piece at a time however long it is."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

RATE = 48000
BYTES_PER_SAMPLE = 4

Floats: TypeAlias = NDArray[np.float32]
Reader: TypeAlias = Callable[[int, int], Floats]  # (start, count) -> (count, 2)


def length(file: Path) -> int:
    return file.stat().st_size // BYTES_PER_SAMPLE


def read(file: Path, start: int, count: int) -> Floats:
    """Samples by index, from -1 to 1, with silence past both ends."""
    samples = np.zeros((count, 2), np.float32)
    first, last = max(start, 0), min(start + count, length(file))
    if first < last:
        stored = np.fromfile(file, "<i2", 2 * (last - first), offset=first * BYTES_PER_SAMPLE)
        samples[first - start : last - start] = stored.reshape(-1, 2) * np.float32(2**-15)
    return samples


def mono(samples: Floats) -> Floats:
    return (samples[:, 0] + samples[:, 1]) * np.float32(0.5)
