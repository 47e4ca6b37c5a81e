"""Processes that compile programs only to leave them in the driver's disk cache.

A program can take a second to compile, and a thirtieth of that to load from the cache. Threads
would not do, since moderngl keeps the GIL. Nor would pipes, for the same reason: the parent could
not answer while it compiles. So all share a table of jobs, in a file that has no name.
"""

import contextlib
import functools
import mmap
import os
import pickle
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from marchline.errors import MarchlineError
from marchline.glsl import Source, Value
from marchline.render.gpu.context import headless_context
from marchline.render.gpu.executor import Executor
from marchline.render.gpu.resources import size_of
from marchline.render.plan import SCREEN, Buffer, Draw, Sampled, Size
from marchline.texture import Texture

MOST_WORKERS = 7
NICENESS = 10  # playback comes first, but a worker still gets a quarter of a busy core
MOST_JOBS = 2**16
# A row for each job. Two processes may take one at the same moment, which only wastes time.
JOB = np.dtype(
    [
        ("is_free", "?"),
        ("due", "f8"),  # the least is compiled first
        ("offset", "i8"),  # of its pickled draw, in the same file
        ("finished", "f8"),  # by time.monotonic(); 0 until a worker has compiled it
        ("is_crowded", "?"),  # see Compiled
        ("cost", "f8", 2),  # a Cost
    ],
    align=True,
)


class Cost(NamedTuple):
    """In seconds. CPU time tells a miss of the cache from a hit, even on a busy machine."""

    cpu: float
    elapsed: float


def timed_warm(executor: Executor, draw: Draw, job: Any) -> Cost:
    cpu, clock = time.process_time(), time.monotonic()
    job["is_crowded"] = executor.warm(draw, job["is_crowded"]).is_crowded
    return Cost(time.process_time() - cpu, time.monotonic() - clock)


def worker_count(executor: Executor) -> int:
    if sys.platform != "linux" or not executor.shares_cache:
        return 0
    return min(len(os.sched_getaffinity(0)) - 1, MOST_WORKERS)


def next_job(jobs: NDArray[Any]) -> int | None:
    """Take the most urgent one that is free."""
    if not len(free := np.flatnonzero(jobs["is_free"])):
        return None
    jobs["is_free"][number := int(free[jobs["due"][free].argmin()])] = False
    return number


class CompileWorkers:
    """They share `self.jobs`, a copy of the table that they are given, with no job free yet."""

    def __init__(self, executor: Executor, jobs: NDArray[Any], gpu: int | None) -> None:
        self._file, self._size = tempfile.TemporaryFile(), executor.size  # noqa: SIM115
        self._file.write(jobs.tobytes())
        pickle.dump((gpu, executor.driver), self._file)
        self._file.flush()
        self.jobs = _table(self._file)
        self.jobs["is_free"] = False
        self._processes = [_start(self._file) for _ in range(worker_count(executor))]

    def offer(self, number: int, draw: Draw) -> None:
        # Each line's origin would be slow to pickle, and it is the parent that reports mistakes.
        body = Source((draw.program.body.text,), draw.program.body.origins[:1])
        draw = stand_in(draw, self._size)._replace(program=replace(draw.program, body=body))
        self.jobs["offset"][number] = self._file.tell()
        pickle.dump(draw, self._file)
        self._file.flush()
        self.jobs["is_free"][number] = True

    @property
    def count(self) -> int:
        """0 if any has died, since the job that it had taken will never be finished."""
        return (
            0 if any(each.poll() is not None for each in self._processes) else len(self._processes)
        )

    def close(self) -> None:
        for process in self._processes:
            process.kill()
            process.wait()
        self._file.close()


def stand_in(draw: Draw, output: Size) -> Draw:
    """A draw with tiny textures, for which a driver makes the same machine code. llvmpipe's depends
    on each texture's format and filter, and on whether each side is 1 or a power of two."""

    def buffer(given: Buffer, name: str, is_cube: bool = False) -> Buffer:
        width, height = map(_like, size_of(given, output, output))
        return Buffer(name, given.format, (width, 6 * width if is_cube else height), given.smooth)

    def sampler(given: Value, name: str) -> Value:
        if isinstance(given, Buffer):
            return buffer(given, name)
        if isinstance(given, Sampled):
            return given._replace(buffer=buffer(given.buffer, name, given.is_cube))
        *sides, channels = given.pixels.shape
        shape = [*map(_like, sides), channels]
        if given.kind == "cube":
            shape[0] = 6
        style = given.wrap, given.filter, given.srgb, given.kind
        return _blank(tuple(shape), given.pixels.dtype, *style)

    samplers = {
        name: sampler(value, name)
        for name, value in draw.values.items()
        if isinstance(value, Buffer | Sampled | Texture) and name in draw.program.body.text
    }
    targets = [t if t is SCREEN else buffer(t, f"target {n}") for n, t in enumerate(draw.targets)]
    return Draw(draw.program, tuple(targets), samplers, draw.blend, draw.mask)


def _like(side: int) -> int:
    return 3 if side & (side - 1) else min(side, 2)


@functools.cache
def _blank(shape: tuple[int, ...], dtype: np.dtype[Any], *style: Any) -> Texture:
    return Texture(np.zeros(shape, dtype), *style)


def _start(file: IO[bytes]) -> "subprocess.Popen[bytes]":
    # With -P, no module comes from the current folder, which may hold a stranger's timeline.
    flags = "-P" + "I" * sys.flags.isolated + "B" * sys.dont_write_bytecode
    return subprocess.Popen(
        [sys.executable, flags, "-m", __name__, str(os.getpid())],
        stdin=file,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def _table(file: IO[bytes]) -> NDArray[Any]:
    return np.frombuffer(mmap.mmap(file.fileno(), MOST_JOBS * JOB.itemsize), JOB)


def _unpickle(file: IO[bytes], offset: int) -> Any:
    """Through a map, since the file's own position is shared with the parent."""
    with mmap.mmap(file.fileno(), 0) as whole:
        whole.seek(offset)
        return pickle.load(whole)


def _work(file: IO[bytes], parent: int) -> None:
    """Until the parent ends it, or dies."""
    os.nice(NICENESS)
    jobs = _table(file)
    gpu, driver = _unpickle(file, jobs.nbytes)
    executor = Executor(headless_context(gpu), (1, 1))
    executor.use(driver)
    while os.getppid() == parent:
        if (number := next_job(jobs)) is None:
            time.sleep(0.02)
            continue
        job = jobs[number]
        with contextlib.suppress(MarchlineError):
            job["cost"] = timed_warm(executor, _unpickle(file, job["offset"]), job)
        # Compiling alters llvmpipe's copy of a program, and so the cache's key for its next job.
        executor.forget_programs()
        job["finished"] = time.monotonic()


if __name__ == "__main__":
    _work(sys.stdin.buffer, int(sys.argv[1]))
