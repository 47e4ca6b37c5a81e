"""A JSON Schema of the timeline language, for completion in text editors."""

import logging
from typing import Any, NamedTuple, TypeAlias

from marchline.errors import MarchlineError
from marchline.glsl import Shader, Uniform
from marchline.plugin import File, Option, Registered, Registry, Step
from marchline.timeline import images, overlays, shot_reading
from marchline.timeline.easing import EASES, ROUTES
from marchline.timeline.layer_reading import COMBINES, MAX_COPIES
from marchline.timeline.passes import channels, controls, noise
from marchline.timeline.settings import Form, Tree, engine_form
from marchline.timeline.shaders import follows_notes
from marchline.timeline.values import LOOPS

Schema: TypeAlias = dict[str, Any]
TEXT: Schema = {"type": ["string", "number"]}
log = logging.getLogger("marchline")


class Plugin(NamedTuple):
    shader: Shader
    options: dict[str, Option] | None  # None if it has no load-time step


def json_schema(registry: Registry) -> Schema:
    effects, filters = _read(registry.effects), _read(registry.filters)
    transitions = _read(registry.transitions)
    layer, shot = _layer(effects), _shot()
    group = {"layers": _list(_ref("layer"), "Makes it a group, placed and combined as one.")}
    definitions = {
        "time": {**TEXT, "examples": ["8", "1:30.5", "4 bars", "2 beats", "50%", "until MARKER"]},
        "ease": _ease(),
        "image": _image(),
        "channels": _channels(),
        **{f"value{size}": _value(size) for size in (1, 2, 3, 4)},
        "params": {"allOf": [_params_of(name, shader) for name, shader in effects.items()]},
        "layer": {
            "anyOf": [_name(effects), {**_mapping(layer | group), "allOf": [_ref("params")]}]
        },
        "filter": _named(filters),
        "formula": _named(_read(registry.formulas)),
        "transition": _transition(transitions),
        "overlay": _overlay(),
        "shot": {**_mapping(layer | shot), "allOf": [_ref("params")]},
        "scene": {"propertyNames": {"enum": shot_reading.SCENE_KEYS}, "allOf": [_ref("shot")]},
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Marchline timeline",
        **_mapping(_top(), "shots"),
        "type": "object",
        "definitions": definitions,
    }


def _read(registered: dict[str, Registered[Any]]) -> dict[str, Plugin]:
    shaders = {}
    for name, entry in sorted(registered.items()):
        try:
            item = entry.item
            shaders[name] = Plugin(item.read(), item.options if item.build else None)
        except MarchlineError as error:
            log.warning("%s", error)
    return shaders


def _ref(name: str, description: str = "") -> Schema:
    reference = {"$ref": f"#/definitions/{name}"}
    return {"description": description, "allOf": [reference]} if description else reference


def _mapping(properties: Schema, *required: str) -> Schema:
    return {
        "type": ["object", "null"],
        "properties": properties,
        "required": list(required),
        "additionalProperties": False,
    }


def _list(item: Schema, description: str) -> Schema:
    """A lone item is a list of one."""
    return {"description": description, "anyOf": [{"type": ["array", "null"], "items": item}, item]}


def _text(description: str) -> Schema:
    return {**TEXT, "description": description}


def _name(shaders: dict[str, Plugin]) -> Schema:
    named = [{"const": name, "description": each.shader.summary} for name, each in shaders.items()]
    return {"anyOf": [*named, {"type": "string", "description": "A .glsl file."}]}


def _ease() -> Schema:
    bezier = {"type": "array", "items": TEXT, "minItems": 4, "maxItems": 4}
    return {"anyOf": [{"enum": [*EASES, *ROUTES]}, bezier]}


def _value(size: int) -> Schema:
    """A constant, an expression or keys."""
    plain: list[Schema] = [{"type": ["number", "string", "boolean"]}]
    if size > 1:
        plain.append({"type": "array", "items": _ref("value1"), "minItems": size, "maxItems": size})
    key = {"at": _ref("time"), "value": {"anyOf": plain}, "ease": _ref("ease")}
    keys = {
        "keys": {"type": "array", "items": _mapping(key, "at", "value"), "minItems": 1},
        "ease": _ref("ease", "For keys that name none."),
        "loop": {"enum": [True, False, *LOOPS]},
    }
    return {"anyOf": [*plain, {**_mapping(keys, "keys"), "type": "object"}]}


def _image() -> Schema:
    options = {"wrap": {"enum": images.WRAPS}, "filter": {"enum": images.FILTERS}}
    color = {"type": "boolean", "description": "False for data, such as heights or normals."}
    mapping = _mapping({"image": _text("An image file."), **options, "color": color}, "image")
    buffer = _mapping(
        {"buffer": _text("The name of one of the shot's buffers."), **options}, "buffer"
    )
    return {
        "anyOf": [
            TEXT,
            mapping,
            buffer,
            _mapping({**_buffer(), **options, "color": color}, "effect"),
        ]
    }


def _buffer() -> Schema:
    return {
        "effect": _text("A 2D shader, or a Shadertoy export."),
        "params": {"type": ["object", "null"]},
        "channels": _ref("channels"),
        "size": _list(TEXT, "In pixels: a side, or the width and the height."),
    }


def _channels() -> Schema:
    mapping = {
        **dict.fromkeys(("image", "buffer", "volume"), TEXT),
        "cube": _list(TEXT, "Six images: +x, -x, +y, -y, +z, -z."),
        "noise": {"enum": list(noise.NOISES)},
        "wrap": {"enum": channels.WRAPS},
        "filter": {"enum": channels.FILTERS},
        "flip": {"type": "boolean"},
    }
    each = {"anyOf": [{"enum": list(channels.LIVE_WORDS)}, TEXT, _mapping(mapping)]}
    return _list(each, "iChannel0 to iChannel3.")


def _setting(declared: Uniform) -> Schema:
    if images.is_image(declared):
        return _ref("image", declared.help or "An image file.")
    usual = " Usually {:g} to {:g}.".format(*declared.range) if declared.range else ""
    schema = _ref(f"value{declared.size}", f"{declared.help}{usual}".strip() or declared.type)
    return schema if declared.default is None else {**schema, "default": declared.default}


def _settings(tree: Tree) -> Schema:
    return {
        key: _mapping(_settings(entry)) if isinstance(entry, dict) else _setting(entry)
        for key, entry in tree.items()
    }


def _option(option: Option) -> Schema:
    kinds = {Step: _ref("formula"), bool: {"type": "boolean"}, File: {"type": "string"}}
    item = {"enum": option.choices} if option.choices else kinds.get(option.kind, TEXT)
    return (
        _list(item, option.help)
        if option.is_list
        else {"description": option.help, "allOf": [item]}
    )


def _parameters(plugin: Plugin, *others: str) -> Schema:
    declared = plugin.shader.parameters
    if plugin.options is None:  # or else its samplers are probably for build() to fill
        declared = declared | images.images_of(plugin.shader)
    uniforms = _settings(Form("", declared).tree)
    options = {name: _option(option) for name, option in (plugin.options or {}).items()}
    arrays = filter(follows_notes, plugin.shader.uniforms.values())
    options |= {array.name: _text("The part whose notes it follows.") for array in arrays}
    mapping = _mapping(dict.fromkeys(others, True) | uniforms | options)
    # Built source may declare parameters that cannot be known here.
    return mapping | {"additionalProperties": plugin.options is not None}


def _when(key: str, name: str, then: Schema) -> Schema:
    condition = {"type": "object", "properties": {key: {"const": name}}, "required": [key]}
    return {"if": condition, "then": then}


def _params_of(name: str, effect: Plugin) -> Schema:
    return _when("effect", name, {"properties": {"params": _parameters(effect)}})


def _layer(effects: dict[str, Plugin]) -> Schema:
    return {
        "effect": _name(effects),
        "params": {"type": ["object", "null"], "description": "The effect's parameters."},
        **_settings(engine_form("layer").tree),
        "material": _mapping(_settings(engine_form("material").tree)),
        "combine": {"enum": COMBINES, "description": "With the layers before it."},
        "copies": {
            "type": "integer",
            "minimum": 1,
            "maximum": MAX_COPIES,
            "description": "How many there are. In expressions, i counts them up to n.",
        },
    }


def _named(plugins: dict[str, Plugin]) -> Schema:
    """A name, or a mapping of a name to its parameters."""
    given = {name: _parameters(shader) for name, shader in plugins.items()}
    return {"anyOf": [_name(plugins), {**_mapping(given), "patternProperties": {r"\.": {}}}]}


def _transition(transitions: dict[str, Plugin]) -> Schema:
    name = {"anyOf": [{"const": "cut"}, *_name(transitions)["anyOf"]]}
    common = {"type": name, "duration": _ref("time"), "ease": _ref("ease")}
    cases = [
        _when("type", kind, _parameters(shader, *common)) for kind, shader in transitions.items()
    ]
    return {"anyOf": [name, {"type": ["object", "null"], "properties": common, "allOf": cases}]}


def _fade(description: str) -> Schema:
    pair = _mapping({"in": _ref("time"), "out": _ref("time")})
    return {"description": description, "anyOf": [_ref("time"), pair]}


def _overlay() -> Schema:
    words = _list({"type": ["string", "number", "null"]}, "The text, or a list of its lines.")
    return _mapping(
        {
            **dict.fromkeys(overlays.KINDS, words),
            "logo": _text("An image file."),
            "from": _ref("time", "When it appears."),
            "to": _ref("time", "When it is gone."),
            "fade": _fade("How long it takes to come and go."),
            "font": _text("A TrueType or OpenType file."),
            "align": {"enum": overlays.ALIGNMENTS},
            **_settings(engine_form("overlay").tree),
        }
    )


def _shot() -> Schema:
    path = {"type": "array", "items": _ref("value3"), "description": "Points to fly through."}
    lights = _list(_mapping(_settings(engine_form("light").tree)), "Point lights.")
    return {
        "name": _text("What --from, --to and --at call it."),
        "duration": _ref("time", "How long it lasts."),
        "scene": _text("The scene that it shows. Its own keys win over the scene's."),
        "cuts": _list(TEXT, "Scenes to cut between, in turn."),
        "every": _list(_ref("time"), "The length of each cut, or a pattern of lengths."),
        "on": _text("The part on whose hits it cuts."),
        "layers": _list(_ref("layer"), "Several effects in one space."),
        "camera": _mapping({**_settings(engine_form("camera").tree), "path": path}),
        "look": _mapping({**_settings(engine_form("look").tree), "lights": lights}),
        "post": _list(_ref("filter"), "Filters, in order."),
        "transition": _ref("transition", "Into this shot."),
        "overlays": _list(_ref("overlay"), "Titles, credits, scrollers and logos."),
        "common": _text("A Shadertoy shader's Common file."),
        "channels": _ref("channels", "A Shadertoy shader's inputs."),
        "buffers": {
            "description": "2D shaders that are drawn first, and that keep their pictures.",
            "type": ["object", "null"],
            "additionalProperties": {"anyOf": [TEXT, _mapping(_buffer())]},
        },
        "backdrop": _ref("image", "A 2D shader or a buffer, behind the shapes."),
        "mouse": _mapping(_settings(controls.MOUSE.tree)),
        "keyboard": {
            **_mapping(dict.fromkeys(controls.KEY_CODES, _ref("value1"))),
            "additionalProperties": _ref("value1"),  # a key's name may be in capitals
        },
    }


def _top() -> Schema:
    pace = {"bpm": _text("Beats a minute."), "signature": _text("Such as 3/4. Default: 4/4.")}
    rocket = {
        "file": _text("A project file, or a folder of exported tracks."),
        "rows_per_beat": {**TEXT, "default": 8},
        "base": _text("How the exported files' names start."),
    }
    any_value = {"anyOf": [_ref(f"value{size}") for size in (2, 3, 4)]}
    return {
        "title": _text("The demo's name."),
        "music": _text("A music file, relative to this one."),
        "midi": {
            "description": "A MIDI file: notes and markers, and the tempo if there is no bpm.",
            "anyOf": [TEXT, _mapping({"file": TEXT, "offset": _ref("time")}, "file")],
        },
        "stems": {
            "description": "Sound files to follow as parts, by name. They are not played.",
            "type": ["object", "null"],
            "additionalProperties": TEXT,
        },
        **pace,
        "offset": _ref("time", "Seconds from the start of the music to beat 0."),
        "tempo_changes": _list(_mapping({"at": _ref("time"), **pace}, "at"), "In order."),
        "rocket": {"anyOf": [TEXT, _mapping(rocket, "file")]},
        "variables": {"type": ["object", "null"], "additionalProperties": any_value},
        "anchors": {"description": "A place to define YAML anchors. It is not played."},
        "defaults": _ref("shot", "Keys for every shot. A shot's own win."),
        "fade": _fade("From and to black at the demo's ends."),
        "overlays": _list(_ref("overlay"), "Text and logos that stay across cuts."),
        "scenes": {"type": ["object", "null"], "additionalProperties": _ref("scene")},
        "shots": {"type": "array", "items": _ref("shot"), "minItems": 1},
    }
