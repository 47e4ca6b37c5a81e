"""Frames as arrays, with no window. Each is a pure function of its time."""

import contextlib
import functools
import logging
import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marchline.errors import MarchlineError
from marchline.render import compose, queries
from marchline.render.camera import target_distance
from marchline.render.feedback import History
from marchline.render.gpu import (
    LONGEST_DRAW,
    CompileQueue,
    Driver,
    Executor,
    LoopLimit,
    has_compute,
    headless_context,
)
from marchline.render.plan import Buffer, Plan, Size
from marchline.render.preparation import compile_frames, key_frames, link_frames
from marchline.render.source import Mode, Options
from marchline.render.tuning import choose_compute
from marchline.timeline.frame import Frame
from marchline.timeline.timing import INSIDE

if TYPE_CHECKING:
    from marchline.timeline import Timeline

MAX_SAMPLES = 1024
KEPT_PROGRAMS = 24  # so that memory does not grow with the demo; each holds about 3 MB on llvmpipe
KEPT_SCENES, PROGRAMS_A_SCENE = 32, 12  # besides, for named scenes, which cuts keep coming back to
REPORT_INTERVAL = 2.0  # seconds between lines about a long replay


class Renderer:
    """Draws a timeline's frames.

    `samples` are spread over the pixel, the lens and `shutter` seconds together. `reference`
    takes no shortcut. `view` is one of VIEWS. `gpu` counts EGL's devices from 0. `compute` forces
    compute or fragment shaders; otherwise they are fragment shaders until `prepare` has timed both.
    """

    def __init__(
        self,
        timeline: "Timeline",
        size: Size = (1280, 720),
        samples: int = 1,
        reference: bool = False,
        *,
        shutter: float = 0.0,
        view: str | None = None,
        gpu: int | None = None,
        compute: bool | None = None,
    ) -> None:
        if not 1 <= samples <= MAX_SAMPLES:
            raise MarchlineError(f"Samples must be from 1 to {MAX_SAMPLES}, not {samples}.")
        self.timeline, self.samples, self.shutter = timeline, samples, shutter
        self.reference, self.view = reference, view
        self._gl, self._gpu = headless_context(gpu), gpu
        self._closed, self._is_tuned = False, compute is not None or reference
        try:
            self.description: str = self._gl.info["GL_RENDERER"]
            self.can_compute = has_compute(self._gl)
            width, height = size
            scenes = {shot.origin.scene for shot in timeline.shots} - {None}
            kept = KEPT_PROGRAMS + PROGRAMS_A_SCENE * min(len(scenes), KEPT_SCENES)
            self._executor = Executor(self._gl, (width, height), compute, kept)
            self._history = History(self._executor.forget)
        except BaseException:
            self._gl.release()
            raise

    @property
    def size(self) -> Size:
        return self._executor.size

    @property
    def compute(self) -> bool:
        """Whether it marches in compute shaders."""
        return self._executor.driver.compute

    def frame(self, seconds: float) -> NDArray[np.uint8]:
        """sRGB, of shape (height, width, 3), top row first."""
        with self._current() as executor:
            return executor.read(self._draw_frame(seconds, 8), 3)

    def pixels(self, seconds: float, bits: int = 8) -> NDArray[Any]:
        """As `frame`, but RGBA with 8 or 16 bits a channel, as encoders like it."""
        with self._current() as executor:
            return executor.read(self._draw_frame(seconds, bits))

    def stream(self, times: Iterable[float], bits: int = 8) -> Iterator[NDArray[Any]]:
        """The `pixels` at each time. A GPU draws the next frame while the last one is copied."""
        copying: Callable[[], NDArray[Any]] | None = None
        for seconds in times:
            with self._current() as executor:
                drawn = self._draw_frame(seconds, bits)
                pixels = copying() if copying else None
            with self._gl:  # the check for a lost context would wait for the copy
                copying = executor.read_later(drawn)
            if pixels is not None:
                yield pixels
        if copying:
            with self._current():
                pixels = copying()
            yield pixels

    def linear(self, seconds: float) -> NDArray[np.float32]:
        """The light after exposure, before filters and the tone map: (height, width, 3)."""
        frame = self.timeline.at(seconds)
        nearby = functools.partial(self._nearby, frame)
        with self._current() as executor:
            self._replay(frame, filters=False)
            light = self._draw(
                lambda options: compose.linear(frame, options, nearby),
                replace(self._options, full_floats=True),
            )
            return executor.read(light, 3).astype(np.float32, copy=False)

    def depth(self, seconds: float) -> NDArray[np.float32]:
        """The distance along each pixel's ray, top row first; infinity for a miss."""
        options = Options(self.size, Mode.of(None, self.reference), full_floats=True)
        frame = self.timeline.at(seconds)
        picture, (plan,) = compose.accumulate(frame, 0, options)
        with self._current() as executor, np.errstate(divide="ignore"):
            self._replay(frame, filters=False)
            light = executor.read(self._draw(lambda _: (plan, picture.buffer), options))
            return target_distance(picture.source.camera) / light[..., 3].astype(np.float32)

    def distances(self, seconds: float, points: ArrayLike) -> NDArray[np.float32]:
        """The scene's distance field at points of shape (n, 3)."""
        frame = self.timeline.at(seconds)
        with self._current() as executor:
            if frame.scene.layers:
                self._replay(frame, filters=False)
            return queries.distances(executor, frame, self._options, points)

    def prepare(self, start: float = 0.0, end: float = math.inf, alone: bool = False) -> None:
        """Choose the faster kind of shader, compile the shots between two times, and raise all
        their mistakes. If that is slow, other processes help, unless it must work `alone`."""
        with self._current() as executor:
            if not self._is_tuned:
                shots = [s for s in self.timeline.shots if start < s.end and s.start < end]
                compute = choose_compute(self._gl, self.timeline, self.size, self.samples, shots)
                executor.use(executor.driver._replace(compute=compute))
                self._is_tuned = True
        self.compile(key_frames(self.timeline, start, end), alone)

    def compile(self, frames: Iterable[Frame], alone: bool = False) -> None:
        """As `prepare`, for just these frames and with the present kind of shader."""
        with self._current() as executor:
            compile_frames(CompileQueue(executor, self._gpu, alone), frames, self._options)

    def check(self) -> None:
        """Compile every shot as plain GLSL 330, and raise what any driver would refuse."""
        with self._current() as executor:
            driver = executor.driver
            executor.use(Driver(strict=True))
            try:
                options = replace(self._options, size=(16, 16))  # which keeps text small
                link_frames(executor, key_frames(self.timeline, fewest=True), options)
            finally:
                executor.use(driver)

    def resize(self, size: Size) -> None:
        with self._current() as executor:
            executor.resize(size)
            self._history.reset()

    def close(self) -> None:
        if not self._closed:
            with self._gl:
                self._executor.release()
            self._gl.release()
            self._closed = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _options(self) -> Options:
        """Several samples are always summed in full floats, so that what `prepare` compiles serves
        frames of any depth, and `linear` too. A driver compiles again for another format."""
        mode = Mode.of(self.view, self.reference)
        return Options(self.size, mode, self.samples, self.shutter, full_floats=self.samples > 1)

    @contextlib.contextmanager
    def _current(self) -> Iterator[Executor]:
        """Make this renderer's context the current one, since several can be open."""
        if self._closed:
            raise MarchlineError("This renderer is closed.")
        with self._gl:
            try:
                yield self._executor
            finally:  # a lost context also looks like a mistake in a shader, or a lack of memory
                self._executor.canary.check()

    def _draw_frame(self, seconds: float, bits: int) -> Buffer:
        frame, target = self.timeline.at(seconds), compose.output_buffer(bits)
        nearby = functools.partial(self._nearby, frame)
        self._replay(frame)
        return self._draw(
            lambda options: (compose.compose(frame, options, target, nearby), target),
            replace(self._options, bits=bits),
        )

    def _replay(self, frame: Frame, filters: bool = True) -> None:
        """Bring the frame's buffers, and its filters' memory, to its step."""
        due = time.monotonic() + REPORT_INTERVAL
        for plan in self._history.seek(frame, self._options, filters):
            for _ in self._executor.steps(plan, LONGEST_DRAW, is_whole=False):
                pass
            if time.monotonic() > due and (share := self._history.progress):
                due = time.monotonic() + REPORT_INTERVAL
                message = f"Replaying the feedback up to {frame.time:.4g} s: {share:.0%}"
                logging.getLogger("marchline").info("%s", message)

    def _draw(self, plan_for: Callable[[Options], tuple[Plan, Buffer]], options: Options) -> Buffer:
        plan, result = plan_for(options)
        try:
            for _ in self._executor.steps(plan, LONGEST_DRAW):
                pass
        except LoopLimit:
            if not (driver := self._executor.driver).unrolls:
                self._executor.use(driver._replace(unrolls=True))
                return self._draw(plan_for, options)
            if options.packets:  # four samples in one run of a shader loop four times as long
                return self._draw(plan_for, replace(options, packets=False))
            raise
        return result

    def _nearby(self, frame: Frame, offset: float) -> Frame:
        """The shutter never opens across a cut. Where an expression fails between two frames, as
        1 / x can, that sample takes the frame's own moment, which is no reason to stop."""
        shot = self.timeline.shots[frame.scene.shot]
        try:
            return self.timeline.at(max(min(frame.time + offset, shot.end - INSIDE), shot.start))
        except MarchlineError:
            return frame
