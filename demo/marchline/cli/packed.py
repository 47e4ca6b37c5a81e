"""The program in an archive: `play`, with the demo built in. Its options are parsed with argparse,
since typer would bring several megabytes of libraries along."""

import argparse
import contextlib
import ctypes
import io
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path

from marchline.cli.common import prepare_console
from marchline.errors import MarchlineError
from marchline.interrupts import exit_quietly

KEYS = """Esc quits. Space pauses, Left and Right seek, Up and Down change shot, F is fullscreen
and S saves a screenshot."""


def parser() -> argparse.ArgumentParser:
    options = argparse.ArgumentParser("demo", description=KEYS, allow_abbrev=False)
    add = options.add_argument
    add("--window", metavar="WxH", help="play in a window, not fullscreen")
    add("--display", metavar="N", type=int, default=0, help="the display to use, counting from 0")
    add("--from", metavar="T", dest="start", help="12, 1:30.5, '8 bars' or a shot's name")
    add("--to", metavar="T", dest="end", help="stop before this time, or at this shot's end")
    add("--loop", action="store_true", help="start again at the end")
    add("--quality", metavar="LEVEL", default="auto", help="low, medium, high, full, or 0.1 to 1")
    add("--latency", metavar="MS", type=float, default=0, help="delay the picture")
    add("--stats", metavar="FILE", type=Path, help="write frame rates as JSON")
    add("--overwrite", action="store_true", help="let --stats replace another file")
    return options


def main(folder: Path = Path(sys.prefix, "demo")) -> None:
    with exit_quietly(), _dialog_for_console():
        prepare_console()
        options = parser().parse_args()
        from marchline.cli.performing import perform
        from marchline.play.baked_demo import BakedDemo

        try:
            perform(BakedDemo(folder), **vars(options))
        except (MarchlineError, OSError) as error:
            print(error, file=sys.stderr)
            sys.exit(1)


@contextlib.contextmanager
def _dialog_for_console() -> Iterator[None]:
    """On Windows it has no console, so what it has to say when it stops early goes in a box."""
    if sys.platform == "win32" and sys.stderr is None:
        sys.stdout = sys.stderr = said = io.StringIO()
        try:
            yield
        except BaseException as error:
            if isinstance(error, Exception):
                traceback.print_exc()
            ctypes.windll.user32.MessageBoxW(None, said.getvalue()[-3000:], "Marchline", 0)
            raise
    else:
        yield


if __name__ == "__main__":
    main()
