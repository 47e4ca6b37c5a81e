"""Frames into a window: at any share of its resolution, and reusing the frames before."""

import math
from collections.abc import Callable

import moderngl
import numpy as np
from numpy.typing import ArrayLike, NDArray

from marchline.render import optics
from marchline.render.buffers import Size, scaled
from marchline.render.filters import Exposure
from marchline.render.overlays import Overlays
from marchline.render.pipeline import Pipeline, takes
from marchline.render.raymarcher import Band
from marchline.render.shadertoy import is_shadertoy
from marchline.render.temporal import History
from marchline.timeline.frame import Frame, Vec3

REFINED_SAMPLES = 16
MAX_PITCH = 3.0
MAX_EDITED_PROGRAMS = 300  # each edit of a shader leaves its old programs behind


class Projector:
    """With `bake=False`, no change of a value recompiles anything."""

    def __init__(self, gl: moderngl.Context, size: Size, *, bake: bool = True) -> None:
        self._pipeline = Pipeline(gl, size, bake=bake)
        self._overlays = Overlays(gl)
        self._history = History(self._pipeline)
        self._refined = 0

    def draw(
        self,
        frame: Frame,
        target: moderngl.Framebuffer,
        origin: tuple[int, int] = (0, 0),
        *,
        scale: float = 1.0,
        view: str | None = None,
        temporal: bool | None = None,
    ) -> None:
        """Draw at `scale` of the width. `temporal` forces anti-aliasing over time on or off."""
        pipeline = self._pipeline
        size = scaled(pipeline.size, min(scale, 1.0))
        self._refined = 0
        # Shapes keep the detail of the window's pixels, so they do not swell as the scale falls.
        pitch = min(pipeline.size[1] / size[1], MAX_PITCH)
        self._history.keep(shown := takes(frame))
        exposures = []
        for slot, take in enumerate(shown):
            picture = pipeline.buffer(slot, size, exposed=True)
            if view or is_shadertoy(take.scene):
                camera = pipeline.expose(take, optics.Sample(pitch=pitch), picture, view=view)
                exposures.append(Exposure(picture, camera))
            else:
                exposures.append(self._history.expose(take, picture, pitch, temporal))
        self._present(frame, exposures, target, origin, view)

    def refine(
        self,
        frame: Frame,
        target: moderngl.Framebuffer,
        origin: tuple[int, int] = (0, 0),
        view: str | None = None,
        band: Band = (0, 1),
    ) -> bool:
        """Add a sample to a still picture, and say if it is done. `draw` starts it afresh.

        A slow sample can be taken one band at a time, in order. The last band shows it.
        """
        pipeline, samples = self._pipeline, optics.pattern(REFINED_SAMPLES)
        count = min(self._refined + 1, len(samples))
        exposures = []
        for slot, take in enumerate(takes(frame)):
            total = pipeline.buffer(("refined", slot), pipeline.size, exposed=True, precise=True)
            if count > self._refined:
                # An order in which the first few are already spread over the pixel.
                sample = samples[(count - 1) * 7 % len(samples)]
                pipeline.expose(take, sample, total, add=count > 1, view=view, band=band)
            if band[0] < band[1] - 1:
                continue
            mean = pipeline.buffer(slot, pipeline.size, exposed=True)
            pipeline.passes.get("weigh").run(mean, {"source": total, "weight": 1 / count})
            camera = take.scene.camera if is_shadertoy(take.scene) else pipeline.stage(take).camera
            exposures.append(Exposure(mean, camera, count))
        if not exposures:
            return False
        self._refined = count
        self._present(frame, exposures, target, origin, view)
        return count == len(samples)

    def before_compiling(self, call: Callable[[], None]) -> None:
        """One draw can compile many programs. This is called before each, and may raise."""
        self._pipeline.passes.before_compiling = call

    def forget(self) -> None:
        self._history.keep([])
        self._refined = 0

    def resize(self, size: Size) -> None:
        self._pipeline.resize(size)
        self.forget()

    def profile(self, frame: Frame, scale: float = 1.0) -> dict[str, float]:
        """Seconds by pass. Each is waited for, so they add up to more than a frame takes."""
        pipeline = self._pipeline
        target = pipeline.buffers.get("profile", pipeline.size, pipeline.size, "f1")
        pipeline.gl.finish()
        timings = pipeline.passes.timings = {}
        try:
            self.draw(frame, target.framebuffer, scale=scale)
        finally:
            pipeline.passes.timings = None
        return timings

    def distances(self, frame: Frame, points: ArrayLike) -> NDArray[np.float32]:
        return self._pipeline.distances(frame, points)

    def pick(self, frame: Frame, uv: tuple[float, float]) -> Vec3 | None:
        """The surface seen at a place in the picture, from (0, 0) at its bottom left to (1, 1)."""
        size = self._pipeline.size
        depths, camera = self._pipeline.depth(frame, size)
        column, row = (
            min(max(int(u * side), 0), side - 1) for u, side in zip(uv, size, strict=True)
        )
        rays = optics.rays(camera, size, optics.Sample((column, row)), self._pipeline.aspect)
        depth = float(depths[row, column])
        reach = depth / math.hypot(*rays["rayCorner"])
        x, y, z = (e + reach * r for e, r in zip(rays["eye"], rays["rayCorner"], strict=True))
        return (x, y, z) if math.isfinite(depth) else None

    def release(self) -> None:
        self._overlays.release()
        self._pipeline.release()

    def _present(
        self,
        frame: Frame,
        exposures: list[Exposure],
        target: moderngl.Framebuffer,
        origin: tuple[int, int],
        view: str | None,
    ) -> None:
        pipeline = self._pipeline
        size, region = exposures[0].picture.size, (*origin, *pipeline.size)
        small = pipeline.buffers.get("developed", pipeline.size, size, "f1")
        pipeline.develop(frame, exposures, small, view=view)
        pipeline.passes.get("enlarge").run(
            target, {"source": small, "sourceSize": size, "region": region}, region
        )
        if frame.overlays and not view:
            self._overlays.draw(frame.overlays, pipeline.size, frame.fade)
        if not pipeline.bake:
            pipeline.passes.trim(MAX_EDITED_PROGRAMS)
