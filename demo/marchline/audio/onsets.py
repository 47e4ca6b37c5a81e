"""The notes of a stem: a recording of one instrument or voice."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from marchline.audio.analysis import QUIETEST_MUSIC, power_spectra
from marchline.audio.pcm import RATE, Reader, mono

VERSION = 2  # of what is cached: raise it with any change to the results
STEPS = 200  # a second
WINDOW = 2048  # samples
LAG = 3  # steps between the spectra that are compared
APART = 8  # steps: closer onsets are one note
QUIET = 0.01  # of the loud notes' amplitude: changes far below this are ignored
THRESHOLD = 0.08  # of the rise at the clear onsets
ENDED = 0.25  # of a note's peak amplitude
PERIODS = RATE // 2000, RATE // 30  # in samples, of the pitches that are looked for

Floats = NDArray[np.float64]


def detect_notes(read: Reader, duration: float) -> Floats:
    """Rows of onset, length, pitch and velocity."""
    edges = np.unique((np.geomspace(25, 16000, 112) * WINDOW / RATE).astype(int))  # in semitones
    steps = int(duration * STEPS) + 2 * APART  # on into silence, or the end would click
    blocks = power_spectra(read, steps, RATE // STEPS, WINDOW)
    bands = np.vstack([np.add.reduceat(power, edges, axis=1)[:, :-1] for _, power in blocks])
    level = np.sqrt(bands.sum(axis=1))
    loud = max(np.quantile(level[level >= 0.1 * level.max()], 0.95), QUIETEST_MUSIC)
    starts = _peaks(_rise(np.log1p(np.sqrt(bands) / (QUIET * loud))))
    notes = []
    for start, following in zip(starts, [*starts[1:], len(level)], strict=False):
        # The window hears a note a little before it begins, and in full only a little after.
        levels = level[start : max(following - LAG, start + 1)]
        top = int(levels[: STEPS // 5].argmax())
        if levels[top] < 2 * QUIET * loud or levels[top:][:APART].mean() < 0.5 * level[start]:
            continue  # noise, or the click of a note that is cut off
        ended = np.flatnonzero(levels[top:] < ENDED * levels[top])
        length = (top + ended[0] if len(ended) else following - start) / STEPS
        onset = start / STEPS
        pitch = _pitch(mono(read(int((onset + min(length / 4, 0.05)) * RATE), 2 * WINDOW)))
        notes.append((onset, length, pitch, min(levels[top] / loud, 1.0)))
    return np.array(notes, float).reshape(-1, 4)


def _rise(spectra: Floats) -> Floats:
    """Spectral flux against the loudest neighbouring band, so that vibrato is no onset."""
    before = np.pad(spectra, ((LAG, 0), (1, 1)))[:-LAG]
    before = np.maximum(np.maximum(before[:, :-2], before[:, 2:]), before[:, 1:-1])
    return np.maximum(spectra - before, 0).sum(axis=1)


def _peaks(rise: Floats) -> NDArray[np.intp]:
    is_peak = sliding_window_view(np.pad(rise, APART), 2 * APART + 1).argmax(axis=1) == APART
    if not len(steps := np.flatnonzero(is_peak)):
        return steps
    around = sliding_window_view(np.pad(rise, STEPS // 5), 2 * (STEPS // 5) + 1)[steps]
    heights = rise[steps] - 2 * np.median(around, axis=1)
    clear = np.quantile(rise[steps], 0.9, weights=rise[steps], method="inverted_cdf")
    return steps[heights > max(THRESHOLD * clear, 1.0)]


def _pitch(samples: NDArray[np.float32]) -> float:
    """The nearest MIDI number, by YIN: the first shift at which the wave nearly repeats."""
    shortest, longest = PERIODS
    size, wave = len(samples) - longest, samples.astype(float)
    spectra = np.fft.rfft(wave) * np.fft.rfft(wave[:size], len(wave)).conj()
    energy = np.append(0.0, np.cumsum(wave**2))
    shifts = np.arange(1, longest)
    error = (
        energy[size] + energy[shifts + size] - energy[shifts] - 2 * np.fft.irfft(spectra)[shifts]
    )
    error = (error * shifts / (np.cumsum(error) + 1e-12))[shortest:]
    best = int(np.argmax(error <= error.min() + 0.1))
    while best + 1 < len(error) and error[best + 1] < error[best]:
        best += 1
    return float(round(69 + 12 * np.log2(RATE / shifts[shortest + best] / 440)))
