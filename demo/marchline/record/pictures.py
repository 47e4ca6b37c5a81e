"""Single pictures: a still, and a contact sheet of every shot."""

import io
import itertools
import logging
import math
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeAlias

import pygame

from marchline.errors import MarchlineError
from marchline.files import check_replaceable, whole_file, writing
from marchline.record.progress import progress
from marchline.render import Renderer
from marchline.render.plan import MAX_SIDE
from marchline.timeline import Shot, Timeline
from marchline.timeline.timing import INSTANT, format_time

Moments: TypeAlias = list[tuple[Shot, float]]

log = logging.getLogger("marchline")

GAP = 8
OVERSIZE = 4  # labels are drawn large and shrunk, since small letters are spaced unevenly
PAPER, INK, FAINT_INK = (22, 22, 26), (235, 235, 235), (150, 152, 160)


class Cell(NamedTuple):
    picture: pygame.Surface
    name: str
    note: str  # fainter, and on the right


def open_renderer(
    timeline: Timeline, size: tuple[int, int], samples: int, view: str | None, gpu: int | None
) -> Renderer:
    renderer = Renderer(timeline, size, samples, view=view, gpu=gpu)
    log.info("Rendering on %s.", renderer.description)
    return renderer


def write_png(
    output: Path, draw: Callable[[], pygame.Surface], timeline: Timeline, overwrite: bool
) -> None:
    """`draw` is called only once the output is known to be writable."""
    if output.suffix.lower() != ".png":
        raise MarchlineError(f"Pictures are written as PNG, so {output} must end in .png.")
    with writing(output):
        check_replaceable([output], overwrite, timeline.files)
        tempfile.TemporaryFile(dir=output.parent).close()
        encoded = io.BytesIO()  # pygame would swallow the cause of a failed write
        pygame.image.save(draw(), encoded, "png")
        check_replaceable([output], overwrite, timeline.files)
        with whole_file(output) as file:
            file.write(encoded.getbuffer())
    log.info("Wrote %s.", output)


def still(renderer: Renderer, seconds: float) -> pygame.Surface:
    renderer.compile([renderer.timeline.at(seconds)])
    return _picture(renderer, seconds)


def _picture(renderer: Renderer, seconds: float) -> pygame.Surface:
    return pygame.image.frombuffer(renderer.frame(seconds).data, renderer.size, "RGB")


def choose_moments(timeline: Timeline, start: float, end: float, count: int) -> list[Moments]:
    """For each shot in the range, the middles of `count` equal parts of it."""
    spans = ((shot, max(shot.start, start), min(shot.end, end)) for shot in timeline.shots)
    return [
        [(shot, first + (last - first) * (part + 0.5) / count) for part in range(count)]
        for shot, first, last in spans
        if last - first > INSTANT
    ]


def contact_sheet(renderer: Renderer, shots: list[Moments], columns: int | None) -> pygame.Surface:
    cells, moments = list(itertools.chain(*shots)), len(shots[0])
    if columns is None:  # about as many as rows, and if it can be, with no shot split over two
        columns = math.ceil(math.sqrt(len(cells)))
        columns = (
            columns
            if moments > 2 * columns or len(shots) == 1
            else moments * max(round(columns / moments), 1)
        )

    def drawn() -> Iterator[Cell]:
        renderer.compile(renderer.timeline.at(seconds) for _, seconds in cells)
        for shot, seconds in cells:
            name = f"{shot.index + 1}  {shot.name[:200]}"
            yield Cell(_picture(renderer, seconds), name, format_time(seconds))

    return grid(drawn(), len(cells), renderer.size, columns)


def grid(cells: Iterable[Cell], count: int, cell: tuple[int, int], columns: int) -> pygame.Surface:
    """Up to `count` cells in rows. They are drawn only once the sheet is known to fit."""
    font = label_font(max(20, cell[0] // 22))
    pitch = cell[0] + GAP, cell[1] + font.get_linesize() // OVERSIZE + 2 * GAP
    columns = min(columns, count)
    size = columns * pitch[0] + GAP, math.ceil(count / columns) * pitch[1] + GAP
    if max(size) > MAX_SIDE:
        raise MarchlineError(
            f"The sheet would be {size[0]}x{size[1]}, and can be at most {MAX_SIDE} pixels a side. "
            "Choose a smaller --size or fewer pictures."
        )

    sheet = pygame.Surface(size, depth=24)
    sheet.fill(PAPER)
    with progress(0, count) as advance:
        for place, each in enumerate(cells):
            row, column = divmod(place, columns)
            box = pygame.Rect(GAP + column * pitch[0], GAP + row * pitch[1], *cell)
            sheet.blit(each.picture, box)
            top = box.bottom + GAP // 2
            note = label(font, each.note, FAINT_INK)
            sheet.blit(note, note.get_rect(topright=(box.right, top)))
            name = label(font, each.name, INK)
            sheet.blit(name, (box.left, top), (0, 0, box.width - note.width - GAP, name.height))
            advance(1)
    return sheet


def label_font(size: int) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(None, OVERSIZE * size)


def label(font: pygame.font.Font, text: str, ink: tuple[int, int, int]) -> pygame.Surface:
    large = font.render("".join(filter(str.isprintable, text)), True, ink)
    return pygame.transform.smoothscale_by(large, 1 / OVERSIZE)
