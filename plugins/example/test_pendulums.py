"""A plugin's own tests, which run once it is installed."""

import numpy as np

from marchline.testing import audit_effect, render_effect


def test_the_distance_is_sound() -> None:
    assert not audit_effect("pendulums", at=3.0).problems


def test_the_pendulums_swing_and_return_after_a_cycle() -> None:
    start, middle, end = (render_effect("pendulums", at).astype(int) for at in (0, 15, 30))
    assert np.abs(end - start).mean() < 0.2 * np.abs(middle - start).mean()
