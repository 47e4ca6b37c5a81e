"""For effect authors' own tests: render an effect, and find its NaN and its overestimates."""

import functools
import json
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from marchline.glsl import parse_shader
from marchline.glsl.tokens import rename
from marchline.render import LiveRenderer, Renderer
from marchline.render.gpu import headless_context
from marchline.timeline import Timeline, load
from marchline.timeline.frame import Frame

__all__ = ["Audit", "audit_effect", "descend", "render_effect", "single_shot"]

Floats: TypeAlias = NDArray[np.floating[Any]]
Field: TypeAlias = Callable[[Floats], Floats]  # from points (n, 3) to distances (n,)

MATERIAL_PROBE = Path(__file__).with_suffix(".glsl")
DESCENT_STEPS = 24
SHORTEST_DISTANCE = 1e-3  # of the region's size; nearer than this, float32 blurs the gradient


@dataclass(frozen=True, eq=False)
class Audit:
    """What sampling found at one moment. Sampling can show a fault, but not prove there is none."""

    picture: NDArray[np.uint8]
    samples: int
    undefined: Floats  # (n, 3): where the distance is NaN or infinite
    unshaded: Floats  # (n, 3): places on the surface where the material is
    overestimated: Floats  # (n, 3): where the distance is too long, worst first
    worst: float  # the greatest ratio of a step's length to the true distance
    clearance: float  # the distance at the camera

    @property
    def problems(self) -> list[str]:
        """A sentence for each kind of fault that was found."""
        problems = []
        if len(self.undefined):
            problems.append(f"The distance is NaN or infinite {self._at(self.undefined)}.")
        if len(self.unshaded):
            problems.append(f"The material is NaN or infinite {self._at(self.unshaded)}.")
        if len(self.overestimated):
            problems.append(
                f"The distance is up to {self.worst:.2f} times too long "
                f"{self._at(self.overestimated)}. Divide it by that, or lower the look's stride."
            )
        if self.clearance <= 0:
            problems.append("The camera is inside a surface.")
        return problems

    def _at(self, points: Floats) -> str:
        first = ", ".join(f"{part:.4g}" for part in points[0])
        return f"at {len(points)} of {self.samples} points, such as ({first})"


def single_shot(effect: str | Path, *, plugins: Iterable[Path | str] = (), **shot: Any) -> Timeline:
    """An hour of one effect, named or in a .glsl file. `shot` holds any other shot keys."""
    if Path(effect).suffix.lower() == ".glsl":
        effect = Path(effect).resolve()
    shots = [{"effect": effect, "duration": 3600, **shot}]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "shot.yaml")
        path.write_text(json.dumps({"shots": shots}, default=_plain, ensure_ascii=False), "utf-8")
        return load(path, plugins=plugins)


def render_effect(
    effect: str | Path,
    at: float = 0.0,
    *,
    size: tuple[int, int] = (320, 180),
    samples: int = 1,
    **shot: Any,
) -> NDArray[np.uint8]:
    """The picture `at` seconds into `single_shot(effect, **shot)`."""
    with Renderer(single_shot(effect, **shot), size, samples) as renderer:
        return renderer.frame(at)


def audit_effect(
    effect: str | Path,
    at: float = 0.0,
    *,
    size: tuple[int, int] = (160, 90),
    reach: float | None = None,
    tolerance: float = 1.05,
    **shot: Any,
) -> Audit:
    """Render `single_shot(effect, **shot)`, and sample its field round the camera's target.

    Samples `reach` as far as the camera unless told otherwise. A step that is at most `tolerance`
    times the true distance passes.
    """
    timeline = single_shot(effect, **shot)
    with Renderer(timeline, size) as renderer:
        picture = renderer.frame(at)
    frame = timeline.at(at)
    eye, target = np.array(frame.scene.camera.position), np.array(frame.scene.camera.target)
    reach = reach or float(np.linalg.norm(eye - target))
    points = _sample_points(target, reach)
    with headless_context() as gl:
        live = LiveRenderer(gl, size)
        field = functools.partial(live.distances, frame)
        distances, clearance = field(points), float(field(eye[None])[0])
        defined = np.isfinite(distances)
        outside = points[defined & (distances > SHORTEST_DISTANCE * reach)]
        ratios, landed = descend(field, outside)
        landed = landed[ratios > 0]
        unshaded = landed[~np.isfinite(live.distances(_material_probe(frame), landed))]
    gl.release()
    ratios = ratios * frame.scene.look["stride"]
    worst_first = np.argsort(-ratios)[: np.count_nonzero(ratios > tolerance)]
    worst = float(ratios.max(initial=0.0))
    return Audit(
        picture, len(points), points[~defined], unshaded, outside[worst_first], worst, clearance
    )


def descend(field: Field, points: Floats) -> tuple[Floats, Floats]:
    """Walk from points outside to the surface. Gives the field over the way there, and the ends.

    The nearest surface is no further than the one found, so a ratio above 1 is an overestimate.
    It is 0 where none was found. Unlike a test of the slope, this forgives harmless steepness.
    """
    claimed = field(points)
    nearest = np.full(len(points), np.inf)
    walkers, stride = points, 0.5 * claimed
    for _ in range(DESCENT_STEPS):
        probes = walkers + 0.1 * stride[:, None] * np.eye(4, 3, -1)[:, None]
        values = field(probes.reshape(-1, 3)).reshape(4, len(points))
        with np.errstate(all="ignore"):  # a flat or undefined field leaves its walker standing
            here, slope = values[0], (values[1:] - values[0]).T
            uphill = slope / np.linalg.norm(slope, axis=1, keepdims=True)
            step = np.clip(0.5 * here, -stride, stride)[:, None] * uphill
        travelled = np.linalg.norm(walkers - points, axis=1) + np.maximum(here, 0.0)
        nearest = np.where(here < 0.005 * claimed, np.minimum(nearest, travelled), nearest)
        # Shrinking strides settle on the surface however much the field overshoots.
        walkers, stride = walkers - np.where(np.isfinite(step), step, 0.0), 0.8 * stride
    return claimed / nearest, walkers


def _sample_points(centre: Floats, reach: float) -> Floats:
    """A scatter, and the axes and the origin, where divisions by zero tend to be."""
    scatter = np.random.default_rng(0).uniform(-reach, reach, (4000, 3))
    axes = reach * np.arange(-16, 17)[:, None, None] / 16 * np.eye(3)
    return np.vstack([np.unique(axes.reshape(-1, 3), axis=0), centre + scatter])


def _material_probe(frame: Frame) -> Frame:
    """The frame with its material for a field. A picture would not do: it clamps NaN away."""
    if not frame.scene.layers:
        return frame
    (layer,) = frame.scene.layers
    shader = layer.effect.shader
    if "surface" not in shader.functions:
        return frame
    text = rename(shader.code.text, frozenset({"sdf"}), "audited_")
    probe = parse_shader(f"{text}\n{MATERIAL_PROBE.read_text()}", shader.path)
    layers = (replace(layer, effect=replace(layer.effect, shader=probe)),)
    return replace(frame, scene=replace(frame.scene, layers=layers))


def _plain(value: object) -> object:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)
