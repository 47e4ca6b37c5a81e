"""`pack`."""

import sys
from importlib import util
from pathlib import Path
from typing import Annotated

import typer

from marchline.cli.app import Outside, Overwrite, Plugins, app
from marchline.errors import MarchlineError

THIS_SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")


@app.command()
def pack(
    timeline: Annotated[Path, typer.Argument(metavar="TIMELINE", help="A timeline.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.zip", help="The archive.")
    ],
    system: Annotated[
        str, typer.Option("--for", metavar="SYSTEM", help="windows, linux or macos.")
    ] = THIS_SYSTEM,
    screenshot: Annotated[
        str | None, typer.Option(metavar="T", help="The moment to show in screenshot.png.")
    ] = None,
    readme: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own text for the top of readme.txt.")
    ] = None,
    outside: Outside = None,
    overwrite: Overwrite = False,
    plugins: Plugins = None,
) -> None:
    """Make an archive that plays the demo with nothing installed."""
    if not all(map(util.find_spec, ("conda_package_streaming", "distlib", "pip"))):
        raise MarchlineError(
            'Packing needs the "pack" extra. In Marchline\'s clone, install ".[pack]"'
            " with pip install or uv tool install."
        )
    from marchline.pack.archive import pack

    pack(
        timeline,
        output,
        system,
        plugins or (),
        screenshot=screenshot,
        readme=readme,
        outside=outside or (),
        overwrite=overwrite,
    )
