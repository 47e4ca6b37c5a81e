"""Each instrument gives one note or hit. Pitches are MIDI numbers, and lengths are seconds.

Tones are sums of harmonics that stop below the limit of hearing, so nothing aliases.
"""

from functools import cache

import numpy as np

from studio.processing import RATE, Sound, band, clock, equalised, gated, low_pass, noise, swept

HIGHEST = 18000  # hertz
TAU = 2 * np.pi


def hertz(pitch: float) -> float:
    return float(440 * 2 ** ((pitch - 69) / 12))


def turns(frequency: Sound) -> Sound:
    """The phase of an oscillator whose frequency moves."""
    return np.cumsum(frequency / RATE)


def saw(frequency: Sound, phase: float) -> Sound:
    """Read from a table that holds only the harmonics that fit."""
    size = 8192
    harmonics = np.arange(1, int(HIGHEST / frequency.max()) + 1)
    table = np.fft.irfft(np.append(0, 0.5j * size / harmonics), size)
    place = (turns(frequency) + phase) % 1 * size
    return np.asarray(np.interp(place, np.arange(size + 1), np.append(table, table[0])))


def ensemble(frequency: Sound, cents: float, seed: int) -> Sound:
    """One saw in the middle, and three detuned ones in each ear."""
    chance = np.random.default_rng(seed)
    ears = [
        sum(saw(frequency * 2 ** (cents * part / 1200), chance.random()) for part in parts)
        for parts in ((-1.0, 0.29, 0.71), (0.97, -0.33, -0.62))
    ]
    return np.asarray(0.2 * np.array(ears) + 0.4 * saw(frequency, chance.random()))


def filtered_saw(pitch: int, cutoff: Sound, resonance: float, evens: float) -> Sound:
    """A saw under a fast-moving filter. Without its even harmonics it is a square."""
    base, t = hertz(pitch), clock(len(cutoff) / RATE)
    harmonics = np.arange(1, int(HIGHEST / base) + 1)[:, np.newaxis]
    levels = np.where(harmonics % 2, 1, evens) / harmonics
    levels = levels * low_pass(harmonics * base, cutoff, resonance)
    return np.asarray(np.sum(levels * np.sin(TAU * harmonics * base * t), axis=0))


@cache
def pad(voicing: tuple[int, ...], seconds: float) -> Sound:
    t = clock(seconds + 0.5)
    voices = [ensemble(np.full_like(t, hertz(pitch)), 13, pitch) for pitch in voicing]
    return gated(np.sum(voices, axis=0), 0.2, 0.6)


@cache
def stab(voicing: tuple[int, ...]) -> Sound:
    t = clock(0.3)
    voices = [ensemble(np.full_like(t, hertz(pitch)), 22, pitch) for pitch in voicing]
    chord = swept(np.sum(voices, axis=0), lambda t: 900 + 9000 * np.exp(-t / 0.08))
    return gated(chord * np.exp(-t / 0.2), 0.003, 0.08)


@cache
def lead(pitch: int, seconds: float) -> Sound:
    """It scoops up to the note, and the vibrato comes in late."""
    t = clock(seconds + 0.04)
    bend = -0.4 * np.exp(-t / 0.02) + 0.16 * np.clip(3 * t - 0.7, 0, 1) * np.sin(TAU * 5.5 * t)
    frequency = hertz(pitch) * 2 ** (bend / 12)
    tone = ensemble(frequency, 16, pitch) + 0.25 * saw(frequency / 2, 0)
    tone = swept(tone, lambda t: 3800 + 5000 * np.exp(-t / 0.15))
    return gated(tone * (0.7 + 0.3 * np.exp(-t / 0.12)), 0.006, 0.07)


@cache
def bell(pitch: int) -> Sound:
    """Two sines, one modulating the other less and less."""
    t = clock(3.0)
    phase = TAU * hertz(pitch) * t
    body = np.sin(phase + 1.3 * np.exp(-t / 0.35) * np.sin(2 * phase)) * np.exp(-t / 0.45)
    tine = 0.12 * np.sin(7 * phase) * np.exp(-t / 0.06)
    return gated(body + tine, 0.003, 0.5)


@cache
def pluck(pitch: int) -> Sound:
    t = clock(0.3)
    tone = filtered_saw(pitch, 900 + 8000 * np.exp(-t / 0.05), resonance=1.4, evens=0.35)
    return gated(tone * np.exp(-t / 0.08), 0.002, 0.08)


@cache
def bass(pitch: int, seconds: float) -> Sound:
    t = clock(seconds)
    tone = filtered_saw(pitch, 320 + 2200 * np.exp(-t / 0.045), resonance=1.8, evens=1)
    return gated(tone + 0.3 * np.sin(TAU * hertz(pitch) * t), 0.004, 0.02)


@cache
def drone(pitch: int, seconds: float) -> Sound:
    t = clock(seconds + 0.1)
    phase = TAU * hertz(pitch) * t
    return gated(np.sin(phase) + 0.35 * np.sin(2 * phase) + 0.12 * np.sin(3 * phase), 0.1, 0.2)


@cache
def kick() -> Sound:
    t = clock(0.3)
    frequency = 50 + 130 * np.exp(-t / 0.028) + 500 * np.exp(-t / 0.004)
    body = np.sin(TAU * turns(frequency)) * np.exp(-((t / 0.15) ** 1.5))
    beater = equalised(noise(0.3, seed=2)[0], band(1500, 6000)) * np.exp(-t / 0.006)
    return gated(np.tanh(1.6 * body) + 0.35 * beater, 0.0008, 0.08)


@cache
def snare() -> Sound:
    t = clock(0.35)
    skin = np.sin(TAU * turns(185 + 90 * np.exp(-t / 0.012))) * np.exp(-t / 0.045)
    wires = _narrow(equalised(noise(0.35, seed=3), band(1100, 8000))) * np.exp(-t / 0.065)
    return gated(0.8 * skin + wires, 0.001, 0.08)


@cache
def clap() -> Sound:
    """Three hands just apart, then the room."""
    t = clock(0.4)
    level = np.where(t < 0.022, np.exp(-(t % 0.011) / 0.004), np.exp(-(t - 0.022) / 0.06))
    return gated(_narrow(equalised(noise(0.4, seed=4) * level, band(850, 3800))), 0.001, 0.1)


@cache
def tom(pitch: int) -> Sound:
    t = clock(0.4)
    skin = np.sin(TAU * turns(hertz(pitch) * (1 + 0.7 * np.exp(-t / 0.03))))
    return gated(np.tanh(1.5 * skin * np.exp(-t / 0.09)), 0.001, 0.1)


@cache
def cymbal(decay: float, lowest: float) -> Sound:
    """Noise and a cluster of unrelated partials: a hi-hat when short, a crash when long."""
    t = clock(6 * decay)
    partials = np.random.default_rng(5).uniform(lowest, 13000, (2, 24, 1))
    metal = 0.12 * np.sin(TAU * partials * (t + 1)).sum(axis=1)
    wash = equalised(noise(6 * decay, seed=6) + metal, band(lowest, 12000))
    return gated(_narrow(wash) * np.exp(-t / decay), 0.001, decay)


@cache
def impact() -> Sound:
    t = clock(4.0)
    boom = np.sin(TAU * turns(hertz(26) + 70 * np.exp(-t / 0.12))) * np.exp(-t / 0.55)
    blast = swept(noise(4.0, seed=7), lambda t: 150 + 5000 * np.exp(-t / 0.25))
    return gated(boom + 0.5 * blast * np.exp(-t / 0.7), 0.002, 1.0)


@cache
def riser(seconds: float) -> Sound:
    """Wind, and a tone that climbs two octaves."""
    rise = clock(seconds) / seconds
    wind = swept(noise(seconds, seed=8), lambda t: 400 * 25 ** (t / seconds), resonance=2.5)
    tone = ensemble(hertz(57) * 4 ** (rise**2), 35, seed=9)
    return gated(equalised(wind + 0.35 * tone, band(350, 11000)) * rise**2, 0.1, 0.03)


def _narrow(sound: Sound) -> Sound:
    return np.asarray(0.6 * sound + 0.4 * sound[::-1])
