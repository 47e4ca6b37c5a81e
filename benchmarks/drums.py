"""How well drums are found in a mix: `python benchmarks/drums.py FOLDER...`.

A folder holds recordings, each beside a .txt of the same name with a line for each hit: seconds,
then kick, snare or hat (or KD, SD and HH, as in MDB Drums). Other labels are ignored.
"""

import sys
import time
from pathlib import Path

import numpy as np

from marchline.audio import open_music
from marchline.audio.drums import DRUMS, detect_drums

TOLERANCE = 0.05  # seconds
LABELS = dict(zip(("KD", "SD", "HH"), DRUMS, strict=True))


Result = dict[str, tuple[list[float], int, int]]  # by drum: errors, hits found, hits annotated


def annotations(file: Path) -> dict[str, list[float]]:
    rows = [line.split() for line in file.read_text().splitlines() if line.strip()]
    return {
        drum: sorted(float(seconds) for seconds, label in rows if LABELS.get(label, label) == drum)
        for drum in DRUMS
    }


def errors(found: list[float], true: list[float]) -> list[float]:
    """The time error of each pair, where no hit is in two pairs. Both lists are in order."""
    result, i, j = [], 0, 0
    while i < len(found) and j < len(true):
        error = found[i] - true[j]
        if abs(error) <= TOLERANCE:
            result.append(error)
        i, j = i + (error <= TOLERANCE), j + (error >= -TOLERANCE)
    return result


def report(name: str, results: list[Result]) -> None:
    cells = []
    for drum in DRUMS:
        paired = [abs(error) for result in results for error in result[drum][0]]
        found = sum(result[drum][1] for result in results)
        true = sum(result[drum][2] for result in results)
        measure = 2 * len(paired) / max(found + true, 1)
        error = 1000 * np.median(paired) if len(paired) else np.nan
        cells.append(f"{drum} {measure:.2f} {found:4}/{true:<4} {error:4.1f} ms")
    print(f"{name[:16]:16}", *cells, sep=" | ")


def main(folders: list[str]) -> None:
    print("For each drum: F-measure, hits found/annotated, median error of the correct hits")
    spent = heard = 0.0
    for folder in map(Path, folders):
        results: list[Result] = []
        for file in sorted(folder.iterdir()):
            if file.suffix == ".txt" or not file.with_suffix(".txt").exists():
                continue
            music, true = open_music(file), annotations(file.with_suffix(".txt"))
            heard += music.duration
            start = time.process_time()
            hits = detect_drums(music.samples, music.duration)
            spent += time.process_time() - start
            found = {drum: hits[drum][:, 0].tolist() for drum in DRUMS}
            results.append(
                {d: (errors(found[d], true[d]), len(found[d]), len(true[d])) for d in DRUMS}
            )
            report(file.stem, results[-1:])
        if not results:
            sys.exit(f"{folder} has no recording with a .txt beside it.")
        report(f"ALL {folder.name}", results)
    print(f"{240 * spent / heard:.1f} s of CPU for four minutes of music")


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    main(sys.argv[1:])
