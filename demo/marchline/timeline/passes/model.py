"""A shot's passes through time."""

import enum
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

import numpy as np

from marchline.texture import Texture
from marchline.timeline.frame import BufferRead, Canvas, Pass
from marchline.timeline.moment import KeyPath, Moment
from marchline.timeline.passes.controls import Controls, Held
from marchline.timeline.settings import Group
from marchline.timeline.shaders import Binding

SILENCE = Texture(np.zeros((2, 512, 1), np.uint8), "clamp", "nearest")


class Live(enum.Enum):
    """A texture that changes with the time."""

    MUSIC = enum.auto()
    MUSIC_NEAREST = enum.auto()  # read without interpolation
    KEYBOARD = enum.auto()


MUSIC = (Live.MUSIC, Live.MUSIC_NEAREST)
Channel: TypeAlias = Texture | BufferRead | Live | None


@dataclass(frozen=True, slots=True)
class BoundPass:
    effect: Binding
    path: KeyPath  # from its shot in the YAML
    channels: tuple[Channel, ...]
    target: Canvas | None
    is_light: bool = False

    def at(self, moment: Moment, held: Held) -> Pass:
        return Pass(
            self.effect.at(moment)[0],
            tuple([_texture(each, moment, held) for each in self.channels]),
            tuple([moment.time * (each in MUSIC) for each in self.channels]),
            moment["t"],
            held.mouse,
            self.target,
            self.is_light,
        )


def _texture(channel: Channel, moment: Moment, held: Held) -> Texture | BufferRead | None:
    if not isinstance(channel, Live):
        return channel
    if channel is Live.KEYBOARD:
        return held.keyboard
    if not (music := moment.score.music):
        return SILENCE
    rows = music.shadertoy(moment.time)[..., np.newaxis]
    return Texture(rows, "clamp", "linear" if channel is Live.MUSIC else "nearest")


@dataclass(frozen=True)
class Passes:
    """Shots with the same `owner` share their buffers, as the cuts of a scene do."""

    owner: str
    buffers: tuple[BoundPass, ...] = ()  # in the order in which they are drawn
    image: BoundPass | None = None  # the picture of a Shadertoy shot
    backdrop: BufferRead | None = None
    controls: Controls = field(default_factory=Controls)
    credits: tuple[str, ...] = ()  # for each Shadertoy export

    def __iter__(self) -> Iterator[BoundPass]:
        return iter((*self.buffers, self.image) if self.image else self.buffers)

    @property
    def groups(self) -> list[Group]:
        return [*([self.image.effect.params] if self.image else []), *self._buffer_groups]

    @property
    def _buffer_groups(self) -> list[Group]:
        own = [each.effect.params for each in self.buffers]
        return [*own, self.controls.mouse, self.controls.keyboard]

    @cached_property
    def buffer_paths(self) -> set[KeyPath]:
        """Those of the settings that the buffers depend on."""
        groups = self._buffer_groups
        return {setting.path for group in groups for setting in group.settings.values()}

    @cached_property
    def constants(self) -> object:
        """Every value that the passes are given, or None if any may change with the time."""
        for each in self.buffers:
            effect = each.effect
            if effect.clocked or effect.animator or effect.built or set(each.channels) & set(MUSIC):
                return None
        groups = self._buffer_groups
        return None if any(g.animated for g in groups) else [g.constants for g in groups]

    @cached_property
    def has_feedback(self) -> bool:
        """Whether any step depends on the one before."""
        drawn: set[Canvas | None] = set()
        for each in self.buffers:
            given = (*each.channels, *each.effect.params.constants.values())
            read = {value.canvas for value in given if isinstance(value, BufferRead)}
            if not read <= drawn or each.effect.shader.discards:
                return True
            drawn.add(each.target)
        return False

    @cached_property
    def wiring(self) -> tuple[object, ...]:
        """What the buffers' contents mean. When it changes, they start again."""
        return tuple([(each.effect.shader, each.channels, each.target) for each in self.buffers])

    def buffers_at(self, moment: Moment) -> tuple[Pass, ...]:
        held = self.controls.at(moment)
        return tuple([each.at(moment, held) for each in self.buffers])

    def image_at(self, moment: Moment) -> Pass | None:
        return self.image.at(moment, self.controls.at(moment)) if self.image else None
