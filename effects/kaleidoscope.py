"""Works out the kaleidoscope's rotation once a frame, so that its shader needs no trigonometry."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from marchline import Clock, Effect

# Radians a second, about each axis. They share no period, so the shape does not come round again.
DRIFT = np.array([-0.31, 0.23, 0.47])


def animate(clock: Clock, params: Mapping[str, Any]) -> dict[str, Any]:
    angles = np.radians(params["angles"] + params["sway"] * np.sin(DRIFT * clock.t))
    (cx, cy, cz), (sx, sy, sz) = np.cos(angles), np.sin(angles)
    about_x = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    about_y = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    about_z = np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
    return {"rotation": about_z @ about_y @ about_x}


def marchline_effects() -> list[Effect]:
    return [Effect("kaleidoscope", Path(__file__).with_suffix(".glsl"), animate)]
