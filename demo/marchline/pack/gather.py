"""Works out what a timeline needs, and writes just that as a bundle."""

import ast
import contextlib
import dataclasses
import functools
import logging
import os
import pickle
import shutil
import sys
import traceback
from collections import defaultdict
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
from marchline.glsl import Shader
from marchline.pack.bundle import MODULES, MUSIC, SOURCE, TIMELINE, Stored, exercise
from marchline.plugin import BUNDLED
from marchline.plugin.folder import MODULE_PREFIX, plugin_files
from marchline.timeline import Timeline, load
from marchline.timeline.frame import Asset

ENGINE = Path(marchline.__file__).resolve().parent


class Shelves:
    """Gives each file a place under source/ that keeps its neighbours and hides where it was."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._roots = list(dict.fromkeys(folder.resolve() for folder in folders))
        self.place = functools.cache(self._place)

    def root_of(self, path: Path) -> Path:
        if not any(map(path.is_relative_to, self._roots)):
            self._roots.append(path.parent)
        return next(filter(path.is_relative_to, self._roots))

    def _place(self, path: Path) -> str:
        root = self.root_of(path := path.resolve())
        number = self._roots.index(root)
        return Path(f"elsewhere/{number}" if number else "", path.relative_to(root)).as_posix()


class Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """Notes the files and modules that a timeline leads to. It takes lambdas too."""

    def __init__(self, file: BinaryIO, shelves: Shelves) -> None:
        super().__init__(file)
        self._shelves = shelves
        self.files: set[Path] = set()
        self.modules: set[str] = set()
        self._plugin_files = {
            module.__file__
            for name, module in list(sys.modules.items())
            if name.startswith(MODULE_PREFIX)
        }

    def persistent_id(self, value: object) -> Stored | None:
        if isinstance(value, Path):
            return self._shelves.place(value)
        # A lambda travels whole, with the name of its file in its code and in `__file__`.
        if isinstance(value, str) and value in self._plugin_files:
            return (self._shelves.place(Path(value)),)
        return value.duration if isinstance(value, Music) else None

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, Shader | Asset):
            self.files.update(value.files if isinstance(value, Shader) else [value.path])
        elif isinstance(value, FunctionType | type):
            self.modules.add(value.__module__)
        return super().reducer_override(value)


@dataclasses.dataclass(frozen=True)
class Demo:
    timeline: Timeline
    plugins: Sequence[Path]
    opened: dict[str, set[Path]]  # the files that each plugin module read

    @classmethod
    def read(cls, path: Path, plugins: Sequence[Path]) -> "Demo":
        with _files_opened_by_plugins() as opened:
            timeline = load(path, plugins)
            exercise(timeline)
        return cls(timeline, plugins, opened)

    def write(self, root: Path) -> set[str]:
        """Write the bundle, and return the names of the modules that the player must have."""
        timeline = self.timeline
        shelves = Shelves([timeline.path.parent, *self.plugins, BUNDLED])
        (root / TIMELINE).parent.mkdir(parents=True)
        with (root / TIMELINE).open("wb") as file:
            packer = Packer(file, shelves)
            try:
                packer.dump(dataclasses.replace(timeline, files=()))
            except (pickle.PicklingError, TypeError) as error:
                raise MarchlineError(f"A plugin holds what cannot be packed: {error}.") from None
        loose = {
            name: Path(sys.modules[name].__file__ or "")
            for name in sorted(packer.modules)
            if name.startswith(MODULE_PREFIX)
        }
        (root / MODULES).write_text("\n".join(map(shelves.place, loose.values())), "utf-8")
        files: set[Path] = {*self._own_files(), *packer.files, *loose.values()}
        for name, module in loose.items():
            files.update(self._data_of(name, shelves.root_of(module)))
        for path in filter(Path.is_file, files):
            copy = root / SOURCE / shelves.place(path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        self._write_music(root / MUSIC)
        return (packer.modules - loose.keys()).union(*map(_imports, _plugin_code(packer.modules)))

    def _own_files(self) -> set[Path]:
        """Loading also reads plugins that no shot uses, and the music travels decoded."""
        timeline = self.timeline
        unwanted = [file for folder in self.plugins for file in plugin_files(folder)]
        unwanted += [timeline.music.path] if timeline.music else []
        return {file.resolve() for file in timeline.files} - {file.resolve() for file in unwanted}

    def _data_of(self, module: str, folder: Path) -> Iterator[Path]:
        for path in filter(Path.is_file, self.opened.get(module, ())):
            if path.is_relative_to(folder):
                yield path
            elif not any(path.is_relative_to(home) for home in (sys.prefix, sys.base_prefix)):
                logging.getLogger("marchline").warning(
                    f"A plugin reads {path}, which is outside {folder} and is not packed."
                )

    def _write_music(self, stem: Path) -> None:
        if music := self.timeline.music:
            shutil.copyfile(music.playable, stem.with_suffix(".flac"))
            np.save(stem.with_suffix(".npy"), music.analysis.table)
            channels = (channel for shot in self.timeline.shots for channel in shot.channels)
            if any(channel and channel.image is None for channel in channels):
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


@contextlib.contextmanager
def _files_opened_by_plugins() -> Iterator[dict[str, set[Path]]]:
    """Nothing declares a plugin's data files, but Python reports every file that is opened."""
    opened: dict[str, set[Path]] = defaultdict(set)
    watching = True

    def hook(event: str, args: tuple[Any, ...]) -> None:
        if watching and event == "open" and not isinstance(args[0], int):
            for frame, _ in traceback.walk_stack(sys._getframe()):
                module = str(frame.f_globals.get("__name__"))
                if module.startswith(MODULE_PREFIX):
                    opened[module].add(Path(os.fsdecode(args[0])).resolve())
                if module.startswith((MODULE_PREFIX, "importlib._bootstrap")):
                    return

    sys.addaudithook(hook)  # it cannot be removed, only silenced
    try:
        yield opened
    finally:
        watching = False
