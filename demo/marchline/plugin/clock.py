"""The time and the music, as a plugin's `animate` is given them."""

from dataclasses import dataclass

from marchline.part import PartFunctions


@dataclass(frozen=True, slots=True)
class Clock(PartFunctions):
    """One moment of one shot. Expressions and the GLSL library use the same names."""

    t: float = 0.0  # seconds into the shot
    time: float = 0.0  # seconds into the demo
    beat: float = 0.0  # beats into the demo; 0 without a tempo
    progress: float = 0.0  # through the shot, from 0 to 1
    level: float = 0.0
    bass: float = 0.0
    mid: float = 0.0
    treble: float = 0.0
    level_sum: float = 0.0
    bass_sum: float = 0.0
    mid_sum: float = 0.0
    treble_sum: float = 0.0
