"""What `--stats` reports. Frames are counted in bins, so memory stays flat in a long loop."""

import json
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median_low
from typing import Any

from marchline.errors import MarchlineError
from marchline.files import check_replaceable, read_file, whole_file, writing

MAX_BYTES = 16 * 2**20
KEYS = {"renderer", "frames", "longest_frame", "shots"}  # by which a file of statistics is known


class Stats:
    def __init__(self) -> None:
        self._rates: defaultdict[int, Counter[float]] = defaultdict(Counter)
        self._scales: defaultdict[int, Counter[float]] = defaultdict(Counter)
        self._seconds = self._longest = 0.0
        self.waited = 0.0  # seconds behind the loading bar, once it had begun to play

    def add(self, shot: int, interval: float, scale: float) -> None:
        self._rates[shot][round(1 / interval, 1)] += 1
        self._scales[shot][round(scale, 3)] += 1
        self._seconds += interval
        self._longest = max(self._longest, interval)

    def summary(self, names: Sequence[str]) -> dict[str, Any]:
        shots = [
            {
                "name": names[shot],
                "frames": rates.total(),
                "fps": median_low(rates.elements()),
                "scale": median_low(self._scales[shot].elements()),
            }
            for shot, rates in sorted(self._rates.items())
            if rates and self._scales[shot]  # Ctrl-C can cut `add` short
        ]
        return {
            "frames": sum(rates.total() for rates in self._rates.values()),
            "seconds": round(self._seconds, 3),
            "longest_frame": round(self._longest, 4),
            "waited": round(self.waited, 3),
            "shots": shots,
        }


def check_stats_file(path: Path, overwrite: bool, inputs: Iterable[Path]) -> None:
    """Only earlier statistics are replaced unasked. The file is often a timeline, by a slip."""
    with writing(path):
        if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
            raise MarchlineError(
                f"Cannot write {path}: name a file in a folder that you can write to."
            )
        if not path.is_file():
            return
        if path.suffix.lower() in (".yaml", ".yml", ".glsl") and not _is_stats(path):
            raise MarchlineError(
                f"--stats would replace {path}. Give it a file of its own, such as stats.json."
            )
        check_replaceable([path], overwrite or _is_stats(path), inputs)


def write_stats(path: Path, stats: dict[str, Any]) -> None:
    text = (json.dumps(stats, indent=2) + "\n").encode()
    with writing(path):
        is_stream = path.exists() and not path.is_file()  # such as /dev/stdout
        with path.open("wb") if is_stream else whole_file(path.resolve()) as file:
            file.write(text)


def _is_stats(path: Path) -> bool:
    try:
        data = read_file(path, MAX_BYTES)
        return not data or json.loads(data).keys() >= KEYS
    except (MarchlineError, ValueError, AttributeError, RecursionError):
        return False
