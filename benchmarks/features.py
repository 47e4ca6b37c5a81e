"""What each effect, look feature and filter costs, and how that grows with the picture."""

import json
import tempfile
import time
from pathlib import Path
from typing import Any

import marchline
from marchline.plugin import discover

SIZE = (640, 360)
BASE = {"effect": "csg"}
LOOKS: dict[str, dict[str, Any]] = {
    "no shadows": {"shadows": {"strength": 0}},
    "no occlusion": {"occlusion": {"strength": 0}},
    "step occlusion": {"occlusion": {"steps": 1}},
    "stars": {"sky": {"stars": 1}},
    "glow": {"glow": {"intensity": 1}},
    "reflections": {"reflections": 1},
    "two bounces": {"bounces": 2},
    "beams": {"fog": {"density": 0.05, "scatter": 1}},
    "a light": {"lights": [{}]},
    "a light's shadows": {"lights": [{"shadows": True}]},
}


def cost(shot: dict[str, Any], size: tuple[int, int] = SIZE) -> tuple[float, float]:
    """Seconds for the first frame, which compiles, and for the best of the later ones."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "shot.yaml")
        path.write_text(json.dumps({"shots": [{"duration": 16, **shot}]}))
        timeline = marchline.load(path)
    costs = []
    with marchline.Renderer(timeline, size) as renderer:
        for _ in range(6):
            start = time.perf_counter()
            renderer.pixels(4)
            costs.append(time.perf_counter() - start)
    return costs[0], min(costs[1:])


def main() -> None:
    found = discover()
    cases: dict[str, dict[str, Any]] = {name: {"effect": name} for name in found.effects}
    cases |= {f"csg, {name}": BASE | {"look": look} for name, look in LOOKS.items()}
    cases |= {"csg, lens": BASE | {"camera": {"aperture": 0.02}}}
    cases |= {f"csg, {name}": BASE | {"post": [name]} for name in found.filters}
    results = [(name, cost(shot)) for name, shot in cases.items()]
    results.append(("csg at 3840x2160", cost(BASE, (3840, 2160))))
    for name, (first, later) in results:
        print(f"{name:28} {later * 1e3:7.1f} ms   first frame {first:5.2f} s")


if __name__ == "__main__":
    main()
