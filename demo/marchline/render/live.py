"""Frames into a window, at any share of its resolution."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marchline.errors import MarchlineError
from marchline.render import compose, queries
from marchline.render.feedback import History, needs_full_size, warm_up_plan
from marchline.render.gpu import Context, Executor, Framebuffer
from marchline.render.plan import SCREEN, Plan, Size
from marchline.render.source import Mode, Options
from marchline.render.tuning import choose_compute
from marchline.timeline.frame import Frame

if TYPE_CHECKING:
    from marchline.timeline import Timeline

REFINED_SAMPLES = 16
MAX_EDITED_PROGRAMS = 300  # each edit of a shader leaves its old programs behind


class LiveRenderer:
    """With `bake=False`, no change of a value recompiles anything."""

    def __init__(self, gl: Context, size: Size, *, bake: bool = True) -> None:
        self.executor = Executor(gl, size, kept_programs=None if bake else MAX_EDITED_PROGRAMS)
        self._gl, self._bake = gl, bake
        self._history = History(self.executor.forget, checkpoints=not bake)

    @property
    def replayed(self) -> float | None:
        """While `refine` replays feedback, how far it has come, from 0 to 1."""
        return self._history.progress

    def tune(self, timeline: "Timeline") -> None:
        """Use the faster kind of shader for a demo. Call this before compiling anything."""
        compute = choose_compute(self._gl, timeline, self.executor.size)
        self.executor.use(self.executor.driver._replace(compute=compute))

    def draw(
        self,
        frame: Frame,
        target: Framebuffer,
        origin: tuple[int, int] = (0, 0),
        *,
        scale: float = 1.0,
        view: str | None = None,
    ) -> None:
        """Draw at `scale` of the width, and enlarge that to fill the renderer's size."""
        self.executor.canary.check()
        self.executor.screen = target, origin
        with self._planned(frame, view) as plan:
            self.executor.run(plan, 1.0 if needs_full_size(frame) else scale)

    def refine(
        self, frame: Frame, target: Framebuffer, seconds: float, view: str | None = None
    ) -> Iterator[int]:
        """Draw at a recording's quality, in steps of about `seconds`. Each gives the number of
        samples that the target shows. Any other drawing spoils the steps that are left."""
        self.executor.screen, shown = (target, (0, 0)), 0
        yield from (shown for _ in self._replay(frame, view, seconds))
        for plan, samples in compose.refine(frame, self._options(view, REFINED_SAMPLES)):
            # Nothing may show the target between the picture and its overlays.
            first = next(index for index, draw in enumerate(plan) if SCREEN in draw.targets)
            yield from (shown for _ in self.executor.steps(plan[:first], seconds))
            self.executor.run(plan[first:])
            yield (shown := samples)

    def prepare(self, frame: Frame, target: Framebuffer) -> Iterator[None]:
        """Compile what a frame needs, one program at each step. It changes no picture."""
        self.executor.screen = target, (0, 0)
        return self.executor.prepare(self.warm_up_plan(frame))

    def warm_up_plan(self, frame: Frame) -> Plan:
        """Draws with every program that playing a frame needs, to be compiled and not run."""
        options = replace(self._options(None), is_live=True)
        return warm_up_plan(frame, options) + compose.compose(frame, options, SCREEN)

    def profile(self, frame: Frame, target: Framebuffer, scale: float = 1.0) -> dict[str, float]:
        """Draw, and give the seconds of each pass."""
        self.executor.screen = target, (0, 0)
        with self._planned(frame, None) as plan:
            return self.executor.profile(plan, 1.0 if needs_full_size(frame) else scale)

    def distances(self, frame: Frame, points: ArrayLike) -> NDArray[np.float32]:
        return queries.distances(self.executor, frame, self._options(None), points)

    def pick(self, frame: Frame, uv: tuple[float, float]) -> queries.Pick | None:
        return queries.pick(self.executor, frame, self._options(None), uv)

    def resize(self, size: Size) -> None:
        self.executor.resize(size)
        self._history.reset()

    def release(self) -> None:
        self.executor.release()

    @contextmanager
    def _planned(self, frame: Frame, view: str | None) -> Iterator[Plan]:
        try:
            plan, options = self._history.follow(frame, replace(self._options(view), is_live=True))
            yield plan + compose.compose(frame, options, SCREEN)
        except MarchlineError:
            self._history.reset()  # it has counted steps that were never drawn
            raise

    def _replay(self, frame: Frame, view: str | None, seconds: float) -> Iterator[None]:
        """Bring feedback exactly to the frame's step, with a pause about every `seconds`."""
        paused = perf_counter()
        for plan in self._history.seek(frame, self._options(view)):
            yield from self.executor.steps(plan, seconds)
            if perf_counter() > paused + seconds:
                yield
                paused = perf_counter()

    def _options(self, view: str | None, samples: int = 1) -> Options:
        return Options(self.executor.size, Mode.of(view), samples, bake=self._bake)
