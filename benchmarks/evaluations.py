"""Evaluations of the distance function a pixel, for Marchline and for a one-pass shader.

Unlike a time, this does not depend on the driver. "In groups" charges every pixel of each 8x4 group
for the group's slowest, as a GPU does.
"""

import argparse
import re
import statistics
from pathlib import Path

import numpy as np
from baseline import baseline_source
from numpy.typing import NDArray
from speed import SCENES

import marchline
from marchline.glsl import Source
from marchline.render.compose import linear
from marchline.render.gpu import Executor, headless_context
from marchline.render.plan import Blend, Draw, Format, Plan, Program
from marchline.render.sampling import pattern
from marchline.render.shaders import engine_program
from marchline.render.source import Options

SIZE, GROUP, MOMENT = (1280, 720), (8, 4), 1.0
HERE = Path(__file__)


def counting(program: Program, function: str) -> Program:
    """The same pass, but its result is how often it called a function."""
    text = re.sub(rf"float {function}\([^)]*\)\s*{{", r"\g<0> evaluations++;", program.body.text)
    text = text.replace("vec4 runPass(", "vec4 countedPass(")
    text += "\nvec4 runPass(ivec2 pixel) { countedPass(pixel); return vec4(evaluations); }"
    return Program(program.name, Source.of(f"int evaluations = 0;\n{text}", HERE))


def totals(counts: NDArray[np.float32]) -> NDArray[np.float64]:
    """Plainly, and in groups."""
    (rows, columns), (width, height) = counts.shape, GROUP
    padded = np.pad(counts, ((0, -rows % height), (0, -columns % width)))
    slowest = padded.reshape(len(padded) // height, height, -1, width).max(axis=(1, 3))
    return np.array([counts.sum(dtype=float), slowest.sum(dtype=float) * width * height])


def count(executor: Executor, plan: Plan, function: str) -> NDArray[np.float64]:
    found = np.zeros(2)
    for draw in plan:
        if draw.program.marches:
            target = draw.targets[0]._replace(name="counts", format=Format.RGBA32F)
            program = counting(draw.program, function)
            counted = draw._replace(program=program, targets=(target,), blend=Blend.REPLACE)
            executor.run([Draw(engine_program("shadertoy/clear"), (target,), {}), counted])
            found += totals(executor.read(target)[::-1, :, 0])
        executor.run([draw])
    return found / (SIZE[0] * SIZE[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", type=Path, default=SCENES)
    parser.add_argument("--samples", type=int, default=1)
    args = parser.parse_args()
    executor, ratios = Executor(headless_context(), SIZE, compute=False), []
    for scene in args.scenes:
        timeline = marchline.load(scene)
        frame = timeline.at(MOMENT)
        plan, target = linear(frame, Options(SIZE, samples=args.samples))
        main = HERE.with_name("baseline_pass.glsl").read_text()
        one_pass = Program("", Source.of(baseline_source(timeline) + main, HERE), marches=True)
        camera = {"eye": frame.scene.camera.position, "target": frame.scene.camera.target}
        baseline = [
            Draw(one_pass, (target,), {**camera, "jitter": sample.jitter})
            for sample in pattern(args.samples)
        ]
        theirs, ours = count(executor, baseline, "sdf"), count(executor, plan, "fieldBound")
        ratios.append(theirs / ours)
        print(
            f"{scene.stem:12} baseline {theirs[0]:5.1f}, in groups {theirs[1]:5.1f}   "
            f"marchline {ours[0]:5.1f}, in groups {ours[1]:5.1f}",
            flush=True,
        )
    plain, grouped = map(statistics.geometric_mean, zip(*ratios, strict=True))
    print(f"geometric mean: {plain:.2f}x fewer, and {grouped:.2f}x in groups")


if __name__ == "__main__":
    main()
