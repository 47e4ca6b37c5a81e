"""Time mandelbulb_zoom at each depth. A frame at depth 20 should cost at most twice one at 3."""

import argparse
import json
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

from speed import median_costs

import marchline
from marchline.testing import single_shot

DEPTHS = (0, 3, 8, 14, 20, 22, 29)
DIVES = len(json.loads((Path(__file__).parents[1] / "effects/mandelbulb_zoom.json").read_bytes()))


def draw_near(renderer: marchline.Renderer, depth: float) -> Callable[[float], object]:
    return lambda seconds: renderer.frame(depth + seconds / 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, nargs=2, default=(320, 180), metavar=("W", "H"))
    size = parser.parse_args().size
    print("Milliseconds a frame, by depth")
    print("dive", *(f"{depth:6}" for depth in DEPTHS), " 20 / 3  Timeline.at")
    for number in range(DIVES):
        timeline = single_shot("mandelbulb_zoom", params={"depth": "t", "dive": number})
        with marchline.Renderer(timeline, size) as renderer:
            costs = median_costs(*(draw_near(renderer, depth) for depth in DEPTHS))
        ratio = costs[DEPTHS.index(20)] / costs[DEPTHS.index(3)]
        lookup = timeit.timeit(partial(timeline.at, 20), number=200) / 200
        row = (f"{1e3 * cost:6.1f}" for cost in costs)
        print(f"{number:4}", *row, f"{ratio:7.2f} {1e3 * lookup:12.2f}")


if __name__ == "__main__":
    main()
