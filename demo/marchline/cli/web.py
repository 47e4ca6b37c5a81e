"""`web`."""

from pathlib import Path
from typing import Annotated

import typer

from marchline.cli.app import Outside, Plugins, TimelineArgument, app, showcase
from marchline.cli.common import parse_size


@app.command()
def web(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A new folder.")],
    timeline: TimelineArgument = None,
    poster: Annotated[
        str | None, typer.Option(metavar="T", help="The moment for the poster and link previews.")
    ] = None,
    url: Annotated[
        str | None,
        typer.Option("--url", metavar="URL", help="Where it will be hosted, for link previews."),
    ] = None,
    size: Annotated[
        str, typer.Option(metavar="WxH", help="The picture's shape, and the size to set text for.")
    ] = "1920x1080",
    outside: Outside = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace an earlier export.")
    ] = False,
    plugins: Plugins = None,
) -> None:
    """Make a folder that plays the demo in a web browser."""
    from marchline.web.site import export

    export(
        timeline or showcase(),
        output,
        plugins or (),
        size=parse_size(size),
        poster=poster,
        url=url,
        outside=outside or (),
        overwrite=overwrite,
    )
