"""What making an archive and making a web page have in common."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from marchline.baked_plan.container import RATE
from marchline.errors import MarchlineError
from marchline.record.progress import progress
from marchline.timeline import Timeline


def moment_to_show(timeline: Timeline, text: str | None) -> float:
    """By default the middle of the shot two thirds of the way through, where demos tend to peak."""
    if not text:
        shot = timeline.shot_at(timeline.duration * 2 / 3)
        return shot.start + shot.duration / 2
    if (seconds := timeline.seconds(text)) > timeline.duration:
        raise MarchlineError(f'"{text}" is past the end. The demo lasts {timeline.duration:g} s.')
    return seconds


@contextmanager
def baking_progress(timeline: Timeline) -> Iterator[Callable[[float], None]]:
    """Gives the function to tell what share of the demo is baked."""
    done, total = 0, max(round(timeline.duration * RATE), 1)
    with progress(0, total) as advance:

        def report(share: float) -> None:
            nonlocal done
            advance(round(share * total) - done)
            done = round(share * total)

        yield report
