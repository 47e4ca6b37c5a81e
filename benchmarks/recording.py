"""Times recording at 720p with x264 veryfast, crf 18 and one sample, and measures its memory.

    uv run python benchmarks/recording.py [--peer PYTHON] [--only PART] [SCENE.yaml ...]

memory   the peak of the command at 1080p, for a short demo and a longer one
overlap  a whole recording beside its rendering and its encoding, each timed alone
peer     beside ShaderFlow exporting a one-pass shader of the same scene. It needs ffmpeg, and
         a Python of its own:
             uv venv peer && uv pip install -p peer --compile-bytecode shaderflow

Shader caches are warmed first, for both.
"""

import argparse
import io
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from baseline import baseline_source

import marchline
from marchline.record.formats import choose_encoding
from marchline.record.job import Job
from marchline.record.piece import PieceWriter
from marchline.record.piece_renderer import PieceRenderer
from marchline.record.recorder import record

HERE = Path(__file__).parent
SIZE, PRESET, CRF = (1280, 720), "veryfast", 18
MEMORY_SECONDS = (4, 12)


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def command(scene: Path, output: Path, *options: object) -> list[str]:
    words = ["-m", "marchline", "record", scene, "-o", output, "--overwrite", "--samples", 1]
    return [sys.executable, *map(str, [*words, *options])]


def memory(scratch: Path) -> None:
    """Runs first, because a child's peak counts from its parent's size."""
    for preset in (PRESET, None):
        for seconds in MEMORY_SECONDS:
            scene = scratch / "memory.yaml"
            scene.write_text(f"shots: [{{effect: csg, duration: {seconds}, post: [bloom]}}]")
            words = command(scene, scratch / "memory.mp4", "--fps", 12)
            words += ["--preset", preset] if preset else []
            _, status, usage = os.wait4(subprocess.Popen(words, stderr=subprocess.DEVNULL).pid, 0)
            assert status == 0, words
            peak = usage.ru_maxrss / 1024
            print(f"memory   1080p {preset or 'default':8} {seconds:3} s  {peak:4.0f} MB")


def time_recording(job: Job, scratch: Path) -> float:
    return timed(
        lambda: record(job, scratch / "ours.mp4", lambda job: closing(PieceRenderer(job)), True)
    )


def overlap(job: Job, whole: float) -> None:
    began, frames, keeping = time.perf_counter(), [], 0.0
    with marchline.Renderer(job.timeline, job.size) as renderer:
        for frame in range(job.count):
            pixels = renderer.pixels(job.seconds_at(frame))
            drawn = time.perf_counter()
            frames.append(pixels.copy())  # fresh memory is slow, and no part of rendering
            keeping += time.perf_counter() - drawn
    rendering = time.perf_counter() - began - keeping

    def encode() -> None:
        writer = PieceWriter(job, io.BytesIO())
        for pixels in frames:
            writer.add(pixels)
        writer.finish()

    encoding = timed(encode)
    print(
        f"overlap  {job.timeline.title:12} rendering {rendering:5.2f} s,"
        f" encoding {encoding:5.2f} s, recording {whole:5.2f} s:"
        f" {whole / (rendering + encoding):.2f} of the sum"
    )


def time_peer(python: Path, job: Job, scratch: Path) -> float:
    cameras = (job.timeline.at(job.seconds_at(frame)).scene.camera for frame in range(job.count))
    scene = {
        "shader": f"{baseline_source(job.timeline)}\n{(HERE / 'recording_peer.glsl').read_text()}",
        "cameras": [(camera.position, camera.target) for camera in cameras],
        "size": job.size,
        "fps": float(job.fps),
        "preset": PRESET,
        "crf": CRF,
        "output": str(scratch / "peer.mp4"),
    }
    words = [python, HERE / "recording_peer.py"]
    done = subprocess.run(words, input=json.dumps(scene), capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return float(done.stdout.split()[-1])


def peer(python: Path, job: Job, ours: float, scratch: Path) -> tuple[float, float]:
    """How many times faster: after imports, and as a whole command."""
    time_peer(python, replace(job, end=1e-3), scratch)
    began = time.perf_counter()
    theirs = time_peer(python, job, scratch)
    their_command = time.perf_counter() - began
    options = "--size", "{}x{}".format(*SIZE), "--fps", job.fps, "--preset", PRESET, "--crf", CRF
    words = command(job.timeline.path, scratch / "ours.mp4", *options)
    our_command = timed(lambda: subprocess.run(words, check=True, capture_output=True))
    print(
        f"peer     {job.timeline.title:12} {job.count / ours:5.1f} against"
        f" {job.count / theirs:5.1f} frames/s: {theirs / ours:.2f}x; whole commands"
        f" {our_command:5.2f} against {their_command:5.2f} s: {their_command / our_command:.2f}x"
    )
    return theirs / ours, their_command / our_command


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("scenes", nargs="*", type=Path, default=sorted(HERE.glob("scenes/*.yaml")))
    parser.add_argument("--peer", type=Path, metavar="PYTHON", help="one that has ShaderFlow")
    parser.add_argument("--only", choices=("memory", "overlap", "peer"), action="append")
    parser.add_argument("--fps", type=Fraction, default=Fraction(30), help="fewer is quicker")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the last videos here")
    args = parser.parse_args()
    parts = set(args.only or ("memory", "overlap", *(["peer"] if args.peer else [])))
    if "peer" in parts and not args.peer:
        parser.error("the comparison needs --peer")

    speeds = []
    with tempfile.TemporaryDirectory() as folder:
        scratch = args.keep or Path(folder)
        if "memory" in parts:
            memory(scratch)
        for scene in args.scenes if parts - {"memory"} else []:
            timeline = marchline.load(scene)
            encoding = choose_encoding(".mp4", preset=PRESET, crf=CRF)
            job = Job(timeline, encoding, SIZE, args.fps, 0, timeline.duration, 1, 0)
            time_recording(replace(job, end=1e-3), scratch)
            whole = time_recording(job, scratch)
            if "overlap" in parts:
                overlap(job, whole)
            if "peer" in parts:
                speeds.append(peer(args.peer, job, whole, scratch))
    if speeds:
        export, commands = map(statistics.geometric_mean, zip(*speeds, strict=True))
        print(f"peer     geometric mean {export:.2f}x; whole commands {commands:.2f}x")


if __name__ == "__main__":
    main()
