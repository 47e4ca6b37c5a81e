"""The window's flip, the pacer and the governor against simulated swap chains."""

import math
from types import SimpleNamespace

import numpy as np
import pytest

from marchline.play import Governor, Pacer, Window, pacer

SHOT = (0, False)
# Where the driver waits for the display, and how many frames it then still has queued.
CHAINS = [("flip", 0), ("flip", 2), ("finish", 1), ("draw", 1), ("draw", 2), ("never", 0)]
RATES = [(60, 60), (60, 59.94), (59, 59.94), (144, 143.86)]  # as reported, and in truth


class Driver:
    """A clock, a display, and the calls that a window makes."""

    def __init__(self, waits_at, queue, rate):
        self.now, self.shown = 100.0041, []
        self._waits_at, self._queue, self._rate = waits_at, queue, rate
        self._random = np.random.default_rng(1)

    def perf_counter(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds

    def draw(self, seconds):
        self._wait("draw")
        self.now += seconds * self._random.normal(1, 0.03)

    def clear(self, *_, **__):
        self.draw(0.00002)

    def finish(self):
        self._wait("finish")

    def flip(self):
        self.now += 0.0001
        refresh = math.ceil(self.now * self._rate)
        if self.shown and self._waits_at != "never":
            refresh = max(refresh, round(self.shown[-1] * self._rate) + 1)
        self.shown.append(refresh / self._rate)
        self._wait("flip")

    def _wait(self, call):
        queued = self.shown[: len(self.shown) - self._queue]
        if call == self._waits_at and queued and queued[-1] > self.now:
            self.now = queued[-1] + self._random.uniform(0, 0.0004)  # a thread wakes late


@pytest.fixture(params=CHAINS, ids=str)
def chain(request):
    return request.param


@pytest.fixture(params=RATES, ids=str)
def rates(request):
    return request.param


@pytest.fixture
def play(chain, rates, monkeypatch):
    """Plays frames whose full width takes the given seconds. Gives the last half of them."""
    driver = Driver(*chain, rates[1])
    monkeypatch.setattr(pacer, "time", driver)
    window = SimpleNamespace(handle=driver, gl=driver, target=driver, refresh_rate=rates[0])
    window.vsync, window.flip = True, lambda: Window.flip(window)
    frames, governor = Pacer(window), Governor(rates[0], vsync=True)

    def play(work, count=500):
        scales, meant = [], []
        governor.calibrate(SHOT, 1.0, work)
        for _ in range(count):
            meant.append(driver.now + frames.ahead)
            scales.append(governor.scale_for(SHOT))
            driver.draw(work * scales[-1] ** 2)
            governor.observe(frames.show().cost)
        shown = np.array(driver.shown[-count // 2 :])
        return SimpleNamespace(
            scales=np.array(scales[-count // 2 :]),
            late=shown - meant[-count // 2 :],
            rate=1 / np.diff(shown).mean(),
        )

    return play


def test_a_fast_gpu_keeps_the_full_width_and_the_displays_rate(play, rates):
    played = play(0.002)
    assert (played.scales == 1).all()
    assert played.rate == pytest.approx(rates[1], rel=0.02)


def test_a_slower_gpu_gets_the_width_that_fills_most_of_a_refresh(play, rates):
    played = play(0.03)
    assert 0.7 < np.median(0.03 * played.scales**2) * rates[1] < 0.95
    assert played.rate == pytest.approx(rates[1], rel=0.02)


def test_frames_are_drawn_for_when_they_are_seen_as_the_queue_fills_and_drains(play, chain, rates):
    # With no wait, nothing tells when a refresh is.
    for work, tolerance in (0.002, 0.1), (0.25, 1), (0.03, 1), (0.002, 1):
        late = np.median(np.abs(play(work, 200).late)) * rates[1]
        assert late < (1 if chain[0] == "never" else tolerance)
