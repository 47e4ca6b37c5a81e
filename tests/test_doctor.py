"""CI also runs the whole command on each driver: see .ci/drivers."""

import logging

import moderngl
import pytest

from marchline import MarchlineError
from marchline.cli import app
from marchline.doctor import pictures


def test_a_driver_that_draws_wrongly_is_found_out(monkeypatch, capsys, caplog):
    caplog.set_level(logging.INFO, "marchline")  # restored afterwards
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setattr(pictures, "_time", lambda *_: 1.0)
    monkeypatch.setattr(moderngl.ComputeShader, "run", lambda *_: None)
    with pytest.raises(MarchlineError) as caught:
        app(["doctor"], standalone_mode=False)
    assert "pictures: ball (compute), shapes (compute), fractal (compute)." in str(caught.value)
    report = capsys.readouterr().out
    assert "OpenGL" in report and "none: There is no display" in report and "h264" in report
