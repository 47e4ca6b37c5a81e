"""Fits a small network, by Adam with dropout, to say which drums an onset holds and just when."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from marchline.audio.analysis import STEPS
from marchline.audio.onset_features import onsets
from marchline.audio.pcm import Floats

HIDDEN = (160, 96)
BATCH, RATE, DECAY, DROPOUT = 256, 2e-3, 0.15, 0.15
REACH = 3  # steps between an onset and its hit


def examples(
    table: NDArray[np.float16], hits: list[NDArray[np.float64]]
) -> Iterator[tuple[NDArray[np.float16], Floats]]:
    """Each onset's features, and for each drum the steps from it to its hit, or NaN for no hit."""
    for steps, features, _ in onsets(table):
        yield features.astype(np.float16), _delays(steps, hits)


def _delays(steps: NDArray[np.intp], hits: list[NDArray[np.float64]]) -> Floats:
    delays = np.full((len(steps), len(hits)), np.nan, np.float32)
    for column, seconds in zip(delays.T, hits, strict=True):
        for step in seconds * STEPS:
            nearest = abs(step - steps).argmin()
            if abs(step - steps[nearest]) <= REACH:
                column[nearest] = step - steps[nearest]
    return delays


def fit(features: NDArray[np.float16], delays: Floats, epochs: int) -> list[Floats]:
    """Each layer's weights, with its biases as the last row."""
    rng = np.random.default_rng(0)
    sizes = (features.shape[1], *HIDDEN, 2 * delays.shape[1])
    layers = [rng.standard_normal((a + 1, b), np.float32) / a**0.5 for a, b in pairwise(sizes)]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    masks = [(rng.random((8 * BATCH, size)) > DROPOUT) / np.float32(1 - DROPOUT) for size in sizes]
    total = epochs * len(features) // BATCH
    for step in range(total):
        rows = rng.integers(len(features), size=BATCH)
        values, kept = features[rows].astype(np.float32), []
        inputs: list[NDArray[np.floating]] = []
        for layer, mask in zip(layers, masks, strict=False):
            mask = mask[rng.integers(7 * BATCH) :][:BATCH]
            kept.append(mask * (values > 0) if inputs else mask)
            inputs.append(values * kept[-1])
            values = inputs[-1] @ layer[:-1] + layer[-1]
        odds, delay = np.hsplit(values, 2)
        struck, miss = np.isfinite(delays[rows]), np.nan_to_num(delay - delays[rows])
        error = np.hstack([0.5 + 0.5 * np.tanh(odds / 2) - struck, 0.5 * miss.clip(-0.5, 0.5)])
        rate = RATE * min((step + 1) / 200, 1 - step / total)
        for index, layer in reversed(list(enumerate(layers))):
            slope = np.vstack([inputs[index].T @ error, error.sum(axis=0)])
            if index:
                error = error @ layer[:-1].T * kept[index]
            means[index] += 0.1 * (slope - means[index])
            squares[index] += 0.01 * (slope * slope + 1e-8 - squares[index])
            layer -= rate * (means[index] / np.sqrt(squares[index]) + DECAY * layer)
    return layers
