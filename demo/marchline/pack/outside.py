"""An archive is given away, so it takes files from outside the demo's folders only on request."""

from collections.abc import Iterable
from pathlib import Path

from marchline.errors import MarchlineError, raise_all
from marchline.plugin.discovery import installed_folders
from marchline.timeline import Timeline


def refuse_outside_files(
    timeline: Timeline, plugins: Iterable[Path], allowed: Iterable[Path]
) -> None:
    """`allowed` are files and folders. A link counts as the file that it leads to."""
    inside = [timeline.path, timeline.path.parent, *plugins, *allowed, *installed_folders()]
    inside = [place.resolve() for place in inside]
    raise_all(
        MarchlineError(
            f"The demo uses {path}, which is outside its own folder and its plugins' folders."
            " Move it in, or give it or its folder to --allow-outside."
        )
        for path in timeline.files
        if not any(map(path.is_relative_to, inside))
    )
