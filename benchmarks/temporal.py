"""Temporal anti-aliasing against plain upscaling that is given the same time.

Each effect runs at 24 frames/s with its own moving camera, and is compared with 8 samples a pixel
at the window's size. `picture` is the PSNR of a frame; `steadiness` is the PSNR of its change from
the frame before, which falls with shimmer.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from speed import psnr

import marchline
from marchline.render import Projector
from marchline.render.context import headless_context

SIZE = (960, 540)
TIMES = [4 + step / 24 for step in range(-11, 1)]
EFFECTS = [
    "sphere_field",
    "blobs",
    "menger",
    "kaleidoscope",
    "mandelbox",
    "mandelbulb",
    "mandelbulb_zoom",
]


def compare(timeline: marchline.Timeline, scale: float) -> str:
    with marchline.Renderer(timeline, SIZE, 8) as renderer:
        truth = np.array([renderer.frame(seconds) for seconds in TIMES[-2:]], float)
    gl = headless_context()
    projector, target = Projector(gl, SIZE), gl.simple_framebuffer(SIZE)

    def run(scale: float, temporal: bool) -> tuple[float, NDArray[np.float64]]:
        costs, pictures = [], []
        for seconds in TIMES:
            start = time.perf_counter()
            projector.draw(timeline.at(seconds), target, scale=scale, temporal=temporal)
            gl.finish()
            costs.append(time.perf_counter() - start)
            pictures.append(np.frombuffer(target.read(), np.uint8).reshape(*SIZE[::-1], 3)[::-1])
        return statistics.median(costs), np.array(pictures[-2:], float)

    def score(pictures: NDArray[np.float64]) -> str:
        change, true_change = np.diff(pictures, axis=0), np.diff(truth, axis=0)
        return (
            f"picture {psnr(pictures[1], truth[1]):.1f} steadiness {psnr(change, true_change):.1f}"
        )

    budget, temporal = run(scale, True)
    for _ in range(2):
        scale = min(scale * (budget / run(scale, False)[0]) ** 0.6, 1.0)
    cost, plain = run(scale, False)
    gl.release()
    return (
        f"temporal {budget * 1e3:4.1f} ms {score(temporal)} | "
        f"plain at {scale:.2f} {cost * 1e3:4.1f} ms {score(plain)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("effects", nargs="*", default=EFFECTS)
    parser.add_argument("--scale", type=float, default=0.4)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for effect in args.effects:
            path = Path(folder, "shot.yaml")
            path.write_text(f"shots: [{{effect: {effect}, duration: 16}}]")
            print(f"{effect:16}{compare(marchline.load(path), args.scale)}", flush=True)


if __name__ == "__main__":
    main()
