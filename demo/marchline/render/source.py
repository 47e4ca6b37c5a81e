"""A source turns one shot into light and depth. Raymarching and Shadertoy are the two."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple, Protocol

from marchline.errors import MarchlineError, did_you_mean
from marchline.render.plan import Blend, Buffer, Draw, Size
from marchline.render.sampling import Sample
from marchline.texture import Texture
from marchline.timeline.frame import Camera, Handover, Scene


class Mode(StrEnum):
    """How rays become colours. All but the first two are views, for finding what is wrong."""

    FAST = auto()
    REFERENCE = auto()
    DEPTH = auto()
    NORMALS = auto()
    STEPS = auto()
    ID = auto()
    POSITION = auto()
    SLICE = auto()

    @classmethod
    def of(cls, view: str | None, reference: bool = False) -> "Mode":
        if view and view not in VIEWS:
            known = did_you_mean(view, VIEWS) or f" The views are {', '.join(VIEWS)}."
            raise MarchlineError(f'There is no view "{view}".{known}')
        return cls(view) if view else cls.REFERENCE if reference else cls.FAST

    @property
    def is_view(self) -> bool:
        return self in VIEWS


VIEWS = tuple(mode.value for mode in Mode)[2:]


class RowOrders(NamedTuple):
    """The order of each table of copies, which composing fills in. Where it is handed from frame
    to frame, a copy keeps its row, so that a baked plan can blend and compress the tables."""

    kept: dict[object, bytes]
    may_change: bool = False  # whether one that no longer suits its copies is replaced


@dataclass(frozen=True, slots=True)
class Options:
    """All that a plan depends on besides the frame."""

    size: Size  # of the output: it sets the aspect, and how finely text is drawn
    mode: Mode = Mode.FAST
    samples: int = 1
    shutter: float = 0.0  # seconds
    bits: int = 8  # of each channel of the result
    full_floats: bool = False  # whether light is summed in them, even where halves would do
    bake: bool = True  # without it, no change of a value changes a program
    packets: bool = True  # whether samples may be marched four at a time
    is_live: bool = False  # whether bounced light may be averaged with that of earlier frames
    # The memories that this picture goes into, each with the seconds since its last.
    remembered: tuple[tuple[str, float], ...] = ()
    # For each state whose steps have been skipped, the number of the last of those that were drawn.
    counted: tuple[tuple[str, int], ...] = ()
    orders: RowOrders | None = None

    @property
    def aspect(self) -> float:
        return self.size[0] / self.size[1]


class View(NamedTuple):
    """What one picture shows: a scene, or two that morph."""

    scene: Scene
    morph: Handover | None = None


class Accumulation(NamedTuple):
    """Where a sample goes. Its rgb is linear light, and its alpha inverse depth: the distance to
    the camera's target over the distance to the surface, or 0 for none."""

    target: Buffer
    weight: float
    blend: Blend


class PictureSource(Protocol):
    """A view at one moment."""

    camera: Camera
    has_lens: bool
    takes_packets: bool
    is_display_referred: bool  # its colours are final, so they keep full floats and get no tone map

    def shared(self) -> Iterator[Draw]:
        """What is drawn once for all of a frame's samples."""

    def at(self, view: View) -> "PictureSource":
        """The same shot at another moment of the shutter time, still using what was `shared`."""

    def sample(self, sample: Sample, into: Accumulation) -> Iterator[Draw]:
        """One sample of every pixel."""

    def probe(self, points: Texture, target: Buffer) -> Iterator[Draw]:
        """The distance field at each point. With no geometry, nothing."""

    def pick(self, uv: tuple[float, float], target: Buffer) -> Iterator[Draw]:
        """The point seen at a place in the picture, and 1 + its layer; or 0 for none."""
