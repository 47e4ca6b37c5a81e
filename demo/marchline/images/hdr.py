"""Images of linear light: OpenEXR, and Radiance's .hdr through FFmpeg."""

import io
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marchline.images.limits import MAX_PIXELS, MAX_SIDE, check_size

EXR_SIGNATURE = b"\x76\x2f\x31\x01"
SIGNATURES = (EXR_SIGNATURE, b"#?RADIANCE", b"#?RGBE")
HEADER = re.compile(rb".*?\n\n([^\n]*)", re.DOTALL)  # Radiance's, and the line with its size


def decode(data: bytes) -> NDArray[Any]:
    """RGBA, top row first: half floats, unless something, such as a sun, is too bright for them."""
    channels = _exr(data) if data.startswith(EXR_SIGNATURE) else _radiance(data)
    if max(channels[0].shape) > MAX_SIDE:
        raise ValueError(f"a side is longer than {MAX_SIDE} pixels")
    for channel in channels:
        if not np.isfinite(channel).all():
            row, column = np.argwhere(~np.isfinite(channel))[0]
            raise ValueError(f"its pixel in column {column}, row {row} is NaN or infinite")
    fits = max(np.abs(channel).max() for channel in channels) <= np.finfo(np.float16).max
    pixels = np.ones((*channels[0].shape, 4), np.float16 if fits else np.float32)
    for index, channel in enumerate(channels):
        pixels[..., index] = channel
    return pixels


def _radiance(data: bytes) -> list[NDArray[Any]]:
    import av

    data = b"#?RADIANCE" + data.removeprefix(b"#?RADIANCE").removeprefix(b"#?RGBE")
    header = HEADER.match(data)
    if header and b"FORMAT=32-bit_rle_xyze" in header[0]:
        raise ValueError("its colours are XYZ. Save it as RGB")
    decoder: Any = av.CodecContext.create("hdr", "r")
    decoder.options = {"max_pixels": str(MAX_PIXELS)}
    try:
        (frame,) = decoder.decode(av.Packet(data)) + decoder.decode(None)
    except (av.FFmpegError, ValueError):
        raise ValueError(
            f"it is damaged, or has over {MAX_PIXELS / 1e6:.0f} million pixels"
        ) from None
    # FFmpeg's own conversions would clip the light at white.
    planes = [np.frombuffer(plane, np.float32).reshape(frame.height, -1) for plane in frame.planes]
    # It also takes every file to run from the top left.
    down, across = (-1 if header and way in header[1] else 1 for way in (b"+Y", b"-X"))
    parts = (planes[part.plane][:, : frame.width] for part in frame.format.components)
    return [part[::down, ::across] for part in parts]


def _exr(data: bytes) -> list[NDArray[Any]]:
    import OpenEXR

    try:
        headers = OpenEXR.File(io.BytesIO(data), header_only=True)
        for part in headers.parts:
            low, high = np.array(part.header["dataWindow"], float)
            check_size(*(high - low + 1))
        parts = OpenEXR.File(io.BytesIO(data), separate_channels=True).parts
    except RuntimeError:
        parts = []
    if not parts:
        raise ValueError("it is damaged")
    found = {name: channel.pixels for name, channel in parts[0].channels.items()}
    names = list(found) * 3 if len(found) == 1 else ["R", "G", "B"]
    if not all(name in found for name in names):
        raise ValueError(f"it needs R, G and B channels, and has {', '.join(found)[:80]}")
    if "A" not in names and (alpha := found.get("A")) is not None:
        share = np.where(alpha > 1e-4, alpha, 1).astype(np.float32)  # colours are premultiplied
        return [*(found[name] / share for name in names), alpha]
    return [found[name] for name in names]
