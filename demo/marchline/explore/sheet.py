"""Draws the variations that are worth a look."""

import logging
from collections import Counter
from collections.abc import Iterator

from marchline.errors import MarchlineError
from marchline.explore.judging import Impression
from marchline.explore.variations import Variations
from marchline.record.pictures import Cell, still
from marchline.render import Renderer

TRIES = 8  # for each place on the sheet
JUDGED_ROWS = 135  # whatever the pictures' size, so that the same variations are chosen
log = logging.getLogger("marchline")


def cells(renderer: Renderer, variations: Variations, seconds: float, count: int) -> Iterator[Cell]:
    """The shot as it stands, and then variations, up to `count` in all."""
    has_depth = not renderer.timeline.shot_at(seconds).is_shadertoy
    original = _impression(renderer, seconds) if has_depth else None
    chosen, skipped = 0, Counter[str]()
    yield Cell(still(renderer, seconds), "0", "as it is")
    for number in range(1, TRIES * count):
        if chosen == count - 1:
            break
        try:
            renderer.timeline = variations.timeline(number)
            fault = original and _impression(renderer, seconds).fault(original)
            picture = None if fault else still(renderer, seconds)
        except MarchlineError:  # a plugin may refuse some values that its ranges allow
            fault, picture = "refused", None
        if picture:
            chosen += 1
            yield Cell(picture, str(number), "")
        else:
            skipped[str(fault)] += 1
    if skipped:
        log.info("Skipped %s.", ", ".join(f"{n} {fault}" for fault, n in sorted(skipped.items())))
    if chosen < count - 1:
        log.warning("Only %d were worth showing. Try a lower --strength.", chosen)


def _impression(renderer: Renderer, seconds: float) -> Impression:
    width, height = size = renderer.size
    renderer.resize((min(max(JUDGED_ROWS * width // height, 16), 4 * JUDGED_ROWS), JUDGED_ROWS))
    try:
        return Impression.of(renderer.depth(seconds))
    finally:
        renderer.resize(size)
