"""`explore`."""

import logging
import math
from pathlib import Path
from typing import Annotated

import typer

from marchline.cli.app import Overwrite, Plugins, TimelineArgument, app, open_timeline
from marchline.cli.common import parse_size
from marchline.cli.recording import Gpu, Png, Samples
from marchline.errors import MarchlineError


@app.command()
def explore(
    path: TimelineArgument = None,
    at: Annotated[
        str | None,
        typer.Option(
            "--at", "--shot", metavar="T", help="A shot's name, or a time. Default: the first shot."
        ),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Each gives other variations.")] = 0,
    pick: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Print this variation's YAML, and draw nothing."),
    ] = None,
    strength: Annotated[
        float, typer.Option(metavar="X", min=0, max=1, help="The most change, in whole ranges.")
    ] = 0.25,
    keep_formulas: Annotated[
        bool, typer.Option("--keep-formulas", help="Add no formulas to a hybrid.")
    ] = False,
    count: Annotated[int, typer.Option(metavar="N", min=2, max=400, help="Pictures.")] = 16,
    output: Png = Path("explore.png"),
    size: Annotated[str, typer.Option(metavar="WxH", help="Of each picture.")] = "400x225",
    samples: Samples = 4,
    gpu: Gpu = None,
    overwrite: Overwrite = False,
    plugins: Plugins = None,
) -> None:
    """Write a contact sheet of variations of a shot, or print the YAML of one."""
    from marchline.explore.variations import Variations

    if math.isnan(strength):
        raise MarchlineError("--strength must be from 0 to 1.")
    timeline = open_timeline(path, plugins)
    first, last = (timeline.seconds(at or timeline.shots[0].name, end) for end in (False, True))
    if first > timeline.duration:
        raise MarchlineError(f'"{at}" is past the end. The demo lasts {timeline.duration:g} s.')
    seconds = (first + last) / 2  # the middle of a named shot
    shot = timeline.shot_at(seconds)
    variations = Variations(timeline, plugins or (), shot, seed, strength, keep_formulas)
    if pick is not None:
        print(variations.yaml(pick))
        return

    from marchline.explore.sheet import cells
    from marchline.record import pictures

    with pictures.open_renderer(timeline, parse_size(size), samples, None, gpu) as renderer:
        drawn, columns = cells(renderer, variations, seconds, count), math.ceil(math.sqrt(count))
        pictures.write_png(
            output, lambda: pictures.grid(drawn, count, renderer.size, columns), timeline, overwrite
        )
    logging.getLogger("marchline").info("For the YAML of one, run this again with --pick N.")
