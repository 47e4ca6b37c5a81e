"""A view as the raymarcher needs it: the code of its programs, and their values."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from marchline.glsl import Value, Values
from marchline.render.camera import between, mix, target_distance, unit
from marchline.render.raymarch.field import MORPH, Field, LayerCode, layer_values
from marchline.render.shaders import Baked, prefixed
from marchline.render.source import View
from marchline.timeline.frame import Camera, Scene

# Defaults in units of the camera's distance to its target, so that they suit any scale.
RELATIVE = {"far": 16.0, "shadows_reach": 2.0, "occlusion_radius": 0.06, "glow_radius": 0.03}
# Each feature is compiled in only where its setting is animated or above zero.
FEATURES = {
    "SHADOWS": "shadows_strength",
    "OCCLUSION": "occlusion_strength",
    "COUNTS_STEPS": "occlusion_steps",
    "FOG": "fog_density",
    "GLOW": "glow_intensity",
    "REFLECTIONS": "reflections",
    "STARS": "sky_stars",
}


class SceneCode(NamedTuple):
    """What a scene's programs depend on. Scenes that differ only in values share them."""

    field: Field
    features: tuple[tuple[str, int], ...]  # macros


@dataclass(frozen=True, slots=True)
class SceneProgram:
    """One scene, or the blend of two during a morph."""

    code: SceneCode
    camera: Camera
    values: Values  # for every uniform but the camera's

    @classmethod
    def of(cls, view: View, bake: bool) -> "SceneProgram":
        scene, morph = view
        scenes = (morph.outgoing, scene) if morph else (scene,)
        field = Field(
            tuple(tuple(LayerCode.of(layer, bake) for layer in each.layers) for each in scenes),
            Baked.of(morph.transition, bake) if morph else None,
        )
        values = layer_values([layer for each in scenes for layer in each.layers])
        camera, lights = scene.camera, [(1.0, light) for light in scene.lights]
        looks = [_look(each, other) for each, other in zip(scenes, scenes[::-1], strict=True)]
        look = looks[-1]
        if morph:
            share = morph.progress
            camera = between(morph.outgoing.camera, camera, share)
            look = {n: mix(value, look[n], share) for n, value in looks[0].items()}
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
        return cls(SceneCode(field, tuple(features.items())), camera, values)


def _look(scene: Scene, other: Scene) -> dict[str, Value]:
    """Every setting. An unused fog colour is that of the scene it morphs with, to blend evenly."""
    distance = target_distance(scene.camera)
    return {
        **{name: share * distance for name, share in RELATIVE.items()},
        "fog_color": other.look.get("fog_color", (0.0, 0.0, 0.0)),
        "fogHasColor": float("fog_color" in scene.look),
        **scene.look,
    }
