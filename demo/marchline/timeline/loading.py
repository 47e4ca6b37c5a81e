"""A timeline file, read from top to bottom."""

import contextlib
import gc
import itertools
import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from marchline.audio import open_music
from marchline.errors import MarchlineError, Position, raise_all
from marchline.inputs import Inputs, collecting, current
from marchline.plugin import discover
from marchline.plugin.folder import plugin_files
from marchline.timeline.cuts import MAX_SHOTS, read_cuts, read_names
from marchline.timeline.document import Node, parse, read_yaml
from marchline.timeline.model import Timeline
from marchline.timeline.moment import Score
from marchline.timeline.overlays import read_captions, read_fade
from marchline.timeline.parts import read_parts
from marchline.timeline.passes.export import is_export
from marchline.timeline.reader import Reader, TooManyMistakes, required
from marchline.timeline.rocket import Track
from marchline.timeline.scenes import read_scenes
from marchline.timeline.score import TEMPO_KEYS, read_rocket, read_variables
from marchline.timeline.shaders import SUFFIXES
from marchline.timeline.shot import Shot
from marchline.timeline.shot_reading import HOMES, SCENE_KEYS, SHOT_KEYS, read_shots
from marchline.timeline.timing import Span, locate

TOP_KEYS = (
    *(
        "title",
        "music",
        "midi",
        "stems",
        *TEMPO_KEYS,
        "rocket",
        "variables",
        "anchors",
        "defaults",
        "fade",
    ),
    *("overlays", "scenes", "shots"),
)
LONE_SHADER_SECONDS = 60
log = logging.getLogger("marchline")


@dataclass(frozen=True)
class Draft:
    """As much of a timeline as could be read."""

    timeline: Timeline | None  # with defaults in place of mistakes, and without unreadable shots
    mistakes: list[MarchlineError]
    warnings: list[MarchlineError]
    files: tuple[Path, ...]  # that were read or looked for: a change to one might mend it
    root: Node | None = None  # the parsed text


def load(path: Path | str, plugins: Iterable[Path | str] = ()) -> Timeline:
    """Read a timeline, or a lone .glsl effect as one shot. Raises all its mistakes as one error."""
    draft = read_draft(path, plugins)
    for warning in draft.warnings:
        log.warning("%s", warning)
    raise_all(draft.mistakes)
    assert draft.timeline
    return draft.timeline


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Loading makes many objects and no cycles. Searching them would add a third to its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # this makes them old, which spares two more searches
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()


@_collector_paused()
def read_draft(
    path: Path | str,
    plugins: Iterable[Path | str] = (),
    *,
    text: str | None = None,
    root: Node | None = None,
    tracks: Mapping[str, Track] | None = None,
) -> Draft:
    """`text` stands in for the file's contents, `root` for their tree, and `tracks` for those of
    its Rocket project."""
    path = Path(path)
    folders = [plugins] if isinstance(plugins, str | Path) else list(plugins)
    reader = Reader(discover(folders))
    for broken in reader.registry.broken:
        reader.warn(broken.message, broken.position)
    inputs = Inputs()
    # A plugin that no shot uses is no input, but a change to it might make it one.
    inputs.sought.update([path], *(plugin_files(Path(folder)) for folder in folders))
    if text is not None:
        inputs.add(path).data = text.encode(errors="replace")
    timeline = None
    try:
        with collecting(inputs), reader.mistakes:
            if text is None and (path.suffix.lower() in SUFFIXES or is_export(path)):
                root = _lone_shader(path)
            elif not root:
                root = parse(read_yaml(path) if text is None else text, path, reader.mistakes)
            timeline = _read_timeline(reader, root, path, tracks)
    except TooManyMistakes:
        reader.mistakes.append(MarchlineError("There are more mistakes; mend these first."))
    files = dict.fromkeys([*inputs.paths, *sorted(file.resolve() for file in inputs.sought)])
    return Draft(timeline, in_order(reader.mistakes), in_order(reader.warnings), (*files,), root)


def in_order(errors: Iterable[MarchlineError]) -> list[MarchlineError]:
    """By file and line, without the repeats that defaults and aliases cause."""

    def place(error: MarchlineError) -> tuple[bool, Path, int, int]:
        at = error.position or Position(Path())
        return error.position is None, at.file, at.line or 0, at.column or 0

    return sorted({str(m): m for error in errors for m in error.mistakes}.values(), key=place)


def _lone_shader(path: Path) -> Node:
    def mapping(**values: "str | list[Node]") -> Node:
        nodes = {key: Node(value, Position(path)) for key, value in values.items()}
        return Node(nodes, Position(path), dict.fromkeys(values, Position(path)))

    return mapping(bpm="120", shots=[mapping(effect=path.name, duration=str(LONE_SHADER_SECONDS))])


def _read_timeline(
    reader: Reader, root: Node, path: Path, tracks: Mapping[str, Track] | None
) -> Timeline | None:
    if not isinstance(root.value, dict):
        raise root.mismatch('a timeline, with a list under "shots:"')
    fields = reader.fields(root, TOP_KEYS, "a timeline")
    title, music = path.stem, None
    with reader.mistakes:
        title = node.text("a title") if (node := fields.get("title")) and node.value else title
    with reader.mistakes:
        if (node := fields.get("music")) and node.value is not None:
            music = open_music(reader.path(node), node.position)
    parts, tempo = read_parts(reader, fields, music)
    rocket = read_rocket(reader, fields["rocket"], tracks) if "rocket" in fields else None
    reader.score = Score(tempo, None, rocket, parts=parts)

    listing = required(fields, "shots", "A timeline", root)
    if not isinstance(listing.value, list) or not listing.value:
        raise listing.mismatch('a list of shots, each starting with "- "')
    if len(listing.value) > MAX_SHOTS:
        raise listing.mismatch(f"{MAX_SHOTS:,} shots at most")
    defaults = reader.fields(
        fields.get("defaults"), ("duration", *SCENE_KEYS), "defaults", homes=HOMES
    )
    scenes = read_scenes(reader, fields.get("scenes"), SCENE_KEYS, HOMES)
    entries = [
        (node, reader.fields(node, SHOT_KEYS, "a shot", homes=HOMES)) for node in listing.value
    ]
    cuts = read_cuts(reader, entries, scenes, defaults)
    names = read_names(reader, cuts, defaults)
    whole = Span(0.0, cuts[-1].end if cuts else 1.0, tempo)
    with reader.mistakes:
        read_variables(reader, fields.get("variables"), whole)
    shots = read_shots(reader, dict(zip(names, cuts, strict=True)), defaults, "music" in fields)
    _check_morphs(reader, shots)

    def time_of(node: Node, is_end: bool) -> float:
        return locate(node.text("a time or a shot's name"), node.position, is_end, whole, names)

    captions = read_captions(reader, fields.get("overlays"), whole, time_of)
    lit = 0.0, whole.end or 0.0
    with reader.mistakes:
        lit = read_fade(reader, fields["fade"], whole) if "fade" in fields else lit
    if not shots:
        if not reader.mistakes:
            raise listing.mismatch("shots that each have an effect and a duration")
        return None
    score = replace(reader.score, music=music)
    return Timeline(path, title, score, tuple(shots), captions, lit, current(), names)


def _check_morphs(reader: Reader, shots: list[Shot]) -> None:
    for before, shot in itertools.pairwise(shots):
        if shot.morphs_in and (before.is_shadertoy or shot.is_shadertoy):
            reader.mistakes.add(
                "A morph mixes two shapes, and a Shadertoy shot has none. Use another transition.",
                shot.position,
            )
