"""Works out what a timeline needs, and writes just that as a bundle."""

import ast
import dataclasses
import functools
import os
import pickle
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path
from types import FunctionType
from typing import Any, BinaryIO

import cloudpickle
import numpy as np

import marchline
from marchline.audio import Music
from marchline.errors import MarchlineError
from marchline.files import decoded
from marchline.inputs import Inputs
from marchline.pack.bundle import MODULES, MUSIC, SOURCE, TIMELINE, Stored, exercise
from marchline.pack.outside import refuse_outside_files
from marchline.plugin import BUNDLED
from marchline.plugin.folder import MODULE_PREFIX
from marchline.timeline import Timeline, load
from marchline.timeline.shaders import SUFFIXES

ENGINE = Path(marchline.__file__).resolve().parent


class Layout:
    """Gives each file a place under source/ that keeps its neighbours and hides where it was."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._roots = list(dict.fromkeys(folder.resolve() for folder in folders))
        self.place = functools.cache(self._place)

    def holds(self, text: str) -> bool:
        """Whether a string is a path into one of the folders."""
        return os.sep in text and any(map(Path(text).is_relative_to, self._roots))

    def _place(self, path: Path) -> str:
        path = path.resolve()
        if not any(map(path.is_relative_to, self._roots)):
            self._roots.append(path.parent)
        root = next(filter(path.is_relative_to, self._roots))
        number = self._roots.index(root)
        return Path(f"elsewhere/{number}" if number else "", path.relative_to(root)).as_posix()


class Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """Notes the modules that a timeline leads to, and hides its paths. It takes lambdas too."""

    def __init__(self, file: BinaryIO, layout: Layout) -> None:
        super().__init__(file)
        self._layout = layout
        self.modules: set[str] = set()
        self._plugin_files = {
            module.__file__
            for name, module in list(sys.modules.items())
            if name.startswith(MODULE_PREFIX)
        }

    def persistent_id(self, value: object) -> Stored | None:
        if isinstance(value, Path):
            return self._layout.place(value)
        # A lambda travels whole, with the name of its file and any paths in its globals.
        if isinstance(value, str) and (value in self._plugin_files or self._layout.holds(value)):
            return (self._layout.place(Path(value)),)
        return value.duration if isinstance(value, Music) else None

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, FunctionType | type):
            self.modules.add(value.__module__)
        return super().reducer_override(value)


@dataclasses.dataclass(frozen=True)
class Demo:
    timeline: Timeline
    plugins: Sequence[Path]

    @classmethod
    def read(cls, path: Path, plugins: Sequence[Path], outside: Sequence[Path] = ()) -> "Demo":
        """`outside` are the files and folders beyond the demo's own that it may take."""
        timeline = load(path, plugins)
        exercise(timeline)
        refuse_outside_files(timeline, plugins, outside)
        return cls(timeline, plugins)

    def write(self, root: Path) -> set[str]:
        """Write the bundle, and return the names of the modules that the player must have."""
        timeline = self.timeline
        layout = Layout([timeline.path.parent, *self.plugins, BUNDLED])
        (root / TIMELINE).parent.mkdir(parents=True)
        with (root / TIMELINE).open("wb") as file:
            packer = Packer(file, layout)
            try:
                packer.dump(dataclasses.replace(timeline, inputs=Inputs()))
            except (pickle.PicklingError, TypeError) as error:
                raise MarchlineError(f"A plugin holds what cannot be packed: {error}.") from None
        loose = {
            name: Path(sys.modules[name].__file__ or "")
            for name in sorted(packer.modules)
            if name.startswith(MODULE_PREFIX)
        }
        (root / MODULES).write_text("\n".join(map(layout.place, loose.values())), "utf-8")
        self._write_sources(root / SOURCE, layout)
        self._write_music(root / MUSIC)
        return (packer.modules - loose.keys()).union(*map(_imports, _plugin_code(packer.modules)))

    def _write_sources(self, folder: Path, layout: Layout) -> None:
        """The bytes that were loaded, but for the music, which travels decoded."""
        inputs, music = self.timeline.inputs, self.timeline.music
        for file in inputs:
            if music and file.path == music.path.absolute():
                continue
            copy, data = folder / layout.place(file.path), file.read()
            if file.path.suffix.lower() in (".yaml", ".yml", *SUFFIXES):
                for name in sorted(inputs.absolute_names, key=len, reverse=True):
                    way = os.path.relpath(folder / layout.place(Path(name)), copy.parent)
                    data = _renamed(data, name, Path(way).as_posix())
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(data)

    def _write_music(self, stem: Path) -> None:
        if music := self.timeline.music:
            shutil.copyfile(music.playable, stem.with_suffix(".flac"))
            np.save(stem.with_suffix(".npy"), music.analysis.table)
            if any(shot.passes.hears_music for shot in self.timeline.shots):
                shutil.copyfile(music.decoded, stem.with_suffix(".pcm"))


def _plugin_code(modules: set[str]) -> Iterator[Path]:
    """The loaded files of the plugins among some modules."""
    tops = {name.partition(".")[0] for name in modules}
    plugins = installed_plugins(modules) | {top for top in tops if top.startswith(MODULE_PREFIX)}
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in plugins and (module.__file__ or "").endswith(".py"):
            yield Path(module.__file__ or "")


def installed_plugins(modules: set[str]) -> set[str]:
    """The top-level packages among some modules that have Marchline's entry point."""
    entries = {entry.module.partition(".")[0] for entry in metadata.entry_points(group="marchline")}
    return entries & {name.partition(".")[0] for name in modules}


def _imports(module: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(module.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            members = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (node.module, *filter(sys.modules.__contains__, members))


def _renamed(data: bytes, name: str, new: str) -> bytes:
    """A text file with an absolute path replaced, however its slashes were written."""
    text, pattern = decoded(data, "replace"), r"[/\\]+".join(map(re.escape, name.split("/")))
    changed = re.sub(pattern, lambda _: new, text)
    return data if changed == text else changed.encode()
