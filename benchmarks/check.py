"""CPU seconds of `marchline check` on long timelines: uv run python benchmarks/check.py"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from timeline import BUSY, HEAD

EFFECTS = ("sphere_field", "blobs", "twist", "menger", "primitives", "csg")
TRANSITIONS = ("crossfade", "wipe", "dissolve", "flash")
CAPTIONED = """\
  - effect: {effect}
    duration: 1 bar
    camera: {{fov: 40.{n}}}
    look: {{exposure: 1.{n}}}
    overlays: [{{title: Shot {n}}}, {{text: "Caption number {n}, for {effect}", from: 1 beat}}]
    transition: {{type: {transition}, duration: 1 beat}}
"""


def timeline(shot: str, count: int) -> str:
    return HEAD + "".join(
        shot.format(n=n, effect=EFFECTS[n % len(EFFECTS)], transition=TRANSITIONS[n % 7 % 4])
        for n in range(1, count)
    )


def cpu_seconds(path: Path) -> float:
    before = os.times()
    command = [sys.executable, "-m", "marchline", "check", str(path)]
    subprocess.run(command, capture_output=True, check=True)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "demo.yaml"
        for name, shot in {"captioned": CAPTIONED, "busy": BUSY}.items():
            path.write_text(timeline(shot, 30), "utf-8")
            cpu_seconds(path)  # fills the driver's shader cache
            for count in (3, 3000):
                path.write_text(timeline(shot, count), "utf-8")
                print(f"{count:6} {name:10} {cpu_seconds(path):5.1f} s", flush=True)


if __name__ == "__main__":
    main()
