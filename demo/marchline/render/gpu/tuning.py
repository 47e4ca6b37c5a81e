"""Whether marching is faster in compute or in fragment shaders. It depends on GPU and driver."""

import math
from collections.abc import Callable, Iterable
from time import perf_counter
from typing import TypeAlias

import moderngl
import numpy as np
from numpy.typing import NDArray

from marchline.errors import MarchlineError
from marchline.render.gpu.context import forced_compute, has_compute, is_software
from marchline.render.gpu.executor import Executor
from marchline.render.gpu.tiling import LONGEST_DRAW
from marchline.render.plan import Buffer, Plan, Size

Trial: TypeAlias = tuple[Plan, Buffer]  # a plan, and where its picture ends up

MOST_PIXELS = 1280 * 720
SECONDS, MOST_RUNS = 0.15, 20  # for each of the two
MARGIN = 0.95  # fragment shaders are the better tried, so compute must win clearly
MOST_DIFFERENCE = 0.02  # between the two pictures' light, on average


def is_compute_faster(
    gl: moderngl.Context, size: Size, trials: Callable[[Size], Iterable[Trial]]
) -> bool:
    """Time, both ways, the first of the trials that marches."""
    if (forced := forced_compute()) is not None:
        return forced and has_compute(gl)
    if is_software(gl) or not has_compute(gl):
        return False  # a software renderer can skip pixels only by a fragment shader's mask
    shrink = min(math.sqrt(MOST_PIXELS / math.prod(size)), 1.0)
    size = math.ceil(size[0] * shrink), math.ceil(size[1] * shrink)
    try:
        for plan, result in trials(size):
            if any(draw.program.marches for draw in plan):
                usual, expected = _measure(Executor(gl, size, False), plan, result)
                seconds, picture = _measure(Executor(gl, size, True), plan, result)
                is_right = np.abs(picture - expected).mean() < MOST_DIFFERENCE
                return bool(is_right and seconds < MARGIN * usual)
    except MarchlineError:
        pass  # it will be reported with the demo's other mistakes
    return False


def _measure(executor: Executor, plan: Plan, result: Buffer) -> tuple[float, NDArray[np.float32]]:
    """The best time, and the picture. The first run, which compiles, does not count."""
    times: list[float] = []
    try:
        while len(times) < 2 or (len(times) < MOST_RUNS and sum(times[1:]) < SECONDS):
            begun = perf_counter()
            for _ in executor.steps(plan, LONGEST_DRAW):
                pass
            times.append(perf_counter() - begun)
        return min(times[1:]), np.clip(executor.read(result, 3).astype(np.float32), 0, 1)
    finally:
        executor.release()
