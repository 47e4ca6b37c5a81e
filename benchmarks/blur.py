"""Times the showcase at a recording's defaults: 1080p60, 16 samples and a 180-degree shutter.

Beside it is the same frame with no test for slow motion, and a moment for every sample.
"""

import time
from unittest import mock

import numpy as np

import marchline
from marchline.cli.app import showcase
from marchline.render import motion

FRAMES = 20


def cost(renderer: marchline.Renderer, seconds: float) -> float:
    renderer.frame(seconds)  # compiles
    began = time.perf_counter()
    renderer.frame(seconds)
    return time.perf_counter() - began


def main() -> None:
    timeline = marchline.load(showcase())
    renderer = marchline.Renderer(timeline, (1920, 1080), 16, shutter=1 / 120)
    costs = []
    for seconds in (np.arange(FRAMES) + 0.5) * timeline.duration / FRAMES:
        shared = cost(renderer, seconds)
        with mock.patch.object(motion, "is_slow", return_value=False):
            single = cost(renderer, seconds)
        costs.append((shared, single))
        print(f"at {seconds:5.1f} s  {shared:5.2f} s a frame: {single / shared:.2f}x", flush=True)
    shared, single = np.mean(costs, axis=0)
    print(f"mean {shared:.2f} s a frame: {single / shared:.2f}x on {renderer.description}")


if __name__ == "__main__":
    main()
