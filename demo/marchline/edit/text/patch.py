"""Makes a YAML text mean other data, by changing as little of it as possible."""

import itertools
import operator
import re
from collections.abc import Iterator
from dataclasses import dataclass

from marchline.edit.text.data import Data, block, flow
from marchline.edit.text.syntax import Element, Splice, Syntax


def patched(syntax: Syntax, old: Data, new: Data) -> str:
    """`old` is what the text means now. An anchor's aliases follow it, so check the result."""
    return syntax.spliced(map(syntax.with_comments, _Patcher(syntax).change(syntax.root, old, new)))


@dataclass
class _Patcher:
    syntax: Syntax

    def change(self, element: Element, old: Data, new: Data) -> Iterator[Splice]:
        if old == new:
            return
        splices = None
        if new and isinstance(old, dict) and isinstance(new, dict):
            splices = self._change_mapping(element, old, new)
        elif new and isinstance(old, list) and isinstance(new, list) and element.children:
            splices = self._change_list(element, old, new)
        yield from splices or self._replace(element, new)

    def _change_mapping(self, element: Element, old: Data, new: Data) -> list[Splice] | None:
        """None where it has to be written afresh."""
        changed = {key: value for key, value in new.items() if key not in old or old[key] != value}
        gone, own = old.keys() - new.keys(), element.entries
        if element.alias:
            merge = (
                f"{{<<: *{element.alias}, {flow(changed, self.syntax.indent(element.start))[1:]}"
            )
            return None if gone else [Splice(element.start, element.end, merge)]
        if not own or not gone <= own.keys():
            return None
        is_bare_pair = not element.is_block and element.end == element.children[-1].end  # [a: 1]
        if is_bare_pair and old.keys() != new.keys():
            return None
        if (splices := self._remove(element, [own[key] for key in gone])) is None:
            return None
        for key in filter(changed.__contains__, own):
            splices += self.change(own[key], old[key], new[key])
        if added := {key: value for key, value in changed.items() if key not in own}:
            splices.append(self._insert(element, len(element.children), added))
        return splices

    def _change_list(self, element: Element, old: Data, new: Data) -> list[Splice] | None:
        if len(old) == len(new):
            pairs = zip(element.children, old, new, strict=True)
            return [splice for pair in pairs for splice in self.change(*pair)]
        if (extra := _extra(*sorted((old, new), key=len))) is None:
            return None
        if len(old) > len(new):
            return self._remove(element, [element.children[index] for index in extra])
        runs = itertools.groupby(enumerate(extra), lambda pair: pair[1] - pair[0])
        return [self._insert(element, at, [new[index] for _, index in run]) for at, run in runs]

    def _replace(self, element: Element, new: Data) -> Iterator[Splice]:
        syntax, start, end, key = self.syntax, element.start, element.end, element.key
        lead, indent = f"&{element.anchor} " if element.anchor else "", syntax.indent(start)
        is_tall = new and isinstance(new, dict) and not (element.in_brackets or lead)
        if key and is_tall:
            below = syntax.line_end(end)
            yield Splice(key.end, end, ":")
            yield Splice(below, below, block(new, syntax.column(key.start) + "  "))
        elif key and (element.is_block or start == end):
            yield Splice(key.end, end, f": {lead}{flow(new, indent)}")
        else:
            space, text = " " * (start == end), lead + flow(new, indent)
            if is_tall:  # after a dash
                text = block(new, syntax.column(start) + space).lstrip()
            yield Splice(start, end, space + text)

    def _insert(self, parent: Element, index: int, entries: Data) -> Splice:
        """Put a mapping's or a list's entries before one of the parent's children."""
        syntax, before = self.syntax, parent.children[max(index - 1, 0)]
        start = syntax.entry_start(parent, before)
        column = syntax.column(start)
        if parent.is_block:
            lines = block(entries, column, parent.key.event.value if parent.key else "")
            if not index:
                return Splice(start, start, f"{lines.lstrip()}\n{column}")
            end = syntax.line_end(before.end)
            return Splice(end, end, "\n" * syntax.is_spaced(parent) + lines)
        text = flow(entries, syntax.indent(parent.start))[1:-1]
        comma = f",\n{column}" if syntax.begins_line(start) else ", "
        if not index:
            return Splice(start, start, text + comma)
        # A comment stays with the entry that it follows.
        if rest := re.compile(r" *, *#[^\r\n]*").match(syntax.text, before.end):
            return Splice(rest.end(), rest.end(), f"\n{column}{text},")
        return Splice(before.end, before.end, comma + text)

    def _remove(self, parent: Element, gone: list[Element]) -> list[Splice] | None:
        syntax, children, splices = self.syntax, parent.children, []
        kept = [index for index, child in enumerate(children) if child not in gone]
        for index, child in enumerate(children):
            if child not in gone:
                continue
            start = syntax.entry_start(parent, child)
            if parent.is_block and syntax.begins_line(start):
                above = syntax.line_end(len(syntax.text[:start].rstrip()))
                splices.append(Splice(above, syntax.line_end(child.end), ""))
            elif not kept:
                return None
            elif index > kept[-1]:
                splices.append(Splice(children[index - 1].end, child.end, ""))
            elif parent.is_block:  # it shares a line with a dash, where the next one then goes
                following = syntax.entry_start(parent, children[index + 1])
                if children[index + 1] in gone or "#" in syntax.text[start:following]:
                    splices.append(Splice(start - 1, syntax.line_end(child.end), ""))
                else:
                    splices.append(Splice(start, following, ""))
            else:
                splices.append(Splice(start, syntax.entry_start(parent, children[index + 1]), ""))
        return splices


def _extra(short: list[Data], long: list[Data]) -> list[int] | None:
    """The indices to take from one list to leave the other. Among equal items, identity decides."""
    for is_same in operator.is_, operator.eq:
        extra: list[int] = []
        for index, item in enumerate(long):
            if index - len(extra) == len(short) or not is_same(item, short[index - len(extra)]):
                extra.append(index)
        if len(extra) == len(long) - len(short):
            return extra
    return None
