"""A shot as the inspector lists it: sections, each with values to tune and options to set."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from marchline.edit.snapshot import Snapshot
from marchline.edit.text.data import listed
from marchline.plugin import File, Option, Step
from marchline.texture import Texture
from marchline.timeline import Setting, Shot
from marchline.timeline.easing import EASES
from marchline.timeline.images import is_image
from marchline.timeline.model import Part
from marchline.timeline.moment import KeyPath
from marchline.timeline.overlays import ALIGNMENTS
from marchline.timeline.settings import Group
from marchline.timeline.shaders import Binding, follows_notes
from marchline.timeline.shots import COMBINES

TABS = ("Effect", "Camera", "Look", "Post")
TAB_OF = {"camera": "Camera", "look": "Look"} | dict.fromkeys(
    ("post", "transition", "overlays"), "Post"
)


@dataclass
class Section:
    title: str
    item: KeyPath | None = None  # the layer, filter or such that it can remove
    options: dict[KeyPath, Option] = field(default_factory=dict)  # which cannot be animated
    settings: list[Setting] = field(default_factory=list)


def tab_of(path: KeyPath) -> str:
    return TAB_OF.get(str(path[0]), TABS[0]) if path else TABS[0]


def layers(shot: Shot) -> dict[KeyPath, Part]:
    """By their paths. A shot's lone effect has the empty one."""
    return {part.placement.settings["position"].path[:-1]: part for part in shot.parts}


def outline(snapshot: Snapshot, shot: Shot) -> dict[KeyPath, Section]:
    """By their paths, in the order in which they are shown."""
    sections = dict(_sections(snapshot, shot))
    by_owner: dict[KeyPath, list[KeyPath]] = {path: [path] for path in sections}
    for setting in snapshot.settings(shot).values():
        if _applies(setting.path, shot):
            path = setting.path[:-1]
            if path not in sections:  # such as a look's sun, which follows the look
                sections[path] = Section(str(path[-1]))
                owner = next(
                    (path[:n] for n in range(len(path), 1, -1) if path[:n] in by_owner), path
                )
                by_owner.setdefault(owner, []).append(path)
            sections[path].settings.append(setting)
    ordered = (path for paths in by_owner.values() for path in paths)
    return {
        path: each
        for path in ordered
        if (each := sections[path]).item or each.options or each.settings
    }


def _sections(snapshot: Snapshot, shot: Shot) -> Iterator[tuple[KeyPath, Section]]:
    for drawn in filter(None, (shot.passes.image, *shot.passes.buffers)):
        yield from _shader(snapshot, shot, drawn.effect, (*drawn.path, "params"), None)
    for path, part in () if shot.is_shadertoy else layers(shot).items():
        name, is_one_of_many = part.effect.name, len(shot.parts) > 1
        yield from _shader(
            snapshot, shot, part.effect, (*path, "params"), path if is_one_of_many else None
        )
        combine = _choice("combine", COMBINES, "How it joins the layers before it.")
        yield (
            path,
            Section(
                f"{name} placement",
                None,
                {(*path, "combine"): combine} if path and path[-1] else {},
            ),
        )
        yield (*path, "material"), Section(f"{name} material")
    yield ("look",), Section("look")
    for path, option in () if shot.is_shadertoy else _images(shot.look).items():
        yield path[:-1], Section(str(path[-2]), None, {path: option})
    for index in range(len(shot.lights)):
        yield ("look", "lights", index), Section(f"light {index + 1}", ("look", "lights", index))
    post = snapshot.written(shot, ("post",))
    for index, binding in enumerate(shot.filters):
        key = _key_of(listed(post)[index]) if isinstance(post, list) else [*_keys(post)][index]
        item: KeyPath = ("post", index) if isinstance(post, list) else ("post", key)
        yield from _shader(
            snapshot, shot, binding, (*item, key) if isinstance(post, list) else item, item
        )
    if shot.entrance:
        own = ("transition",)
        for path, section in _shader(snapshot, shot, shot.entrance.transition, own, own):
            section.title += " transition"
            section.options[*own, "ease"] = _choice(
                "ease", ("linear", *(e for e in EASES if e != "linear")), "Its pace."
            )
            yield path, section
    for index, caption in enumerate(shot.captions):
        is_text, kind = isinstance(caption.content, str), caption.kind
        options = [
            Option(kind, str if is_text else File, (), is_text, True, None, "What it shows.")
        ]
        if is_text:
            options.append(
                Option("font", File, (), False, False, None, "A TrueType or OpenType file.")
            )
            options.append(_choice("align", ALIGNMENTS, "How its lines are aligned."))
        path = "overlays", index
        yield path, Section(kind, path, {(*path, each.name): each for each in options})


def _shader(
    snapshot: Snapshot, shot: Shot, binding: Binding, path: KeyPath, item: KeyPath | None
) -> Iterator[tuple[KeyPath, Section]]:
    """A shader's own section, and one for each of its formulas."""
    options = {(*path, each.name): each for each in binding.options} | _images(binding.params)
    for name, uniform in binding.shader.uniforms.items():
        if follows_notes(uniform):
            parts = tuple(snapshot.timeline.parts.names())
            options[*path, name] = Option(
                name, str, parts, False, False, None, "The part whose notes it follows."
            )
    # Formulas have sections of their own, once their list is written.
    plain = {
        p: o for p, o in options.items() if o.kind is not Step or snapshot.written(shot, p) is None
    }
    yield path, Section(binding.name, item, plain)
    for listing, option in options.items():
        if option.kind is Step and option.is_list:
            for index, entry in enumerate(listed(snapshot.written(shot, listing))):
                name = _key_of(entry)
                yield (*listing, index, name), Section(f"{index + 1}. {name}", (*listing, index))


def _images(group: Group) -> dict[KeyPath, Option]:
    return {
        each.path: Option(
            str(each.path[-1]), Texture, (), False, False, None, each.declaration.help
        )
        for each in group.settings.values()
        if is_image(each.declaration)
    }


def _keys(entry: object) -> list[str]:
    """The names in `bloom` or in `{bloom: {strength: 1}}`."""
    return [*entry] if isinstance(entry, dict) else [str(entry)]


def _key_of(entry: object) -> str:
    return _keys(entry)[0]


def _choice(name: str, words: tuple[str, ...], help: str) -> Option:
    return Option(name, str, words, False, False, words[0], help)


def _applies(path: KeyPath, shot: Shot) -> bool:
    if shot.is_shadertoy:
        return path[0] in ("params", "buffers", "mouse", "keyboard") or tab_of(path) == "Post"
    unused = (
        [("camera", "position")] if shot.rig.path else [("camera", "along"), ("camera", "ahead")]
    )
    return path not in unused
