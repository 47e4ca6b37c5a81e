import os
import signal
from pathlib import Path

import numpy as np
import pytest

from marchline import MarchlineError
from marchline.record import recorder
from recordings import GATED_OPTIONS, PAINT, frames_of, names_in, painted, start, wait_for
from sounds import tone, write_wav

COMMAND = ("record", *GATED_OPTIONS, "-o", "a.mp4")


@pytest.mark.parametrize("how", [pytest.param("SIGINT", marks=pytest.mark.posix), "SIGKILL"])
def test_the_same_command_goes_on_after_a_signal(run, unbroken, tmp_path, caplog, how):
    def heed_interrupts():  # a shell's background jobs ignore them
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    options = {"preexec_fn": heed_interrupts} if how == "SIGINT" else {}
    with start(tmp_path, "marchline", *COMMAND, **options) as first:
        try:
            wait_for(lambda: any(tmp_path.glob("held-*")), first)
            wait_for(lambda: len(list(tmp_path.glob("a.mp4.pieces/*.mov"))) == 2, first)
            with pytest.raises(MarchlineError, match="Another run is recording"):
                run(*COMMAND)
            if how == "SIGINT":
                first.send_signal(signal.SIGINT)
            else:
                first.kill()
            said = first.communicate(timeout=100)[1]
        finally:
            first.kill()
    assert first.returncode != 0
    assert "Traceback" not in said
    assert how == "SIGKILL" or "the same command goes on" in said
    assert not (tmp_path / "a.mp4").exists()

    (tmp_path / "hold").unlink()
    run(*COMMAND)
    assert "Resuming: 40 of 70 frames" in caplog.text
    assert np.array_equal(frames_of(tmp_path / "a.mp4"), unbroken)
    assert not (tmp_path / "a.mp4.pieces").exists()


@pytest.mark.posix
def test_running_out_of_room_loses_nothing(run, unbroken, tmp_path, caplog):
    """A limit on the size of files fails writes as a full disk does: in a piece, then the join."""
    import resource

    (tmp_path / "hold").unlink()
    whole = (tmp_path / "unbroken.mp4").stat().st_size
    for room, kept in ((500, 0), (whole - 500, 4)):
        with start(
            tmp_path,
            "marchline",
            *COMMAND,
            env={"PYTHONDONTWRITEBYTECODE": "1", "MESA_SHADER_CACHE_DISABLE": "true"},
            preexec_fn=lambda room=room: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        ) as cramped:
            said = cramped.communicate(timeout=200)[1]
        assert cramped.returncode == 1
        assert "Cannot write a.mp4: File too large" in said
        assert "Traceback" not in said
        assert len(list(tmp_path.glob("a.mp4.pieces/*"))) == kept
        assert not (tmp_path / "a.mp4").exists()
    run(*COMMAND)
    assert "Resuming: 70 of 70 frames" in caplog.text
    assert np.array_equal(frames_of(tmp_path / "a.mp4"), unbroken)


DEMO = "music: tune.wav\nshots:\n" + painted(3, bar="shift() + t / 3")
PLUGIN = """
import pathlib, marchline
shift = float(pathlib.Path(__file__).with_name("shift.txt").read_text())
marchline_functions = lambda: [marchline.Function("shift", lambda: shift)]
"""


@pytest.fixture
def unjoined(record, write, tmp_path, monkeypatch):
    """The pieces of a recording that stopped before its join."""
    write("demo.yaml", DEMO)
    write("plugins/shift.py", PLUGIN)
    write("plugins/shift.txt", "0")
    write_wav(tmp_path / "tune.wav", tone(440, 3))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(recorder, "join", lambda *_: 1 / 0)
        record("a.mp4", "--plugins", "plugins")
    return sorted(tmp_path.glob("a.mp4.pieces/*"))


@pytest.mark.parametrize(
    "change",
    [
        ("demo.yaml", DEMO.replace("t / 3", "t / 3 * min(t, 1)")),
        ("paint.glsl", PAINT.replace("0.05", "0.06")),
        ("plugins/shift.py", PLUGIN + "# edited"),
        ("plugins/shift.txt", "0.1"),
        ("tune.wav", None),
        ("--crf", 30),
        ("--samples", 2),
        ("--from", 0.01),
        ("--size", "36x64"),
    ],
    ids=lambda change: change[0],
)
def test_pieces_of_anything_else_are_not_reused(record, unjoined, write, tmp_path, caplog, change):
    name, content = change
    options = change if name.startswith("--") else ()
    if name == "tune.wav":
        write_wav(tmp_path / name, tone(441, 3))
    elif not options:
        write(name, content)
    record("a.mp4", "--plugins", "plugins", *options)
    assert "Resuming" not in caplog.text
    assert "are not used" in caplog.text
    assert sorted(tmp_path.glob("a.mp4.pieces/*")) == unjoined


def test_other_pieces_go_only_when_a_final_render_overwrites(record, unjoined, tmp_path):
    for options in (["--draft"], ["--draft", "--overwrite"]):
        record("a.mp4", "--plugins", "plugins", "--to", 0.1, *options)
        assert sorted(tmp_path.glob("a.mp4.pieces/*")) == unjoined
    record("a.mp4", "--plugins", "plugins", "--to", 0.1, "--overwrite")
    assert not (tmp_path / "a.mp4.pieces").exists()


def test_a_shader_saved_just_after_loading_does_not_mix_in(record, write, monkeypatch, caplog):
    write("demo.yaml", "shots:\n" + painted(0.2, bar=0.5))
    fingerprint = recorder.fingerprint

    def after_a_save(job):
        write("paint.glsl", PAINT.replace("0.05", "0.4"))
        return fingerprint(job)

    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(recorder, "fingerprint", after_a_save)
        patch.setattr(recorder, "join", lambda *_: 1 / 0)
        record("a.mp4")
    assert frames_of(record("a.mp4"))[0, 18, 12].min() > 200  # within the wider bar
    assert "Resuming" not in caplog.text


def test_a_failing_moment_is_found_before_the_first_frame(record, write, tmp_path):
    write("demo.yaml", "shots:\n" + painted(3, bar="1 / (t - 2.5)"))
    with pytest.raises(MarchlineError, match=r"demo.yaml:2:\d+: At 2.5"):
        record("a.mp4")
    assert not (tmp_path / "a.mp4.pieces").exists()


def test_a_damaged_piece_is_made_again(record, unjoined, caplog):
    os.truncate(unjoined[0], unjoined[0].stat().st_size // 2)
    assert len(frames_of(record("a.mp4", "--plugins", "plugins"))) == 30
    assert "Resuming: 10 of 30 frames" in caplog.text


def test_a_sequence_that_was_half_moved_out_is_finished(record, write, tmp_path, monkeypatch):
    write("demo.yaml", "shots:\n" + painted(0.4))
    replace = Path.replace
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Path, "replace", lambda a, b: 1 / 0 if b.name == "2.png" else replace(a, b))
        record("out/%d.png")
    record("out/%d.png")
    assert names_in(tmp_path / "out") == ["0.png", "1.png", "2.png", "3.png"]


def test_a_file_that_appears_meanwhile_is_not_replaced(record, write, monkeypatch):
    write("demo.yaml", "shots:\n" + painted(0.4))
    join = recorder.join
    monkeypatch.setattr(recorder, "join", lambda *args: (join(*args), write("a.mp4", "precious")))
    with pytest.raises(MarchlineError, match="exists"):
        record("a.mp4")
    assert Path("a.mp4").read_text() == "precious"


def test_pieces_are_not_reused_after_two_files_trade_names(record, write, monkeypatch, caplog):
    narrow, wide = PAINT, PAINT.replace("0.05", "0.2")
    write("demo.yaml", "shots:\n" + painted(0.2) + painted(0.2).replace("paint", "other"))
    write("paint.glsl", narrow)
    write("other.glsl", wide)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(recorder, "join", lambda *_: 1 / 0)
        record("a.mp4")
    write("paint.glsl", wide)
    write("other.glsl", narrow)
    record("a.mp4")
    assert "are not used" in caplog.text
