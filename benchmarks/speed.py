"""Time Marchline beside a hand-written one-pass shader, and compare their pictures.

speed     the baseline's time over Marchline's, for a moving camera, read back to the CPU
geometry  the share of pixels whose depth is within 3% of the baseline's
loss      PSNR given up against reference mode at the same number of samples

The engine has been tuned on scenes/, and never on scenes/unseen/. Keep it so.
"""

import argparse
import math
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from baseline import Baseline
from numpy.typing import NDArray

import marchline

SCENES = sorted(Path(__file__).parent.glob("scenes/*.yaml"))
SMALL = (480, 270)
CONVERGED = 32


def median_costs(*draws: Callable[[float], object]) -> list[float]:
    """Seconds a frame for each way of drawing. They take turns, so drift hits all alike."""
    costs: list[list[float]] = [[] for _ in draws]
    for step in range(6):
        for draw, own in zip(draws, costs, strict=True):
            start = time.perf_counter()
            draw(0.3 * step)
            own.append(time.perf_counter() - start)
    return [statistics.median(own[1:]) for own in costs]  # the first frame compiles


def psnr(picture: NDArray[Any], truth: NDArray[Any]) -> float:
    error = np.mean((picture.astype(float) - truth) ** 2)
    return 10 * math.log10(255**2 / max(float(error), 1e-3))


def quality(
    theirs: marchline.Timeline, timeline: marchline.Timeline, samples: int
) -> tuple[float, float]:
    """Geometry and loss."""

    def picture(count: int, reference: bool) -> NDArray[np.uint8]:
        with marchline.Renderer(timeline, SMALL, count, reference) as renderer:
            return renderer.frame(1.0)

    baseline = Baseline(theirs, SMALL)
    with marchline.Renderer(timeline, SMALL) as renderer:
        geometry = np.isclose(renderer.depth(1.0), baseline.depth(1.0), rtol=0.03).mean()
    baseline.release()
    truth = picture(CONVERGED, True)
    loss = psnr(picture(samples, True), truth) - psnr(picture(samples, False), truth)
    return float(geometry), loss


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("scenes", nargs="*", type=Path, default=SCENES)
    parser.add_argument("--size", type=int, nargs=2, default=(1280, 720))
    parser.add_argument("--samples", type=int, default=1)
    parser.add_argument("--ours", type=Path, help="what Marchline draws in place of the scene")
    args = parser.parse_args()
    speeds = []
    for scene in args.scenes:
        plain, timeline = marchline.load(scene), marchline.load(args.ours or scene)
        size = tuple(args.size)
        baseline = Baseline(plain, size, args.samples)
        with marchline.Renderer(timeline, size, args.samples) as renderer:
            theirs, ours = median_costs(baseline.frame, renderer.frame)
        baseline.release()
        geometry, loss = quality(plain, timeline, args.samples)
        speeds.append(theirs / ours)
        print(
            f"{scene.stem:12} baseline {theirs * 1e3:7.1f} ms  marchline {ours * 1e3:6.1f} ms  "
            f"speed {speeds[-1]:5.2f}x  geometry {geometry:6.1%}  loss {loss:5.2f} dB",
            flush=True,
        )
    print(f"geometric mean {statistics.geometric_mean(speeds):.2f}x on {renderer.description}")


if __name__ == "__main__":
    main()
