"""The names of MIDI's notes: as pitches, where middle C is C4, and as General MIDI's drums."""

import re

LETTERS = ("C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B")
NOTE = re.compile(r"([a-g])([#\u266f]?)([b\u266d]?)(-1|\d)")
_PERCUSSION = """
    acoustic bass drum, bass drum 1, side stick, acoustic snare, hand clap, electric snare,
    low floor tom, closed hi-hat, high floor tom, pedal hi-hat, low tom, open hi-hat, low-mid tom,
    hi-mid tom, crash cymbal 1, high tom, ride cymbal 1, chinese cymbal, ride bell, tambourine,
    splash cymbal, cowbell, crash cymbal 2, vibraslap, ride cymbal 2, hi bongo, low bongo,
    mute hi conga, open hi conga, low conga, high timbale, low timbale, high agogo, low agogo,
    cabasa, maracas, short whistle, long whistle, short guiro, long guiro, claves, hi wood block,
    low wood block, mute cuica, open cuica, mute triangle, open triangle
"""
FAMILIES = {
    "kick": (35, 36),
    "snare": (38, 40),
    "hat": (42, 44, 46),
    "clap": (39,),
    "tom": (41, 43, 45, 47, 48, 50),
    "crash": (49, 52, 55, 57),
    "ride": (51, 53, 59),
}
DRUM_NOTES: dict[str, tuple[int, ...]] = {
    **FAMILIES,
    "bass drum": FAMILIES["kick"],
    "hi-hat": FAMILIES["hat"],
    **{name.strip(): (note,) for note, name in enumerate(_PERCUSSION.split(","), 35)},
}


def note_name(number: float) -> str:
    octave, semitone = divmod(int(number), 12)
    return f"{LETTERS[semitone]}{octave - 1}"


def note_number(text: str) -> int | None:
    """From "36", "C2", "c#2" or "Db2"."""
    text = text.strip().lower()
    if re.fullmatch(r"[0-9]{1,3}", text):
        return int(text)
    if not (match := NOTE.fullmatch(text)):
        return None
    letter, sharp, flat, octave = match.groups()
    return LETTERS.index(letter.upper()) + len(sharp) - len(flat) + 12 * (int(octave) + 1)
