"""Bounced light and glass beside Mitsuba 3, an independent path tracer, on spheres and boxes.

uv run --with mitsuba python benchmarks/light.py
"""

import json
import tempfile
from pathlib import Path
from typing import Any

import mitsuba as mi
import numpy as np
from numpy.typing import NDArray

import marchline

SIZE, FOV, EYE, BOUNCES = (1280, 720), 45, (0.0, 0.4, 4.5), 3
MITSUBA_SAMPLES = 8
SHAPES = Path(__file__).with_name("light")

Shape = dict[str, Any]


def matte(kind: str, at: tuple[float, ...], size: Any, color: Any, glow: float = 0.0) -> Shape:
    return {"kind": kind, "at": at, "size": size, "color": color, "glow": glow}


WHITE = (0.7, 0.7, 0.7)
FLOOR = matte("box", (0, -1.1, 0), (3, 0.1, 3), WHITE)
THINGS = [
    matte("sphere", (-0.9, -0.4, 0), 0.6, (0.8, 0.3, 0.1)),
    matte("box", (0.9, -0.3, -0.5), (0.5, 0.7, 0.5), (0.2, 0.5, 0.8)),
]
WALLS = [
    matte("box", (-2.1, 0, 0), (0.1, 1.6, 3), (0.7, 0.1, 0.1)),
    matte("box", (2.1, 0, 0), (0.1, 1.6, 3), (0.1, 0.6, 0.1)),
    matte("box", (0, 0, -2.1), (3, 1.6, 0.1), WHITE),
    matte("box", (0, 1.6, 0), (3, 0.1, 3), WHITE),
]
SHINY = [{**THINGS[0], "finish": "glass"}, {**THINGS[1], "finish": "mirror"}]
# The shapes, the sky's light, and the sun's.
SCENES = {
    "sunlit": ([FLOOR, *THINGS], 0.4, 2.0),
    "lamplit": ([FLOOR, *THINGS, *WALLS, matte("sphere", (0, 0.8, 0.5), 0.4, (0, 0, 0), 12)], 0, 0),
    "glass and mirror": ([FLOOR, *SHINY, *WALLS[:3]], 1.0, 0.0),
}
SUN = np.array([0.5, 0.7, 0.4]) / np.linalg.norm([0.5, 0.7, 0.4])


def ours(shapes: list[Shape], sky: float, sun: float, reference: bool) -> NDArray[np.float32]:
    finishes = {
        "glass": {"transmission": 1, "ior": 1.5, "roughness": 0, "color": [1, 1, 1]},
        "mirror": {"metallic": 1, "roughness": 0, "color": [1, 1, 1]},
    }
    layers = [
        {
            "effect": str(SHAPES / f"{shape['kind']}.glsl"),
            "position": shape["at"],
            "params": {"size": shape["size"]},
            "material": {"ior": 1, "color": shape["color"], "emission": [shape["glow"]] * 3}
            | finishes.get(shape.get("finish", ""), {}),
        }
        for shape in shapes
    ]
    look = {
        "bounces": BOUNCES,
        "sky": {**dict.fromkeys(("zenith", "horizon", "ground"), [sky] * 3), "halo": 0},
        "sun": {"direction": SUN.tolist(), "color": [1, 1, 1], "intensity": sun},
        "shadows": {"softness": 0.01},
    }
    camera = {"position": EYE, "target": [0, 0, 0], "fov": FOV}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scene.yaml")
        shot = {"duration": 1, "layers": layers, "look": look, "camera": camera}
        path.write_text(json.dumps({"shots": [shot]}), "utf-8")
        with marchline.Renderer(marchline.load(path), SIZE, 4, reference) as renderer:
            return renderer.linear(0)


def theirs(shapes: list[Shape], sky: float, sun: float) -> NDArray[np.float32]:
    def rgb(value: Any) -> dict[str, Any]:
        return {"type": "rgb", "value": value}

    place = mi.ScalarTransform4f
    film = {"type": "hdrfilm", "width": SIZE[0], "height": SIZE[1], "rfilter": {"type": "box"}}
    has_glass = any(shape.get("finish") == "glass" for shape in shapes)
    scene: dict[str, Any] = {
        "type": "scene",
        # Its depth counts segments, and a light's is one more than an emitting surface's.
        # Ours does not count the two through glass.
        "integrator": {"type": "path", "max_depth": BOUNCES + 1 + bool(sun) + has_glass},
        "sensor": {"type": "perspective", "fov": FOV, "fov_axis": "y", "film": film}
        | {"to_world": place().look_at(EYE, (0, 0, 0), (0, 1, 0))},
    }
    if sky:
        scene["sky"] = {"type": "constant", "radiance": rgb(sky)}
    if sun:
        light = {"direction": (-SUN).tolist(), "irradiance": rgb(np.pi * sun)}
        scene["sun"] = {"type": "directional", **light}
    finishes = {
        "glass": {"type": "dielectric", "int_ior": 1.5, "ext_ior": 1.0},
        "mirror": {"type": "conductor"},
    }
    for index, shape in enumerate(shapes):
        diffuse = {"type": "diffuse", "reflectance": rgb(shape["color"])}
        scene[f"shape{index}"] = {
            "type": "cube" if shape["kind"] == "box" else "sphere",
            "to_world": place().translate(shape["at"]).scale(shape["size"]),
            "bsdf": finishes.get(shape.get("finish", ""), diffuse),
        }
        if shape["glow"]:
            scene[f"shape{index}"]["emitter"] = {"type": "area", "radiance": rgb(shape["glow"])}
    return np.array(mi.render(mi.load_dict(scene), spp=MITSUBA_SAMPLES))


def main() -> None:
    mi.set_variant("scalar_rgb")
    print("Mean light over Mitsuba's, in the channel that is furthest off:")
    for name, scene in SCENES.items():
        truth = theirs(*scene).mean(axis=(0, 1), dtype=float)
        for reference in (False, True):
            ratios = ours(*scene, reference).mean(axis=(0, 1), dtype=float) / truth
            worst = ratios[np.abs(ratios - 1).argmax()]
            print(f"{name:18}{'reference' if reference else 'fast':10}{worst:.1%}", flush=True)


if __name__ == "__main__":
    main()
