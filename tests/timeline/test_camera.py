import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marchline.timeline.camera import Route


@pytest.fixture
def camera(shot):
    def camera(text):
        timeline = shot(f"camera: {{{text}}}")
        return lambda seconds: timeline.at(seconds).scene.camera

    return camera


def test_the_default_camera_frames_a_unit_sphere_in_focus(camera):
    default = camera("")(0)
    distance = math.dist(default.position, default.target)
    assert 0.4 < math.degrees(2 * math.asin(1 / distance)) / default.fov < 0.9
    assert (default.focus, default.aperture) == (distance, 0)


def test_an_orbit_starts_from_the_position_and_turns_anticlockwise_from_above(camera):
    at = camera("position: [1, 3, -3], target: [1, 1, 1], orbit: {speed: 45}")
    assert at(0).position == pytest.approx((1, 3, -3))
    assert at(2).position == pytest.approx((-3, 3, 1))
    at = camera("orbit: {radius: 2, elevation: 30, angle: 180}")
    assert at(5).position == pytest.approx((0, 1, math.sqrt(3)))


def right_of(camera):
    """By the definition of roll: a clockwise turn from level, or from +x when looking straight."""
    forward = np.subtract(camera.target, camera.position)
    forward /= np.linalg.norm(forward)
    level = np.cross(forward, (0, 1, 0))
    level = level / np.linalg.norm(level) if np.linalg.norm(level) > 1e-9 else np.array([1, 0, 0])
    roll = math.radians(camera.roll)
    return math.cos(roll) * level - math.sin(roll) * np.cross(level, forward)


@pytest.mark.parametrize("elevation", ["90 * t", "-90 * t", "90", "-90", "270"])
@pytest.mark.parametrize("others", ["", "target: [5, 1, -2], dolly: 3", "shake: {amount: 2}"])
def test_an_orbit_passes_through_and_stays_at_the_poles(camera, elevation, others):
    at = camera(f"orbit: {{radius: 4, angle: 20, speed: 30, elevation: {elevation}}}, {others}")
    for t in np.arange(0, 4, 1 / 64):
        angle = math.radians(20 + 30 * t)
        expected = -math.cos(angle), 0, math.sin(angle)
        assert right_of(at(t)) == pytest.approx(expected, abs=0.15 if "shake" in others else 1e-6)


@pytest.mark.parametrize("move", ["shake: {amount: 1}", "orbit: {speed: 0.1}"])
def test_a_camera_that_looks_straight_down_does_not_spin(camera, move):
    at = camera(f"position: [0, 5, 0], {move}")
    assert min(right_of(at(n / 9))[0] for n in range(60)) > 0.999


def test_a_path_is_flown_at_even_speed_however_its_points_are_spaced(camera):
    at = camera("path: [[0, 0, -9], [0, 1, -8], [6, 1, -2], [6, 3, 9]]")
    points = [at(n / 20).position for n in range(161)]
    steps = [math.dist(a, b) for a, b in itertools.pairwise(points)]
    assert np.array([points[0], points[-1]]) == pytest.approx(np.array([[0, 0, -9], [6, 3, 9]]))
    assert max(steps) / min(steps) < 1.02


def test_looking_ahead_goes_on_past_the_end_of_a_path(camera):
    at = camera("path: [[0, 0, 0], [0, 0, 4]], ahead: 1")
    assert (at(4).target, at(8).target) == (pytest.approx((0, 0, 3)), pytest.approx((0, 0, 5)))


def test_the_points_of_a_path_can_move(camera):
    assert camera("path: [[1, 0, 0], [1, 0, t]]")(4).position == pytest.approx((1, 0, 2))


def test_a_closed_path_has_no_corner_where_it_joins(camera):
    at = camera("path: [[3, 0, 0], [0, 0, 2], [-3, 1, 0], [3, 0, 0]], along: t / 4")
    before, join, after = (np.array(at(t).position) for t in (3.999, 4, 4.001))
    assert after - join == pytest.approx(join - before, abs=2e-4)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(*[st.integers(-9, 9)] * 3), min_size=2, max_size=6, unique=True))
def test_a_route_passes_through_its_points(points):
    route = Route.through(tuple(points))
    marks = route.lengths[:: (len(route.lengths) - 1) // (len(points) - 1)]
    assert np.array([route.at(mark) for mark in marks]) == pytest.approx(np.array(points))


def test_a_dolly_is_logarithmic_and_vertigo_keeps_the_targets_size(camera):
    at = camera("position: [0, 0, -10], dolly: t")
    assert [at(t).position[2] for t in (1, 6)] == pytest.approx([-1, -1e-5])
    at = camera("position: [0, 0, -10], dolly: t / 8, vertigo: 1")
    heights = [at(t).focus * math.tan(math.radians(at(t).fov / 2)) for t in (0, 3, 8)]
    assert heights == pytest.approx([heights[0]] * 3)


def test_shake_is_bounded_repeatable_and_seeded(camera):
    first, again, other = (
        [at(n / 9).target for n in range(60)]
        for at in (
            camera(f"position: [0, 0, -10], shake: {{amount: 2, seed: {seed}}}")
            for seed in (1, 1, 2)
        )
    )
    assert first == again != other
    assert 1 < math.degrees(np.abs(first).max() / 10) <= 2


def test_a_camera_at_its_target_is_a_mistake(camera, refusal):
    assert "4:13: At 2 s, the camera is at" in refusal(camera("position: [0, 0, t - 2]"), 2)
