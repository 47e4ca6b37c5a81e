"""When each instrument plays what, for the synthesiser and the MIDI file alike. Times are bars."""

from typing import NamedTuple

from studio import score
from studio.score import chord_at, hits, notes


class Note(NamedTuple):
    bar: float
    pitch: int
    length: float
    force: float = 1.0


def played(rhythm: str, *spans: tuple[float, float]) -> list[tuple[float, float]]:
    return [hit for span in spans for hit in hits(rhythm, *span)]


SECTIONS = {0: "opening", 4: "title", 8: "build", 24: "drop", 40: "breakdown", 48: "climax"}
SECTIONS |= {64: "summit", 68: "credits"}

KICKS = [
    *((bar, 0.6) for bar, _ in hits("9.......", 8, 12)),
    *((bar, 0.7) for bar, _ in hits(score.FOUR, 12, 16)),
    *((bar, 0.75) for bar, _ in hits(score.FOUR, 16, 23)),
    *hits(score.FOUR, 24, 39.75),
    *hits("6..4............", 44, 47),
    *hits(score.FOUR, 48, 68),
]
FILLS = played(score.FILL, *((bar, bar + 1) for bar in (15, 31, 39, 55, 63)))
CLAPS = played(score.BACKBEAT, (16, 22), (24, 39.5), (48, 67))
SNARES = [
    *played(score.ROLL, (20, 24), (44, 48), (64, 68)),
    *FILLS,
    *played(score.BACKBEAT, (24, 39.5), (48, 67)),
]
CLOSED_HATS = [
    *hits("..5.", 10, 24),
    *played(score.TICKS, (12, 23.75), (24, 40), (46, 47.75), (48, 68)),
]
OPEN_HATS = played(score.OFFBEAT, (24, 40), (48, 68))
IMPACTS: dict[float, float] = {4: 0.45, 8: 0.35, 24: 1, 40: 0.8, 48: 1, 56: 0.6, 64: 0.6, 68: 1}
CRASHES = IMPACTS | {16: 0.6, 32: 0.8, 56: 1, 64: 1, 65: 0.6, 66: 0.7, 67: 0.8}

BASS = [
    # The last note of every other beat jumps an octave.
    Note(bar, chord_at(bar)[0] + 12 * (bar % 0.5 == 7 / 16), length, force)
    for line, length in [
        (played(score.OFFBEAT, (8, 16)), 1 / 9),
        (played(score.GALLOP, (16, 23), (24, 39.75)) + played(score.ROLLING, (48, 68)), 1 / 16),
    ]
    for bar, force in line
]
DRONES = [Note(bar, chord_at(bar)[0], 1) for bar in (*range(4, 8), *range(40, 47), *range(68, 75))]
PADS = [(bar, (chord_at(bar)[0] + 12, *chord_at(bar)[1:])) for bar in range(75)]
STABS = played(score.STABS, (32, 39.75), (48, 68))
ARPEGGIO = [
    Note(
        bar,
        chord_at(bar)[1 + score.ARPEGGIO[round(16 * bar) % 16]]
        + 12 * (bar >= 56 or 32 <= bar < 40),
        1 / 16,
        force,
    )
    for bar, force in played("96696696", (6, 23.75), (24, 40), (42, 47.75), (48, 72))
]
LEAD = [
    Note(*note)
    for tune in [(score.HOOK * 2, 24), (score.HOOK + score.ANTHEM + score.SUMMIT, 48)]
    for note in notes(*tune)
]
BELLS = [  # each note as written, and its transposition
    (Note(*note, force), shift)
    for tune, start, shift, force in [
        (score.GLIMPSE, 0, 0, 0.5),
        (score.ANSWER, 4, 0, 0.7),
        (score.HOOK, 16, 0, 0.85),
        (score.HOOK, 32, 12, 0.5),
        (score.ANTHEM, 40, 0, 1.0),
        (score.HOOK, 48, 12, 0.55),
        (score.FAREWELL, 68, 0, 0.8),
    ]
    for note in notes(tune, start)
]
