"""The free camera, against fields whose distances are known."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marchline.edit.camera import distance, dollied, moved, orbited, turned
from marchline.timeline.frame import Camera

START = Camera((0.0, 0.0, 4.0), (0.0, 0.0, 0.0), 45, 0, 0, 4)
DIRECTIONS = st.tuples(*[st.integers(-1, 1)] * 3).filter(any)


def ball(point):
    return math.hypot(*point) - 1


def test_speed_is_in_proportion_to_the_distance_to_the_surface():
    camera, steps = START, []
    for _ in range(60):
        distance, after = ball(camera.position), moved(camera, (0, 0, 1), 0.1, ball)
        steps.append(math.dist(camera.position, after.position) / distance)
        camera = after
    assert steps == pytest.approx([0.1] * 60)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.tuples(DIRECTIONS, st.floats(0, 9)), max_size=20), st.floats(1, 5))
def test_no_flight_hits_a_surface_even_where_the_field_overestimates(steps, overestimate):
    camera = START
    for direction, amount in [((0, 0, 1), 0.1)] * 150 + steps:
        camera = moved(camera, direction, amount, lambda point: overestimate * ball(point))
        assert ball(camera.position) > 0


def test_it_can_leave_a_surface_and_the_inside_of_a_shape():
    for depth in (1 + 1e-9, 0.2):
        camera = Camera((0.0, 0.0, depth), (0.0, 0.0, -3.0), 45, 0, 0, 4)
        for _ in range(60):
            camera = moved(camera, (0, 0, -1), 0.3, ball)
        assert ball(camera.position) > 1


def test_the_wheel_nears_the_target_and_never_passes_it():
    camera = START
    for _ in range(200):
        camera = dollied(camera, 3, lambda point: math.inf)
    assert 0 < camera.position[2] < 1e-3
    assert camera.target == START.target


def test_turning_keeps_the_place_and_orbiting_keeps_the_target():
    assert turned(START, math.pi / 2, 0).target == pytest.approx((4, 0, 4))
    assert orbited(START, math.pi / 2, 0).position == pytest.approx((-4, 0, 0))
    overhead = orbited(START, 0, -9)
    assert distance(overhead) == pytest.approx(4)
    assert 0 < overhead.position[2] < 0.1
