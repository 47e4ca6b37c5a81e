"""The light grid: all that is found by chance, traced once for each block of pixels and denoised.

It has up to three layers. `diffuse` is the light that arrives at what the camera sees. `specular`
is what a rough surface reflects, or what arrives at a surface seen in a smooth one. `medium` is the
volumes and beams in between. Every sample reads them (lookup.glsl), so edges and paint stay sharp.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from marchline.glsl import Value, Values
from marchline.render.camera import axes, half_height
from marchline.render.plan import Blend, Buffer, Draw, Format, Mask, Program, Share
from marchline.render.raymarch.programs import GRID_BLOCK, SPOTS, program
from marchline.render.raymarch.scene import SceneProgram
from marchline.render.source import Options
from marchline.timeline.frame import Scene


def _buffer(name: str) -> Buffer:
    return Buffer(name, Format.RGBA32F, Share(GRID_BLOCK), smooth=False)


NOISY = _buffer("noisy grid"), _buffer("other noisy grid")
SPOT_TABLE = _buffer("spots")._replace(size=(SPOTS + 1, 1))
STRETCHES = Buffer("stretches", Format.RG32F, Share(2 * GRID_BLOCK), smooth=False)
PILOT_COLUMNS = 128


class LightGrid:
    def __init__(self, scene: SceneProgram, shot: Scene, options: Options, slot: int) -> None:
        self._scene, self._shot, self._options, self._slot = scene, shot, options, slot
        used = dict(scene.code.features)
        wanted = {"diffuse": used["BOUNCES"], "specular": used["GLOSSY"], "medium": used["MEDIA"]}
        self.layers = [name for name, is_wanted in wanted.items() if is_wanted]
        self._has_volumes = used["VOLUMES"]
        # One sample's paths would be too few for a still, but a window has its earlier frames.
        fewest = 4 if options.samples == 1 else 8  # one sample is a draft
        self._paths = 1 if options.is_live else min(max(options.samples, fewest), 256)

    @property
    def values(self) -> dict[str, Value]:
        """The uniforms of lookup.glsl."""
        values = {f"{name}Guide": self._guides(name) for name in self.layers}
        values |= {f"{name}Light": self._result(name) for name in self.layers}
        return {**values, **self._view} if values else {}

    @property
    def _view(self) -> dict[str, Value]:
        camera, (right, up, forward) = self._scene.camera, axes(self._scene.camera)
        height = half_height(camera)
        view = np.divide(right, height * self._options.aspect), np.divide(up, height), forward
        return {"gridEye": camera.position, "gridView": np.array(view)}

    def draws(self, values: Values) -> Iterator[Draw]:
        """`values` are those of a sample at the pixel's centre, and its cones."""
        camera = self._state("camera")._replace(size=(5, 1))
        values = {
            **values,
            **self._view,
            "sampleCount": self._paths,
            "hasHistory": self._options.is_live,
            "pastCamera": camera,
            "strength": 1.0,  # of denoise_media.glsl
            "shotAndTime": (self._shot.shot + 1, self._shot.clock.time),
        }
        drawn = set()
        for name in self.layers:
            guides = self._guides(name)
            rays = guides._replace(name=f"{guides.name} rays")
            own = {**values, "guides": guides, "rays": rays, "isSpecular": name == "specular"}
            if guides not in drawn:
                drawn.add(guides)
                yield Draw(self._program("surfaces", EXACT=True), (guides, rays), own)
            if name == "medium":
                yield from self._march_media(own)
            else:
                if name == self.layers[0]:
                    yield from self._find_spots(own)
                yield from self._trace_paths(own)
            yield from self._denoise(name, own)
        if self._options.is_live:
            yield Draw(self._program("remember"), (camera,), values)

    def _trace_paths(self, values: Values) -> Iterator[Draw]:
        yield Draw(self._program("select"), (NOISY[0],), values, mask=Mask.WRITE)
        for index in range(self._paths):
            sample = {**values, "sampleIndex": index, "spots": SPOT_TABLE}
            yield Draw(self._tracer("paths", AIMS=True), (NOISY[0],), sample, Blend.ADD, Mask.TEST)

    def _march_media(self, values: Values) -> Iterator[Draw]:
        if self._has_volumes:
            yield Draw(self._program("stretches"), (STRETCHES,), values)
            values = {**values, "stretches": STRETCHES}
        for index in range(self._paths):
            blend = Blend.ADD if index else Blend.REPLACE
            yield Draw(self._tracer("media"), (NOISY[0],), {**values, "sampleIndex": index}, blend)

    def _denoise(self, layer: str, values: Values) -> Iterator[Draw]:
        """Each step's taps are twice as far apart as the last one's."""
        is_live, is_medium = self._options.is_live, layer == "medium"
        steps = 4 + (self._options.size[1] > 700)
        if is_medium and "diffuse" not in self.layers:  # without bounces, it has little noise
            steps = 1 + is_live
            if self._has_volumes:  # whose detail is worth more than what little noise is left
                values = {**values, "strength": min(2 / self._paths, 1.0)}
        buffers = [NOISY[step % 2] for step in range(steps + 1)]
        if not is_live:
            buffers[-1] = self._result(layer)
        for step, (noisy, target) in enumerate(itertools.pairwise(buffers)):
            denoise = self._program("denoise_media" if is_medium else "denoise")
            yield Draw(denoise, (target,), {**values, "noisy": noisy, "gap": 2**step})
        if is_live:
            past = {"pastLight": self._result(layer), "pastGuides": self._state(f"{layer} guides")}
            history = self._program("history", IS_MEDIUM=is_medium)
            yield Draw(history, tuple(past.values()), {**values, **past, "fresh": buffers[-1]})

    def _find_spots(self, values: Values) -> Iterator[Draw]:
        is_live, size = self._options.is_live, (PILOT_COLUMNS, 2)
        pilots = _buffer("pilots")._replace(size=(PILOT_COLUMNS, 32 if is_live else 96))
        gathered = (self._state if is_live else _buffer)("gathered pilots")._replace(size=size)
        yield Draw(self._tracer("paths"), (pilots,), {**values, "sampleCount": 1})
        values = {**values, "pilots": pilots, "pastGathered": gathered if is_live else pilots}
        yield Draw(self._program("gather"), (gathered,), values)
        yield Draw(self._program("spots"), (SPOT_TABLE,), {**values, "gathered": gathered})

    def _tracer(self, name: str, **macros: int) -> Program:
        return self._program(name, PATHS=True, REGULARISES=True, **macros)

    def _program(self, name: str, **macros: int) -> Program:
        return program(f"grid/{name}", self._scene.code, **macros)

    def _guides(self, layer: str) -> Buffer:
        return _buffer(f"{'specular' if layer == 'specular' else 'diffuse'} guides {self._slot}")

    def _result(self, layer: str) -> Buffer:
        return self._state(layer) if self._options.is_live else _buffer(f"{layer} {self._slot}")

    def _state(self, name: str) -> Buffer:
        """Only neighbouring shots share the screen, so odd and even ones can share buffers."""
        return _buffer(f"past {name} {self._shot.shot % 2}")._replace(is_state=True)
