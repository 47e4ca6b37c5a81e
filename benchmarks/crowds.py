"""How the cost grows with the number of layers and of copies. Each pair fills the same space."""

import itertools
import json
import math
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

import marchline

SIZE = (640, 360)
BALL = "float sdf(vec3 p) { return length(p) - 1.0; }"
VIEW = {
    "camera": {"position": [0, 0, 6.5], "target": [0, 0, 0], "fov": 40, "roll": 0},
    "look": {"far": 30, "fog": {"density": 0}, "glow": {"intensity": 0}, "shadows": {"reach": 8}},
}
FRACTALS = {"menger": {"endless": False}, "mandelbulb": {}, "sierpinski": {}, "julia": {}}


def layers(effect: str, count: int) -> dict[str, Any]:
    side = math.isqrt(count)
    middles = (np.arange(side) + 0.5) * 4 / side - 2
    names = itertools.cycle(FRACTALS if effect == "mixed" else [effect])
    return {
        "layers": [
            {"effect": (name := next(names)), "params": FRACTALS[name], "scale": 1.3 / side}
            | {"position": [x, y, 0], "rotation": [20, f"30 * t + {17 * (x + 3 * y)}", 0]}
            for x in middles.tolist()
            for y in middles.tolist()
        ]
    }


def sheet(count: int) -> dict[str, Any]:
    side = math.isqrt(count)
    x, y = f"(i % {side} + 0.5) * 4 / {side} - 2", f"(i // {side} + 0.5) * 4 / {side} - 2"
    place = [x, y, f"0.3 * sin(t + 2 * ({x})) * cos(2 * ({y}))"]
    return {"position": place, "scale": 1.6 / side, "material": {"color": "hsv(i / n)"}}


def carpet(count: int) -> dict[str, Any]:
    side, camera = math.isqrt(count), {"position": [0, 3.5, 5], "target": [0, 0, 0]}
    place = f"(grid() + [0, sin(t + i), 0]) * 5 / {side}"
    return {"position": place, "scale": 2 / side, "camera": camera}


def cloud(count: int) -> dict[str, Any]:
    return {"position": "scatter(4) + 0.1 * sin([t + i, t - i, 2 * t])", "scale": 1.6 / count**0.5}


def cost(shot: dict[str, Any]) -> tuple[float, float, float]:
    """CPU seconds to compile and for a frame, Python included; and PSNR against reference mode."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "ball.glsl").write_text(BALL)
        path = Path(folder, "shot.yaml")
        path.write_text(json.dumps({"shots": [{"duration": 16, **VIEW, **shot}]}))
        timeline = marchline.load(path)
    costs = []
    with marchline.Renderer(timeline, SIZE) as renderer:
        for frame in range(6):
            start = time.process_time()
            picture = renderer.frame(1 + frame / 10)
            costs.append(time.process_time() - start)
    with marchline.Renderer(timeline, SIZE, reference=True) as renderer:
        error = np.mean((renderer.frame(1.5).astype(float) - picture) ** 2)
    frame_cost = float(np.median(costs[1:]))
    return costs[0] - frame_cost, frame_cost, 10 * math.log10(255**2 / error)


def compare(name: str, shots: dict[int, dict[str, Any]]) -> None:
    costs = {count: cost(shot) for count, shot in shots.items()}
    least = next(iter(costs.values()))
    for count, (compiling, frame, psnr) in costs.items():
        print(
            f"{name:11}{count:7}  frame {frame * 1000:6.0f} ms {frame / least[1]:5.2f}x"
            f"  compiling {compiling:5.2f} s {compiling / least[0]:5.2f}x  {psnr:.1f} dB"
        )


if __name__ == "__main__":
    os.environ["MESA_SHADER_CACHE_DISABLE"] = "true"
    cost({"effect": "ball.glsl"})  # what every shot shares, such as imports
    for effect in ("mandelbulb", "sierpinski", "mixed"):
        if effect in (sys.argv[1:] or [effect]):
            compare(effect, {count: layers(effect, count) for count in (4, 36)})
    for layout in (carpet, sheet, cloud):
        if layout.__name__ in (sys.argv[1:] or [layout.__name__]):
            ball = {"effect": "ball.glsl"}
            compare(layout.__name__, {n: {**ball, "copies": n, **layout(n)} for n in (100, 10_000)})
