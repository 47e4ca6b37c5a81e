"""Motion blur is as smooth as reference mode's, whether or not its samples share moments."""

import numpy as np
import pytest

from marchline.render import optics
from marchline.render.pipeline import Pipeline

DARK = {"sun": {"intensity": 0}, "ambient": {"intensity": 0}, "sky": {"halo": 0}}
UNIFORM = "uniform float x = 0.0;\n"
SCENES = {
    "shape": """
        float sdf(vec3 p) { return length(p - vec3(x, 0, 0)) - 0.04; }
        void surface(vec3 p, inout Material m) { m.emission = vec3(3); }""",
    "paint": """
        float sdf(vec3 p) { return p.z; }
        void surface(vec3 p, inout Material m) { m.emission = vec3(abs(p.x - x) < 0.06); }""",
}


@pytest.fixture
def exposed(monkeypatch):
    """The samples drawn, in order."""
    samples, expose = [], Pipeline.expose

    def spy(self, take, sample, *rest, **options):
        samples.append(sample)
        return expose(self, take, sample, *rest, **options)

    monkeypatch.setattr(Pipeline, "expose", spy)
    return samples


@pytest.mark.parametrize("name", SCENES)
@pytest.mark.parametrize(("pixels", "draws"), [(0.5, 4), (40, 16)])
def test_only_slow_motion_shares_moments(scene, draw, exposed, name, pixels, draws):
    speed = pixels * 10 * np.tan(np.radians(20)) / 180 / 0.1
    timeline = scene(UNIFORM + SCENES[name], params={"x": f"{speed} * (t - 1)"}, look=DARK)
    options = {"seconds": 1, "size": (320, 180), "shutter": 0.1}
    picture = draw(timeline, samples=16, **options)
    assert len({sample.moment for sample in exposed if sample.moment}) == draws
    truth = draw(timeline, samples=64, reference=True, **options)
    streak = np.s_[88:92, 130:190]
    assert np.abs(picture - truth)[streak].mean() < 10


def test_shared_moments_are_evenly_spread_and_centred():
    assert sorted(group.moment for group in optics.fours(4)) == [-0.375, -0.125, 0.125, 0.375]


@pytest.mark.parametrize("size", [(1, 1), (2, 50), (50, 2)])
def test_a_tiny_picture_can_be_blurred(scene, draw, size):
    assert draw(scene(), 1, size, samples=16, shutter=0.1).max() > 50
