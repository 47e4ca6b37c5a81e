"""What `--stats` reports. Frames are counted in bins, so memory stays flat in a long loop."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median_low
from typing import Any


class Stats:
    def __init__(self) -> None:
        self._rates: defaultdict[int, Counter[float]] = defaultdict(Counter)
        self._scales: defaultdict[int, Counter[float]] = defaultdict(Counter)
        self._seconds = self._longest = 0.0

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
        ]
        return {
            "frames": sum(rates.total() for rates in self._rates.values()),
            "seconds": round(self._seconds, 3),
            "longest_frame": round(self._longest, 4),
            "shots": shots,
        }
