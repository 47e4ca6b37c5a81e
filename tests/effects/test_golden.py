"""Guards every bundled effect and filter against change.

`UPDATE_GOLDEN=1 pytest tests/effects` draws the pictures afresh. Look at them before committing.
"""

import os
from pathlib import Path

import numpy as np
import pygame
import pytest

from marchline.plugin import discover
from marchline.testing import render_effect

GOLDEN = Path(__file__).with_name("golden")
CARD = Path(__file__).with_name("card.glsl")
REGISTRY = discover()
# Filters whose defaults are finer than these pictures' pixels, or slow to replay.
COARSER = {
    "edges": {"width": 0.02},
    "feedback": {"duration": 0.1, "zoom": 8},
    "pixelate": {"rows": 12},
    "trails": {"duration": 0.1, "drift": [3, 1]},
    "chromatic_aberration": {"strength": 0.04},
    "grain": {"size": 0.02, "strength": 0.6},
    "scanlines": {"count": 20},
}


def bundled(entries):
    return sorted(name for name, entry in entries.items() if entry.origin.startswith("bundled"))


def render(effect, **shot):
    large = render_effect(effect, 4.0, size=(256, 144), **shot)
    return large.reshape(72, 2, 128, 2, 3).mean((1, 3)).round().astype(np.uint8)


def save(picture, path):
    pygame.image.save(pygame.surfarray.make_surface(picture.swapaxes(0, 1)), path)


def load(name):
    return pygame.surfarray.array3d(pygame.image.load(GOLDEN / f"{name}.png")).swapaxes(0, 1)


def difference(a, b, block):
    """The mean error out of 255, once squares of `block` pixels are averaged."""
    error = (a.astype(float) - b).reshape(len(a) // block, block, -1, block, 3)
    return np.abs(error.mean((1, 3))).mean()


@pytest.fixture
def compare(tmp_path):
    def compare(name, picture, block, tolerance):
        if os.environ.get("UPDATE_GOLDEN"):
            save(picture, GOLDEN / f"{name}.png")
        golden, evidence = load(name), tmp_path / f"{name}.png"
        change = np.abs(picture.astype(int) - golden).astype(np.uint8)
        save(np.hstack([golden, picture, change]), evidence)
        assert difference(picture, golden, block) < tolerance, (
            f"before, after and change: {evidence}"
        )

    return compare


@pytest.mark.parametrize("name", bundled(REGISTRY.effects))
def test_an_effect_looks_as_it_did(compare, name):
    # Drivers and shortcuts disagree about single pixels of a fractal, but not about its forms.
    compare(name, render(name), block=8, tolerance=4)


@pytest.mark.parametrize("name", bundled(REGISTRY.filters))
def test_a_filter_looks_as_it_did(compare, name):
    plain, filtered = (render(CARD, post=post) for post in ([], [{name: COARSER.get(name, {})}]))
    # A share of the filter's own work, so that the test fails if it does nothing.
    name += "_filter" * (name in REGISTRY.effects)
    compare(name, filtered, block=2, tolerance=0.4 * difference(filtered, plain, block=2))
