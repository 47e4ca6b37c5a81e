"""Exports one scene with ShaderFlow. recording.py runs this with ShaderFlow's own Python.

It reads the scene as JSON on standard input, and prints the seconds that the export took.
"""

import json
import os
import sys
import time
from collections.abc import Iterator

os.environ["WINDOW_BACKEND"] = "headless"

from shaderflow.scene import ShaderScene
from shaderflow.variable import Uniform

SCENE = json.load(sys.stdin)


class OnePass(ShaderScene):  # type: ignore[misc]
    def build(self) -> None:
        self.shader.fragment = SCENE["shader"]
        self.shader.texture.anisotropy = self._final.texture.anisotropy = 1
        self.ffmpeg.h264(preset=SCENE["preset"], crf=SCENE["crf"])

    def pipeline(self) -> Iterator[object]:
        yield from super().pipeline()
        eye, target = SCENE["cameras"][min(self.frame, len(SCENE["cameras"]) - 1)]
        yield Uniform("vec3", "peerEye", tuple(eye))
        yield Uniform("vec3", "peerTarget", tuple(target))


began = time.perf_counter()
width, height = SCENE["size"]
OnePass().main(
    width=width,
    height=height,
    fps=SCENE["fps"],
    time=len(SCENE["cameras"]) / SCENE["fps"],
    subsample=1,
    output=SCENE["output"],
)
print(f"\n{time.perf_counter() - began}")
