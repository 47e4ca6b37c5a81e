"""A progress bar on a terminal, and a line now and then in a log."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeAlias

Advance: TypeAlias = Callable[[int], object]

LOG_INTERVAL = 10.0  # seconds


class Estimate:
    """The work done, and the time left at this run's pace."""

    def __init__(self, done: int, total: int, unit: str) -> None:
        self.done, self.total, self._unit = done, total, unit
        self._first, self._began = done, time.monotonic()

    def __str__(self) -> str:
        text = f"{self.done}/{self.total} {self._unit} ({self.done * 100 // self.total}%)"
        if self.done == self._first:
            return text
        rate = (self.done - self._first) / max(time.monotonic() - self._began, 1e-3)
        left = timedelta(seconds=round((self.total - self.done) / rate))
        pace = f"{rate:.3g}" if rate < 100 else f"{rate:.0f}"
        return f"{text}, {pace} a second, {left} left"


@contextmanager
def progress(done: int, total: int, unit: str = "frames") -> Iterator[Advance]:
    estimate = Estimate(done, total, unit)
    with (_bar if sys.stderr.isatty() else _lines)(estimate) as show:

        def advance(count: int) -> None:
            estimate.done += count
            show()

        yield advance


@contextmanager
def progress_by_share(amount: float, unit: str = "frames") -> Iterator[Callable[[float], None]]:
    """Gives the function to tell what share of the amount is done."""
    done, total = 0, max(round(amount), 1)
    with progress(0, total, unit) as advance:

        def report(share: float) -> None:
            nonlocal done
            if count := round(min(share, 1) * total) - done:
                advance(count)
                done += count

        yield report


@contextmanager
def _bar(estimate: Estimate) -> Iterator[Callable[[], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress

    with Progress(
        BarColumn(), "{task.description}", console=Console(stderr=True), refresh_per_second=2
    ) as bar:
        task = bar.add_task(str(estimate), total=estimate.total, completed=estimate.done)
        yield lambda: bar.update(task, completed=estimate.done, description=str(estimate))


@contextmanager
def _lines(estimate: Estimate) -> Iterator[Callable[[], None]]:
    due = time.monotonic() + LOG_INTERVAL / 5

    def show() -> None:
        nonlocal due
        if time.monotonic() >= due or estimate.done == estimate.total:
            due = time.monotonic() + LOG_INTERVAL
            logging.getLogger("marchline").info("%s", estimate)

    yield show
