"""Saves Rocket tracks to where the timeline reads them: a project file, or a folder."""

import itertools
import re
from collections.abc import Mapping
from pathlib import Path
from xml.dom import minidom

import numpy as np

from marchline.edit.files import encoded_like, swap
from marchline.errors import MarchlineError
from marchline.files import decoded, read_file, writing
from marchline.timeline.rocket import COUNT, KEY, MAX_BYTES, Rocket, Track, exported

NEW_PROJECT = b'<sync rows="10000">\n\t<tracks>\n\t</tracks>\n</sync>\n'
PROLOGUE = re.compile(r"(?:\s*<\?xml[^>]*>)?(?:\s*<!DOCTYPE[^>]*>)?")


def save_tracks(rocket: Rocket, saved: Mapping[str, Track], tracks: Mapping[str, Track]) -> str:
    """Write those that differ from the saved ones, and say what was done."""
    path, old = rocket.path, {name: saved.get(name) for name in tracks}
    if not (changed := {name: track for name, track in tracks.items() if track != old[name]}):
        return f"{path.name} is up to date."
    # An editor that shares no key with a saved track may never have had it open.
    unrelated = {
        n
        for n, t in changed.items()
        if (was := old[n]) and was.keys and not {*was.keys} & {*t.keys}
    }
    copies = []
    if path.is_file() or (path.suffix and not path.is_dir()):
        before = read_file(path, MAX_BYTES) if path.exists() else None
        copies += _save(
            path, before, _project(path, before or NEW_PROJECT, changed), bool(unrelated)
        )
    else:
        first = next((file.relative_to(path).as_posix() for file in exported(path)), "sync_")
        base = first.partition("_")[0] if rocket.base is None else rocket.base
        for name, track in changed.items():
            file = path / f"{_escaped(base)}_{_escaped(name)}.track"
            data = COUNT.pack(len(track.keys)) + b"".join(KEY.pack(*key) for key in track.keys)
            before = read_file(file, MAX_BYTES) if file.exists() else None
            copies += _save(file, before, data, name in unrelated)
    kept = f" The old keys are in {', '.join(copy.name for copy in copies)}." if copies else ""
    return f"Saved {len(changed)} track{'s' * (len(changed) > 1)} to {path.name}.{kept}"


def _save(path: Path, before: bytes | None, data: bytes, keep_copy: bool) -> list[Path]:
    copies = []
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    if keep_copy and before:
        names = (path.with_name(f"{path.name}.{number}.bak") for number in itertools.count(1))
        copies.append(next(name for name in names if not name.exists()))
        swap(copies[0], None, before)
    swap(path, before, data)
    return copies


def _escaped(name: str) -> str:
    """As the C library spells it, but for the dots and slashes that would leave the folder."""
    unsafe = rb"[^A-Za-z0-9._/]|(?<=\.)\.|^/|/(?=/)"
    return re.sub(
        unsafe, lambda found: b"-%02X" % found[0][0], name.encode(errors="replace")
    ).decode()


def _project(path: Path, original: bytes, tracks: Mapping[str, Track]) -> bytes:
    """The project with these tracks' keys replaced. Bookmarks, colours and the rest stay."""
    try:
        text = decoded(original)
    except UnicodeDecodeError:
        raise MarchlineError(f"{path.name} is not UTF-8, so save it from Rocket.") from None
    prologue = text[: found.end()] if (found := PROLOGUE.match(text)) else ""
    document = minidom.parseString(f"<project>{text.removeprefix(prologue)}</project>")
    root = document.documentElement
    assert root
    elements = {each.getAttribute("name"): each for each in root.getElementsByTagName("track")}
    parents = (
        each for tag in ("tracks", "sync", "rootElement") for each in root.getElementsByTagName(tag)
    )
    parent = next(parents)
    for name, track in tracks.items():
        if not (element := elements.get(name)):
            element = parent.appendChild(document.createElement("track"))
            element.setAttribute("name", name)
            parent.appendChild(document.createTextNode("\n"))
        element.childNodes.clear()
        for row, value, curve in track.keys:
            element.appendChild(document.createTextNode("\n\t\t\t"))
            key = element.appendChild(document.createElement("key"))
            for attribute, number in (
                ("row", row),
                ("value", np.float32(value)),
                ("interpolation", curve),
            ):
                key.setAttribute(attribute, str(number))
        element.appendChild(document.createTextNode("\n\t\t"))
    body = "".join(child.toxml() for child in root.childNodes)
    return encoded_like(
        prologue + (body.replace("\n", "\r\n") if "\r\n" in text else body), original
    )
