"""The way of a frame: expose each shot, filter it, then tone-map, mix and dither."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import ArrayLike, NDArray

from marchline.errors import MarchlineError, did_you_mean
from marchline.glsl import Source, Value
from marchline.render import optics
from marchline.render.buffers import Buffer, Buffers, Size
from marchline.render.context import is_software
from marchline.render.field import Baked, prefixed
from marchline.render.filters import Exposure, Filters
from marchline.render.optics import Sample
from marchline.render.passes import Passes, define, engine
from marchline.render.raymarcher import VIEWS, Band, Raymarcher
from marchline.render.shadertoy import Shadertoy, is_shadertoy
from marchline.render.stage import Stage
from marchline.timeline.frame import Camera, Frame, Handover, Scene

MAX_SIDE = 16384
FULL_FLOAT_PIXELS = 2**24  # larger pictures stay in half floats, to fit in memory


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
        self.passes = Passes(gl, compute)
        self.buffers = Buffers(gl)
        self.raymarcher = Raymarcher(self.passes, size, reference)
        self._filters = Filters(self.passes, self.buffers, bake)
        self._shadertoy = Shadertoy(self.passes, bake)
        self.resize(size)

    def resize(self, size: Size) -> None:
        limit = min(MAX_SIDE, self.gl.info["GL_MAX_TEXTURE_SIZE"])
        if min(size) < 1 or max(size) > limit:
            raise MarchlineError(f"Cannot draw {size[0]}x{size[1]}: a side must be 1 to {limit}.")
        self.size, self.aspect = size, size[0] / size[1]
        self.buffers.release()
        self.raymarcher.resize(size)

    def buffer(
        self, name: object, size: Size, *, exposed: bool = False, precise: bool = False
    ) -> Buffer:
        """A picture in linear light, of any size up to the pipeline's.

        `expose` needs it `exposed`. Half floats do, unless it is to be `precise`.
        """
        dtype = "f4" if precise and math.prod(self.size) <= FULL_FLOAT_PIXELS else "f2"
        return self.buffers.get((name, dtype), self.size, size, dtype, masked=exposed)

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
        target: Buffer,
        *,
        view: str | None = None,
        dither: float = 1 / 255,
    ) -> None:
        """Turn the exposures of a frame's takes into sRGB."""
        values: dict[str, Value] = {
            "resolution": target.size,
            "aspect": self.aspect,
            "fade": frame.fade,
            "dither": dither,
        }
        sides = {"incoming": (frame.scene, exposures[0])}
        if frame.handover:
            sides["outgoing"] = (frame.handover.outgoing, exposures[-1])
        for side, (scene, exposure) in sides.items():
            picture = exposure.picture
            if not view:
                picture = self._filters.apply(scene, exposure, self.aspect, side)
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
        program.run(target, values)

    def depth(self, frame: Frame, size: Size) -> tuple[NDArray[np.float32], Camera]:
        """The distance along each pixel's ray, bottom row first, and the camera they left."""
        picture = self.buffer(0, size, exposed=True, precise=True)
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
