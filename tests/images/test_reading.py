import base64
import gzip
import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
import resvg_py
from PIL import Image, ImageCms

from marchline.errors import MarchlineError
from marchline.images import linear, read_image, srgb8
from pictures import encoded, exr, radiance

QUARTERS = np.kron(
    [[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 255]]], np.ones((8, 16, 1))
).astype(np.uint8)


def read(data, name="image.png", **options):
    """Top row first."""
    return read_image(data, Path(name), **options).pixels[::-1]


def svg(body, size='width="120" height="60"', **options):
    text = (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
        f" {size}>{body}</svg>"
    )
    return read(text.encode(), "image.svg", **options)


def embedded(data, kind="png"):
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def png_that_claims(width, height):
    data = encoded(QUARTERS)
    head = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + head + struct.pack(">I", zlib.crc32(head)) + data[33:]


def display_p3():
    """sRGB's profile, with the primaries of Display P3."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    primaries = {
        b"rXYZ": (0.5151, 0.2412, -0.0011),
        b"gXYZ": (0.2920, 0.6922, 0.0419),
        b"bXYZ": (0.1571, 0.0666, 0.7841),
    }
    for tag, xyz in primaries.items():
        (offset,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, offset + 8, *(round(65536 * value) for value in xyz))
    return bytes(profile)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "TGA"])
def test_a_format_is_known_by_its_content(kind):
    pixels = read(encoded(QUARTERS, kind), "image.dat")
    assert pixels[4::8, 8::16, :3] == pytest.approx(QUARTERS[4::8, 8::16].astype(int), abs=8)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [(2, QUARTERS[:, ::-1]), (3, np.rot90(QUARTERS, 2)), (5, QUARTERS.swapaxes(0, 1)),
     (6, np.rot90(QUARTERS)), (8, np.rot90(QUARTERS, -1))],
)  # fmt: skip
def test_a_photo_is_turned_upright(orientation, stored, kind):
    exif = Image.Exif()
    exif[0x0112] = orientation
    pixels = read(encoded(stored, kind, exif=exif))
    assert pixels[4::8, 8::16, :3] == pytest.approx(QUARTERS[4::8, 8::16].astype(int), abs=8)


@pytest.mark.parametrize("mode", ["RGBA", "P"])
def test_a_profile_applies_to_colours_but_not_to_data(mode):
    srgb_red = Image.new("RGBA", (2, 2), (234, 51, 35, 128)).convert(mode)  # as Display P3 has it
    data = encoded(srgb_red, icc_profile=display_p3())
    assert read(data)[0, 0].tolist() == pytest.approx([255, 0, 0, 128], abs=4)
    assert read(data, color=False)[0, 0].tolist() == [234, 51, 35, 128]


def test_a_broken_profile_is_ignored():
    assert np.array_equal(read(encoded(QUARTERS, icc_profile=b"junk"))[..., :3], QUARTERS)


def test_colour_is_decoded_to_light_and_data_is_not():
    data = encoded(np.full((1, 1, 4), 188, np.uint8))
    colour, numbers = (read_image(data, Path("a.png"), color=color) for color in (True, False))
    assert linear(colour)[0, 0] == pytest.approx([0.503, 0.503, 0.503, 188 / 255], abs=1e-3)
    assert linear(numbers)[0, 0] == pytest.approx([188 / 255] * 4)


def test_a_16_bit_height_map_keeps_its_steps():
    heights = np.array([[0, 1, 30000, 65535]], np.uint16)
    assert read(encoded(heights), color=False)[..., 0] == pytest.approx(heights / 65535)
    assert srgb8(read_image(encoded(heights), Path("a.png")))[0, :, 1].tolist() == [0, 0, 117, 255]


@pytest.mark.parametrize("sun", [1024, 2**20])
@pytest.mark.parametrize(
    "write", [radiance, exr, lambda light: radiance(light).replace(b"RADIANCE", b"RGBE")]
)
def test_light_beyond_white_is_kept(write, sun):
    light = np.full((3, 5, 3), [0.25, 0.5, 1.0])
    light[0, 1] = sun, sun / 2, sun / 4
    assert read(write(light))[..., :3] == pytest.approx(light, rel=0.01)


@pytest.mark.parametrize("kind", ["<f2", "<f4"])
@pytest.mark.parametrize(
    ("names", "stored", "expected"),
    [("Y", [4], [4, 4, 4, 1]), ("RGBA", [1, 2, 3, 0.5], [2, 4, 6, 0.5])],
)
def test_an_exr_may_be_grey_or_have_alpha(names, stored, expected, kind):
    assert read(exr(np.tile(stored, (2, 3, 1)), names, kind))[1, 2].tolist() == expected


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "damaged"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "is not PNG"),
        (encoded(QUARTERS, "JPEG")[:-30], "truncated"),
        (png_that_claims(9000, 9000), "9000x9000 pixels"),
        (png_that_claims(90000, 90000), "over 67 million"),
        (b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16000 +X 16000\n" + bytes(99), "67 million"),
        (radiance(np.ones((40, 4, 3)))[:-200], "damaged"),
        (exr(np.ones((40, 40, 3)))[:-2000], "damaged"),
        (exr([[[1, 1, 1], [1, np.nan, 1]]]), "column 1, row 0 is NaN"),
    ],
    ids=range(9),
)
def test_a_bad_image_is_named_with_its_cause(data, cause):
    with pytest.raises(MarchlineError, match=rf"^image\.png: Cannot read this image: .*{cause}"):
        read(data)


def test_an_svg_is_clipped_and_styled():
    pixels = svg(
        '<style>rect { fill: #dc1e1e }</style><clipPath id="c"><circle cx="60" cy="30" r="28"/>'
        '</clipPath><rect width="120" height="60" clip-path="url(#c)"/>'
    )
    assert pixels[30, 60].tolist() == [220, 30, 30, 255]
    assert pixels[..., 3].sum() / 255 == pytest.approx(np.pi * 28**2, rel=0.01)


@pytest.mark.parametrize("family", ["", "sans-serif", "monospace", "No Such Family"])
def test_text_in_an_svg_is_drawn_on_a_machine_with_no_fonts(family, monkeypatch):
    draw = resvg_py.svg_to_bytes
    monkeypatch.setattr(
        resvg_py, "svg_to_bytes", lambda *a, **k: draw(*a, **k | {"skip_system_fonts": True})
    )
    font = f'font-family="{family}"' if family else ""
    ink = svg(f'<text y="45" font-size="36" {font}>LOGO</text>')[32, :, 3] > 128
    assert np.diff(ink).sum() == 2 * 7  # the strokes that a line through the word crosses


@pytest.mark.parametrize(
    ("size", "box", "shape"),
    [
        ('width="1in" height="12.7mm"', None, (48, 96)),
        ('viewBox="0,0,2.5,1.2"', (250, 999), (120, 250)),
        ('width="100%" height="100%" viewBox="0 0 30 10"', (999, 20), (20, 60)),
        ('height="40" viewBox="0 0 30 10"', None, (40, 120)),
    ],
)
def test_an_svg_keeps_its_proportions(size, box, shape):
    pixels = svg('<rect width="100%" height="100%"/>', size, svg_box=box)
    assert pixels.shape[:2] == shape
    assert pixels[..., 3].min() == 255


@pytest.mark.parametrize("save", [gzip.compress, lambda data: data.decode().encode("utf-16")])
def test_an_svg_as_programs_save_it(save):
    data = (
        b'<!DOCTYPE svg [<!ENTITY c "red">]><svg viewBox="0 0 1 1"><circle r="9" fill="&c;"/></svg>'
    )
    assert read(save(data), "a.SVG").tolist() == [[[255, 0, 0, 255]]]


def test_an_svg_shows_embedded_images_and_opens_no_other_file(tmp_path):
    other = tmp_path / "other.png"
    other.write_bytes(encoded(QUARTERS))
    image = '<image width="120" height="60" href="{}"/>'
    assert svg(image.format(embedded(other.read_bytes())))[5, 5].tolist() == [255, 0, 0, 255]
    for body in (image.format(other), f'<filter><feImage xlink:href="{other}"/></filter>'):
        with pytest.raises(MarchlineError, match="Embed that image"):
            svg(body)
    inner = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 120 60">{image}</svg>'
    assert not svg(image.format(embedded(inner.format(other).encode(), "svg+xml"))).any()


@pytest.mark.parametrize(
    ("body", "size", "cause"),
    [
        ("<g>", "", "not valid SVG"),
        ("", 'width="16000" height="16000"', "16000x16000 pixels"),
        ("<g>" * 5000 + "</g>" * 5000, "", "nested"),
        (f'<image href="{embedded(png_that_claims(9000, 9000))}"/>', "", "9000x9000 pixels"),
    ],
    ids=range(4),
)
def test_a_bad_svg_is_named_with_its_cause(body, size, cause):
    with pytest.raises(MarchlineError, match=rf"^image\.svg: .*{cause}"):
        svg(body, size)


def test_32_bit_integers_have_no_white_and_are_refused():
    Image.fromarray(np.full((2, 2), 2**30, np.int32)).save(file := io.BytesIO(), "TIFF")
    with pytest.raises(MarchlineError, match="32-bit integers"):
        read(file.getvalue(), "heights.tif")


def test_a_radiance_file_may_run_upwards():
    data = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n+Y 2 +X 1\n\x80\0\0\x81\0\x80\0\x81"
    assert read(data, "a.hdr")[:, 0, :3].tolist() == [[0, 1, 0], [1, 0, 0]]


def test_a_16_bit_normal_map_keeps_its_steps():
    numbers = np.array([[1, 30001, 65534], [2, 3, 4]], ">u2")
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in numbers))
    chunks = b"IHDR" + struct.pack(">IIBB3x", 1, 2, 16, 2), b"IDAT" + rows, b"IEND"
    data = b"\x89PNG\r\n\x1a\n" + b"".join(
        (len(each) - 4).to_bytes(4) + each + zlib.crc32(each).to_bytes(4) for each in chunks
    )
    assert read(data, color=False)[:, 0, :3] * 65535 == pytest.approx(numbers, abs=0.01)
