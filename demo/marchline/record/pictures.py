"""Single pictures: a still, and a contact sheet of every shot."""

import io
import itertools
import logging
import math
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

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
    cells, moments, cell = list(itertools.chain(*shots)), len(shots[0]), renderer.size
    font = label_font(max(20, cell[0] // 22))
    pitch = cell[0] + GAP, cell[1] + font.get_linesize() // OVERSIZE + 2 * GAP
    if columns is None:  # about as many as rows, and if it can be, with no shot split over two
        columns = math.ceil(math.sqrt(len(cells)))
        columns = (
            columns
            if moments > 2 * columns or len(shots) == 1
            else moments * max(round(columns / moments), 1)
        )
    columns = min(columns, len(cells))
    size = columns * pitch[0] + GAP, math.ceil(len(cells) / columns) * pitch[1] + GAP
    if max(size) > MAX_SIDE:
        raise MarchlineError(
            f"The sheet would be {size[0]}x{size[1]}, and can be at most {MAX_SIDE} pixels a side. "
            "Choose a smaller --size or fewer --moments."
        )

    sheet = pygame.Surface(size, depth=24)
    sheet.fill(PAPER)
    with progress(0, len(cells)) as advance:
        for place, (shot, seconds) in enumerate(cells):
            row, column = divmod(place, columns)
            box = pygame.Rect(GAP + column * pitch[0], GAP + row * pitch[1], *cell)
            sheet.blit(still(renderer, seconds), box)
            top = box.bottom + GAP // 2
            time = label(font, format_time(seconds), FAINT_INK)
            sheet.blit(time, time.get_rect(topright=(box.right, top)))
            name = label(font, f"{shot.index + 1}  {shot.name[:200]}", INK)
            sheet.blit(name, (box.left, top), (0, 0, box.width - time.width - GAP, name.height))
            advance(1)
    return sheet


def label_font(size: int) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(None, OVERSIZE * size)


def label(font: pygame.font.Font, text: str, ink: tuple[int, int, int]) -> pygame.Surface:
    large = font.render("".join(filter(str.isprintable, text)), True, ink)
    return pygame.transform.smoothscale_by(large, 1 / OVERSIZE)
