"""Where each value of a YAML text is written. Unlike the loader's tree, aliases stay aliases."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import yaml

from marchline.timeline.document import LOADER

BREAK = re.compile(r"\r\n|[\r\n\x85\u2028\u2029]")


class Splice(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(slots=True, eq=False)
class Element:
    """A scalar, an alias, a list or a mapping, with its range in the text."""

    start: int
    end: int
    event: Any
    in_brackets: bool
    children: list["Element"] = field(default_factory=list)
    key: "Element | None" = None  # in a mapping

    @property
    def is_block(self) -> bool:
        return isinstance(self.event, yaml.CollectionStartEvent) and not self.event.flow_style

    @property
    def is_list(self) -> bool:
        return isinstance(self.event, yaml.SequenceStartEvent)

    @property
    def alias(self) -> str | None:
        return self.event.anchor if isinstance(self.event, yaml.AliasEvent) else None

    @property
    def anchor(self) -> str | None:
        return None if self.alias else self.event.anchor

    @property
    def entries(self) -> dict[str, "Element"]:
        return {getattr(each.key.event, "value", ""): each for each in self.children if each.key}

    def walk(self) -> Iterator["Element"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Syntax:
    def __init__(self, text: str) -> None:
        self.text = text
        self.newline = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
        self.scalars: list[Element] = []  # and aliases
        self._lines = [0, *(found.end() for found in BREAK.finditer(text)), len(text)]
        events = yaml.parse(text, LOADER)
        roots = (self._read(e, events, False) for e in events if isinstance(e, yaml.NodeEvent))
        self.root = next(root for root in roots if root.children)

    def spliced(self, splices: Iterable[Splice]) -> str:
        """The text after these replacements, whose line ends become the text's own."""
        parts, done = [], 0
        for start, end, text in sorted(splices, key=lambda splice: splice[:2]):
            parts += [self.text[done:start], re.sub(r"\r\n?|\n", self.newline, text)]
            done = end
        return "".join([*parts, self.text[done:]])

    def with_comments(self, splice: Splice) -> Splice:
        """A splice whose text is followed by the comments from the text that it replaces."""
        (start, end, text), whole = splice, self.text
        inside = (each for each in self.scalars if start <= each.start < end)
        edges = [start, *(edge for each in inside for edge in (each.start, each.end)), end]
        gaps = (whole[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
        comments = [comment for gap in gaps for comment in re.findall(r"#[^\r\n]*", gap)]
        if not comments:
            return splice
        indent = self.indent(end - len(whole[start:end].lstrip()))
        goes_on = whole[end : self.line_end(end)].strip()[:1] not in ("", "#")
        lines = comments + ["    "] * goes_on
        return Splice(start, end, text + "".join(f"\n{indent}{line}" for line in lines))

    def entry_start(self, parent: Element, child: Element) -> int:
        """Where its key or its dash is."""
        if child.key:
            return child.key.start
        return self.text.rindex("-", 0, child.start) if parent.is_block else child.start

    def line_start(self, index: int) -> int:
        return max(self.text.rfind(end, 0, index) for end in "\r\n") + 1

    def line_end(self, index: int) -> int:
        return found.start() if (found := BREAK.search(self.text, index)) else len(self.text)

    def column(self, index: int) -> str:
        """Spaces that reach a place in its line."""
        return " " * (index - self.line_start(index))

    def indent(self, index: int) -> str:
        """Spaces that reach the first thing in a place's line, dashes aside."""
        before = self.text[self.line_start(index) : index]
        return " " * (len(before) - len(before.lstrip(" -")))

    def begins_line(self, index: int) -> bool:
        return not self.text[self.line_start(index) : index].strip()

    def is_spaced(self, parent: Element) -> bool:
        """Whether it is a list with a blank line after its first item."""
        if not parent.is_list or len(parent.children) < 2:
            return False
        between = self.text[parent.children[0].end : parent.children[1].start]
        return not all(line.strip() for line in BREAK.split(between)[1:])

    def _read(self, event: Any, events: Iterator[Any], in_brackets: bool) -> Element:
        start, end = self._index(event.start_mark), self._index(event.end_mark)
        element = Element(start, start + len(self.text[start:end].rstrip()), event, in_brackets)
        if not isinstance(event, yaml.CollectionStartEvent):
            self.scalars.append(element)
            return element
        children, is_flow = element.children, not element.is_block
        while not isinstance(following := next(events), yaml.CollectionEndEvent):
            child = self._read(following, events, is_flow)
            if not element.is_list:
                key, child = child, self._read(next(events), events, is_flow)
                child.key = key
                if child.start == child.end:  # no value: it is just after the colon, if any
                    colon = re.compile(" *: ?" if is_flow else " *:").match(self.text, key.end)
                    child.start = child.end = colon.end() if colon else key.end
            if children and is_flow and self._is_open_call(children[-1]):
                children[-1].end = child.end  # brackets split max(a, b) at its comma
            else:
                children.append(child)
        start, end = self._index(following.start_mark), self._index(following.end_mark)
        element.end = end if end > start and is_flow else children[-1].end
        return element

    def _is_open_call(self, element: Element) -> bool:
        text = self.text[element.start : element.end]
        is_bare = isinstance(element.event, yaml.ScalarEvent) and not element.event.style
        return is_bare and text.count("(") > text.count(")")

    def _index(self, mark: Any) -> int:
        # A mark's own index counts bytes in some versions of libyaml, and characters in others.
        return int(self._lines[mark.line] + mark.column)
