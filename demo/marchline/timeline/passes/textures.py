"""The fixed textures that a pass can read. Equal ones are one object, and so are uploaded once."""

import functools
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from marchline.errors import MarchlineError, Position
from marchline.images import read_image
from marchline.texture import Filtering, Texture, Wrap
from marchline.timeline.frame import Asset
from marchline.timeline.passes.noise import noise

VOLUME_HEADER = struct.Struct("<4s3IBBH")  # "BIN", the sides, channels, a layout and a format
VOLUME_FORMATS = {0: "u1", 10: "<f4"}
FACES = 6


class Sampler(NamedTuple):
    wrap: Wrap
    filter: Filtering
    flip: bool  # whether an image's bottom row is at v = 0
    srgb: bool = False  # whether its codes are decoded to linear light, which is not the site's way


@functools.lru_cache(maxsize=64)
def noise_texture(name: str, sampler: Sampler) -> Texture:
    pixels = noise(name)
    if pixels.ndim == 4:
        return Texture(pixels, sampler.wrap, sampler.filter, kind="volume")
    return Texture(pixels[::-1] if sampler.flip else pixels, sampler.wrap, sampler.filter)


@functools.lru_cache(maxsize=64)
def image_texture(file: Asset, sampler: Sampler, color: bool = True, channels: int = 4) -> Texture:
    pixels = read_image(file.data, file.path, color=color).pixels[..., :channels]
    decodes = sampler.srgb and channels == 4 and pixels.dtype == np.uint8
    return Texture(pixels if sampler.flip else pixels[::-1], sampler.wrap, sampler.filter, decodes)


def face_paths(first: Path) -> list[Path]:
    """The site's way of naming the six files of a cube map."""
    return [first, *(first.with_stem(f"{first.stem}_{face}") for face in range(1, FACES))]


@functools.lru_cache(maxsize=16)
def cube_texture(files: Sequence[Asset], sampler: Sampler) -> Texture:
    faces = [image_texture(file, sampler).pixels for file in files]
    side = len(faces[0])
    for file, face in zip(files, faces, strict=True):
        if face.shape[:2] != (side, side) or (face.shape, face.dtype) != (
            faces[0].shape,
            faces[0].dtype,
        ):
            cause = "The faces of a cube map must be squares of one size and format."
            raise MarchlineError(cause, Position(file.path))
    if sampler.flip:  # which turns the whole cube over
        faces[2], faces[3] = faces[3], faces[2]
    return Texture(
        np.stack(faces), "clamp", sampler.filter, image_texture(files[0], sampler).srgb, "cube"
    )


@functools.lru_cache(maxsize=16)
def volume_texture(file: Asset, sampler: Sampler) -> Texture:
    try:
        mark, *sides, channels, _, kind = VOLUME_HEADER.unpack_from(file.data)
        voxels = np.frombuffer(file.data, VOLUME_FORMATS[kind], offset=VOLUME_HEADER.size)
        if (
            not mark.startswith(b"BIN")
            or not 1 <= channels <= 4
            or not 0 < min(sides) <= max(sides) <= 2048
        ):
            raise ValueError
        voxels = voxels.reshape(*sides[::-1], channels)
    except (struct.error, KeyError, ValueError):
        cause = "This is not a whole volume in Shadertoy's .bin format."
        raise MarchlineError(cause, Position(file.path)) from None
    return Texture(voxels, sampler.wrap, sampler.filter, kind="volume")
