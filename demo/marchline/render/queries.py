"""Questions about a frame's geometry, answered by drawing."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marchline.render.compose import source_of, views
from marchline.render.gpu import Executor
from marchline.render.plan import Buffer, Format
from marchline.render.source import Options
from marchline.texture import Texture
from marchline.timeline.frame import Frame, Vec3


class Pick(NamedTuple):
    point: Vec3
    layer: int


def distances(
    executor: Executor, frame: Frame, options: Options, points: ArrayLike
) -> NDArray[np.float32]:
    """The distance field at points of shape (n, 3); infinity where the shot has no geometry."""
    flat = np.asarray(points, np.float32).reshape(-1, 3)
    found = np.full(len(flat), np.inf, np.float32)
    source, side = source_of(views(frame)[0], options), 8 if len(flat) <= 64 else 128
    target = Buffer("probe", Format.RGBA32F, (side, side))
    for first in range(0, len(flat), side * side):
        some = flat[first : first + side * side]
        square = Texture(np.resize(some, (side, side, 3)), filter="nearest")
        if plan := list(source.probe(square, target)):
            executor.run(plan)
            found[first : first + len(some)] = executor.read(target)[::-1, :, 0].ravel()[
                : len(some)
            ]
    return found


def pick(
    executor: Executor, frame: Frame, options: Options, uv: tuple[float, float]
) -> Pick | None:
    """The surface seen at a place in the picture, from (0, 0) at its bottom left to (1, 1)."""
    target = Buffer("probe", Format.RGBA32F, (1, 1))
    if not (plan := list(source_of(views(frame)[0], options).pick(uv, target))):
        return None
    executor.run(plan)
    x, y, z, layer = executor.read(target)[0, 0].tolist()
    return Pick((x, y, z), round(layer) - 1) if layer else None
