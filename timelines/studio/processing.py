"""Filters, space and level. A sound is (2, samples), or (samples,) where it is mono."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

RATE = 48000
Sound: TypeAlias = NDArray[Any]
Curve: TypeAlias = Callable[[Sound], Sound]


def clock(seconds: float) -> Sound:
    """The time of each sample."""
    return np.arange(round(seconds * RATE)) / RATE


def decibels(level: float) -> float:
    return float(10 ** (level / 20))


def noise(seconds: float, seed: int) -> Sound:
    """White, and different in each ear."""
    return np.random.default_rng(seed).standard_normal((2, round(seconds * RATE)), np.float32)


def gated(sound: Sound, attack: float, release: float) -> Sound:
    """With both ends rounded off, so that it starts and stops without a click."""
    t = clock(sound.shape[-1] / RATE)
    ramp = np.minimum(np.minimum(t / attack, (t[-1] - t) / release), 1)
    return np.asarray(sound * np.sin(np.pi / 2 * ramp) ** 2, np.float32)


def low_pass(hertz: Sound, cutoff: Sound | float, resonance: float = 0.707) -> Sound:
    """The gain of a two-pole filter."""
    ratio = (hertz / cutoff) ** 2
    return np.asarray(((1 - ratio) ** 2 + ratio / resonance**2) ** -0.5)


def band(low: float, high: float) -> Curve:
    """The gain of a two-pole filter at each end of a band."""
    return lambda hertz: low_pass(hertz, high) * low_pass(hertz, low) * (hertz / low) ** 2


def equalised(sound: Sound, gain: Curve) -> Sound:
    size = _padded(sound.shape[-1] + RATE // 4)
    gains = gain(np.fft.rfftfreq(size, 1 / RATE)).astype(np.float32)
    return np.fft.irfft(np.fft.rfft(sound, size) * gains)[..., : sound.shape[-1]]


def swept(sound: Sound, cutoff: Curve, resonance: float = 1.0) -> Sound:
    """Low-passed at a cutoff that moves with the seconds, in half-overlapping windows."""
    hop, length = 512, sound.shape[-1]
    window = np.sin(np.pi * (np.arange(2 * hop, dtype=np.float32) + 0.5) / (2 * hop))
    padded = np.pad(sound, [(0, 0), (hop, 2 * hop)])
    frames = sliding_window_view(padded, 2 * hop, axis=-1)[:, ::hop] * window
    cutoffs = cutoff(np.arange(frames.shape[1]) * hop / RATE)[:, np.newaxis]
    gains = low_pass(np.fft.rfftfreq(2 * hop, 1 / RATE), cutoffs, resonance).astype(np.float32)
    frames = np.fft.irfft(np.fft.rfft(frames) * gains) * window
    return (frames[:, :-1, hop:] + frames[:, 1:, :hop]).reshape(2, -1)[:, :length]


def echoes(sound: Sound, seconds: float, feedback: float) -> Sound:
    """Dark repeats that bounce between the ears."""
    source = equalised(sound.mean(axis=0), band(300, 3500))
    result = np.zeros_like(sound)
    for repeat in range(1, 8):
        delay = round(repeat * seconds * RATE)
        result[repeat % 2, delay:] += feedback**repeat * source[:-delay]
    return result


def reverberation(sound: Sound, seconds: float) -> Sound:
    """A hall whose tail falls by 60 dB in `seconds`, and sooner in the treble."""
    tail = gated(noise(seconds, seed=1) * 0.001 ** (clock(seconds) / seconds), 0.04, 0.1)
    tail = swept(equalised(tail, band(220, 12000)), lambda t: 9000 / (1 + 2.5 * t), 0.6)
    size = _padded(sound.shape[-1] + tail.shape[-1])
    response = np.fft.rfft(tail / np.sqrt(np.sum(tail**2) / 2), size)
    return np.fft.irfft(np.fft.rfft(sound, size) * response)[:, : sound.shape[-1]]


def loudness(sound: Sound) -> float:
    """In LUFS, ungated, with a close fit to the K-weighting of ITU-R BS.1770."""

    def weighting(hertz: Sound) -> Sound:
        shelf = (hertz / 1682) ** 4
        return np.asarray(hertz**2 / (hertz**2 + 38**2) * np.sqrt((1 + 2.51 * shelf) / (1 + shelf)))

    return float(10 * np.log10(2 * np.mean(equalised(sound, weighting) ** 2)) - 0.691)


def limited(sound: Sound, ceiling: float) -> Sound:
    """Turned down around each peak that passes the ceiling, by a gain that moves smoothly."""
    block, reach = 48, 12
    peaks = np.abs(sound).max(axis=0).reshape(-1, block).max(axis=1)
    allowed = np.pad(ceiling / np.maximum(peaks, ceiling), 2 * reach + 1, mode="edge")
    held = sliding_window_view(allowed, 2 * reach + 3).min(axis=1)
    bell = np.hanning(2 * reach + 1)
    gains = np.convolve(held, bell / bell.sum(), "valid")
    eased = np.interp(np.arange(sound.shape[-1]), block * (np.arange(len(gains)) + 0.5), gains)
    return np.asarray(sound * eased, np.float32)


def _padded(length: int) -> int:
    return 1 << length.bit_length()
