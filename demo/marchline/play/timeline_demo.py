"""A timeline as the player plays it: each frame is worked out when it is due."""

import functools
import logging
from collections.abc import Iterable
from pathlib import Path

from marchline.audio import Music
from marchline.play.demo import Demo, Pictures
from marchline.play.governor import Passage, passage_of
from marchline.render import VIEWS, LiveRenderer, key_frames
from marchline.render.gpu import Context, Framebuffer
from marchline.render.plan import Plan, Size
from marchline.timeline import Timeline
from marchline.timeline.tolerance import tolerant

log = logging.getLogger("marchline")


class TimelineDemo(Demo):
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = tolerant(timeline, lambda e: log.warning("%s The demo goes on.", e))
        self.title, self.name = timeline.title, timeline.path.stem
        self.duration, self.shots = timeline.duration, timeline.shots
        self.aspect, self.views = None, list(VIEWS)

    @property
    def files(self) -> Iterable[Path]:
        return self._timeline.files

    def seconds(self, text: str, end: bool = False) -> float:
        return self._timeline.seconds(text, end)

    def load_music(self) -> Music | None:
        if music := self._timeline.music:
            _ = music.analysis, music.playable  # each is made on first use
        return music

    def open(self, gl: Context, size: Size) -> Pictures:
        return TimelinePictures(self._timeline, LiveRenderer(gl, size))


class TimelinePictures(Pictures):
    def __init__(self, timeline: Timeline, renderer: LiveRenderer) -> None:
        self._timeline, self._renderer, self.executor = timeline, renderer, renderer.executor
        self._frame = functools.lru_cache(maxsize=1)(timeline.at)

    def tune(self) -> None:
        self._renderer.tune(self._timeline)

    def key_times(self) -> Iterable[float]:
        return (frame.time for frame in key_frames(self._timeline))

    def passage(self, seconds: float) -> Passage:
        return passage_of(self._frame(seconds))

    def warm_up_plan(self, seconds: float) -> Plan:
        return self._renderer.warm_up_plan(self._frame(seconds))

    def draw(
        self,
        seconds: float,
        target: Framebuffer,
        origin: tuple[int, int],
        scale: float,
        view: str | None,
    ) -> None:
        self._renderer.draw(self._frame(seconds), target, origin, scale=scale, view=view)

    def resize(self, size: Size) -> None:
        self._renderer.resize(size)
