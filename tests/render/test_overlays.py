import logging
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import av
import moderngl
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marchline.errors import MarchlineError
from marchline.render import overlay
from marchline.render.gpu import Executor, headless_context
from marchline.render.plan import SCREEN
from marchline.timeline.frame import Asset, Frame, Overlay

TITLE = Overlay(
    "HELLO", None, position=(0.5, 0.5), anchor=(0.5, 0.5), size=0.2, largest=lambda: 0.2,
    color=(1, 1, 1), opacity=1, rotation=0, align="center", shadow=0, wave=(0, 0), fit=False,
)  # fmt: skip


@pytest.fixture(scope="module")
def gl():
    context = headless_context()
    yield context
    context.release()


@pytest.fixture(scope="module")
def executor(gl):
    with gl:
        return Executor(gl, (1, 1))


@pytest.fixture(scope="module")
def draw(gl, executor):
    """The title with some changes, over a grey: RGB from 0 to 1, top row first."""

    def draw(picture=(320, 180), over=0.0, fade=1.0, **changes):
        frame = Frame(0, None, overlays=(replace(TITLE, **changes),), fade=fade)
        plan = list(overlay.overlay_draws(frame, picture, SCREEN))
        with gl:
            target = gl.simple_framebuffer(picture)
            target.clear(over, over, over, 1)
            executor.resize(picture)
            executor.screen = target, (0, 0)
            list(executor.prepare(plan))
            executor.run(plan)
            pixels = np.frombuffer(target.read(), np.uint8)
            target.release()
        return pixels.reshape(picture[1], picture[0], 3)[::-1] / 255

    return draw


def png(rgba):
    codec = av.CodecContext.create("png", "w")
    frame = av.VideoFrame.from_ndarray(np.array(rgba, np.uint8), "rgba")
    codec.width, codec.height, codec.pix_fmt = frame.width, frame.height, "rgba"
    return Asset(Path("logo.png"), bytes(codec.encode(frame)[0]))


def bounds(picture):
    """Left, top, right and bottom of what is bright."""
    rows, columns = np.nonzero(picture.max(axis=2) > 0.5)
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])


def centroid(picture):
    weights = picture.sum(axis=2)
    return [np.average(axis + 0.5, weights=weights) for axis in np.indices(weights.shape)[::-1]]


def edge_width(picture):
    """The mean count of grey pixels at an edge."""
    ink = picture[..., 0]
    edges = sum(np.diff(ink > 0.5, axis=axis).sum() for axis in (0, 1))
    return ((ink > 0.1) & (ink < 0.9)).sum() / edges


@pytest.mark.drivers
def test_an_image_is_placed_by_its_anchor_the_right_way_up(draw):
    logo = np.full((40, 80, 4), 255)
    logo[:20, :40] = 255, 0, 0, 255
    picture = draw(content=png(logo), position=(0.25, 0.5), anchor=(0, 1))
    assert bounds(picture).tolist() == [80, 54, 152, 90]
    assert picture[60, 90].tolist() == [1, 0, 0]
    assert picture[85, 90].tolist() == picture[60, 140].tolist() == [1, 1, 1]


def test_rotation_is_anticlockwise_about_the_anchor(draw):
    picture = draw(content=png(np.full((8, 16, 4), 255)), anchor=(0, 0), rotation=90)
    assert bounds(picture).tolist() == [160, 18, 196, 90]


def test_size_is_a_share_of_the_shorter_side(draw):
    wide, tall = bounds(draw((320, 180))), bounds(draw((180, 320)))
    assert np.array_equal(wide[2:] - wide[:2], tall[2:] - tall[:2])


def test_the_colour_of_transparent_pixels_leaves_no_fringe(draw):
    logo = np.tile([255, 0, 0, 0], (9, 9, 1))
    logo[3:6, 3:6] = 0, 255, 0, 255
    picture = draw(content=png(logo))
    assert picture[..., 0].max() == 0
    assert picture[..., 1].max() == 1


def test_colour_is_linear_and_opacity_blends(draw):
    assert draw(color=(0.214, 0, 1)).max(axis=(0, 1)) == pytest.approx([0.5, 0, 1], abs=0.01)
    assert draw(over=0.2, opacity=0.5).max() == pytest.approx(0.6, abs=0.01)
    assert draw(fade=0.3).max() == pytest.approx(0.3, abs=0.01)  # in sRGB, as the picture fades
    assert draw(opacity=0).max() == draw(fade=0).max() == 0


def test_text_has_one_layout_and_crisp_edges_at_every_resolution(draw):
    small, large = draw((320, 180)), draw((1920, 1080))
    assert bounds(large) / 6 == pytest.approx(bounds(small), abs=1)
    assert edge_width(small) < 1.3
    assert edge_width(large) < 1.3


def test_text_larger_than_its_texture_stays_crisp(draw, monkeypatch):
    monkeypatch.setattr(overlay, "LARGEST_SIDE", 256)
    assert edge_width(draw((1280, 720), content="HILL", size=0.6, largest=lambda: 0.6)) < 1.5


def test_an_svg_is_drawn_at_the_size_needed(draw):
    svg = b'<svg width="4" height="4"><circle cx="2" cy="2" r="2" fill="#fff"/></svg>'
    picture = draw(content=Asset(Path("logo.SVG"), svg), size=0.8, largest=lambda: 0.8)
    assert picture[..., 0].sum() == pytest.approx(np.pi * 72**2, rel=0.02)
    assert edge_width(picture) < 1.5


def test_text_moves_by_parts_of_a_pixel(draw):
    shifts = np.linspace(0, 1, 6)
    places = [centroid(draw(position=(0.5 + shift / 320, 0.5)))[0] for shift in shifts]
    assert np.subtract(places, places[0]) == pytest.approx(shifts, abs=0.1)


@pytest.mark.parametrize(("align", "side"), [("left", -1), ("center", 0), ("right", 1)])
def test_lines_are_aligned_within_the_box(draw, align, side):
    second_line = draw(content="HHHHHH\r\nH", align=align)[90:]
    assert round((centroid(second_line)[0] - 160) / 60) == side


def test_the_end_of_a_very_long_scroller_is_drawn(draw):
    end = {"anchor": (1, 0.5), "position": (0.9, 0.5)}
    long = draw(content=" ".join(map(str, range(2500))), **end)
    assert np.abs(long - draw(content="2495 2496 2497 2498 2499", **end)).mean() < 0.01


def test_the_end_of_a_very_long_roll_is_drawn(draw):
    end = {"anchor": (0.5, 1), "position": (0.5, 1)}
    long = draw(content="\n".join(["one", "two"] * 2000), **end)
    assert np.abs(long - draw(content="one\ntwo\n" * 3, **end)).mean() < 0.002


def test_a_wave_displaces_by_its_height_and_repeats_each_turn(draw):
    bar = png(np.full((4, 80, 4), 255))
    picture = draw(content=bar, size=0.1, wave=(1, 0.25))
    assert bounds(picture)[1::2] == pytest.approx([90 - 9 - 18, 90 + 9 + 18], abs=1)
    assert np.array_equal(picture, draw(content=bar, size=0.1, wave=(1, 1000.25)))


def test_a_shadow_darkens_only_the_surroundings(draw):
    picture = draw(over=0.8, shadow=1)
    assert picture.min() < 0.5
    assert picture.max() == 1
    assert picture[:60] == pytest.approx(0.8)


def test_a_right_to_left_line_starts_at_the_right_and_keeps_latin_phrases_whole(draw):
    def left_end(text):
        return draw(content=text, anchor=(0, 0.5), position=(0, 0.5))[:, :150]

    assert np.abs(left_end("שלום HELLO YOU") - left_end("HELLO YOU")).mean() < 0.002


def test_letters_that_the_font_lacks_are_named(draw, caplog):
    with caplog.at_level(logging.WARNING, "marchline"):
        draw(content="Größe Привет 日本")
    assert 'lacks "日本"' in caplog.text


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.text(max_size=40))
def test_any_text_can_be_drawn(draw, text):
    assert draw(content=f"{text}\nH", anchor=(0.5, 1)).max() == 1


@pytest.mark.parametrize("text", ["", " \n\t"])
def test_blank_text_draws_nothing(draw, text):
    assert draw(content=text).max() == 0


@pytest.mark.parametrize("data", [b"", b"not what it seems" * 20])
@pytest.mark.parametrize("field", ["font", "content"])
def test_a_bad_file_is_named(draw, field, data):
    with pytest.raises(MarchlineError, match=r"^broken\.file: Cannot"):
        draw(**{field: Asset(Path("broken.file"), data)})


def test_a_hidden_overlay_is_made_ready_for_all_its_sizes(draw, gl, monkeypatch):
    draw(content="early", opacity=0, size=0.01)
    monkeypatch.setattr(gl, "texture", None)
    assert draw(content="early").max() == 1


def test_old_textures_are_released_and_history_changes_nothing(draw, gl, monkeypatch):
    first = draw()
    made, make = [], gl.texture
    monkeypatch.setattr(gl, "texture", lambda *args: made.append(make(*args)) or made[-1])
    monkeypatch.setattr(overlay, "CACHE_BYTES", 300_000)
    for edit in range(20):
        draw(content=f"HELLO {edit}", largest=lambda: 0.3)
    assert 0 < sum(not isinstance(t.mglo, moderngl.InvalidObject) for t in made) < 24
    assert np.array_equal(draw(), first)


def test_slow_libraries_are_imported_late():
    code = "import sys, marchline.render.overlay; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"pygame", "PIL", "uharfbuzz"}.isdisjoint(imported)


@pytest.mark.parametrize("picture", [(320, 180), (180, 320)])
def test_only_text_that_is_too_wide_shrinks_to_fit(draw, picture):
    long = "HELLO TO EVERYONE AT THE PARTY"
    left, _, right, _ = bounds(draw(picture, content=long, fit=True)) / picture[0]
    assert 0.02 < left < 0.06 and 0.94 < right < 0.98
    assert np.array_equal(draw(picture, fit=True), draw(picture))
