"""Shows frames at the display's rate, times them, and predicts when the next will be seen.

With vsync, a driver may hold several finished frames in a queue, and OpenGL does not say how many.
The display takes one each refresh, so the pacer counts them itself.
"""

import time
from collections import deque
from statistics import median_low
from typing import NamedTuple

from marchline.play.window import Window

LONGEST_QUEUE = 4.5  # refreshes. A driver that takes more frames without a wait is not syncing.
JITTER = 0.1  # of a refresh


class Timing(NamedTuple):
    cost: float  # seconds of Python's and the GPU's work, without any wait for the display
    interval: float  # seconds since the frame before


class Pacer:
    def __init__(self, window: Window) -> None:
        self._window = window
        self._intervals = deque([0.0], maxlen=5)
        self._seen = 0.0  # when the last frame that was flipped reaches the display
        self.restart()

    @property
    def interval(self) -> float:
        """The usual seconds between the last few frames."""
        return median_low(self._intervals)

    @property
    def ahead(self) -> float:
        """The seconds until a frame that is begun now will be seen."""
        queued = self._seen + self._period - time.perf_counter() if self._vsync else 0.0
        return max(queued, self.interval)

    def restart(self) -> None:
        """Call this after idling, or after work that is no part of a frame."""
        self._period, self._vsync = 1 / self._window.refresh_rate, self._window.vsync
        self._begun = self._due = time.perf_counter()

    def show(self) -> Timing:
        """Finish the frame that has been drawn, wait for its turn, and flip."""
        self._window.gl.finish()
        drawn = time.perf_counter()
        self._due = drawn if self._vsync else max(self._due + self._period, drawn)
        if self._due > drawn:
            time.sleep(self._due - drawn)
        woken = time.perf_counter()
        self._window.flip()
        begun, self._begun = self._begun, time.perf_counter()
        flipping, interval = self._begun - woken, self._begun - begun
        self._intervals.append(interval)
        if self._vsync:
            self._enqueue(flipping, interval)
        return Timing(drawn - begun + (0.0 if self._window.vsync else flipping), interval)

    def _enqueue(self, flipping: float, interval: float) -> None:
        period, now = self._period, self._begun
        # A frame follows the one before. With none queued, the next refresh is half of one away.
        queued = max(self._seen + period - now, period / 2 - flipping, 0.0) / period
        if flipping > period * JITTER / 2 and abs(interval - period) < period * JITTER:
            # The wait ended at a refresh. Rounding stops drift, as when "60 Hz" is really 59.94.
            queued = round(queued)
        if queued > LONGEST_QUEUE:
            self._vsync, queued = False, 0.0
        self._seen = now + queued * period
