"""Rays from a camera, and where in the pixel, on the lens and in the shutter each sample falls."""

import functools
import math
from typing import NamedTuple

from marchline.glsl import Value
from marchline.render.buffers import Size
from marchline.timeline.frame import Camera, Vec3

GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


class Sample(NamedTuple):
    jitter: tuple[float, float] = (0.0, 0.0)  # from the pixel's centre, in pixels
    lens: tuple[float, float] = (0.0, 0.0)  # in the unit disc
    moment: float = 0.0  # from the middle of the shutter, as a share of it
    pitch: float = 1.0  # pixels of the final picture between samples; detail follows the former
    careful: bool = False  # one of several, so it must be accurate and not only plausible
    spoke: tuple[float, float] = (0.0, 0.0)  # if set, four samples: here, and each quarter turn on


@functools.cache
def pattern(count: int) -> tuple[Sample, ...]:
    """Samples that are evenly spread in each dimension, and centred."""
    if count == 1:
        return (Sample(),)
    # A lattice: each sample has a row and a column to itself, as far from the rest as can be.
    strides = [stride for stride in range(1, count) if math.gcd(stride, count) == 1]
    stride = max(strides, key=lambda stride: _closest_pair(stride, count))
    rows = (1, 3, 0, 2) if count == 4 else [index * stride % count for index in range(count)]
    rings, moments = _shuffled(count, math.sqrt(2)), _shuffled(count, math.sqrt(3))
    discs = [
        math.sqrt((ring + 0.5) / count) * math.e ** (1j * GOLDEN_ANGLE * ring) for ring in rings
    ]
    centred = [point - sum(discs) / count for point in discs]
    return tuple(
        Sample(
            ((column + 0.5) / count - 0.5, (row + 0.5) / count - 0.5),
            (point.real, point.imag),
            (moment + 0.5) / count - 0.5,
            careful=True,
        )
        for column, (row, point, moment) in enumerate(zip(rows, centred, moments, strict=True))
    )


@functools.cache
def fours(count: int) -> tuple[Sample, ...]:
    """`count` groups of four samples. Each group shares its moment, prepass and shadows."""
    groups = []
    for sample in pattern(count):
        # Within one quarter of the pixel, set so that each sample has its own row and column.
        x, y = (0.25 + part / 2 for part in sample.jitter)
        spoke = x + 0.125 / count, y - 0.125 / count
        groups.append(Sample(sample.jitter, moment=sample.moment, careful=True, spoke=spoke))
    return tuple(groups)


def progressive(index: int, pitch: float) -> Sample:
    """An endless sequence that is evenly spread wherever it stops: steps by the plastic ratio."""
    x, y = (index * 0.7548776662 + 0.5) % 1, (index * 0.5698402910 + 0.5) % 1
    return Sample((x - 0.5, y - 0.5), pitch=pitch)


def _closest_pair(stride: int, count: int) -> float:
    return min(math.hypot(step, math.remainder(step * stride, count)) for step in range(1, count))


def _shuffled(count: int, step: float) -> list[int]:
    return sorted(range(count), key=lambda index: index * step % 1)


def axes(camera: Camera) -> tuple[Vec3, Vec3, Vec3]:
    """Right, up and forward."""
    forward = unit(_sum((1, camera.target), (-1, camera.position)))
    x, y, z = forward
    right = unit((-z, 0.0, x)) if math.hypot(x, z) > 1e-9 else (1.0, 0.0, 0.0)
    up = (-right[2] * y, right[2] * x - right[0] * z, right[0] * y)
    cos, sin = math.cos(math.radians(camera.roll)), math.sin(math.radians(camera.roll))
    return _sum((cos, right), (-sin, up)), _sum((sin, right), (cos, up)), forward


def rays(camera: Camera, size: Size, sample: Sample, aspect: float) -> dict[str, Value]:
    """The uniforms of rays.glsl. `aspect` is the whole picture's, which `size` only rounds."""
    right, up, forward = axes(camera)
    half_height = math.tan(math.radians(camera.fov) / 2)
    across, high = 2 * half_height * aspect / size[0], 2 * half_height / size[1]
    # Moving on the lens shears the rays so that they still meet on the plane in focus.
    lens_x, lens_y = (camera.aperture * part for part in sample.lens)
    x = (0.5 + sample.jitter[0] - size[0] / 2) * across - lens_x
    y = (0.5 + sample.jitter[1] - size[1] / 2) * high - lens_y
    return {
        "eye": _sum(
            (1, camera.position), (lens_x * camera.focus, right), (lens_y * camera.focus, up)
        ),
        "rayAcross": _sum((across, right)),
        "rayUp": _sum((high, up)),
        "rayCorner": _sum((1, forward), (x, right), (y, up)),
        "footprint": high / 2 / sample.pitch,
        "pitch": sample.pitch,
        "careful": sample.careful,
        "spoke": sample.spoke,
        "jitter": sample.jitter,
        "spill": max(sample.spoke) + max(map(abs, sample.jitter)) if any(sample.spoke) else 0.0,
        "targetDistance": math.dist(camera.position, camera.target),
    }


def projection(camera: Camera, aspect: float) -> dict[str, Value]:
    """The uniforms with which temporal.glsl finds a point in this camera's picture."""
    right, up, forward = axes(camera)
    scale = 0.5 / math.tan(math.radians(camera.fov) / 2)
    rows = _sum((scale / aspect, right)), _sum((scale, up)), forward
    return {"pastEye": camera.position, "pastView": rows}


def project(camera: Camera, direction: Vec3, aspect: float) -> Vec3:
    """Where a direction falls in the picture, from 0 to 1, and its cosine to the view's axis."""
    x, y, z = (sum(a * b for a, b in zip(axis, direction, strict=True)) for axis in axes(camera))
    scale = 0.5 / (math.tan(math.radians(camera.fov) / 2) * max(abs(z), 1e-4))
    return 0.5 + x * scale / aspect, 0.5 + y * scale, z


def _sum(*terms: tuple[float, Vec3]) -> Vec3:
    x = y = z = 0.0
    for weight, (a, b, c) in terms:
        x, y, z = x + weight * a, y + weight * b, z + weight * c
    return x, y, z


def unit(vector: Vec3) -> Vec3:
    return _sum((1 / (math.hypot(*vector) or 1), vector))
