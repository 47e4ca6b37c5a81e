"""The application, and the arguments that its commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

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
Outside = Annotated[
    list[Path] | None,
    typer.Option(
        "--allow-outside",
        metavar="PATH",
        help="A file or folder outside the demo's own, from which files may be used.",
    ),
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
