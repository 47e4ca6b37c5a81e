"""Synthesises the showcase's music: `python timelines/soundtrack.py [OUT.ogg]`.

The same notes go to OUT.mid. studio/arrangement.py says when each is played.

120 BPM in 4/4, so a bar is 2 s and beat 0 is at 0 s. There are 76 bars, counted from 0.

Bars    Section    What happens
 0-4    opening    Dark pads and a few bell notes. No drums.
 4-8    title      A soft HIT at 4, then the bell plays half of the hook. A short riser.
 8-16   build      Soft HIT at 8. A kick on beats 1 and 3, and on every beat from 12. The arpeggio
                   opens. Fill at the end of 15.
16-24              Crash at 16. Claps on 2 and 4, a galloping bass, the hook on the bell. From 20
                   a riser and a snare roll; no kick from 23; the last beat (23.75) is a gap.
24-40   drop       Big HIT at 24. A kick on every beat, the hook twice on the lead (its long notes
                   fall on beat 3). Fill in 31, crash at 32 and chord stabs from there. Fill in 39.
40-48   breakdown  HIT at 40, then no drums: pads, and the anthem on the bell. From 44 a heartbeat
                   kick on beat 1, a riser and a snare roll. The last beat (47.75) is a gap.
48-56   climax     Big HIT at 48. A kick on every beat, a rolling bass, the hook. Fill in 55.
56-64              HIT at 56. The anthem on the lead, highest in 61. Fill in 63.
64-68              The summit: HIT at 64, and a crash on every bar. A riser and a snare roll.
68-76   credits    Big HIT at 68, on a major chord. No drums. The bell recalls the hook; its last
                   note is at 74, and all is silent at 76.

Fills take the last beat and a half of their bar. The chord changes on bar lines.
"""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

import av
import numpy as np
from studio import arrangement as plan
from studio import instruments as play
from studio import midi, processing
from studio.processing import RATE, Sound, band, clock, decibels, equalised, gated, swept
from studio.score import chord_at

BAR = 2.0  # seconds
BARS = 76
LOUDNESS = -14.3  # LUFS; meters skip the quietest moments, and read about -14
CEILING = -2.5  # decibels, which leaves room for the encoder's overshoot
GAPS = (23.75, 47.75)  # a beat's held breath before the drop and the climax


def track(events: Iterable[tuple[float, Sound]]) -> Sound:
    """Sounds laid out at their bars."""
    result = np.zeros((2, round(BARS * BAR * RATE)), np.float32)
    for bar, sound in events:
        place = result[:, round(bar * BAR * RATE) :][:, : sound.shape[-1]]
        place += sound[..., : place.shape[-1]]
    return result


def struck(sound: Sound, *rhythms: Iterable[tuple[float, float]]) -> Sound:
    return track((bar, force * sound) for rhythm in rhythms for bar, force in rhythm)


def panned(sound: Sound, right: float) -> Sound:
    return np.asarray(sound * np.sqrt([[1 - right], [1 + right]]))


def curve(points: Mapping[int, float]) -> processing.Curve:
    """A function of seconds that passes geometrically through values given by bar."""
    bars, values = list(points), np.log(list(points.values()))
    return lambda seconds: np.exp(np.interp(seconds / BAR, bars, values)).astype(np.float32)


def fader(points: Mapping[int, float]) -> Sound:
    return curve(points)(clock(BARS * BAR))


def kicks() -> Sound:
    return struck(play.kick(), plan.KICKS)


def drums() -> Sound:
    claps, snares = struck(play.clap(), plan.CLAPS), struck(play.snare(), plan.SNARES)
    toms = track(
        (bar, force * panned(play.tom(round(86 - 44 * (bar % 1))), 3.2 * (bar % 1) - 2.5))
        for bar, force in plan.FILLS
    )
    return 1.2 * claps + 0.7 * snares + 0.7 * toms


def hats() -> Sound:
    closed = struck(panned(play.cymbal(0.018, 7000), -0.3), plan.CLOSED_HATS)
    return closed + 0.6 * struck(panned(play.cymbal(0.06, 6000), 0.25), plan.OPEN_HATS)


def bass() -> Sound:
    line = track((n.bar, n.force * play.bass(n.pitch, n.length * BAR)) for n in plan.BASS)
    line = swept(line, curve({8: 180, 16: 500, 23: 1500, 24: 5000}))
    drones = track((n.bar, play.drone(n.pitch, BAR)) for n in plan.DRONES)
    return (line + 0.3 * drones) * fader({8: 0.6, 23: 0.8, 24: 1, 69: 1, 75: 0.3})


def pads() -> Sound:
    chords = track((max(bar - 0.04, 0), play.pad(pitches, BAR)) for bar, pitches in plan.PADS)
    cutoff = {0: 300, 4: 1100, 8: 900, 16: 1300, 24: 4500, 40: 4500, 41: 1000, 44: 1400}
    cutoff |= {48: 5500, 68: 8000, 70: 2000, 76: 350}
    level = {0: 0.2, 2: 0.6, 4: 0.65, 23: 0.7, 24: 1, 40: 1, 41: 0.8, 48: 1, 68: 1.2, 75: 0.35}
    return equalised(swept(chords, curve(cutoff), 1.2), band(150, 14000)) * fader(level)


def stabs() -> Sound:
    return track((bar, force * play.stab(tuple(chord_at(bar)[1:]))) for bar, force in plan.STABS)


def arpeggio() -> Sound:
    line = track(
        (n.bar, n.force * panned(play.pluck(n.pitch), 0.5 * (-1) ** round(16 * n.bar)))
        for n in plan.ARPEGGIO
    )
    cutoff = {6: 200, 8: 700, 16: 2000, 24: 9000, 40: 9000, 42: 250, 48: 9000, 68: 12000, 72: 200}
    return swept(line, curve(cutoff), 1.5)


def lead() -> Sound:
    line = track((n.bar, play.lead(n.pitch, n.length * BAR)) for n in plan.LEAD)
    return line * fader({40: 0.95, 48: 1, 68: 1.1, 69: 0.25})


def bells() -> Sound:
    return track(
        (n.bar, n.force * panned(play.bell(n.pitch + shift), (n.pitch - 75) / 30))
        for n, shift in plan.BELLS
    )


def punctuation() -> Sound:
    """Impacts, crashes and the risers that lead to them."""
    risers = [(3, 4, 0.2), (6, 8, 0.3), (15, 16, 0.4), (20, 23.75, 1), (31, 32, 0.5)]
    risers += [(44, 47.75, 1), (55, 56, 0.6), (64, 68, 1)]
    return (
        struck(play.impact(), plan.IMPACTS.items())
        + 0.6 * struck(play.cymbal(0.7, 3000), plan.CRASHES.items())
        + 0.3 * track((bar, force * play.riser((end - bar) * BAR)) for bar, end, force in risers)
    )


def dips(events: Iterable[tuple[float, float]], seconds: float, recovery: float) -> Sound:
    """A gain that falls by each event's depth just before its bar, and comes back."""
    shape = gated(np.ones_like(clock(seconds)), 0.008, recovery)
    fall = struck(shape, ((bar - 0.004, depth) for bar, depth in events))
    return np.asarray(1 - np.minimum(fall[0], 1))


def mix() -> Sound:
    pump = dips(plan.KICKS, 0.3, recovery=0.27)
    channels = [  # the part, a bar where it is in full swing, LUFS there, pump, echo, reverb
        (kicks, 48, -18.0, 0.0, 0.0, 0.0),
        (bass, 48, -19.0, 0.6, 0.0, 0.0),
        (drums, 48, -24.0, 0.0, 0.0, 0.25),
        (hats, 48, -27.5, 0.2, 0.0, 0.1),
        (pads, 48, -21.0, 0.75, 0.0, 0.45),
        (stabs, 48, -24.0, 0.4, 0.4, 0.3),
        (arpeggio, 48, -24.5, 0.45, 0.7, 0.3),
        (lead, 48, -18.0, 0.25, 0.8, 0.35),
        (bells, 40, -23.0, 0.2, 0.7, 0.4),
        (punctuation, 47, -23.0, 0.0, 0.0, 0.3),
    ]
    dry, to_echo, to_hall = track([]), track([]), track([])
    for part, bar, level, pumping, echo, hall in channels:
        sound = part()
        four_bars = sound[:, round(bar * BAR * RATE) : round((bar + 4) * BAR * RATE)]
        sound *= decibels(level - processing.loudness(four_bars)) * (1 - pumping * (1 - pump))
        dry += sound
        to_echo += echo * sound
        to_hall += hall * sound
    echoes = processing.echoes(to_echo, 3 / 16 * BAR, feedback=0.45)
    space = echoes + processing.reverberation(to_hall + 0.4 * echoes, 3.2)
    breath = dips(((bar, 0.92) for bar in GAPS), BAR / 4 + 0.008, recovery=0.008)
    return np.asarray((dry * breath + space * (0.5 + 0.5 * pump) * np.sqrt(breath)), np.float32)


def master(sound: Sound) -> Sound:
    sound = gated(equalised(sound, band(24, 19000)), 0.3, 3.0)
    sound *= decibels(LOUDNESS - processing.loudness(sound))
    return processing.limited(sound, decibels(CEILING))


def encode(sound: Sound, path: Path) -> None:
    with av.open(path, "w", options={"fflags": "+bitexact"}) as container:
        stream = container.add_stream("libopus", RATE, layout="stereo", bit_rate=144_000)
        frame = av.AudioFrame.from_ndarray(
            np.ascontiguousarray(sound, np.float32), "fltp", "stereo"
        )
        frame.sample_rate, frame.pts = RATE, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])


if __name__ == "__main__":
    output = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_suffix(".ogg")
    midi.write(output.with_suffix(".mid"), BAR)
    encode(master(mix()), output)
