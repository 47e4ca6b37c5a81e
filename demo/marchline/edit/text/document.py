"""A timeline's text as a value, with edits that each change one place in it."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from marchline.edit.text import moving
from marchline.edit.text.data import ABSENT, Data, assigned, flow, found, plain
from marchline.edit.text.patch import patched
from marchline.edit.text.syntax import Element, Splice, Syntax
from marchline.errors import MarchlineError
from marchline.timeline.document import Node, parse
from marchline.timeline.moment import KeyPath

TANGLED = "That cannot be written without changing something else. Change it in the text."


@dataclass(frozen=True)
class Document:
    """An address is the keys and indices that lead to a value from the top of the file."""

    text: str
    path: Path
    root: Node | None = None  # if the text has been parsed already

    @cached_property
    def data(self) -> Data:
        return plain(self.root or self.parsed[0])

    @cached_property
    def parsed(self) -> tuple[Node, list[MarchlineError]]:
        mistakes: list[MarchlineError] = []
        return parse(self.text, self.path, mistakes), mistakes

    @cached_property
    def syntax(self) -> Syntax:
        return Syntax(self.text)

    @property
    def is_parsed(self) -> bool:
        return "syntax" in vars(self)

    def parse(self) -> None:
        """Do now what the first edit would otherwise have to wait for."""
        _ = self.data, self.syntax

    def __getitem__(self, address: KeyPath) -> Data:
        return found(self.data, address)

    def with_values(self, values: Mapping[KeyPath, Data]) -> "Document":
        """Nothing else changes its meaning, even where it is an alias of one of these."""

        def edit(document: Document) -> str:
            return patched(document.syntax, document.data, _assigned(document.data, values))

        return self._edited(edit, _assigned(self.data, values), [*values])

    def with_shared_values(self, values: Mapping[KeyPath, Data]) -> "Document":
        """Their aliases follow them."""
        return Document(patched(self.syntax, self.data, _assigned(self.data, values)), self.path)

    def reordered(self, key: str, order: list[int]) -> "Document":
        """A list at the top of the file, from the old index of each item."""
        return self._edited(
            lambda each: moving.reordered(each.syntax, each._own_list(key), order),
            self.data | {key: [self.data[key][index] for index in order]},
            [(key, old) for new, old in enumerate(order) if new != old],
        )

    def duplicated(self, key: str, index: int) -> "Document":
        """An item of a list at the top of the file, with a copy after it."""
        items, document = self.data[key], self
        for each in self._own_list(key).children[index].walk():  # YAML forbids an anchor twice
            document = document._hoisted(each.anchor) if each.anchor else document
        return document._edited(
            lambda each: moving.duplicated(each.syntax, each._own_list(key), index),
            self.data | {key: [*items[: index + 1], *items[index:]]},
            [],
        )

    def moved(self, address: KeyPath, section: str, name: str, left: Data) -> "Document":
        """A value under a name in a section at the top of the file, and `left` in its place."""
        return self._edited(
            lambda each: each._moved(address, section, name, flow(left, "")),
            _assigned(self.data, {(section, name): self[address], address: left}),
            [address],
        )

    def source(self, address: KeyPath) -> tuple[KeyPath, str | None]:
        """Where a value is written, or would be, and the anchor through which it is shared."""
        element, place, shared = self.syntax.root, tuple[str | int, ...](), None
        while True:
            if element.alias in self._anchors:
                element, place = self._anchors[element.alias]
            shared = element.anchor if element.anchor in self._aliases else shared
            if not address:
                return place, shared
            if child := _child(element, address[0]):
                element, place, address = child, (*place, address[0]), address[1:]
            elif merged := self._merged(element, address[0]):
                element = merged
            else:
                return (*place, *address), shared

    def _merged(self, mapping: Element, key: str | int) -> Element | None:
        """The alias after `<<` that gives a key, or else the first."""
        merge = mapping.entries.get("<<")
        aliases = (merge.children if merge.is_list else [merge]) if merge else []
        known = {
            each: self._anchors[each.alias][1] for each in aliases if each.alias in self._anchors
        }
        return min(known, key=lambda each: self[(*known[each], key)] is ABSENT, default=None)

    @cached_property
    def _anchors(self) -> dict[str | None, tuple[Element, KeyPath]]:
        def within(element: Element, address: KeyPath) -> Iterator[tuple[Element, KeyPath]]:
            if element.anchor:
                yield element, address
            keyed = enumerate(element.children) if element.is_list else element.entries.items()
            for key, child in keyed:
                yield from within(child, (*address, key)) if key != "<<" else ()

        return {pair[0].anchor: pair for pair in within(self.syntax.root, ())}

    @cached_property
    def _aliases(self) -> set[str]:
        return {each.alias for each in self.syntax.scalars if each.alias}

    def _own_list(self, key: str) -> Element:
        listing = self.syntax.root.entries.get(key)
        if not (listing and listing.is_list):
            raise MarchlineError(TANGLED)
        return listing

    def _way_to(self, address: KeyPath) -> list[Element]:
        """The elements from the root towards an address, as far as any are written."""
        way = [self.syntax.root]
        for key in address:
            if not (child := _child(way[-1], key)):
                break
            way.append(child)
        return way

    def _edited(
        self, edit: Callable[["Document"], str], wanted: Data, places: list[KeyPath]
    ) -> "Document":
        """If an anchor at one of the places spoils the edit, it first moves under `anchors`."""
        document = self
        ways = [(self._way_to(place), place) for place in places]
        inside = [each for way, place in ways if len(way) > len(place) for each in way[-1].walk()]
        defined = [each.anchor for each in [*inside, *(e for way, _ in ways for e in way[::-1])]]
        for names in [], defined, [each.alias for each in inside]:
            for name in filter(None, names):
                document = document._hoisted(name) if name in self._aliases else document
            with contextlib.suppress(MarchlineError):
                after = Document(edit(document), self.path)
                if after.data | {"anchors": None} == wanted | {"anchors": None}:
                    return after
        raise MarchlineError(TANGLED)

    def _hoisted(self, name: str) -> "Document":
        """The same data, with an anchor moved up into `anchors` and an alias in its place."""
        if name not in self._anchors:
            return self
        element, address = self._anchors[name]
        if address[0] == "anchors" or element.start < self._section_start("anchors"):
            return self
        for each in element.walk():  # what it uses must stay above it
            used = self._anchors.get(each.alias)
            if used and used[0].start < element.start:
                document = self._hoisted(str(each.alias))
                if document is not self:
                    return document._hoisted(name)
        return Document(self._moved(address, "anchors", name, f"*{name}"), self.path)

    def _section_start(self, section: str) -> int:
        """Where a key at the top of the file is, or where it would go: before its users."""
        top = self.syntax.root.entries
        keys = [top[section]] if section in top else map(top.get, ("scenes", "shots"))
        return min((each.key.start for each in keys if each and each.key), default=0)

    def _moved(self, address: KeyPath, section: str, name: str, left: str) -> str:
        # First a placeholder is written, and then the value's text takes its place.
        old, start = self[(section,)], self._section_start(section)
        while self[(section, name)] is not ABSENT:
            name += "_"
        place = section, len(old) if isinstance(old, list) else name
        if old is ABSENT:
            indent = self.syntax.column(start)
            lines = f"{section}:\n{indent}  {flow(name, '')}: x\n\n{indent}"
            ready = Document(self.syntax.spliced([Splice(start, start, lines)]), self.path)
        else:
            ready = self.with_shared_values({place: "x"})
        way, onto = ready._way_to(address), ready._way_to(place)[-1]
        if len(way) <= len(address):
            raise MarchlineError(TANGLED)
        if onto.in_brackets and way[-1].is_block:  # a block cannot go inside brackets
            anchor = f"&{way[-1].anchor} " if way[-1].anchor else ""
            body = Splice(onto.start, onto.end, anchor + flow(self[address], ""))
            gone = ready.syntax.with_comments(Splice(way[-1].start, way[-1].end, left))
            return ready.syntax.spliced([body, gone])
        return moving.moved(ready.syntax, way[-1], onto, left)


def _child(element: Element, key: str | int) -> Element | None:
    if isinstance(key, str):
        return element.entries.get(key)
    items = element.children if element.is_list else [element] * (not element.alias)
    return items[key] if key < len(items) else None


def _assigned(data: Data, values: Mapping[KeyPath, Data]) -> Data:
    for address, value in values.items():
        data = assigned(data, address, value)
    return data
