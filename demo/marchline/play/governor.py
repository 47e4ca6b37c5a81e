"""Chooses each frame's scale: the share of the picture's width that is marched.

A frame is taken to cost `overhead + work * scale**2` seconds. The model need not be exact, since
the work is measured again on every frame.
"""

import math
from collections import deque
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from marchline.timeline.frame import Frame

Passage: TypeAlias = tuple[int, bool]  # a shot, and whether it is still in its transition

THIRD, LOWEST = 1 / 3, 0.1
SLOWEST_RATE = 24
# Shares of a frame's time. Past the limit the scale comes down, to the aim. Between them it rests.
SMOOTH_AIM, SMOOTH_LIMIT = 0.82, 0.94
SLOW_AIM, SLOW_LIMIT = 0.92, 0.98
RECENT = 7  # frames, of which most must be slow: one hitch changes nothing
PATIENCE = 1.5  # seconds that must show room to spare before the scale goes up
STEP, STEP_SECONDS = 1.05, 0.2  # it then creeps, too gently to see
STILL = 0.3  # seconds that a paused picture or a screenshot may take


def passage_of(frame: "Frame") -> Passage:
    return frame.scene.shot, frame.handover is not None


class Governor:
    """Holds the display's rate down to a third of the width, then gives up rate, then width."""

    def __init__(self, refresh_rate: float, vsync: bool = False, pinned: float | None = None):
        self.overhead = 0.0  # seconds that a frame takes at any scale
        self.scale = pinned or THIRD
        self._vsync, self._pinned = vsync, pinned
        self._openings: dict[Passage, float] = {}  # the work at each one's start
        self._passage: Passage | None = None
        self._work = 0.0  # the present estimate
        self._history: deque[tuple[float, float]] = deque()  # when, and the work then
        self._clock = self._may_rise_at = 0.0
        self._step = STEP
        self.set_display(refresh_rate)

    def set_display(self, refresh_rate: float, growth: float = 1.0) -> None:
        """`growth` is how many times more pixels the picture now has."""
        self._smooth = 1 / refresh_rate
        # With vsync, a frame lasts a whole number of refreshes.
        whole = max(refresh_rate // SLOWEST_RATE, 1) / refresh_rate
        self._slow = whole if self._vsync else 1 / SLOWEST_RATE
        if growth != 1:
            self.overhead *= growth
            self._openings = {passage: work * growth for passage, work in self._openings.items()}
            self._passage = None

    def calibrate(self, passage: Passage, scale: float, cost: float) -> None:
        """Note what a passage's first frame costs, so that it starts at the right scale."""
        self._openings[passage] = self._work_of(scale, cost)
        self._passage = None

    def scale_for(self, passage: Passage) -> float:
        if passage != self._passage:
            self._passage = passage
            self._history.clear()
            self._may_rise_at, self._step = self._clock, math.inf  # a cut hides one leap
            if passage in self._openings and not self._pinned:
                self._work = self._openings[passage]
                self.scale = self._best(self._work, SMOOTH_AIM, SLOW_AIM)
            elif not self._pinned:  # it has not been timed, and may be dear
                self.scale = min(self.scale, THIRD)
        return self.scale

    def scale_for_still(self, passage: Passage) -> float:
        moving = self.scale_for(passage)
        return self._pinned or min(max(self._affordable(self._work, STILL), moving), 1.0)

    def observe(self, cost: float) -> None:
        """Note what the frame at `scale` cost."""
        history = self._history
        self._clock += max(cost, self._smooth)
        history.append((self._clock, self._work_of(self.scale, cost)))
        while len(history) > RECENT and history[0][0] < self._clock - PATIENCE:
            history.popleft()
        if self._pinned or len(history) < RECENT:
            return
        self._work = sorted(history[-age][1] for age in range(1, RECENT + 1))[RECENT // 2]
        if self._best(self._work, SMOOTH_LIMIT, SLOW_LIMIT) < self.scale:
            self.scale = self._best(self._work, SMOOTH_AIM, SLOW_AIM)
            self._may_rise_at = self._clock + PATIENCE
        elif self._clock >= self._may_rise_at:
            self._may_rise_at = self._clock + STEP_SECONDS
            heavy = sorted(work for _, work in history)[len(history) * 3 // 4]
            best = self._best(max(heavy, self._work), SMOOTH_AIM, SLOW_AIM)
            if best > self.scale * STEP or (best > self.scale and best in (THIRD, 1.0)):
                self.scale = min(best, self.scale * self._step)
        self._step = STEP

    def _best(self, work: float, smooth_share: float, slow_share: float) -> float:
        smooth = self._affordable(work, self._smooth * smooth_share)
        # Where the overhead alone is too slow, a picture of mush would gain next to nothing.
        slow = self._affordable(work, max(self._slow * slow_share, self.overhead * 1.15))
        if self._affordable(work, self._slow * SLOW_LIMIT) >= THIRD:
            slow = THIRD
        return max(min(smooth, 1.0), min(slow, THIRD), LOWEST)

    def _affordable(self, work: float, seconds: float) -> float:
        return math.sqrt(max(seconds - self.overhead, 0) / work) if work else 1.0

    def _work_of(self, scale: float, cost: float) -> float:
        self.overhead = min(self.overhead, 0.95 * cost)
        return (cost - self.overhead) / scale**2
