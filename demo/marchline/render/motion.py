"""Whether a picture moves so little while the shutter is open that a few moments can blur it.

Two small pictures are compared, not cameras or shapes, so that moving paint and light count too.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from marchline.render import optics
from marchline.render.buffers import shrunk
from marchline.render.pipeline import Pipeline, Take

FEWEST_SAMPLES = 16  # in fours, these are four moments
SLOW = 8  # pixels of blur; any more, and four moments would show as four copies
PATCH = 3  # the side of the squares, in the small pictures' pixels, over which noise averages out
FAINT = 0.05  # of white: a change too small to show copies


def is_slow(pipeline: Pipeline, opening: Take, closing: Take) -> bool:
    """Where a picture shifts by less than a pixel, it changes by less than its own slope."""
    first, last = (_glimpse(pipeline, take) for take in (opening, closing))
    # The lesser slope, so that a speck which has left its patch leaves nothing to explain it.
    slope = np.minimum(*(_patches(np.hypot(*np.gradient(p, axis=(0, 1)))) for p in (first, last)))
    return bool(np.all(_patches(abs(last - first)) < slope + FAINT))


def _glimpse(pipeline: Pipeline, take: Take) -> NDArray[np.float32]:
    """About as the eye would see it."""
    width, height = (max(side, PATCH) for side in shrunk(pipeline.size, SLOW))
    picture = pipeline.buffers.get("glimpse", (width, height), (width, height), "f2", masked=True)
    pipeline.expose(take, optics.fours(1)[0], picture)
    light = picture.read()[..., :3]
    return np.asarray(np.sqrt(light / np.hypot(1, light)))


def _patches(picture: NDArray[np.float32]) -> NDArray[np.float32]:
    """The mean of every square."""
    return np.asarray(sliding_window_view(picture.mean(axis=2), (PATCH, PATCH)).mean(axis=(2, 3)))
