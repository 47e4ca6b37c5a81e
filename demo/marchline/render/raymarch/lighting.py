"""The lamps and the sky of one scene, or of two that morph, as the uniforms of lib/."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from marchline.glsl import Value, Values
from marchline.render.camera import unit
from marchline.render.raymarch.sky import sky_light
from marchline.timeline.frame import Scene

SPOT_ANGLE = 30.0  # degrees
SPOT_CORE = 0.75  # the share of that angle within which a spot is at full strength
EVERYWHERE = -3.0, -2.0  # a cone that holds every direction


class Lamp(NamedTuple):
    """One element of each of the arrays in lib/lights.glsl."""

    place: tuple[float, ...]
    color: tuple[float, ...]
    axis: tuple[float, ...]
    cone: tuple[float, float]


def lamps_of(scene: Scene, weight: float, is_physical: bool) -> Iterator[Lamp]:
    """`is_physical` where light bounces or scatters, and so must not pass through walls."""
    for light in scene.lights:
        is_spot = "target" in light or "angle" in light
        casts = light.get("shadows", is_physical or is_spot or "radius" in light)
        axis = unit(tuple(np.subtract(light.get("target", 0.0), light["position"]).tolist()))
        angle = math.radians(light.get("angle", SPOT_ANGLE))
        yield Lamp(
            (*light["position"], 1.0),
            (*(part * weight * light["intensity"] for part in light["color"]), casts),
            (*axis, light.get("radius", -1.0)),
            (math.cos(angle), math.cos(SPOT_CORE * angle)) if is_spot else EVERYWHERE,
        )
    if image := scene.look.get("sky_image"):
        cos, sin = _turn(scene.look["sky_rotation"])
        for (x, y, z), color, radius in sky_light(image).spots:
            yield Lamp(
                (cos * x + sin * z, y, cos * z - sin * x, 0.0),
                (*(part * weight * scene.look["sky_intensity"] for part in color), True),
                (0.0, 0.0, 0.0, radius),
                EVERYWHERE,
            )


def lamp_values(lamps: Sequence[Lamp]) -> Values:
    names = "lampPlaces", "lampColors", "lampAxes", "lampCones"
    return dict(zip(names, zip(*lamps, strict=True), strict=False))


def sky_values(scenes: Sequence[Scene], weights: Sequence[float]) -> dict[str, Value]:
    """A program reads one image, so a morph between two leads through their mean colour."""
    shown = [(w, s) for s, w in zip(scenes, weights, strict=True) if "sky_image" in s.look]
    if not shown:
        return {}
    share = sum(weight for weight, _ in shown)
    weight, scene = max(shown, key=lambda pair: pair[0])
    image, rotation = scene.look["sky_image"], scene.look["sky_rotation"]
    if all(s.look["sky_image"] is image for _, s in shown):
        blend: tuple[float, ...] = (0.0, 0.0, 0.0, 1.0)
        rotation += sum(w * (s.look["sky_rotation"] - rotation) for w, s in shown) / (share or 1)
    else:
        means = [sky_light(s.look["sky_image"]).ambient.pixels.mean(axis=(0, 1)) for s in scenes]
        blend = (*((1 - weight) * np.sum(means, axis=0)).tolist(), 2 * weight - 1)
    light = sky_light(image)
    return {
        "sky_image": image,
        "skyLight": light.rest,
        "skyAmbient": light.ambient,
        "skyImageShare": share,
        "skyBlend": blend,
        "skyTurn": _turn(rotation),
    }


def _turn(degrees: float) -> tuple[float, float]:
    angle = math.radians(degrees)
    return math.cos(angle), math.sin(angle)
