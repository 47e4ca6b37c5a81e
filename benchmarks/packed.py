"""CPU time of an archive's player against `play`'s: uv run python benchmarks/packed.py [TIMELINE]

It times the Python that makes each frame's plan, and draws nothing.
"""

import sys
import time
from collections.abc import Callable

import numpy as np

import marchline
from marchline.baked_plan import BakedPlan, Playback
from marchline.baked_plan.baking import SIZE, bake
from marchline.cli.app import showcase
from marchline.render.compose import compose
from marchline.render.plan import SCREEN
from marchline.render.source import Options

FRAMES = 1000


def milliseconds(plan_at: Callable[[float], object], duration: float) -> float:
    begun = time.process_time()
    for seconds in np.linspace(0, duration, FRAMES, endpoint=False):
        plan_at(float(seconds))
    return 1000 * (time.process_time() - begun) / FRAMES


def main() -> None:
    timeline = marchline.load(sys.argv[1] if sys.argv[1:] else showcase())
    begun = time.process_time()
    file = bake(timeline)
    baked = time.process_time()
    playback = Playback(BakedPlan(file), lambda buffers: None)
    print(f"{len(file) / 1e6:.2f} MB, baked in {baked - begun:.1f} s")
    print(f"opened in {time.process_time() - baked:.2f} s")
    live = milliseconds(lambda t: compose(timeline.at(t), Options(SIZE), SCREEN), timeline.duration)
    packed = milliseconds(playback.follow, timeline.duration)
    print(f"a frame takes {packed:.2f} ms from the baked plan, and {live:.2f} ms from the timeline")


if __name__ == "__main__":
    main()
