"""Noise and palettes."""

import numpy as np
from pytest import approx

LATTICE = np.indices((24, 24, 24)).reshape(3, -1).T - 12.0


def along_x(*values):
    return np.outer(values, (1, 0, 0))


def test_hashes_are_even_and_unrelated_to_their_neighbours(glsl):
    hash3 = glsl("hash3(p)", 3)
    values = hash3(LATTICE)
    assert (
        approx(np.tile(np.linspace(0, 1, len(values)), (3, 1)), abs=0.02)
        == np.sort(values, axis=0).T
    )
    neighbours = np.hstack([values, *(hash3(LATTICE + axis) for axis in np.eye(3))])
    assert np.corrcoef(neighbours.T) == approx(np.eye(12), abs=0.04)
    assert np.array_equal(hash3(LATTICE + 0.9), values)


def test_value_noise_joins_the_hashes_no_more_steeply_than_it_says(glsl, points):
    noise = glsl("valueNoise(p)")
    assert noise(LATTICE) == approx(glsl("hash(p)")(LATTICE))
    for axis in np.eye(3):
        assert 0.5 < np.abs(noise(points + 0.02 * axis) - noise(points)).max() / 0.02 <= 1.5


def test_more_octaves_add_detail_within_the_same_range(glsl, points):
    plain, rich = (glsl(f"fractalNoise(4.0 * p, {octaves})") for octaves in (1, 5))
    assert 0 <= rich(points).min() < 0.3 and 0.7 < rich(points).max() <= 1

    def curvature(noise):
        return np.abs(noise(points + 0.005) - 2 * noise(points) + noise(points - 0.005)).mean()

    assert curvature(rich) > 4 * curvature(plain)


def test_a_ramp_meets_its_three_colours(glsl):
    ramp = glsl("ramp(p.x, vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1))", 3)
    assert ramp(along_x(-1, 0, 0.5, 1, 2)) == approx(np.eye(3)[[0, 0, 1, 2, 2]])


def test_the_rainbow_peaks_at_red_green_and_blue(glsl):
    colours = glsl("rainbow(p.x)", 3)(along_x(0, 1 / 3, 2 / 3))
    assert colours == approx(0.25 + 0.75 * np.eye(3), abs=1e-3)


def test_a_hex_colour_becomes_linear(glsl):
    colour = glsl("hexColor(int(p.x))", 3)(along_x(0xFF8005))[0]
    assert colour == approx([1, 0.21586, 0.001518], rel=1e-3)


def test_a_checker_alternates_and_greys_with_distance(glsl):
    checker = glsl("checker(p.xy, p.z)")
    squares = [(0.5, 0.5, 0), (1.5, 0.5, 0), (-0.5, 0.5, 0), (-0.5, -0.5, 0), (0.3, 0.6, 20)]
    assert checker(squares) == approx([0, 1, 1, 0, 0.5], abs=1e-3)
