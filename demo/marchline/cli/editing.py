"""`edit`."""

import re
from importlib import util
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from marchline.cli.app import From, Plugins, app
from marchline.cli.common import parse_size
from marchline.errors import MarchlineError

ROCKET_HOST, ROCKET_PORT = "127.0.0.1", 1338
ADDRESS = re.compile(
    r"(?:(?P<host>[\w.-]*|\[[0-9a-f:.]+\]):)?(?P<port>\d{1,5})|(?P<only>[\w.-]+)", re.I
)


class OptionalAddress(TyperCommand):
    """Typer has no option whose value can be left out, so a bare --rocket is given its default."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        def is_bare(following: str) -> bool:
            is_file = following.lower().endswith((".yaml", ".yml")) or Path(following).is_file()
            return following.startswith("-") or is_file

        pairs = zip(args, [*args[1:], "-"], strict=False)
        default = f"--rocket={ROCKET_HOST}:{ROCKET_PORT}"
        return super().parse_args(
            ctx, [default if a == "--rocket" and is_bare(b) else a for a, b in pairs]
        )


@app.command(cls=OptionalAddress)
def edit(
    timeline: Annotated[
        Path, typer.Argument(metavar="TIMELINE", help="A timeline, or a lone .glsl effect.")
    ],
    window: Annotated[
        str | None, typer.Option("--window", metavar="WxH", help="The window's size.")
    ] = None,
    start: From = None,
    rocket: Annotated[
        str | None,
        typer.Option(
            metavar="[HOST:PORT]",
            help=f"Follow a GNU Rocket editor. Alone, it means {ROCKET_HOST}:{ROCKET_PORT}.",
        ),
    ] = None,
    plugins: Plugins = None,
) -> None:
    """Edit a demo, and see each save at once.

    Sliders and a free camera write back into the YAML. H lists the keys.
    """
    size = parse_size(window) if window else None
    address = None if rocket is None else parse_address(rocket)
    if not util.find_spec("slimgui"):
        raise MarchlineError(
            'On this system, editing needs the "edit" extra, and a C++ compiler to build it. In'
            ' Marchline\'s clone, install ".[edit]" with pip install or uv tool install.'
        )
    from marchline.edit.editor import edit

    edit(timeline, plugins or (), size, start, address)


def parse_address(text: str) -> tuple[str, int]:
    """A host, a port, or both."""
    found = ADDRESS.fullmatch(text)
    if not found or not 0 < (port := int(found["port"] or ROCKET_PORT)) < 2**16:
        raise MarchlineError(
            f'"{text}" is not an address. Write it as {ROCKET_HOST}:{ROCKET_PORT}.'
        )
    return (found["host"] or found["only"] or ROCKET_HOST).strip("[]"), port
