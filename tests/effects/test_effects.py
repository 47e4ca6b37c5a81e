"""What holds for every bundled effect, and what each one claims to be."""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest

from marchline import Renderer, load
from marchline.glsl import LIBRARY, read_shader
from marchline.plugin import discover
from marchline.testing import audit_effect, single_shot

DOCS = Path(__file__).parents[2] / "docs"
REGISTRY = discover()
# The deep zoom works in coordinates of its own, and has its own tests.
EFFECTS = sorted(
    name
    for name, entry in REGISTRY.effects.items()
    if entry.origin.startswith("bundled") and name != "mandelbulb_zoom"
)
POINTS = np.random.default_rng(0).uniform(-1.2, 1.2, (3000, 3)).astype("f4").astype(float)
AXIS = np.outer([-1.15, -0.5, 0, 0.5, 0.7, 1.15], (0, 1, 0))


def field(effect, points, at=0.0, **params):
    with Renderer(single_shot(effect, params=params), (8, 8)) as renderer:
        return renderer.distances(at, points)


@pytest.mark.parametrize("name", EFFECTS)
def test_an_effect_has_no_nan_and_does_not_overestimate(name):
    audit = audit_effect(name, at=4.0)
    assert not len(audit.undefined) and not len(audit.unshaded)
    # An escape-time estimate is no strict bound: it is too long in a few deep folds.
    assert len(audit.overestimated) <= (8 if name in ("julia", "mandelbulb") else 0)


@pytest.mark.parametrize("name", EFFECTS)
def test_the_camera_moves_and_stays_clear_for_an_hour(name):
    timeline, times = single_shot(name), np.geomspace(0.1, 3599, 150)
    eyes = np.array([timeline.at(t).scene.camera.position for t in times])
    with Renderer(timeline, (8, 8)) as renderer:
        assert (
            min(renderer.distances(t, [eye])[0] for t, eye in zip(times, eyes, strict=True)) > 0.05
        )
    assert np.ptp(eyes, axis=0).max() > 1


@pytest.mark.parametrize("name", EFFECTS)
def test_parameters_are_explained_and_safe_at_the_ends_of_their_sliders(write, name):
    shader, shots = REGISTRY.effects[name].item.read(), []
    assert shader.summary
    for uniform in shader.parameters.values():
        assert uniform.help
        if uniform.is_color or uniform.type == "bool":
            continue
        low, high = uniform.range
        assert low <= np.min(uniform.default) and np.max(uniform.default) <= high
        for end in () if uniform.bakes else uniform.range:  # each baked value is a new program
            value = [end] * uniform.size if uniform.size > 1 else end
            shots.append({"effect": name, "duration": 1, "params": {uniform.name: value}})
    shots.append({"effect": name, "duration": 1})
    with Renderer(load(write("ends.yaml", json.dumps({"shots": shots}))), (8, 8)) as renderer:
        for index, shot in enumerate(shots):
            assert np.isfinite(renderer.distances(index + 0.5, np.vstack([POINTS, AXIS]))).all(), (
                shot
            )


@pytest.mark.parametrize("power", [8, 3.5])
def test_the_mandelbulb_is_the_usual_spherical_formula(power):
    c = np.vstack([AXIS[[0, -1]], POINTS[np.linalg.norm(POINTS, axis=1) < 1.9]])
    z, slope = c.copy(), np.ones(len(c))
    for _ in range(8):
        live = np.linalg.norm(z, axis=1) < 2
        r, (x, up, ahead) = np.linalg.norm(z[live], axis=1), z[live].T
        polar, azimuth = power * np.arccos(up / r), power * np.arctan2(x, ahead)
        way = [np.sin(polar) * np.sin(azimuth), np.cos(polar), np.sin(polar) * np.cos(azimuth)]
        slope[live] = power * r ** (power - 1) * slope[live] + 1
        z[live] = (r**power * way).T + c[live]
    r = np.linalg.norm(z, axis=1)
    found = field("mandelbulb", c, at=7.0, power=power, iterations=8)
    # Near the surface, an orbit magnifies rounding without limit.
    agrees = np.isclose(found, 0.5 * r * np.log(r) / slope, rtol=0.02, atol=2e-3)
    assert agrees[:2].all() and agrees.mean() > 0.995


def test_a_julia_set_with_no_seed_is_the_unit_ball():
    r = np.linalg.norm(POINTS, axis=1)
    found = field("julia", POINTS, seed=[0, 0, 0, 0], wander=0)
    assert (found[r < 0.99] <= 0).all()
    near = (r > 1.02) & (r < 1.4)
    assert found[near] == pytest.approx(0.5 * r[near] * np.log(r[near]), rel=0.02)


def test_the_menger_sponge_keeps_the_cubes_that_its_ternary_digits_say():
    digits = np.array(list(itertools.product(range(3), repeat=6))).reshape(-1, 2, 3)
    centres = (2 * (3 * digits[:, 0] + digits[:, 1]) + 1) / 9 - 1
    kept = ((digits == 1).sum(2) < 2).all(1)
    assert np.array_equal(field("menger", centres, iterations=2, endless=False) < 0, kept)


def test_each_level_of_the_sierpinski_tetrahedron_keeps_half_the_volume():
    points = np.random.default_rng(0).uniform(-1, 1, (200_000, 3))
    volumes = [8 * (field("sierpinski", points, iterations=n) < 0).mean() for n in (0, 2)]
    whole = 8 / (9 * np.sqrt(3))  # of a tetrahedron in the unit sphere
    assert volumes == pytest.approx([whole, whole / 4], rel=0.05)


def test_python_turns_the_kaleidoscope():
    still, moving = ({"sway": sway} for sway in (0, 20))
    assert np.array_equal(*(field("kaleidoscope", POINTS, at, **still) for at in (0, 5)))
    assert not np.allclose(
        *(field("kaleidoscope", POINTS, at, **moving) for at in (0, 5)), atol=0.01
    )


def test_the_manual_covers_every_effect_filter_and_library_name():
    gallery, library = ((DOCS / page).read_text("utf-8") for page in ("gallery.md", "library.md"))
    for name, entry in (REGISTRY.effects | REGISTRY.filters).items():
        if entry.origin.startswith("bundled"):
            assert f"gallery/{name}.jpg" in gallery and (DOCS / f"gallery/{name}.jpg").exists()
    for path in LIBRARY.glob("*.glsl"):
        assert [name for name in read_shader(path).names if f" {name}" not in library] == []
