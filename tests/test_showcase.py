"""The bundled demo: that it fits its music, and that every shot shows something and keeps clear."""

import math

import numpy as np
import pytest

import marchline
from marchline.cli.app import showcase


@pytest.fixture(scope="module")
def demo():
    return marchline.load(showcase())


def moments(shot, every):
    """Evenly spread about so many seconds apart, and clear of the cuts."""
    count = math.ceil(shot.duration / every)
    return shot.start + shot.duration * (np.arange(count) + 0.5) / count


def test_it_lasts_as_long_as_its_music(demo):
    assert 120 <= demo.duration <= 180
    assert demo.duration == pytest.approx(demo.music.duration, abs=0.05)


def test_every_cut_is_on_a_note(demo):
    onsets = np.concatenate([demo.parts[name].onsets for name in ("Drums", "Lead", "Bells")])
    assert len(demo.shots) >= 20
    for shot in demo.shots[1:]:
        assert np.abs(onsets - shot.start).min() < 0.001, shot.name


@pytest.mark.parametrize("name", ["burst", "dive"])
def test_the_drop_and_the_dive_begin_where_the_bass_comes_in(demo, name):
    start, loudness = demo.seconds(name), demo.music.analysis.loudness
    assert loudness(start + 0.1)["bass"] > loudness(start - 0.1)["bass"] + 0.3


def test_the_dive_goes_down_to_ten_to_the_thirty_without_a_jump(demo):
    times = np.arange(demo.seconds("dive"), demo.seconds("dive", end=True), 0.01)
    depths = [demo.at(time).scene.layers[0].effect.values["depth"] for time in times]
    assert depths[0] == 0
    assert depths[-1] == pytest.approx(30, abs=0.01)
    assert 0 < np.diff(depths).min() <= np.diff(depths).max() < 0.25


def test_every_shot_shows_shapes_from_outside_their_surfaces(demo):
    # This view needs no lighting, which is most of the time that compiling takes.
    with marchline.Renderer(demo, (64, 36), reference=True, view="normals") as renderer:
        for shot in demo.shots:
            for time in moments(shot, 8):
                assert renderer.frame(time).std(axis=(0, 1)).max() > 6, (shot.name, time)
            for time in moments(shot, 0.4):
                eye = demo.at(time).scene.camera.position
                assert renderer.distances(time, [eye])[0] > 0.01, (shot.name, time)


def test_the_dive_is_bright_enough_to_read(demo):
    with marchline.Renderer(demo, (64, 36), reference=True) as renderer:
        for time in moments(demo.shot_at(demo.seconds("dive")), 2):
            picture = renderer.frame(time)
            assert 50 < picture.mean() < 200, time
            assert picture.std(axis=(0, 1)).max() > 15, time
