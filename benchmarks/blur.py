"""Times the showcase at a recording's defaults: 1080p60, 16 samples and a 180-degree shutter.

Beside it are 17 samples, which never share a moment, with their time scaled to 16.
"""

import time
from pathlib import Path

import numpy as np

import marchline

SHOWCASE = Path(__file__).parent.parent / "timelines/showcase.yaml"
FRAMES = 20


def cost(renderer: marchline.Renderer, seconds: float) -> float:
    renderer.frame(seconds)  # compiles
    began = time.perf_counter()
    renderer.frame(seconds)
    return (time.perf_counter() - began) * 16 / renderer.samples


def main() -> None:
    timeline = marchline.load(SHOWCASE)
    pair = [marchline.Renderer(timeline, (1920, 1080), n, shutter=1 / 120) for n in (16, 17)]
    costs = []
    for seconds in (np.arange(FRAMES) + 0.5) * timeline.duration / FRAMES:
        shared, single = (cost(renderer, seconds) for renderer in pair)
        costs.append((shared, single))
        print(f"at {seconds:5.1f} s  {shared:5.2f} s a frame: {single / shared:.2f}x", flush=True)
    shared, single = np.mean(costs, axis=0)
    print(f"mean {shared:.2f} s a frame: {single / shared:.2f}x on {pair[0].description}")


if __name__ == "__main__":
    main()
