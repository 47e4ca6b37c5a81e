import collections
import struct

import pytest

from marchline.timeline import read_draft
from marchline.timeline.rocket import Track, TrackKey

KEYS = [(8, 1, 0), (16, 2, 1), (24, 4, 2), (32, 8, 3), (40, 0, 1)]
TRACKS = '<track name="cam:x y">{}</track><track name="empty"/>'.format(
    "".join(f'<key row="{r}" value="{v}" interpolation="{i}"/>' for r, v, i in reversed(KEYS))
)
EXPORTED = struct.pack("<i", len(KEYS)) + b"".join(struct.pack("<ifB", *key) for key in KEYS)
# Before the keys, a quarter of the way through each kind of curve, and after them.
EXPECTED = {0: 1, 10: 1, 18: 2.5, 26: 4.625, 34: 7.5, 99: 0}


@pytest.fixture
def track(param):
    def track(file, name="cam:x y"):
        top = f"bpm: 120\nrocket: {{file: {file}, rows_per_beat: 8}}"
        radius = param("radius", f'track("{name}")', top)
        return {row: radius(row / 16) for row in EXPECTED}

    return track


@pytest.mark.parametrize(
    "project",
    [
        f"<sync><tracks>{TRACKS}</tracks><bookmarks/></sync>",
        f'\ufeff<?xml version="1.0"?>\r\n<group name="a"/><tracks>{TRACKS}</tracks>',
        f"<!DOCTYPE sync><rootElement><tracks>{TRACKS}</tracks></rootElement>".encode("utf-16"),
    ],
    ids=["sync", "beside the root", "rootElement"],
)
def test_every_dialect_of_project(track, write, project):
    write("sync.rocket", project)
    assert track("sync.rocket") == EXPECTED
    assert set(track("sync.rocket", "empty").values()) == {0}


@pytest.mark.parametrize("base", ["", "sync", "my_demo"])
def test_exported_tracks(track, write, base):
    write(f"tracks/{base}_cam-3Ax-20y.track", EXPORTED)
    assert track("tracks, base: my_demo" if "_" in base else "tracks") == EXPECTED


def test_a_timeline_depends_on_each_exported_file(shot, write):
    exported = write("tracks/_a.track", EXPORTED)
    files = shot(top="bpm: 120\nrocket: tracks").files
    assert exported in files
    assert all(file.is_file() for file in files)


def test_an_unknown_track_is_a_mistake(track, write, refusal):
    write("sync.rocket", f"<tracks>{TRACKS}</tracks>")
    assert 'Did you mean "cam:x y"?' in refusal(track, "sync.rocket", "cam.x y")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.rocket", f"<tracks>{TRACKS}", "truncated"),
        ("a.rocket", '<!DOCTYPE a [<!ENTITY b "c">]><tracks>&b;</tracks>', "entities"),
        ("a.rocket", f"<tracks>{TRACKS.replace('8', 'nan')}</tracks>", "finite value"),
        ("a.rocket", "<html/>", "not a Rocket project"),
        ("a/_b.track", EXPORTED[:-3], "truncated"),
    ],
    ids=range(5),
)
def test_damaged_files_are_refused_in_one_message(track, write, refusal, name, content, cause):
    write(name, content)
    (message,) = refusal(track, name.split("/")[0]).splitlines()
    assert cause in message


def test_live_tracks_can_stand_in_for_the_file(shot):
    text = """
        bpm: 120
        rocket: unsaved.rocket
        shots: [{effect: ball.glsl, duration: 1, params: {radius: track("new")}}]
    """
    live = collections.defaultdict(Track)
    timeline = read_draft(shot().path, text=text, tracks=live).timeline
    assert list(live) == ["new"]
    live["new"] = Track.of([TrackKey(0, 5.0, 0)])
    assert timeline.at(0).scene.layers[0].effect.values["radius"] == 5
