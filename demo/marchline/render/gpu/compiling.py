"""Compiles many plans' programs, the soonest needed first, on every core where that is possible."""

import contextlib
import logging
import math
import time
from collections.abc import Callable, Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from marchline.errors import MarchlineError, raise_all
from marchline.render.gpu.compile_workers import (
    JOB,
    MOST_JOBS,
    CompileWorkers,
    Cost,
    next_job,
    stand_in,
    timed_warm,
    worker_count,
)
from marchline.render.gpu.executor import Executor
from marchline.render.plan import SCREEN, Draw, Plan

# A program that takes more CPU time than this did not come from the driver's cache.
SLOW, SLOW_A_CHARACTER = 0.03, 7e-7
LONG = 1.0  # seconds of compiling that are worth a message, and the start of more processes
OVERHEAD = 5000  # any program takes as long to compile as this many more characters would
WRITING = 0.1  # seconds that Mesa is given to write a program to its cache
MOST_MISSES = 3  # in excess of hits, before the workers are stopped as useless
# While a demo plays, a worker can count on this share of a core, and loads come this often.
WORKER_SHARE, LOAD_INTERVAL = 0.45, 0.1
SPARE = 2.0  # seconds that a plan must be expected to be ready before it is due


def link_new(executor: Executor, draws: Iterable[Draw], links: dict[str, bool]) -> None:
    """Raises the first mistake, unless it has been raised before. `links` keeps each program's
    outcome by its text, since an executor may keep only its latest programs."""
    for draw in draws:
        if (text := draw.program.body.text) not in links:
            links[text] = False
            executor.link(draw)
            links[text] = True
        elif not links[text]:
            break


class CompileQueue:
    """A job is a program with a kind of textures to read and fill. It is *loaded* once this process
    has compiled it, which is quick if a worker has done so before. Mistakes collect in `errors`."""

    def __init__(self, executor: Executor, gpu: int | None = None, alone: bool = False) -> None:
        self.errors: list[MarchlineError] = []
        self._executor, self._gpu, self._is_alone = executor, gpu, alone
        self._numbers: dict[object, int] = {}
        self._draws: list[Draw] = []
        self._plans: list[list[int]] = []  # each one's jobs
        self._jobs: NDArray[Any] = np.zeros(MOST_JOBS, JOB)
        self._waiting: set[int] = set()  # the jobs that are not loaded
        self._compiled_here: set[str] = set()
        self._workers: CompileWorkers | None = None
        self._slow_seconds = self._slow_size = 0.0  # of the jobs that were really compiled
        self._is_slow = True  # the last job that no worker did first
        self._hits = 0  # less the misses: the workers' jobs that were not found in the cache
        self._is_long = False
        self._checked = 0  # how many plans
        self._links: dict[str, bool] = {}

    def add(self, plan: Plan, due: float) -> None:
        """It is needed in `due` seconds. Plans count from 0."""
        self._executor.upload(plan)
        self._plans.append(numbers := [])
        for draw in plan:
            tiny = stand_in(draw, self._executor.size)
            key = draw.program.body.text, tiny.targets, *tiny.values.items(), draw.blend, draw.mask
            if key not in self._numbers and len(self._draws) < MOST_JOBS:
                self._numbers[key] = number = len(self._draws)
                self._draws.append(draw)
                self._waiting.add(number)
                self._jobs["due"][number] = due
                self._offer(number)
            if key in self._numbers:
                numbers.append(self._numbers[key])
        self._hasten(numbers, due)
        if not self._is_long and not self.is_done:
            self.step()  # to learn early whether workers are needed

    def schedule(self, due: Callable[[int], float]) -> None:
        """Say afresh in how many seconds each plan is needed."""
        self._jobs["due"][: len(self._draws)] = math.inf
        for plan, numbers in enumerate(self._plans):
            self._hasten(numbers, due(plan))

    @property
    def progress(self) -> float:
        return 1 - len(self._waiting) / max(len(self._draws), 1)

    @property
    def is_done(self) -> bool:
        """Whether all is loaded, or there is a mistake to raise."""
        return bool(self.errors) or not self._waiting

    @property
    def has_workers(self) -> bool:
        return self._workers is not None

    def jobs_of(self, plan: int) -> tuple[int, ...]:
        return tuple(self._plans[plan])

    def is_loaded(self, plan: int) -> bool:
        return self._waiting.isdisjoint(self._plans[plan])

    def step(self) -> None:
        """Load what a worker has compiled, or else compile the most urgent job, or else wait."""
        if self._workers and (not self._workers.count or self._hits <= -MOST_MISSES):
            self.close()
        own = min(filter(self._is_own, self._waiting), default=None) if self._workers else None
        if own is None and self.load_cached(WRITING):
            return
        if (number := next_job(self._jobs) if own is None else own) is None:
            time.sleep(0.01)
            return
        was_slow, self._is_slow = self._is_slow, self._note(number, self._load(number))
        if self._is_slow:
            self._compiled_here.add(self._draws[number].program.body.text)
        is_cold = was_slow and self._is_slow  # even a full cache misses one now and then
        if is_cold and not self._is_long and sum(map(self._expected, self._waiting)) > LONG:
            self._is_long = True
            self._spread()

    def load_cached(self, age: float = 1.0) -> bool:
        """Load the most urgent job that a worker finished `age` seconds ago, if there is one."""
        if not self._workers:
            return False
        jobs, latest = self._jobs, time.monotonic() - age
        ready = [number for number in self._waiting if 0 < jobs["finished"][number] < latest]
        if ready:
            number = min(ready, key=lambda number: (jobs["due"][number], number))
            ours, theirs = self._load(number), Cost(*jobs["cost"][number])
            if self._note(number, theirs):
                self._hits += 1 if ours.cpu < theirs.cpu * 0.6 else -1
        return bool(ready)

    def keeps_ahead(self) -> bool:
        """Whether the workers, and `load_cached` between frames, will have each plan in time."""
        if not self._workers or self._hits <= 0:
            return False
        jobs, ready = self._jobs, SPARE
        for number in sorted(self._waiting, key=lambda number: jobs["due"][number]):
            work = 0.0 if jobs["finished"][number] else self._expected(number)
            ready += max(work / WORKER_SHARE / max(self._workers.count, 1), LOAD_INTERVAL)
            if ready > jobs["due"][number] or self._is_own(number):
                return False
        return True

    def check_next(self) -> bool:
        """Look for mistakes in one more plan, if any is left. It links only one of the marching
        programs, since each has all of the field's code."""
        if self._checked == len(self._plans):
            return False
        draws = [
            self._draws[n] for n in self._plans[self._checked] if self._draws[n].program.author
        ]
        marching = [draw for draw in draws if draw.program.marches]
        self._checked += 1
        try:
            others = (draw for draw in draws if not draw.program.marches)
            link_new(self._executor, [*marching[:1], *others], self._links)
        except MarchlineError as error:
            self.errors.append(error)
        return True

    def raise_mistakes(self) -> None:
        """If there is one, first find the other plans' too."""
        while self.errors and self.check_next():
            pass
        raise_all(self.errors)

    def close(self) -> None:
        """Stop the workers. What is left can still be compiled here."""
        if self._workers:
            self._workers.close()
            self._workers = None
            self._jobs["is_free"][list(self._waiting)] = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _hasten(self, numbers: list[int], due: float) -> None:
        self._jobs["due"][numbers] = np.minimum(self._jobs["due"][numbers], due)

    def _offer(self, number: int) -> None:
        if not self._workers:
            self._jobs["is_free"][number] = True
        elif not self._is_own(number):
            self._workers.offer(number, self._draws[number])

    def _is_own(self, number: int) -> bool:
        """Whether a worker's result would not match: it has no window, whose format the machine
        code depends on, and llvmpipe's key for a program changes once it has compiled it."""
        draw = self._draws[number]
        return draw.targets[0] is SCREEN or draw.program.body.text in self._compiled_here

    def _load(self, number: int) -> Cost:
        self._waiting.remove(number)
        self._jobs["is_free"][number] = False
        try:
            return timed_warm(self._executor, self._draws[number], self._jobs[number])
        except MarchlineError as error:
            self.errors.append(error)
            self._links[self._draws[number].program.body.text] = False
            return Cost(0.0, 0.0)

    def _size(self, number: int) -> int:
        return len(self._draws[number].program.body.text) + OVERHEAD

    def _note(self, number: int, cost: Cost) -> bool:
        """Learn the compiler's speed from a job, and say so, unless it came from the cache."""
        if is_slow := cost.cpu > SLOW + SLOW_A_CHARACTER * self._size(number):
            self._slow_seconds += cost.elapsed
            self._slow_size += self._size(number)
        return is_slow

    def _expected(self, number: int) -> float:
        """The seconds that it takes to compile, if it is not in the cache."""
        return self._size(number) * self._slow_seconds / max(self._slow_size, 1)

    def _spread(self) -> None:
        logging.getLogger("marchline").info("Compiling the shaders.")
        if worker_count(self._executor) and not self._is_alone:
            with contextlib.suppress(OSError):  # such as no room for their file
                self._workers = CompileWorkers(self._executor, self._jobs, self._gpu)
                self._jobs = self._workers.jobs
            for number in sorted(self._waiting):
                self._offer(number)
