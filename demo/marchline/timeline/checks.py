"""What can be found only by running through a timeline."""

import math
from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from marchline.errors import MarchlineError, Position
from marchline.timeline.curves import Constant
from marchline.timeline.frame import Frame
from marchline.timeline.model import Timeline
from marchline.timeline.shot import Shot
from marchline.timeline.tolerance import tolerant

# Roughly how many moments of a whole demo are tried, so that a long one is checked as quickly.
FRAMES, CAMERAS = 3000, 300
COPIES_A_FRAME = 500  # so many take as long as all the rest, so a crowd is tried less often
SCATTER = 63  # points round the camera's target at which the field is tried
MUSIC_TOLERANCE = 0.5  # seconds
# A fractal's distance is about 0 inside it, never negative. As a share of the way to the target:
TOUCHING = 1e-4
PART_TIME = ("overlays", "transition")  # settings that only some of a shot's frames use

Frames: TypeAlias = dict[float, Frame]  # by time


def failures(timeline: Timeline, frames: Frames | None = None) -> list[MarchlineError]:
    """The first failure of each expression, camera and `animate`, at the moments tried.

    `frames` is given those that work, to spare the later checks from evaluating them again.
    """
    found: dict[Position | None, MarchlineError] = {}
    kept = {} if frames is None else frames

    def keep(time: float) -> None:
        kept[time] = timeline.at(time)

    def attempt(action: Callable[..., object], *arguments: object) -> bool:
        try:
            action(*arguments)
        except MarchlineError as error:
            found.setdefault(error.position, error)
            return False
        return True

    for shot in timeline.shots:
        moving = [
            setting
            for setting in shot.settings
            if not isinstance(setting.curve, Constant | None) and setting.path[0] not in PART_TIME
        ]
        keys = {time for setting in moving for time in setting.key_times}
        times = {*_moments(timeline, shot, FRAMES), *(t for t in keys if shot.start < t < shot.end)}
        for time in sorted(times):
            if not attempt(keep, time):  # one failure would hide the others
                moving = [s for s in moving if attempt(timeline.value, shot, s, time)]
    attempt(timeline.at, timeline.duration)
    return list(found.values())


def forgiving(timeline: Timeline, frames: Frames) -> Timeline:
    """A copy whose failing expressions keep no shader from being compiled."""
    return tolerant(timeline, lambda _: None, frames)


def music_length(timeline: Timeline) -> Iterator[MarchlineError]:
    if timeline.music and abs(timeline.music.duration - timeline.duration) > MUSIC_TOLERANCE:
        result = "cut off" if timeline.music.duration > timeline.duration else "followed by silence"
        yield MarchlineError(
            f"Warning: The music lasts {timeline.music.duration:.1f} s and the shots"
            f" {timeline.duration:.1f} s, so the music is {result}.",
            timeline.shots[-1].position,
        )


def field_faults(
    timeline: Timeline,
    frames: Frames,
    distances: Callable[[float, NDArray[np.float64]], NDArray[np.float32]],
) -> tuple[list[MarchlineError], list[MarchlineError]]:
    """Mistakes for a distance that is NaN, and warnings for one that is in places, or for a camera
    inside a surface. `distances(seconds, points)` is the scene's field."""
    mistakes: list[MarchlineError] = []
    warnings: list[MarchlineError] = []
    scatter = np.random.default_rng(0).uniform(-0.5, 0.5, (SCATTER, 3))
    # Shots of the same effects go together, since a renderer keeps only its latest programs.
    for shot in sorted(timeline.shots, key=lambda shot: [each.effect.name for each in shot.layers]):
        inside, undefined, is_black = [], [], False
        for time in _moments(timeline, shot, CAMERAS):
            try:
                scene = (frames.get(time) or timeline.at(time)).scene
                eye, target = scene.camera.position, scene.camera.target
                away = math.dist(eye, target)
                field = distances(time, np.vstack([eye, target + away * scatter]))
            except MarchlineError:  # which the other checks report
                break
            if field[0] < TOUCHING * away:
                inside.append(time)
            if np.isnan(field).any():
                undefined.append(time)
                is_black |= bool(np.isnan(field[0]))
        if inside:
            message = f'Warning: The camera of "{shot.name}" is inside a surface {_when(inside)}.'
            warnings.append(MarchlineError(message, shot.rig.position))
        if undefined:
            where = "at the camera" if is_black else "in places"
            message = (
                f'The distance in "{shot.name}" is NaN {where} {_when(undefined)}.'
                " Look for 0/0, and for sqrt, log or pow of a negative number."
            )
            error = MarchlineError(message if is_black else f"Warning: {message}", shot.position)
            (mistakes if is_black else warnings).append(error)
    return mistakes, warnings


def _when(times: list[float]) -> str:
    first, last = (f"{round(time, 2):g} s" for time in (times[0], times[-1]))
    return f"at {first}" if first == last else f"at moments from {first} to {last}"


def _moments(timeline: Timeline, shot: Shot, budget: int) -> list[float]:
    """Round times into the shot, since those are where authors' expressions meet zero."""
    copies = sum(layer.copies or sum(g.copies or 0 for g in layer.groups) for layer in shot.layers)
    cost = 1 + copies / COPIES_A_FRAME
    step = 2.0 ** max(math.ceil(math.log2(cost * timeline.duration / budget)), -5)
    return [shot.start + index * step for index in range(math.ceil(shot.duration / step - 1e-9))]
