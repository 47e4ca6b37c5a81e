"""Kicks, snares and hi-hats found in a full mix.

A small network, made by training/drums/train.py, judges each onset alone. A linear model fitted to
its verdicts then learns how this piece's own drums sound, so that like onsets get like answers,
and doubtful ones are settled by what happens at the same place in other beats and bars.
"""

from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from marchline.audio.analysis import STEPS
from marchline.audio.onset_features import CENTRES, local_maxima, onsets, spectrogram
from marchline.audio.pcm import Floats, Reader

VERSION = 2  # of what is cached: raise it with any change to the results
DRUMS = ("kick", "snare", "hat")
NETWORK = Path(__file__).with_suffix(".npz")
RANGES = ((30, 150), (150, 8000), (6000, 16000))  # Hz, where each drum's velocity is measured
RIDGE = 3.0  # the penalty on the linear model, in units of a feature's mean variance
ADAPTED = 0.75  # the linear model's share in a score
REPEATED = 0.35  # the share in a score of the same place in other beats and bars
# A hit scores at least this share of what the clearest hits near it do, and at least the floor.
SHARE, FLOOR = 0.4, 0.3
FAINT, FULL = 0.45, 1.25  # a score's weight at no amplitude, and at that of the clearest hits
GAP = 0.045  # seconds between two hits of one drum, at least
QUIETEST_VELOCITY, QUIETEST_AMPLITUDE = 0.02, 1e-4


def detect_drums(read: Reader, duration: float) -> dict[str, NDArray[np.float64]]:
    """Each drum's hits in order, as rows of the onset in seconds and a velocity up to 1."""
    with np.load(NETWORK) as stored:
        layers = [layer.astype(np.float32) for layer in stored.values()]
    low, high = np.array(RANGES).T
    ranges = (low <= CENTRES[:, None]) & (CENTRES[:, None] < high)
    blocks = [np.empty((0, len(DRUMS), 3))]
    for steps, features, gains in onsets(spectrogram(read, duration)):
        odds, delays = np.hsplit(_network(layers, features), 2)
        seconds = np.clip((steps[:, None] + delays) / STEPS, 0, duration)
        scores = _adapted(features, 0.5 + 0.5 * np.tanh(odds / 2))
        scores += REPEATED * (_repeats(steps, scores) - scores)
        amplitudes = np.sqrt(gains**2 @ ranges)
        blocks.append(np.dstack([seconds, _margins(scores, amplitudes), amplitudes]))
    candidates = np.vstack(blocks)
    return {drum: _hits(candidates[:, index]) for index, drum in enumerate(DRUMS)}


def _network(layers: list[Floats], values: Floats) -> Floats:
    """For each onset: every drum's log odds, then how many steps later its hit is."""
    for index, layer in enumerate(layers):
        values = (np.maximum(values, 0) if index else values) @ layer[:-1] + layer[-1]
    return values


def _adapted(features: Floats, chances: NDArray[np.floating]) -> Floats:
    """The network's chances, drawn towards a ridge regression of them on the features."""
    centred = features - features.mean(axis=0)
    likeness = centred @ centred.T
    penalty = RIDGE * np.trace(likeness) / features.shape[1] + 1e-3
    mean = chances.mean(axis=0)
    fitted = likeness @ np.linalg.solve(likeness + penalty * np.eye(len(centred)), chances - mean)
    return ADAPTED * (fitted + mean) + (1 - ADAPTED) * chances


def _repeats(steps: NDArray[np.intp], scores: Floats) -> Floats:
    """The mean score before and after each onset, at the four lags where drums repeat best."""
    steps = steps - steps[0]
    curves = np.zeros((steps[-1] + 5, len(DRUMS)))
    curves[steps + 2] = scores
    curves = sliding_window_view(curves, 5, axis=0).max(axis=2)  # players are 20 ms out
    power = abs(np.fft.rfft(curves - curves.mean(axis=0), 2 * len(curves), axis=0)) ** 2
    correlation = np.fft.irfft(power.sum(axis=1))[: min(8 * STEPS, len(curves))]
    correlation[: STEPS // 3] = 0
    lags = np.argsort(-correlation * local_maxima(correlation, 5), kind="stable")[:4]
    places = steps[:, None] + np.r_[0, lags, -lags]
    inside = ((places >= 0) & (places < len(curves)))[..., None]
    return np.mean(curves.take(places, axis=0, mode="clip"), axis=1, where=inside)


def _margins(scores: Floats, amplitudes: Floats) -> Floats:
    """How far each onset is over each drum's threshold. A faint one needs a higher score."""
    usual = np.average(amplitudes, axis=0, weights=scores**4 + 1e-12) + 1e-12
    weights = np.interp(amplitudes / usual, (0, 1), (FAINT, FULL))
    return weights * scores - np.maximum(SHARE * np.quantile(scores, 0.96, axis=0), FLOOR)


def _hits(candidates: NDArray[np.float64]) -> NDArray[np.float64]:
    """From rows of seconds, margin and amplitude."""
    candidates = candidates[(candidates[:, 1] > 0) & (candidates[:, 2] > QUIETEST_AMPLITUDE)]
    kept: list[list[float]] = []
    for row in sorted(candidates.tolist()):
        if not kept or row[0] - kept[-1][0] >= GAP:
            kept.append(row)
        elif row[1] > kept[-1][1]:
            kept[-1] = row
    if not kept:
        return np.empty((0, 2))
    seconds, _, amplitudes = np.array(kept).T
    velocities = np.minimum(amplitudes / np.quantile(amplitudes, 0.9), 1)
    return np.column_stack([seconds, velocities])[velocities >= QUIETEST_VELOCITY]
