"""For tests of recording: a demo whose pixels are known, and ways to read it back."""

import os
import subprocess
import sys

import av
import numpy as np

from waiting import until

PAINT = """
uniform vec3 left = vec3(0.0);
uniform vec3 right = vec3(1.0);
uniform float bar = -1.0;
void mainImage(out vec4 colour, in vec2 place) {
    vec2 uv = place / iResolution.xy;
    colour = vec4(abs(uv.x - bar) < 0.05 ? vec3(1.0) : uv.x < 0.5 ? left : right, 1.0);
}
"""


def painted(duration=1, **params):
    """A shot of PAINT, as a line of a timeline."""
    given = ", ".join(f"{name}: {value}" for name, value in params.items())
    return f"  - {{effect: paint.glsl, duration: {duration}, params: {{{given}}}}}\n"


def frames_of(path):
    """(count, height, width, 3), converted by the file's own tags with no shortcuts."""
    exact = av.video.reformatter.Interpolation
    flags = exact.BILINEAR | exact.ACCURATE_RND | exact.FULL_CHR_H_INT
    with av.open(str(path)) as file:
        frames = [f.to_ndarray(format="rgb24", interpolation=flags) for f in file.decode(video=0)]
    return np.array(frames, int)


def names_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


def start(folder, module, *args, **options):
    """A Python module as a process of its own, with its messages in a pipe."""
    command = [sys.executable, "-m", module, *map(str, args)]
    options = {"stderr": subprocess.PIPE, **options}
    env = {**os.environ, **options.pop("env", {})}
    return subprocess.Popen(command, cwd=folder, text=True, env=env, **options)


def wait_for(condition, process):
    def is_met():
        found = condition()
        assert found or process.poll() is None, process.communicate()
        return found

    return until(is_met)


# Holds a recording at five seconds while the file `hold` exists, so that tests need no timing.
GATE = """
import os, pathlib, time, traceback
import marchline

def gate(seconds):
    hold = pathlib.Path(os.environ["GATE"], "hold")
    # A recording also tries each moment beforehand, with no renderer.
    callers = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(None))
    is_drawn = any(name.endswith("renderer.py") for name in callers)
    if abs(seconds - 5) < 0.01 and is_drawn and hold.exists():
        hold.with_name(f"held-{os.getpid()}").touch()
        while hold.exists():
            time.sleep(0.02)
    return seconds

def marchline_functions():
    return [marchline.Function("gate", lambda seconds: gate(seconds))]
"""
GATED = "shots:\n" + painted(7, bar="gate(t) / 7", left="[t / 7, 0.2, 0.5]")
GATED_OPTIONS = (
    "gated.yaml",
    "--plugins",
    "plugins",
    "--size",
    "64x36",
    "--fps",
    10,
    "--samples",
    1,
)
