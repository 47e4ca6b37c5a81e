"""The lanes that show the music: bars and markers, the waveform, and the notes of each part."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from slimgui import imgui

from marchline.edit.sound import PEAKS_A_SECOND
from marchline.edit.ui import theme
from marchline.edit.ui.lane import Handle, Lane, Pointer
from marchline.edit.ui.theme import Box
from marchline.part import Part

QUIETEST = 0.1  # the waveform fills its lane, unless it stays under this
PART_HEIGHT, MOST_PARTS = 17, 12


class Ruler(Lane):
    def height(self) -> float:
        return 20

    def draw(self) -> None:
        box, tempo = self.box, self.session.timeline.tempo
        for seconds, text in self.axis.ticks():
            x = round(self.axis.x(seconds))
            theme.fill(
                Box(x, box.top + 4 if text else box.bottom - 4, x + 1, box.bottom), theme.HOVERED
            )
            if text:
                color = theme.FAINT if ":" in text else theme.DIM
                imgui.get_window_draw_list().add_text((x + 5, box.top + 2), color, text)
        first, last = self.axis.view
        markers = tempo.markers.items() if tempo else ()
        places = sorted(
            {round(self.axis.x(t)): name for name, t in markers if first <= t <= last}.items()
        )
        for (x, name), (following, _) in zip(places, [*places[1:], (box.right, "")], strict=False):
            theme.caption(
                Box(x, box.top + 2, following, box.bottom), name, theme.MARKER, theme.PANEL
            )
            theme.fill(
                Box(x, box.top, x + 1, imgui.get_item_rect_max()[1]), theme.faded(theme.MARKER, 0.4)
            )


class WaveLane(Lane):
    def height(self) -> float:
        return 28 * (self.session.project.sound.peaks is not None)

    def draw(self) -> None:
        peaks, box = self.session.project.sound.peaks, self.box
        assert peaks is not None
        edges = (
            np.linspace(*self.axis.view, int(self.axis.width) // 2 + 1) * PEAKS_A_SECOND
        ).astype(int)
        if len(edges := edges[edges < len(peaks)]) < 2:
            return
        seen = peaks[: edges[-1] + 1]
        swing = np.maximum.reduceat(seen[:, 0], edges)[:-1]
        power = np.add.reduceat(seen[:, 1], edges)[:-1] / np.maximum(np.diff(edges), 1)
        draw, middle = imgui.get_window_draw_list(), round(box.middle[1])
        gain = (box.height / 2 - 2) / max(float(swing.max()), QUIETEST)
        for heights, color in (swing, theme.HOVERED), (np.sqrt(power), theme.FAINT):
            for column, height in enumerate((heights * gain + 0.5).tolist()):
                x = self.axis.left + 2 * column
                draw.add_rect_filled((x, middle - height), (x + 2, middle + height), color)


class PartsLane(Lane):
    """A row for each part that the timeline uses. Its name is a button, to snap to its notes."""

    def height(self) -> float:
        return PART_HEIGHT * len(self._parts())

    def draw(self) -> None:
        for name, part, row in self._rows():
            color = theme.GOOD if name == self.session.snap.part else theme.NOTE
            self._draw_notes(part, row, color)
            top = round(row.middle[1] - imgui.get_font_size() / 2)
            theme.caption(
                row._replace(top=top, bottom=self.box.bottom + 9),
                name,
                theme.TEXT if color == theme.NOTE else color,
                theme.CARD,
            )

    def handle(self, pointer: Pointer) -> Handle:
        session = self.session
        name = next((name for name, _, row in self._rows() if pointer.y < row.bottom), "")
        if pointer.x > self.box.left + imgui.calc_text_size(name)[0] + 8:
            return super().handle(pointer)

        def toggle() -> None:
            chosen = None if session.snap.part == name else name
            session.snap = replace(session.snap, is_on=True, part=chosen)

        return Handle(f"Click to snap to the notes of {name}, or to stop.", click=toggle)

    def _parts(self) -> dict[str, Part]:
        """Without second names for the same notes."""
        used = self.session.timeline.parts.used
        names = {id(part): name for name, part in reversed(used.items())}
        return {name: used[name] for name in sorted(names.values())[:MOST_PARTS]}

    def _rows(self) -> list[tuple[str, Part, Box]]:
        parts, box = self._parts(), self.box
        edges = np.linspace(box.top, box.bottom, len(parts) + 1).round().tolist()
        rows = (box._replace(top=top, bottom=bottom) for top, bottom in pairwise(edges))
        return [(*entry, row) for entry, row in zip(parts.items(), rows, strict=True)]

    def _draw_notes(self, part: Part, row: Box, color: int) -> None:
        """A melody as a piano roll, and a drum as ticks as tall as they are loud."""
        first, last = self.axis.view
        seen = part.notes[
            max(part.onsets.searchsorted(first) - 8, 0) : part.onsets.searchsorted(last)
        ]
        if not len(seen):
            return
        onsets, lengths, pitches, velocities = seen.T
        low, high = part.pitches.min(), part.pitches.max()
        lefts = np.floor(np.maximum((onsets - first) / self.axis.per_point, -1))
        if high > low:
            rights = np.minimum((onsets + lengths - first) / self.axis.per_point - 1, row.width)
            rights = np.where(rights < -1, -1, np.maximum(rights, lefts + 1))
            tops = np.round(1 + (high - pitches) / (high - low) * (row.height - 5))
            bottoms = tops + 3
        else:
            rights = lefts + 1 + (len(seen) * 6 < row.width)
            bottoms = np.full(len(seen), row.height - 1)
            tops = np.round(bottoms - 2 - velocities * (row.height - 4))
        # Zoomed out, many notes fall on the same pixels.
        shown = np.unique(lefts * 64 + tops, return_index=True)[1]
        shown = shown[:: 1 + len(shown) // int(row.width)]
        boxes = (
            np.column_stack([lefts, tops, rights, bottoms])[shown] + (self.axis.left, row.top) * 2
        )
        draw = imgui.get_window_draw_list()
        for left, top, right, bottom in boxes.tolist():
            draw.add_rect_filled((left, top), (right, bottom), color)
