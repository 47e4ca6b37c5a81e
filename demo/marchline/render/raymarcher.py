"""A stage to linear light: cone prepass, march, shadow and occlusion, shading."""

import itertools
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marchline.glsl import Source, Value, Values
from marchline.render.buffers import Buffer, Buffers, Region, Size, shrunk
from marchline.render.passes import Pass, Passes, define, engine
from marchline.render.stage import Stage

VIEWS = ("depth", "normals", "steps", "id", "position", "slice")
CONES = (16, 4)  # the side of each level's blocks, in pixels
TILE = (2048, 1152)  # bounds the memory of a large picture, and the time of one draw
MARGIN = CONES[0]  # round each tile, so that its edge pixels have the same neighbours
MISS = (1e30, 0.0, 0.0, 0.0)  # as in hits.glsl
PROBE_WIDTH = 256


class Raymarcher:
    def __init__(self, passes: Passes, capacity: Size, reference: bool) -> None:
        self._passes, self._reference = passes, reference
        self._buffers = Buffers(passes.gl)
        self._capacity = capacity

    def draw(
        self, stage: Stage, rays: Values, target: Buffer, weight: float, add: bool, view: str | None
    ) -> None:
        """One sample of every pixel, weighted, into the target."""
        values = {**stage.values, **rays, "weight": weight, "pictureSize": target.size}
        tiles = list(_tiles(target.size))
        for inner, outer in tiles:
            values |= {"origin": outer[:2], "tileSize": outer[2:]}
            self._march(stage, values, outer[2:], counts=view == "steps")
            if view:
                shading = self._pass("view", stage, VIEW=VIEWS.index(view))
            else:
                if not self._reference:
                    light = self._buffer("light", outer[2:], 2)
                    self._pass("light", stage).run(light, values, blank=MISS)
                    values["light"] = light
                shading = self._pass("shade", stage)
            shading.run(target, values, inner, add=add)
            if len(tiles) > 1:
                self._passes.gl.finish()  # a driver resets a GPU that is busy for too long

    def depth(self, stage: Stage, rays: Values, size: Size) -> NDArray[np.float32]:
        """The distance along each pixel's ray, bottom row first."""
        depth = np.empty(size[::-1], np.float32)
        for (x, y, width, height), outer in _tiles(size):
            values = {**stage.values, **rays, "origin": outer[:2]}
            hits = self._march(stage, values, outer[2:])
            region = (x - outer[0], y - outer[1], width, height)
            depth[y : y + height, x : x + width] = _read(hits, region)
        return np.where(depth < MISS[0] / 2, depth, np.inf)

    def distances(self, stage: Stage, points: ArrayLike) -> NDArray[np.float32]:
        """The field at each of some points."""
        flat = np.asarray(points, np.float32).reshape(-1, 3)
        rows = max(-(-len(flat) // PROBE_WIDTH), 1)
        size = (PROBE_WIDTH, rows)
        gl = self._passes.gl
        given, found = Buffer(gl, size, "f4", 3), Buffer(gl, size, "f4")
        try:
            given.texture.write(np.resize(flat, (rows * PROBE_WIDTH, 3)).tobytes())
            self._pass("probe", stage).run(found, {**stage.values, "points": given})
            return _read(found, (0, 0, *size)).ravel()[: len(flat)]
        finally:
            given.release()
            found.release()

    def resize(self, capacity: Size) -> None:
        self._buffers.release()
        self._capacity = capacity

    def _march(
        self, stage: Stage, values: dict[str, Value], size: Size, counts: bool = False
    ) -> Buffer:
        flags = {"EFFORT": True} if counts else {}
        coarser = 0
        for block in () if self._reference else CONES:
            cones = self._buffer(("cones", block), size, block)
            values |= {"block": block, "coarser": coarser}
            values.setdefault("cones", self._buffer("no cones", (1, 1), TILE[0]))
            self._pass("cone", stage, **flags).run(cones, values)
            values["cones"], coarser = cones, block
        hits = self._buffer("hits", size)
        self._pass("march", stage, BLOCK=coarser, **flags).run(hits, values, blank=MISS)
        values["hits"] = hits
        return hits

    def _buffer(self, name: object, size: Size, block: int = 1) -> Buffer:
        width, height = (min(c, t + 2 * MARGIN) for c, t in zip(self._capacity, TILE, strict=True))
        return self._buffers.get(name, shrunk((width, height), block), shrunk(size, block))

    def _pass(self, name: str, stage: Stage, **flags: int) -> Pass:
        def build() -> Source:
            code = engine(name).code
            macros = {**dict(stage.features), "REFERENCE": self._reference, **flags}
            # Leaving out what the pass never asks about lets more shots share its program.
            asked = {macro: value for macro, value in macros.items() if macro in code.text}
            return Source.join([stage.field.source(), define(asked), code])

        key = (stage.field, stage.features, *flags.items())
        author = stage.field.stacks[-1][0].effect.shader.path
        return self._passes.get(name, key, build, marches=True, blame=author)


def _tiles(size: Size) -> Iterator[tuple[Region, Region]]:
    """Each tile's own region, and that with its margin."""
    spans = (
        [(start, min(start + tile, whole)) for start in range(0, whole, tile)]
        for whole, tile in zip(size, TILE, strict=True)
    )
    for (left, right), (bottom, top) in itertools.product(*spans):
        x, y = max(left - MARGIN, 0), max(bottom - MARGIN, 0)
        outer = (x, y, min(right + MARGIN, size[0]) - x, min(top + MARGIN, size[1]) - y)
        yield (left, bottom, right - left, top - bottom), outer


def _read(buffer: Buffer, region: Region) -> NDArray[np.float32]:
    """The first channel of a float buffer."""
    data = buffer.framebuffer.read(region, components=1, dtype="f4")
    return np.frombuffer(data, np.float32).reshape(region[3], region[2])
