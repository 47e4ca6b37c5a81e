"""Against a mirror on this machine."""

import functools
import hashlib
import http.server
import io
import os
import threading
import tomllib
import zipfile
from pathlib import Path

import pytest

from marchline import MarchlineError

pytest.importorskip("conda_package_streaming", reason='needs the "pack" extra')
from marchline.pack.downloads import fetch
from marchline.pack.runtime import Runtime

CONDA, WHEEL = "win-64/python-3-0.conda", "tiny-1.0-cp311-cp311-win_amd64.whl"


@pytest.fixture
def mirror(write, tmp_path, monkeypatch):
    """Gives the pins of its two files."""
    with zipfile.ZipFile(wheel := io.BytesIO(), "w") as archive:
        archive.writestr(
            "tiny-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n"
        )
        archive.writestr("tiny-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    files = {
        CONDA: write(f"mirror/conda-forge/{CONDA}", "python"),
        WHEEL: write(f"mirror/simple/tiny/{WHEEL}", wheel.getvalue()),
    }
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        for name in [name for name in os.environ if name.startswith(("PIP_", "CONDA", "MAMBA"))]:
            monkeypatch.delenv(name)
        host = f"http://127.0.0.1:{server.server_port}"
        for name, value in {
            "MARCHLINE_CACHE": tmp_path / "cache",
            "CONDARC": write("condarc", f"channel_alias: {host}/"),
            "UV_DEFAULT_INDEX": f"{host}/simple",
            "PIP_CONFIG_FILE": os.devnull,
            "no_proxy": "127.0.0.1",
        }.items():
            monkeypatch.setenv(name, str(value))
        yield {name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in files.items()}
        server.shutdown()


def test_files_come_from_the_users_mirrors_once(mirror, tmp_path):
    found = fetch(mirror)
    assert found[CONDA].read_text() == "python" and zipfile.is_zipfile(found[WHEEL])
    (tmp_path / "mirror").rename(tmp_path / "gone")
    assert fetch(mirror) == found


def test_a_file_with_another_hash_is_refused_and_not_cached(mirror, write, tmp_path):
    write(f"mirror/conda-forge/{CONDA}", "cut short")
    with pytest.raises(MarchlineError, match=f"{CONDA} came with the SHA-256"):
        fetch(mirror)
    assert not list(tmp_path.glob("cache/*/*"))


def test_a_failed_download_says_all_that_is_still_needed(mirror):
    fetch({CONDA: mirror[CONDA]})
    with pytest.raises(MarchlineError, match=r"Cannot download http.*/a\.conda: 404") as failure:
        fetch({"win-64/a.conda": "0", **mirror})
    assert f"PyPI:\n  win-64/a.conda\n  {WHEEL}\nThey" in str(failure.value)


@pytest.mark.parametrize("system", ["windows", "linux", "macos"])
def test_the_pinned_wheels_are_those_that_the_tests_run_with(system):
    lock = tomllib.loads((Path(__file__).parents[2] / "uv.lock").read_text("utf-8"))
    wheels = (wheel for package in lock["package"] for wheel in package.get("wheels", ()))
    locked = {(wheel["url"].rpartition("/")[2], wheel["hash"][7:]) for wheel in wheels}
    assert len(pinned := Runtime.of(system).wheels.items()) == 4 and pinned <= locked
