"""What is to be recorded: which moments, how finely, and in which pieces."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

from marchline.errors import MarchlineError
from marchline.record.formats import Encoding
from marchline.render.renderer import MAX_SAMPLES
from marchline.timeline import Timeline
from marchline.timeline.timing import INSTANT

MIN_RATE, MAX_RATE = Fraction(1, 100), 1000


@dataclass(frozen=True)
class Job:
    timeline: Timeline
    encoding: Encoding
    size: tuple[int, int]
    fps: Fraction
    start: float
    end: float  # exclusive
    samples: int
    shutter: float  # degrees: 360 keeps it open for the whole of a frame
    compute: bool | None = None  # whether to march in compute shaders; None times both kinds

    def __post_init__(self) -> None:
        self.encoding.check(self.size, self.fps)
        if not 1 <= self.samples <= MAX_SAMPLES:
            raise MarchlineError(f"Samples must be from 1 to {MAX_SAMPLES}, not {self.samples}.")
        if not 0 <= self.shutter <= 360:
            raise MarchlineError("--shutter is an angle from 0 (no motion blur) to 360.")

    @property
    def count(self) -> int:
        return count_frames(self.end - self.start, self.fps)

    @property
    def shutter_time(self) -> float:
        """Seconds. A single sample cannot blur: it could only make the motion jitter."""
        return self.shutter / 360 / float(self.fps) if self.samples > 1 else 0.0

    @property
    def pieces(self) -> list[range]:
        length = math.ceil(self.encoding.piece_seconds * self.fps)
        frames = range(self.count)
        return [frames[first : first + length] for first in frames[::length]]

    def seconds_at(self, frame: int) -> float:
        return self.start + float(frame / self.fps)


def count_frames(seconds: float, fps: Fraction) -> int:
    """How many frames begin within so many seconds."""
    return math.ceil((seconds - INSTANT) * fps)


def parse_rate(text: str) -> Fraction:
    """60, 12.5 or 30000/1001. The NTSC rates' short names, such as 29.97, mean the exact ones."""
    match = re.fullmatch(r"\s*(\d{1,6}(?:\.\d*)?|\.\d+)(?:/([1-9]\d{0,5}))?\s*", text[:40])
    rate = Fraction(match[1]) / int(match[2] or 1) if match else Fraction(0)
    if not MIN_RATE <= rate <= MAX_RATE:
        raise MarchlineError(
            f'"{text}" is not a frame rate. Write one up to {MAX_RATE}, as in 60 or 29.97.'
        )
    ntsc = (Fraction(1000 * whole, 1001) for whole in (15, 24, 30, 48, 60, 120, 240))
    return next(
        (exact for exact in ntsc if abs(rate - exact) < 0.005), rate.limit_denominator(1001)
    )
