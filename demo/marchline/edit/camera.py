"""The moves of a fly camera, at a speed that follows its distance to the nearest surface."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from marchline.render.camera import axes
from marchline.timeline.frame import Camera, Vec3
from marchline.timeline.functions import clamp

STEEPEST = math.radians(89.5)
NEAREST = 2e-5  # to a surface, as a share of the coordinates: float32 shows nothing finer
LONGEST_STEP = 0.5  # the share of the way to the nearest surface that one step can take
Field = Callable[[Vec3], float]


def distance(camera: Camera) -> float:
    return math.dist(camera.position, camera.target)


def turned(camera: Camera, across: float, up: float) -> Camera:
    """Looking further right and up, in radians."""
    return replace(
        camera, target=as_vec3(np.add(camera.position, _line_of_sight(camera, across, up)))
    )


def orbited(camera: Camera, across: float, up: float) -> Camera:
    return replace(
        camera, position=as_vec3(np.subtract(camera.target, _line_of_sight(camera, across, up)))
    )


def moved(camera: Camera, direction: Vec3, amount: float, field: Field) -> Camera:
    """A step right, up and forward. Its length is `amount` times the distance to any surface."""
    heading = np.dot(direction, axes(camera)) / math.hypot(*direction)
    step = _step(camera, heading, amount, field)
    position, target = (as_vec3(np.add(point, step)) for point in (camera.position, camera.target))
    return replace(camera, position=position, target=target)


def dollied(camera: Camera, notches: float, field: Field) -> Camera:
    """Nearer to the target, which stays, or further from it."""
    heading = np.multiply(axes(camera)[2], math.copysign(1, notches))
    step = _step(camera, heading, 0.2 * abs(notches), lambda p: min(field(p), distance(camera)))
    after = replace(camera, position=as_vec3(np.add(camera.position, step)))
    return after if distance(after) > _nearest(camera) else camera


def _step(camera: Camera, heading: ArrayLike, amount: float, field: Field) -> ArrayLike:
    gap, nearest = field(camera.position), _nearest(camera)
    if not gap > 0:  # inside something, the way out should not take for ever
        return np.asarray(heading, float) * min(amount, LONGEST_STEP) * 0.25 * distance(camera)
    room = clamp(gap, nearest, 4 * distance(camera))
    step = np.asarray(heading, float) * min(amount, LONGEST_STEP) * room
    # A distance function can overestimate, so the place of arrival is asked too.
    is_safe = field(as_vec3(np.add(camera.position, step))) >= min(nearest, gap)
    return step * is_safe


def _nearest(camera: Camera) -> float:
    return NEAREST * max(math.hypot(*camera.position), 0.01 * distance(camera))


def _line_of_sight(camera: Camera, across: float, up: float) -> Vec3:
    x, y, z = axes(camera)[2]
    bearing = math.atan2(x, z) - across
    pitch = clamp(math.atan2(y, math.hypot(x, z)) + up, -STEEPEST, STEEPEST)
    unit = math.cos(pitch) * math.sin(bearing), math.sin(pitch), math.cos(pitch) * math.cos(bearing)
    return as_vec3(np.multiply(unit, distance(camera)))


def as_vec3(parts: ArrayLike) -> Vec3:
    x, y, z = np.asarray(parts, float).tolist()
    return x, y, z
