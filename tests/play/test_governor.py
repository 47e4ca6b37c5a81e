"""The governor against simulated machines, whose costs follow a different law from its model."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marchline.play import Governor

SHOT = (0, False)


def machine(full, overhead=0.004):
    """`full` is the seconds of marching at the full width."""
    return lambda scale: overhead + full * scale**1.8


def run(governor, cost, frames=600, noise=0.05):
    scales, costs = [], []
    for jitter in np.random.default_rng(0).normal(1, noise, frames):
        scales.append(governor.scale_for(SHOT))
        costs.append(cost(scales[-1]) * jitter)
        governor.observe(costs[-1])
    return np.array(scales), np.array(costs)


def calibrated(cost, **options):
    governor = Governor(60, **options)
    governor.overhead = cost(0)
    governor.calibrate(SHOT, 1 / 6, cost(1 / 6))
    scale = governor.scale_for(SHOT)
    governor.calibrate(SHOT, scale, cost(scale))
    return governor


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.floats(-3, 0.2), st.booleans())
def test_rate_gives_way_before_a_third_of_the_width_and_width_before_24(exponent, was_calibrated):
    cost = machine(10**exponent)
    governor = calibrated(cost) if was_calibrated else Governor(60)
    run(governor, cost, 60 if was_calibrated else 600)
    scales, costs = run(governor, cost, 300)
    scale, rate = np.median(scales), 1 / np.median(costs)
    assert rate >= 24
    if cost(1 / 3) < 1 / 26:
        assert scale >= 1 / 3
    if scale > 1 / 3:
        assert rate >= 60
    if scale not in (1 / 3, 1):  # no room is wasted
        assert rate < (85 if scale > 1 / 3 else 29.5)
    assert scales.max() / scales.min() < 1.11  # no pumping


def test_a_shot_starts_at_the_scale_that_it_will_keep():
    cost = machine(0.03)
    scales, _ = run(calibrated(cost), cost)
    assert 0.4 < scales[0] < 0.7 and scales[0] == pytest.approx(scales[-1], rel=0.06)


def test_a_measurement_that_a_hitch_spoilt_is_put_right_just_after_the_cut():
    governor = calibrated(cost := machine(0.15))
    governor.calibrate(SHOT, 1 / 3, 3 * cost(1 / 3))
    scales, _ = run(governor, cost, 10)
    assert scales[0] < 0.25 and scales[-1] == 1 / 3


def test_a_hitch_changes_nothing():
    governor = calibrated(cost := machine(0.03))
    before = run(governor, cost)[0][-1]
    governor.observe(0.5), governor.observe(0.5)
    assert (run(governor, cost, 30)[0] == before).all()


def test_the_scale_falls_at_once_and_rises_gently():
    governor = calibrated(light := machine(0.005))
    run(governor, light)
    _, costs = run(governor, machine(0.05))
    assert np.median(costs[15:30]) < 1 / 60
    scales, _ = run(governor, light)
    assert scales[-1] == 1 and (scales[1:] / scales[:-1]).max() < 1.051


def test_with_vsync_a_slow_shot_fits_two_refreshes_since_three_would_be_under_24():
    _, costs = run(calibrated(cost := machine(0.5), vsync=True), cost)
    assert np.median(costs) < 2 / 60


def test_the_picture_is_not_given_up_where_that_would_not_help():
    scales, _ = run(calibrated(cost := machine(0.1, overhead=0.1)), cost, noise=0.005)
    assert np.median(scales) > 0.25


def test_a_pinned_scale_never_moves():
    assert set(run(calibrated(cost := machine(1), pinned=0.75), cost)[0]) == {0.75}
