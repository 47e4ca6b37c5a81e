"""Adding, removing and ordering layers, formulas, filters and the rest, and adding shots."""

import contextlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from marchline.edit.arranging import DURATION, show_entry
from marchline.edit.camera import distance
from marchline.edit.outline import layers, outline
from marchline.edit.rig import steady_camera
from marchline.edit.session import Session
from marchline.edit.snapshot import DEFAULTS, Scope, Snapshot, label
from marchline.edit.spelling import spelt_number, spelt_time
from marchline.edit.text.data import ABSENT, Data, assigned, listed
from marchline.edit.text.document import Document
from marchline.errors import MarchlineError
from marchline.plugin import Shaded, Step, discover
from marchline.plugin.folder import LoneShader
from marchline.render.camera import axes
from marchline.timeline.layer_reading import LAYER_KEYS
from marchline.timeline.moment import KeyPath
from marchline.timeline.timing import Span

KINDS = ("shot", "layer", "formula", "filter", "light", "transition", "overlay")
OVERLAYS = {
    "title": "Large words in the middle.",
    "text": "A small caption.",
    "credits": "Lines that roll upwards.",
    "scroller": "A line that ripples leftwards.",
}


class Addition(NamedTuple):
    kind: str
    name: str
    summary: str
    is_scene: bool = False


def additions(session: Session) -> list[Addition]:
    """What could be added at the playhead: all that plugins provide, and the shaders nearby."""
    registry, folder = discover(session.project.plugins), session.project.path.parent
    found: list[Addition] = []
    if isinstance(scenes := session.snapshot.document[("scenes",)], dict):
        found += [Addition("shot", name, "A scene of this timeline.", True) for name in scenes]
    uses = {"effects": ("shot", "layer"), "formulas": ("formula",), "filters": ("filter",)}
    for plural, kinds in (uses | {"transitions": ("transition",)}).items():
        items = dict(_nearby(folder, plural, session.timeline.files))
        items |= {name: each.item for name, each in sorted(getattr(registry, plural).items())}
        for name, item in items.items():
            with contextlib.suppress(MarchlineError):  # a broken shader is not offered
                summary = item.read().summary
                found += [Addition(kind, name, summary) for kind in kinds]
    found.append(Addition("light", "point light", "Near the camera, and above it."))
    found += [Addition("overlay", name, summary) for name, summary in OVERLAYS.items()]
    unfit = {"formula"} if not _formula_list(session)[0] else set()
    unfit |= {"layer", "light"} if session.shot.is_shadertoy else set()
    unfit |= {"transition"} if session.shot.index == 0 else set()
    return sorted(
        (each for each in found if each.kind not in unfit), key=lambda e: KINDS.index(e.kind)
    )


def add(session: Session, addition: Addition) -> None:
    kind, name = addition.kind, addition.name
    if kind == "shot":
        _add_shot(session, addition)
        return
    if kind == "layer":
        path = _add_layer(session, name)
    elif kind == "transition":
        path = _set_transition(session, name)
    elif kind == "formula":
        listing, default = _formula_list(session)
        path = _append(session, listing, name, name, default)
    elif kind == "filter":
        path = _append(session, ("post",), name, name)
    elif kind == "overlay":
        path = _append(session, ("overlays",), {name: session.timeline.title}, f"a {name}")
    else:
        camera = steady_camera(session)
        light = {"position": _beside_target(session, 0.3, 0.4, -0.5)}
        light["intensity"] = f"{min(0.6 * distance(camera) ** 2, 20):.2g}"
        path = _append(session, ("look", "lights"), light, "a light")
    inside = (each for each in session.snapshot.settings(session.shot) if each[: len(path)] == path)
    session.choose(next(inside, path))


def remove(session: Session, item: KeyPath) -> None:
    """One of the shot's layers, formulas, filters, lights or overlays, or its transition."""
    snapshot, shot = session.snapshot, session.shot
    title = next(each.title for each in outline(snapshot, shot).values() if each.item == item)
    changed = [path for path in session.changes.of(shot) if path[: len(item)] == item]
    if changed:
        raise MarchlineError(f"{title} has unwritten changes. Write or revert them first.")
    if item == ("transition",):
        set_values(session, {item: "cut"}, f"the removal of the {title}")
        return
    listing, old = item[:-1], snapshot.written(shot, item[:-1])
    rest = assigned(old, item[-1:], ABSENT) or []
    if listing[-1] == "layers" and item[-1] == 0:  # the first has nothing to be combined with
        rest = assigned(rest, (0, "combine"), ABSENT) if isinstance(rest[0], dict) else rest
    set_values(session, {listing: rest}, f"the removal of {title}")


def move_up(session: Session, item: KeyPath) -> None:
    """Swap one of the shot's layers, formulas, filters or overlays with the one before it."""
    listing, index = item[:-1], int(item[-1])
    items = [*session.snapshot.written(session.shot, listing)]
    items[index - 1 : index + 1] = items[index], items[index - 1]
    set_values(session, {listing: items}, f"the order of {listing[-1]}")


def set_values(session: Session, values: Mapping[KeyPath, Data], what: str = "") -> None:
    """Write some of the shot's data at once."""
    shot, scope = session.shot, session.scope
    place = session.snapshot.place(shot, [*values], scope)
    what = what or label(next(iter(values)))
    session.write(lambda each: each.with_values(shot, values, scope), f"{what} in {place}")


def _nearby(folder: Path, plural: str, used: tuple[Path, ...]) -> Iterator[tuple[str, Shaded]]:
    """The shaders beside the timeline, and in the folders below it from which it takes some."""
    root = folder.resolve()
    folders = {root, *(file.parent for file in used if file.parent.is_relative_to(root))}
    for path in sorted(file for each in folders for file in each.glob("*.glsl")):
        with contextlib.suppress(MarchlineError):
            if item := LoneShader(path).provided().get(plural):
                yield path.relative_to(root).as_posix(), item


def _formula_list(session: Session) -> tuple[KeyPath, Data]:
    """Its path and its default, in the chosen layer or else the first that has one."""
    lists = [
        ((*path, "params", option.name), [*(option.default or ())])
        for path, part in layers(session.shot).items()
        for option in part.effect.options
        if option.kind is Step and option.is_list
    ]
    chosen = session.selected or ()
    return min(
        lists, key=lambda each: chosen[: len(each[0]) - 2] != each[0][:-2], default=((), None)
    )


def _append(
    session: Session, listing: KeyPath, item: Data, what: str, default: Data = None
) -> KeyPath:
    old = session.snapshot.written(session.shot, listing) or default
    is_many_filters = listing == ("post",) and isinstance(old, dict)
    items = [{name: each} for name, each in old.items()] if is_many_filters else listed(old)
    set_values(session, {listing: [*items, item]}, what)
    return (*listing, len(items))


def _add_shot(session: Session, addition: Addition) -> None:
    shots, entry = session.snapshot.document[("shots",)], session.shot.origin.entry + 1
    new = {"scene" if addition.is_scene else "effect": addition.name}
    if session.snapshot.document[*DEFAULTS, *DURATION] is ABSENT:
        new["duration"] = "4 bars" if session.timeline.tempo else "8"
    values: dict[KeyPath, Data] = {("shots",): [*shots[:entry], new, *shots[entry:]]}
    session.write(lambda each: each.document.with_values(values), f"a shot of {addition.name}")
    show_entry(session, entry)


def _add_layer(session: Session, name: str) -> KeyPath:
    """Beside what the camera looks at, where the other layers are unlikely to hide it."""
    shot, size = session.shot, distance(steady_camera(session))
    new = {
        "effect": name,
        "position": _beside_target(session, 0.35, 0, -0.2),
        "scale": f"{size / 12:.2g}",
    }
    if () not in layers(shot):
        return _append(session, ("layers",), new, f"a layer of {name}")

    def edit(snapshot: Snapshot) -> Document:
        # The shot's lone effect becomes its first layer, with all that it inherits but a material.
        level = snapshot.level(shot, ("effect",), Scope.SCENE)
        for cut in (
            each for each in snapshot.timeline.shots if ("scenes", each.origin.scene) == level
        ):
            for key in snapshot.document["shots", cut.origin.entry].keys() & LAYER_KEYS:
                raise MarchlineError(
                    f'{cut.name} gives "{key}" over its scene, and could not if that had layers.'
                )
        own = {key: snapshot.document[*level, key] for key in LAYER_KEYS}
        first = {"effect": snapshot.written(shot, ("effect",))}
        first |= {key: value for key, value in own.items() if value is not ABSENT}
        for path in (
            *snapshot.settings(shot),
            *(p for s in outline(snapshot, shot).values() for p in s.options),
        ):
            if path[0] in LAYER_KEYS and path[0] != "material" and snapshot.origin(shot, path):
                first = assigned(first, path, snapshot.written(shot, path))
        gone = {(*level, key): ABSENT for key, value in own.items() if value is not ABSENT}
        return snapshot.document.with_values({(*level, "layers"): [first, new], **gone})

    session.write(edit, f"a layer of {name} in {shot.name}")
    return "layers", 1


def _set_transition(session: Session, name: str) -> KeyPath:
    """One that is there already leaves its length and its ease."""
    shot, path, tempo = session.shot, ("transition",), session.timeline.tempo
    old = session.snapshot.written(shot, path)
    kept = (
        {k: v for k, v in old.items() if k in ("duration", "ease")} if isinstance(old, dict) else {}
    )
    if not shot.entrance:
        span = Span(shot.start, shot.end, tempo)
        end = min(span.seconds("2 beats" if tempo else "1", None), shot.start + shot.duration / 2)
        kept["duration"] = spelt_time(span, end)
    set_values(session, {path: {"type": name} | kept}, f"a {name} transition")
    if entrance := session.shot.entrance:
        session.playhead.seek((shot.start + entrance.end) / 2)
    return path


def _beside_target(session: Session, right: float, up: float, forward: float) -> Data:
    """A point that is so many times the camera's distance from its target."""
    camera = steady_camera(session)
    point = camera.target + np.dot((right, up, forward), axes(camera)) * distance(camera)
    digits = 1 - int(np.floor(np.log10(distance(camera))))
    return [spelt_number(round(part, digits)) for part in point.tolist()]
