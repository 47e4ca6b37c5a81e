import pytest

from marchline import MarchlineError, Renderer
from recordings import frames_of, names_in, painted
from sounds import tone, write_wav


@pytest.fixture(autouse=True)
def demo(write):
    return write("demo.yaml", "shots:\n" + painted(0.5))


@pytest.mark.parametrize(
    ("output", "options", "cause"),
    [
        ("a.mp4", ["--size", "65x36"], "odd size.*Try 66x36"),
        ("a.mp4", ["--size", "9000x36"], "at most 8192"),
        ("a.avi", [], r"extension.*\.mp4"),
        ("a", [], "extension"),
        ("nowhere/a.mp4", [], "no folder nowhere"),
        ("demo.yaml/a.mp4", [], "no folder demo.yaml"),
        ("x" * 300 + ".mp4", [], "Cannot write"),
        ("a.mp4", ["--from", 0.3, "--to", 0.3], "0.3 s to 0.3 s"),
        ("a.mp4", ["--from", 9], "lasts 0.5 s"),
        ("a.mp4", ["--fps", 0], "not a frame rate"),
        ("a.gif", ["--fps", 60], "at most 50"),
        ("out/a.png", ["--samples", 0], "Samples"),
        ("a.mp4", ["--shutter", "nan"], "--shutter"),
        ("a.webm", ["--codec", "h264"], "vp9, av1"),
        ("a.mp4", ["--preset", "veryfst"], 'Did you mean "veryfast"'),
        ("a.mp4", ["--crf", 99], "to 51"),
        ("a.mov", ["--crf", 10], "do not apply"),
        ("a.mp4", ["--bits", 12], "8, 10"),
        ("a.mp4", ["--depth"], "EXR"),
        ("a.webm", ["--hardware", "nvenc"], "vp9_nvenc.*Leave out --hardware"),
        ("a.mp4", ["--codec", "h265", "--size", "2x2"], "libx265 at 2x2"),
        ("a.mp4", ["--gpu", 0, "--gpu", 1], "--cluster local"),
    ],
)
def test_mistakes_are_refused_before_the_first_frame(
    record, tmp_path, monkeypatch, output, options, cause
):
    monkeypatch.setattr(Renderer, "pixels", lambda *_, **__: pytest.fail("A frame was drawn."))
    before = names_in(tmp_path)
    with pytest.raises(MarchlineError, match=cause):
        record(output, *options)
    assert names_in(tmp_path) == before


@pytest.mark.parametrize(("output", "existing"), [("a.mp4", "a.mp4"), ("f%d.png", "f3.png")])
def test_a_file_is_replaced_only_on_request(record, write, output, existing):
    old = write(existing, "precious")
    with pytest.raises(MarchlineError, match=f"{existing} exists.*--overwrite"):
        record(output)
    assert old.read_text() == "precious"
    assert len(frames_of(record(output, "--overwrite"))) == 5


def test_a_failed_recording_leaves_the_old_file(record, write):
    write("demo.yaml", "shots:\n" + painted(1, bar="1 / (t - 0.3)"))
    old = write("a.mp4", "precious")
    with pytest.raises(MarchlineError, match=r"demo\.yaml:2"):
        record("a.mp4", "--overwrite")
    assert old.read_text() == "precious"


def test_neither_an_input_nor_a_folder_is_ever_replaced(record, write, tmp_path):
    write("b.mp4/mine.txt", "precious")
    with pytest.raises(MarchlineError, match="not a file"):
        record("b.mp4", "--overwrite")
    write("demo.yaml", "music: a.mp4\nshots:\n" + painted(0.5))
    write_wav(tmp_path / "a.mp4", tone(440, 1))
    with pytest.raises(MarchlineError, match=r"timeline reads a\.mp4"):
        record("a.mp4", "--overwrite")


def test_cleaning_up_spares_other_peoples_files(record, write, tmp_path, caplog):
    write("out/f%d.png.pieces/notes.mov", "mine")
    write("out/f5.png", "from a longer recording")
    record("out/f%d.png")
    others = ["f%d.png.pieces", "f%d.png.pieces/notes.mov"]
    assert names_in(tmp_path / "out") == others + [f"f{frame}.png" for frame in range(6)]
    assert "f5.png and any after it are not from this recording" in caplog.text


def test_a_name_is_never_read_as_a_protocol(record):
    assert len(frames_of(record("pipe:1 50%d.mp4"))) == 5
