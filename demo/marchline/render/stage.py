"""What the raymarcher draws: a scene, or the blend of two during a morph."""

import math
from dataclasses import astuple, dataclass

import numpy as np

from marchline.glsl import Value, Values
from marchline.render.field import MORPH, Baked, Field, Part, layer_values, prefixed
from marchline.render.optics import unit
from marchline.timeline.frame import Camera, Handover, Scene

# Defaults in units of the camera's distance to its target, so that they suit any scale.
RELATIVE = {"far": 16.0, "shadows_reach": 2.0, "occlusion_radius": 0.06, "glow_radius": 0.03}
# Each feature is compiled in only where its setting is animated or above zero.
FEATURES = {
    "SHADOWS": "shadows_strength",
    "OCCLUSION": "occlusion_strength",
    "EFFORT": "occlusion_steps",
    "FOG": "fog_density",
    "GLOW": "glow_intensity",
    "REFLECTIONS": "reflections",
    "STARS": "sky_stars",
}


@dataclass(frozen=True, slots=True)
class Stage:
    field: Field
    features: tuple[tuple[str, int], ...]
    camera: Camera
    values: Values  # for every uniform but the camera's

    @classmethod
    def of(cls, scene: Scene, bake: bool, morph: Handover | None = None) -> "Stage":
        scenes = (morph.outgoing, scene) if morph else (scene,)
        field = Field(
            tuple(tuple(Part.of(layer, bake) for layer in each.layers) for each in scenes),
            Baked.of(morph.transition, bake) if morph else None,
        )
        values = layer_values([layer for each in scenes for layer in each.layers])
        camera, lights = scene.camera, [(1.0, light) for light in scene.lights]
        looks = [_look(each, other) for each, other in zip(scenes, scenes[::-1], strict=True)]
        look = looks[-1]
        if morph:
            share = morph.progress
            camera = _between(morph.outgoing.camera, camera, share)
            look = {n: _mix(value, look[n], share) for n, value in looks[0].items()}
            lights = [(1 - share, light) for light in morph.outgoing.lights]
            lights += [(share, light) for light in scene.lights]
            values |= prefixed(MORPH, morph.transition.values) | {"handover": share}
        values |= look | {"sun_direction": unit(look["sun_direction"])}
        if lights:
            values["lamps"] = [(*light["position"], light["shadows"]) for _, light in lights]
            values["lampColors"] = [
                np.multiply(light["color"], weight * light["intensity"]) for weight, light in lights
            ]
        features = {
            macro: any(not bake or name in s.animated or s.look[name] > 0 for s in scenes)
            for macro, name in FEATURES.items()
        } | {
            "LAMPS": len(lights),
            "LAMP_SHADOWS": any(light["shadows"] or not bake for _, light in lights),
        }
        return cls(field, tuple(features.items()), camera, values)


def _look(scene: Scene, other: Scene) -> dict[str, Value]:
    """Every setting. An unused fog colour is that of the scene it morphs with, to blend evenly."""
    distance = math.dist(scene.camera.position, scene.camera.target)
    return {
        **{name: share * distance for name, share in RELATIVE.items()},
        "fog_color": other.look.get("fog_color", (0.0, 0.0, 0.0)),
        "fogHasColor": float("fog_color" in scene.look),
        **scene.look,
    }


def _mix(a: Value, b: Value, share: float) -> Value:
    if isinstance(a, tuple):
        return tuple(_mix(x, y, share) for x, y in zip(a, b, strict=True))
    return a + (b - a) * share


def _between(a: Camera, b: Camera, share: float) -> Camera:
    """Swings round the target, since a straight line could lead through what both look at."""

    def polar(camera: Camera) -> tuple[float, float, float]:
        x, y, z = np.subtract(camera.position, camera.target).tolist()
        return math.log(math.hypot(x, y, z)), math.atan2(y, math.hypot(x, z)), math.atan2(x, z)

    start, end = polar(a), polar(b)
    end = (*end[:2], start[2] + math.remainder(end[2] - start[2], math.tau))
    log_distance, rise, bearing = _mix(start, end, share)
    _, target, *rest = _mix(astuple(a), astuple(b), share)
    away = math.cos(rise) * math.sin(bearing), math.sin(rise), math.cos(rise) * math.cos(bearing)
    x, y, z = (t + math.exp(log_distance) * step for t, step in zip(target, away, strict=True))
    return Camera((x, y, z), target, *rest)
