"""The bundled filters and transitions that rearrange, remember or regrade a picture."""

import json

import numpy as np
import pytest

import marchline

RAMP = "void mainImage(out vec4 o, vec2 p) { o = vec4(p / iResolution.xy, 0.25, 1); }"
SPARK = """void mainImage(out vec4 o, vec2 p) {
    o = vec4(distance(p, vec2(8. + 30. * iTime, 18)) < 2.);
}"""
SWAP = "LUT_3D_SIZE 2\n" + "".join(f"{i >> 2} {i >> 1 & 1} {i & 1}\n" for i in range(8))


@pytest.fixture
def draw(write):
    write("ramp.glsl", RAMP)
    write("spark.glsl", SPARK)

    def draw(*shots, times=(0,)):
        shots = [{"effect": "ramp.glsl", "duration": 2} | shot for shot in shots]
        timeline = marchline.load(write("demo.yaml", json.dumps({"shots": shots})))
        with marchline.Renderer(timeline, (64, 36)) as renderer:
            return [renderer.frame(time).astype(int) for time in times]

    return draw


@pytest.mark.parametrize("name", ["trails", "feedback"])
def test_a_memory_has_gone_when_it_says(draw, name):
    shot = {"effect": "spark.glsl", "post": [{name: {"duration": 0.3}}]}
    (sought,), played = draw(shot, times=[1]), draw(shot, times=np.arange(25) / 24)[-1]
    assert np.abs(sought - played).max() <= 1
    assert np.count_nonzero(sought.max(-1)) > 20  # the spark has 12 pixels
    assert not sought[:, :22].any()


def test_a_kaleidoscope_is_symmetrical(draw):
    (picture,) = draw({"post": ["kaleidoscope"]})
    assert np.abs(picture - picture[::-1, ::-1]).max() <= 2 < np.ptp(picture[..., 0]) / 50


def test_pixelate_makes_even_blocks(draw):
    (picture,) = draw({"post": [{"pixelate": {"rows": 9}}]})
    blocks = picture[2:-2].reshape(8, 4, 16, 4, 3)
    assert np.ptp(blocks, axis=(1, 3)).max() <= 1
    assert blocks[0, 0, 8:, 0, 0] == pytest.approx((np.arange(8, 16) + 0.5) / 16 * 255, abs=2)


def test_edges_follow_a_silhouette_and_not_a_plane(draw, write):
    write("ball.glsl", "float sdf(vec3 p) { return min(length(p) - 1., p.z + 3. + .5 * p.y); }")
    lines = {"edges": {"fill": 0, "color": [9, 9, 9], "width": 0.04}}
    camera = {"position": [0, 0, 5], "fov": 40}
    (picture,) = draw({"effect": "ball.glsl", "post": [lines], "camera": camera})
    rows, columns = np.nonzero(picture[..., 0] > 100)
    radius = 18 * np.tan(np.arcsin(1 / 5)) / np.tan(np.radians(20))
    assert len(rows) > 60 and np.abs(np.hypot(rows - 17.5, columns - 31.5) - radius).max() < 2.5


@pytest.mark.parametrize("name", ["glitch", "pixelate"])
def test_a_transition_starts_and_ends_on_the_two_pictures(draw, name):
    entrance = {"effect": "spark.glsl", "transition": {"type": name, "duration": 1}}
    before, start, middle, end, after = draw({}, entrance, times=[1, 2, 2.45, 3 - 1e-4, 3])
    assert np.abs(start - before).max() <= 1 and np.abs(end - after).mean() < 0.5
    assert np.abs(middle - before).mean() > 0.5


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (f'\ufeff# Swaps red and blue.\r\nTITLE "Swap"\r\n{SWAP}', lambda c: c[..., ::-1]),
        ("LUT_1D_SIZE 2\n1 1 1\n0 0 0", lambda c: 255 - c),
        ("DOMAIN_MAX 2 2 2\n" + SWAP, lambda c: c[..., ::-1] / 2),
        (
            SWAP.replace("2\n", "2\nLUT_1D_SIZE 2\n0 0 0\n.5 1 1\n"),
            lambda c: c[..., ::-1] * [1, 1, 0.5],
        ),
    ],
    ids=["3D", "1D", "domain", "both"],
)
def test_a_table_maps_the_screens_colours(draw, write, table, expected):
    write("table.cube", table)
    write("glow.glsl", "float sdf(vec3 p) { return length(p) - 1.; }")
    graded = {"post": [{"lut": {"file": "table.cube"}}]}
    shapes = {"effect": "glow.glsl"}
    pictures = draw({}, graded, shapes, shapes | graded, times=[0, 2, 4, 6])
    for plain, changed in (pictures[:2], pictures[2:]):
        assert np.abs(changed - expected(plain)).max() <= 2.5


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (SWAP + "1 1\n", "table.cube:10: Expected 3"),
        (SWAP[:-6], "calls for 8 rows, and it has 7"),
        ((SWAP + "0 0 0\n1 1").encode("utf-16"), "calls for 8 rows, and it has more"),
    ],
    ids=["short line", "truncated", "too long, in UTF-16"],
)
def test_a_damaged_table_is_refused(draw, write, table, message):
    write("table.cube", table)
    with pytest.raises(marchline.MarchlineError, match=message):
        draw({"post": [{"lut": {"file": "table.cube"}}]})
