"""A picture of the parts: a piano roll for each, under the bars, the shots and the waveform."""

import colorsys
import itertools
import math
from collections.abc import Mapping

import numpy as np
import pygame

from marchline.audio import RATE, Music
from marchline.audio.note_names import note_name
from marchline.part import Numbers, Part
from marchline.record.pictures import FAINT_INK, INK, PAPER, label, label_font
from marchline.timeline import Timeline
from marchline.timeline.timing import format_time

WIDTH, MARGIN = 1920, 190  # pixels: the whole, and the column of names
ROW, WAVEFORM, ROLL = 26, 110, 72  # heights: a line of text or one drum, the waveform, a melody
MAX_LANES = 200
TICKS_APART = 64  # pixels, at least
LANE, GRID, WAVE, MARKER = (31, 31, 37), (54, 54, 64), (110, 130, 170), (255, 200, 90)


def chart(
    timeline: Timeline, parts: Mapping[str, Part], first: float, last: float
) -> pygame.Surface:
    lanes = list(parts.items())[:MAX_LANES]
    heights = [ROLL if len(np.unique(part.pitches)) > 1 else ROW for _, part in lanes]
    top = 3 * ROW + WAVEFORM * bool(timeline.music)
    canvas = _Canvas(top + sum(heights), first, last)
    tops = np.cumsum([top, *heights]).tolist()
    for lane_top, height in zip(tops, heights, strict=False):
        canvas.surface.fill(LANE, (MARGIN, lane_top + 1, WIDTH, height - 2))
    canvas.draw_ruler(timeline)
    if timeline.music:
        canvas.draw_waveform(timeline.music, 3 * ROW)
    for index, ((name, part), height) in enumerate(zip(lanes, heights, strict=True)):
        canvas.draw_notes(name, part, tops[index], height, hue=0.55 + 0.382 * index)
    shots = {shot.name: shot.start for shot in timeline.shots if shot.end > first}
    canvas.draw_names("shots", {name: max(at, first) for name, at in shots.items()}, ROW, INK)
    canvas.draw_names("markers", timeline.tempo.markers if timeline.tempo else {}, 2 * ROW, MARKER)
    return canvas.surface


class _Canvas:
    def __init__(self, height: int, first: float, last: float) -> None:
        self.surface = pygame.Surface((WIDTH, height), depth=24)
        self.surface.fill(PAPER)
        self._first, self._last, self._font = first, last, label_font(20)

    def draw_ruler(self, timeline: Timeline) -> None:
        """Bars, counted from 0 as timelines do, or seconds where there is no tempo."""
        tempo, ends = timeline.tempo, (self._first, self._last)
        low, high = (tempo.bar_of(tempo.beat_at(end)) if tempo else end for end in ends)
        step = 2.0 ** max(math.ceil(math.log2((high - low) * TICKS_APART / (WIDTH - MARGIN))), -2)
        self._write("bars" if tempo else "time", FAINT_INK, 8, 0, MARGIN)
        for tick in range(math.ceil(low / step - 1e-9), math.ceil(high / step)):
            count = tick * step
            x = int(self._x(tempo.seconds_at(tempo.beat_of(count)) if tempo else count))
            self.surface.fill(GRID, (x, 0, 1, self.surface.height))
            self._write(f"{count:g}" if tempo else format_time(count), FAINT_INK, x + 4, 0, WIDTH)

    def draw_names(
        self, title: str, times: Mapping[str, float], top: int, ink: tuple[int, int, int]
    ) -> None:
        self._write(title, FAINT_INK, 8, top, MARGIN)
        seen = {
            name: int(self._x(at)) for name, at in times.items() if self._first <= at < self._last
        }
        for (name, x), following in zip(seen.items(), [*seen.values(), WIDTH][1:], strict=True):
            self.surface.fill(ink, (x, top + 2, 1, ROW - 4))
            self._write(name, ink, x + 4, top, following - 2)

    def draw_waveform(self, music: Music, top: int) -> None:
        self._write(music.path.name, FAINT_INK, 8, top + (WAVEFORM - ROW) // 2, MARGIN - 8)
        edges = np.linspace(self._first, self._last, WIDTH - MARGIN + 1) * RATE
        edges = np.minimum(edges, music.duration * RATE).astype(int).tolist()
        for x, (start, end) in enumerate(itertools.pairwise(edges), MARGIN):
            reach = round(np.abs(music.samples(start, max(end - start, 1))).max() * WAVEFORM / 2)
            self.surface.fill(WAVE, (x, top + WAVEFORM // 2 - reach, 1, 2 * reach + 1))

    def draw_notes(self, name: str, part: Part, top: int, height: int, hue: float) -> None:
        color = 255 * np.array(colorsys.hsv_to_rgb(hue % 1, 0.55, 1))
        self._write(name, INK, 8, top, MARGIN - 8)
        if not len(part.notes):
            return
        low, high = part.pitches.min(), part.pitches.max()
        if high > low:
            self._write(f"{note_name(low)} to {note_name(high)}", FAINT_INK, 8, top + 20, MARGIN)
        thickness = max((height - 8) / (high - low + 1), 2)
        seen = (part.onsets + part.lengths >= self._first) & (part.onsets < self._last)
        onsets, lengths, pitches, velocities = part.notes[seen].T
        left = self._x(onsets)
        y = top + 4 + (high - pitches) / max(high - low, 1) * (height - 8 - thickness)
        width = np.maximum(self._x(onsets + lengths) - left - 1, 1)
        boxes = np.column_stack([left, y, width, np.full_like(y, thickness)]).astype(int)
        inks = (color * (0.35 + 0.65 * velocities[:, None])).astype(int)
        for ink, box in zip(inks.tolist(), boxes.tolist(), strict=True):
            self.surface.fill(ink, box)

    def _x(self, seconds: Numbers) -> Numbers:
        return np.interp(seconds, (self._first, self._last), (MARGIN, WIDTH))

    def _write(self, text: str, ink: tuple[int, int, int], x: int, top: int, limit: int) -> None:
        if limit - x > 8:
            words = label(self._font, text[:100], ink)
            self.surface.blit(words, (x, top + (ROW - words.height) // 2), (0, 0, limit - x, ROW))
