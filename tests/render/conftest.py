import json

import numpy as np
import pytest

import marchline

BALL = "float sdf(vec3 p) { return length(p) - 1.0; }"


@pytest.fixture
def scene(write):
    """A timeline of one shot, seen from +z, on a distance function."""

    def scene(glsl=BALL, *, before=(), **shot):
        write("effect.glsl", glsl)
        camera = {"position": [0, 0, 5], "target": [0, 0, 0], "fov": 40} | shot.pop("camera", {})
        shot = {"duration": 2, "camera": camera} | shot
        if "layers" not in shot:
            shot.setdefault("effect", "effect.glsl")
        return marchline.load(write("demo.yaml", json.dumps({"shots": [*before, shot]})))

    return scene


@pytest.fixture
def draw():
    def draw(timeline, seconds=0.0, size=(160, 90), **options):
        with marchline.Renderer(timeline, size, **options) as renderer:
            return renderer.frame(seconds).astype(float)

    return draw


@pytest.fixture
def psnr():
    return lambda a, b: 10 * np.log10(255**2 / max(np.mean((a - b) ** 2), 1e-3))
