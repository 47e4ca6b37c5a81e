"""The list under `shots:`, laid end to end: when each shot plays, its scene and its name."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from marchline.errors import MarchlineError, quoted
from marchline.timeline.document import Node
from marchline.timeline.reader import Fields, Reader, required
from marchline.timeline.scenes import Origin, find_scene
from marchline.timeline.timing import Span

ENTRY_KEYS = ("scene", "cuts", "every", "on")
MAX_SHOTS = 50_000
SHORTEST_SHOT = 1e-4  # seconds
SAME_HIT = 0.05  # seconds: hits this near a cut, as in a chord or a flam, make no further cut


@dataclass(frozen=True, slots=True)
class Cut:
    """A shot that has its place in the demo, and is not read yet."""

    node: Node  # its entry
    own: Fields
    scene: Fields
    start: float
    end: float
    origin: Origin


def read_cuts(
    reader: Reader, entries: list[tuple[Node, Fields]], scenes: dict[str, Fields], defaults: Fields
) -> list[Cut]:
    placed: list[tuple[int, tuple[float, float], str | None, float, float]] = []
    start = 0.0
    for index, (node, own) in enumerate(entries):
        if not isinstance(node.value, dict | None):  # which has its message already
            continue
        end = start + 1000  # after a mistake: long enough for what the shot holds
        with reader.mistakes:
            end = _end(reader, required(defaults | own, "duration", "A shot", node), start)
        with reader.mistakes:
            names = _scene_names(node, own, scenes)
            edges = [start, end]
            with reader.mistakes:
                if "cuts" in own:
                    times = _cut_times(reader, node, own, start, end)
                    edges = [start, *itertools.islice(times, MAX_SHOTS), end]
            if len(placed) + len(edges) - 1 > MAX_SHOTS:
                message = f"With these cuts, the demo has more than {MAX_SHOTS:,} shots."
                raise MarchlineError(message, node.position)
            for name, (first, last) in zip(itertools.cycle(names), itertools.pairwise(edges)):
                placed.append((index, (start, end), name, first, last))
        start = end
    firsts = {name: first for _, _, name, first, _ in reversed(placed)}
    lasts = {name: last for _, _, name, _, last in placed}
    return [
        Cut(
            *(*entries[index], {} if name is None else scenes[name], first, last),
            Origin(index, name, span, span if name is None else (firsts[name], lasts[name])),
        )
        for index, span, name, first, last in placed
    ]


def _end(reader: Reader, length: Node, start: float) -> float:
    tempo = reader.score.tempo
    end = Span(start, None, tempo).time(length)
    lead_in = tempo.seconds_at(0) if tempo and not start else None
    if end < start + SHORTEST_SHOT or (end == lead_in and "b" in str(length.value)):
        raise length.mismatch("a duration above zero")
    return round(end, 12)


def _scene_names(node: Node, own: Fields, scenes: Mapping[str, Fields]) -> list[str] | list[None]:
    if "cuts" not in own:
        for key in own.keys() & ("every", "on"):
            message = f'"{key}" needs "cuts" beside it, with the scenes to cut between.'
            raise MarchlineError(message, own[key].position)
        return [find_scene(own["scene"], scenes)] if "scene" in own else [None]
    if "scene" in own:
        raise MarchlineError('A shot takes "scene" or "cuts", not both.', node.position)
    if not own["cuts"].items():
        raise own["cuts"].mismatch("a list of scenes' names")
    return [find_scene(item, scenes) for item in own["cuts"].items()]


def _cut_times(
    reader: Reader, node: Node, own: Fields, start: float, end: float
) -> Iterator[float]:
    """The cuts inside an entry."""
    if ("every" in own) == ("on" in own):
        message = '"cuts" needs either "every", with a length, or "on", with a part.'
        raise MarchlineError(message, node.position)
    if "on" in own:
        onsets = reader.score.parts.find(own["on"].text("a part's name"), own["on"].position).onsets
        while (index := onsets.searchsorted(start + SAME_HIT)) < len(onsets):
            if (start := float(onsets[index])) > end - SAME_HIT:
                break
            yield start
        return
    if not (lengths := own["every"].items()):
        raise own["every"].mismatch("a length, such as 1 beat, or a list of lengths")
    for length in itertools.cycle(lengths):
        if (start := _end(reader, length, start)) > end - SHORTEST_SHOT:
            return
        yield start


def read_names(reader: Reader, cuts: list[Cut], defaults: Fields) -> dict[str, Span]:
    """Each shot's name in turn, with what it stands for as a time.

    A shot with no name takes its scene's or its effect's. Repeats, as of an alias, are numbered.
    """
    named: dict[str, Node] = {}
    for node in dict.fromkeys(cut.own["name"] for cut in cuts if "name" in cut.own):
        with reader.mistakes:
            name = node.text("a name")
            if (first := named.setdefault(name, node)) is not node:
                message = f"The shot on line {first.position.line} is named {quoted(name)} too."
                raise MarchlineError(message, node.position)
    names: dict[str, Span] = {}
    taken, counts = set(named), Counter[str]()
    for cut in cuts:
        given = cut.own["name"].value if "name" in cut.own else None
        if isinstance(given, str) and given in named:
            del named[given]
            name, span = given, cut.origin.entry_span
        else:
            stem = given if isinstance(given, str) else cut.origin.scene or _stem(cut.own, defaults)
            name, span = stem, (cut.start, cut.end)
            while name in taken:
                counts[stem] += 1
                name = f"{stem}_{counts[stem] + 1}"
        taken.add(name)
        names[name] = Span(*span, reader.score.tempo)
    return names


def _stem(*levels: Fields) -> str:
    for fields in levels:
        node = fields.get("effect")
        if "layers" in fields and (layers := fields["layers"].items()):
            node = layers[0].get("effect") or layers[0]
        if node and isinstance(node.value, str):
            return Path(node.value.replace("\\", "/")).stem
    return "shot"
