"""How large an image may be. A small file can claim any size, so check before decoding."""

MAX_PIXELS = 8192 * 8192
MAX_SIDE = 16384  # of a texture, on every graphics card since 2010


def check_size(width: float, height: float) -> None:
    if width * height > MAX_PIXELS:
        raise ValueError(
            f"it has {width:.0f}x{height:.0f} pixels, and the most is {MAX_PIXELS / 1e6:.0f}"
            " million (8192x8192). Scale it down"
        )
