"""The program in a packed demo's archive: `play`, with the timeline built in."""

import sys
import traceback
from pathlib import Path
from typing import Annotated

import typer

from marchline.cli.app import From, Overwrite, To, prepare_console
from marchline.cli.playing import Display, Latency, Loop, Quality, StatsFile, WindowSize
from marchline.errors import MarchlineError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.command()
def play(
    window: WindowSize = None,
    display: Display = 0,
    start: From = None,
    end: To = None,
    loop: Loop = False,
    quality: Quality = "auto",
    latency: Latency = 0,
    stats: StatsFile = None,
    overwrite: Overwrite = False,
    self_test: Annotated[bool, typer.Option("--self-test", hidden=True)] = False,
) -> None:
    """Play the demo. Esc quits."""
    from marchline.cli.performing import perform
    from marchline.pack.bundle import exercise, open_bundle
    from marchline.play.timeline_demo import TimelineDemo

    root = Path(sys.executable).resolve().parent
    if self_test:
        try:
            exercise(open_bundle(root))
        except Exception:  # on Windows it would open a dialog, and `pack` would wait for that
            sys.exit(traceback.format_exc())
    else:
        demo = TimelineDemo(open_bundle(root))
        perform(demo, window, display, start, end, loop, quality, latency, stats, overwrite)


def main() -> None:
    import pygame

    prepare_console()
    try:
        app()
    except MarchlineError as error:
        if sys.stderr is None:  # Windows gives it no console
            pygame.display.message_box("Marchline", str(error), "error")
        sys.exit(str(error))
