import os

import pytest

from marchline import cache


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("MARCHLINE_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "_in_use", {})
    return tmp_path


def use(key, kind="music"):
    """As a new process would."""
    cache._in_use.clear()
    return cache.cached(kind, key, ".x", lambda file: file.write_bytes(key.encode() * 100))


def test_what_was_used_longest_ago_goes_first_whatever_its_kind(root, monkeypatch):
    monkeypatch.setattr(cache, "LIMIT", 250)
    os.utime(use("a"), (1, 1))
    os.utime(use("b", "meshes"), (2, 2))
    kept = {use("a"), use("c")}
    assert set(root.glob("*/*")) == kept


def test_trimming_leaves_the_users_files_and_what_is_in_use(root, monkeypatch):
    monkeypatch.setattr(cache, "LIMIT", 0)
    names = ["music/song.flac", f"music/{'0' * 32}-1.pcm", "music/marchline-mix.wav", "a/b/c.x"]
    theirs = {root / name for name in names}
    for path in theirs:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("mine")
    use("old")
    first = use("a")
    second = cache.cached("music", "b", ".x", lambda file: file.write_text("b"))
    assert set(filter(os.path.isfile, root.rglob("*"))) == {*theirs, first, second}


@pytest.mark.parametrize("damage", [b"", b"a" * 50, b"a" * 99 + b"b", b"a" * 101])
def test_a_damaged_entry_is_made_again(damage):
    use("a").write_bytes(damage)
    assert use("a").read_bytes() == b"a" * 100


def test_a_whole_entry_is_not_made_again():
    entry = use("a")
    cache._in_use.clear()
    assert cache.cached("music", "a", ".x", pytest.fail) == entry


def test_a_failure_leaves_nothing_behind(root):
    with pytest.raises(ZeroDivisionError):
        cache.cached("music", "a", ".x", lambda file: file.write_text("half") / 0)
    assert not list(root.glob("*/*"))
