"""The commands on Windows, and what only it forbids. CI runs these under Wine."""

import json
import sys
import threading

import av
import numpy as np
import pytest
from PIL import Image

from marchline import MarchlineError
from marchline.cache import cached
from marchline.files import whole_file, writing
from recordings import frames_of
from sounds import tone, write_wav

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")

DEMO = """\
music: Ton.wav
shots:
  - effect: effects\\ball.glsl
    duration: 1
    camera: {position: [0, 0, 4], target: [0, 0, 0]}
    material: {color: black, emission: [0, 4, 0]}
    look: {sky: {zenith: black, horizon: black, ground: black, halo: 0}}
    overlays: [{title: Grüße, position: [0.5, 0.9]}]
"""


@pytest.fixture
def demo(write, tmp_path):
    """A green ball, as Notepad would save it, in a folder that no code page can name."""
    write("デモ ü/effects/ball.glsl", "float sdf(vec3 p) {\r\n    return length(p) - 1.0;\r\n}")
    write_wav(tmp_path / "デモ ü/Ton.wav", tone(440, 1))
    return write("デモ ü/demo.yaml", "\ufeff" + DEMO.replace("\n", "\r\n"))


def is_green_ball(picture):
    red, green, _ = picture[18, 32, :3].astype(int)
    return green > max(200, red + 30) and picture[2, 2, :3].max() < 10


def test_still(cli, demo):
    output = demo.with_name("絵.png")
    result = cli("still", demo, "--at", 0.5, "--size", "64x36", "--samples", 1, "-o", output)
    assert result.returncode == 0 and f"Wrote {output}" in result.stderr, result.stderr
    assert is_green_ball(np.asarray(Image.open(output)))


def test_play(cli, demo, tmp_path):
    silent = {"SDL_AUDIODRIVER": "dummy"}
    result = cli("play", demo, "--window", "128x72", "--stats", "stats.json", env=silent)
    assert result.returncode == 0, result.stderr
    stats = json.loads((tmp_path / "stats.json").read_bytes())
    assert stats["frames"] > 0 and stats["size"] == [128, 72]


def test_record(cli, demo):
    output = demo.with_name("映画.mp4")
    result = cli("record", demo, "--size", "64x36", "--fps", 5, "--samples", 1, "-o", output)
    assert result.returncode == 0, result.stderr
    assert len(frames := frames_of(output)) == 5 and is_green_ball(frames[2])
    with av.open(str(output)) as file:
        assert file.streams.audio
    assert not list(demo.parent.glob("*.pieces"))


def test_a_file_that_is_open_for_a_moment_is_replaced(write):
    path = write("a.png", "old")
    with whole_file(path) as file:
        file.write(b"new")
        threading.Timer(0.02, path.open("rb").close).start()
    assert path.read_bytes() == b"new"


def test_a_file_that_stays_open_is_left_whole_with_a_message(write, tmp_path):
    path = write("a.png", "old")
    refused = pytest.raises(MarchlineError, match=r"a\.png: .*open in another program")
    with path.open("rb"), refused, writing(path), whole_file(path) as file:
        file.write(b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_a_cache_entry_that_another_run_has_just_made_and_opened_is_shared(tmp_path, monkeypatch):
    monkeypatch.setenv("MARCHLINE_CACHE", str(tmp_path))
    opened = []

    def make_slowly(path):
        opened.append(cached("tests", "key", ".bin", lambda p: p.write_bytes(b"same")).open("rb"))
        path.write_bytes(b"same")

    entry = cached("tests", "key", ".bin", make_slowly)
    with opened[0]:
        assert str(entry) == opened[0].name
