"""The three-flashes rule of WCAG 2.3.1, for general flashes and for red ones."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from marchline.errors import MarchlineError
from marchline.images.color import LEVELS
from marchline.record.job import count_frames
from marchline.record.progress import progress
from marchline.record.small_frames import small_frames
from marchline.srgb import to_linear
from marchline.timeline import Timeline
from marchline.timeline.timing import format_time

Cells: TypeAlias = NDArray[np.float32]
Mask: TypeAlias = NDArray[np.bool_]

FPS = 60
COLUMNS, ROWS = 48, 27
CELL = 2  # pixels a side, averaged so that fine detail does not count as flicker
SWINGS = 7  # a flash is two, so this many is the least that is more than three flashes
WITHIN = FPS - 2  # frames. Exactly three a second passes, even if rounding moves one by a frame.
LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)
LINEAR = to_linear(LEVELS)


def find_flashes(timeline: Timeline, plugins: Sequence[Path] = ()) -> list[MarchlineError]:
    """One for each stretch of the demo that breaks the rule, at the shot where it starts."""
    found = []
    for first, last in flashing_stretches(_render_cells(timeline, plugins)):
        start, end = first / FPS, last / FPS
        shots = timeline.shot_at(start), timeline.shot_at(end - 1 / FPS)
        names = " to ".join(dict.fromkeys(f'"{shot.name}"' for shot in shots))
        message = (
            f"From {format_time(start)} to {format_time(end)}, in {names}, the picture flashes "
            "more than three times a second, which can cause seizures (WCAG 2.3.1). "
            "Make it slower, dimmer or smaller."
        )
        found.append(MarchlineError(message, shots[0].position))
    return found


def flashing_stretches(frames: Iterable[Cells]) -> list[tuple[int, int]]:
    """First and last frames. Each frame is linear RGB of shape (ROWS, COLUMNS, 3)."""
    stretches: list[tuple[int, int]] = []
    general, red = Swings(0.1), Swings(20 / 320)
    for frame, colours in enumerate(frames):
        luminance, total = colours @ LUMINANCE, colours.sum(axis=-1)
        general.add(frame, luminance, luminance < 0.8)
        redness = np.maximum(2 * colours[..., 0] - total, 0)
        red.add(frame, redness, colours[..., 0] > 0.8 * total)
        began = np.maximum(general.recent[0], red.recent[0])
        flashing = frame - began <= WITHIN
        if _covers_too_much(flashing):
            first = int(began[flashing].min())
            last = int(np.maximum(general.recent[-1], red.recent[-1])[flashing].max())
            if stretches and first <= stretches[-1][1]:
                first = stretches.pop()[0]
            stretches.append((first, last))
    return stretches


class Swings:
    """For each cell, the frames of its latest changes of direction, oldest first."""

    def __init__(self, least: float) -> None:
        self.recent = np.full((SWINGS, ROWS, COLUMNS), -2 * FPS)
        self._least = least
        # For a rise and for a fall: the extreme that it would start from, and if it can be next.
        self._from = np.full((2, ROWS, COLUMNS), np.inf, np.float32)
        self._from_counts = np.zeros((2, ROWS, COLUMNS), bool)
        self._awaited = np.ones((2, ROWS, COLUMNS), bool)

    def add(self, frame: int, values: Cells, counts: Mask) -> None:
        """A swing is one only if `counts` holds at either of its ends."""
        signed = np.stack([values, -values])
        swung = self._awaited & (signed - self._from >= self._least) & (counts | self._from_counts)
        cells = swung.any(axis=0)
        self.recent[:-1, cells] = self.recent[1:, cells]
        self.recent[-1, cells] = frame
        self._awaited = np.where(cells, swung[::-1], self._awaited)
        afresh = cells | (signed < self._from)
        self._from = np.where(afresh, signed, self._from)
        self._from_counts = np.where(afresh, counts, self._from_counts)


def _covers_too_much(flashing: Mask) -> bool:
    """More than a quarter of any part that is a third of the picture each way."""
    part = ROWS // 3, COLUMNS // 3
    limit = part[0] * part[1] / 4
    if flashing.sum() <= limit:
        return False
    return bool(sliding_window_view(flashing, part).sum(axis=(2, 3)).max() > limit)


def _render_cells(timeline: Timeline, plugins: Sequence[Path]) -> Iterator[Cells]:
    count = max(count_frames(timeline.duration, Fraction(FPS)), 1)
    pictures = small_frames(timeline, plugins, (COLUMNS * CELL, ROWS * CELL), count, FPS)
    with contextlib.closing(pictures), progress(0, count) as advance:
        for picture in pictures:
            yield LINEAR[picture].reshape(ROWS, CELL, COLUMNS, CELL, 3).mean(axis=(1, 3))
            advance(1)
