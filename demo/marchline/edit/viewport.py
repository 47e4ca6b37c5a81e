"""The picture, in a texture of its own so that the interface can be redrawn without it."""

import math
import time
from collections.abc import Iterator

import numpy as np
import pygame
from numpy.typing import NDArray

from marchline.play import Governor, Window
from marchline.play.governor import Passage, passage_of
from marchline.render import VIEWS, LiveRenderer
from marchline.render.gpu import NEAREST, Framebuffer, GlTexture
from marchline.render.live import REFINED_SAMPLES
from marchline.render.plan import Size
from marchline.render.queries import Pick
from marchline.timeline.frame import Frame, Vec3

LATENCY = 1 / 25  # seconds for showing a change while paused, and for a step of refinement
DRAG_LATENCY = 1 / 150  # while keys are dragged, which must keep up with the pointer
SMALLEST_SCALE = 1 / 5  # a coarser picture is of no use, so the frame rate drops instead
USUAL_COST = 0.4  # seconds for a whole picture, until it has been measured
COMPILED = 0.3  # seconds: a frame that takes longer has probably compiled something
PROFILE_SECONDS = 0.5  # between measurements of the passes


class Viewport:
    views, refined_samples = (None, *VIEWS), REFINED_SAMPLES

    def __init__(self, window: Window) -> None:
        self._gl = window.gl
        self.governor = Governor(window.refresh_rate, window.vsync)
        self.view: str | None = None
        self.frame: Frame | None = None  # the one in the texture
        self.scale = 1.0  # at which that was drawn
        self.samples = 0  # a pixel, as far as refinement has come
        self.passes: dict[str, float] | None = None  # seconds by pass, while that is wanted
        self._costs: dict[Passage, float] = {}  # seconds for a whole picture
        self._refinement: Iterator[int] = iter(())
        self._renderer = LiveRenderer(window.gl, (1, 1), bake=False)
        self._target = self._new_target((1, 1))
        self._window, self._profiled = window, 0.0

    @property
    def texture(self) -> GlTexture:
        texture = self._target.color_attachments[0]
        assert isinstance(texture, GlTexture)
        return texture

    @property
    def is_refining(self) -> bool:
        return self.frame is not None and self.samples < REFINED_SAMPLES

    @property
    def replayed(self) -> float | None:
        return self._renderer.replayed if self.is_refining else None

    def cycle_view(self, direction: int) -> None:
        self.view = self.views[(self.views.index(self.view) + direction) % len(self.views)]

    def toggle_profile(self) -> None:
        self.passes = {} if self.passes is None else None

    def resize(self, size: Size) -> None:
        width, height = self._target.size
        if size != (width, height):
            self.texture.release()
            self._target.release()
            self._target, self.frame = self._new_target(size), None
            self._renderer.resize(size)
            growth = size[0] * size[1] / (width * height)
            self.governor.set_display(self._window.refresh_rate, growth)

    def draw(self, frame: Frame, is_playing: bool, latency: float = LATENCY) -> None:
        """As small as is needed to keep up. A mistake raises before it touches the texture."""
        governor, now = self.governor, time.perf_counter()
        scale = governor.scale = max(governor.scale_for(passage_of(frame)), SMALLEST_SCALE)
        if not is_playing:
            scale = min(max(math.sqrt(latency / self._cost(frame)), SMALLEST_SCALE), 1.0)
        if self.passes is not None and (not self.passes or now > self._profiled + PROFILE_SECONDS):
            self.passes, self._profiled = self._renderer.profile(frame, self._target, scale), now
        self._renderer.draw(frame, self._target, scale=scale, view=self.view)
        self._gl.finish()
        self.frame, self.samples, self.scale = frame, 0, scale
        self._refinement = self._renderer.refine(frame, self._target, LATENCY, self.view)

    def observe(self, drawing: float, overhead: float, is_playing: bool) -> None:
        """Note the seconds that `draw` took, and those of the rest of the window."""
        assert self.frame
        self.governor.overhead = overhead
        if is_playing:
            self.governor.observe(drawing + overhead)
        elif drawing < COMPILED:
            passage = passage_of(self.frame)
            self._costs[passage] = drawing / self.scale**2
            self.governor.calibrate(passage, self.scale, drawing + overhead)

    def refine(self) -> bool:
        """Work briefly on a better picture. True if that changed the texture."""
        before, self.samples = self.samples, next(self._refinement, REFINED_SAMPLES)
        return self.samples > before

    def compile_one(self, frame: Frame) -> bool:
        """Compile one of the programs that another frame needs. True if it needs no more."""
        return not any(True for _ in self._renderer.prepare(frame, self._target))

    def thumbnail(self, frame: Frame, size: Size) -> NDArray[np.uint8]:
        """RGB, bottom row first. It spoils a refinement that is under way."""
        scratch = self._new_target(self._target.size)
        try:
            self._renderer.draw(frame, scratch, scale=min(2 * size[0] / scratch.width, 1.0))
            picture = pygame.image.frombuffer(scratch.read(components=4), scratch.size, "RGBX")
        finally:
            scratch.color_attachments[0].release()
            scratch.release()
        return pygame.surfarray.array3d(pygame.transform.smoothscale(picture, size)).swapaxes(0, 1)

    def distance(self, point: Vec3) -> float:
        assert self.frame
        field = float(self._renderer.distances(self.frame, [point])[0])
        return field * min(float(self.frame.scene.look["stride"]), 1.0)

    def pick(self, uv: tuple[float, float]) -> Pick | None:
        return self._renderer.pick(self.frame, uv) if self.frame else None

    def _cost(self, frame: Frame) -> float:
        return self._costs.get(passage_of(frame), USUAL_COST)

    def _new_target(self, size: Size) -> Framebuffer:
        texture = self._gl.texture(size, 4)
        texture.swizzle, texture.filter = "RGB1", (NEAREST, NEAREST)
        target = self._gl.framebuffer(texture)
        target.clear()
        return target
