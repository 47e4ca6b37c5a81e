"""`check`, `values`, `schema` and `new`."""

import json
import logging
import shlex
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from marchline.cli.app import Plugins, TimelineArgument, app, open_timeline, showcase
from marchline.errors import MarchlineError, raise_all

if TYPE_CHECKING:
    from marchline.timeline import Timeline

SCHEMA_FILE = "timeline.schema.json"
log = logging.getLogger("marchline")


@app.command()
def check(
    timeline: TimelineArgument = None,
    flashes: Annotated[
        bool, typer.Option("--flashes", help="Also render it small, to find dangerous flashing.")
    ] = False,
    plugins: Plugins = None,
) -> None:
    """Report every mistake in a timeline and its shaders."""
    from marchline.timeline import read_draft
    from marchline.timeline.loading import in_order

    draft = read_draft(timeline or showcase(), plugins or ())
    mistakes, warnings = list(draft.mistakes), list(draft.warnings)
    if draft.timeline:
        _check_by_running(draft.timeline, mistakes, warnings)
    for warning in in_order(warnings):
        log.warning("%s", warning)
    raise_all(in_order(mistakes))
    demo = draft.timeline
    assert demo
    if flashes:
        from marchline.record.flashes import find_flashes

        raise_all(find_flashes(demo, plugins or ()))
    print(
        f"{demo.path}: {_count(len(demo.shots), 'shot')}, {demo.duration:.1f} s, no mistakes"
        + ", no dangerous flashing" * flashes
        + (f", {_count(len(in_order(warnings)), 'warning')}." if warnings else ".")
    )


def _check_by_running(
    demo: "Timeline", mistakes: list[MarchlineError], warnings: list[MarchlineError]
) -> None:
    """Add what shows only when the demo runs."""
    from marchline.render import Renderer
    from marchline.timeline import checks

    is_whole = not mistakes  # otherwise stand-in values would cause false warnings
    frames: checks.Frames = {}
    mistakes += checks.failures(demo, frames)
    try:
        if is_whole:
            warnings += checks.music_length(demo)
        with Renderer(checks.forgiving(demo, frames), (16, 16)) as renderer:
            renderer.check()
            if is_whole:
                wrong, doubtful = checks.field_faults(demo, frames, renderer.distances)
                mistakes += wrong
                warnings += doubtful
    except MarchlineError as error:
        mistakes.append(error)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


@app.command()
def values(
    timeline: Annotated[Path, typer.Argument(metavar="TIMELINE", help="A timeline.")],
    at: Annotated[
        list[str],
        typer.Option(
            "--at", metavar="T", help="12, 1:30.5, '8 bars' or a shot's name. Repeatable."
        ),
    ],
    plugins: Plugins = None,
) -> None:
    """Print every value at some times, as one JSON object a line."""
    from marchline.timeline.report import describe
    from marchline.timeline.timing import INSTANT

    demo = open_timeline(timeline, plugins)
    times = [demo.seconds(text) for text in at]
    for text, seconds in zip(at, times, strict=True):
        if seconds > demo.duration + INSTANT:
            raise MarchlineError(f"--at {text} is after the demo's end, at {demo.duration:g} s.")
    for seconds in times:
        print(json.dumps(describe(demo, seconds)))


@app.command()
def schema(plugins: Plugins = None) -> None:
    """Print a JSON Schema of timelines, with the installed effects' parameters."""
    print(_schema_text(plugins))


def _schema_text(plugins: list[Path] | None) -> str:
    from marchline.plugin import discover
    from marchline.timeline.schema import json_schema

    registry = discover(plugins or ())
    for error in registry.broken:
        log.warning("%s", error)
    return json.dumps(json_schema(registry), indent=1)


@app.command()
def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder for the new demo.")],
    plugins: Plugins = None,
) -> None:
    """Start a demo: a timeline and an effect of its own, ready to play."""
    from marchline.plugin import BUNDLED

    starter = (BUNDLED / "timelines" / "starter").iterdir()
    files = {folder / path.name: path.read_bytes() for path in starter if path.is_file()}
    files[folder / SCHEMA_FILE] = _schema_text(plugins).encode()
    try:
        for path in files:
            if path.exists() or path.is_symlink():
                raise MarchlineError(f"{path} exists already. Choose another folder.")
        folder.mkdir(parents=True, exist_ok=True)
        for path, content in files.items():
            path.write_bytes(content)
    except OSError as error:
        raise MarchlineError(f"Cannot write to {folder}: {error.strerror}.") from None
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join  # cmd has no '...'
    demo = join([(folder / "demo.yaml").as_posix()])
    print(f"Made {folder / 'demo.yaml'}. Next:")
    for command in (f"play {demo}", f"edit {demo}", f"record {demo} --draft -o demo.mp4"):
        print(f"  marchline {command}")
