"""Loudness over time, worked out in advance so that playing, seeking and recording agree."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from marchline.audio.pcm import RATE, Floats, Reader, mono

STEPS = 100  # a second
WINDOW = 2048  # samples, centred on each step so that nothing lags
RANGES = {"level": (20, 20000), "bass": (20, 160), "mid": (250, 2500), "treble": (4000, 20000)}
NAMES = (*RANGES, *(f"{name}_sum" for name in RANGES))
BAND_CENTRES = np.geomspace(40, 14000, 32)  # Hz
RELEASE = 0.15  # seconds for a value to fall to 1/e
TAIL = 1.5  # seconds after the end, in which the last release dies away
# A range is not turned up further than this, or hiss and leakage would fill an empty one.
QUIETEST_RANGE, QUIETEST_BAND, QUIETEST_MUSIC = 0.02, 0.005, 0.001


class Analysis:
    """`table` has a row for each step: the four ranges, then the bands, all from 0 to 1."""

    def __init__(self, table: NDArray[np.float16]) -> None:
        self.table = table
        levels = table[:, : len(RANGES)].astype(np.float64)
        sums = (np.cumsum(levels, axis=0) - (levels + levels[0]) / 2) / STEPS  # by trapezia
        self._loudness = np.hstack([levels, sums])

    def loudness(self, seconds: float) -> dict[str, float]:
        """level, bass, mid, treble, and their sums over the seconds so far."""
        return dict(zip(NAMES, _between_rows(self._loudness, seconds), strict=True))

    def bands(self, seconds: float) -> tuple[float, ...]:
        """The spectrum, in 32 bands of equal pitch from low to high."""
        return tuple(_between_rows(self.table[:, len(RANGES) :], seconds))


def analyse(read: Reader, duration: float) -> NDArray[np.float16]:
    """The table of an Analysis."""
    steps, weights = int((duration + TAIL) * STEPS), _weights()
    table = np.empty((steps, weights.shape[1]), np.float16)
    for first, power in power_spectra(read, steps, RATE // STEPS, WINDOW):
        # Row by row, or BLAS starts threads, which take several times longer on a busy machine.
        table[first : first + len(power)] = np.sqrt(power[:, None] @ weights)[:, 0]
    loud = max(_typical_peak(table[:, 0]), QUIETEST_MUSIC)
    for index, column in enumerate(table.T):
        floor = loud * (QUIETEST_RANGE if index < len(RANGES) else QUIETEST_BAND)
        full = max(_typical_peak(column), floor)
        column[:] = _released(np.minimum(column.astype(np.float64) / full, 1))
    table[-1] = 0
    return table


def power_spectra(read: Reader, steps: int, hop: int, size: int) -> Iterator[tuple[int, Floats]]:
    """Blocks of Hann-windowed spectra, each with its first step. A row sums to the mean square."""
    window = np.hanning(size)
    window = (window * np.sqrt(2 / (window**2).sum())).astype(np.float32)
    for first in range(0, steps, 256):
        count = min(256, steps - first)
        samples = mono(read(first * hop - size // 2, (count - 1) * hop + size))
        spectra = np.fft.rfft(sliding_window_view(samples, size)[::hop] * window, norm="ortho")
        yield first, np.square(np.abs(spectra), dtype=np.float32)


def _weights() -> Floats:
    """Each bin's share in each column. Bands are triangles, at least a bin to either side."""
    hertz = np.fft.rfftfreq(WINDOW, 1 / RATE)[:, None]
    low, high = np.array(list(RANGES.values())).T
    reach = np.maximum(BAND_CENTRES * (1 - BAND_CENTRES[0] / BAND_CENTRES[1]), RATE / WINDOW)
    bands = np.maximum(1 - abs(hertz - BAND_CENTRES) / reach, 0)
    return np.hstack([(low <= hertz) & (hertz < high), bands], dtype=np.float32)


def _typical_peak(column: NDArray[np.float16]) -> float:
    """What the beats of the loud passages reach. One crash or a long silence does not move it."""
    peaks = np.maximum.reduceat(column.astype(np.float32), range(0, len(column), STEPS // 2))
    return float(np.quantile(peaks[peaks >= 0.02 * peaks.max()], 0.9))


def _released(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Rises at once and falls exponentially: a running maximum, on a sloping logarithmic scale."""
    slope = np.arange(len(values)) / (RELEASE * STEPS)
    return np.exp(np.maximum.accumulate(np.log(values + 1e-12) + slope) - slope)


def _between_rows(table: NDArray[np.floating], seconds: float) -> list[float]:
    position = min(max(seconds * STEPS, 0), len(table) - 1)
    row = min(int(position), len(table) - 2)
    share = position - row
    before, after = table[row : row + 2].tolist()
    return [a + (b - a) * share for a, b in zip(before, after, strict=True)]
