"""What commands share with the player in an archive, which has no typer."""

import io
import logging
import os
import re
import sys
from typing import TYPE_CHECKING

from marchline.errors import MarchlineError

if TYPE_CHECKING:
    from marchline.play.demo import Demo
    from marchline.timeline import Timeline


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


def parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*0*([1-9]\d{0,5})\s*[xX\u00d7*]\s*0*([1-9]\d{0,5})\s*", text)
    if not match:
        raise MarchlineError(f'"{text}" is not a size. Write width and height, as in 1280x720.')
    return int(match[1]), int(match[2])


def time_range(demo: "Demo | Timeline", start: str | None, end: str | None) -> tuple[float, float]:
    from marchline.timeline.timing import INSTANT

    first = 0.0 if start is None else demo.seconds(start)
    last = demo.duration if end is None else demo.seconds(end, end=True)
    if min(last, demo.duration) <= first + INSTANT:
        raise MarchlineError(
            f"The range from {first:g} s to {last:g} s is empty. "
            f"The demo lasts {demo.duration:g} s."
        )
    if last > demo.duration + INSTANT:
        logging.getLogger("marchline").warning(
            "The demo ends at %g s, so this does too.", demo.duration
        )
    return first, min(last, demo.duration)
