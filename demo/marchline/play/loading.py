"""Everything slow, done behind a loading bar so that no cut stalls."""

from concurrent.futures import wait
from time import perf_counter

import pygame

from marchline.audio import Music
from marchline.errors import MarchlineError, raise_all
from marchline.play.background import in_background
from marchline.play.governor import Governor, passage_of
from marchline.play.screen import Screen
from marchline.play.window import is_quit
from marchline.render.gpu import is_software
from marchline.timeline.frame import Frame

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

    def decode(self, music: Music) -> None:
        """On a thread that can be abandoned, since an hour of music takes a while."""
        done = in_background(lambda: (music.analysis, music.playable))
        while not wait([done], timeout=0.02).done:
            self._progress(0)
        done.result()

    def warm_up(self, frames: list[Frame]) -> None:
        """Compile each frame's shaders, and tell the governor what it costs."""
        errors = []
        for index, frame in enumerate(frames):
            self._progress((index + 0.5) / len(frames))
            try:
                for _ in self._screen.renderer.prepare(frame, self._screen.window.target):
                    _check_for_quit()
                self._measure(frame)
            except MarchlineError as error:
                errors.append(error)
        raise_all(errors)

    def _measure(self, frame: Frame) -> None:
        governor, passage = self._governor, passage_of(frame)
        if not is_software(self._screen.window.gl):
            self._cost(frame, TINY_SCALE)  # a GPU draws a new program in slow, cautious tiles
        if self._time_left <= 0:
            governor.calibrate(passage, ROUGH_SCALE, self._cost(frame, ROUGH_SCALE))
            return
        if not governor.overhead:
            governor.overhead = min(self._cost(frame, TINY_SCALE) for _ in range(3))
        scale = self._guesses.get(kind := bool(frame.handover), ROUGH_SCALE)
        for _ in range(3):
            cost = self._cost(frame, scale)
            self._time_left -= cost
            governor.calibrate(passage, scale, cost)
            tried, scale = scale, governor.scale_for(passage)
            if 1 / TOLERANCE < scale / tried < TOLERANCE:
                break
        self._guesses[kind] = scale

    def _cost(self, frame: Frame, scale: float) -> float:
        begun = perf_counter()
        self._screen.draw(frame, scale)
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
