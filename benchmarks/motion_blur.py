"""Time a timeline's frames with a recording's motion blur, and compare them with converged ones.

It uses only what 0.1.0 had, so it can be run in a checkout of that too, on the same timeline.
"""

import argparse
import math
import statistics
import time
from pathlib import Path

import numpy as np

import marchline

SHUTTER = 1 / 120
SMALL, CONVERGED = (480, 270), 64


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("timeline", type=Path)
    parser.add_argument("--size", type=int, nargs=2, default=(1920, 1080))
    parser.add_argument("--samples", type=int, nargs="+", default=[16])
    parser.add_argument("--frames", type=int, default=12)
    args = parser.parse_args()
    timeline = marchline.load(args.timeline)
    moments = (np.arange(args.frames) + 0.5) / args.frames * timeline.duration
    with marchline.Renderer(timeline, SMALL, CONVERGED, True, shutter=SHUTTER) as renderer:
        truths = [renderer.frame(moment).astype(float) for moment in moments]
    for samples in args.samples:
        costs, scores = [], []
        with marchline.Renderer(timeline, SMALL, samples, shutter=SHUTTER) as renderer:
            for moment, truth in zip(moments, truths, strict=True):
                renderer.resize(SMALL)
                error = np.mean((renderer.frame(moment) - truth) ** 2)  # it also compiles
                scores.append(10 * math.log10(255**2 / max(error, 1e-3)))
                renderer.resize(tuple(args.size))
                start = time.perf_counter()
                renderer.frame(moment)
                costs.append(time.perf_counter() - start)
        cost, score = statistics.mean(costs), statistics.mean(scores)
        print(f"{samples:3} samples: {cost:.2f} s a frame, {score:.1f} dB", flush=True)


if __name__ == "__main__":
    main()
