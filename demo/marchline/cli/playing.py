"""`play` and `tempo`."""

from pathlib import Path
from typing import Annotated

import typer

from marchline.cli.app import (
    From,
    Overwrite,
    Plugins,
    TimelineArgument,
    To,
    app,
    open_timeline,
)

WindowSize = Annotated[
    str | None, typer.Option("--window", metavar="WxH", help="Play in a window, not fullscreen.")
]
Display = Annotated[int, typer.Option(metavar="N", help="The display to use, counting from 0.")]
Loop = Annotated[bool, typer.Option("--loop", help="Start again at the end.")]
Quality = Annotated[
    str,
    typer.Option(
        metavar="LEVEL",
        help="Pin the resolution: low, medium, high, full, or a share of the width such as 0.6.",
    ),
]
Latency = Annotated[
    float, typer.Option(metavar="MS", help="Delay the picture, for speakers that are late.")
]
StatsFile = Annotated[
    Path | None, typer.Option("--stats", metavar="FILE", help="Write frame rates as JSON.")
]


@app.command()
def play(
    timeline: TimelineArgument = None,
    window: WindowSize = None,
    display: Display = 0,
    start: From = None,
    end: To = None,
    loop: Loop = False,
    quality: Quality = "auto",
    latency: Latency = 0,
    view: Annotated[
        str | None, typer.Option(metavar="NAME", help="Start in a debug view, such as depth.")
    ] = None,
    stats: StatsFile = None,
    overwrite: Overwrite = False,
    plugins: Plugins = None,
) -> None:
    """Play a demo, with its music.

    Esc quits. Space pauses, Left and Right seek, Up and Down change shot, F is fullscreen,
    S saves a screenshot and V cycles the debug views.
    """
    from marchline.cli.performing import perform
    from marchline.play.timeline_demo import TimelineDemo

    demo = TimelineDemo(open_timeline(timeline, plugins))
    perform(demo, window, display, start, end, loop, quality, latency, stats, overwrite, view)


@app.command()
def tempo(music: Annotated[Path, typer.Argument(metavar="MUSIC", help="A music file.")]) -> None:
    """Suggest a timeline's bpm and offset for a piece of music."""
    from marchline.audio import open_music
    from marchline.audio.tempo import LIKELIEST, find_tempo

    piece = open_music(music)
    grid = find_tempo(piece)
    bars = (piece.duration - grid.offset) * grid.bpm / 60 / 4
    other = grid.bpm / 2 if grid.bpm >= LIKELIEST * 0.8 else grid.bpm * 2
    print(f"bpm: {grid.bpm:.7g}\noffset: {grid.offset:g}")
    print(f"# {piece.duration:.1f} s, or {bars:.1f} bars of 4/4.")
    if grid.steady:
        print(f"# You may hear it as {other:.7g} bpm.")
    else:
        print("# This is only a guess: no steady beat stands out.")
