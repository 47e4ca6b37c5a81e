"""CPU time for a frame of a hybrid, over that of the same fractal written by hand."""

import contextlib
import time
from pathlib import Path
from typing import Any

import numpy as np

from marchline import Renderer
from marchline.testing import single_shot

SIZE, ROUNDS = (640, 360), 7
ROTATE = {"rotate": {"angles": [0, 8, 0]}}
# By the name of the hand-written file: the iterations, the formulas and the camera's position.
CASES: dict[str, tuple[int, list[Any], list[float]]] = {
    "box": (10, ["box_fold", "sphere_fold", "scale_add"], [3, 3, 5]),
    "kifs": (5, ["menger_fold", ROTATE, {"scale": {"factor": 3}}], [1.5, 1.5, 2.5]),
    "bulb": (8, ["bulb"], [1, 1, 2]),
    "packing": (7, ["tile", "inversion"], [1, 0.45, 1]),
}


def cost(renderer: Renderer) -> float:
    start = time.process_time()
    renderer.frame(0)
    return time.process_time() - start


def main() -> None:
    for name, (iterations, formulas, position) in CASES.items():
        shot: dict[str, Any] = {
            "camera": {"position": position, "target": [0, 0, 0], "fov": 50},
            "look": {
                "far": 12,
                "sun": {"direction": [-0.6, 0.65, 0.45]},
                "shadows": {"reach": 2},
                "fog": {"density": 0},
            },
        }
        timelines = (
            single_shot("hybrid", params={"iterations": iterations, "formulas": formulas}, **shot),
            single_shot(Path(__file__).parent / "by_hand" / f"{name}.glsl", **shot),
        )
        with contextlib.ExitStack() as stack:
            pair = [stack.enter_context(Renderer(timeline, SIZE)) for timeline in timelines]
            same = np.isclose(pair[0].depth(0), pair[1].depth(0), rtol=0.01).mean()
            hybrid, by_hand = np.min([list(map(cost, pair)) for _ in range(ROUNDS)], axis=0)
        print(f"{name}: {hybrid / by_hand:.2f} times the CPU time; {same:.1%} of depths agree")


if __name__ == "__main__":
    main()
