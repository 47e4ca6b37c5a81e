"""What a pass reads: as a timeline names it, and as an export does."""

import os
import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TypeAlias

from marchline.errors import MarchlineError, Position, did_you_mean, quoted
from marchline.files import read_file
from marchline.inputs import current
from marchline.texture import Filtering, Texture, Wrap
from marchline.timeline.document import Node
from marchline.timeline.frame import Asset, BufferRead, Canvas
from marchline.timeline.passes import textures
from marchline.timeline.passes.export import Export, Input
from marchline.timeline.passes.model import Channel, Live
from marchline.timeline.passes.noise import NOISES, noise_for
from marchline.timeline.passes.textures import Sampler
from marchline.timeline.reader import MAX_ASSET_BYTES, Reader, choice, listed
from marchline.timeline.values import read_switch

SOURCES = ("image", "buffer", "cube", "volume", "noise")
CHANNEL_KEYS = (*SOURCES, "wrap", "filter", "flip")
WRAPS: tuple[Wrap, ...] = ("repeat", "clamp")
FILTERS: tuple[Filtering, ...] = ("mipmap", "linear", "nearest")
BUFFER_WRAPS: tuple[Wrap, ...] = ("clamp", "repeat")
BUFFER_FILTERS: tuple[Filtering, ...] = ("linear", "mipmap", "nearest")
LIVE_WORDS = {"music": Live.MUSIC, "keyboard": Live.KEYBOARD}
MOVING_PICTURES = re.compile(r"webcam|video|.*\.(?:mp4|webm|ogv|mov|mkv|avi)", re.IGNORECASE)
RED_ONLY = ("ad56fba9",)  # how the names start of the site's images that it gives one channel

# The canvas of the buffer that a node names.
FindBuffer: TypeAlias = Callable[[Node], Canvas]


def read_buffer(node: Node, canvas: Canvas) -> BufferRead:
    """With the sampler of a mapping, if the node is one."""
    wrap, filtering = node.get("wrap"), node.get("filter")
    return BufferRead(canvas, choice(wrap, BUFFER_WRAPS), choice(filtering, BUFFER_FILTERS))


def read_channel(reader: Reader, node: Node, buffers: Collection[str], find: FindBuffer) -> Channel:
    if not isinstance(node.value, dict):
        word = node.text("an image, a buffer, music or keyboard")
        if word in buffers:
            return read_buffer(node, find(node))
        if word.lower() in LIVE_WORDS:
            return LIVE_WORDS[word.lower()]
        _refuse_other_words(reader, node, buffers)
        return textures.image_texture(reader.asset(node), Sampler(WRAPS[0], FILTERS[0], True))
    fields = reader.fields(node, CHANNEL_KEYS, "a channel")
    if len(kinds := [kind for kind in SOURCES if kind in fields]) != 1:
        raise MarchlineError(f"A channel needs one of {listed(SOURCES)}.", node.position)
    kind, named = kinds[0], fields[kinds[0]]
    if kind == "buffer":
        return read_buffer(node, find(named))
    sampler = Sampler(
        choice(fields.get("wrap"), WRAPS),
        choice(fields.get("filter"), FILTERS),
        read_switch(fields["flip"]) if "flip" in fields else kind != "cube",
    )
    if kind == "noise":
        return textures.noise_texture(choice(named, tuple(NOISES)), sampler)
    if kind == "cube":
        return textures.cube_texture(_faces(reader, named), sampler)
    read = textures.volume_texture if kind == "volume" else textures.image_texture
    return read(reader.asset(named), sampler)


def _refuse_other_words(reader: Reader, node: Node, buffers: Collection[str]) -> None:
    word = str(node.value)
    if MOVING_PICTURES.fullmatch(word):
        cause = "A channel cannot be a video or a webcam. Give it a still image, or a buffer."
    elif word.lower().endswith((".glsl", ".frag", ".json")):
        cause = f'Make {word} a buffer, as in "buffers: {{a: {word}}}", and name that here.'
    elif "." not in word and not os.path.isfile(reader.local_path(node)):  # noqa: PTH113
        hint = did_you_mean(word, [*buffers, *LIVE_WORDS]) or ' Declare it under "buffers:".'
        cause = f"There is no buffer {quoted(word)}.{hint}"
    else:
        return
    raise MarchlineError(cause, node.position)


def _faces(reader: Reader, node: Node) -> tuple[Asset, ...]:
    nodes = node.items()
    if isinstance(node.value, str) and Path(node.value).name:
        nodes = [Node(str(path), node.position) for path in textures.face_paths(Path(node.value))]
    if len(nodes) != textures.FACES:
        raise node.mismatch("six images, for +x, -x, +y, -y, +z and -z")
    return tuple(map(reader.asset, nodes))


def exported_channel(export: Export, given: Input, instead: str, at: Position) -> Channel:
    """Any of an export's inputs but a buffer. `instead` says how a timeline replaces it."""
    if given.kind in ("music", "musicstream", "mic"):
        return Live.MUSIC_NEAREST if given.filter == "nearest" else Live.MUSIC
    if given.kind == "keyboard":
        return Live.KEYBOARD
    if given.kind not in ("texture", "cubemap", "volume") or not given.name.strip("."):
        cause = f"is a {given.kind:.20}, which cannot be played. Give it an image: {instead}."
        raise MarchlineError(cause, at)
    return _stock(export.path.parent, given, instead, at)


def _stock(folder: Path, given: Input, instead: str, at: Position) -> Texture:
    """The site's file if it is beside the export, or else our own noise."""
    sampler, noise = (
        Sampler(given.wrap, given.filter, given.flip, given.srgb),
        noise_for(given.name),
    )
    places = [folder / given.name, folder / "media" / "a" / given.name]
    current().sought.update(place.absolute() for place in places)
    path = next(filter(os.path.isfile, places), places[0])
    paths = textures.face_paths(path) if given.kind == "cubemap" else [path]
    if missing := [each.name for each in paths if not os.path.isfile(each)]:  # noqa: PTH113
        if noise:
            return textures.noise_texture(noise, sampler)
        others = f" and its other faces, up to {paths[-1].name}," if len(missing) > 1 else ""
        raise MarchlineError(
            f"is one of Shadertoy's own files, which are not ours to ship. Put {missing[0]}{others}"
            f" beside the export, or give another: {instead}.",
            at,
        )
    files = tuple(Asset(each, read_file(each, MAX_ASSET_BYTES, at)) for each in paths)
    if given.kind == "cubemap":
        return textures.cube_texture(files, sampler)
    if given.kind == "volume":
        return textures.volume_texture(files[0], sampler)
    is_red = noise in ("gray", "gray_small", "bayer") or given.name.startswith(RED_ONLY)
    return textures.image_texture(files[0], sampler, color=False, channels=1 if is_red else 4)
