"""Kicks, snares and hi-hats found in a full mix."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from marchline.audio.analysis import STEPS, WINDOW, power_spectra
from marchline.audio.pcm import RATE, Reader

VERSION = 1  # of what is cached: raise it with any change to the results
DRUMS = ("kick", "snare", "hat")
RANGES = ((35, 110), (1000, 5000), (8000, 16000))  # Hz, where each drum is loudest in a mix
QUIETEST = 1e-3  # amplitude


def detect_drums(read: Reader, duration: float) -> dict[str, NDArray[np.float64]]:
    """Each drum's hits in order, as rows of the onset in seconds and a velocity up to 1."""
    hertz = np.fft.rfftfreq(WINDOW, 1 / RATE)[:, None]
    low, high = np.array(RANGES).T
    weights = ((low <= hertz) & (hertz < high)).astype(np.float32)
    blocks = power_spectra(read, int(duration * STEPS) + 1, RATE // STEPS, WINDOW)
    levels = np.sqrt(np.vstack([power @ weights for _, power in blocks]))
    hits = {}
    for drum, level, share in zip(DRUMS, levels.T, (0.35, 0.45, 0.15), strict=True):
        rise = level - np.pad(level, (2, 0))[:-2]
        full = max(np.quantile(rise, 0.995), QUIETEST)
        peak = sliding_window_view(np.pad(rise, 5), 11).argmax(axis=1) == 5
        steps = np.flatnonzero(peak & (rise > share * full))
        hits[drum] = np.column_stack([steps / STEPS, np.minimum(rise[steps] / full, 1)])
    return hits
