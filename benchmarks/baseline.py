"""A hand-written one-pass shader on the distance function of a one-shot timeline."""

import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from marchline import Timeline
from marchline.render.gpu import headless_context
from marchline.render.sampling import pattern

HERE = Path(__file__).parent


def baseline_source(timeline: Timeline) -> str:
    """GLSL that defines `onePass`, with the scene's settings as constants."""
    scene = timeline.at(0).scene
    constants = {
        "FAR": scene.look["far"],
        "SHADOW_REACH": scene.look["shadows_reach"],
        "OCCLUSION_RADIUS": scene.look["occlusion_radius"],
        "FOCAL": 1 / math.tan(math.radians(scene.camera.fov) / 2),
        "SUN": f"normalize(vec3{scene.look['sun_direction']})",
    }
    return "\n".join(
        [
            *(f"#define {name} {value}" for name, value in constants.items()),
            scene.layers[0].effect.shader.code.text,
            (HERE / "baseline.glsl").read_text(),
        ]
    )


class Baseline:
    def __init__(self, timeline: Timeline, size: tuple[int, int], samples: int = 1) -> None:
        self.timeline, self.size, self.samples = timeline, size, samples
        self.gl = headless_context()
        main = (HERE / "baseline_main.glsl").read_text()
        self.program = self.gl.program(
            (HERE / "baseline_vertex.glsl").read_text(),
            f"#version 330 core\n{baseline_source(timeline)}\n{main}",
        )
        self.triangle = self.gl.vertex_array(self.program, [])
        self.targets = {
            dtype: self.gl.framebuffer(self.gl.texture(size, 4, dtype=dtype))
            for dtype in ("f1", "f4")
        }

    def frame(self, seconds: float, dtype: str = "f1") -> bytes:
        """Averaging the samples is left out, in the baseline's favour."""
        camera = self.timeline.at(seconds).scene.camera
        with self.gl:
            self.targets[dtype].use()
            self.program["size"] = self.size
            self.program["eye"], self.program["target"] = camera.position, camera.target
            for sample in pattern(self.samples):
                self.program["jitter"] = sample.jitter
                self.triangle.render(vertices=3)
                self.gl.finish()  # llvmpipe drops a queued draw that a later one covers
            return self.targets[dtype].read(components=4, dtype=dtype)

    def depth(self, seconds: float) -> NDArray[np.float32]:
        pixels = np.frombuffer(self.frame(seconds, "f4"), np.float32)
        depth = pixels.reshape(*self.size[::-1], 4)[::-1, :, 3]
        return np.where(depth < 0, np.inf, depth)

    def release(self) -> None:
        self.gl.release()
