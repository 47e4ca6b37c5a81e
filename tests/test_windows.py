"""What only Windows forbids. CI runs these under Wine: `.ci/wine python -m pytest FILE`."""

import sys
import threading

import pytest

from marchline import MarchlineError
from marchline.cache import cached
from marchline.files import whole_file, writing

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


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


def test_names_beyond_the_code_page_survive_a_pipe(cli, write):
    write("デモ/ü.yaml", "shots: [{effect: menger, duration: 1, name: 終わり, camrea: 1}]")
    result = cli("values", "デモ/ü.yaml", "--at", 0)
    assert result.returncode == 1 and 'Did you mean "camera"?' in result.stderr
    assert cli("new", "新しい").returncode == 0
