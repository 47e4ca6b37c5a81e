"""The notes: D minor, turning to D major for the credits."""

import re
from collections.abc import Iterator

# Each chord's bass note, then a close voicing that moves little from its neighbours'.
CHORDS = {
    "Dm": "D2 A3 D4 F4 A4",
    "D": "D2 A3 D4 F#4 A4",
    "Bb": "Bb1 Bb3 D4 F4 Bb4",
    "F": "F2 A3 C4 F4 A4",
    "C": "C2 G3 C4 E4 G4",
    "Gm": "G1 G3 D4 G4 Bb4",
    "A": "A1 A3 C#4 E4 A4",
    "Am": "A1 A3 C4 E4 A4",
}
UNDER_HOOK = "Dm Bb F C Dm Bb Gm A "
UNDER_ANTHEM = "Bb C Am Dm Gm C Bb A "
HARMONY = (  # one chord a bar
    "Dm Dm Bb C Dm Bb Gm A "  # opening
    + 2 * UNDER_HOOK  # build
    + 2 * UNDER_HOOK  # drop
    + UNDER_ANTHEM  # breakdown
    + (UNDER_HOOK + UNDER_ANTHEM + "Bb Gm Bb C ")  # climax
    + "D D Bb C D Gm D D"  # credits
).split()

# Tunes are pitch:sixteenths, with a dash for a rest.
CALL = """
    A4:3 D5:3 E5:2 F5:6 E5:2 | F5:3 D5:3 Bb4:2 D5:6 -:2 |
    A4:3 C5:3 F5:2 A5:6 G5:2 | G5:3 E5:3 C5:2 E5:6 -:2 |
"""
ANSWER = """
    A4:3 D5:3 E5:2 F5:6 A5:2 | Bb5:3 A5:3 F5:2 D5:6 F5:2 |
    G5:3 F5:3 D5:2 Bb4:4 D5:4 | E5:6 D5:2 C#5:4 -:4 |
"""
HOOK = CALL + ANSWER
ANTHEM = """
    F5:6 Bb5:6 A5:4 | G5:6 C6:6 Bb5:4 | A5:6 E5:6 G5:4 | F5:8 D5:4 F5:4 |
    G5:6 Bb5:6 D6:4 | E6:6 D6:2 C6:4 G5:4 | D6:6 C6:2 Bb5:4 D6:4 | C#6:8 A5:4 -:4 |
"""
SUMMIT = """
    F5:3 Bb5:3 C6:2 D6:6 C6:2 | D6:3 Bb5:3 G5:2 Bb5:8 |
    F5:3 Bb5:3 C6:2 D6:8 | G5:3 C6:3 D6:2 E6:8 | D6:16 |
"""
GLIMPSE = "-:16 | A4:3 D5:3 E5:2 F5:8 | -:8 D5:8 | -:8 E5:4 G5:4 |"
FAREWELL = """
    -:16 | A4:3 D5:3 E5:2 F#5:8 | F5:3 D5:3 Bb4:2 D5:8 | G4:3 C5:3 D5:2 E5:8 |
    A4:3 D5:3 E5:2 F#5:8 | G5:6 D5:6 Bb4:4 | D5:16 |
"""

# Rhythms have a step for each sixteenth: a force from 1 to 9, or a dot for a rest.
FOUR = "9...9...9...9..."
BACKBEAT = "....9.......9..."
OFFBEAT = "..9...9...9...9."
TICKS = "53.453.453.453.5"
GALLOP = "..97..97..97..97"
ROLLING = ".697.697.697.697"
STABS = "9..7..8.9..7..8."
FILL = "..........5.7689"
ROLL = "2...2...3...3... 3.3.3.3.4.4.4.4. 4343545454546565 667777888899...."
ARPEGGIO = (0, 2, 3, 1, 2, 3, 0, 2, 3, 1, 2, 3, 0, 3, 2, 1)  # notes of the voicing


def pitch(name: str) -> int:
    """The MIDI number of a name such as C#5."""
    semitone = "C.D.EF.G.A.B".index(name[0]) + name.count("#") - name.count("b")
    return semitone + 12 * (int(name[-1]) + 1)


def chord_at(bar: float) -> list[int]:
    """The bass note, then the voicing."""
    return [pitch(name) for name in CHORDS[HARMONY[int(bar)]].split()]


def notes(tune: str, bar: float) -> Iterator[tuple[float, int, float]]:
    """The start, pitch and length of each note of a tune that starts at `bar`. Times are bars."""
    for name, steps in re.findall(r"(\S+):(\d+)", tune):
        if name != "-":
            yield bar, pitch(name), int(steps) / 16
        bar += int(steps) / 16


def hits(rhythm: str, start: float, end: float) -> Iterator[tuple[float, float]]:
    """The bar and force of each hit of a rhythm, which repeats from the bar line before `start`."""
    steps = rhythm.replace(" ", "")
    for step in range(round(16 * start), round(16 * end)):
        if (mark := steps[(step - 16 * int(start)) % len(steps)]) != ".":
            yield step / 16, int(mark) / 9
