"""Everything slow, done behind a loading bar so that no cut stalls."""

from concurrent.futures import wait
from time import perf_counter

import pygame

from marchline.errors import MarchlineError, raise_all
from marchline.play.background import in_background
from marchline.play.demo import Demo
from marchline.play.governor import Governor
from marchline.play.screen import Screen
from marchline.play.transport import Sound
from marchline.play.window import is_quit
from marchline.render.gpu import is_software

# A scale is the share of the picture's width that is drawn. The first shots are timed near the
# scale that they will play at. Later ones get one quick draw, which tends to overrate their cost.
MEASURING_SECONDS = 0.1  # of drawing, for the first shots
TOLERANCE = 1.6  # the factor by which the timed scale may miss the one that the governor then picks
ROUGH_SCALE = 1 / 6  # for the later shots
TINY_SCALE = 0.01  # so few pixels that a frame costs only its fixed overhead
BAR_SECONDS = 0.1  # between redraws of the bar


class Cancelled(Exception):
    """The viewer has quit."""


def _check_for_quit() -> None:
    if any(map(is_quit, pygame.event.get())):
        raise Cancelled


class Loader:
    def __init__(self, screen: Screen, governor: Governor) -> None:
        self._screen, self._governor = screen, governor
        self._shown, self._time_left = 0.0, MEASURING_SECONDS
        self._guesses: dict[bool, float] = {}  # the last scale found in a transition, and outside
        self._flip_cost = float("inf")

    def load_music(self, demo: Demo) -> Sound | None:
        """On a thread that can be abandoned, since an hour of music takes a while."""
        done = in_background(demo.load_music)
        while not wait([done], timeout=0.02).done:
            self._progress(0)
        return done.result()

    def warm_up(self, times: list[float]) -> None:
        """Compile the shaders of the passage at each time, and tell the governor what it costs."""
        errors = []
        for index, seconds in enumerate(times):
            self._progress((index + 0.5) / len(times))
            try:
                for _ in self._screen.pictures.prepare(seconds, self._screen.window.target):
                    _check_for_quit()
                self._measure(seconds)
            except MarchlineError as error:
                errors.append(error)
        raise_all(errors)

    def _measure(self, seconds: float) -> None:
        governor, passage = self._governor, self._screen.pictures.passage(seconds)
        if not is_software(self._screen.window.gl):
            self._cost(seconds, TINY_SCALE)  # a GPU draws a new program in slow, cautious tiles
        if self._time_left <= 0:
            governor.calibrate(passage, ROUGH_SCALE, self._cost(seconds, ROUGH_SCALE))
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
        _check_for_quit()
        screen, window = self._screen, self._screen.window
        if perf_counter() > self._shown + BAR_SECONDS:
            self._governor.set_display(window.refresh_rate, screen.follow_window())
            screen.draw_progress(share)
            window.gl.finish()
            begun = perf_counter()
            window.flip()
            self._shown = perf_counter()
            self._flip_cost = min(self._flip_cost, 0 if window.vsync else self._shown - begun)
