"""Synthetic music for tests."""

import wave

import numpy as np


def write_wav(path, samples, rate=48000):
    """Samples from -1 to 1, shaped (n,) or (n, channels)."""
    samples = np.asarray(samples).reshape(len(samples), -1)
    with wave.open(str(path), "wb") as file:
        file.setparams((samples.shape[1], 2, rate, 0, "NONE", ""))
        file.writeframes((samples * 32768).round().clip(-32768, 32767).astype("<i2").tobytes())
    return path


def tone(hertz, seconds, rate=48000, amplitude=0.5):
    return amplitude * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def drums(bpm, offset, seconds, kicks=(0, 1, 2, 3), rate=48000):
    """A bar of kicks on the given beats, a snare on two and four, and a hat on every eighth."""
    t = np.arange(rate // 5) / rate
    noise = np.random.default_rng(1).uniform(-1, 1, len(t))
    kick = 0.5 * np.sin(2 * np.pi * (50 * t + 3 * (1 - np.exp(-40 * t)))) * np.exp(-25 * t)
    snare = (0.2 * noise + 0.15 * np.sin(2 * np.pi * 190 * t)) * np.exp(-30 * t)
    hat = 0.06 * np.diff(noise, prepend=0) * np.exp(-90 * t)
    track = np.zeros(round(seconds * rate) + len(t))
    for beat in np.arange(0, (seconds - offset) * bpm / 60, 0.5):
        start = round((offset + beat * 60 / bpm) * rate)
        track[start : start + len(t)] += hat + kick * (beat % 4 in kicks) + snare * (beat % 2 == 1)
    return track[: -len(t)]
