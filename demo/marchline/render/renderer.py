"""Frames as arrays, with no window. Each is a pure function of its time."""

import contextlib
import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Self

import moderngl
import numpy as np
from numpy.typing import ArrayLike, NDArray

from marchline.errors import MarchlineError, raise_all
from marchline.render import motion, optics
from marchline.render.buffers import Buffer, Size
from marchline.render.context import headless_context
from marchline.render.field import Baked
from marchline.render.filters import Exposure
from marchline.render.overlays import Overlays
from marchline.render.pipeline import Pipeline, is_plain, takes
from marchline.render.shadertoy import is_shadertoy
from marchline.timeline.frame import Frame
from marchline.timeline.timing import INSIDE

if TYPE_CHECKING:
    from marchline.timeline import Timeline

MAX_SAMPLES = 1024
KEPT_PROGRAMS = 24  # so that memory does not grow with the demo; each holds about 3 MB on llvmpipe
HALF_FLOAT_SUMS = 16  # more draws than this would add up visible rounding


def key_frames(timeline: "Timeline") -> Iterator[Frame]:
    """Frames that between them use every program and overlay."""
    for shot in timeline.shots:
        first = timeline.at(shot.start)
        yield first
        if first.handover:
            yield timeline.at(shot.end - INSIDE)


class Renderer:
    """Draws a timeline's frames.

    `samples` are spread over the pixel, the lens and `shutter` seconds together. `reference`
    takes no shortcut. `view` is one of VIEWS. `gpu` counts EGL's devices from 0. `compute` forces
    compute or fragment shaders.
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
        self.timeline, self.samples, self.shutter, self.view = timeline, samples, shutter, view
        self._gl = headless_context(gpu)
        self._closed = False
        try:
            self.description: str = self._gl.info["GL_RENDERER"]
            width, height = size
            self._pipeline = Pipeline(
                self._gl, (width, height), reference=reference, compute=compute
            )
            self._overlays = Overlays(self._gl)
        except BaseException:
            self._gl.release()
            raise

    @property
    def size(self) -> Size:
        return self._pipeline.size

    def frame(self, seconds: float) -> NDArray[np.uint8]:
        """sRGB, of shape (height, width, 3), top row first."""
        return self._read(seconds, 3, 8)

    def pixels(self, seconds: float, bits: int = 8) -> NDArray[Any]:
        """As `frame`, but RGBA with 8 or 16 bits a channel, as encoders like it."""
        return self._read(seconds, 4, bits)

    def stream(self, times: Iterable[float], bits: int = 8) -> Iterator[NDArray[Any]]:
        """The `pixels` at each time. A GPU draws the next frame while the last one is copied."""
        shape, dtype = (*self.size[::-1], 4), np.dtype(np.uint16 if bits > 8 else np.uint8)
        with self._current():
            pair = [self._gl.buffer(reserve=math.prod(shape) * dtype.itemsize) for _ in range(2)]

        def collect(transfer: moderngl.Buffer) -> NDArray[Any]:
            with self._current():
                return np.frombuffer(transfer.read(), dtype).reshape(shape)[::-1].copy()

        try:
            count = 0
            for count, seconds in enumerate(times, 1):
                with self._current():
                    output = self._draw(self.timeline.at(seconds), bits)
                    output.read_into(pair[count % 2], 4)
                if count > 1:
                    yield collect(pair[(count - 1) % 2])
            if count:
                yield collect(pair[count % 2])
        finally:
            if not self._closed:
                with self._current():
                    for transfer in pair:
                        transfer.release()

    def depth(self, seconds: float) -> NDArray[np.float32]:
        """The distance along each pixel's ray, top row first; infinity for a miss."""
        with self._current() as pipeline:
            return pipeline.depth(self.timeline.at(seconds), self.size)[0][::-1].copy()

    def distances(self, seconds: float, points: ArrayLike) -> NDArray[np.float32]:
        """The scene's distance field at points of shape (n, 3)."""
        with self._current() as pipeline:
            return pipeline.distances(self.timeline.at(seconds), points)

    def prepare(self) -> None:
        """Compile every shot, and raise all the mistakes in their GLSL."""
        errors, size = [], self.size
        frames = {self._needs(frame): frame for frame in key_frames(self.timeline)}
        self.resize((16, 16))
        with self._current():
            for frame in frames.values():
                try:
                    self._draw(frame, 8)
                except MarchlineError as error:
                    errors.append(error)
        self.resize(size)
        raise_all(errors)

    def resize(self, size: Size) -> None:
        with self._current() as pipeline:
            pipeline.resize(size)

    def close(self) -> None:
        if not self._closed:
            with self._current() as pipeline:
                self._overlays.release()
                pipeline.release()
            self._gl.release()
            self._closed = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextlib.contextmanager
    def _current(self) -> Iterator[Pipeline]:
        """Make this renderer's context the current one, since several can be open."""
        if self._closed:
            raise MarchlineError("This renderer is closed.")
        with self._gl:
            yield self._pipeline

    def _needs(self, frame: Frame) -> Hashable:
        """Equal for frames that use the same programs and files."""
        scene = frame.scene
        if frame.handover or frame.overlays or is_shadertoy(scene):
            return frame.time
        stage = self._pipeline.stage(takes(frame)[0])
        return stage.field, stage.features, tuple(Baked.of(each, True) for each in scene.filters)

    def _read(self, seconds: float, channels: int, bits: int) -> NDArray[Any]:
        dtype = np.uint16 if bits > 8 else np.uint8
        pixels = np.empty((*self.size[::-1], channels), dtype)
        with self._current():
            output = self._draw(self.timeline.at(seconds), bits)
            output.read_into(pixels, channels)
        return np.ascontiguousarray(pixels[::-1])

    def _draw(self, frame: Frame, bits: int) -> Buffer:
        pipeline, size = self._pipeline, self.size
        samples = self._pattern(frame)
        dtype = "nu2" if bits > 8 else "f1"
        output = pipeline.buffers.get(("output", dtype), size, size, dtype, masked=True)
        if is_plain(frame) and len(samples) == 1 and bits == 8 and not self.view:
            pipeline.expose(takes(frame)[0], samples[0], output, fade=frame.fade)
        else:
            exposures = list(self._expose(frame, samples, bits > 8))
            dither = 1 / 1023 if bits > 8 else 1 / 255
            pipeline.develop(frame, exposures, output, view=self.view, dither=dither)
        if frame.overlays and not self.view:
            output.framebuffer.viewport = (0, 0, *size)
            output.framebuffer.use()
            self._gl.enable_only(moderngl.NOTHING)
            self._overlays.draw(frame.overlays, size, frame.fade)
        pipeline.passes.trim(KEPT_PROGRAMS)
        return output

    def _expose(
        self, frame: Frame, samples: Sequence[optics.Sample], deep: bool
    ) -> Iterator[Exposure]:
        moments = [takes(self._moment(frame, sample.moment)) for sample in samples]
        for slot, take in enumerate(takes(frame)):
            # A Shadertoy shader's colours must come out exactly as they went in.
            precise = deep or len(samples) > HALF_FLOAT_SUMS or is_shadertoy(take.scene)
            picture = self._pipeline.buffer(slot, self.size, exposed=True, precise=precise)
            for index, (sample, moment) in enumerate(zip(samples, moments, strict=True)):
                # A transition may end while the shutter is open.
                sampled = moment[slot] if slot < len(moment) else take
                camera = self._pipeline.expose(
                    sampled, sample, picture, weight=1 / len(samples), add=index > 0, view=self.view
                )
            yield Exposure(picture, camera, len(samples), disposable=True)

    def _pattern(self, frame: Frame) -> tuple[optics.Sample, ...]:
        """Samples go four to a draw where they can share a moment and a place on the lens."""
        scenes = [frame.scene, *([frame.handover.outgoing] if frame.handover else [])]
        singly = (
            self.samples % 4
            or self.view
            or self._pipeline.raymarcher.reference
            or any(scene.camera.aperture or is_shadertoy(scene) for scene in scenes)
            or (self.shutter and not self._is_slow(frame))
        )
        return optics.pattern(self.samples) if singly else optics.fours(self.samples // 4)

    def _is_slow(self, frame: Frame) -> bool:
        if self.samples < motion.FEWEST_SAMPLES:
            return False
        opening, closing = (takes(self._moment(frame, end)) for end in (-0.5, 0.5))
        return all(
            motion.is_slow(self._pipeline, *pair) for pair in zip(opening, closing, strict=False)
        )

    def _moment(self, frame: Frame, moment: float) -> Frame:
        """The frame at a moment of the shutter, which never opens across a cut."""
        if not (self.shutter and moment):
            return frame
        shot = self.timeline.shots[frame.scene.shot]
        seconds = frame.time + moment * self.shutter
        return self.timeline.at(max(min(seconds, shot.end - INSIDE), shot.start))
