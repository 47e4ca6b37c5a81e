"""Shows frames at the display's rate, and times them."""

import time
from collections import deque
from statistics import median_low
from typing import NamedTuple

from marchline.play.window import Window

# With vsync the display does the pacing. The limiter stays just out of its way, in case it lies.
VSYNC_LIMIT = 0.8


class Timing(NamedTuple):
    cost: float  # seconds of work, without any waiting
    interval: float  # seconds since the frame before


class Pacer:
    def __init__(self, window: Window) -> None:
        self._window = window
        self._intervals = deque([0.0], maxlen=5)
        self.restart()

    @property
    def ahead(self) -> float:
        """The seconds until a frame that is begun now will be seen."""
        return median_low(self._intervals)

    def restart(self) -> None:
        """Call this after idling, or after work that is no part of a frame."""
        self._period = (VSYNC_LIMIT if self._window.vsync else 1) / self._window.refresh_rate
        self._shown = self._due = time.perf_counter()

    def show(self) -> Timing:
        """Finish the frame that has been drawn, wait for its turn, and flip."""
        window = self._window
        window.gl.finish()
        drawn = time.perf_counter()
        self._due = max((self._shown if window.vsync else self._due) + self._period, drawn)
        if self._due > drawn:
            time.sleep(self._due - drawn)
        woken = time.perf_counter()
        window.flip()
        begun, self._shown = self._shown, time.perf_counter()
        self._intervals.append(self._shown - begun)
        copying = 0.0 if window.vsync else self._shown - woken
        return Timing(drawn - begun + copying, self._shown - begun)
