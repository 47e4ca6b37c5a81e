"""The moment that the editor shows: playing, stepping and looping."""

import math
from collections.abc import Iterable

from marchline.audio import Music
from marchline.edit.project import Project
from marchline.play import Transport
from marchline.timeline import Shot
from marchline.timeline.timing import INSTANT

FRAME = 1 / 60  # seconds


class Playhead:
    def __init__(self, project: Project, transport: Transport) -> None:
        self._project, self._transport = project, transport
        self.loop: tuple[float, float] | None = None
        self._music: Music | None = None

    @property
    def seconds(self) -> float:
        return min(self._transport.position, self._project.timeline.duration)

    @property
    def shot(self) -> Shot:
        return self._project.timeline.shot_at(self.seconds)

    @property
    def is_playing(self) -> bool:
        return self._transport.playing

    @property
    def is_in_transition(self) -> bool:
        return bool(self.shot.entrance and self.seconds < self.shot.entrance.end - INSTANT)

    def follow(self) -> None:
        """Catch up with the timeline's length and its music."""
        self._bound()
        if (music := self._project.timeline.music) is not self._music:
            self._music = music
            self._transport.load(music)

    def advance(self, ahead: float) -> None:
        self._bound()
        self._transport.now(ahead)

    def seek(self, seconds: float) -> None:
        self._transport.start, self._transport.end = 0.0, self._project.timeline.duration
        self._transport.seek(seconds)
        self._bound()

    def pause(self) -> None:
        self._transport.pause()

    def toggle(self) -> None:
        if self.loop and not (self.is_playing or self._transport.loop):
            self.seek(self.loop[0])
        self._transport.toggle()

    def step(self, unit: str, direction: int) -> None:
        """To the next or the last frame, beat, bar or shot. With no tempo a beat is 1 s."""
        timeline, now = self._project.timeline, self.seconds

        def whole(count: float) -> float:
            return math.floor(count + 1e-4) + 1 if direction > 0 else math.ceil(count - 1e-4) - 1

        if unit == "shot":
            self.step_among((shot.start for shot in timeline.shots), direction)
        elif unit == "frame" or not (tempo := timeline.tempo):
            length = {"frame": FRAME, "beat": 1.0, "bar": 4.0}[unit]
            self.seek(whole(now / length) * length)
        elif unit == "beat":
            self.seek(tempo.seconds_at(whole(tempo.beat_at(now))))
        else:
            self.seek(tempo.seconds_at(tempo.beat_of(whole(tempo.bar_of(tempo.beat_at(now))))))

    def step_among(self, times: Iterable[float], direction: int) -> None:
        now = self.seconds
        ahead = (time for time in times if (time - now) * direction > 1e-5)
        self.seek(min(ahead, key=lambda time: abs(time - now), default=now))

    def set_loop(self, start: float | None, end: float | None) -> None:
        """An end that is not given stays where it was, or goes to that end of the demo."""
        duration = self._project.timeline.duration
        first, last = self.loop or (0.0, duration)
        if start is None:
            start = first if end is None or first < end else 0.0
        if end is None:
            end = last if last > start else duration
        self.loop = (start, end) if end - start > FRAME else None
        self._bound()

    def toggle_loop(self) -> None:
        self.set_loop(self.shot.start, self.shot.start if self.loop else self.shot.end)

    def _bound(self) -> None:
        """The loop holds the playhead only while that is inside it."""
        transport, duration = self._transport, self._project.timeline.duration
        first, last = self.loop or (0.0, 0.0)
        last = min(last, duration)
        transport.loop = first <= transport.position < last
        transport.start, transport.end = (first, last) if transport.loop else (0.0, duration)
