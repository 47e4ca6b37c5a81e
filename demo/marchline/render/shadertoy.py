"""Shots whose shader defines `mainImage`, drawn as Shadertoy draws them."""

from marchline.render.buffers import Buffer
from marchline.render.optics import Sample
from marchline.render.passes import Passes
from marchline.timeline.frame import Scene


def is_shadertoy(scene: Scene) -> bool:
    functions = scene.layers[0].effect.shader.functions
    return "mainImage" in functions


class Shadertoy:
    def __init__(self, passes: Passes, bake: bool) -> None:
        self._passes, self._bake = passes, bake

    def draw(self, scene: Scene, sample: Sample, target: Buffer, weight: float, add: bool) -> None:
        pass

    def release(self) -> None:
        pass
