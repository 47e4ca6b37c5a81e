"""Times loading and evaluating timelines: uv run python benchmarks/timeline.py"""

import functools
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import marchline
from marchline.plugin import BUNDLED

HEAD = f"""\
music: {BUNDLED / "timelines" / "soundtrack.ogg"}
bpm: 120
variables: {{kick: "pulse(1, 5)", accent: "#ff8800"}}
defaults: {{post: [bloom, vignette]}}
shots:
  - {{effect: blobs, duration: 1 bar}}
"""
# Each shot's numbers differ, so that nothing is read once and reused.
PLAIN = """\
  - name: shot {n}
    effect: sphere_field
    duration: 2 bars
    params:
      radius: 0.5{n} + 0.2 * bass
      spacing: {{keys: [{{at: 0, value: 3.{n}, ease: smooth}}, {{at: 1 bar, value: 4}}]}}
    camera: {{position: [0, 1.{n}, -5], target: [0, 0, 0], fov: 60}}
"""
BUSY = """\
  - duration: 2 bars
    layers:
      - effect: sphere_field
        params:
          radius: 0.5{n} + 0.2 * bass
          spacing: {{keys: [{{at: 0, value: 3, ease: smooth}}, {{at: 100%, value: 4.{n}}}]}}
          lamp_color: accent * (1.{n} + kick)
      - effect: blobs
        params: {{melt: 0.5{n} + 0.2 * sin(t)}}
        position: [sin(t), 0.{n} * noise(t), 0]
        rotation: [0, 20.{n} * t, 0]
        material: {{color: {{keys: [{{at: 0, value: teal}}, {{at: 100%, value: gold}}]}}}}
    camera:
      path: [[0, 1, -5], [3, 2.{n}, -3], [5, 1, 0], [3, 0, 4]]
      fov: {{keys: [{{at: 0, value: 60, ease: [0.4, 0, 0.2, 1]}}, {{at: 100%, value: 40}}]}}
      shake: {{amount: 0.{n} * level}}
    look:
      sun: {{intensity: 1.{n} + kick}}
      fog: {{density: "mix(0.0{n}, 0.1, smoothstep(0, 1, progress))"}}
    overlays: {{title: Shot {n}, from: 1 beat, size: 0.1 + 0.02 * kick}}
    transition: {{type: crossfade, duration: 1 bar}}
"""


def best(action: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def frame_cost(timeline: marchline.Timeline, start: float) -> float:
    """Of a frame in the second from `start`."""
    return best(lambda: [timeline.at(start + n / 200) for n in range(200)], 5) / 200


def main() -> None:
    print(f"{'shots':>12} {'load':>9} {'frame':>9} {'in a transition':>16}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "demo.yaml"
        for name, shot in {"plain": PLAIN, "busy": BUSY}.items():
            for count in (10, 1000, 10_000):
                path.write_text(HEAD + "".join(shot.format(n=n) for n in range(1, count)))
                start = time.perf_counter()
                timeline = marchline.load(path)
                seconds = time.perf_counter() - start
                if count < 10_000:
                    seconds = min(seconds, best(functools.partial(marchline.load, path), 2))
                middle = timeline.shots[count // 2].start
                alone, mixed = (1000 * frame_cost(timeline, middle + t) for t in (2.5, 0.5))
                transition = f"{mixed:13.3f} ms" if shot is BUSY else ""
                print(f"{count:6} {name:5} {seconds:7.3f} s {alone:6.3f} ms {transition}")
                del timeline
    command = [sys.executable, "-m", "marchline", "--help"]
    seconds = best(lambda: subprocess.run(command, capture_output=True, check=True), 5)
    print(f"marchline --help: {seconds:.3f} s")


if __name__ == "__main__":
    main()
