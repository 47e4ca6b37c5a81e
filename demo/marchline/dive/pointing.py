"""Turns a place in a shot's picture into the start of a new dive."""

import math

import numpy as np

from marchline.dive.search import Lead, leads_along, normalized
from marchline.dive.series import WIDEST, Array, Dive
from marchline.errors import MarchlineError
from marchline.timeline import Timeline
from marchline.timeline.frame import Camera


def leads_at(
    timeline: Timeline, seconds: float, pixel: tuple[float, ...], size: tuple[int, int]
) -> tuple[list[Lead], float]:
    """The surface under a pixel, and the shot's depth at that moment."""
    shot, scene = timeline.shot_at(seconds), timeline.at(seconds).scene
    names = [layer.effect.name for layer in shot.layers]
    if names[:1] != ["mandelbulb_zoom"]:
        raise MarchlineError(f'The effect of "{shot.name}" is not mandelbulb_zoom.', shot.position)
    layer = scene.layers[0]
    placement, values = layer.placement, layer.effect.values
    if any(placement["position"]) or any(placement["rotation"]) or placement["scale"] != 1:
        raise MarchlineError("To point into a dive, leave it unplaced.", shot.position)
    depth = math.log10(WIDEST / values["unit"])
    dive = Dive.to(values["toBulb"][:, 3].tolist(), values["rest"])
    leads = leads_along(
        dive, depth, np.array(scene.camera.position), _ray(scene.camera, pixel, size)
    )
    if not leads:
        raise MarchlineError(
            "That pixel shows the sky or the far distance. Point at a nearer shape."
        )
    return leads, round(depth, 6)


def _ray(camera: Camera, pixel: tuple[float, ...], size: tuple[int, int]) -> Array:
    forward = normalized(np.subtract(camera.target, camera.position))
    right = normalized(np.cross(forward, [0, 1, 1e-12]))
    # As complex numbers, with y downwards, so that the camera's roll is a product.
    place = (complex(*pixel) - complex(*size) / 2) * np.exp(1j * math.radians(camera.roll))
    place *= 2 * math.tan(math.radians(camera.fov) / 2) / size[1]
    return normalized(forward + place.real * right + place.imag * np.cross(forward, right))
