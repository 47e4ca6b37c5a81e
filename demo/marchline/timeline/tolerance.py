"""A timeline that carries on past a moment at which it fails, as a show must."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace

from marchline.errors import MarchlineError, Position
from marchline.timeline.frame import Frame
from marchline.timeline.model import Timeline
from marchline.timeline.moment import Overrides, Tolerance

NEAREST = 1e-3  # seconds from a failing moment to the first that is tried in its place


def tolerant(
    timeline: Timeline,
    report: Callable[[MarchlineError], object],
    known: Mapping[float, Frame] | None = None,
) -> Timeline:
    """A copy in which an expression that fails keeps its last value. Each place is reported once.

    Where a camera or a plugin fails, the shot's last picture stays. Only a shot that has no
    picture at all is an error. `known` are frames that need not be worked out again, by time.
    """
    reported: set[Position | None] = set()

    def report_once(error: MarchlineError) -> None:
        if error.position not in reported:
            reported.add(error.position)
            report(error)

    parts = {part.name: getattr(timeline, part.name) for part in fields(Timeline) if part.init}
    parts["score"] = replace(timeline.score, tolerance=Tolerance(report_once))
    return _TolerantTimeline(**parts, known=known or {})


@dataclass(frozen=True, repr=False)
class _TolerantTimeline(Timeline):
    last_frames: dict[int, Frame] = field(default_factory=dict)  # by shot
    known: Mapping[float, Frame] = field(default_factory=dict)

    def at(self, seconds: float, overrides: Mapping[int, Overrides] | None = None) -> Frame:
        shot = self.shot_at(seconds)
        try:
            known = None if overrides else self.known.get(seconds)
            self.last_frames[shot.index] = known or super().at(seconds, overrides)
        except MarchlineError as error:
            offset = NEAREST
            while shot.index not in self.last_frames:
                if offset > shot.duration:
                    raise
                for nearby in (seconds - offset, seconds + offset):
                    self._try(nearby)
                offset *= 2
            assert self.score.tolerance
            self.score.tolerance.report(error)
        return self.last_frames[shot.index]

    def _try(self, seconds: float) -> None:
        with suppress(MarchlineError):
            self.last_frames.setdefault(self.shot_at(seconds).index, super().at(seconds))
