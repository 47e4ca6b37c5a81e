"""Finds a timeline's programs, and compiles each of them once however many shots use it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from marchline.errors import MarchlineError, raise_all
from marchline.render import compose
from marchline.render.feedback import rehearsal
from marchline.render.gpu import Executor
from marchline.render.source import Options
from marchline.timeline.frame import Frame
from marchline.timeline.timing import INSIDE

if TYPE_CHECKING:
    from marchline.timeline import Timeline


def key_frames(timeline: "Timeline", fewest: bool = False) -> Iterator[Frame]:
    """Frames that between them use every program and overlay: each shot, and its transition.

    With `fewest`, a transition stands for its shot too, unless it is a morph: that has programs
    of its own instead of the shot's.
    """
    for shot in timeline.shots:
        first = timeline.at(shot.start)
        yield first
        if first.handover and not (fewest and len(compose.views(first)) > 1):
            yield timeline.at(shot.end - INSIDE)


def compile_timeline(executor: Executor, timeline: "Timeline", options: Options) -> None:
    """Raises the first mistake of each shot, all together."""
    errors, target = [], compose.output_buffer(8)
    compiles: dict[object, bool] = {}  # the executor itself keeps only its latest programs
    tried: set[object] = set()
    for frame in key_frames(timeline, fewest=True):
        # Setting text is slow, and one text tries a font as well as a thousand do.
        kinds = {(o.font, isinstance(o.content, str) or o.content): o for o in frame.overlays}
        frame = replace(frame, overlays=tuple(o for kind, o in kinds.items() if kind not in tried))
        tried.update(kinds)
        try:
            for draw in rehearsal(frame, options) + compose.compose(frame, options, target):
                if (key := (draw.program.body.text, draw.blend, draw.mask)) not in compiles:
                    compiles[key] = False
                    list(executor.prepare([draw]))
                    compiles[key] = True
                elif not compiles[key]:
                    break
        except MarchlineError as error:
            errors.append(error)
    raise_all(errors)
