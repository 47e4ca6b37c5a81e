"""A search for one steady beat grid that fits a piece of music."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from marchline.audio.analysis import power_spectra
from marchline.audio.music import Music
from marchline.audio.pcm import RATE
from marchline.errors import MarchlineError

Curve: TypeAlias = NDArray[np.floating]

STEPS = 400  # a second
WINDOW = 1024  # samples
LEAD = 0.1  # seconds of silence put in front, so that a beat at the very start is an onset too
LISTENED = 600  # seconds; more adds no precision that matters
SLOWEST, LIKELIEST, FASTEST = 60, 130, 200  # beats a minute
EDGES = np.unique(np.geomspace(1, WINDOW // 3, 24).astype(int))  # of bands, in bins
HARMONICS = np.arange(1, 9)
FAINTEST = 0.05  # a mean onset below this is only the ripple of a held note
CLEAR, FAINT = 1e-3, 1e-7  # of the peak's power: what is surely music, and what may be
ABOVE_HISS = 10
WINDOW_LEAD = 0.005  # seconds by which a window feels an onset before its centre gets there


@dataclass(frozen=True)
class BeatGrid:
    bpm: float
    offset: float  # seconds to the first beat
    steady: bool  # whether the beats stand out clearly, from start to end


def find_tempo(music: Music) -> BeatGrid:
    energy = _band_energy(music)
    if music.duration < 1.5 or energy.max() < 1e-9:
        cause = "too short" if music.duration < 1.5 else "silent"
        raise MarchlineError(f"{music.path} is {cause}: it has no tempo to find.")
    onsets, accents = _onsets(energy)
    bpm = _refined(onsets, _rough_bpm(onsets))
    period = 60 / bpm
    first_sound = _first_sound(energy)
    phase = _phase(accents, period) + WINDOW_LEAD
    first_beat = phase + period * np.ceil((first_sound - phase) / period - 0.15) - LEAD
    if abs(first_beat - period) < 0.03:  # the file itself starts on the grid, with a soft opening
        first_beat -= period
    return BeatGrid(bpm, max(round(float(first_beat), 3), 0.0), _is_steady(onsets, period))


def _band_energy(music: Music) -> Curve:
    steps = int((min(music.duration, LISTENED) + LEAD) * STEPS)
    spectra = power_spectra(
        lambda start, count: music.samples(start - round(LEAD * RATE), count),
        steps,
        RATE // STEPS,
        WINDOW,
    )
    return np.vstack([np.add.reduceat(power, EDGES, axis=1) for _, power in spectra])


def _first_sound(energy: Curve) -> float:
    """Seconds to the end of the silence, or of the hiss, before the music. A quiet intro counts."""
    loudness = energy.sum(axis=1)
    clear, faint = CLEAR * loudness.max(), FAINT * loudness.max()
    opening = energy[int(LEAD * STEPS) : np.argmax(loudness > clear)]
    if len(opening):
        # Hiss is in all bands and at all times, which neither a note nor a drum is.
        density = np.median(opening[:, :-1] / np.diff(EDGES), axis=1)
        hiss = np.quantile(density, 0.1) * WINDOW / 2
        faint = min(max(faint, ABOVE_HISS * hiss), clear)
    return float(np.argmax(loudness > faint) / STEPS)


def _onsets(energy: Curve) -> tuple[Curve, Curve]:
    """How sharply the bands rise at each step: all alike, and weighted towards the drums' bodies.

    Hi-hats mark the tempo well, but they often fall between the beats.
    """
    loudness = (energy / energy.max()) ** 0.25
    rises = np.zeros_like(loudness)
    rises[2:-2] = np.maximum(loudness[4:] - loudness[:-4], 0)
    return rises.sum(axis=1, dtype=float), rises @ np.geomspace(1, 0.1, len(EDGES))


def _rough_bpm(onsets: Curve) -> float:
    """Repetition alone favours half the tempo and the spectrum double, so both have a say."""
    varying = _smoothed(onsets, 0.04) - _smoothed(onsets, 1.0)
    power = np.abs(np.fft.rfft(varying, 2 * len(varying))) ** 2
    repeats = np.fft.irfft(power)[: len(varying)]
    lags = np.arange(len(repeats)) / STEPS
    bpms = np.geomspace(SLOWEST, FASTEST, 2000)

    def repetition(beats: float) -> Curve:
        return np.interp(beats * 60 / bpms, lags, repeats, right=0)

    fading = repeats * np.maximum(1 - lags / 6, 0)
    spectrum = np.fft.rfft(fading, 600 * STEPS).real  # in tenths of a beat a minute
    pulse = np.maximum(np.interp(bpms * 10, np.arange(len(spectrum)), spectrum), 0)
    metre = sum(repetition(beats) for beats in (0.5, 1, 2, 4, 8))
    liking = np.exp(-0.5 * (np.log2(bpms / LIKELIEST) / 0.7) ** 2)
    return float(bpms[np.argmax(metre * pulse**0.15 * liking)])


def _refined(onsets: Curve, rough: float) -> float:
    """The nearby tempo whose harmonics are strongest over the whole piece."""
    size = 2 ** int(np.log2(len(onsets)) + 6)
    spectrum = np.abs(np.fft.rfft(onsets - onsets.mean(), size))
    bpms = rough * np.linspace(0.985, 1.015, 20001)
    bins = np.outer(bpms / 60, HARMONICS) * size / STEPS
    best = bpms[np.argmax(np.interp(bins, np.arange(len(spectrum)), spectrum).sum(axis=1))]
    # Most music is made at a round tempo. Take one that drifts by under 15 ms in all.
    seconds = len(onsets) / STEPS
    roundings = (round(float(best), digits) for digits in range(5))
    return next(bpm for bpm in roundings if abs(bpm / best - 1) * seconds < 0.015)


def _phase(onsets: Curve, period: float) -> float:
    """Where in the period the onsets pile up, in seconds."""
    profile = _folded(onsets, period)
    broad = _smoothed(np.tile(profile, 3), 0.02)[len(profile) : -len(profile)]
    return float(np.argmax(broad) / len(profile) * period)


def _is_steady(onsets: Curve, period: float) -> bool:
    """Whether the first and second halves, folded on the grid, have the same pronounced shape."""
    onsets = np.minimum(onsets, np.quantile(onsets, 0.98))  # two clicks do not make a beat
    first_half = np.arange(len(onsets)) < len(onsets) / 2
    early, late = _folded(onsets * first_half, period), _folded(onsets * ~first_half, period)
    shared = (early - early.mean()) @ (late - late.mean()) / len(early)
    return bool(shared > 0.05 * max(float(early.mean() * late.mean()), FAINTEST**2))


def _folded(onsets: Curve, period: float) -> Curve:
    """The mean onset at each step of a beat."""
    size = int(period * STEPS)
    places = (np.arange(len(onsets)) * size / (period * STEPS) + 0.5).astype(int) % size
    return np.bincount(places, onsets, size) / np.bincount(places, minlength=size)


def _smoothed(curve: Curve, seconds: float) -> Curve:
    window = np.hanning(int(seconds * STEPS) | 1)
    return np.convolve(curve, window / window.sum(), "same")
