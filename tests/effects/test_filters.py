import json

import numpy as np
import pytest

import marchline

FILTERS = [
    "bloom",
    "grade",
    "vignette",
    "chromatic_aberration",
    "grain",
    "scanlines",
    "light_shafts",
]
# A glowing ball in the middle of an even sky, so every picture can be worked out.
BALL = """
uniform float radius = 0.5;
uniform float x = 0.0;
uniform vec3 light = vec3(8.0);
float sdf(vec3 p) { return length(p - vec3(x, 0, 0)) - radius; }
void surface(vec3 p, inout Material m) { m.color = vec3(0); m.metallic = 1.0; m.emission = light; }
"""
GREY = [0.2] * 3


def look(sky, sun=(0, 0.25, -1)):
    return {
        "sky": {"zenith": sky, "horizon": sky, "ground": sky, "halo": 0},
        "sun": {"direction": sun, "intensity": 0},
    }


def shot(filter=None, ball=None, sky=GREY, sun=(0, 0.25, -1), **params):
    post = [{filter: params}] if filter else []
    return {"post": post, "params": ball or {}, "look": look(sky, sun)}


DARK, DIM, RED = {"light": [0, 0, 0]}, {"light": [0.3] * 3}, {"light": [0.3, 0, 0]}
SPARK = {"radius": 0.035, "x": "0.3 * t", "light": [30] * 3}
SHOTS = {
    "plain": shot(),
    "bare lines": shot("scanlines", {"x": 9}),
    **{name: shot(name) for name in FILTERS},
    **{f"no {name}": shot(name, strength=0) for name in FILTERS if name != "grade"},
    "no grade": shot("grade", contrast=1, saturation=1),
    "dim": shot(ball=DIM),
    "dim bloom": shot("bloom", DIM),
    "spark": shot(ball=SPARK, sky=[0, 0, 0]),
    "spark bloom": shot("bloom", SPARK, sky=[0, 0, 0], strength=1),
    "grey": shot("grade", RED, saturation=0, contrast=1),
    "turned": shot("grade", RED, hue=120, contrast=1, saturation=1),
    "brighter": shot("grade", exposure=1, contrast=1),
    "warm": shot("grade", temperature=1),
    "fringes": shot("chromatic_aberration", {"x": 3, **DIM}, sky=[0, 0, 0], strength=0.04),
    "coarse grain": shot("grain", size=0.02),
    "eclipse": shot("light_shafts", DARK),
    "sun behind": shot("light_shafts", sun=(0, 0, 1)),
    "sun aside": shot("light_shafts", sun=(1, 0, 0)),
}


@pytest.fixture(scope="module")
def render(tmp_path_factory):
    """A shot's picture, with sRGB and the tone map undone where it is not near white."""
    folder = tmp_path_factory.mktemp("filters")
    (folder / "ball.glsl").write_text(BALL)
    camera = {"position": [0, 0, 5], "target": [0, 0, 0], "fov": 50}
    document = {
        "defaults": {"effect": "ball.glsl", "duration": 1, "camera": camera},
        "shots": list(SHOTS.values()),
    }
    (folder / "demo.yaml").write_text(json.dumps(document))
    with marchline.Renderer(marchline.load(folder / "demo.yaml")) as renderer:

        def render(name, size=(320, 180), t=0.0, rows=slice(None)):
            if size != renderer.size:
                renderer.resize(size)
            code = renderer.pixels(list(SHOTS).index(name) + t, bits=16)[rows, :, :3] / 65535
            shown = np.where(code > 0.04045, ((code + 0.055) / 1.055) ** 2.4, code / 12.92)
            return shown / np.sqrt(1 - np.minimum(shown, 0.99) ** 2)

        yield render


def shrunk(picture, factor):
    rows, columns, _ = picture.shape
    return picture.reshape(rows // factor, factor, columns // factor, factor, 3).mean(axis=(1, 3))


@pytest.mark.parametrize("name", FILTERS)
def test_a_filter_shows_by_default_and_vanishes_when_turned_off(render, name):
    plain = render("plain")
    assert np.abs(render(name) - plain).max() > 0.01
    assert np.abs(render(f"no {name}") - plain).max() < 0.002


@pytest.mark.parametrize("draft", [(320, 180), (180, 320)])
def test_a_draft_looks_like_a_large_render(render, draft):
    def changes(scale):
        size = (scale * draft[0], scale * draft[1])
        plain = render("plain", size)
        return [shrunk(render(name, size) - plain, 2 * scale) for name in names]

    names = ["bloom", "vignette", "light_shafts", "coarse grain", "scanlines"]
    sky = shrunk(render("plain", draft), 2)[..., 0] < 0.21
    for name, small, large in zip(names, changes(1), changes(3), strict=True):
        error, change = (np.median(np.abs(part[sky])) for part in (small - large, large))
        assert error < 0.15 * change, name


def test_bloom_is_as_strong_and_as_wide_at_4k_as_in_a_draft(render):
    def halo(size):
        row = render("bloom", size, rows=size[1] // 2)[:, 1] - 0.2
        return [row[round(size[0] * x)] for x in (0.6, 0.65, 0.75)]

    assert halo((3840, 2160)) == pytest.approx(halo((320, 180)), rel=0.15)


@pytest.mark.parametrize("size", [(320, 180), (180, 320)])
def test_bloom_is_round_and_falls_off_steadily(render, size):
    picture = render("bloom", size)[..., 1] - 0.2
    x, y, reach = size[0] // 2, size[1] // 2, np.arange(0.13, 0.2, 0.02) * size[1]
    across, down = picture[y, x + reach.astype(int)], picture[y + reach.astype(int), x]
    diagonal = picture[y + (reach / 2**0.5).astype(int), x + (reach / 2**0.5).astype(int)]
    assert np.all(np.diff(across) < 0)
    assert down == pytest.approx(across, rel=0.15)
    assert diagonal == pytest.approx(across, rel=0.25)


def test_bloom_leaves_dim_light_alone(render):
    assert np.abs(render("dim bloom") - render("dim")).max() < 0.002


@pytest.mark.parametrize("size", [(320, 180), (800, 450)])
def test_the_bloom_of_a_moving_spark_does_not_flicker(render, size):
    def gain(t):
        spark = render("spark", size, t)[..., 1] > 1
        return render("spark bloom", size, t)[..., 1][~spark].sum() / spark.sum()

    gains = [gain(t) for t in np.linspace(0, 0.5, 6)]
    assert np.ptp(gains) < 0.15 * np.mean(gains)


@pytest.mark.drivers
def test_grade_follows_its_formulas(render):
    assert render("grey")[90, 160] == pytest.approx([0.3 * 0.2126] * 3, abs=0.003)
    assert render("turned")[90, 160] == pytest.approx([0, 0.3, 0], abs=0.005)
    assert render("brighter")[0, 0] == pytest.approx([0.4] * 3, abs=0.005)
    red, green, blue = render("warm")[0, 0]
    assert red > green > blue


def test_vignette_darkens_the_corners_by_its_strength_and_spares_the_middle(render):
    picture = render("vignette")
    assert picture[::179, ::319] == pytest.approx(0.2 * (1 - 0.6), abs=0.005)
    assert picture[90, 125] == pytest.approx(0.2, abs=0.002)


def test_chromatic_aberration_moves_red_outwards_and_blue_inwards(render):
    red, green, blue = (
        np.average(np.arange(320), weights=channel.sum(axis=0))
        for channel in np.moveaxis(render("fringes"), 2, 0)
    )
    assert red - 2 > green > blue + 2


def test_colour_fringes_are_as_wide_at_any_size(render):
    def parting(size):
        columns = render("fringes", size).sum(axis=0)
        red, _, blue = np.linspace(0, 1, size[0]) @ columns / columns.sum(axis=0)
        return red - blue

    assert parting((960, 540)) == pytest.approx(parting((320, 180)), rel=0.05)


def test_grain_repeats_in_time_changes_each_frame_and_keeps_the_brightness(render):
    first, later = render("grain", t=0.5)[:50], render("grain", t=0.5 + 1 / 24)[:50]
    assert np.array_equal(first, render("grain", t=0.5)[:50])
    assert abs(np.corrcoef(first.ravel(), later.ravel())[0, 1]) < 0.05
    assert first.mean() == pytest.approx(0.2, abs=0.002)


@pytest.mark.parametrize("rows", [180, 333, 720])
def test_there_are_as_many_scanlines_at_any_size(render, rows):
    column = render("bare lines", (16, rows))[:, 0, 0]
    assert np.abs(np.fft.rfft(column - column.mean())).argmax() == 72
    assert column.mean() == pytest.approx(0.2, abs=0.003)


def test_scanlines_too_fine_for_the_pixels_leave_no_pattern(render):
    assert render("scanlines", (160, 100))[:, 0] == pytest.approx(0.2, abs=0.002)


def test_an_object_casts_a_shaft_of_shadow_away_from_the_sun(render):
    rays = render("eclipse")[..., 0] - 0.2  # the sun is above the ball, near row 42
    behind_the_ball, as_far_to_the_side = rays[120, 160], rays[42, 160 + 78]
    assert 0 < behind_the_ball < 0.7 * as_far_to_the_side


@pytest.mark.parametrize("name", ["sun behind", "sun aside"])
def test_there_are_no_shafts_from_a_sun_that_is_not_ahead(render, name):
    assert np.abs(render(name) - render("plain")).max() < 0.002
