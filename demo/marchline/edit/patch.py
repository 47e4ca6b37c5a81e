"""Makes a YAML text mean other data, by changing as little of it as possible."""

import itertools
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import yaml

from marchline.timeline.document import LOADER, NULLS, Node

Data: TypeAlias = Any  # text, None, or a list or a mapping of these
BREAK = re.compile(r"\r\n|[\r\n\x85\u2028\u2029]")
NEEDS_NO_QUOTES = re.compile(r"-?[\w.(][\w .+\-*/()]*(?<! )")


def plain(node: Node) -> Data:
    """A tree without its positions, and with every alias spelt out."""
    if isinstance(node.value, dict):
        return {key: plain(value) for key, value in node.value.items()}
    return [plain(item) for item in node.value] if isinstance(node.value, list) else node.value


def patched(text: str, old: Data, new: Data) -> str:
    """`old` is what the text means now. An anchor's aliases follow it, so check the result."""
    patcher = _Patcher(text)
    newline = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
    splices = sorted(patcher.change(patcher.root, old, new), key=lambda splice: splice[:2])
    parts, done = [], 0
    for splice in splices:
        parts += [text[done : splice.start], patcher.with_comments(splice).replace("\n", newline)]
        done = splice.end
    return "".join([*parts, text[done:]])


class Splice(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(slots=True, eq=False)
class Piece:
    """Where a value is written."""

    start: int
    end: int
    event: Any
    in_brackets: bool
    children: list["Piece"] = field(default_factory=list)
    key: "Piece | None" = None  # in a mapping

    @property
    def is_block(self) -> bool:
        return isinstance(self.event, yaml.CollectionStartEvent) and not self.event.flow_style


class _Patcher:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = [0, *(found.end() for found in BREAK.finditer(text)), len(text)]
        self.scalars: list[Piece] = []
        events = yaml.parse(text, LOADER)
        roots = (self._read(e, events, False) for e in events if isinstance(e, yaml.NodeEvent))
        self.root = next(root for root in roots if root.children)

    def change(self, piece: Piece, old: Data, new: Data) -> Iterator[Splice]:
        if old == new:
            return
        splices = None
        if new and isinstance(old, dict) and isinstance(new, dict):
            splices = self._change_mapping(piece, old, new)
        elif new and isinstance(old, list) and isinstance(new, list) and piece.children:
            splices = self._change_list(piece, old, new)
        yield from splices or self._replace(piece, new)

    def with_comments(self, splice: Splice) -> str:
        """A splice's text, followed by the comments from the text that it replaces."""
        start, end, text = splice
        inside = (piece for piece in self.scalars if start <= piece.start < end)
        edges = [start, *(edge for piece in inside for edge in (piece.start, piece.end)), end]
        gaps = (self.text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
        comments = [comment for gap in gaps for comment in re.findall(r"#[^\r\n]*", gap)]
        if not comments:
            return text
        indent = self._indent(end - len(self.text[start:end].lstrip()))
        goes_on = self.text[end : self._line_end(end)].strip()[:1] not in ("", "#")
        return text + "".join(f"\n{indent}{line}" for line in comments + ["    "] * goes_on)

    def _change_mapping(self, piece: Piece, old: Data, new: Data) -> list[Splice] | None:
        """None where it has to be written afresh."""
        changed = {key: value for key, value in new.items() if key not in old or old[key] != value}
        gone = old.keys() - new.keys()
        if isinstance(piece.event, yaml.AliasEvent):
            merge = f"{{<<: *{piece.event.anchor}, {_flow(changed, self._indent(piece.start))[1:]}"
            return None if gone else [Splice(piece.start, piece.end, merge)]
        own = {getattr(each.key.event, "value", ""): each for each in piece.children if each.key}
        if not own or (gone and "<<" in own):
            return None
        is_bare_pair = not piece.is_block and piece.end == piece.children[-1].end  # as in [a: 1]
        if is_bare_pair and old.keys() != new.keys():
            return None
        if (splices := self._remove(piece, [own[key] for key in gone])) is None:
            return None
        for key in filter(changed.__contains__, own):
            splices += self.change(own[key], old[key], new[key])
        if added := {key: value for key, value in changed.items() if key not in own}:
            splices.append(self._insert(piece, len(piece.children), added))
        return splices

    def _change_list(self, piece: Piece, old: Data, new: Data) -> list[Splice] | None:
        if len(old) == len(new):
            pairs = zip(piece.children, old, new, strict=True)
            return [splice for pair in pairs for splice in self.change(*pair)]
        same = len(list(itertools.takewhile(lambda p: p[0] == p[1], zip(old, new, strict=False))))
        if old[same:] == new[same + 1 :]:
            return [self._insert(piece, same, [new[same]])]
        return (
            self._remove(piece, [piece.children[same]]) if old[same + 1 :] == new[same:] else None
        )

    def _replace(self, piece: Piece, new: Data) -> Iterator[Splice]:
        anchor = piece.event.anchor if not isinstance(piece.event, yaml.AliasEvent) else None
        lead, indent = f"&{anchor} " if anchor else "", self._indent(piece.start)
        is_tall = new and isinstance(new, dict) and not (piece.in_brackets or lead)
        if piece.key and is_tall:
            below = self._line_end(piece.end)
            yield Splice(piece.key.end, piece.end, ":")
            yield Splice(below, below, _block(new, self._column(piece.key.start) + "  "))
        elif piece.key and (piece.is_block or piece.start == piece.end):
            yield Splice(piece.key.end, piece.end, f": {lead}{_flow(new, indent)}")
        else:
            space, text = " " * (piece.start == piece.end), lead + _flow(new, indent)
            if is_tall:  # after a dash
                text = _block(new, self._column(piece.start) + space).lstrip()
            yield Splice(piece.start, piece.end, space + text)

    def _insert(self, parent: Piece, index: int, entries: Data) -> Splice:
        """Put a mapping's or a list's entries before one of the parent's children."""
        before = parent.children[max(index - 1, 0)]
        start = self._entry_start(parent, before)
        column = self._column(start)
        if parent.is_block:
            lines, end = _block(entries, column), self._line_end(before.end)
            return (
                Splice(end, end, lines)
                if index
                else Splice(start, start, f"{lines.lstrip()}\n{column}")
            )
        text = _flow(entries, self._indent(parent.start))[1:-1]
        comma = f",\n{column}" if self._begins_line(start) else ", "
        if not index:
            return Splice(start, start, text + comma)
        # A comment stays with the entry that it follows.
        if rest := re.compile(r" *, *#[^\r\n]*").match(self.text, before.end):
            return Splice(rest.end(), rest.end(), f"\n{column}{text},")
        return Splice(before.end, before.end, comma + text)

    def _remove(self, parent: Piece, gone: list[Piece]) -> list[Splice] | None:
        children, splices = parent.children, []
        kept = [index for index, child in enumerate(children) if child not in gone]
        for index, child in enumerate(children):
            if index in kept:
                continue
            start = self._entry_start(parent, child)
            if parent.is_block and self._begins_line(start):
                above = len(self.text[:start].rstrip(" ").removesuffix("\n").removesuffix("\r"))
                splices.append(Splice(above, self._line_end(child.end), ""))
            elif parent.is_block or not kept:
                return None
            elif index < kept[-1]:
                splices.append(Splice(start, self._entry_start(parent, children[index + 1]), ""))
            else:
                splices.append(Splice(children[index - 1].end, child.end, ""))
        return splices

    def _entry_start(self, parent: Piece, child: Piece) -> int:
        if child.key:
            return child.key.start
        return self.text.rindex("-", 0, child.start) if parent.is_block else child.start

    def _before(self, index: int) -> str:
        """The part of a line before a place in it."""
        return self.text[max(self.text.rfind(end, 0, index) for end in "\r\n") + 1 : index]

    def _column(self, index: int) -> str:
        return " " * len(self._before(index))

    def _indent(self, index: int) -> str:
        before = self._before(index)
        return " " * (len(before) - len(before.lstrip(" -")))

    def _begins_line(self, index: int) -> bool:
        return not self._before(index).strip()

    def _line_end(self, index: int) -> int:
        return found.start() if (found := BREAK.search(self.text, index)) else len(self.text)

    def _read(self, event: Any, events: Iterator[Any], in_brackets: bool) -> Piece:
        start, end = self._index(event.start_mark), self._index(event.end_mark)
        piece = Piece(start, start + len(self.text[start:end].rstrip()), event, in_brackets)
        if not isinstance(event, yaml.CollectionStartEvent):
            self.scalars.append(piece)
            return piece
        while not isinstance(following := next(events), yaml.CollectionEndEvent):
            child = self._read(following, events, not piece.is_block)
            if isinstance(event, yaml.MappingStartEvent):
                key, child = child, self._read(next(events), events, not piece.is_block)
                child.key = key
                if child.start == child.end:  # no value: it is just after the colon, if any
                    colon = re.compile(" *:" if piece.is_block else " *: ?").match(
                        self.text, key.end
                    )
                    child.start = child.end = colon.end() if colon else key.end
            if piece.children and not piece.is_block and self._is_open_call(piece.children[-1]):
                piece.children[-1].end = child.end  # brackets split max(a, b) at its comma
            else:
                piece.children.append(child)
        start, end = self._index(following.start_mark), self._index(following.end_mark)
        piece.end = end if end > start and not piece.is_block else piece.children[-1].end
        return piece

    def _is_open_call(self, piece: Piece) -> bool:
        text = self.text[piece.start : piece.end]
        is_bare = isinstance(piece.event, yaml.ScalarEvent) and not piece.event.style
        return is_bare and text.count("(") > text.count(")")

    def _index(self, mark: Any) -> int:
        # A mark's own index counts bytes in some versions of libyaml, and characters in others.
        return int(self.lines[mark.line] + mark.column)


def _flow(data: Data, indent: str, is_keys: bool = False) -> str:
    """In brackets, and on one line but for keys, which have a line each."""
    if isinstance(data, dict):
        pairs = (f"{_flow(k, indent)}: {_flow(v, indent, k == 'keys')}" for k, v in data.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(data, list):
        gap = f"\n{indent}    " if is_keys else ""
        return "[" + gap + ("," + (gap or " ")).join(_flow(item, indent) for item in data) + "]"
    if data is None:
        return "null"
    is_bare = NEEDS_NO_QUOTES.fullmatch(data) and data not in NULLS
    return data if is_bare else json.dumps(data, ensure_ascii=False)


def _block(data: Data, indent: str) -> str:
    """A mapping's or a list's entries, each after a line break."""
    if isinstance(data, list):
        return "".join(f"\n{indent}- {_flow(item, indent)}" for item in data)
    text = ""
    for key, value in data.items():
        is_tall = value and (isinstance(value, dict) or (key == "keys" and isinstance(value, list)))
        rest = _block(value, indent + "  ") if is_tall else " " + _flow(value, indent)
        text += f"\n{indent}{_flow(key, indent)}:{rest}"
    return text
