"""Random drum sounds and instrumental lines, sampled and synthesised."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, SupportsInt, TypeAlias, TypeVar

import numpy as np
import tinysoundfont
from numpy.typing import NDArray

from marchline.audio import RATE, open_music
from marchline.audio.pcm import mono

T = TypeVar("T")
Sound: TypeAlias = NDArray[Any]
Note: TypeAlias = tuple[int, int, SupportsInt, float]  # start and length in samples, key, velocity

FONTS = ("sounds/sf2/FluidR3_GM.sf2", "sounds/sf3/MuseScore_General_Lite.sf3")
KITS = (0, 1, 2, 3, 4, 8, 9, 10, 11, 12, 16, 17, 18, 24, 25, 32, 33, 34, 40)
KEYS = {  # General MIDI
    "kick": (35, 36),
    "snare": (38, 38, 38, 40, 40, 40, 37, 39),
    "hat": (42, 42, 42, 44, 46),
    "cymbal": (49, 51, 51, 53, 55, 57, 59),
    "other": (43, 45, 47, 48, 50, 54, 56, 60, 62, 63, 64, 67, 75, 76),
}
SAMPLES = {  # Sonic Pi's
    "kick": ("bd_*", "drum_bass_*", "*_kick.*"),
    "snare": ("sn_*", "drum_snare_*", "elec_*snare*"),
    "hat": ("drum_cymbal_closed*", "drum_cymbal_pedal*"),
    "cymbal": ("drum_splash_*", "drum_cymbal_hard*", "drum_cymbal_soft*"),
    "other": ("bass_*", "guit_*", "ambi_*", "elec_b*", "drum_tom_[hm]*", "tabla_[nt]*", "*robot*"),
}
SHOT = 2**15  # samples in a drum sound
CLIP = 2**18  # samples in a line
TIME = np.arange(CLIP, dtype=np.float32) / RATE

rng = np.random.default_rng(0)


def between(low: float, high: float) -> float:
    """Evenly on a logarithmic scale."""
    return float(low * (high / low) ** rng.random())


def chance(probability: float) -> bool:
    return rng.random() < probability


def pick(choices: Sequence[T]) -> T:
    return choices[int(rng.integers(len(choices)))]


def normalised(sound: Sound) -> Sound:
    return (sound / (abs(sound).max() + 1e-9)).astype(np.float32)


def decay(seconds: float, count: int = SHOT) -> Sound:
    return np.exp(np.maximum(-TIME[:count] / seconds, -20))


def filtered(sound: Sound, low: float, high: float) -> Sound:
    hertz = np.fft.rfftfreq(len(sound), 1 / RATE).astype(np.float32) + 1
    order = pick((1, 2, 4))
    gain = 1 / (1 + (low / hertz) ** order) / (1 + (hertz / high) ** order)
    return normalised(np.fft.irfft(np.fft.rfft(sound) * gain))


def noise(low: float, high: float, count: int = SHOT) -> Sound:
    return filtered(rng.standard_normal(count, np.float32), low, high)


def sweep(start: float, end: float, seconds: float) -> Sound:
    return np.sin(2 * np.pi * (end * TIME[:SHOT] + (start - end) * seconds * (1 - decay(seconds))))


@cache
def _rooms(count: int) -> list[NDArray[Any]]:
    tails = [noise(100, between(2e3, 1e4), count) * decay(t, count) for t in np.r_[0.02:0.3:12j]]
    return [np.fft.rfft(tail / np.linalg.norm(tail)) for tail in tails]


def coloured(sound: Sound, decibels: float) -> Sound:
    """Through a random equaliser, and often in a room. Echoes wrap round, so leave space."""
    octaves = np.log2(np.arange(len(sound) // 2 + 1) * RATE / len(sound) + 20)
    points = rng.normal(0, decibels, 14) + rng.normal(0, decibels) * np.linspace(-1, 1, 14)
    gain = 10 ** (np.interp(octaves, np.linspace(5, 14.3, 14), points) / 20)
    gain = gain.astype(np.float32) * (1 + chance(0.7) * between(0.1, 1) * pick(_rooms(len(sound))))
    return normalised(np.fft.irfft(np.fft.rfft(sound) * gain))


def synthetic_drum(kind: str) -> Sound:
    if kind == "kick":
        body = sweep(between(90, 600), between(38, 70), between(0.006, 0.04))
        body *= decay(between(0.03, 0.25)) * (TIME[:SHOT] * 2000).clip(0, 1)
        click = noise(between(300, 3000), between(3000, 12000)) * decay(between(0.001, 0.012))
        return np.tanh(between(0.5, 5) * body) + between(0.02, 0.8) * click
    if kind == "snare":
        rattle = noise(between(300, 2000), between(2500, 14000)) * decay(between(0.025, 0.14))
        if chance(0.35):  # a clap is a few quick bursts and a tail
            gap, count = between(0.007, 0.012), rng.integers(2, 4)
            bursts = np.exp(-(TIME[:SHOT] % gap) / 0.003) * (TIME[:SHOT] < count * gap)
            tail = decay(between(0.025, 0.1)) * (TIME[:SHOT] >= count * gap)
            return noise(between(600, 1400), between(1500, 7000)) * (bursts + tail)
        hertz = between(150, 300)
        body = sweep(hertz * between(1, 2), hertz, 0.01) + sweep(hertz * 1.7, hertz * 1.7, 1) / 3
        return rattle + between(0.15, 1.5) * body * decay(between(0.02, 0.08))
    if kind == "other":
        hertz = between(110, 1500)
        return sweep(hertz * between(1, 2), hertz, 0.05) * decay(between(0.02, 0.2))
    if kind == "cymbal":
        return noise(between(1500, 5000), 14000) * decay(between(0.35, 1))
    return noise(between(4000, 11000), between(9000, 20000)) * decay(between(0.006, 0.09))


class Library:
    """`share` is the folder, usually /usr/share, where Debian's packages put their sounds."""

    def __init__(self, share: str) -> None:
        self.synth = tinysoundfont.Synth(samplerate=RATE)
        self.fonts = [self.synth.sfload(str(Path(share, font))) for font in FONTS]
        self.samples = {
            kind: [
                mono(open_music(file).samples(0, 2 * SHOT))
                for pattern in patterns
                for file in sorted(Path(share, "sonic-pi/samples").glob(pattern))
            ]
            for kind, patterns in SAMPLES.items()
        }

    def play(self, bank: int, program: int, notes: Sequence[Note], count: int) -> Sound:
        font = pick(self.fonts)
        if not self.synth.sfpreset_name(font, bank, program):
            program = 0
        self.synth.program_select(0, font, bank, program, is_drums=bank == 128)
        events = [(start, int(key), 1 + int(126 * force)) for start, _, key, force in notes]
        events += [(start + length, int(key), 0) for start, length, key, _ in notes]
        sound, now = np.zeros(count, np.float32), 0
        for time, key, velocity in [*sorted(e for e in events if e[0] < count), (count, 0, 0)]:
            if time > now:
                block = np.frombuffer(self.synth.generate_simple(int(time - now)), np.float32)
                sound[now:time], now = mono(block.reshape(-1, 2)), time
            if velocity:
                self.synth.noteon(0, key, velocity)
            else:
                self.synth.noteoff(0, key)
        self.synth.sounds_off(0)
        self.synth.generate_simple(2048)
        return sound

    def raw_drum(self, kind: str) -> Sound:
        if chance(0.3):
            return normalised(synthetic_drum(kind))
        if chance(0.15 if kind == "hat" else 0.4):
            sound = pick(self.samples[kind])
        else:
            note = (0, 2 * SHOT, pick(KEYS[kind]), rng.uniform(0.5, 1))
            sound = self.play(128, pick(KITS), [note], 2 * SHOT)
        sound = sound[np.argmax(abs(sound) > 0.05 * abs(sound).max()) :]
        places = np.arange(SHOT) * between(0.8, 1.25)
        return normalised(np.interp(places, np.arange(len(sound)), sound, right=0))

    def drum(self, kind: str) -> Sound:
        sound = self.raw_drum(kind)
        if chance(0.3):
            sound = sound + between(0.2, 1) * self.raw_drum(kind)
        if chance(0.3):
            sound = np.tanh(between(1, 4) * sound)
        if chance(0.3) and kind != "cymbal":
            sound = sound * decay(between(0.04, 0.3))
        if chance(0.35) and kind != "kick":  # a loose hat, or a distant microphone
            sound = sound * (1 - decay(between(0.002, 0.015)))
        fade = np.linspace(3, 0, SHOT, dtype=np.float32).clip(0, 1)
        return coloured(np.pad(sound * fade, (0, SHOT)), 4)[:SHOT] * fade


def synthesiser(notes: Sequence[Note]) -> Sound:
    """A line from a subtractive or FM synthesiser."""
    shape, ratio = pick(("saw", "saw", "square", "sine", "fm")), pick((1, 2, 3.5, 7))
    attack, detune = between(0.0005, 0.015), pick((0, 0, 0.003, 0.008))
    fall, closing, bright = between(0.08, 2), between(0.03, 3), between(0.1, 1)
    free = chance(0.5)  # or the oscillator restarts with each note
    line = np.zeros(CLIP, np.float32)
    for start, length, key, force in notes:
        count = min(length, CLIP - start)
        if count <= 0:
            continue
        t, opening = TIME[:count], bright * decay(closing, count)
        for hertz in {440 * 2 ** ((int(key) - 69) / 12) * (1 + d) for d in (-detune, detune)}:
            phase = hertz * t + free * rng.random()
            phase -= np.floor(phase)
            wave = np.sin(2 * np.pi * phase)
            if shape == "fm":
                wave = np.sin(2 * np.pi * phase + 4 * opening * np.sin(6.28 * ratio * hertz * t))
            elif shape != "sine":
                wave += opening * ((1 - 2 * phase if shape == "saw" else np.sign(wave)) * 2 - wave)
            gate = np.minimum(t / attack, t[::-1] / 0.005).clip(0, 1)
            line[start : start + count] += force * wave * gate * decay(fall, count)
    return line
