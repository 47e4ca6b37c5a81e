"""Draws a few scenes on each path, checks them, and times them."""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import numpy as np

from marchline.errors import MarchlineError
from marchline.render import Renderer
from marchline.render.plan import Size
from marchline.timeline import load

SIZE = (160, 90)  # for checking
TIMED_SIZES = ((1920, 1080), (1280, 720), (640, 360), (320, 180))
TIMED_SECONDS = 0.4  # about the most that a timed frame may take
LEAST_PSNR = {1: 25.0, 4: 34.0}  # dB from reference mode, by the number of samples
MOST_WRONG = 0.005  # the share of pixels that may miss a closed form


class Result(NamedTuple):
    scene: str
    path: str
    finding: str
    is_right: bool
    timing: str = ""


def results() -> Iterator[Result]:
    timeline = load(Path(__file__).with_name("scenes.yaml"))
    with ExitStack() as stack:
        plain = stack.enter_context(Renderer(timeline, SIZE, reference=True, compute=False))
        paths = {"plain": plain}
        for name, compute in ("fragment", False), ("compute", True):
            if not compute or plain.can_compute:
                paths[name] = stack.enter_context(Renderer(timeline, SIZE, compute=compute))
        for shot in timeline.shots:
            yield from _try_scene(shot.name, shot.start, paths)


def _try_scene(scene: str, seconds: float, paths: dict[str, Renderer]) -> Iterator[Result]:
    plain, size, plain_time = paths["plain"], SIZE, math.nan
    for path, renderer in paths.items():
        try:
            if scene in CLOSED_FORMS:
                wrong = CLOSED_FORMS[scene](renderer, seconds)
                finding, is_right = f"{wrong:.1%} off the closed form", wrong <= MOST_WRONG
            elif renderer is plain:
                is_right = bool(renderer.frame(seconds).std() > 5)
                finding = "the reference" if is_right else "a blank picture"
            else:
                # Four samples are marched together, by other programs than one.
                psnr = {count: _psnr(renderer, plain, seconds, count) for count in LEAST_PSNR}
                finding = f"{psnr[1]:.0f} and {psnr[4]:.0f} dB from plain"
                is_right = all(psnr[count] >= least for count, least in LEAST_PSNR.items())
            if renderer is plain:
                size = _affordable_size(plain, seconds)
            time = _time(renderer, seconds, size)
        except MarchlineError as error:
            yield Result(scene, path, str(error), False)
            continue
        plain_time = time if renderer is plain else plain_time
        timing = f"{1000 * time:7.1f} ms at {size[0]}x{size[1]}, {plain_time / time:.2f}x plain"
        yield Result(scene, path, finding, is_right, timing)


def _ball(renderer: Renderer, seconds: float) -> float:
    """Each ray's distance to the unit sphere, and Lambert's cosine there."""
    (width, height), camera = SIZE, renderer.timeline.at(seconds).scene.camera
    down, across = np.mgrid[:height, :width] + 0.5
    pitch = 2 * math.tan(math.radians(camera.fov / 2)) / height
    rays = np.dstack([across - width / 2, height / 2 - down, np.full_like(down, -1 / pitch)])
    rays /= np.linalg.norm(rays, axis=2, keepdims=True)
    eye = np.array(camera.position)
    nearest = -rays @ eye
    half_chords = nearest**2 - eye @ eye + 1  # squared; negative for a miss
    hits, depth = half_chords > 0, nearest - np.sqrt(np.abs(half_chords))
    cosine = (eye + depth[..., None] * rays) @ np.array([0, 1, 1]) / math.sqrt(2)
    light = np.where(hits, np.maximum(cosine, 0), 0)
    right_depth = np.isclose(renderer.depth(seconds), np.where(hits, depth, np.inf), rtol=0.02)
    right_light = np.isclose(renderer.linear(seconds), light[..., None], atol=0.06).all(axis=2)
    is_edge = np.abs(half_chords) < 0.15  # a ray is as wide as its pixel, and may graze the ball
    return float(np.mean(~(is_edge | right_depth & right_light)))


def _ramp(renderer: Renderer, seconds: float) -> float:
    width, height = SIZE
    down, across = np.mgrid[:height, :width] + 0.5
    ramp = np.dstack([across / width, 1 - down / height, np.full_like(down, 0.5)])
    return float(np.mean(np.abs(renderer.frame(seconds) - 255 * ramp).max(axis=2) > 2))


CLOSED_FORMS = {"ball": _ball, "ramp": _ramp}


def _psnr(renderer: Renderer, plain: Renderer, seconds: float, samples: int) -> float:
    renderer.samples = plain.samples = samples
    error = np.mean((renderer.frame(seconds) / 255 - plain.frame(seconds) / 255) ** 2)
    return -10 * math.log10(max(float(error), 1e-10))


def _affordable_size(renderer: Renderer, seconds: float) -> Size:
    """Doubling the side each time, since a GPU's time for a small picture is all overhead."""
    size = SIZE
    for larger in reversed(TIMED_SIZES):
        if _time(renderer, seconds, size) * math.prod(larger) / math.prod(size) > TIMED_SECONDS:
            break
        size = larger
    return size


def _time(renderer: Renderer, seconds: float, size: Size) -> float:
    """The best of a few frames, copying to memory included."""
    renderer.samples, times = 1, list[float]()
    renderer.resize(size)
    try:
        while len(times) < 2 or (len(times) < 10 and sum(times) < TIMED_SECONDS / 4):
            begun = perf_counter()
            renderer.pixels(seconds)
            times.append(perf_counter() - begun)
    finally:
        renderer.resize(SIZE)
    return min(times)
