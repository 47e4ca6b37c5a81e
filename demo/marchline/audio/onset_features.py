"""Every onset in a piece, and the spectrum around it, for telling drums from other sounds."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from marchline.audio.analysis import STEPS, WINDOW, power_spectra
from marchline.audio.pcm import RATE, Floats, Reader

EDGES = np.geomspace(210, 16700, 50) - 200  # Hz: like the mel scale, a bin apart at the bottom
CENTRES = EDGES[1:-1]
FLOOR_EDGES = np.geomspace(220, 16700, 19) - 200
PATCH = np.array([-7, -3, -1, 0, 1, 2, 4, 6, 9, 14])  # steps from the onset
CONTEXT = 2 * STEPS  # to either side: an onset is judged against the music around it
DEPTH = 3.5  # powers of ten below the loudest band, past which all is taken for silence
BLOCK = 40 * STEPS  # at most; a piece is cut into equal blocks


def spectrogram(read: Reader, duration: float) -> NDArray[np.float16]:
    """log10 amplitudes for each step: the bands at CENTRES, then the noise floor in wider ones.

    The floor is a geometric mean, which a drum's noise lifts and a note's partials hardly do.
    """
    bands, floors = _triangles(EDGES), _triangles(FLOOR_EDGES)
    floors /= floors.sum(axis=0)
    table = np.empty((int(duration * STEPS) + 1, bands.shape[1] + floors.shape[1]), np.float16)
    for first, power in power_spectra(read, len(table), RATE // STEPS, WINDOW):
        power = power[:, : len(bands)] + np.float32(1e-14)
        columns = np.log10(power @ bands), np.log10(power) @ floors + 1
        table[first : first + len(power)] = np.hstack(columns) / 2
    return table


def onsets(table: NDArray[np.float16]) -> Iterator[tuple[NDArray[np.intp], Floats, Floats]]:
    """Blocks of onsets: their steps, their features, and the amplitude that each band gains.

    No feature depends on how loud the piece is.
    """
    size = math.ceil(len(table) / math.ceil(len(table) / BLOCK))
    for first in range(0, len(table), size):
        start = max(first - CONTEXT, 0)
        levels = table[start : first + size + CONTEXT].astype(np.float32)
        peak = _nearby(levels, np.maximum)
        loudest = peak.max(axis=1, keepdims=True)
        levels, peak = np.maximum(levels, loudest - DEPTH), np.maximum(peak, loudest - DEPTH)
        before = np.vstack([np.repeat(loudest[:1] - DEPTH, levels.shape[1], axis=1), levels])

        def at(steps: NDArray[np.intp], rows: Floats = before) -> Floats:
            return rows[np.clip(steps + 1, 0, len(rows) - 1)]  # silence precedes the piece

        every = np.arange(len(levels))
        gain = np.maximum(10 ** at(every + 1) - 10 ** at(every - 2), 0)
        share = gain / (_nearby(gain, np.maximum) + 10 ** (loudest - DEPTH))
        flux = (np.maximum(at(every + 1) - at(every - 1), 0) * share).mean(axis=1)
        steps = np.flatnonzero(local_maxima(flux, 2) & (flux > 0.002))
        steps = steps[(first <= start + steps) & (start + steps < first + size)]
        if not len(steps):
            continue
        patch = at(steps[:, None] + PATCH)
        features = [
            *np.arcsinh(4 * np.diff(patch, axis=1)).swapaxes(0, 1),
            2 * (at(steps + 1) - peak[steps]) + 1,
            3 * share[steps] - 0.5,
            peak[steps] - loudest[steps] + 1,
            2 * (peak - _nearby(levels, np.add))[steps] - 1.5,
        ]
        # A kick's low end peaks some 40 ms after its click.
        bands = 10 ** patch[..., : len(CENTRES)]
        rise = bands[:, np.isin(PATCH, (1, 2, 4))].max(axis=1) - bands[:, PATCH < 0].min(axis=1)
        yield start + steps, np.hstack(features), np.maximum(rise, 0)


def local_maxima(values: NDArray[np.floating], reach: int) -> NDArray[np.bool_]:
    return sliding_window_view(np.pad(values, reach), 2 * reach + 1).argmax(axis=1) == reach


def _nearby(rows: Floats, operation: np.ufunc) -> Floats:
    """Each column's maximum (np.maximum) or mean (np.add) within CONTEXT, to the nearest stride."""
    stride = STEPS // 4
    reach, starts = CONTEXT // stride, np.arange(0, len(rows), stride)
    coarse = operation.reduceat(rows, starts)
    if operation is np.add:
        coarse /= (2 * reach + 1) * np.diff(starts, append=len(rows))[:, None]
    windows = sliding_window_view(np.pad(coarse, ((reach,), (0,)), "reflect"), 2 * reach + 1, 0)
    return operation.reduce(windows, axis=2).repeat(stride, axis=0)[: len(rows)]


def _triangles(edges: NDArray[np.float64]) -> Floats:
    """Each bin's share in each band, for the bins up to the highest."""
    hertz = np.arange(0, EDGES[-1], RATE / WINDOW)
    return np.array([np.interp(hertz, edges, row) for row in np.eye(len(edges))[1:-1]], "f4").T
