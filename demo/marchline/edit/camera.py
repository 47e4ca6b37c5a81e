"""The free camera. It is a pair of changed values, the camera's position and its target."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from marchline.errors import MarchlineError
from marchline.render.camera import axes
from marchline.timeline import Shot, Timeline
from marchline.timeline.frame import Camera, Frame, Vec3
from marchline.timeline.functions import clamp
from marchline.timeline.moment import KeyPath, Overrides
from marchline.timeline.timing import INSIDE

POSITION: KeyPath = ("camera", "position")
TARGET: KeyPath = ("camera", "target")
FOCUS: KeyPath = ("camera", "focus")
FOV: KeyPath = ("camera", "fov")
STEADY: Overrides = {("camera", "shake", "amount"): 0.0}
# What moves the camera from its written position, and so gives way when that is set.
MOVERS = ("path", "along", "ahead", "dolly", "orbit")
STEEPEST = math.radians(89.5)
NEAREST = 2e-5  # to a surface, as a share of the coordinates: float32 shows nothing finer
BOLDEST = 0.5  # the share of the clearance that one step can take
Field = Callable[[Vec3], float]


def is_mover(path: KeyPath) -> bool:
    return path[0] == "camera" and path[1] in MOVERS


def steady_camera(timeline: Timeline, shot: Shot, seconds: float, changes: Overrides) -> Camera:
    """A shot's camera at a time, without its shake."""
    inside = clamp(seconds, shot.start, shot.end - INSIDE)
    return flown(timeline, inside, {shot.index: {**changes, **STEADY}}).scene.camera


def flown(timeline: Timeline, seconds: float, changes: dict[int, Overrides]) -> Frame:
    """The frame, seen from the free camera if its shot has one."""
    shot = timeline.shot_at(seconds)
    own = changes.get(shot.index, {})
    if POSITION not in own:
        return timeline.at(seconds, changes)
    frame = timeline.at(seconds, changes | {shot.index: {**own, **STEADY, ("camera", "dolly"): 0}})
    camera = replace(frame.scene.camera, position=own[POSITION], target=own[TARGET])
    if not reach(camera):
        raise MarchlineError("The camera is at its own target.")
    if FOCUS not in own and shot.rig.group.settings["focus"].curve is None:
        camera = replace(camera, focus=reach(camera))
    return replace(frame, scene=replace(frame.scene, camera=camera))


def reach(camera: Camera) -> float:
    return math.dist(camera.position, camera.target)


def turned(camera: Camera, across: float, up: float) -> Camera:
    """Looking further right and up, in radians."""
    return replace(camera, target=_vec(np.add(camera.position, _sight(camera, across, up))))


def orbited(camera: Camera, across: float, up: float) -> Camera:
    return replace(camera, position=_vec(np.subtract(camera.target, _sight(camera, across, up))))


def moved(camera: Camera, direction: Vec3, effort: float, field: Field) -> Camera:
    """A step right, up and forward. Its length is `effort` times the distance to any surface."""
    heading = np.dot(direction, axes(camera)) / math.hypot(*direction)
    step = _step(camera, heading, effort, field)
    position, target = (_vec(np.add(point, step)) for point in (camera.position, camera.target))
    return replace(camera, position=position, target=target)


def dollied(camera: Camera, notches: float, field: Field) -> Camera:
    """Nearer to the target, which stays, or further from it."""
    heading = np.multiply(axes(camera)[2], math.copysign(1, notches))
    step = _step(camera, heading, 0.2 * abs(notches), lambda p: min(field(p), reach(camera)))
    after = replace(camera, position=_vec(np.add(camera.position, step)))
    return after if reach(after) > _nearest(camera) else camera


def rounded(point: Vec3, scale: float) -> Vec3:
    """With no more digits than show, where the nearest thing is `scale` away."""
    digits = 3 - math.floor(math.log10(max(scale, 1e-9)))
    return _vec([round(part, digits) + 0.0 for part in point])


def _step(camera: Camera, heading: ArrayLike, effort: float, field: Field) -> ArrayLike:
    clearance, nearest = field(camera.position), _nearest(camera)
    if not clearance > 0:  # inside something, the way out should not take for ever
        return np.asarray(heading, float) * min(effort, BOLDEST) * 0.25 * reach(camera)
    room = clamp(clearance, nearest, 4 * reach(camera))
    step = np.asarray(heading, float) * min(effort, BOLDEST) * room
    # A distance function can overestimate, so the place of arrival is asked too.
    is_safe = field(_vec(np.add(camera.position, step))) >= min(nearest, clearance)
    return step * is_safe


def _nearest(camera: Camera) -> float:
    return NEAREST * max(math.hypot(*camera.position), 0.01 * reach(camera))


def _sight(camera: Camera, across: float, up: float) -> Vec3:
    x, y, z = axes(camera)[2]
    bearing = math.atan2(x, z) - across
    pitch = clamp(math.atan2(y, math.hypot(x, z)) + up, -STEEPEST, STEEPEST)
    unit = math.cos(pitch) * math.sin(bearing), math.sin(pitch), math.cos(pitch) * math.cos(bearing)
    return _vec(np.multiply(unit, reach(camera)))


def _vec(parts: ArrayLike) -> Vec3:
    x, y, z = np.asarray(parts, float).tolist()
    return x, y, z
