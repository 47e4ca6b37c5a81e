"""The deep zoom, through timelines and real GL, against the Mandelbulb in many-digit arithmetic."""

import json
from pathlib import Path

import mpmath
import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import marchline
from marchline.dive.pointing import leads_at
from marchline.testing import audit_effect

EFFECTS = Path(__file__).parents[2] / "effects"
STORED = json.loads((EFFECTS / "mandelbulb_zoom.json").read_text())
ONWARD = STORED[0].pop("onward")
SHOT = 100  # seconds; shot n is dive n, and its depth is its time
each_dive = pytest.mark.parametrize("dive", range(len(STORED)))


def shot(**params):
    return {"effect": "mandelbulb_zoom", "duration": SHOT, "params": params}


def load(folder, *shots):
    path = folder / "zoom.yaml"
    path.write_text(json.dumps({"shots": shots}))
    return marchline.load(path)


@pytest.fixture(scope="module")
def renderer(tmp_path_factory):
    shots = (shot(depth="t", **dive) for dive in STORED)
    with marchline.Renderer(load(tmp_path_factory.mktemp("zoom"), *shots), (64, 36)) as renderer:
        yield renderer


def uniforms(timeline, seconds):
    return timeline.at(seconds).scene.layers[0].effect.values


def true_distance(dive, depth, axes, point):
    """The estimate in docs/zoom.md, by trigonometry from the first step, in units of the view."""
    with mpmath.workdps(60):
        parts = zip(dive["target"], dive["target_rest"], axes @ point, strict=True)
        x, y, z = c = [mpmath.fsum(part) for part in parts]
        slope = 1
        for _ in range(80):
            r = mpmath.norm([x, y, z])
            if r > 2:
                return float(r * mpmath.log(r) / (2 * slope) / (2.8 * 10**-depth))
            polar, azimuth = 8 * mpmath.acos(y / r), 8 * mpmath.atan2(x, z)
            ring = r**8 * mpmath.sin(polar)
            x, z = ring * mpmath.sin(azimuth) + c[0], ring * mpmath.cos(azimuth) + c[2]
            y = r**8 * mpmath.cos(polar) + c[1]
            slope = max(8 * r**7, 4 * abs(ring) / (r * mpmath.sin(polar / 8)), 2) * slope + 1
        return 0.0


def compare_with_mpmath(renderer, dive, depth, count):
    points = np.random.default_rng(dive).uniform(-0.5, 0.5, (count, 3))
    axes = np.array(uniforms(renderer.timeline, dive * SHOT + depth)["toBulb"])[:, :3]
    true = np.array([true_distance(STORED[dive], depth, axes, point) for point in points])
    found = renderer.distances(dive * SHOT + depth, points).clip(min=0)
    assert found == pytest.approx(true, abs=5e-4, rel=0.01)
    return true


@each_dive
def test_distances_at_depth_20_are_those_of_mpmath(renderer, dive):
    true = compare_with_mpmath(renderer, dive, 20, 80)
    assert true.min() < 0.001 and true.max() > 0.1  # the points span the surface and open air


@settings(derandomize=True, deadline=None, max_examples=25)
@given(dive=st.integers(0, len(STORED) - 1), depth=st.floats(0, 24))
def test_distances_at_any_depth_are_those_of_mpmath(renderer, dive, depth):
    compare_with_mpmath(renderer, dive, depth, 8)


def handovers(timeline, start):
    """Times just before and after each moment when the shader starts one step later."""
    times = start + np.arange(0, 24, 0.1)
    grown = np.array([uniforms(timeline, time)["grown"] for time in times])
    for index in np.flatnonzero(np.diff(grown) < 0):
        before, after = times[index : index + 2]
        while after - before > 1e-7:
            middle = (before + after) / 2
            passed = uniforms(timeline, middle)["grown"] < 0.5
            before, after = (before, middle) if passed else (middle, after)
        yield before, after


@each_dive
def test_the_picture_does_not_pop_when_a_step_is_handed_over(renderer, dive):
    def change(before, after):
        return np.abs(renderer.frame(before).astype(int) - renderer.frame(after)).mean()

    moments = list(handovers(renderer.timeline, dive * SHOT))
    assert len(moments) > 15
    for before, after in moments:
        # A thousandth of a power of ten moves the picture's edge by under a tenth of a pixel.
        assert change(before, after) < change(after, after + 0.001)


@each_dive
def test_the_camera_stays_in_the_open_and_can_see_far_ahead(renderer, dive):
    shares = np.linspace(1, 0.5, 6)  # of the way from the dive's target, which is the origin
    for time in dive * SHOT + np.arange(0, 24, 0.05):
        position = renderer.timeline.at(time).scene.camera.position
        room = renderer.distances(time, np.outer(shares, position)) / shares
        assert room[0] > 0.05 and room.min() > 0.02


@each_dive
def test_no_depth_is_smeared_in_one_direction(renderer, dive):
    for time in dive * SHOT + np.arange(0, 24, 0.25):
        assert np.linalg.cond(np.array(uniforms(renderer.timeline, time)["linear"])[:3]) < 2


@each_dive
def test_every_depth_is_lit_and_full_of_detail(renderer, dive):
    for depth in range(1, 25):
        middle = renderer.frame(dive * SHOT + depth)[6:-6, 16:-16].mean(axis=2)
        assert 50 < middle.mean() < 170
        assert np.abs(np.diff(middle)).mean() > 8


@pytest.mark.parametrize("depth", [0, 3, 20])
def test_the_field_is_defined_and_rays_do_not_leap_through_it(depth):
    audit = audit_effect("mandelbulb_zoom", params={"depth": depth}, size=(32, 18), tolerance=1.15)
    assert audit.problems == []


def test_depth_0_shows_the_whole_bulb(renderer):
    hit = np.isfinite(renderer.depth(0))
    assert hit[18, 32] and hit.mean() > 0.2
    assert not hit[[0, -1]].any() and not hit[:, [0, -1]].any()


def test_a_stored_dive_is_chosen_by_number(tmp_path):
    timeline = load(tmp_path, *(shot(dive=number, depth=20) for number in range(len(STORED))))
    for number, dive in enumerate(STORED):
        assert (
            np.array(uniforms(timeline, number * SHOT)["toBulb"])[:, 3].tolist() == dive["target"]
        )


def test_without_a_depth_it_dives_by_itself(tmp_path):
    timeline = load(tmp_path, shot())
    units = [uniforms(timeline, seconds)["unit"] for seconds in range(0, 60, 2)]
    assert (np.diff(units) < 0).all() and units[0] / units[-1] > 1e20


def test_depth_stops_at_24(renderer):
    assert np.array_equal(renderer.frame(24), renderer.frame(90))


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"dive": 99}, "no dive 99"),
        ({"dive": -1}, "no dive -1"),
        ({"target": [0, 1, 0]}, "off its axis"),
        ({"target": [1e30, 0, 0]}, "on the bulb"),
        ({"target": [1.2, 0.5, 0.1], "depth": 9}, "depth 9 .* clear of the surface"),
    ],
)
def test_a_dive_that_cannot_be_taken_is_refused(tmp_path, params, message):
    with pytest.raises(marchline.MarchlineError, match=message):
        load(tmp_path, shot(**params)).at(0)


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """Dive 0, whose depth is its time."""
    timeline = load(tmp_path_factory.mktemp("first"), shot(depth="t"))
    with marchline.Renderer(timeline, (64, 36)) as renderer:
        yield renderer


def test_dive_0_goes_on_to_30_without_a_jump(first):
    def change(before, after):
        return np.abs(first.frame(before).astype(int) - first.frame(after)).mean()

    assert change(24, 24 + 1e-7) < change(24 - 0.001, 24)
    for depth in range(25, 31):
        assert np.abs(np.diff(first.frame(depth)[6:-6, 16:-16].mean(axis=2))).mean() > 8
        assert first.distances(depth, [first.timeline.at(depth).scene.camera.position])[0] > 0.05
    assert change(30, 90) == 0 < change(29.9, 30)


@pytest.mark.parametrize("depth", [24.3, 30])
def test_distances_beyond_24_are_those_of_mpmath(first, depth):
    values = uniforms(first.timeline, depth)
    points = np.random.default_rng(0).uniform(-0.5, 0.5, (20, 3))
    origin = {"target": ONWARD["target"], "target_rest": values["rest"]}
    true = [true_distance(origin, depth, values["toBulb"][:, :3], point) for point in points]
    assert first.distances(depth, points).clip(min=0) == pytest.approx(true, abs=5e-4, rel=0.01)


def test_the_command_finds_dive_0s_last_stretch_again(cli, tmp_path):
    load(tmp_path, shot(depth=24))
    found = yaml.safe_load(cli("dive", "zoom.yaml", "--at", 0, "--depth", 30).stdout)
    assert found == {"params": {**ONWARD, "deepest": 30}}


def test_a_dive_goes_in_on_the_side_that_is_asked_for(cli, write):
    found = cli("dive", "--towards", "-1,0.3,0", "--depth", 1).stdout
    header = "defaults: {effect: mandelbulb_zoom, duration: 1, params: {depth: 9}}\nshots:\n- "
    timeline = marchline.load(write("found.yaml", header + found))
    target = np.array(uniforms(timeline, 0)["target"])
    assert target @ [-1, 0.3, 0] > 0.95 * np.linalg.norm(target) * np.hypot(1, 0.3)
    with marchline.Renderer(timeline, (33, 33)) as renderer:
        assert renderer.depth(0)[16, 16] == pytest.approx(1, abs=0.1)


def test_a_pixel_leads_to_the_surface_that_the_picture_has_there(tmp_path):
    timeline = load(tmp_path, shot(depth=5) | {"camera": {"roll": 40, "fov": 40}})
    axes = uniforms(timeline, 0)["toBulb"]
    with marchline.Renderer(timeline, (320, 180)) as renderer:
        depths = renderer.depth(0)
    for x, y in ((100, 40), (100, 140), (280, 40)):
        (lead,), depth = leads_at(timeline, 0, (x + 0.5, y + 0.5), (320, 180))
        point = np.linalg.solve(axes[:, :3], lead.place.astype(float) - axes[:, 3])
        distance = np.linalg.norm(point - timeline.at(0).scene.camera.position)
        assert (depth, distance) == (5, pytest.approx(depths[y, x], abs=0.02))


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--towards", "0,1,0"], "y axis"),
        (["--towards", "1,2"], "X,Y,Z"),
        (["zoom.yaml", "--at", 0, "--pixel", "3,3"], "sky"),
    ],
)
def test_a_place_with_no_way_in_is_refused(cli, tmp_path, args, message):
    load(tmp_path, shot(depth=0))
    result = cli("dive", *args)
    assert result.returncode == 1 and message in result.stderr


def test_no_false_wall_stands_behind_the_whole_bulb(tmp_path):
    timeline = load(tmp_path, shot())
    camera = timeline.at(2).scene.camera
    eye, target = np.array(camera.position), np.array(camera.target)
    behind = eye + np.linspace(3, 6, 200)[:, None] * (target - eye)
    with marchline.Renderer(timeline, (16, 16)) as renderer:
        assert renderer.distances(2, behind).min() > 0.1
