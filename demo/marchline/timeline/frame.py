"""One moment of a demo in plain values: all that the renderer knows of a timeline.

Colours are linear. `animated` holds the names whose values can change during the shot; the
renderer may build its programs around the others.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, Protocol, TypeAlias

import numpy as np

from marchline.glsl import Shader, Values
from marchline.plugin import Clock
from marchline.texture import Filtering, Texture, Wrap

Vec3: TypeAlias = tuple[float, float, float]
Combine: TypeAlias = Literal["union", "subtract", "intersect"]

STEP_RATE = 60  # steps of feedback a second, whatever the output's rate


def step_at(t: float) -> int:
    """The step that is shown some seconds into a shot. Rounding in t must not lose one."""
    return math.floor(t * STEP_RATE + 1e-6)


@dataclass(frozen=True, slots=True)
class Asset:
    """A font or an image. It carries its bytes, so a timeline can travel without its folder."""

    path: Path
    data: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class Camera:
    position: Vec3
    target: Vec3  # never equal to position
    fov: float  # vertical, in degrees
    roll: float  # degrees; positive turns the camera clockwise, as seen from behind it
    aperture: float  # the lens's radius as a share of the focus distance; 0 is a pinhole
    focus: float  # the distance to the sharp plane


@dataclass(frozen=True, slots=True)
class Instance:
    """A shader with a value for each of its uniforms."""

    shader: Shader
    values: Values  # parameters, the clock and music that it includes, and what animate() gave
    animated: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True, eq=False)
class PerCopy:
    """The values that differ from copy to copy, each as an array with a row for each copy."""

    settings: Values = field(default_factory=dict)  # of the placement and the material
    uniforms: Values = field(default_factory=dict)  # of the effect

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PerCopy) and all(
            ours.keys() == theirs.keys() and all(np.array_equal(ours[n], theirs[n]) for n in ours)
            for ours, theirs in ((self.settings, other.settings), (self.uniforms, other.uniforms))
        )


@dataclass(frozen=True, slots=True)
class LayerGroup:
    """Neighbouring layers that are placed, copied and combined as one."""

    first: int  # the index of its first layer in the scene
    combine: Combine
    placement: Values
    animated: frozenset[str]
    copies: int | None
    per_copy: PerCopy


@dataclass(frozen=True, slots=True)
class Layer:
    """With copies, of itself or of a group that it is in, its values are the first copy's."""

    effect: Instance
    combine: Combine  # with the layers before it, in its group
    placement: Values  # every name in glsl/settings/layer.glsl
    material: Values  # those names in glsl/settings/material.glsl that the timeline gives
    animated: frozenset[str] = frozenset()  # of the placement and the material
    copies: int | None = None
    per_copy: PerCopy = field(default_factory=PerCopy)
    groups: tuple[LayerGroup, ...] = ()  # that it is in, outermost first


@dataclass(frozen=True, slots=True)
class Canvas:
    """One of a shot's buffers, which holds floats from one step to the next."""

    name: str  # which no other shot uses, unless it shares the buffer
    size: tuple[int, int] | None = None  # by default, the output's
    is_cube: bool = False


@dataclass(frozen=True, slots=True)
class BufferRead:
    """The value of a sampler that reads what was last drawn on a canvas."""

    canvas: Canvas
    wrap: Wrap = "clamp"
    filter: Filtering = "linear"


@dataclass(frozen=True, slots=True)
class Pass:
    """A 2D shader, with all that Shadertoy would give it."""

    effect: Instance
    channels: tuple[Texture | BufferRead | None, ...]
    channel_times: tuple[float, ...]
    t: float
    mouse: tuple[float, float, float, float]  # iMouse, in shares of the picture
    target: Canvas | None = None  # None is the shot's picture
    is_light: bool = False  # whether its sRGB colours are stored as linear light


class Past(Protocol):
    """The steps that lead up to a scene, for its buffers and its filters with memory."""

    @property
    def buffers(self) -> "State | None": ...

    @property
    def memory(self) -> "State | None": ...

    def passes(self, step: int) -> tuple[Pass, ...]: ...

    def scene(self, step: int) -> "Scene": ...

    def morph(self, scene: "Scene") -> "Frame | None":
        """The whole frame, if the scene of some step is then one side of a morph."""


class State(NamedTuple):
    """Says when pictures that are kept from step to step are still good."""

    name: str
    wiring: object  # when this changes, they mean something else
    inputs: object  # when this changes, the same steps would give other pictures
    has_feedback: bool = True  # whether a step depends on the one before


@dataclass(frozen=True, slots=True)
class Scene:
    """One shot at one moment."""

    shot: int  # its index in Timeline.shots
    clock: Clock
    camera: Camera
    look: Values  # by the names in glsl/settings/look.glsl; optional ones only where given
    lights: tuple[Values, ...]  # by the names in glsl/settings/light.glsl
    layers: tuple[Layer, ...]  # none where there is an image
    filters: tuple[Instance, ...]
    animated: frozenset[str] = frozenset()  # of the look, and "aperture"
    image: Pass | None = None  # the picture of a Shadertoy shot
    backdrop: BufferRead | None = None  # in sRGB, behind the layers
    past: Past | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Handover:
    """A transition in progress."""

    transition: Instance
    progress: float  # from 0 to 1, already eased
    outgoing: Scene


@dataclass(frozen=True, slots=True)
class Overlay:
    """Text or an image over the picture."""

    content: str | Asset
    font: Asset | None  # None is the default font
    position: tuple[float, float]  # of its anchor: (0, 0) is top left, (1, 1) bottom right
    anchor: tuple[float, float]  # the point of its own box that goes there, in the same way
    size: float  # the height of a line or of the image, as a share of the picture's shorter side
    largest: Callable[[], float] = field(compare=False)  # size in its shot; slow to find, so lazy
    color: Vec3  # multiplies an image
    opacity: float
    rotation: float  # degrees, anticlockwise about the anchor
    align: Literal["left", "center", "right"]  # of the lines within the box
    shadow: float  # the strength of a soft dark halo that keeps text legible
    wave: tuple[float, float]  # a scroller's ripple: its height in lines, and its phase in turns
    fit: bool  # whether it shrinks where it would be wider than the picture


@dataclass(frozen=True, slots=True)
class Frame:
    time: float
    scene: Scene
    handover: Handover | None = None
    overlays: tuple[Overlay, ...] = ()  # all of the shots on screen, with opacity 0 while hidden
    fade: float = 1.0  # the brightness of everything: below 1 during the fades at the demo's ends
