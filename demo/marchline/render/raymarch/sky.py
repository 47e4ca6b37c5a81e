"""An image of the sky as a light.

Paths would find a small bright sun only by chance, so each such spot is taken out of the image and
becomes a distant lamp, which is aimed at.
"""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from marchline.texture import Texture

Floats = NDArray[np.float32]

LIGHT_ROWS, AMBIENT_ROWS = 256, 24
MOST_SPOTS = 4
WIDEST_SPOT = math.radians(7)  # from its middle to its edge
BRIGHT = 30  # times the sky's mean: what a spot exceeds
WORTHWHILE = 0.03  # of the sky's whole light: what a spot holds


class Spot(NamedTuple):
    direction: tuple[float, ...]
    color: tuple[float, ...]  # what a white matte surface that faced it would give
    radius: float  # as an angle


class SkyLight(NamedTuple):
    rest: Texture  # the image without its spots
    ambient: Texture  # for each normal, what a white matte surface gives under that
    spots: tuple[Spot, ...]


@functools.lru_cache(maxsize=8)
def sky_light(image: Texture) -> SkyLight:
    light = _resampled(image.pixels[..., :3], min(len(image.pixels), LIGHT_ROWS))
    directions, areas = _sphere(*light.shape[:2])
    whole = float((light.mean(axis=2) * areas).sum())
    ceiling, spots = BRIGHT * whole / (4 * math.pi), []
    for _ in range(MOST_SPOTS):
        brightness = light.mean(axis=2)
        peak = np.unravel_index(brightness.argmax(), brightness.shape)
        near = directions @ directions[peak] > math.cos(WIDEST_SPOT)
        inside = near & (brightness > ceiling)
        # What is left in its place is the sky round it.
        around = np.median(light[near & ~inside], axis=0) if (near & ~inside).any() else 0.0
        excess = (light[inside] - around) * areas[inside, np.newaxis]
        weights = excess.mean(axis=1)
        if weights.sum() <= WORTHWHILE * whole:
            break
        mean = weights @ directions[inside].astype(float) / weights.sum()
        length = min(float(np.linalg.norm(mean)), 1.0)  # of a disc, 1 - radius^2 / 4
        radius = max(2 * math.sqrt(1 - length), 0.005)
        spots.append(Spot(tuple(mean / length), tuple(excess.sum(axis=0) / math.pi), radius))
        light[inside] = around

    coarse = _resampled(light, min(len(light), AMBIENT_ROWS))
    normals, (directions, areas) = (
        _sphere(AMBIENT_ROWS, 2 * AMBIENT_ROWS)[0],
        _sphere(*coarse.shape[:2]),
    )
    cosines = np.maximum(normals @ directions.reshape(-1, 3).T, 1e-9) * areas.ravel()
    ambient = cosines @ coarse.reshape(-1, 3) / cosines.sum(axis=2, keepdims=True)
    return SkyLight(Texture(light), Texture(ambient, filter="linear"), tuple(spots))


def _resampled(pixels: NDArray[np.floating], rows: int) -> Floats:
    """Smaller, and at most twice as wide as high. Each new texel is the mean of those in it."""
    for axis, count in enumerate((rows, min(2 * rows, pixels.shape[1]))):
        edges = np.arange(count + 1) * pixels.shape[axis] // count
        sums = np.add.reduceat(pixels, edges[:-1], axis, np.float32)
        pixels = sums / np.expand_dims(np.diff(edges), (1 - axis, 2))
    return pixels.astype(np.float32)


def _sphere(rows: int, columns: int) -> tuple[Floats, Floats]:
    """Each texel's direction and solid angle, laid out as panorama() in lib/sky.glsl reads them."""
    latitude, longitude = np.meshgrid(
        ((np.arange(rows) + 0.5) / rows - 0.5) * math.pi,
        ((np.arange(columns) + 0.5) / columns - 0.5) * math.tau,
        indexing="ij",
    )
    level = np.cos(latitude)
    directions = np.dstack(
        [level * np.sin(longitude), np.sin(latitude), -level * np.cos(longitude)]
    )
    return directions.astype(np.float32), (level * 4 * math.pi / level.sum()).astype(np.float32)
