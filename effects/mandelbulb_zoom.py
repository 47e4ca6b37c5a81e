"""A dive into the Mandelbulb, far past the precision of the GPU's floats. See docs/zoom.md."""

import functools
import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from marchline import Clock, Effect, MarchlineError
from marchline.dive.series import DEEPEST, TO_CAMERA, TO_SUN, WIDEST, Dive, unit

STORED_DEPTH = 24.0  # how deep the stored dives were searched


class Route(NamedTuple):
    dive: Dive
    onward: Dive | None = None  # which branches from it at STORED_DEPTH, and goes to DEEPEST


@functools.lru_cache(maxsize=32)
def chosen_route(number: int, target: Sequence[float], rest: Sequence[float]) -> Route:
    """The way to the target if one is given, or else the stored one."""
    if any(target):
        if not (math.hypot(target[0], target[2]) > 0.01 and math.hypot(*target, *rest) < 2):
            raise MarchlineError(
                '"target" must be on the bulb and off its axis. Use "marchline dive".'
            )
        return Route(Dive.to(target, rest))
    stored = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    if not 0 <= number < len(stored):
        raise MarchlineError(f"There is no dive {number}. Choose from 0 to {len(stored) - 1}.")
    onward = stored[number].pop("onward", None)
    return Route(Dive.to(**stored[number]), onward and Dive.to(**onward))


def animate(clock: Clock, params: Mapping[str, Any]) -> dict[str, Any]:
    dive, onward = chosen_route(
        params["dive"], tuple(params["target"]), tuple(params["target_rest"])
    )
    deepest = min(max(params["deepest"], 0), DEEPEST) if any(params["target"]) else STORED_DEPTH
    depth = min(params["depth"], DEEPEST if onward else deepest)
    if depth <= -1:
        depth = deepest * math.sin(clock.t * math.pi / 150) ** 2
    steps, shift = dive.shared_steps(depth), None
    if onward and depth > STORED_DEPTH:
        # The two targets are a few pixels apart where they branch, so the view glides across.
        behind = math.exp(-4 * (depth - STORED_DEPTH) ** 2)
        shift = behind * (dive.target - onward.target + (dive.rest - onward.rest))
        dive, steps = onward, behind * steps + (1 - behind) * onward.shared_steps(depth)
    skipped, grown = divmod(steps, 1)
    if skipped >= len(dive.states) - 1:
        raise MarchlineError(
            f'At depth {depth:g} "target" is clear of the surface. Use "marchline dive".'
        )
    series = dive.series(depth, int(skipped), shift)
    series[3] *= unit(depth)
    # The camera looks at the bulb's middle at first, and rises to the target as it closes in.
    drop = float(np.linalg.norm(dive.target)) / WIDEST * math.exp(-4 * max(depth, 0) ** 2)
    aim = np.array([0, -drop, 0])
    return {
        "constant": series[:, 0],
        "linear": series[:, 1:4],
        "squares": series[:, 4:7],
        "products": series[:, 7:],
        "toBulb": np.column_stack([dive.axes(depth), dive.target]),
        "rest": dive.rest if shift is None else dive.rest + shift,
        "unit": unit(depth),
        "grown": grown,
        "camera": {"position": (aim + TO_CAMERA).tolist(), "target": aim.tolist()},
        "look": {"sun": {"direction": TO_SUN.tolist()}},
    }


def marchline_effects() -> list[Effect]:
    return [Effect("mandelbulb_zoom", Path(__file__).with_suffix(".glsl"), animate)]
