"""Scenes: settings with a name and a clock of their own, which several shots can show."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from marchline.errors import MarchlineError, Position, did_you_mean, quoted
from marchline.timeline.document import Node
from marchline.timeline.moment import KeyPath
from marchline.timeline.reader import Fields, Reader, listed
from marchline.timeline.timing import Span


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a shot is written, and what its times count from."""

    entry: int  # its index under "shots:". An entry with "cuts" makes several shots.
    scene: str | None
    entry_span: tuple[float, float]  # which the entry's own keys count in
    clock: tuple[float, float]  # which t, progress and all other keys count in

    def home(self, root: Node, position: Position | None) -> KeyPath | None:
        """The way from the document's root to the entry, scene or defaults that has a value."""
        levels: list[tuple[KeyPath, Node | None]] = [
            (("shots", self.entry), (root.get("shots") or root).items()[self.entry]),
            (("scenes", self.scene or ""), (root.get("scenes") or root).get(self.scene or "")),
            (("defaults",), root.get("defaults")),
        ]
        return next((path for path, node in levels if node and position in _positions(node)), None)


class EntryNode(Node):
    """A value that a shot gives over its scene's."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class SceneSpan(Span):
    """From a scene's first shot to its last. A shot's own keys still count from the shot."""

    entry: Span

    def of(self, node: Node) -> Span:
        return self.entry if isinstance(node, EntryNode) else self


def entry_node(node: Node) -> EntryNode:
    """A marked copy: through an alias, the original may be part of a scene as well."""
    value = node.value
    if isinstance(value, list):
        value = [entry_node(item) for item in value]
    elif isinstance(value, dict):
        value = {key: entry_node(item) for key, item in value.items()}
    return EntryNode(value, node.position, node.keys)


def read_scenes(
    reader: Reader, node: Node | None, keys: Collection[str], homes: Mapping[str, str]
) -> dict[str, Fields]:
    if node is None or node.value is None:
        return {}
    if not isinstance(node.value, dict):
        raise node.mismatch("a mapping of names to scenes")
    return {
        name: reader.fields(scene, keys, "a scene", homes=homes)
        for name, scene in node.value.items()
    }


def find_scene(node: Node, scenes: Collection[str]) -> str:
    name = node.text("a scene's name")
    if name not in scenes:
        choices = f" Choose {listed(list(scenes)[:20])}." if scenes else ""
        hint = did_you_mean(name, scenes) or choices or ' Define it under "scenes:" at the top.'
        raise MarchlineError(f"There is no scene {quoted(name)}.{hint}", node.position)
    return name


def _positions(node: Node) -> Iterator[Position | None]:
    yield node.position
    if isinstance(node.value, dict | list):
        for child in node.value.values() if isinstance(node.value, dict) else node.value:
            yield from _positions(child)
