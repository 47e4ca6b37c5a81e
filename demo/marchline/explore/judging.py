"""Tells the pictures that are not worth a place on the sheet."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Impression:
    cover: float  # the share of the picture that shows a surface
    relief: float  # how much the depth varies over that, as a share of its mean
    noise: float  # the share of it where the depth breaks between one pixel and the next

    @classmethod
    def of(cls, depth: NDArray[Any]) -> "Impression":
        """From the distance along each pixel's ray, which is infinite for a miss."""
        hit = np.isfinite(depth)
        if not hit.any():
            return cls(0.0, 0.0, 0.0)
        # One over the depth changes evenly across a plane, so what is left over is roughness.
        near = 1 / np.maximum(depth, 1e-20).astype(float)
        middle = near[1:-1, 1:-1]
        across = np.abs(near[1:-1, 2:] + near[1:-1, :-2] - 2 * middle)
        down = np.abs(near[2:, 1:-1] + near[:-2, 1:-1] - 2 * middle)
        breaks = (np.minimum(across, down) > middle / len(depth)) & hit[1:-1, 1:-1]
        relief = depth[hit].std() / max(depth[hit].mean(), 1e-20)
        return cls(float(hit.mean()), float(relief), float(breaks.sum() / hit.sum()))

    def fault(self, original: "Impression") -> str | None:
        """A shot that is itself sparse or grainy gets variations that are as much so."""
        if self.cover < min(0.05, 0.5 * original.cover or 1):
            return "empty"
        if self.relief < min(0.01, 0.5 * original.relief or 1):
            return "buried"
        if self.noise > min(max(0.32, 1.2 * original.noise), 0.6):
            return "noisy"
        return None
