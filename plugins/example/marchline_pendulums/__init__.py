"""A pendulum wave. Python swings the pendulums once a frame, and the shader only draws them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from marchline import Clock, Effect, Function

COUNT = 12  # as in pendulums.glsl
SLOWEST = 10  # the longest pendulum's swings in one cycle; each of the others makes one more


def animate(clock: Clock, params: Mapping[str, Any]) -> dict[str, Any]:
    """Where each bob hangs below its pivot. It depends on nothing but its arguments."""
    swings = SLOWEST + np.arange(COUNT)
    lengths = 3.0 * SLOWEST / swings
    angles = np.radians(params["swing"]) * np.cos(2 * np.pi * swings * clock.t / params["cycle"])
    return {"bobs": np.column_stack([lengths * np.sin(angles), -lengths * np.cos(angles)])}


def zigzag(x: float) -> float:
    """From 0 up to 1 and back, once for each unit of x."""
    return 2 * abs(x - round(x))


def marchline_effects() -> list[Effect]:
    return [Effect("pendulums", Path(__file__).with_name("pendulums.glsl"), animate)]


def marchline_functions() -> list[Function]:
    return [Function("zigzag", zigzag)]
