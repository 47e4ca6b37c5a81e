"""A view as the raymarcher needs it: the code of its programs, and their values."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from marchline.glsl import Value, Values
from marchline.render.camera import between, mix, target_distance, unit
from marchline.render.plan import Draw
from marchline.render.raymarch.assembly import Assembly
from marchline.render.raymarch.field import MORPH, Field
from marchline.render.raymarch.lighting import lamp_values, lamps_of, sky_values
from marchline.render.raymarch.stack import assigns
from marchline.render.shaders import Baked, prefixed, sampled
from marchline.render.source import Options, View
from marchline.timeline.frame import Camera, Layer, Scene

# Defaults in units of the camera's distance to its target, so that they suit any scale.
RELATIVE = {"far": 16.0, "shadows_reach": 2.0, "occlusion_radius": 0.06, "glow_radius": 0.03}
# Each feature is compiled in only where its setting is animated or above zero, or in the editor.
FEATURES = {
    "SUN": "sun_intensity",
    "SHADOWS": "shadows_strength",
    "OCCLUSION": "occlusion_strength",
    "COUNTS_STEPS": "occlusion_steps",
    "FOG": "fog_density",
    "GLOW": "glow_intensity",
    "REFLECTIONS": "reflections",
    "STARS": "sky_stars",
}
# These cost too much for the editor to keep them at hand.
COSTLY_FEATURES = {"BOUNCES": "bounces", "BEAMS": "fog_scatter"}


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
    draws: tuple[Draw, ...]  # that come before any that calls the field

    @classmethod
    def of(cls, view: View, options: Options) -> "SceneProgram":
        (scene, morph), bake = view, options.bake
        scenes = (morph.outgoing, scene) if morph else (scene,)
        weights = (1 - morph.progress, morph.progress) if morph else (1.0,)
        assembly = Assembly(scenes, Baked.of(morph.transition, bake) if morph else None, options)
        field, values = assembly.field, assembly.values.copy()
        looks = [_look(each, other) for each, other in zip(scenes, scenes[::-1], strict=True)]
        camera, look = scene.camera, looks[-1]
        if morph:
            camera = between(morph.outgoing.camera, camera, morph.progress)
            look = {n: mix(value, look[n], morph.progress) for n, value in looks[0].items()}
            look["bounces"] = max(each["bounces"] for each in looks)
            values |= prefixed(MORPH, morph.transition.values) | {"handover": morph.progress}
        lamps = [
            lamp
            for each, weight in zip(scenes, weights, strict=True)
            for lamp in lamps_of(each, weight, _is_physical(each))
        ]
        values |= look | {"sun_direction": unit(look["sun_direction"])}
        values |= {**lamp_values(lamps), **sky_values(scenes, weights)}
        backdrops = [(s.backdrop, w) for s, w in zip(scenes, weights, strict=True) if s.backdrop]
        for name, (backdrop, weight) in zip(("backdrop", "nextBackdrop"), backdrops, strict=False):
            values |= {name: sampled(backdrop), "backdropShare": weight}
        features = _features(scenes, field, bake) | {
            "LAMPS": len(lamps),
            "LAMP_SHADOWS": any(lamp.color[3] or not bake for lamp in lamps),
            "SKY_IMAGE": "sky_image" in values,
            "BACKDROP": len(backdrops),
        }
        return cls(SceneCode(field, tuple(features.items())), camera, values, assembly.draws)


def _uses(scene: Scene, name: str) -> bool:
    return name in scene.animated or scene.look[name] > 0


def _is_physical(scene: Scene) -> bool:
    return any(_uses(scene, name) for name in COSTLY_FEATURES.values())


def _features(scenes: Sequence[Scene], field: Field, bake: bool) -> dict[str, int]:
    used = {macro: any(_uses(s, name) for s in scenes) for macro, name in COSTLY_FEATURES.items()}
    for macro, name in FEATURES.items():
        used[macro] = not bake or any(_uses(each, name) for each in scenes)
    layers = [layer for each in scenes for layer in each.layers]
    used["GLASS"], used["VOLUMES"] = field.has_glass, field.has_volume
    used["MEDIA"] = used["VOLUMES"] or used["BEAMS"]
    used["GLOSSY"] = used["GLASS"] or (used["BOUNCES"] and not all(map(_is_matte, layers)))
    used["BENDS_NORMALS"] = any(assigns(layer.effect.shader, "normal") for layer in layers)
    return dict(used)


def _is_matte(layer: Layer) -> bool:
    """Whether it surely has no specular lobe."""
    metallic = layer.material.get("metallic", assigns(layer.effect.shader, "metallic"))
    is_fixed = layer.animated.isdisjoint(("ior", "metallic"))
    return is_fixed and layer.material.get("ior") == 1 and not metallic


def _look(scene: Scene, other: Scene) -> dict[str, Value]:
    """Every number. An unused fog colour is that of the scene it morphs with, to blend evenly."""
    distance = target_distance(scene.camera)
    look = {name: share * distance for name, share in RELATIVE.items()}
    if _is_physical(scene):
        look["shadows_reach"] = scene.look.get("far", look["far"])
    look |= {
        "fog_color": other.look.get("fog_color", (0.0, 0.0, 0.0)),
        "fogHasColor": float("fog_color" in scene.look),
        "bounceShare": float(scene.look["bounces"] > 0),
        **scene.look,
    }
    look.pop("sky_image", None)
    return look
