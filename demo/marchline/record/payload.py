"""A job as it travels to a cluster: the files that were loaded, for the worker to load again.

It holds only text, numbers and bytes, so the two machines need not run the same system.
"""

import os
from dataclasses import dataclass, fields
from pathlib import Path, PurePath
from typing import Any

from marchline.errors import MarchlineError
from marchline.inputs import Input, moved
from marchline.plugin.discovery import installed_folders
from marchline.plugin.folder import plugin_files
from marchline.record.job import Job
from marchline.timeline import Timeline, load


@dataclass(frozen=True)
class Payload:
    """Each file goes by its way from the timeline's folder, with forward slashes."""

    settings: dict[str, Any]  # the job's fields, but for its timeline
    timeline: str
    plugins: list[str]  # folders
    files: dict[str, bytes]
    absolute_names: dict[str, str]  # as the author wrote them, and the files that they stand for
    digests: frozenset[str]

    @classmethod
    def of(cls, job: Job, plugins: list[Path]) -> "Payload":
        timeline, inputs = job.timeline, job.timeline.inputs
        folder = timeline.path.absolute().parent
        files = {relative(file.path, folder): file.read() for file in _authors_files(timeline)}
        # A module is known by its resolved path, and a lone shader by the one that was given.
        plugin_places = (
            relative(path, folder)
            for given in plugins
            for file in plugin_files(given)
            for path in [file.resolve() if file.suffix == ".py" else file.absolute()]
        )
        return cls(
            {each.name: getattr(job, each.name) for each in fields(job) if each.name != "timeline"},
            timeline.path.name,
            sorted({place.rpartition("/")[0] for place in plugin_places if place in files}),
            files,
            {name: relative(Path(name), folder) for name in inputs.absolute_names},
            frozenset(file.digest for file in inputs),
        )

    def unpack(self, scratch: Path) -> Job:
        """Write the files under an empty folder, laid out as they were, and load them."""
        depth = max(place.split("/").count("..") for place in self.files)
        folder = scratch.joinpath(*["_"] * depth)
        for place, data in self.files.items():
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            (folder / place).write_bytes(data)
        with moved({name: folder / place for name, place in self.absolute_names.items()}):
            timeline = load(folder / self.timeline, [folder / place for place in self.plugins])
        for file in _authors_files(timeline):
            if file.digest not in self.digests:  # a plugin's Python can open any path
                raise MarchlineError(f"Its {file.path} differs from the one that was loaded.")
        return Job(timeline, **self.settings)


def relative(path: PurePath, folder: PurePath) -> str:
    if path.is_relative_to(folder):
        return path.relative_to(folder).as_posix()  # keeps "a/../b", where a may be a link
    if path.drive != folder.drive:
        return "/".join(["..", f"drive-{path.drive.encode().hex()}", *path.parts[1:]])
    return PurePath(os.path.relpath(path, folder)).as_posix()


def _authors_files(timeline: Timeline) -> list[Input]:
    """Workers have their own copies of the bundled and installed plugins."""
    installed, folder = installed_folders(), timeline.path.absolute().parent
    named = set(map(Path, timeline.inputs.absolute_names))
    return [
        file
        for file in timeline.inputs
        if file.path.is_relative_to(folder)
        or file.path in named
        or not any(map(file.path.resolve().is_relative_to, installed))
    ]
