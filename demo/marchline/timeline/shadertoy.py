"""The `common` and `channels` of a shot whose effect is a Shadertoy shader."""

import re
from dataclasses import replace
from typing import Literal

import numpy as np

from marchline.errors import MarchlineError
from marchline.glsl import Shader, read_shader
from marchline.timeline.document import Node
from marchline.timeline.frame import Channel
from marchline.timeline.moment import Moment
from marchline.timeline.reader import Reader, choice, required
from marchline.timeline.values import read_switch

MAX_CHANNELS = 4
CHANNEL_KEYS = ("image", "wrap", "filter", "flip")
WRAPS: tuple[Literal["repeat", "clamp"], ...] = ("repeat", "clamp")
FILTERS: tuple[Literal["mipmap", "linear", "nearest"], ...] = ("mipmap", "linear", "nearest")
UNSUPPORTED = re.compile(
    r"(?:buf(?:fer)?|cube(?:[ _-]?map)?)[ _-]?[a-d]?|keyboard|webcam|video|volume|.*\.glsl", re.I
)


def channel_at(channel: Channel | None, moment: Moment) -> Channel | None:
    if channel is None or channel.image:
        return channel
    if music := moment.score.music:
        return replace(channel, sound=music.shadertoy(moment.time))
    return replace(channel, sound=np.zeros((2, 512), np.uint8))


def read_common(reader: Reader, node: Node) -> Shader:
    return read_shader(reader.path(node), node.position)


def read_channels(reader: Reader, node: Node, has_music: bool) -> tuple[Channel | None, ...]:
    if len(node.items()) > MAX_CHANNELS:
        raise node.mismatch(f"a list of up to {MAX_CHANNELS} channels")
    channels: list[Channel | None] = [None] * len(node.items())
    for index, item in enumerate(node.items()):
        with reader.mistakes:
            channels[index] = _read_channel(reader, item, has_music)
    return tuple(channels)


def _read_channel(reader: Reader, node: Node, has_music: bool) -> Channel | None:
    if node.value is None:
        return None
    words = list(node.value) if isinstance(node.value, dict) else [node.text("an image or music")]
    if any(map(UNSUPPORTED.fullmatch, words)):
        raise MarchlineError(
            "Feedback buffers, cube maps and live inputs are not supported. A channel is an image"
            ' file or "music".',
            node.position,
        )
    if not isinstance(node.value, dict):
        if words[0].lower() != "music":
            return Channel(reader.asset(node))
        if not has_music:
            reader.warn('This channel is silent: the timeline has no "music".', node.position)
        return Channel(None, "clamp", "linear", flip=False)
    fields = reader.fields(node, CHANNEL_KEYS, "a channel")
    return Channel(
        reader.asset(required(fields, "image", "A channel", node)),
        choice(fields.get("wrap"), WRAPS),
        choice(fields.get("filter"), FILTERS),
        read_switch(fields["flip"]) if "flip" in fields else True,
    )
