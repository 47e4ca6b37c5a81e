"""The coding of values that change from frame to frame."""

import numpy as np
import pytest

from marchline.baked_plan import tracks


@pytest.mark.parametrize("count", [1, 2, 3, 4, 7, 64, 65, 301])
def test_each_number_comes_back_within_its_tolerance(count):
    random = np.random.default_rng(count)
    waves = np.sin(np.arange(count)[:, None] * random.uniform(0, 3, 40)) + random.normal(size=40)
    rows = (waves * 10 ** random.uniform(-20, 20, 40)).astype(np.float32)
    tolerance = abs(rows).max(0) * (10 ** random.uniform(-6, -2, rows.shape)).astype(np.float32)
    assert (abs(tracks.decode(*tracks.encode(rows, tolerance)) - rows) <= tolerance).all()


def test_whole_numbers_with_no_tolerance_are_exact():
    rows = np.random.default_rng(1).integers(-999, 999, (100, 5)).astype(np.float32)
    assert (tracks.decode(*tracks.encode(rows, 0 * rows)) == rows).all()


def test_a_track_that_comes_to_rest_on_a_round_number_is_exact_there():
    rows = np.maximum(np.sin(np.arange(200)[:, None] / 9 + np.arange(9)), 0.25).astype(np.float32)
    stored, stepped = tracks.encode(rows, np.float32(1e-3) * (rows > 0.25))
    assert np.isinf(stored).any()
    assert (tracks.decode(stored, stepped)[rows == 0.25] == 0.25).all()


def test_smooth_motion_leaves_little_to_store():
    rows = np.sin(np.arange(600)[:, None] / 60 + np.arange(50)).astype(np.float32)
    assert np.count_nonzero(tracks.encode(rows, np.full_like(rows, 1e-4))[0]) < rows.size / 4
