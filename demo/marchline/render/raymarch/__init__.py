"""Distance fields to linear light, marching as few rays as the picture allows.

Cones find the empty space. The coarse pass marches and lights one ray for every four pixels. Where
that is enough, its light fills the picture; elsewhere the detail pass marches each pixel's rays.
"""

import copy
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from marchline.glsl import Values
from marchline.render.camera import axes, camera_values, unit
from marchline.render.plan import Buffer, Draw, Format, Mask, Share
from marchline.render.raymarch.grid import LightGrid
from marchline.render.raymarch.programs import program
from marchline.render.raymarch.scene import SceneProgram
from marchline.render.sampling import Kind, Sample
from marchline.render.source import VIEWS, Accumulation, Mode, Options, View
from marchline.texture import Texture

CONES = {size: Buffer(f"cones {size}", Format.RG32F, Share(size), smooth=False) for size in (16, 4)}
# Not 1x1: llvmpipe compiles a program again for a texture whose sides are powers of two.
NO_CONES = Texture(np.zeros((3, 3, 2), np.float32), filter="nearest")
# See gbuffer.glsl. llvmpipe samples an unfiltered texture twice as fast as it fetches a texel.
GBUFFER = {
    "coarseLight": Buffer("coarse light", Format.RGBA32F, Share(2)),
    "coarseSurfaces": Buffer("coarse surfaces", Format.RGBA8, Share(2), smooth=False),
    "coarseStarts": Buffer("coarse starts", Format.RGBA32F, Share(2), smooth=False),
}
CLASSES = Buffer("classes", Format.RGBA8, Share(2), smooth=False)


class Raymarched:
    def __init__(self, view: View, options: Options, slot: int) -> None:
        self._scene, self._options = SceneProgram.of(view, options), options
        self.camera = self._scene.camera
        self.has_lens = self.camera.aperture > 0 or "aperture" in view.scene.animated
        self.takes_packets = options.packets and options.mode is Mode.FAST and not self.has_lens
        self.is_display_referred = options.mode.is_view
        self._grid = LightGrid(self._scene, view.scene, options, slot)

    def shared(self) -> Iterator[Draw]:
        yield from self._scene.draws
        if self._grid.layers and self._options.mode is Mode.FAST:
            values = self._values(Sample())
            yield from self._cones(values)
            yield from self._grid.draws({**values, "cones": CONES[4]})

    def at(self, view: View) -> "Raymarched":
        moved = copy.copy(self)
        moved._scene = SceneProgram.of(view, self._options)
        return moved

    def sample(self, sample: Sample, into: Accumulation) -> Iterator[Draw]:
        code, mode = self._scene.code, self._options.mode
        values = {**self._values(sample), "weight": into.weight}
        if self._options.shutter:  # each sample has its own moment
            yield from self._scene.draws
        if mode is Mode.FAST:
            yield from self._fast(sample, values, into)
            return
        if mode is Mode.REFERENCE:
            paths = any(dict(code.features)[name] for name in ("BOUNCES", "GLASS", "MEDIA"))
            only = program("reference", code, EXACT=sample.kind is not Kind.SINGLE, PATHS=paths)
        else:
            only = program("view", code, VIEW=VIEWS.index(mode), COUNTS_STEPS=mode is Mode.STEPS)
        yield Draw(only, (into.target,), values, into.blend)

    def probe(self, points: Texture, target: Buffer) -> Iterator[Draw]:
        values = {**self._scene.values, "points": points}
        yield from self._scene.draws
        yield Draw(program("probe", self._scene.code), (target,), values)

    def pick(self, uv: tuple[float, float], target: Buffer) -> Iterator[Draw]:
        values = {**self._values(Sample()), "pointer": uv}
        yield from self._scene.draws
        yield Draw(program("pick", self._scene.code), (target,), values)

    def _fast(self, sample: Sample, values: Values, into: Accumulation) -> Iterator[Draw]:
        code, exact = self._scene.code, sample.kind is not Kind.SINGLE
        yield from self._cones(values)
        values = {**values, **self._share_of_sun(sample), **self._grid.values, "cones": CONES[4]}
        coarse = tuple(GBUFFER.values())
        yield Draw(program("background", code), coarse[:2], values, mask=Mask.WRITE)
        yield Draw(program("coarse", code, LEAPS=True), coarse, values, mask=Mask.TEST)
        values = {**values, **GBUFFER}
        yield Draw(program("classify", code), (CLASSES,), values)
        values = {**values, "classes": CLASSES}
        yield Draw(program("fill", code), (into.target,), values, into.blend, Mask.WRITE)
        name = "packet" if sample.kind is Kind.PACKET else "detail"
        detail = program(name, code, EXACT=exact, LEAPS=not exact)
        yield Draw(detail, (into.target,), values, into.blend, Mask.TEST)

    def _values(self, sample: Sample) -> dict[str, object]:
        in_packet = sample.kind is Kind.PACKET
        return {
            **self._scene.values,
            **camera_values(self.camera, self._options.aspect, sample.lens),
            "jitter": sample.jitter,
            "packetCorner": sample.corner,
            "packetSpread": max(sample.corner) + max(map(abs, sample.jitter)) if in_packet else 0.0,
            "nearField": 5.5 if sample.kind is Kind.SINGLE else 28.0,
            "sampleIndex": sample.number[0],
            "sampleCount": sample.number[1],
            "mediumStep": 1 / 20 if self._options.is_live else 1 / 32,
            "isExact": sample.kind is not Kind.SINGLE,
        }

    def _share_of_sun(self, sample: Sample) -> Values:
        """A soft shadow ray finds only the outer half of a penumbra, so its shadow is a little too
        large. That would show beside bounced light, so there each sample takes part of the sun."""
        values, count = self._scene.values, sample.number[1]
        if count == 1 or not values["bounceShare"]:
            return {}
        sun, softness = values["sun_direction"], values["shadows_softness"]
        right, up, _ = axes(replace(self.camera, position=(0.0, 0.0, 0.0), target=sun))
        offset = np.array(sample.jitter) @ (right, up) * softness
        return {
            "sun_direction": unit(tuple((sun + offset).tolist())),
            "shadows_softness": softness / min(count, 6),
        }

    def _cones(self, values: Values) -> Iterator[Draw]:
        coarser: Buffer | Texture = NO_CONES
        for block, cones in CONES.items():
            level = {**values, "cones": coarser, "block": block}
            yield Draw(program("cone", self._scene.code), (cones,), level)
            coarser = cones
