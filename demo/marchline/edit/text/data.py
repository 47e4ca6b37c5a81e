"""A timeline as plain data: text, None, lists and mappings. No function changes its arguments."""

import json
import re
from typing import Any, TypeAlias

from marchline.timeline.document import NULLS, Node
from marchline.timeline.moment import KeyPath

Data: TypeAlias = Any
ABSENT: Data = object()  # what is found where nothing is written, and is assigned to remove a value
# The key that a lone name stands for, by the key that it is under.
SHORTHAND = {"layers": "effect", "transition": "type"}
TALL_LISTS = ("keys", "layers", "formulas", "overlays", "lights")  # with an item a line
NEEDS_NO_QUOTES = re.compile(r"-?[\w.(](?:[\w .+\-*/()%^]|(?<=\d):(?=\d))*(?<! )")


def plain(node: Node) -> Data:
    """A tree without its positions, and with every alias spelt out."""
    if isinstance(node.value, dict):
        return {key: plain(value) for key, value in node.value.items()}
    return [plain(item) for item in node.value] if isinstance(node.value, list) else node.value


def listed(data: Data) -> list[Data]:
    """A lone item is a list of one."""
    return [] if data is None or data is ABSENT else data if isinstance(data, list) else [data]


def found(data: Data, path: KeyPath, under: str = "") -> Data:
    if not path:
        return data
    key, rest = path[0], path[1:]
    if isinstance(key, int):
        items = listed(data)
        return found(items[key], rest, under) if key < len(items) else ABSENT
    entries = _entries(data, under, key)
    return found(entries[key], rest, key) if key in entries else ABSENT


def assigned(data: Data, path: KeyPath, value: Data, under: str = "") -> Data:
    """A copy with the value at the path. An index just past a list's end appends."""
    if not path:
        return value
    key, rest = path[0], path[1:]
    if isinstance(key, int):
        items = listed(data)
        item = assigned(found(items, (key,)), rest, value, under)
        new = [*items[:key], *[item] * (item is not ABSENT), *items[key + 1 :]]
        return item if len(items) == len(new) == 1 and items is not data else new
    entries = _entries(data, under, key)
    changed = entries | {key: assigned(entries.get(key), rest, value, key)}
    return {name: each for name, each in changed.items() if each is not ABSENT}


def _entries(data: Data, under: str, wanted: str) -> dict[str, Data]:
    if isinstance(data, str) and wanted == "params":  # a buffer, a backdrop or a texture
        return {"effect": data}
    if isinstance(data, str):
        return {SHORTHAND[under]: data} if under in SHORTHAND else {data: None}
    return data if isinstance(data, dict) else {}


def flow(data: Data, indent: str, is_keys: bool = False) -> str:
    """In brackets, and on one line but for keys, which have a line each."""
    if isinstance(data, dict):
        pairs = (f"{flow(k, indent)}: {flow(v, indent, k == 'keys')}" for k, v in data.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(data, list):
        gap = f"\n{indent}    " if is_keys else ""
        return "[" + gap + ("," + (gap or " ")).join(flow(item, indent) for item in data) + "]"
    if data is None:
        return "null"
    is_bare = NEEDS_NO_QUOTES.fullmatch(data) and data not in NULLS
    return data if is_bare else json.dumps(data, ensure_ascii=False)


def block(data: Data, indent: str, under: str = "") -> str:
    """A mapping's or a list's entries, each after a line break."""
    if isinstance(data, list):
        is_tall = under in ("shots", "layers")  # whose items will grow
        return "".join(
            f"\n{indent}- {block(item, indent + '  ').lstrip()}"
            if is_tall and item and isinstance(item, dict)
            else f"\n{indent}- {flow(item, indent)}"
            for item in data
        )
    text = ""
    for key, value in data.items():
        is_list = key in TALL_LISTS and isinstance(value, list)
        is_tall = value and (isinstance(value, dict) or is_list)
        rest = block(value, indent + "  ", key) if is_tall else " " + flow(value, indent)
        text += f"\n{indent}{flow(key, indent)}:{rest}"
    return text
