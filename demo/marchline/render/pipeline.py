"""The way of a frame: expose each shot, filter it, then tone-map, mix and dither."""

import functools
import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import ArrayLike, NDArray

from marchline.errors import MarchlineError, did_you_mean
from marchline.glsl import Shader, Source, Value
from marchline.render import optics
from marchline.render.buffers import Buffer, Buffers, Region, Size
from marchline.render.context import is_software
from marchline.render.field import Baked, prefixed
from marchline.render.optics import Sample
from marchline.render.passes import Passes, define, engine, engine_shader
from marchline.render.raymarcher import VIEWS, Band, Raymarcher
from marchline.render.shadertoy import Shadertoy, is_shadertoy
from marchline.render.stage import Stage
from marchline.timeline.frame import Camera, Frame, Handover, Scene

MAX_SIDE = 16384
MAX_EDITED_PROGRAMS = 300  # each edit of a shader leaves its old programs behind
FULL_FLOAT_PIXELS = 2**24  # larger pictures are held in half floats, to fit in memory
FILTER_PASS = re.compile(r"^\s*#\s*pragma\s+pass\s+(\w+)\s+([1-9]\d{0,3})\s*$", re.MULTILINE)


class Take(NamedTuple):
    """A picture that a frame needs: of one scene, or of two that morph."""

    scene: Scene
    morph: Handover | None = None


def takes(frame: Frame) -> list[Take]:
    """The incoming take, then the outgoing one if it is a picture of its own."""
    scene, handover = frame.scene, frame.handover
    if not handover:
        return [Take(scene)]
    if "morph" in handover.transition.shader.functions:
        return [Take(scene, handover)]
    return [Take(scene), Take(handover.outgoing)]


def is_plain(frame: Frame) -> bool:
    """Whether nothing comes between a frame's light and the tone map."""
    scene = frame.scene
    return not (frame.handover or scene.filters or scene.camera.aperture or is_shadertoy(scene))


class Exposure(NamedTuple):
    """A take in linear light. Its alpha is nearness: the target's distance over the pixel's."""

    picture: Buffer
    camera: Camera
    lens_samples: int = 1


class Pipeline:
    def __init__(
        self,
        gl: moderngl.Context,
        size: Size,
        *,
        reference: bool = False,
        bake: bool = True,
        compute: bool | None = None,
    ) -> None:
        if compute is None:
            # A software renderer can skip empty sky only in a fragment shader.
            compute = gl.version_code >= 430 and not is_software(gl)
        self.gl, self.bake = gl, bake
        self.passes = Passes(gl, compute, math.inf if bake else MAX_EDITED_PROGRAMS)
        self.buffers = Buffers(gl)
        self.raymarcher = Raymarcher(self.passes, size, reference)
        self._shadertoy = Shadertoy(self.passes, bake)
        self.resize(size)

    def resize(self, size: Size) -> None:
        limit = min(MAX_SIDE, self.gl.info["GL_MAX_TEXTURE_SIZE"])
        if min(size) < 1 or max(size) > limit:
            raise MarchlineError(f"Cannot draw {size[0]}x{size[1]}: a side must be 1 to {limit}.")
        self.size, self.aspect = size, size[0] / size[1]
        self.buffers.release()
        self.raymarcher.resize(size)

    def buffer(self, name: object, size: Size, *, exposed: bool = False) -> Buffer:
        """A picture in linear light, of any size up to the pipeline's. `expose` needs `exposed`."""
        dtype = "f4" if math.prod(self.size) <= FULL_FLOAT_PIXELS else "f2"
        return self.buffers.get(name, self.size, size, dtype, masked=exposed)

    def stage(self, take: Take) -> Stage:
        return Stage.of(take.scene, self.bake, take.morph)

    def expose(
        self,
        take: Take,
        sample: Sample,
        target: Buffer,
        *,
        weight: float = 1.0,
        add: bool = False,
        view: str | None = None,
        fade: float = 1.0,
        band: Band = (0, 1),
    ) -> Camera:
        """Draw one sample of every pixel, and return the camera that took it.

        For a frame that `is_plain`, an 8-bit target takes the final colours at once.
        """
        if view and view not in VIEWS:
            known = did_you_mean(view, VIEWS) or f" The views are {', '.join(VIEWS)}."
            raise MarchlineError(f'There is no view "{view}".{known}')
        if is_shadertoy(take.scene):
            if band[0] == 0:
                self._shadertoy.draw(take.scene, sample, target, weight, add)
            return take.scene.camera
        stage = self.stage(take)
        rays = optics.rays(stage.camera, target.size, sample, self.aspect)
        output = {"weight": weight, "fade": fade, "dither": 1 / 255}
        self.raymarcher.draw(stage, rays | output, target, add, view, band)
        return stage.camera

    def develop(
        self,
        frame: Frame,
        exposures: Sequence[Exposure],
        target: Buffer | moderngl.Framebuffer,
        region: Region,
        *,
        view: str | None = None,
        dither: float = 1 / 255,
    ) -> None:
        """Turn the exposures of a frame's takes into sRGB, in a region of the target."""
        values: dict[str, Value] = {
            "region": region,
            "resolution": region[2:],
            "aspect": self.aspect,
            "fade": frame.fade,
            "dither": dither,
        }
        sides = {"incoming": (frame.scene, exposures[0])}
        if frame.handover:
            sides["outgoing"] = (frame.handover.outgoing, exposures[-1])
        for side, (scene, exposure) in sides.items():
            picture = exposure.picture if view else self._filter(side, scene, exposure)
            values |= {f"{side}Picture": picture, f"{side}Raw": bool(view) or is_shadertoy(scene)}
        transition = None
        if frame.handover:
            values["handover"] = frame.handover.progress
            if "transition" in frame.handover.transition.shader.functions:
                transition = Baked.of(frame.handover.transition, self.bake)
                values |= prefixed(0, frame.handover.transition.values)

        def build() -> Source:
            macros = {"HANDS_OVER": bool(frame.handover), "HAS_TRANSITION": bool(transition)}
            theirs = [transition.source(0)] if transition else []
            return Source.join([engine("sides"), *theirs, define(macros), engine("develop")])

        blame = transition.shader.path if transition else None
        program = self.passes.get("develop", (bool(frame.handover), transition), build, blame=blame)
        program.run(target, values, region)

    def depth(self, frame: Frame, size: Size) -> tuple[NDArray[np.float32], Camera]:
        """The distance along each pixel's ray, bottom row first, and the camera they left."""
        picture = self.buffer(0, size, exposed=True)
        camera = self.expose(takes(frame)[0], Sample(), picture)
        with np.errstate(divide="ignore"):
            return math.dist(camera.position, camera.target) / picture.read()[..., 3], camera

    def distances(self, frame: Frame, points: ArrayLike) -> NDArray[np.float32]:
        take = takes(frame)[0]
        if is_shadertoy(take.scene):
            return np.full(np.size(points) // 3, np.inf, np.float32)
        return self.raymarcher.distances(self.stage(take), points)

    def release(self) -> None:
        self.buffers.release()
        self.raymarcher.resize((0, 0))
        self._shadertoy.release()
        self.passes.release()

    def _filter(self, side: str, scene: Scene, exposure: Exposure) -> Buffer:
        picture, camera = exposure.picture, exposure.camera
        size = picture.size
        spare = [(side, "even"), (side, "odd")]
        values: dict[str, Value] = {"aspect": self.aspect, "pictureSize": size}
        if (camera.aperture > 0 or "aperture" in scene.animated) and not is_shadertoy(scene):
            # Each sample stands for an equal share of the lens, which is left to blur over.
            radius = camera.aperture / math.sqrt(exposure.lens_samples)
            half_height = math.tan(math.radians(camera.fov) / 2)
            lens = {
                "blur": radius / (2 * half_height),
                "focusNearness": math.dist(camera.position, camera.target) / camera.focus,
                "halfHeight": half_height,
            }
            source, picture = picture, self.buffer(spare[0], size)
            self.passes.get("lens").run(picture, {**values, **lens, "source": source})
            spare.reverse()
        if scene.filters:
            sun = optics.unit(scene.look["sun_direction"])
            values["sunOnScreen"] = optics.project(camera, sun, self.aspect)
        for instance in scene.filters:
            baked = Baked.of(instance, self.bake)
            own = values | prefixed(0, instance.values) | {"source": picture}
            for index, (name, rows) in enumerate(_filter_passes(instance.shader)):
                if rows:
                    fixed = (min(max(round(rows * self.aspect), 1), 4096), rows)
                    target = own[f"fx{index + 1}_drawn"] = self.buffers.get(
                        (index, rows), fixed, fixed
                    )
                else:
                    target = picture = self.buffer(spare[0], size)
                    spare.reverse()
                build = functools.partial(_filter_source, baked, name)
                path = instance.shader.path
                program = self.passes.get(path.stem, (baked, name), build, blame=path)
                program.run(target, own | {"resolution": target.size})
        return picture


@functools.lru_cache(maxsize=256)
def _filter_passes(shader: Shader) -> list[tuple[str, int]]:
    """Each function to draw, with the rows of its buffer; the last is the picture's own size."""
    earlier = [(name, int(rows)) for name, rows in FILTER_PASS.findall(shader.code.text)]
    return [*earlier, ("post", 0)]


def _filter_source(baked: Baked, entry: str) -> Source:
    parts = [engine("picture")]
    for index, (name, _) in enumerate(_filter_passes(baked.shader)[:-1]):
        reader = define({f"{name}Pass": f"fx{index + 1}_read"})
        parts += [engine_shader("filter_pass").source(index + 1), reader]
    return Source.join(
        [*parts, baked.source(0), define({"ENTRY": f"fx0_{entry}"}), engine("filter")]
    )
