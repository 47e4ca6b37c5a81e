"""The application, and the arguments that its commands share."""

import io
import logging
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from marchline.errors import MarchlineError

if TYPE_CHECKING:
    from marchline.timeline import Timeline

app = typer.Typer(
    help="Play, author and record raymarched demos.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

TimelineArgument = Annotated[
    Path | None, typer.Argument(metavar="[TIMELINE]", help="A timeline. Default: the showcase.")
]
Plugins = Annotated[
    list[Path] | None,
    typer.Option("--plugins", metavar="DIR", help="A folder of plugins. Its Python is run."),
]
From = Annotated[
    str | None,
    typer.Option("--from", metavar="T", help="Start here: 12, 1:30.5, '8 bars' or a shot's name."),
]
To = Annotated[
    str | None,
    typer.Option("--to", metavar="T", help="Stop before this time, or at the end of this shot."),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace an existing file.")]


def prepare_console() -> None:
    """Notices go to stderr, and a letter that the encoding lacks is escaped."""
    log = logging.getLogger("marchline")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    # On Windows a pipe or a file would get an 8-bit code page, unlike the console.
    encoding = "utf-8" if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ else None
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"marchline {version('marchline')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def showcase() -> Path:
    from marchline.plugin import BUNDLED

    return BUNDLED / "timelines" / "showcase.yaml"


def open_timeline(path: Path | None, plugins: list[Path] | None) -> "Timeline":
    from marchline.timeline import load

    return load(path or showcase(), plugins=plugins or ())


def parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*0*([1-9]\d{0,5})\s*[xX\u00d7*]\s*0*([1-9]\d{0,5})\s*", text)
    if not match:
        raise MarchlineError(f'"{text}" is not a size. Write width and height, as in 1280x720.')
    return int(match[1]), int(match[2])


def time_range(timeline: "Timeline", start: str | None, end: str | None) -> tuple[float, float]:
    from marchline.timeline.timing import INSTANT

    first = 0.0 if start is None else timeline.seconds(start)
    last = timeline.duration if end is None else timeline.seconds(end, end=True)
    if min(last, timeline.duration) <= first + INSTANT:
        raise MarchlineError(
            f"The range from {first:g} s to {last:g} s is empty. "
            f"The demo lasts {timeline.duration:g} s."
        )
    if last > timeline.duration + INSTANT:
        logging.getLogger("marchline").warning(
            "The demo ends at %g s, so this does too.", timeline.duration
        )
    return first, min(last, timeline.duration)
