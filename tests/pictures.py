"""Image files for tests, written from their formats' descriptions or by Pillow."""

import io
import struct

import numpy as np
from PIL import Image


def encoded(pixels, kind="PNG", **options):
    file = io.BytesIO()
    image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(np.asarray(pixels))
    image.save(file, kind, **options)
    return file.getvalue()


def radiance(light):
    """A .hdr file of (rows, columns, 3), top row first: three mantissas and an exponent a pixel."""
    light = np.asarray(light, float)
    exponent = np.frexp(light.max(axis=2, keepdims=True))[1]
    rgbe = np.concatenate([np.ldexp(light, 8 - exponent), exponent + 128], axis=2)
    head = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {light.shape[0]} +X {light.shape[1]}\n"
    return head.encode() + rgbe.astype(np.uint8).tobytes()


def exr(light, names="RGB", kind="<f4"):
    """An uncompressed OpenEXR file of (rows, columns, channels), top row first."""
    light = np.asarray(light, kind)
    height, width, _ = light.shape
    order = sorted(range(len(names)), key=names.__getitem__)
    entry = struct.pack("<iiii", light.itemsize // 2, 0, 1, 1)
    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    attributes = [
        ("channels", "chlist", b"".join(f"{names[i]}\0".encode() + entry for i in order) + b"\0"),
        ("compression", "compression", b"\0"),
        ("dataWindow", "box2i", window),
        ("displayWindow", "box2i", window),
        ("lineOrder", "lineOrder", b"\0"),
        ("pixelAspectRatio", "float", struct.pack("<f", 1)),
        ("screenWindowCenter", "v2f", bytes(8)),
        ("screenWindowWidth", "float", struct.pack("<f", 1)),
    ]
    head = b"\x76\x2f\x31\x01\x02\0\0\0"
    for name, type_name, value in attributes:
        head += f"{name}\0{type_name}\0".encode() + struct.pack("<i", len(value)) + value
    head += b"\0"
    rows = [
        struct.pack("<ii", y, row.nbytes) + row.T[order].tobytes() for y, row in enumerate(light)
    ]
    offsets = len(head) + 8 * height + len(rows[0]) * np.arange(height, dtype="<u8")
    return head + offsets.tobytes() + b"".join(rows)
