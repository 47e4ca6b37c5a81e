"""Everything slow, done behind a loading bar so that no cut stalls.

A software renderer compiles slowly, so there the bar ends once other processes can be trusted to
keep ahead of the playhead. A GPU waits for all: its frames have no time to spare for loading, and
its shots need timing before they are shown.
"""

from concurrent.futures import wait
from time import perf_counter
from typing import NamedTuple

import pygame

from marchline.errors import MarchlineError
from marchline.play.background import in_background
from marchline.play.demo import Demo
from marchline.play.governor import Governor, Passage
from marchline.play.screen import Screen
from marchline.play.transport import Sound, Transport
from marchline.play.window import is_quit
from marchline.render.gpu import CompileQueue, is_software

# A scale is the share of the picture's width that is drawn. The first shots are timed near the
# scale that they will play at. Later ones get one quick draw, which tends to overrate their cost.
MEASURING_SECONDS = 0.1  # of drawing, for the first shots
ROUGH_SECONDS = 1.0  # for the later ones, after which those with the same programs share a timing
TOLERANCE = 1.6  # the factor by which the timed scale may miss the one that the governor then picks
ROUGH_SCALE = 1 / 6  # for the later shots
TINY_SCALE = 0.01  # so few pixels that a frame costs only its fixed overhead
BAR_SECONDS = 0.1  # between redraws of the bar
COMPILING_SHARE = 0.8  # of the bar; timing has the rest


class Cancelled(Exception):
    """The viewer has quit."""


class Part(NamedTuple):
    """A time in a passage, and the start and end of its shot."""

    seconds: float
    start: float
    end: float


class Loader:
    def __init__(self, screen: Screen, governor: Governor, transport: Transport) -> None:
        self._screen, self._governor, self._transport = screen, governor, transport
        screen.pictures.executor.screen = screen.window.target, (0, 0)
        self._queue = CompileQueue(screen.pictures.executor)
        self._parts: list[Part] = []  # one for each of the queue's plans
        self._numbers: dict[Passage, int] = {}
        self._untimed: list[int] = []
        self._keys: list[pygame.Event] = []
        self._shown, self._time_left = 0.0, MEASURING_SECONDS
        self._guesses: dict[bool, float] = {}  # the last scale found in a transition, and outside
        self._rough_costs: dict[tuple[int, ...], float] = {}  # by a passage's compile jobs
        self._flip_cost = float("inf")

    def load_music(self, demo: Demo) -> Sound | None:
        """On a thread that can be abandoned, since an hour of music takes a while."""
        done = in_background(demo.load_music)
        while not wait([done], timeout=0.02).done:
            self._progress(0)
        return done.result()

    def add(self, part: Part) -> None:
        pictures, number = self._screen.pictures, len(self._parts)
        self._progress(0)
        try:
            self._queue.add(pictures.warm_up_plan(part.seconds), self._due(part))
        except MarchlineError as error:
            self._queue.errors.append(error)
            return
        self._parts.append(part)
        self._numbers[pictures.passage(part.seconds)] = number
        self._untimed.append(number)

    def load(self) -> list[pygame.Event]:
        """Show the bar until it can play on from the playhead. Gives the keys pressed meanwhile."""
        queue, parts, self._keys = self._queue, self._parts, []
        self.reschedule()
        is_patient = not is_software(self._screen.window.gl)
        while not queue.is_done:
            if is_patient or not queue.has_workers:
                queue.step()
            elif not queue.check_next():  # so that no mistake is left to stop the show
                if queue.keeps_ahead():
                    break
                queue.step()
            self._progress(COMPILING_SHARE * queue.progress)
        queue.raise_mistakes()
        loaded = list(filter(queue.is_loaded, self._untimed))
        self._untimed = sorted(set(self._untimed).difference(loaded))
        for count, number in enumerate(loaded):
            self._progress(queue.progress * (1 - (1 - COMPILING_SHARE) * (1 - count / len(loaded))))
            self._measure(parts[number].seconds, queue.jobs_of(number))
        return self._keys

    def reschedule(self) -> None:
        """After a seek, compile next what is now needed soonest."""
        if not self._queue.is_done:
            self._queue.schedule(lambda number: self._due(self._parts[number]))

    def is_ready(self, passage: Passage) -> bool:
        return passage not in self._numbers or self._queue.is_loaded(self._numbers[passage])

    def load_between_frames(self) -> None:
        self._queue.load_cached()
        self._queue.raise_mistakes()
        if self._queue.is_done:
            self.close()

    def close(self) -> None:
        self._queue.close()

    def _due(self, part: Part) -> float:
        """The seconds until it plays. What is behind the playhead waits for the next loop."""
        transport = self._transport
        lap = transport.end - transport.start if transport.position >= part.end else 0.0
        return max(part.start - transport.position + lap, 0.0)

    def _measure(self, seconds: float, jobs: tuple[int, ...]) -> None:
        governor, passage = self._governor, self._screen.pictures.passage(seconds)
        if self._time_left < -ROUGH_SECONDS and jobs in self._rough_costs:
            governor.calibrate(passage, ROUGH_SCALE, self._rough_costs[jobs])
            return
        if not is_software(self._screen.window.gl):
            self._cost(seconds, TINY_SCALE)  # a GPU draws a new program in slow, cautious tiles
        if self._time_left <= 0:
            self._time_left -= (cost := self._cost(seconds, ROUGH_SCALE))
            self._rough_costs[jobs] = max(cost, self._rough_costs.get(jobs, 0.0))
            governor.calibrate(passage, ROUGH_SCALE, cost)
            return
        if not governor.overhead:
            governor.overhead = min(self._cost(seconds, TINY_SCALE) for _ in range(3))
        scale = self._guesses.get(kind := passage[1], ROUGH_SCALE)
        for _ in range(3):
            cost = self._cost(seconds, scale)
            self._time_left -= cost
            governor.calibrate(passage, scale, cost)
            tried, scale = scale, governor.scale_for(passage)
            if 1 / TOLERANCE < scale / tried < TOLERANCE:
                break
        self._guesses[kind] = scale

    def _cost(self, seconds: float, scale: float) -> float:
        begun = perf_counter()
        self._screen.draw(seconds, scale)
        self._screen.window.gl.finish()
        return perf_counter() - begun + self._flip_cost

    def _progress(self, share: float) -> None:
        """Show the bar, and listen for Esc."""
        if any(map(is_quit, events := pygame.event.get())):
            raise Cancelled
        self._keys += (event for event in events if event.type == pygame.KEYDOWN)
        screen, window = self._screen, self._screen.window
        if perf_counter() > self._shown + BAR_SECONDS:
            self._governor.set_display(window.refresh_rate, screen.follow_window())
            screen.draw_progress(share)
            window.gl.finish()
            begun = perf_counter()
            window.flip()
            self._shown = perf_counter()
            self._flip_cost = min(self._flip_cost, 0 if window.vsync else self._shown - begun)
