"""Lines of text as glyphs in their places, in the font's units and with y upwards."""

import functools
import itertools
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import bidi
import uharfbuzz as hb

from marchline.text.font import Font, Glyph

CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b\x1f\x7f\ud800-\udfff]")
LEVEL = re.compile(r"Level\(\s*(\d+)")
INDENTS = {"left": 0.0, "center": 0.5, "right": 1.0}


@dataclass(frozen=True)
class Layout:
    """The text's box has its top left corner at the origin."""

    text: str  # as tidied, which is what a glyph's `letter` counts in
    width: float
    lines: int
    words: list[list[Glyph]]  # those of each line from left to right
    missing: str  # the letters that the font lacks

    def line_of(self, glyph: Glyph) -> int:
        return self.text.count("\n", 0, glyph.letter)


class Run(NamedTuple):
    """Letters of one word that share a direction and a script, or the spaces between words."""

    start: int
    end: int
    level: int  # of embedding; odd ones read from right to left
    script: str | None
    is_space: bool


def lay_out(text: str, font: Font, align: str = "center") -> Layout:
    lines = CONTROLS.sub("", unicodedata.normalize("NFC", text)).expandtabs(4).splitlines()
    text = "\n".join(lines)
    starts = itertools.accumulate((len(line) + 1 for line in lines), initial=0)
    rows = [_set_line(line, font, start) for line, start in zip(lines, starts, strict=False)]
    widest = max((width for _, width in rows), default=0.0)
    words = []
    for row, (line, width) in enumerate(rows):
        x, y = INDENTS[align] * (widest - width), -font.ascent - row * font.line_height
        words += [_moved(word, x, y) for word in line]
    lacking = {text[glyph.letter] for word in words for glyph in word if not glyph.id}
    return Layout(text, widest, len(lines), words, "".join(sorted(lacking)))


def _moved(glyphs: list[Glyph], x: float, y: float) -> list[Glyph]:
    return [Glyph(glyph.id, glyph.x + x, glyph.y + y, glyph.letter) for glyph in glyphs]


def _set_line(line: str, font: Font, start: int) -> tuple[list[list[Glyph]], float]:
    """Its words, and its width. A word takes the room of its ink, where that overhangs."""
    words, pen = [], 0.0
    for is_space, runs in itertools.groupby(_visual_order(_runs(line)), lambda run: run.is_space):
        word, advance = [], 0
        for run in runs:
            for info, place in _shape(line, run, font):
                x, letter = advance + place.x_offset, start + run.start + info.cluster
                word.append(Glyph(info.codepoint, x, place.y_offset, letter))
                advance += place.x_advance
        ink = None if is_space else font.ink(word)
        left, right = (min(ink.left, 0), max(ink.right, advance)) if ink else (0, advance)
        if not is_space:
            words.append(_moved(word, pen - left, 0))
        pen += right - left
    return words, pen


def _shape(line: str, run: Run, font: Font) -> Iterator[tuple[hb.GlyphInfo, hb.GlyphPosition]]:
    buffer = hb.Buffer()
    buffer.add_codepoints(list(map(ord, line[run.start : run.end])))
    buffer.direction = "rtl" if run.level % 2 else "ltr"
    buffer.script = run.script or "Latn"
    buffer.language = "und"  # HarfBuzz would ask the machine
    hb.shape(font.shaper, buffer)
    return zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)


def _runs(line: str) -> list[Run]:
    """In the order of reading. Digits, punctuation and accents join the script beside them."""
    runs: list[Run] = []
    for index, (letter, level) in enumerate(zip(line, _levels(line), strict=True)):
        run = Run(index, index + 1, level, _script(letter), letter.isspace())
        last = runs[-1] if runs else None
        if (
            last
            and (last.level, last.is_space) == (level, run.is_space)
            and (last.script == run.script or None in (last.script, run.script))
        ):
            runs[-1] = last._replace(end=run.end, script=last.script or run.script)
        else:
            runs.append(run)
    return runs


@functools.cache
def _script(letter: str) -> str | None:
    buffer = hb.Buffer()
    buffer.add_codepoints([ord(letter)])
    buffer.guess_segment_properties()
    return buffer.script or None


def _levels(line: str) -> list[int]:
    """Each letter's embedding level. The library gives them only in a report, one for each byte."""
    if line.isascii():
        return [0] * len(line)
    report = str(bidi.get_display(line, debug=True)).rpartition("levels: [")[2]
    levels = LEVEL.findall(report)
    ends = itertools.accumulate(len(letter.encode()) for letter in line)
    return [int(levels[end - 1]) for end in ends]


def _visual_order(runs: list[Run]) -> list[Run]:
    """Rule L2 of the Unicode bidirectional algorithm: reverse each level, from the deepest."""
    for level in range(max((run.level for run in runs), default=0), 0, -1):
        groups = itertools.groupby(runs, lambda run: run.level >= level)  # noqa: B023
        runs = [run for is_deep, group in groups for run in list(group)[:: -1 if is_deep else 1]]
    return runs
