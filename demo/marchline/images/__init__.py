"""Image files as textures. The decoders are imported on first use, since they load slowly."""

from marchline.images.color import linear, srgb8
from marchline.images.reading import is_svg, read_image

__all__ = ["is_svg", "linear", "read_image", "srgb8"]
