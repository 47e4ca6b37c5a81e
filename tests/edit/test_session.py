"""Following saves, and moving through time."""

import pytest

from marchline.edit.project import Project
from marchline.timeline.curves import Constant
from sounds import tone, write_wav
from waiting import until

DEMO = """bpm: 120
defaults: {effect: ball.glsl, duration: 2 bars}
shots:
  - {name: a, params: {radius: 0.5}}
  - {name: b, params: {radius: 0.6}}
"""
RADIUS, COUNT = ("params", "radius"), ("params", "count")


def catch_up(session):
    until(session.project.refresh)
    session.follow()


def params(session):
    return session.frame().scene.layers[0].effect.values


def test_atomic_saves_are_followed_again_and_again(open_session, write):
    session = open_session(DEMO)
    for radius in (0.7, 0.8):
        write("demo.new", DEMO.replace("0.5", str(radius))).replace(session.project.path)
        catch_up(session)
        assert params(session)["radius"] == radius
    assert not session.project.refresh()


def test_a_half_written_file_costs_neither_the_playhead_nor_a_change(open_session):
    session = open_session(DEMO)
    session.playhead.seek(6)
    session.change(COUNT, Constant(9))
    for text in ("", DEMO[:-9], DEMO.partition("  - {name: b")[0], DEMO):
        session.project.path.write_text(text)
        catch_up(session)
        assert bool(session.project.mistakes) == (text in ("", DEMO[:-9]))
        assert session.frame()
    assert (session.playhead.seconds, params(session)["count"]) == (6, 9)


def test_a_saved_value_outranks_an_unwritten_change_to_it(open_session):
    session = open_session(DEMO)
    session.change(RADIUS, Constant(2.0))
    session.change(COUNT, Constant(9))
    session.project.path.write_text("# moved down\n" + DEMO.replace("0.5", "0.7"))
    catch_up(session)
    assert (params(session)["radius"], params(session)["count"]) == (0.7, 9)


def test_an_include_can_be_missing_then_broken_then_mended(open_session, ball, write):
    session = open_session(DEMO)
    ball.write_text(ball.read_text() + '#include "extra.glsl"\n')
    catch_up(session)
    assert "ball.glsl:10" in str(session.project.mistakes[0])
    write("extra.glsl", "uniform float extra = oops;")
    catch_up(session)
    assert "extra.glsl:1" in str(session.project.mistakes[0])
    write("extra.glsl", "uniform float extra = 4.0;")
    catch_up(session)
    assert (session.project.mistakes, params(session)["extra"]) == ([], 4)


def test_a_plugins_python_is_run_again(write, ball):
    code = """from marchline import Function
def marchline_functions():
    return [Function("size", lambda: {})]
"""
    plugin = write("plugins/mine.py", code.format(0.25))
    project = Project(write("demo.yaml", DEMO.replace("0.5", "size()")), [plugin.parent])
    plugin.write_text(code.format(0.75))
    until(project.refresh)
    assert project.timeline.at(0).scene.layers[0].effect.values["radius"] == 0.75


def test_a_file_that_a_plugin_reads_is_followed(write, ball):
    code = """from pathlib import Path
from marchline import Function
SIZE = float(Path(__file__).with_name("size.txt").read_bytes())
def marchline_functions():
    return [Function("size", lambda: SIZE)]
"""
    plugin, data = write("plugins/mine.py", code), write("plugins/size.txt", "0.25")
    project = Project(write("demo.yaml", DEMO.replace("0.5", "size()")), [plugin.parent])
    data.write_bytes(b"0.75")
    until(project.refresh)
    assert project.timeline.at(0).scene.layers[0].effect.values["radius"] == 0.75


def test_new_music_takes_over_and_broken_music_does_not(open_session, tmp_path):
    write_wav(tmp_path / "tune.wav", tone(440, 0.5))
    project = open_session(f"music: tune.wav\n{DEMO}").project
    for seconds in (0.5, 1.0):
        write_wav(tmp_path / "tune.wav", tone(440, seconds))
        until(
            lambda: (
                project.refresh() and not (project.sound.is_decoding or project.watcher.is_settling)
            )
        )
        assert project.timeline.music.duration == pytest.approx(seconds)
    assert project.sound.peaks[:400, 0] == pytest.approx(0.5, abs=0.01)
    (tmp_path / "tune.wav").write_text("not music")
    until(lambda: project.refresh() and project.sound.mistakes)
    assert project.timeline.music.duration == pytest.approx(1.0)


def test_a_change_during_a_transition_is_shown_without_it(open_session):
    session = open_session(DEMO.replace("name: b", "name: b, transition: crossfade"))
    session.playhead.step("shot", 1)
    assert session.frame().handover
    session.change(RADIUS, Constant(2.0))
    assert not session.frame().handover
    session.playhead.step("frame", 1)
    assert session.frame().handover


def test_steps_land_on_the_grid(open_session):
    session = open_session(DEMO)
    session.playhead.seek(0.3)
    steps = [
        ("beat", 1, 0.5),
        ("bar", 1, 2),
        ("frame", -1, 119 / 60),
        ("shot", 1, 4),
        ("shot", 1, 4),
    ]
    for unit, direction, expected in [*steps, ("beat", -1, 3.5), ("shot", -1, 0), ("bar", -1, 0)]:
        session.playhead.step(unit, direction)
        assert session.playhead.seconds == pytest.approx(expected)


def test_a_loop_holds_the_playhead_until_it_is_moved_out(open_session):
    session = open_session(DEMO)
    session.playhead.set_loop(1.0, 2.0)
    session.playhead.toggle()
    assert session.playhead.seconds == 1
    session.playhead.advance(ahead=5)
    assert (session.playhead.seconds, session.playhead.is_playing) == (1, True)
    session.playhead.seek(5)
    session.playhead.advance(ahead=0.5)
    assert session.playhead.seconds >= 5.5
