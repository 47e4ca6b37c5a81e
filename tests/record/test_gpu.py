"""Recording on a GPU that is reset."""

import pytest

from marchline.record.piece import used_compute
from marchline.render.gpu import ContextLost, Executor
from recordings import frames_of, painted

pytestmark = pytest.mark.posix


@pytest.mark.parametrize("compute", [True, False])
def test_a_reset_loses_no_piece_and_the_rest_keep_their_kind_of_shader(
    record, write, tmp_path, monkeypatch, lose_context, compute
):
    write("demo.yaml", "shots:\n" + painted(5, bar="t / 5", left="[t / 5, 0.2, 0.5]"))
    whole = frames_of(record("whole.mp4"))
    kinds = ["fragment", "compute"]
    monkeypatch.setenv("MARCHLINE_SHADERS", kinds[compute])
    lose_context(after_frames=25)
    with pytest.raises(ContextLost):
        record("demo.mp4")
    (piece,) = tmp_path.glob("demo.mp4.pieces/*.mov")
    assert used_compute(piece) == compute

    monkeypatch.setenv("MARCHLINE_SHADERS", kinds[not compute])
    used, read = [], Executor.read_later
    monkeypatch.setattr(
        Executor, "read_later", lambda own, *a: used.append(own.driver.compute) or read(own, *a)
    )
    assert (frames_of(record("demo.mp4")) == whole).all()
    assert used == [compute] * 30
