"""The live Rocket link, over a real socket."""

import struct

import pytest

from marchline.cli.editing import parse_address
from marchline.edit.link import Link
from marchline.errors import MarchlineError
from marchline.timeline import load
from waiting import until

DEMO = """bpm: 120
rocket: {file: %s, rows_per_beat: 4}
shots:
  - effect: ball.glsl
    duration: 100 bars
    params:
      radius: track("ball:größe")
"""
PROJECT = """<?xml version="1.0"?>
<sync rows="128">
  <!-- mine -->
  <tracks>
    <track name="ball:größe" color="ff00ff"><key row="0" value="0.25" interpolation="0"/></track>
    <track name="unused"><key row="3" value="9" interpolation="1"/></track>
  </tracks>
  <bookmarks><bookmark row="16"/></bookmarks>
</sync>
"""


class Linked:
    def __init__(self, session, link, editor):
        self.session, self.link, self.editor = session, link, editor

    def until(self, condition):
        until(lambda: [self.link.exchange(self.session), condition()][1])

    def radius(self):
        return self.session.frame().scene.layers[0].effect.values["radius"]

    def connect(self):
        self.session.notice = ""
        self.link.exchange(self.session)
        self.editor.accept()
        self.until(lambda: "linked" in self.session.notice)
        assert self.editor.receive() == "ball:größe"

    def save(self):
        self.session.notice = ""
        self.editor.send("B", 5)
        self.until(lambda: self.session.notice)
        return load(self.session.project.path).at(0).scene.layers[0].effect.values["radius"]


@pytest.fixture
def linked(open_session, rocketeer, write):
    link = Link(rocketeer.address)
    write("sync.rocket", PROJECT)

    def linked(file="sync.rocket"):
        pair = Linked(open_session(DEMO % file, link.tracks), link, rocketeer)
        pair.connect()
        return pair

    yield linked
    link.close()


def test_keys_row_and_pause_are_followed_and_the_row_is_sent_back(linked):
    demo = linked()
    editor, session = demo.editor, demo.session
    editor.set_key(0, 0, 1.0, curve=1)
    editor.set_key(0, 16, 3.0)
    editor.send("BI", 3, 8)
    demo.until(lambda: session.playhead.seconds == 1)
    assert demo.radius() == 2

    editor.send("BII", 1, 0, 0)
    demo.until(lambda: demo.radius() == 3)

    editor.send("BB", 4, 0)
    demo.until(lambda: session.playhead.is_playing)
    session.playhead.seek(10)
    demo.link.exchange(session)
    assert editor.receive() == 80
    editor.send("BB", 4, 1)
    demo.until(lambda: not session.playhead.is_playing)


def test_a_track_that_a_save_adds_is_asked_for_once(linked):
    demo = linked()
    text = DEMO % "sync.rocket" + '      count: track("new")\n'
    demo.session.project.path.write_text(text, "utf-8")
    demo.until(demo.session.project.refresh)
    demo.link.exchange(demo.session)
    assert demo.editor.receive() == "new"
    demo.editor.set_key(1, 0, 7.0)
    demo.until(lambda: demo.session.frame().scene.layers[0].effect.values["count"] == 7)


def test_a_blank_editor_wipes_nothing_nor_does_one_that_comes_back_blank(linked, tmp_path):
    demo = linked()
    assert (demo.save(), demo.radius()) == (0.25, 0.25)
    assert (tmp_path / "sync.rocket").read_text("utf-8") == PROJECT

    demo.editor.set_key(0, 0, 1.5)
    demo.until(lambda: demo.radius() == 1.5)
    demo.connect()
    assert demo.radius() == 1.5
    # It never showed that it had the saved keys, so those are kept in a copy.
    assert demo.save() == 1.5
    assert (tmp_path / "sync.rocket.1.bak").read_text("utf-8") == PROJECT


def test_saving_a_project_changes_only_the_edited_track(linked, tmp_path):
    demo = linked()
    demo.editor.set_key(0, 0, 0.25)
    demo.editor.set_key(0, 8, 0.1, curve=2)
    demo.save()
    lines = (tmp_path / "sync.rocket").read_text("utf-8").splitlines()
    assert lines[6].strip() == '<key row="8" value="0.1" interpolation="2"/>'
    assert lines[:4] + lines[8:] == PROJECT.splitlines()[:4] + PROJECT.splitlines()[5:]
    assert not [*tmp_path.glob("*.bak")]


def test_saving_to_a_folder_exports_as_the_c_library_does(linked, tmp_path):
    demo = linked("tracks")
    demo.editor.set_key(0, 2, 0.5, curve=3)
    assert demo.save() == 0.5
    exported = tmp_path / "tracks" / "sync_ball-3Agr-C3-B6-C3-9Fe.track"
    assert exported.read_bytes() == struct.pack("<iifB", 1, 2, 0.5, 3)


def test_senseless_keys_are_ignored_and_an_unknown_command_starts_afresh(linked):
    demo = linked("new.rocket")
    for key in (5, 0, 1.0, 0), (0, 0, float("nan"), 0), (0, 0, 1.0, 9):
        demo.editor.set_key(*key)
    demo.editor.send("B", 77)
    demo.until(lambda: "waiting" in demo.session.notice)
    demo.connect()
    assert demo.save() == 0


def test_addresses():
    assert parse_address("1400") == parse_address(":1400") == ("127.0.0.1", 1400)
    assert parse_address("localhost") == ("localhost", 1338)
    assert parse_address("[::1]:9") == ("::1", 9)
    for text in ("", "a:b", "localhost:70000"):
        with pytest.raises(MarchlineError, match="not an address"):
            parse_address(text)
