"""Many small frames, drawn on every core.

A tiny picture's time goes on Python and on the driver's work for each draw, and neither of those
is shared among threads. So each process opens the timeline and draws runs of frames.
"""

import functools
import multiprocessing
import os
from collections.abc import Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from marchline.errors import MarchlineError, raise_all
from marchline.interrupts import hidden_from_children
from marchline.render import Renderer
from marchline.render.plan import Size
from marchline.timeline import Timeline, read_draft

RUN = 120  # frames
RUNS_A_PROCESS, MOST_PROCESSES = 5, 8  # fewer runs would not repay a process's start


def small_frames(
    timeline: Timeline, plugins: Sequence[Path], size: Size, count: int, fps: int
) -> Generator[NDArray[np.uint8], None, None]:
    """The first `count`, in order."""
    processes = min(os.cpu_count() or 1, count // RUN // RUNS_A_PROCESS, MOST_PROCESSES)
    with Renderer(timeline, size, compute=False) as renderer:
        renderer.prepare()  # so that the processes find the programs in the driver's cache
        if processes < 2:
            yield from (renderer.frame(frame / fps) for frame in range(count))
            return
    times = [frame / fps for frame in range(count)]
    draw = functools.partial(_draw, timeline.path, tuple(plugins), size)
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"))
    try:
        with hidden_from_children():
            runs = pool.map(draw, (times[first : first + RUN] for first in range(0, count, RUN)))
        for run in runs:
            yield from run
    except BrokenProcessPool:
        raise MarchlineError("A process that was drawing has died. Is memory short?") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _draw(
    path: Path, plugins: tuple[Path, ...], size: Size, times: list[float]
) -> list[NDArray[np.uint8]]:
    return list(map(_renderer(path, plugins, size).frame, times))


@functools.cache
def _renderer(path: Path, plugins: tuple[Path, ...], size: Size) -> Renderer:
    os.environ.setdefault("LP_NUM_THREADS", "0")  # llvmpipe's own threads would find no idle core
    draft = read_draft(path, plugins)  # which does not repeat the warnings
    raise_all(draft.mistakes)
    assert draft.timeline
    return Renderer(draft.timeline, size, compute=False)
