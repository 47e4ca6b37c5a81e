import logging

import pytest

from marchline.cli import app
from recordings import GATE, GATED, GATED_OPTIONS, PAINT, frames_of


@pytest.fixture
def run(tmp_path, monkeypatch, write, caplog):
    """A command in this process, which saves a start-up. Mistakes arrive as exceptions."""
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO, "marchline")
    write("paint.glsl", PAINT)
    return lambda *args: app(list(map(str, args)), standalone_mode=False)


@pytest.fixture
def record(run, tmp_path):
    """Records demo.yaml, small unless told otherwise."""

    def record(output, *args):
        run(
            "record",
            "demo.yaml",
            "-o",
            output,
            "--size",
            "64x36",
            "--fps",
            10,
            "--samples",
            1,
            *args,
        )
        return tmp_path / output

    return record


@pytest.fixture
def unbroken(run, write, tmp_path, monkeypatch):
    """The frames of gated.yaml, recorded in one go. After it, the gate is shut."""
    monkeypatch.setenv("GATE", str(tmp_path))
    write("plugins/gate.py", GATE)
    write("gated.yaml", GATED)
    run("record", *GATED_OPTIONS, "-o", "unbroken.mp4")
    write("hold", "")
    return frames_of(tmp_path / "unbroken.mp4")
