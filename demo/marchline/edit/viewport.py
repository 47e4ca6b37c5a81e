"""The picture, in a texture of its own so that the interface can be redrawn without it."""

import math
import time
from collections.abc import Iterator

from marchline.errors import MarchlineError
from marchline.glsl import Shader
from marchline.play import Governor, Window
from marchline.play.governor import Passage, passage_of
from marchline.render import LiveRenderer
from marchline.render.gpu import NEAREST, Framebuffer, GlTexture
from marchline.render.live import REFINED_SAMPLES
from marchline.render.plan import Size
from marchline.render.queries import Pick
from marchline.timeline import Shot, Timeline
from marchline.timeline.frame import Frame, Vec3
from marchline.timeline.timing import INSIDE

BRISK = 1 / 25  # seconds for showing a change while paused, and for a band of refinement
COARSEST = 1 / 5  # of the width: below it nothing can be judged, so the rate gives way instead
USUAL_WORK = 0.4  # seconds for a whole picture, until it has been measured
COMPILED = 0.3  # seconds: a frame that takes longer has probably compiled something
PROFILE_SECONDS = 0.5  # between measurements of the passes


class Viewport:
    def __init__(self, window: Window) -> None:
        self._gl = window.gl
        self.governor = Governor(window.refresh_rate, window.vsync)
        self.view: str | None = None
        self.frame: Frame | None = None  # the one in the texture
        self.scale = 1.0  # at which that was drawn
        self.samples = 0  # a pixel, since it was drawn in haste
        self.passes: dict[str, float] | None = None  # seconds by pass, while that is wanted
        self._works: dict[Passage, float] = {}  # seconds for a whole picture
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

    def resize(self, size: Size) -> None:
        width, height = self._target.size
        if size != (width, height):
            self.texture.release()
            self._target.release()
            self._target, self.frame = self._new_target(size), None
            self._renderer.resize(size)
            growth = size[0] * size[1] / (width * height)
            self.governor.set_display(self._window.refresh_rate, growth)

    def draw(self, frame: Frame, is_playing: bool) -> None:
        """Quickly. A mistake raises before it touches the texture."""
        governor, now = self.governor, time.perf_counter()
        scale = governor.scale = max(governor.scale_for(passage_of(frame)), COARSEST)
        if not is_playing:
            scale = min(max(math.sqrt(BRISK / self._work(frame)), COARSEST), 1.0)
        if self.passes is not None and (not self.passes or now > self._profiled + PROFILE_SECONDS):
            self.passes, self._profiled = self._renderer.profile(frame, self._target, scale), now
        self._renderer.draw(frame, self._target, scale=scale, view=self.view)
        self._gl.finish()
        self.frame, self.samples, self.scale = frame, 0, scale
        self._refinement = self._renderer.refine(frame, self._target, BRISK, self.view)

    def observe(self, drawing: float, overhead: float, is_playing: bool) -> None:
        """Note the seconds that `draw` took, and those of the rest of the window."""
        assert self.frame
        self.governor.overhead = overhead
        if is_playing:
            self.governor.observe(drawing + overhead)
        elif drawing < COMPILED:
            passage = passage_of(self.frame)
            self._works[passage] = drawing / self.scale**2
            self.governor.calibrate(passage, self.scale, drawing + overhead)

    def refine(self) -> bool:
        """Work briefly on a better picture. True if that changed the texture."""
        before, self.samples = self.samples, next(self._refinement, REFINED_SAMPLES)
        return self.samples > before

    def rehearse(self, frame: Frame) -> bool:
        """Compile one of the programs that another frame needs. True if it needs no more."""
        return not any(True for _ in self._renderer.prepare(frame, self._target))

    def distance(self, point: Vec3) -> float:
        assert self.frame
        field = float(self._renderer.distances(self.frame, [point])[0])
        return field * min(float(self.frame.scene.look["stride"]), 1.0)

    def pick(self, uv: tuple[float, float]) -> Pick | None:
        return self._renderer.pick(self.frame, uv) if self.frame else None

    def _work(self, frame: Frame) -> float:
        return self._works.get(passage_of(frame), USUAL_WORK)

    def _new_target(self, size: Size) -> Framebuffer:
        texture = self._gl.texture(size, 4)
        texture.swizzle, texture.filter = "RGB1", (NEAREST, NEAREST)
        target = self._gl.framebuffer(texture)
        target.clear()
        return target


class Rehearsal:
    """Compiles the shots off screen, a program at a time, to find mistakes and to avoid stalls."""

    def __init__(self, viewport: Viewport) -> None:
        self._viewport = viewport
        self._compiled: set[tuple[Shader, ...]] = set()
        self._known: set[Shader] | None = None
        self.edited: list[Shot] = []  # those with a shader that has just been saved
        self.others: list[Shot] = []

    def plan(self, timeline: Timeline) -> None:
        casts = {_cast(timeline, shot): shot for shot in reversed(timeline.shots)}
        known, self._known = self._known, {shader for cast in casts for shader in cast}
        self._compiled &= casts.keys()
        self.edited, self.others = [], []
        for cast, shot in casts.items():
            if cast not in self._compiled:
                is_edited = known is not None and not known.issuperset(cast)
                (self.edited if is_edited else self.others).append(shot)

    def step(self, timeline: Timeline, failures: dict[str, list[MarchlineError]]) -> None:
        waiting = self.edited or self.others
        shot = waiting[-1]
        try:
            if not all(map(self._viewport.rehearse, _frames(timeline, shot))):
                return
            self._compiled.add(_cast(timeline, shot))
        except MarchlineError as error:
            failures[shot.name] = error.mistakes
        waiting.pop()


def _frames(timeline: Timeline, shot: Shot) -> Iterator[Frame]:
    yield timeline.at(shot.start)
    if shot.entrance:
        yield timeline.at(shot.end - INSIDE)


def _cast(timeline: Timeline, shot: Shot) -> tuple[Shader, ...]:
    bindings = [*(part.effect for part in shot.parts), *shot.filters]
    if shot.entrance:
        before = timeline.shots[shot.index - 1]
        bindings += [shot.entrance.transition, *(part.effect for part in before.parts)]
    return (*(binding.shader for binding in bindings), *filter(None, [shot.common]))
