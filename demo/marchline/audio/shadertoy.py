"""Shadertoy's music channel, as a browser's AnalyserNode gives it, but a pure function of time."""

import functools

import numpy as np
from numpy.typing import NDArray

from marchline.audio.pcm import RATE, Reader, mono

WIDTH = 512
# The site takes 2048 samples at 44.1 kHz. The same span at our rate has the same bins.
STRIDE = RATE / 44100
SPAN = round(2048 * STRIDE)
BLACKMAN = np.blackman(SPAN + 1)[:-1] / SPAN
# It keeps 0.8 of the spectrum 60 times a second. Older steps than these are below its range.
SMOOTHING = 0.2 * 0.8 ** np.arange(40)


class MusicChannel:
    def __init__(self, read: Reader) -> None:
        self._read = read
        self._magnitudes = functools.lru_cache(4 * len(SMOOTHING))(self._measure)

    def at(self, seconds: float) -> NDArray[np.uint8]:
        step = int(seconds * 60 + 1e-6)
        history = np.array([self._magnitudes(step - age) for age in range(len(SMOOTHING))])
        decibels = 20 * np.log10(SMOOTHING @ history + 1e-10)
        heard = mono(self._read(round(seconds * RATE) - SPAN, SPAN))
        wave = np.interp(np.arange(WIDTH) * STRIDE, np.arange(SPAN), heard)
        rows = np.array([(decibels + 100) * 255 / 70, 128 * (1 + wave)])
        return rows.clip(0, 255).astype(np.uint8)

    def _measure(self, step: int) -> NDArray[np.float64]:
        heard = mono(self._read(step * RATE // 60 - SPAN, SPAN))
        return np.abs(np.fft.rfft(heard * BLACKMAN)[:WIDTH])
