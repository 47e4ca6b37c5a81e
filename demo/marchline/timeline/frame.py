"""One moment of a demo in plain values: all that the renderer knows of a timeline.

Colours are linear. `animated` holds the names whose values can change during the shot; the
renderer may build its programs around the others.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from marchline.glsl import Shader, Values
from marchline.plugin import Clock

Vec3: TypeAlias = tuple[float, float, float]
Combine: TypeAlias = Literal["union", "subtract", "intersect"]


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


@dataclass(frozen=True, slots=True)
class Layer:
    effect: Instance
    combine: Combine  # with the layers before it
    placement: Values  # every name in glsl/settings/layer.glsl
    material: Values  # those names in glsl/settings/material.glsl that the timeline gives
    animated: frozenset[str] = frozenset()  # of the placement


@dataclass(frozen=True, slots=True)
class Channel:
    """An input of a Shadertoy shader."""

    image: Asset | None  # None is the music
    wrap: Literal["repeat", "clamp"] = "repeat"
    filter: Literal["mipmap", "linear", "nearest"] = "mipmap"
    flip: bool = True
    sound: NDArray[np.uint8] | None = field(default=None, compare=False)  # the music, (2, 512)


@dataclass(frozen=True, slots=True)
class Scene:
    """One shot at one moment."""

    shot: int  # its index in Timeline.shots
    clock: Clock
    camera: Camera
    look: Values  # by the names in glsl/settings/look.glsl; optional ones only where given
    lights: tuple[Values, ...]  # by the names in glsl/settings/light.glsl
    layers: tuple[Layer, ...]  # a Shadertoy shot has one, whose shader defines mainImage
    filters: tuple[Instance, ...]
    animated: frozenset[str] = frozenset()  # of the look, and "aperture"
    common: Shader | None = None  # Shadertoy's Common tab
    channels: tuple[Channel | None, ...] = ()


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
    largest: float  # the greatest size that it takes during its shot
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
