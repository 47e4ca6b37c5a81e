"""A shot as the inspector lists it: sections, each with values to tune and options to set."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from marchline.edit.snapshot import Snapshot
from marchline.edit.text.data import listed
from marchline.plugin import File, Option, Step
from marchline.texture import Texture
from marchline.timeline import Setting, Shot
from marchline.timeline.easing import EASES
from marchline.timeline.images import is_image
from marchline.timeline.layer_reading import COMBINES
from marchline.timeline.layers import ShotLayer, ShotLayerGroup
from marchline.timeline.moment import KeyPath
from marchline.timeline.overlays import ALIGNMENTS
from marchline.timeline.settings import Group
from marchline.timeline.shaders import Binding, follows_notes

TABS = ("Effect", "Camera", "Look", "Post")
TAB_OF = {"camera": 1, "look": 2, "post": 3, "transition": 3, "overlays": 3}


@dataclass
class Section:
    title: str
    item: KeyPath | None = None  # the layer, filter or such that it can remove
    options: dict[KeyPath, Option] = field(default_factory=dict)  # which cannot be animated
    settings: list[Setting] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.item or self.options or self.settings)


Sections: TypeAlias = Iterator[tuple[KeyPath, Section]]


def _option(
    name: str, kind: type, help: str, choices: tuple[str, ...] = (), default: object = None
) -> Option:
    return Option(name, kind, choices, False, False, default, help)


COMBINE = _option("combine", str, "How it joins the layers before it.", COMBINES, COMBINES[0])
ALIGN = _option("align", str, "How its lines are aligned.", ALIGNMENTS, ALIGNMENTS[0])
EASE = _option("ease", str, "How its pace changes.", tuple(EASES), "linear")
COPIES = _option("copies", int, "How many there are. Expressions tell them apart by i and n.")
FONT = _option("font", File, "A TrueType or OpenType file.")


def tab_of(path: KeyPath) -> str:
    return TABS[TAB_OF.get(str(path[0]), 0) if path else 0]


def layers(shot: Shot) -> dict[KeyPath, ShotLayer]:
    """By their paths. A shot's lone effect has the empty one."""
    return {path_of(layer): layer for layer in shot.layers}


def path_of(layer: ShotLayer | ShotLayerGroup) -> KeyPath:
    return layer.placement.settings["position"].path[:-1]


def name_of(shot: Shot, path: KeyPath) -> str:
    """A layer's effect, or for a group its first layer's."""
    inner, layer = next(each for each in layers(shot).items() if each[0][: len(path)] == path)
    return layer.effect.name + " group" * (inner != path)


def outline(snapshot: Snapshot, shot: Shot) -> dict[KeyPath, Section]:
    """By their paths, in the order in which they are shown."""
    sections = dict(_sections(snapshot, shot))
    order = {path: [path] for path in sections}  # each with those that follow it
    for path, setting in snapshot.settings(shot).items():
        if _applies(path, shot):
            if (group := path[:-1]) not in sections:  # such as an overlay's wave
                sections[group] = Section(str(group[-1]))
                owners = (group[:n] for n in range(len(group), 1, -1) if group[:n] in order)
                order.setdefault(next(owners, group), []).append(group)
            sections[group].settings.append(setting)
    return {path: sections[path] for paths in order.values() for path in paths if sections[path]}


def _sections(snapshot: Snapshot, shot: Shot) -> Sections:
    for drawn in filter(None, (shot.passes.image, *shot.passes.buffers)):
        yield from _shader(snapshot, shot, drawn.effect, (*drawn.path, "params"), None)
    if not shot.is_shadertoy:
        yield from _layers(snapshot, shot)
        images = _images(shot.look)
        for path in dict.fromkeys(each.path[:-1] for each in shot.look.settings.values()):
            options = {at: each for at, each in images.items() if at[:-1] == path}
            yield path, Section(str(path[-1]), None, options)
        for index in range(len(shot.lights)):
            path = "look", "lights", index
            yield path, Section(f"light {index + 1}", path)
    yield from _post(snapshot, shot)
    for index, caption in enumerate(shot.captions):
        kind, path = caption.kind, ("overlays", index)
        own = [Option(kind, File, (), False, True, None, "The image.")]
        if isinstance(caption.content, str):
            own = [Option(kind, str, (), True, True, None, "The words."), FONT, ALIGN]
        yield path, Section(kind, path, _under(path, own))


def _layers(snapshot: Snapshot, shot: Shot) -> Sections:
    def item(path: KeyPath) -> KeyPath | None:
        """A list of layers cannot be left empty."""
        return path if path and len(listed(snapshot.written(shot, path[:-1]))) > 1 else None

    def options(path: KeyPath) -> dict[KeyPath, Option]:
        return _under(path, [COMBINE, COPIES] if path and path[-1] else [COPIES])

    for path, layer in layers(shot).items():
        for group in map(path_of, layer.groups):
            yield group, Section(name_of(shot, group), item(group), options(group))
        yield from _shader(snapshot, shot, layer.effect, (*path, "params"), item(path))
        yield path, Section(f"{layer.effect.name} placement", None, options(path))
        yield (*path, "material"), Section(f"{layer.effect.name} material")


def _post(snapshot: Snapshot, shot: Shot) -> Sections:
    post = snapshot.written(shot, ("post",))
    for index, binding in enumerate(shot.filters):
        if isinstance(post, list):
            path = "post", index, _names(post[index])[0]
            yield from _shader(snapshot, shot, binding, path, path[:-1])
        else:
            item = "post", _names(post)[index]
            yield from _shader(snapshot, shot, binding, item, item)
    if shot.entrance:
        own = ("transition",)
        for _, section in _shader(snapshot, shot, shot.entrance.transition, own, own):
            section.options |= _under(own, [EASE])
            yield own, replace(section, title=f"{section.title} transition")


def _shader(
    snapshot: Snapshot, shot: Shot, binding: Binding, path: KeyPath, item: KeyPath | None
) -> Sections:
    """A shader's own section, and one for each of its formulas once their list is written."""
    options = _under(path, binding.options) | _images(binding.params)
    for name, uniform in binding.shader.uniforms.items():
        if follows_notes(uniform):
            parts = tuple(snapshot.timeline.parts.names())
            options[*path, name] = _option(name, str, "The part whose notes it follows.", parts)
    lists = {at: snapshot.written(shot, at) for at, each in options.items() if each.kind is Step}
    plain = {at: each for at, each in options.items() if lists.get(at) is None}
    yield path, Section(binding.name, item, plain)
    for at, written in lists.items():
        for index, entry in enumerate(listed(written) if options[at].is_list else ()):
            name = _names(entry)[0]
            yield (*at, index, name), Section(f"{index + 1}. {name}", (*at, index))


def _images(group: Group) -> dict[KeyPath, Option]:
    images = (each for each in group.settings.values() if is_image(each.declaration))
    return {one.path: _option(str(one.path[-1]), Texture, one.declaration.help) for one in images}


def _under(path: KeyPath, options: Iterable[Option]) -> dict[KeyPath, Option]:
    return {(*path, each.name): each for each in options}


def _names(entry: object) -> list[str]:
    """Those in `bloom` or in `{bloom: {strength: 1}}`."""
    return [*entry] if isinstance(entry, dict) else [str(entry)]


def _applies(path: KeyPath, shot: Shot) -> bool:
    if shot.is_shadertoy:
        return path[0] in ("params", "buffers", "mouse", "keyboard") or tab_of(path) == "Post"
    unused = ["position"] if shot.rig.path else ["along", "ahead"]
    return not (path[0] == "camera" and path[1] in unused)
