"""Play, pause, seek and loop, with the music as the clock.

The mixer streams from a file on its own thread, so no slow frame can starve it.
"""

import logging
import math
from collections import deque
from pathlib import Path
from time import perf_counter
from typing import Protocol, Self

import pygame
from pygame import mixer

from marchline.audio.pcm import RATE
from marchline.errors import MarchlineError
from marchline.play.quiet import quiet
from marchline.timeline.timing import INSIDE

BUFFER = 1024  # samples
MIXER_LEAD = 2 * BUFFER / RATE  # it counts the buffer just mixed, and one more is queued
KEPT_READINGS = 48  # of the mixer's position, taken one a frame


class Sound(Protocol):
    @property
    def playable(self) -> Path: ...
    @property
    def duration(self) -> float: ...


class Transport:
    """A playhead that stays from `start` up to `end`. Those and `loop` can be set at any time.

    `latency` is how many seconds later than usual the sound reaches the listener.
    """

    def __init__(
        self, start: float = 0.0, end: float = math.inf, *, loop: bool = False, latency: float = 0.0
    ) -> None:
        self.start, self.end, self.loop = start, end, loop
        self.playing = False
        self.position = start  # the last time given out
        self._latency = MIXER_LEAD + latency
        self._has_device: bool | None = None
        self._sound_ends = 0.0  # 0 in silence
        self._started_at = 0.0
        self._readings: deque[float] = deque(maxlen=KEPT_READINGS)  # estimates of `_offset`
        self._offset = 0.0  # from perf_counter to the demo's time

    @property
    def finished(self) -> bool:
        return not self.playing and self.position >= self.end - INSIDE

    def load(self, music: Sound | None) -> None:
        """Change the music, and carry on from the same moment."""
        if music and self._has_device is None:
            self._has_device = _open_mixer()
        if music and self._has_device:
            try:
                mixer.music.load(music.playable)
            except pygame.error as error:
                raise MarchlineError(f"Cannot play {music.playable}: {error}.") from None
        self._pause_mixer()
        self._sound_ends = music.duration if music and self._has_device else 0.0
        self.seek(self.position)

    def play(self) -> None:
        """From the playhead, or from the start if that is at the end."""
        if not self.playing:
            position = self.start if self.finished else self.position
            self.playing = True
            self.seek(position)

    def pause(self) -> None:
        self.playing = False
        self._pause_mixer()

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def seek(self, seconds: float) -> None:
        self.position = self._started_at = max(min(seconds, self.end - INSIDE), self.start)
        # Pausing first also keeps a buffer of the old sound out of the new count.
        self._pause_mixer()
        self._readings.clear()
        audible = self.playing and self.position < self._sound_ends - BUFFER / RATE
        if audible:
            mixer.music.play(start=self.position)
        self._offset = self.position - perf_counter() - (self._latency if audible else 0.0)

    def now(self, ahead: float = 0.0) -> float:
        """The moment that will be heard in `ahead` seconds. Only a seek or a loop turns it back."""
        if self.playing:
            self._follow_mixer()
            self.position = max(self.position, perf_counter() + ahead + self._offset)
            if self.position >= self.end and not self.loop:
                self.pause()
            if not self.start <= self.position < self.end:
                self.seek(self.start if self.loop else self.position)
        return self.position

    def close(self) -> None:
        if self._has_device:
            mixer.quit()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _follow_mixer(self) -> None:
        """The mixer's thread can wake late but never early, so the highest reading is the truth.

        Past the end of the music there are no readings, and the last offset stands.
        """
        if not self._sound_ends:
            return
        mixed, moment = mixer.music.get_pos() / 1000, perf_counter()
        if mixer.music.get_busy():
            self._readings.append(self._started_at + mixed - self._latency - moment)
            self._offset = max(self._readings)

    def _pause_mixer(self) -> None:
        if self._has_device:
            mixer.music.pause()


def _open_mixer() -> bool:
    try:
        with quiet():
            mixer.init(RATE, -16, 2, BUFFER, allowedchanges=0)
    except pygame.error:
        logging.getLogger("marchline").warning("There is no sound device, so this plays silently.")
        return False
    mixer.music.set_volume(1)  # pygame starts just below
    return True
