"""A frame as plain JSON values, in the timeline's own words."""

from dataclasses import asdict
from typing import Any

from marchline.glsl import Value, Values
from marchline.texture import Texture
from marchline.timeline.frame import Asset, Instance, LayerGroup, Overlay, step_at
from marchline.timeline.model import Timeline
from marchline.timeline.settings import engine_form


def describe(timeline: Timeline, seconds: float) -> dict[str, Any]:
    frame = timeline.at(seconds)
    scene = frame.scene
    shot = timeline.shots[scene.shot]
    layers = [
        {
            "effect": source.effect.name,
            "params": _parameters(layer.effect),
            **layer.placement,
            "material": layer.material,
            "combine": layer.combine,
            **({"copies": layer.copies} if layer.copies else {}),
            **({"groups": [*map(_group, layer.groups)]} if layer.groups else {}),
        }
        for source, layer in zip(shot.layers, scene.layers, strict=True)
    ]
    drawn: dict[str, Any] = {}
    if scene.image:
        drawn |= {"params": _parameters(scene.image.effect), "mouse": scene.image.mouse}
    if scene.past and scene.past.buffers:
        step = step_at(scene.clock.t)
        passes = [(each.target, each.effect) for each in scene.past.passes(step)]
        names = {c.name.removeprefix(f"{shot.passes.owner}: "): effect for c, effect in passes if c}
        drawn |= {"step": step, "buffers": {n: _parameters(effect) for n, effect in names.items()}}
    transition = None
    if frame.handover and shot.entrance:
        transition = {
            "type": shot.entrance.transition.name,
            "from": timeline.shots[frame.handover.outgoing.shot].name,
            "progress": frame.handover.progress,
            "params": _parameters(frame.handover.transition),
        }
    return {
        "shot": shot.name,
        **({"scene": shot.origin.scene} if shot.origin.scene else {}),
        **asdict(scene.clock),
        "params": layers[0]["params"] if layers else {},
        **drawn,
        "camera": asdict(scene.camera),
        "layers": layers,
        "look": {**_nested(scene.look), "lights": scene.lights},
        "post": [
            {binding.name: _parameters(instance)}
            for binding, instance in zip(shot.filters, scene.filters, strict=True)
        ],
        "transition": transition,
        "overlays": [_overlay(overlay) for overlay in frame.overlays if overlay.opacity],
        "fade": frame.fade,
    }


def _group(group: LayerGroup) -> dict[str, Any]:
    return {**group.placement, "combine": group.combine, "copies": group.copies or 1}


def _parameters(instance: Instance) -> Values:
    """A formula's uniforms have a prefix, which tells one use of it from another."""
    uses: dict[str, dict[str, Value]] = {"": {}}
    for name, declared in instance.shader.parameters.items():
        use = uses.setdefault(name.removesuffix(declared.name), {})
        use[declared.name] = _plain(instance.values[name])
    own = uses.pop("")
    return own | {"formulas": list(uses.values())} if uses else own


def _plain(value: Value) -> Value:
    return "{1}x{0} image".format(*value.pixels.shape) if isinstance(value, Texture) else value


def _nested(look: Values) -> Values:
    nested: dict[str, Any] = {}
    for name, value in look.items():
        *sections, key = engine_form("look").keys_of(name)
        (nested.setdefault(sections[0], {}) if sections else nested)[key] = _plain(value)
    return nested


def _overlay(overlay: Overlay) -> Values:
    content = overlay.content
    return {
        "content": str(content.path) if isinstance(content, Asset) else content,
        **{
            name: getattr(overlay, name)
            for name in ("position", "anchor", "size", "color", "opacity", "rotation")
        },
    }
