"""Writes docs/gallery.md, and a picture of every bundled effect and filter beside this file.

Given names, it draws only those pictures.
"""

import functools
import sys
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from marchline import Renderer, load
from marchline.plugin import Registered, discover
from marchline.testing import render_effect

FOLDER = Path(__file__).parent
SIZE, SAMPLES, MOMENT = (640, 360), 4, 4.0
# The shot under the filters has lamps, and the sun in view, for those that need them.
FILTERED: dict[str, Any] = {
    "effect": "sphere_field",
    "look": {"sun": {"direction": [0.3, 0.4, -1]}, "sky": {"halo": 0.3}},
}
# Defaults are subtle, and these pictures are small.
BOLDER: dict[str, dict[str, float]] = {
    "chromatic_aberration": {"strength": 0.03},
    "grade": {"hue": 40, "contrast": 1.2},
    "grain": {"strength": 0.6, "size": 0.005},
    "light_shafts": {"strength": 1},
    "vignette": {"strength": 1, "radius": 0.1},
}
INTRODUCTION = f"""# Gallery

Every bundled effect and filter, {MOMENT:g} seconds into a shot, with its defaults but for the
values shown. `marchline effects NAME` gives each parameter's default, range and help.

`uv run python docs/gallery/generate.py` writes this page and its pictures, or those named after it.
"""
RECIPES = FOLDER.parents[1] / "timelines" / "hybrids.yaml"
RECIPES_INTRODUCTION = """Each is the keys of one shot, as [hybrid fractals](hybrids.md) explains.
`marchline play timelines/hybrids.yaml` plays them all."""


def save(name: str, draw: Callable[[], NDArray[np.uint8]]) -> None:
    if name in sys.argv[1:] or not sys.argv[1:]:
        Image.fromarray(draw()).save(FOLDER / f"{name}.jpg", quality=80, optimize=True)


def row(entry: Registered[Any], suffix: str = "", **shot: Any) -> str:
    """Saves the entry's picture, and returns its line of the table."""
    name, shader = entry.item.name, entry.item.read()
    save(name + suffix, lambda: render_effect(at=MOMENT, size=SIZE, samples=SAMPLES, **shot))
    image = f'<img src="gallery/{name}{suffix}.jpg" width="400" alt="{name}">'
    link = f"**[{name}](../{shader.path.parent.name}/{shader.path.name})**"
    given = BOLDER.get(name, {})
    parameters = ", ".join(
        f"`{p}: {given[p]}`" if p in given else f"`{p}`"
        for p in [*entry.item.options, *shader.parameters]
    )
    return f"| {image} | {link}<br>{shader.summary}<br><br>{parameters} |"


def recipes() -> Iterator[str]:
    """Saves a picture of each hybrid recipe, and gives its section."""
    timeline = load(RECIPES)
    texts = RECIPES.read_text("utf-8").split("  - name: ")[1:]
    yield f"## Hybrid recipes\n\n{RECIPES_INTRODUCTION}\n"
    with Renderer(timeline, SIZE, 4 * SAMPLES) as renderer:
        for shot, text in zip(timeline.shots, texts, strict=True):
            name = f"hybrid_{shot.name}"
            save(name, functools.partial(renderer.frame, shot.start + MOMENT))
            keys = textwrap.dedent(text.partition("\n")[2]).rstrip()
            yield f"### {shot.name}\n\n![{shot.name}](gallery/{name}.jpg)\n\n```yaml\n{keys}\n```\n"


def bundled(entries: dict[str, Registered[Any]]) -> list[Registered[Any]]:
    return [entry for _, entry in sorted(entries.items()) if entry.origin.startswith("bundled")]


def main() -> None:
    registry = discover()
    sections = {
        "Effects": [row(entry, effect=entry.item.name) for entry in bundled(registry.effects)],
        "Filters": [
            row(
                entry,
                "_filter" * (name in registry.effects),
                **FILTERED,
                post={name: BOLDER.get(name, {})},
            )
            for entry in bundled(registry.filters)
            for name in [entry.item.name]
        ],
    }
    lines = [INTRODUCTION]
    for title, rows in sections.items():
        lines += [
            f"## {title}\n",
            "| Picture | What it is, and its parameters |\n|---|---|",
            *rows,
            "",
        ]
    lines += recipes()
    FOLDER.with_suffix(".md").write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
