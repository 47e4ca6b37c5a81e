"""Which item of an edited list was which before. Where that is in doubt, there is no match."""

import difflib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from marchline.edit.text.data import Data, found

ALIKE = 0.5  # the share of their keys and values that two versions of an item have in common
MOST_COMPARED = 10_000  # pairs of items that both differ from all others


def matches(old: list[Data], new: list[Data]) -> dict[int, int]:
    """The new index for each old one."""
    before, after = dict(enumerate(old)), dict(enumerate(new))  # those not matched yet
    pairs: dict[int, int] = {}

    def take(more: Mapping[int, int]) -> None:
        pairs.update(more)
        for a, b in more.items():
            del before[a], after[b]

    for ends in (range(len(old)), range(len(new))), (range(len(old))[::-1], range(len(new))[::-1]):
        for a, b in zip(*ends, strict=False):
            if a not in before or b not in after or old[a] != new[b]:
                break
            take({a: b})
    sides = [*before], [*after]
    texts = [repr(old[a]) for a in before], [repr(new[b]) for b in after]
    blocks = difflib.SequenceMatcher(None, *texts, autojunk=False).get_matching_blocks()
    take({sides[0][a + n]: sides[1][b + n] for a, b, size in blocks for n in range(size)})
    for feature in repr, _content, _name:
        take(_unique(before, after, feature))
    take(_most_alike(before, after))
    if len(before) == len(after) == 1 and [*before] == [*after]:  # one item, rewritten in place
        (index,) = before
        if not (_name(old[index]) and _name(new[index])):
            take({index: index})
    return pairs


def _name(item: Data) -> str:
    return name if isinstance(name := found(item, ("name",)), str) else ""


def _content(item: Data) -> str:
    return repr({k: v for k, v in item.items() if k != "name"} if isinstance(item, dict) else item)


def _unique(
    before: Mapping[int, Data], after: Mapping[int, Data], feature: Callable[[Data], str]
) -> dict[int, int]:
    sharing: defaultdict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((before, after)):
        for index, item in items.items():
            sharing[feature(item)][side].append(index)
    return {a[0]: b[0] for key, (a, b) in sharing.items() if key and len(a) == len(b) == 1}


def _most_alike(before: Mapping[int, Data], after: Mapping[int, Data]) -> dict[int, int]:
    """Pairs that are more like each other than either is like any other."""
    if len(before) * len(after) > MOST_COMPARED:
        return {}
    olds, news = ({i: {*_facts(item, "")} for i, item in side.items()} for side in (before, after))
    scores = {
        (a, b): len(olds[a] & news[b]) / len(olds[a] | news[b])
        for a in olds
        for b in news
        if not (_name(before[a]) and _name(after[b]))  # two names that differ, and content too
    }
    return {
        a: b
        for (a, b), score in scores.items()
        if score >= ALIKE
        and all(scores.get((a, other), 0) < score for other in news if other != b)
        and all(scores.get((other, b), 0) < score for other in olds if other != a)
    }


def _facts(data: Data, path: str) -> Iterator[str]:
    if isinstance(data, dict):
        for key, value in data.items():
            yield from _facts(value, f"{path}/{key}")
    else:
        yield from (path, f"{path}={data}")
