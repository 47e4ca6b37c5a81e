"""Checks the options of `play`, or of the player in an archive, and plays."""

from pathlib import Path
from typing import Any

from marchline.cli.common import parse_size, time_range
from marchline.errors import MarchlineError, did_you_mean
from marchline.play import Options, play
from marchline.play.demo import Demo
from marchline.play.governor import LOWEST
from marchline.play.stats import check_stats_file, write_stats

QUALITIES = {"auto": None, "low": 1 / 3, "medium": 1 / 2, "high": 3 / 4, "full": 1.0}
MAX_LATENCY = 2000  # milliseconds


def perform(
    demo: Demo,
    window: str | None,
    display: int,
    start: str | None,
    end: str | None,
    loop: bool,
    quality: str,
    latency: float,
    stats: Path | None,
    overwrite: bool,
    view: str | None = None,
) -> None:
    size = parse_size(window) if window else None
    if not abs(latency) <= MAX_LATENCY:
        raise MarchlineError(f"--latency must be within {MAX_LATENCY} milliseconds of 0.")
    first, last = time_range(demo, start, end)
    options = Options(size, display, first, last, loop, _scale(quality), latency / 1000, view)
    if stats:
        check_stats_file(stats, overwrite, demo.files)

    def save(summary: dict[str, Any]) -> None:
        if stats:
            check_stats_file(stats, overwrite, demo.files)  # one may have appeared since
            write_stats(stats, summary)

    play(demo, options, on_exit=save)


def _scale(quality: str) -> float | None:
    if quality.lower() in QUALITIES:
        return QUALITIES[quality.lower()]
    try:
        if LOWEST <= (share := float(quality)) <= 1:
            return share
    except ValueError:
        pass
    raise MarchlineError(
        f'--quality is {", ".join(QUALITIES)} or a number from {LOWEST} to 1, not "{quality}".'
        + did_you_mean(quality, QUALITIES)
    )
