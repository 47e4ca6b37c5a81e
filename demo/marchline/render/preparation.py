"""Finds a timeline's programs, and compiles each of them once however many shots use it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from marchline.errors import MarchlineError, raise_all
from marchline.render import compose
from marchline.render.feedback import warm_up_plan
from marchline.render.gpu import CompileQueue, Executor, link_new
from marchline.render.plan import Plan
from marchline.render.source import Options
from marchline.timeline.frame import Frame
from marchline.timeline.timing import INSIDE

if TYPE_CHECKING:
    from marchline.timeline import Timeline


def key_frames(
    timeline: "Timeline", start: float = 0.0, end: float = math.inf, fewest: bool = False
) -> Iterator[Frame]:
    """Frames that between them use every program and overlay of the shots in a range: each shot,
    and its transition.

    With `fewest`, they are enough to find every mistake: a transition stands for its shot too,
    unless it is a morph, which has programs of its own instead of the shot's.
    """
    for shot in timeline.shots:
        if start < shot.end and shot.start < end:
            first = timeline.at(max(shot.start, start))
            yield first
            if first.handover and not (fewest and len(compose.views(first)) > 1):
                yield timeline.at(max(min(shot.end, end) - INSIDE, first.time))


def compile_frames(queue: CompileQueue, frames: Iterable[Frame], options: Options) -> None:
    """Raises the first mistake of each frame, all together."""
    with queue:
        for number, plan in enumerate(_plans(frames, options, queue.errors)):
            try:
                queue.add(plan, number)
            except MarchlineError as error:
                queue.errors.append(error)
        while not queue.is_done:
            queue.step()
    queue.raise_mistakes()


def link_frames(executor: Executor, frames: Iterable[Frame], options: Options) -> None:
    """Finds the same mistakes, and makes no machine code, which is most of a compiler's time."""
    errors: list[MarchlineError] = []
    links: dict[str, bool] = {}
    for plan in _plans(frames, options, errors):
        try:
            link_new(executor, plan, links)
        except MarchlineError as error:
            errors.append(error)
    raise_all(errors)


def _plans(
    frames: Iterable[Frame], options: Options, errors: list[MarchlineError]
) -> Iterator[Plan]:
    target = compose.output_buffer(8)
    tried: set[object] = set()
    for frame in frames:
        # Setting text is slow, and one text tries a font as well as a thousand do.
        kinds = {(o.font, isinstance(o.content, str) or o.content): o for o in frame.overlays}
        frame = replace(frame, overlays=tuple(o for kind, o in kinds.items() if kind not in tried))
        tried.update(kinds)
        try:
            yield warm_up_plan(frame, options) + compose.compose(frame, options, target)
        except MarchlineError as error:
            errors.append(error)
