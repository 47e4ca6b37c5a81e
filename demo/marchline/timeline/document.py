"""YAML as a tree of raw text that remembers its positions.

YAML's own typing misreads `1:30`, `010` and `1e-3`, so each scalar stays text until its place in
the timeline says what it must be.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from marchline.errors import MarchlineError, Position, quoted
from marchline.files import decoded, read_file

MAX_BYTES = 16 * 2**20
MAX_DEPTH = 40
BACKSLASH = "Between double quotes a backslash is special: write / instead, or use single quotes."
MAX_VALUES = 3_000_000  # with aliases expanded
NULLS = {"", "~", "null", "Null", "NULL"}
BARE_COLOR = re.compile(r"[:,(\[-]\s+(#(?:[0-9a-f]{6}|[0-9a-f]{3}))\s*(?:$|[,*)\]}#])", re.I)
ODD_SPACE = re.compile(r"^ *(?:-|(?:- )?\w+:)?[\xa0\u3000]")
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(slots=True, eq=False)
class Node:
    value: "str | list[Node] | dict[str, Node] | None"
    position: Position
    keys: dict[str, Position] | None = None  # where a mapping's keys are

    def text(self, wanted: str) -> str:
        if not isinstance(self.value, str):
            raise self.mismatch(wanted)
        return self.value

    def items(self) -> "list[Node]":
        """A list's items. A lone value is a list of one."""
        if self.value is None:
            return []
        return self.value if isinstance(self.value, list) else [self]

    def get(self, key: str) -> "Node | None":
        return self.value.get(key) if isinstance(self.value, dict) else None

    def mismatch(self, wanted: str) -> MarchlineError:
        match self.value:
            case str():
                found = quoted(self.value)
            case list():
                found = f"a list of {len(self.value)}"
            case dict():
                found = "a mapping"
            case None:
                found = "no value"
        return MarchlineError(f"Expected {wanted}, but found {found}.", self.position)


def read_yaml(path: Path) -> str:
    data = read_file(path, MAX_BYTES)
    try:
        return decoded(data)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise MarchlineError(
            "This is not UTF-8 or UTF-16 text. Save the timeline as UTF-8.", Position(path, line, 1)
        ) from None


def parse(text: str, path: Path, mistakes: list[MarchlineError]) -> Node:
    """The tree of a document. Mistakes that leave it readable are appended; the rest raise."""
    if sum(map(text.count, (",", ":", "- "))) > MAX_VALUES:  # known without parsing that far
        raise MarchlineError(f"The file has more than {MAX_VALUES:,} values.", Position(path, 1, 1))
    builder = _Builder(text, path, mistakes)
    try:
        return builder.document(yaml.parse(text, LOADER))
    except yaml.MarkedYAMLError as error:
        raise builder.explain(error) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, max(text.find(chr(error.character)), 0)) + 1
        raise MarchlineError(
            "This line has a control character, which YAML does not allow.", Position(path, line, 1)
        ) from None


@dataclass
class _Builder:
    """Works from the parser's events, so that limits apply before anything large is built."""

    text: str
    path: Path
    mistakes: list[MarchlineError]
    anchors: dict[str, tuple[Node, int]] = field(default_factory=dict)  # with their sizes
    brackets: list[int] = field(default_factory=list)  # the lines of those that are open
    size: int = 0

    def __post_init__(self) -> None:
        self.lines = re.split(r"\r\n?|\n", self.text)

    def document(self, events: Iterator[Any]) -> Node:
        root = Node(None, Position(self.path, 1, 1))
        for event in events:
            if isinstance(event, yaml.NodeEvent):
                node = self._node(event, events, 0)
                if root.value is None:
                    root = node
                elif node.value is not None:
                    raise MarchlineError('Remove the "---" above this.', node.position)
        return root

    def _position(self, mark: Any) -> Position:
        return Position(self.path, mark.line + 1, mark.column + 1)

    def _node(self, event: Any, events: Iterator[Any], depth: int) -> Node:
        position, size_before = self._position(event.start_mark), self.size
        if type(event) is yaml.AliasEvent:
            return self._alias(event.anchor or "", position)
        self._count(1, position)
        line = position.line or 1
        if event.tag and event.tag != "tag:yaml.org,2002:str":
            raise MarchlineError("YAML tags, such as !!python, are not allowed.", position)
        if type(event) is yaml.ScalarEvent:
            is_null = not event.style and event.value in NULLS
            node = Node(None if is_null else event.value, position)
            if not event.value and (mistake := self._bare_color(line, position.column)):
                self.mistakes.append(mistake)
                node.value = "#000"
        elif depth >= MAX_DEPTH:
            raise MarchlineError(f"This is nested more than {MAX_DEPTH} deep.", position)
        else:
            children = []
            self.brackets += [line] * bool(event.flow_style)
            while not isinstance(child := next(events), yaml.CollectionEndEvent):
                children.append(self._node(child, events, depth + 1))
            is_list = type(event) is yaml.SequenceStartEvent
            if event.flow_style:
                self.brackets.pop()
                children = _rejoin_calls(children, 1 if is_list else 2)
            node = Node(children, position) if is_list else self._mapping(children, position)
        if event.anchor:
            self.anchors[event.anchor] = node, self.size - size_before
        return node

    def _alias(self, name: str, position: Position) -> Node:
        if name not in self.anchors:
            raise MarchlineError(f"No anchor &{name} ends before this alias.", position)
        node, size = self.anchors[name]
        self._count(size, position)
        return node

    def _count(self, values: int, position: Position) -> None:
        self.size += values
        if self.size > MAX_VALUES:
            raise MarchlineError(
                f"With its aliases expanded, the file has more than {MAX_VALUES:,} values.",
                position,
            )

    def _mapping(self, children: list[Node], position: Position) -> Node:
        values: dict[str, Node] = {}
        keys: dict[str, Position] = {}
        merged = []
        for key, value in zip(children[::2], children[1::2], strict=True):
            name = key.text("a name before the colon")
            if name == "<<":
                merged += value.items()
            elif name in values:
                twice = f"Duplicate key {quoted(name)}: it is also on line {keys[name].line}."
                self.mistakes.append(MarchlineError(twice, key.position))
            else:
                values[name], keys[name] = value, key.position
        for other in merged:
            if not isinstance(other.value, dict) or other.keys is None:
                raise other.mismatch('a mapping to merge with "<<"')
            values, keys = other.value | values, other.keys | keys
        return Node(values, position, keys)

    def _bare_color(self, line: int, column: int | None = None) -> MarchlineError | None:
        """The mistake of a colour with no quotes, anywhere in a line or just after a column."""
        text = self.lines[line - 1] if line <= len(self.lines) else ""
        found = BARE_COLOR.search(text) if column is None else BARE_COLOR.match(text, column - 2)
        return found and MarchlineError(
            f'A bare # starts a comment. Put the colour in quotes: "{found[1]}".',
            Position(self.path, line, found.start(1) + 1),
        )

    def explain(self, error: yaml.MarkedYAMLError) -> MarchlineError:
        """A syntax error, by its likely cause where there is one."""
        assert error.problem_mark
        line, problem = error.problem_mark.line + 1, error.problem or ""
        text = self.lines[min(line, len(self.lines)) - 1]
        message = f"Invalid YAML: {problem}."
        if re.match(r"[ -]*\t", text):
            message = "This line is indented with a tab. YAML needs spaces."
        elif odd := [n for n, near in enumerate(self.lines[:line], 1) if ODD_SPACE.search(near)]:
            message = "This line has a non-breaking or wide space where YAML needs a plain one."
            return MarchlineError(message, Position(self.path, odd[-1], 1))
        elif text.startswith("```"):
            message = "Remove the ``` lines, which are Markdown."
        elif "quoted scalar" in (error.context or "") and re.search("escape|hexd", problem):
            message += f" {BACKSLASH}"
        elif self.brackets:
            for mistake in filter(None, map(self._bare_color, range(self.brackets[0], line + 1))):
                return mistake
            message += (
                f" Check the bracket that opens on line {self.brackets[-1]}. Inside brackets, text"
                " with a #, a colon or brackets of its own needs quotes."
            )
        elif "quoted scalar" in (error.context or "") and error.context_mark:
            message += f" Check the quotes on line {error.context_mark.line + 1}."
        elif re.search("mapping values|expected|cannot start", problem):
            message += (
                ' Check the indentation, and put quotes round a whole value that has ": " in it or'
                " starts with a symbol."
            )
        return MarchlineError(message, self._position(error.problem_mark))


def _rejoin_calls(children: list[Node], step: int) -> list[Node]:
    """Inside brackets YAML splits `max(a, b)` at its comma. Put such pieces together again.

    In a mapping (`step` 2) each later piece has become a key with no value.
    """
    joined: list[Node] = []
    for index in range(0, len(children), step):
        entry = children[index : index + step]
        last, piece = joined[-1].value if joined else None, entry[0].value
        is_open = isinstance(last, str) and "(" in last and last.count("(") > last.count(")")
        if is_open and isinstance(piece, str) and (step == 1 or entry[1].value is None):
            joined[-1] = Node(f"{last}, {piece}"[:10_000], joined[-1].position)
        else:
            joined += entry
    return joined
