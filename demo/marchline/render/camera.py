"""A camera's axes, its projection, and the way between two cameras."""

import math
from dataclasses import astuple

from marchline.glsl import Value
from marchline.timeline.frame import Camera, Vec3


def axes(camera: Camera) -> tuple[Vec3, Vec3, Vec3]:
    """Right, up and forward."""
    forward = unit(_sum((1, camera.target), (-1, camera.position)))
    x, y, z = forward
    right = unit((-z, 0.0, x)) if math.hypot(x, z) > 1e-9 else (1.0, 0.0, 0.0)
    up = (-right[2] * y, right[2] * x - right[0] * z, right[0] * y)
    cos, sin = math.cos(math.radians(camera.roll)), math.sin(math.radians(camera.roll))
    return _sum((cos, right), (-sin, up)), _sum((sin, right), (cos, up)), forward


def half_height(camera: Camera) -> float:
    """Of the picture, one unit away."""
    return math.tan(math.radians(camera.fov) / 2)


def target_distance(camera: Camera) -> float:
    return math.dist(camera.position, camera.target)


def camera_values(
    camera: Camera, aspect: float, lens: tuple[float, float] = (0.0, 0.0)
) -> dict[str, Value]:
    """The uniforms of raymarch/lib/camera.glsl, for a place in the lens's unit disc."""
    right, up, forward = axes(camera)
    x, y = (camera.aperture * part for part in lens)
    height = half_height(camera)
    return {
        "eye": _sum((1, camera.position), (x * camera.focus, right), (y * camera.focus, up)),
        "cameraRight": right,
        "cameraUp": up,
        "cameraForward": forward,
        "halfFrame": (height * aspect, height),
        "lensShear": (x, y),
        "targetDistance": target_distance(camera),
    }


def project(camera: Camera, direction: Vec3, aspect: float) -> Vec3:
    """Where a direction falls in the picture, from 0 to 1, and its cosine to the view's axis."""
    x, y, z = (sum(a * b for a, b in zip(axis, direction, strict=True)) for axis in axes(camera))
    scale = 0.5 / (half_height(camera) * max(abs(z), 1e-4))
    return 0.5 + x * scale / aspect, 0.5 + y * scale, z


def between(a: Camera, b: Camera, share: float) -> Camera:
    """Swings round the target, since a straight line could lead through what both look at."""

    def polar(camera: Camera) -> tuple[float, float, float]:
        x, y, z = _sum((1, camera.position), (-1, camera.target))
        return math.log(math.hypot(x, y, z)), math.atan2(y, math.hypot(x, z)), math.atan2(x, z)

    start, end = polar(a), polar(b)
    end = (*end[:2], start[2] + math.remainder(end[2] - start[2], math.tau))
    log_distance, rise, bearing = mix(start, end, share)
    _, target, *rest = mix(astuple(a), astuple(b), share)
    away = math.cos(rise) * math.sin(bearing), math.sin(rise), math.cos(rise) * math.cos(bearing)
    return Camera(_sum((1, target), (math.exp(log_distance), away)), target, *rest)


def mix(a: Value, b: Value, share: float) -> Value:
    if isinstance(a, tuple):
        return tuple(mix(x, y, share) for x, y in zip(a, b, strict=True))
    return a + (b - a) * share


def unit(vector: Vec3) -> Vec3:
    return _sum((1 / (math.hypot(*vector) or 1), vector))


def _sum(*terms: tuple[float, Vec3]) -> Vec3:
    x = y = z = 0.0
    for weight, (a, b, c) in terms:
        x, y, z = x + weight * a, y + weight * b, z + weight * c
    return x, y, z
