"""Short random pieces of music, with the time of every drum hit."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from marchline.audio import RATE
from marchline.audio.drums import DRUMS
from sounds import (
    CLIP,
    TIME,
    Library,
    Sound,
    between,
    chance,
    coloured,
    decay,
    filtered,
    noise,
    pick,
    rng,
    synthesiser,
)

Hit: TypeAlias = tuple[int, float]  # its first sample, and its velocity
Times: TypeAlias = NDArray[np.float64]  # seconds

GUITARS = (24, 25, 25, 26, 27, 27, 28, 29, 30)  # General MIDI programs
VOICES = (52, 53, 54, 85, 65, 40)
ROLES = {"bass": 4, "chords": 2, "lead": 2}  # lines for a band to choose from
BEAT, BACKBEAT, EIGHTHS = [1, 0, 0, 0], [0, 0, 0, 0, 1, 0, 0, 0], [1, 0]
RHYTHMS: dict[str, Sequence[Sequence[float]]] = {  # the chance of a hit on each sixteenth
    "kick": (BEAT, BEAT, [1, 0, 0.3, 0.2, 0, 0, 0.4, 0.1], [1, 0, 0, 0, 0, 0, 0, 0], [0.7, 0.2]),
    "snare": (BACKBEAT, BACKBEAT, [0, 0.1, 0.1, 0.1, 1, 0.1, 0.1, 0.2], [0, 0, 1, 0], [0.6, 0.4]),
    "hat": (EIGHTHS, EIGHTHS, EIGHTHS, [1], [0, 0, 1, 0], BEAT, [0.8, 0.5]),
    "cymbal": (BEAT, EIGHTHS, [0.4, 0, 0, 0, 0, 0, 0, 0]),
    "other": ([0.15], [0.4, 0.1]),
    "line": (BEAT, EIGHTHS, [1], [0, 0, 1, 0], [0.3], [0, 1, 1, 1], [0.7, 0.3], [0.5, 0], BACKBEAT),
}


def loudness(sound: Sound) -> float:
    """The root mean square of the louder moments."""
    return float(np.sqrt(np.quantile(np.square(sound).reshape(16, -1).mean(axis=1), 0.8))) + 1e-6


def levelled(sound: Sound, low: float, high: float) -> Sound:
    return sound * (10 ** (rng.uniform(low, high) / 20) / max(loudness(sound), sound.std()))


class Band:
    """Players who share a tempo, so that notes fall on drum hits as they do in real music."""

    def __init__(self, library: Library) -> None:
        self.library, self.step = library, 15 * RATE / between(70, 190)
        count = int(CLIP / self.step) + 1
        swing = chance(0.2) * rng.uniform(0.2, 0.66) * np.resize([0, 0.5, 1, 0.5], count)
        self.grid = (np.arange(count) + swing + 2 * rng.random()) * self.step
        self.looseness = pick((0, 0.003, 0.008)) * RATE

    def rhythm(self, kind: str, looseness: float = 1) -> list[Hit]:
        chances = np.resize(pick(RHYTHMS[kind]), len(self.grid))
        struck = rng.random(len(chances)) < chances
        starts = self.grid + rng.normal(0, looseness * self.looseness, len(chances))
        forces = np.exp(-rng.random(len(chances)) * pick((0, 0.4, 1.0)))
        forces *= np.where(chances < 0.25, between(0.25, 1), 1)
        forces *= np.resize([1, 1, between(0.4, 1), 1] if kind == "hat" else 1, len(chances))
        struck &= (starts >= 0) & (starts < CLIP - 2000)
        return list(zip(starts[struck].astype(int), forces[struck].tolist(), strict=True))

    def drum(self, kind: str) -> tuple[Sound, Times]:
        """A drum's track, and its hits in seconds."""
        sounds = [self.library.drum(kind)]
        if chance(0.5):
            sounds.append(coloured(sounds[0], 2) if kind != "hat" else self.library.drum(kind))
        track, hits, chokes = np.zeros(CLIP, np.float32), self.rhythm(kind), chance(0.5)
        for start, force in hits:
            sound = pick(sounds)[: CLIP - start]
            if chokes and kind == "hat":
                track[start:] = 0
            track[start : start + len(sound)] += force * sound
        return track, np.array([start / RATE for start, _ in hits])

    def line(self, role: str) -> Sound:
        low, high = {"bass": (24, 46), "chords": (40, 64), "lead": (52, 84)}[role]
        root, hits = rng.integers(low, high), self.rhythm("line", 1.5)
        if role != "bass" and chance(0.3):
            hits = hits[:: pick((2, 4, 8))]
        strum, legato = pick((0, 0, 150, 400)), pick((0.3, 0.5, 0.7, 0.95, 0.99))
        chord = pick(((0, 7, 12), (0, 7, 12, 16, 19), (12, 15, 19))) if role == "chords" else (0,)
        notes, key = [], root
        ends = [*(start for start, _ in hits[1:]), CLIP]
        for (start, force), end in zip(hits, ends, strict=False):
            key = root + pick((-2, 0, 3, 5, 7, 12)) if chance(0.5) else key
            length = max(int((end - start) * legato), 500)
            notes += [(start + strum * i, length, key + k, force**0.5) for i, k in enumerate(chord)]
        if chance(0.55 if role == "bass" else 0.35):
            cutoff = between(3, 60) * 440 * 2 ** ((root - 69) / 12)
            sound = filtered(synthesiser(notes), 15, cutoff)
            if chance(0.6):
                return sound
        else:
            usual = {"bass": range(32, 40), "chords": GUITARS, "lead": VOICES}[role]
            program = pick(usual) if role == "bass" or chance(0.55) else rng.integers(112)
            sound = self.library.play(0, int(program), notes, CLIP)
        if chance(0.3):
            sound = np.tanh(sound / (abs(sound).max() + 1e-9) * between(2, 30))
        if role == "lead" and chance(0.5):
            sound = levelled(sound, 0, 0) + self.consonants(hits)
        return coloured(sound, 4)

    def consonants(self, hits: list[Hit]) -> Sound:
        """A singer's s and t, which swell where a hat is struck."""
        track = np.zeros(CLIP, np.float32)
        for start, _ in hits[:: pick((2, 3))]:
            count = min(int(between(0.05, 0.18) * RATE), start)
            hiss = noise(between(2500, 7000), between(6000, 12000), 2**14)[:count]
            track[start - count : start] += between(0.3, 4) * hiss * np.hanning(count)
        return track


def mixes(library: Library, count: int) -> Iterator[tuple[Sound, list[Times]]]:
    """Different mixes of one band: the sound, and the hits of each of DRUMS."""
    band = Band(library)
    drums = {kind: [band.drum(kind) for _ in range(3)] for kind in DRUMS}
    drums |= {kind: [band.drum(kind)] for kind in ("cymbal", "other")}
    lines = {role: [band.line(role) for _ in range(choices)] for role, choices in ROLES.items()}
    wash = noise(between(30, 5000), between(3000, 20000), CLIP)
    wash *= abs(np.sin(TIME * between(0.2, 1.5) + 3 * rng.random())) ** pick((0, 1, 2))
    players = {  # the chance that each plays, and its range of decibels
        "kick": (0.78, -10, 3),
        "snare": (0.8, -13, 0),
        "hat": (0.75, -30, -10),
        "cymbal": (0.25, -25, -10),
        "other": (0.2, -18, -4),
    }
    for _ in range(count):
        kit, hits, drumless = np.zeros(CLIP, np.float32), {}, chance(0.15)
        for kind, (often, low, high) in players.items():
            if chance(often) and not drumless:
                track, hits[kind] = pick(drums[kind])
                kit += levelled(track, low, high)
        rest = levelled(wash, -30, -5) if chance(0.12) else levelled(wash, -100, -45)
        density = pick((0.2, 0.5, 0.8) if drumless else (0.3, 0.8, 0.8, 0.9))
        for role in ("bass", "chords", "chords", "lead"):
            if chance(0.8 if role == "bass" else density):
                rest += levelled(pick(lines[role]), -9, 5 if role == "bass" else 2)
        if chance(0.2):  # side-chain compression
            dip = 1 - rng.uniform(0.4, 0.9) * decay(between(0.05, 0.15))
            for start in (np.array(hits.get("kick", ())) * RATE).astype(int):
                rest[start : start + len(dip)] *= dip[: CLIP - start]
        mix = levelled(kit + rest * 10 ** rng.uniform(-0.4, 0.25), -22, -10)
        spectrum = np.fft.rfft(np.tanh(mix) if chance(0.5) else mix)
        if chance(0.12):  # a low sample rate, or a thrifty encoder
            spectrum[int(between(9500, 16000) * CLIP / RATE) :] = 0
        stretch = pick((27, 30, 32, 36)) / 32  # every sound is new at another speed
        mix = np.fft.irfft(spectrum, int(CLIP * stretch))
        yield mix, [stretch * hits.get(kind, np.empty(0)) for kind in DRUMS]
