"""Photos and other ordinary images, through Pillow."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms, ImageFile, ImageOps, UnidentifiedImageError

from marchline.images.limits import MAX_PIXELS, MAX_SIDE, check_size
from marchline.srgb import to_linear

# Pillow has more, but hands some of them, such as EPS, to other programs.
FORMATS = ("PNG", "JPEG", "WEBP", "AVIF", "GIF", "BMP", "TIFF", "QOI", "PPM", "PCX", "XPM", "TGA")
ORIENTATION = ExifTags.Base.Orientation
PROFILE_MODES = {"RGB ": "RGB", "GRAY": "L", "CMYK": "CMYK"}


def decode(data: bytes, color: bool) -> NDArray[Any]:
    """RGBA, top row first. Greys and data, such as height maps, keep more than 8 bits."""
    with opened(data) as image:
        is_deep = image.format in ("PNG", "TIFF") and ";16" in str(image.tile[0].args)
        if is_deep and not color and not image.mode.startswith("I"):
            return _deep_channels(data, image)
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith(("I", "F")):
            values: NDArray[Any] = np.asarray(image, np.float32) / (
                1 if image.mode == "F" else 65535
            )
            if not np.isfinite(values).all():
                raise ValueError("some of its pixels are NaN or infinite")
            if image.mode != "F" and np.abs(values).max() > 1:
                raise ValueError("its greys are 32-bit integers. Save it with 16 bits, or floats")
            values = np.asarray(_fitted(Image.fromarray(values)))
            if color and image.mode != "F":
                values = to_linear(values)
            return np.stack([values, values, values, np.ones_like(values)], axis=-1)
        return np.asarray(_fitted(_in_srgb(image) if color else image.convert("RGBA")))


@contextmanager
def opened(data: bytes) -> Iterator[ImageFile.ImageFile]:
    """An image of an allowed size, not yet decoded. Whatever is wrong with it is a ValueError."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of odd metadata, and of sizes
            image = Image.open(io.BytesIO(data), formats=FORMATS)
            check_size(*image.size)
            yield image
    except UnidentifiedImageError:
        raise ValueError(
            "it is damaged, or is not PNG, JPEG, WebP, AVIF, GIF, BMP, TIFF, TGA, SVG, HDR or EXR"
        ) from None
    except Image.DecompressionBombError:
        raise ValueError(f"it has over {MAX_PIXELS / 1e6:.0f} million pixels") from None
    except Exception as error:  # each of Pillow's decoders has errors of its own
        raise ValueError(str(error) or "it is damaged") from None


def _deep_channels(data: bytes, image: Image.Image) -> NDArray[np.float32]:
    """Pillow would cut 16-bit colours to 8."""
    import av

    decoder: Any = av.CodecContext.create(str(image.format).lower(), "r")
    (frame,) = decoder.decode(av.Packet(data)) + decoder.decode(None)
    channels = []
    for numbers in np.moveaxis(frame.to_ndarray(format="rgba64le"), 2, 0):
        channel = Image.fromarray(numbers / np.float32(65535))
        channel.getexif()[ORIENTATION] = image.getexif().get(ORIENTATION, 1)
        channels.append(np.asarray(_fitted(ImageOps.exif_transpose(channel))))
    return np.stack(channels, axis=-1)


def _fitted(image: Image.Image) -> Image.Image:
    image.thumbnail((MAX_SIDE, MAX_SIDE), Image.Resampling.BOX)
    return image


def _in_srgb(image: Image.Image) -> Image.Image:
    """As RGBA. A profile that is broken or does not fit is ignored, as browsers do."""
    plain = image.convert("RGBA")
    if not (embedded := image.info.get("icc_profile")):
        return plain
    try:
        profile = ImageCms.ImageCmsProfile(io.BytesIO(embedded))
        mode = PROFILE_MODES[profile.profile.xcolor_space]
        if (mode == "RGB") != (image.mode in ("RGB", "RGBA", "P", "PA")):
            return plain
        converted = ImageCms.profileToProfile(
            image.convert(mode), profile, ImageCms.createProfile("sRGB"), outputMode="RGB"
        )
    except (ImageCms.PyCMSError, OSError, KeyError):
        return plain
    assert converted is not None
    converted.putalpha(plain.getchannel("A"))
    return converted
