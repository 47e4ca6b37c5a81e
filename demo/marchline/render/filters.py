"""What happens to a shot's light before the tone map: the lens's blur, then its filters."""

import functools
import itertools
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from marchline.glsl import Shader, Source, Value, Values
from marchline.render import optics
from marchline.render.buffers import Buffer, Buffers
from marchline.render.field import Baked, prefixed
from marchline.render.passes import Passes, define, engine, engine_shader
from marchline.render.shadertoy import is_shadertoy
from marchline.timeline.frame import Camera, Instance, Scene

FILTER_PASS = re.compile(r"^\s*#\s*pragma\s+pass\s+(\w+)\s+([1-9]\d{0,3})\s*$", re.MULTILINE)
MAX_PASS_WIDTH = 4096


class Exposure(NamedTuple):
    """A take in linear light. Its alpha is nearness: the target's distance over the pixel's."""

    picture: Buffer
    camera: Camera
    lens_samples: int = 1
    disposable: bool = False  # whether filters may draw over the picture


class Filters:
    def __init__(self, passes: Passes, buffers: Buffers, bake: bool) -> None:
        self._passes, self._buffers, self._bake = passes, buffers, bake

    def apply(self, scene: Scene, exposure: Exposure, aspect: float, name: str) -> Buffer:
        """The filtered picture. It lasts until the next call with the same `name`."""
        picture, camera = exposure.picture, exposure.camera
        spares = self._spares(name, exposure)
        values: dict[str, Value] = {"aspect": aspect, "pictureSize": picture.size}
        if (camera.aperture > 0 or "aperture" in scene.animated) and not is_shadertoy(scene):
            source, picture = picture, next(spares)
            self._passes.get("lens").run(picture, values | _lens(exposure) | {"source": source})
        if scene.filters:
            sun = optics.unit(scene.look["sun_direction"])
            values["sunOnScreen"] = optics.project(camera, sun, aspect)
        for instance in scene.filters:
            source, picture = picture, next(spares)
            self._run(instance, values | {"source": source}, picture)
        return picture

    def _spares(self, name: str, exposure: Exposure) -> Iterator[Buffer]:
        """Two buffers in turn, so that each step reads the other."""
        picture = exposure.picture
        for turn in itertools.cycle((0, 1)):
            if turn and exposure.disposable:
                yield picture
            else:
                yield self._buffers.get((name, turn), picture.texture.size, picture.size, "f2")

    def _run(self, instance: Instance, shared: Values, result: Buffer) -> None:
        baked, path = Baked.of(instance, self._bake), instance.shader.path
        values = {**shared, **prefixed(0, instance.values)}
        for index, (entry, rows) in enumerate(_filter_passes(instance.shader)):
            target = result
            if rows:
                size = (min(max(round(rows * shared["aspect"]), 1), MAX_PASS_WIDTH), rows)
                target = self._buffers.get((index, rows), size, size)
                values[f"fx{index + 1}_drawn"] = target
            build = functools.partial(_filter_source, baked, entry)
            program = self._passes.get(path.stem, (baked, entry), build, blame=path)
            program.run(target, values | {"resolution": target.size})


def _lens(exposure: Exposure) -> dict[str, Value]:
    """Each sample stands for an equal share of the lens, which is left to blur over."""
    camera = exposure.camera
    half_height = math.tan(math.radians(camera.fov) / 2)
    return {
        "blur": camera.aperture / math.sqrt(exposure.lens_samples) / (2 * half_height),
        "focusNearness": math.dist(camera.position, camera.target) / camera.focus,
        "halfHeight": half_height,
    }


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
