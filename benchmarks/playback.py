"""Play in a real window, and report what a viewer would get. It needs a display, or xvfb-run.

rates    each shot's median frame rate and scale; every bundled effect unless given a timeline
python   the processor time of a frame with the driver's drawing and flipping left out
memory   the resident size while the demo loops (Linux only)
"""

import argparse
import itertools
import os
import statistics
import tempfile
import time
from pathlib import Path
from unittest import mock

import moderngl

import marchline
from marchline.cli.common import parse_size
from marchline.play import Options, Pacer, Window, play
from marchline.play.loading import Cancelled
from marchline.play.pacer import Timing
from marchline.play.timeline_demo import TimelineDemo
from marchline.plugin import discover


def every_effect(seconds: float) -> marchline.Timeline:
    shots = (
        f"- {{name: {name}, effect: {name}, duration: {seconds}}}\n" for name in discover().effects
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "effects.yaml")
        path.write_text("shots:\n" + "".join(shots))
        return marchline.load(path)


def rates(timeline: marchline.Timeline, size: tuple[int, int], minutes: float) -> None:
    stats = play(TimelineDemo(timeline), Options(size))
    print(f"{stats['renderer']}: loaded in {stats['loading']} s")
    for shot in stats["shots"]:
        print(f"{shot['name']:20} {shot['fps']:5.1f} frames/s at scale {shot['scale']:.2f}")
    print(f"longest frame: {1000 * stats['longest_frame']:.0f} ms")


def python(timeline: marchline.Timeline, size: tuple[int, int], minutes: float) -> None:
    flips: list[float] = []
    show = Pacer.show

    def timed(pacer: Pacer) -> Timing:
        flips.append(time.thread_time())
        return show(pacer)

    def nothing(*_: object, **__: object) -> None:
        pass

    with (
        mock.patch.object(moderngl.VertexArray, "render", nothing),
        mock.patch.object(moderngl.ComputeShader, "run", nothing),
        mock.patch.object(moderngl.Framebuffer, "clear", nothing),
        mock.patch.object(Window, "flip", nothing),
        mock.patch.object(Window, "refresh_rate", 10_000),  # no sleeping between frames
        mock.patch.object(Pacer, "show", timed),
    ):
        play(TimelineDemo(timeline), Options(size))
    costs = [1000 * (after - before) for before, after in itertools.pairwise(flips)]
    slow = statistics.quantiles(costs, n=100)[-1]
    print(f"Python: {statistics.median(costs):.2f} ms a frame; 99% are under {slow:.2f} ms")


def memory(timeline: marchline.Timeline, size: tuple[int, int], minutes: float) -> None:
    show, marks = Pacer.show, list[float]()

    def watched(pacer: Pacer) -> Timing:
        if not marks or time.monotonic() > marks[0] + len(marks) * minutes * 6:
            marks.append(time.monotonic())
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            print(
                f"{marks[-1] - marks[0]:5.0f} s {pages * os.sysconf('SC_PAGE_SIZE') / 1e6:7.1f} MB"
            )
        if len(marks) > 10:
            raise Cancelled
        return show(pacer)

    with mock.patch.object(Pacer, "show", watched):
        play(TimelineDemo(timeline), Options(size, loop=True))


def main() -> None:
    measures = {measure.__name__: measure for measure in (rates, python, memory)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("measure", choices=measures)
    parser.add_argument("timeline", nargs="?", type=Path)
    parser.add_argument("--window", type=parse_size, default=(960, 540))
    parser.add_argument("--seconds", type=float, default=4, help="of each bundled effect")
    parser.add_argument("--minutes", type=float, default=10, help="of looping")
    args = parser.parse_args()
    timeline = marchline.load(args.timeline) if args.timeline else every_effect(args.seconds)
    measures[args.measure](timeline, args.window, args.minutes)


if __name__ == "__main__":
    main()
