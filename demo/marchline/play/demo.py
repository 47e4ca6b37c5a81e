"""What the player needs of a demo, be it a timeline or the baked plan in an archive."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Protocol

from marchline.play.governor import Passage
from marchline.play.transport import Sound
from marchline.render.gpu import Context, Executor, Framebuffer
from marchline.render.plan import Plan, Size


class Shot(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def start(self) -> float: ...
    @property
    def end(self) -> float: ...


class Pictures(Protocol):
    """Draws a demo in one OpenGL context. Times are the demo's seconds."""

    executor: Executor

    def tune(self) -> None:
        """Use the faster kind of shader. Call this before compiling anything."""

    def key_times(self) -> Iterable[float]:
        """One in each passage."""

    def passage(self, seconds: float) -> Passage: ...

    def warm_up_plan(self, seconds: float) -> Plan:
        """Draws with every program that a passage needs, to be compiled and not run."""

    def draw(
        self,
        seconds: float,
        target: Framebuffer,
        origin: tuple[int, int],
        scale: float,
        view: str | None,
    ) -> None: ...

    def resize(self, size: Size) -> None: ...


class Demo(Protocol):
    title: str
    name: str  # for the files of screenshots
    duration: float
    shots: Sequence[Shot]
    aspect: float | None  # None if it can be drawn at any
    views: Sequence[str]  # for debugging

    @property
    def files(self) -> Iterable[Path]:
        """Those that no output may replace."""

    def seconds(self, text: str, end: bool = False) -> float:
        """A time as the user writes it."""

    def load_music(self) -> Sound | None:
        """This may be slow."""

    def open(self, gl: Context, size: Size) -> Pictures: ...
