"""Reads the options of a plugin's `build`, and runs it once for equal settings."""

from collections.abc import Callable, Hashable, Mapping
from pathlib import PurePosixPath
from typing import Any
from weakref import WeakValueDictionary, proxy

from marchline.errors import MarchlineError, Position
from marchline.plugin import Built, File, Option, ParameterError, blame
from marchline.plugin.build import defined_at
from marchline.timeline.document import Node
from marchline.timeline.expressions import LARGEST
from marchline.timeline.reader import URL, Fields, Reader, choice
from marchline.timeline.values import read_number, read_switch

MAX_ITEMS = 10_000

# What a timeline that is still in memory has built, so that reloading it builds nothing again.
_alive: WeakValueDictionary[Hashable, Built] = WeakValueDictionary()


class Builder:
    """The builds of one load."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._done: dict[Hashable, Built] = {}
        self._files_read = 0

    def argument(self, option: Option, node: Node) -> Any:
        if not option.is_list:
            return self._item(option, node)
        if len(node.items()) > MAX_ITEMS:
            raise node.mismatch(f"{MAX_ITEMS:,} items at most")
        return [self._item(option, item) for item in node.items()]

    def run(
        self,
        name: str,
        build: Callable[..., Built],
        arguments: Mapping[str, Any],
        given: Fields,
        position: Position,
    ) -> Built:
        frozen = ((k, tuple(v) if isinstance(v, list) else v) for k, v in arguments.items())
        key = build, frozenset(frozen)
        if built := self._done.get(key) or _alive.get(key):
            return built
        files_before = self._files_read
        try:
            built = build(**arguments)
        except ParameterError as error:
            at = given[error.parameter].position if error.parameter in given else position
            raise MarchlineError(error.message, at) from None
        except MarchlineError as error:
            raise MarchlineError(error.message, error.position or position, error.others) from None
        except Exception as error:
            blamed = blame(error, f"build() of {name} failed")
            where = f" ({blamed.position})" if blamed.position else ""
            raise MarchlineError(blamed.message + where, position) from None
        if not isinstance(built, Built) or not isinstance(built.source, str | None):
            message = f"build() of {name} must return Built(source, values), not {built!r:.40}."
            raise MarchlineError(message, defined_at(build))
        self._done[key] = built
        if self._files_read == files_before:  # otherwise it depends on more than its key holds
            _alive[key] = built
        return built

    def _item(self, option: Option, node: Node) -> Any:
        if option.choices:
            return choice(node, option.choices)
        if option.kind is str:
            return "" if node.value is None else node.text(f'text for "{option.name}"')
        if option.kind is bool:
            return read_switch(node)
        if option.kind is File:
            return self._file(node)
        number = read_number(node, -LARGEST, LARGEST)
        if option.kind is int and not number.is_integer():
            raise node.mismatch(f'a whole number for "{option.name}"')
        return option.kind(number)

    def _file(self, node: Node) -> File:
        self._files_read += 1
        asset, builder = self._reader.asset(node), proxy(self)  # _alive must not keep a load alive
        folder = PurePosixPath(node.text("a file name").replace("\\", "/")).parent

        def beside(name: str) -> File:
            text = name if URL.match(name) else str(folder / name)
            return builder._file(Node(text, node.position))

        return File(asset.path, asset.data, beside)
