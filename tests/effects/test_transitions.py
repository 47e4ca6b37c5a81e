import json

import numpy as np
import pytest

import marchline

# A glowing ball before a glowing wall: flat colours, at two depths.
STAGE = """
uniform float radius = 1.0;
uniform vec3 light = vec3(0.5, 0.0, 0.0);
float sdf(vec3 p) { return min(length(p) - radius, p.z + 3.0); }
void surface(vec3 p, inout Material m) { m.color = vec3(0); m.metallic = 1.0; m.emission = light; }
"""
NAMES = ["crossfade", "fade", "wipe", "flash", "dissolve", "morph"]
CASES = {name: {"type": name} for name in NAMES} | {
    "held": {"type": "fade", "color": [0, 1, 0], "hold": 0.5},
    "upwards": {"type": "wipe", "angle": 90, "softness": 0},
    "slanted": {"type": "wipe", "angle": -150, "softness": 1},
    "reversed": {"type": "dissolve", "reverse": True, "glow": 0},
    "swept": {"type": "morph", "sweep": [0.3, 0, 0]},
}
RED, GREEN, BLUE = range(3)


@pytest.fixture(scope="module")
def renderer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("transitions")
    (folder / "stage.glsl").write_text(STAGE)
    blue = {"params": {"radius": 1.6, "light": [0, 0, 0.5]}}
    shots = [
        shot
        for transition in CASES.values()
        for shot in (
            {"params": {"radius": 1}},
            blue | {"transition": transition | {"duration": 1, "ease": "linear"}},
        )
    ]
    camera = {"position": [0, 0, 5], "target": [0, 0, 0], "fov": 60}
    defaults = {"effect": "stage.glsl", "duration": 2, "camera": camera}
    (folder / "demo.yaml").write_text(json.dumps({"defaults": defaults, "shots": shots}))
    with marchline.Renderer(marchline.load(folder / "demo.yaml"), size=(160, 90)) as renderer:
        yield renderer


def moment(case, progress):
    return 4 * list(CASES).index(case) + 2 + progress


@pytest.fixture
def picture(renderer):
    """Read with 16 bits, since 8-bit frames with no transition take a shortcut to the screen."""

    def picture(case, progress):
        return np.rint(renderer.pixels(moment(case, progress), 16)[..., :3] / 257)

    return picture


def linear(picture):
    return ((picture / 255 + 0.055) / 1.055) ** 2.4


@pytest.mark.parametrize("case", CASES)
def test_it_starts_as_the_outgoing_shot_and_ends_as_the_incoming(picture, case):
    assert np.abs(picture(case, 0) - picture(case, -1)).max() <= 1
    assert np.abs(picture(case, 1 - 1e-6) - picture(case, 1.5)).max() <= 1


@pytest.mark.parametrize("case", [case for case in CASES if case != "flash"])
def test_it_never_jumps(picture, case):
    means = [linear(picture(case, p)).mean(axis=(0, 1)) for p in np.linspace(0, 1, 41)]
    assert np.abs(np.diff(means, axis=0)).max() < 0.2


@pytest.mark.drivers
def test_crossfade_mixes_light(picture):
    before, during, after = (linear(picture("crossfade", p))[5, 5] for p in (-1, 0.25, 1.5))
    assert during == pytest.approx(0.75 * before + 0.25 * after, abs=0.01)


def test_fade_passes_through_its_colour_and_holds_it(picture):
    assert picture("fade", 0.5).max() == 0
    for progress in (0.26, 0.74):
        assert np.all(picture("held", progress) == [0, 255, 0])


def test_wipe_has_crossed_its_share_of_the_picture(picture):
    across = picture("wipe", 0.25)[5].argmax(axis=1)
    assert set(across[:35]) == {BLUE}
    assert set(across[42:]) == {RED}
    down = picture("upwards", 1 / 3)[:, 5].argmax(axis=1)
    assert set(down[:59]) == {RED}
    assert set(down[61:]) == {BLUE}


def test_flash_hides_the_cut_and_dies_away(picture):
    assert picture("flash", 0.1).min() == 255
    glare = [picture("flash", p)[5, 5, GREEN] for p in (0.2, 0.4, 0.6, 0.8)]
    assert np.all(np.diff(glare) < 0)


def test_dissolve_reaches_what_is_near_first_unless_reversed(picture):
    forwards, backwards = (picture(case, 0.55).argmax(axis=2) for case in ("dissolve", "reversed"))
    assert (forwards[45, 80], forwards[5, 5]) == (BLUE, RED)
    assert (backwards[45, 80], backwards[5, 5]) == (RED, BLUE)


def test_morph_makes_a_shape_that_neither_shot_has(renderer):
    assert renderer.depth(moment("morph", 0.5))[45, 80] == pytest.approx(5 - 1.3, abs=0.02)


def test_a_swept_morph_changes_one_side_first(renderer):
    left, right = renderer.distances(moment("swept", 0.5), np.array([[-2, 0, 0], [2, 0, 0]]))
    assert 0.4 < left < 0.6
    assert 0.8 < right < 1.0
