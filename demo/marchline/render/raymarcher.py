"""A stage to linear light, marching as few rays as the picture allows.

Cones find the empty space. Scouts march and light one ray for every four pixels. Where the scouts
agree, their light fills the picture; elsewhere the detail pass marches each pixel's own rays.
"""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marchline.glsl import Source, Value, Values
from marchline.render.buffers import Buffer, Buffers, Format, Region, Size, shrunk
from marchline.render.passes import Pass, Passes, define, engine
from marchline.render.stage import Stage

VIEWS = ("depth", "normals", "steps", "id", "position", "slice")
CONES = (16, 4)  # the side of each level's blocks, in pixels
TILE = (2048, 1152)  # bounds the memory of a large picture, and the time of one draw
MARGIN = CONES[0]  # round each tile, so that its edge pixels have the same neighbours
PROBE_WIDTH = 256
Band = tuple[int, int]  # a strip across the picture: its index, and how many there are


class Raymarcher:
    def __init__(self, passes: Passes, capacity: Size, reference: bool) -> None:
        self._passes, self.reference = passes, reference
        self._buffers = Buffers(passes.gl)
        self._capacity = capacity

    def draw(
        self, stage: Stage, given: Values, target: Buffer, add: bool, view: str | None, band: Band
    ) -> None:
        """Draw one `Sample` of every pixel. An 8-bit target gets final colours, not light."""
        values = {**stage.values, **given, "pictureSize": target.size}
        finishes, careful = target.texture.dtype == "f1", given["careful"]
        tiles = list(_tiles(target.size, band))
        for inner, outer in tiles:
            if view:
                flags = {"VIEW": VIEWS.index(view), "EFFORT": view == "steps"}
                self._pass("view", stage, **flags).run(target, values, inner, add=add)
            elif self.reference:
                oracle = self._pass("reference", stage, FINISHES=finishes, EXACT=careful)
                oracle.run(target, values, inner, add=add)
            else:
                self._scout(stage, values, outer, finishes)
                fill = self._pass("fill", stage, FINISHES=finishes)
                fill.run(target, values, inner, add=add, mask="write")
                name = "bundle" if any(given["spoke"]) else "detail"
                detail = self._pass(
                    name, stage, FINISHES=finishes, EXACT=careful, HASTY=not careful
                )
                detail.run(target, values, inner, add=add, mask="obey")
            if len(tiles) > 1:
                self._passes.gl.finish()  # a driver resets a GPU that is busy for too long

    def roughness(self) -> float:
        """Of the surfaces in the last tile drawn, the share that needed rays for each pixel."""
        solid = self._buffers["scouts"].read()[..., 3] > 0
        detailed = self._buffers["sifted"].read()[..., 3] > 0
        return int((solid & detailed).sum()) / max(int(solid.sum()), 1)

    def distances(self, stage: Stage, points: ArrayLike) -> NDArray[np.float32]:
        """The field at each of some points."""
        flat = np.asarray(points, np.float32).reshape(-1, 3)
        rows = max(-(-len(flat) // PROBE_WIDTH), 1)
        size = (PROBE_WIDTH, rows)
        gl = self._passes.gl
        given, found = gl.texture(size, 3, dtype="f4"), Buffer(gl, size, "f4")
        try:
            given.write(np.resize(flat, (rows * PROBE_WIDTH, 3)).tobytes())
            self._pass("probe", stage).run(found, {**stage.values, "points": given})
            return found.read()[..., 0].ravel()[: len(flat)]
        finally:
            given.release()
            found.release()

    def resize(self, capacity: Size) -> None:
        self._buffers.release()
        self._capacity = capacity

    def _scout(self, stage: Stage, values: dict[str, Value], tile: Region, finishes: bool) -> None:
        """Run the passes at less than full resolution, and add their results to the values."""
        size = tile[2:]
        sifted = self._buffer("sifted", size, 2, "f2", 4)
        values |= {"origin": tile[:2], "cones": sifted}  # the first level ignores its input
        for coarser, block in itertools.pairwise((CONES[0], *CONES)):
            cones = self._buffer(block, size, block, "f4", 2)
            values |= {"block": block, "coarser": (coarser // block).bit_length() - 1}
            self._pass("cone", stage).run(cones, values)
            values["cones"] = cones
        scouts = self._buffer("scouts", size, 2, "f4", 4, notes=[("f1", 4), ("f4", 2)])
        self._pass("backdrop", stage).run(scouts, values, mask="write")
        self._pass("scout", stage, HASTY=True).run(scouts, values, mask="obey")
        values |= {
            "scouts": scouts,
            "scoutsExtent": scouts.extent,
            "scoutsTexel": tuple(1 / side for side in scouts.texture.size),
            "notes": scouts.notes[0],
            "starts": scouts.notes[1],
            "sifted": sifted,
        }
        self._pass("sift", stage, FINISHES=finishes).run(sifted, values)

    def _buffer(
        self,
        name: object,
        size: Size,
        block: int,
        dtype: str,
        channels: int,
        notes: Sequence[Format] = (),
    ) -> Buffer:
        width, height = (min(c, t + 2 * MARGIN) for c, t in zip(self._capacity, TILE, strict=True))
        capacity = shrunk((width, height), block)
        return self._buffers.get(
            name, capacity, shrunk(size, block), dtype, channels, notes, masked=bool(notes)
        )

    def _pass(self, name: str, stage: Stage, **flags: int) -> Pass:
        marches = name not in ("backdrop", "sift", "fill")

        def build() -> Source:
            code = engine(name)
            macros = {**dict(stage.features), "HASTY": False, "EXACT": False, **flags}
            # Leaving out what the pass never asks about lets more shots share its program.
            asked = define({macro: value for macro, value in macros.items() if macro in code.text})
            return Source.join([*([stage.field.source()] if marches else []), asked, code])

        key = (stage.field, stage.features, *flags.items())
        author = stage.field.stacks[-1][0].effect.shader.path
        return self._passes.get(name, key, build, marches=marches, blame=author)


def _tiles(size: Size, band: Band) -> Iterator[tuple[Region, Region]]:
    """Each tile's own region, and that with its margin."""
    (index, count), blocks = band, shrunk(size, MARGIN)[1]
    low, high = (min(blocks * edge // count * MARGIN, size[1]) for edge in (index, index + 1))
    spans = (
        [(start, min(start + tile, last)) for start in range(first, last, tile)]
        for first, last, tile in zip((0, low), (size[0], high), TILE, strict=True)
    )
    for (left, right), (bottom, top) in itertools.product(*spans):
        x, y = max(left - MARGIN, 0), max(bottom - MARGIN, 0)
        outer = (x, y, min(right + MARGIN, size[0]) - x, min(top + MARGIN, size[1]) - y)
        yield (left, bottom, right - left, top - bottom), outer
