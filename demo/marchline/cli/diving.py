"""`dive`."""

import json
import logging
import math
from pathlib import Path
from typing import Annotated

import typer

from marchline.cli.app import Plugins, app, open_timeline
from marchline.cli.common import parse_size
from marchline.cli.recording import RELEASE
from marchline.errors import MarchlineError


@app.command()
def dive(
    path: Annotated[
        Path | None,
        typer.Argument(metavar="[TIMELINE]", help="Branch from the dive that this shows at --at."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Each gives another dive.")] = 0,
    depth: Annotated[
        float, typer.Option(metavar="D", min=0, max=30, help="How deep it must be good.")
    ] = 24,
    towards: Annotated[
        str | None,
        typer.Option(metavar="X,Y,Z", help="The side of the bulb. Default: by the seed."),
    ] = None,
    at: Annotated[
        str | None, typer.Option(metavar="T", help="12, 1:30.5, '8 bars' or a shot's name.")
    ] = None,
    pixel: Annotated[
        str | None,
        typer.Option(metavar="X,Y", help="Where to go in, from the top left. Default: the middle."),
    ] = None,
    size: Annotated[
        str, typer.Option(metavar="WxH", help="Of the picture that --pixel is in.")
    ] = RELEASE.size,
    plugins: Plugins = None,
) -> None:
    """Find a new dive for mandelbulb_zoom, and print it as a shot's params."""
    import numpy as np

    from marchline.dive import search
    from marchline.record.progress import progress_by_share

    if math.isnan(depth):
        raise MarchlineError("--depth must be from 0 to 30.")
    if path or at or pixel:
        from marchline.dive.pointing import leads_at

        if towards or not (path and at):
            raise MarchlineError(
                "To point into a shot, give a timeline and --at, and no --towards."
            )
        timeline, (width, height) = open_timeline(path, plugins), parse_size(size)
        place = _numbers("--pixel", pixel, "X,Y") if pixel else (width / 2, height / 2)
        if not (0 <= place[0] <= width and 0 <= place[1] <= height):
            raise MarchlineError(f"--pixel {pixel} is outside a picture of {width}x{height}.")
        leads, start = leads_at(timeline, timeline.seconds(at), place, (width, height))
        if depth <= start:
            raise MarchlineError(f"The shot is at depth {start:g} already. Give a greater --depth.")
    elif towards:
        x, y, z = _numbers("--towards", towards, "X,Y,Z")
        if math.hypot(x, z) <= 0.2 * abs(y):
            raise MarchlineError("The bulb is smeared round its y axis. Go in further from it.")
        leads, start = search.leads_towards(np.array([x, y, z])), 0.0
    else:
        leads, start = search.leads_anywhere(seed), 0.0

    with progress_by_share(span := max(depth - start, 1), "powers of ten") as report:
        best = search.search(leads, start, depth, seed, lambda at: report((at - start) / span))
    if best is None:
        raise MarchlineError("Every way in gave out. Try another seed, or another place.")
    if best.faults > 10 + (depth - start) / 2:
        logging.getLogger("marchline").warning(
            "Expect ribbons or shade. Try another seed or place."
        )
    print(f"params: {json.dumps({**best.params(), 'deepest': depth})}  # faults: {best.faults:.1f}")


def _numbers(option: str, text: str, form: str) -> tuple[float, ...]:
    try:
        numbers = tuple(map(float, text.strip("[]() ").replace(",", " ").split()))
    except ValueError:
        numbers = ()
    if len(numbers) != form.count(",") + 1 or not all(abs(number) < 1e9 for number in numbers):
        raise MarchlineError(f'Write {option} as the numbers {form}, not "{text}".')
    return numbers
