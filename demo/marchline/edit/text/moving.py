"""Moves and copies whole values as text, so that their comments, style and aliases go with them."""

import re

from marchline.edit.text.syntax import BREAK, Element, Splice, Syntax


def reordered(syntax: Syntax, listing: Element, order: list[int]) -> str:
    """`order` has the old index of each item. The comment lines just above an item go with it."""
    ranges = [_range(syntax, listing, index) for index in range(len(order))]
    return syntax.spliced(
        Splice(*ranges[new], syntax.text[slice(*ranges[old])])
        for new, old in enumerate(order)
        if new != old
    )


def duplicated(syntax: Syntax, listing: Element, index: int) -> str:
    item = listing.children[index]
    start, end = syntax.entry_start(listing, item), _range(syntax, listing, index)[1]
    gap = "\n" * (1 + syntax.is_spaced(listing)) + syntax.column(start)
    copy = (gap if listing.is_block else ", ") + syntax.text[start:end]
    return syntax.spliced([Splice(end, end, copy)])


def moved(syntax: Syntax, element: Element, onto: Element, left: str) -> str:
    """One value in place of a scalar, with the text `left` where it was."""
    end = syntax.line_end(element.end) if element.is_block else element.end
    first, *rest = BREAK.split(syntax.text[element.start : end])
    old, new = syntax.indent(element.start), syntax.indent(onto.start)
    start = onto.start
    if element.is_block:
        old = syntax.column(syntax.entry_start(element, element.children[0]))
        new += "  " * bool(onto.key)
        if onto.key and not element.anchor:
            start, first = start - 1, f"\n{new}{first}"
    lines = (line and new + re.sub(f"^ {{0,{len(old)}}}", "", line) for line in rest)
    body = "\n".join([first, *lines])
    return syntax.spliced([Splice(start, onto.end, body), Splice(element.start, end, left)])


def _range(syntax: Syntax, listing: Element, index: int) -> tuple[int, int]:
    """An item of a block list has whole lines, with comments above it or indented below it."""
    item, text = listing.children[index], syntax.text
    if not listing.is_block:
        return item.start, item.end
    dash = syntax.entry_start(listing, item)
    depth, start = len(syntax.column(dash)), syntax.line_start(dash)
    floor = listing.children[index - 1].end if index else 0
    above = re.compile(rf" {{0,{depth}}}#")
    while (line := syntax.line_start(start - len(syntax.newline))) > floor and above.match(
        text, line
    ):
        start = line
    end = syntax.line_end(item.end)
    below = re.compile(rf"(?:(?:\r\n?|\n) {{{depth + 1},}}#[^\r\n]*)*").match(text, end)
    return start, below.end() if below else end
