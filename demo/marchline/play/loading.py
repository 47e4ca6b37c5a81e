"""Everything slow, done behind a loading bar so that no cut stalls."""

import threading
from concurrent.futures import Future, wait
from time import perf_counter

import pygame

from marchline.audio import Music
from marchline.errors import MarchlineError, raise_all
from marchline.play.governor import Governor, passage_of
from marchline.play.screen import Screen
from marchline.play.window import is_quit
from marchline.timeline.frame import Frame

SPECK, GLIMPSE = 0.01, 1 / 6  # scales: one that leaves only the overhead, and one for a first guess
COMPILED = 0.03  # seconds: a glimpse that takes longer may have compiled something
REHEARSAL = 0.6  # seconds to spend on better guesses, however many shots there are
BAR_SECONDS = 0.1  # between redraws of the bar


class Cancelled(Exception):
    """The viewer has quit."""


class Loader:
    def __init__(self, screen: Screen, governor: Governor) -> None:
        self._screen, self._governor = screen, governor
        self._shown = 0.0
        self._flip_cost = float("inf")

    def decode(self, music: Music) -> None:
        """On a thread that can be abandoned, since an hour of music takes a while."""
        done: Future[object] = Future()

        def work() -> None:
            try:
                done.set_result((music.analysis, music.playable))
            except Exception as error:
                done.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        while not wait([done], timeout=0.02).done:
            self._progress(0)
        done.result()

    def rehearse(self, frames: list[Frame]) -> None:
        """Draw each frame, which compiles its shaders, and tell the governor what it costs."""
        governor, errors, glimpses = self._governor, [], []
        for index, frame in enumerate(frames):
            self._progress(0.9 * (index + 0.5) / len(frames))
            try:
                cost = self._cost(frame, GLIMPSE)
                glimpses.append(cost if cost < COMPILED else self._cost(frame, GLIMPSE))
            except MarchlineError as error:
                errors.append(error)
        raise_all(errors)
        cheapest = frames[glimpses.index(min(glimpses))]
        governor.overhead = min(self._cost(cheapest, SPECK) for _ in range(3))
        for frame, cost in zip(frames, glimpses, strict=True):
            governor.calibrate(passage_of(frame), GLIMPSE, cost)
        deadline = perf_counter() + REHEARSAL
        for frame in frames * 2:
            if (left := deadline - perf_counter()) < 0:
                break
            self._progress(1 - 0.1 * left / REHEARSAL)
            scale = governor.scale_for(passage_of(frame))
            governor.calibrate(passage_of(frame), scale, self._cost(frame, scale))

    def _cost(self, frame: Frame, scale: float) -> float:
        begun = perf_counter()
        self._screen.draw(frame, scale)
        self._screen.window.gl.finish()
        return perf_counter() - begun + self._flip_cost

    def _progress(self, share: float) -> None:
        """Show the bar, and listen for Esc."""
        if any(map(is_quit, pygame.event.get())):
            raise Cancelled
        screen, window = self._screen, self._screen.window
        if perf_counter() > self._shown + BAR_SECONDS:
            self._governor.set_display(window.refresh_rate, screen.follow_window())
            screen.draw_progress(share)
            window.gl.finish()
            begun = perf_counter()
            window.flip()
            self._shown = perf_counter()
            self._flip_cost = min(self._flip_cost, 0 if window.vsync else self._shown - begun)
