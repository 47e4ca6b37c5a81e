"""Finds plugins: the bundled folders, installed entry points, then `--plugins` folders."""

import functools
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from importlib import metadata, util
from pathlib import Path
from typing import Any, Generic, TypeVar

import pluggy

from marchline.errors import MarchlineError, Position, did_you_mean, raise_all
from marchline.inputs import Inputs, current
from marchline.plugin import data, hooks
from marchline.plugin.folder import LoneShader, load_file, plugin_files
from marchline.plugin.types import Effect, Filter, Formula, Function, Shaded, Transition

_PACKAGE = Path(__file__).parent.parent
# The folder that holds effects/, plugins/ and timelines/: in the wheel, or else the repository.
BUNDLED = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent.parent
KINDS = {
    f"{kind.__name__.lower()}s": kind for kind in (Effect, Filter, Transition, Formula, Function)
}

Item = TypeVar("Item")


@dataclass(frozen=True)
class Registered(Generic[Item]):
    _item: Item
    origin: str  # "bundled (file)", a package with its version, or a path
    inputs: Inputs | None = None  # its Python, and the files which that reads

    @property
    def item(self) -> Item:
        """Taking it during a load makes the plugin's files inputs of the timeline."""
        if self.inputs and self.inputs not in current().plugins:
            current().plugins.append(self.inputs)
        return self._item


@dataclass(frozen=True)
class Registry:
    effects: dict[str, Registered[Effect]] = field(default_factory=dict)
    filters: dict[str, Registered[Filter]] = field(default_factory=dict)
    transitions: dict[str, Registered[Transition]] = field(default_factory=dict)
    formulas: dict[str, Registered[Formula]] = field(default_factory=dict)
    functions: dict[str, Registered[Function]] = field(default_factory=dict)
    broken: list[MarchlineError] = field(default_factory=list)  # plugins that were left out


class Manager(pluggy.PluginManager):
    def parse_hookimpl_opts(self, plugin: object, name: str) -> pluggy.HookimplOpts | None:
        """Takes every `marchline_*` function as a hook, so that `@hookimpl` is optional."""
        if not name.startswith("marchline_") or not callable(getattr(plugin, name)):
            return None
        marked = super().parse_hookimpl_opts(plugin, name)
        return marked or vars(hooks.hookimpl(lambda: None))["marchline_impl"]


def discover(folders: Iterable[Path | str] = ()) -> Registry:
    """Everything that plugins provide. A broken one is left out; a name claimed twice raises."""
    registry, clashes = Registry(), []
    for origin, load in _candidates(folders):
        try:
            provided = _provided(plugin := load())
        except (Exception, SystemExit) as error:
            registry.broken.append(blame(error, f"The plugin {origin} was left out"))
            continue
        inputs = data.inputs_of(getattr(plugin, "__name__", "").partition(".")[0])
        for kind, item in provided:
            first = getattr(registry, kind).setdefault(item.name, Registered(item, origin, inputs))
            if first._item is not item:
                both = f"{first.origin} and {origin}"
                clashes.append(MarchlineError(f'Two {kind} are named "{item.name}": {both}.'))
    raise_all(clashes)
    return registry


def installed_folders() -> list[Path]:
    """Where the bundled plugins and the installed ones keep their files."""
    folders = [BUNDLED / name for name in ("effects", "plugins", "timelines")]
    for entry in metadata.entry_points(group="marchline"):
        if (spec := util.find_spec(entry.module.partition(".")[0])) and spec.origin:
            folders.append(Path(spec.origin).parent)
        elif spec:  # a namespace package
            folders += map(Path, spec.submodule_search_locations or ())
    return [folder.resolve() for folder in folders]


def blame(error: BaseException, context: str) -> MarchlineError:
    """An exception from a plugin's Python as a message at the plugin's own line."""
    if isinstance(error, MarchlineError):
        return MarchlineError(f"{context}: {error.message}", error.position)
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places = [(error.filename or "", error.lineno)]
    positions = (
        Position(Path(file), line)
        for file, line in places
        if not file.startswith(("<", str(_PACKAGE))) and "pluggy" not in Path(file).parts
    )
    return MarchlineError(f"{context}: {type(error).__name__}: {error}", next(positions, None))


def _candidates(folders: Iterable[Path | str]) -> Iterator[tuple[str, Callable[[], object]]]:
    bundled = [BUNDLED / "effects", BUNDLED / "plugins"]
    for folder in bundled:
        for path in plugin_files(folder):
            yield f"bundled ({path.name})", functools.partial(load_file, path)
    for entry in metadata.entry_points(group="marchline"):
        package = entry.module.partition(".")[0]
        if package not in sys.modules or not data.inputs_of(package):
            data.watch(package)
        yield f"{entry.dist.name} {entry.dist.version}" if entry.dist else entry.name, entry.load
    for resolved, folder in {Path(name).resolve(): Path(name) for name in folders}.items():
        if not folder.is_dir():
            raise MarchlineError(f"There is no plugin folder {folder}.")
        if resolved not in bundled:
            for path in plugin_files(folder):
                yield str(path), functools.partial(load_file, path)


def _provided(plugin: object) -> list[tuple[str, Any]]:
    """Each plugin has a manager to itself, so that its failure is its own."""
    if isinstance(plugin, LoneShader):  # most are, and making a manager takes half a millisecond
        return [*plugin.provided().items()]
    manager = Manager("marchline")
    manager.add_hookspecs(hooks)
    manager.register(plugin)
    known = [f"marchline_{kind}" for kind in KINDS]
    for name in vars(manager.hook).keys() - known:
        raise MarchlineError(f'"{name}" is not a hook.{did_you_mean(name, known)}')
    provided = []
    for (kind, expected), hook in zip(KINDS.items(), known, strict=True):
        for result in getattr(manager.hook, hook)():
            for item in result if isinstance(result, Iterable) else [result]:
                if not isinstance(item, expected):
                    raise MarchlineError(f"{hook}() must return {expected.__name__} values.")
                if isinstance(item, Shaded) and (file := getattr(plugin, "__file__", None)):
                    item = item.beside(Path(file))
                provided.append((kind, item))
    return provided
