"""The CPU time to bake and to draw text, outlines and meshes, beside a box of the text's size."""

import os
import tempfile
import time
from pathlib import Path
from typing import Any

from marchline import Renderer
from marchline.testing import single_shot

SIZE, FRAMES = (640, 360), 4
CAMERA = {"position": [1, 0.6, 3.5], "target": [0, 0, 0], "fov": 45}
PAGE = ["The quick brown fox jumps over the lazy dog"] * 5
BOX = "float sdf(vec3 p) { return length(max(abs(p) - vec3(2.2, 0.5, 0.1), 0.0)); }"


def measure(effect: str | Path, **params: Any) -> tuple[float, float]:
    """Seconds to load, and for a frame."""
    start = time.process_time()
    timeline = single_shot(effect, params=params, camera=CAMERA)
    loading = time.process_time() - start
    with Renderer(timeline, SIZE) as renderer:
        renderer.frame(0)
        start = time.process_time()
        for frame in range(FRAMES):
            renderer.frame(1 + frame)
    return loading, (time.process_time() - start) / FRAMES


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MARCHLINE_CACHE"] = folder
        box, hook = Path(folder, "box.glsl"), Path(folder, "hook.glsl")
        box.write_text(BOX, "utf-8")
        hook.write_text("void letter(inout Letter l) { l.position.z = 0.1 * sin(t); }", "utf-8")
        _, plain = measure(box)
        cases = {
            "HELLO": measure("text"),
            "HELLO, waving": measure("text", wave=0.2),
            "175 letters": measure("text", text=PAGE),
            "175 letters, waving": measure("text", text=PAGE, wave=0.2),
            "35 letters, with letter()": measure("text", text=PAGE[0], letters=hook),
            "175 letters, with letter()": measure("text", text=PAGE, letters=hook),
            "175 letters, scattered": measure("text", text=PAGE, scatter=2),
            "175 letters, half revealed": measure("text", text=PAGE, reveal=0.5),
            "770 letters, waving": measure("text", text=[PAGE[0] * 2] * 11, wave=0.2),
            "outline": measure("outline"),
            "mesh": measure("mesh"),
        }
    for name, (loading, frame) in cases.items():
        print(f"{name:26} loads in {loading:4.1f} s; a frame costs {frame / plain:4.1f} boxes")


if __name__ == "__main__":
    main()
