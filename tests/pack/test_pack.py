import json
import os
import stat
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pygame
import pytest

import marchline
from marchline import MarchlineError
from marchline.pack.bundle import open_bundle
from marchline.plugin import BUNDLED
from sounds import drums, write_wav

pytest.importorskip("PyInstaller", reason='needs the "pack" extra')
from PyInstaller.archive.readers import CArchiveReader

from marchline.pack.archive import _zip, pack
from marchline.pack.gather import Demo

TIMELINE = """title: Party
music: ../elsewhere/tune.wav
shots:
  - {name: plugin, effect: ball, duration: 1, overlays: [{title: Hello}]}
  - {name: own, effect: cube.glsl, duration: 1, params: {size: double(bass)}}
  - {name: installed, effect: bead, duration: 1}
"""
BALL = """
import colorsys, json
from pathlib import Path
from marchline import Effect, Function

def animate(clock, params):
    size = json.loads((Path(__file__).parent / "data" / "size.json").read_text())
    return {"radius": size + colorsys.rgb_to_hsv(0, 0, clock.t)[2]}

def marchline_effects():
    return [Effect("ball", Path(__file__).with_suffix(".glsl"), animate)]

def marchline_functions():
    return [Function("double", lambda x: 2 * x)]
"""
BEADS = """
from pathlib import Path
from marchline import Effect

def animate(clock, params):
    return {"radius": float(Path(__file__).with_name("radius.txt").read_text())}

def marchline_effects():
    return [Effect("bead", Path(__file__).with_name("bead.glsl"), animate)]
"""
SPHERE = "uniform float radius;\nfloat sdf(vec3 p) { return length(p) - radius; }"


@pytest.fixture
def project(write, tmp_path, monkeypatch):
    """A demo whose folders also hold things that it does not need."""
    for name, text in {
        "mine/cube.glsl": "uniform float size = 1.0;\nfloat sdf(vec3 p) { return p.y + size; }",
        "mine/diary.txt": "private",
        "mine/plugins/ball.py": BALL,
        "mine/plugins/ball.glsl": SPHERE,
        "mine/plugins/data/size.json": "0.25",
        "mine/plugins/data/private.json": "1",
        "mine/plugins/unused.py": "PRIVATE = 1",
        "mine/plugins/unused_too.glsl": "float sdf(vec3 p) { return p.y; }",
        "site/beads/__init__.py": BEADS,
        "site/beads/bead.glsl": SPHERE,
        "site/beads/radius.txt": "0.5",
        "site/beads-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: beads\nVersion: 1\n",
        "site/beads-1.dist-info/entry_points.txt": "[marchline]\nbeads = beads\n",
        "elsewhere/tune.wav": "",
    }.items():
        write(name, text)
    write_wav(tmp_path / "elsewhere/tune.wav", drums(120, 0, 3))
    monkeypatch.syspath_prepend(tmp_path / "site")
    yield write("mine/demo.yaml", TIMELINE), [tmp_path / "mine/plugins"]
    sys.modules.pop("beads", None)


def test_the_archive_plays_elsewhere_with_an_empty_environment(project, cli, display, tmp_path):
    path, [plugins] = project
    options = ["-o", "My party.zip", "--plugins", plugins, "--screenshot", "0.5"]
    options += ["--allow-outside", "elsewhere"]
    result = cli("pack", path, *options, env={"PYTHONPATH": str(tmp_path / "site")}, timeout=900)
    assert result.returncode == 0, result.stderr
    for folder in ("mine", "site", "elsewhere"):
        (tmp_path / folder).rename(tmp_path / f"{folder}.gone")
    with zipfile.ZipFile(tmp_path / "My party.zip") as archive:
        names = archive.namelist()
        for entry in archive.infolist():
            unpacked = archive.extract(entry, tmp_path / "there é")
            os.chmod(unpacked, entry.external_attr >> 16 & 0o555)  # noqa: PTH101
    root = tmp_path / "there é" / "My-party"

    played = subprocess.run(
        [root / "My-party", "--stats", tmp_path / "stats.json"],
        env={"DISPLAY": display, "SDL_AUDIODRIVER": "dummy"},
        cwd=root,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert played.returncode == 0, played.stderr
    stats = json.loads((tmp_path / "stats.json").read_text())
    assert stats["size"] == [1280, 720] and stats["frames"] > 0 and "silently" not in played.stderr
    assert sum(path.is_file() for path in root.rglob("*")) == len(names)  # it wrote nothing

    unwanted = ("/av", "x264", "imgui", "stdc++", "libexpat")
    assert not [name for name in names if any(word in name for word in unwanted)]
    assert b"marchline.edit" not in (root / "My-party").read_bytes()
    assert not (root / "licences" / "mypy").exists()  # nor what happens to be installed
    for package in ("python", "pygame-ce", "numpy", "moderngl", "pyinstaller"):
        assert any((root / "licences" / package).iterdir())
    local = [os.fsencode(folder) for folder in (tmp_path, BUNDLED, sys.prefix)]
    local += [os.fsencode(sys.base_prefix)] * Path(sys.base_prefix).is_relative_to(Path.home())
    modules = CArchiveReader(str(root / "My-party")).open_embedded_archive("PYZ.pyz")
    contents = {name: modules.extract(name, raw=True) or b"" for name in modules.toc}
    contents |= {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}
    assert not [name for name, data in contents.items() if any(folder in data for folder in local)]
    assert (root / "readme.txt").read_text().startswith("Party\n")
    screenshot = pygame.surfarray.array3d(pygame.image.load(root / "screenshot.png"))
    assert screenshot.shape == (1920, 1080, 3) and screenshot.std() > 5


def test_a_bundle_has_what_the_demo_needs_and_nothing_else(project, tmp_path):
    Demo.read(*project, [tmp_path / "elsewhere"]).write(root := tmp_path / "bundle")
    sources = {p.relative_to(root / "source").as_posix() for p in root.rglob("source/**/*.*")}
    assert {name for name in sources if not name.startswith("elsewhere/")} == {
        *("demo.yaml", "cube.glsl"),
        *("plugins/ball.py", "plugins/ball.glsl", "plugins/data/size.json"),
    }
    assert not list(root.rglob("*.pcm"))
    assert (
        os.fsencode(tmp_path / "mine/demo.yaml")
        not in (root / "runtime/demo/timeline").read_bytes()
    )

    def values(timeline):
        return [timeline.at(t / 4).scene.layers[0].effect.values for t in range(12)]

    expected = values(marchline.load(*project))
    (tmp_path / "mine").rename(tmp_path / "gone")
    assert values(open_bundle(root)) == expected


READER = """
from pathlib import Path
from marchline import Function

secret = Path(__file__).parent.parent / "secrets" / "key.txt"
key = lambda x: float(secret.read_text()) if x > 0.5 else 0
marchline_functions = lambda: [Function("key", key)]
"""


@pytest.mark.parametrize(
    ("shot", "name"),
    [
        ("effect: ../secrets/a.glsl", "a.glsl"),
        ("effect: includes.glsl", "a.glsl"),
        ("effect: link.glsl", "a.glsl"),
        ("effect: blobs, params: {radius: key(t)}", "key.txt"),
    ],
)
def test_a_file_from_outside_is_refused_by_name_unless_allowed(write, tmp_path, shot, name):
    outside = write("secrets/a.glsl", "float sdf(vec3 p) { return p.y; }")
    write("secrets/key.txt", "1")
    write("mine/includes.glsl", '#include "../secrets/a.glsl"')
    plugins = [write("mine/reader.py", READER).parent]
    if "link" in shot:
        if sys.platform == "win32":
            pytest.skip("needs links")
        (tmp_path / "mine/link.glsl").symlink_to(outside)
    path = write("mine/a.yaml", f"shots: [{{duration: 1, {shot}}}]")
    with pytest.raises(MarchlineError, match=f"secrets.{name}, which is outside.*--allow-outside"):
        Demo.read(path, plugins)
    Demo.read(path, plugins, [tmp_path / "secrets" / name]).write(tmp_path / "bundle")
    assert {"a.glsl", "key.txt"} & {file.name for file in tmp_path.glob("bundle/**/*")} == {name}


def test_an_include_that_is_switched_off_stays_out(write, tmp_path):
    write("secret.glsl", "// private")
    write("mine/draft.glsl", "// private")
    unused = '#if 0\n#include "../secret.glsl"\n#include "draft.glsl"\n#endif\n'
    write("mine/a.glsl", unused + "float sdf(vec3 p) { return p.y; }")
    Demo.read(write("mine/a.yaml", "shots: [{effect: a.glsl, duration: 1}]"), []).write(tmp_path)
    assert {file.name for file in (tmp_path / "source").rglob("*")} == {"a.yaml", "a.glsl"}


def test_an_absolute_name_does_not_give_the_authors_folder_away(write, tmp_path):
    part = write("mine/parts/part.glsl", "float sdf(vec3 p) { return p.y; }")
    effect = write("mine/parts/own.glsl", f'#include "{part}"')
    path = write("mine/a.yaml", f"shots: [{{duration: 1, effect: '{effect}'}}]".encode("utf-16"))
    Demo.read(path, []).write(root := tmp_path / "bundle")
    (tmp_path / "mine").rename(tmp_path / "gone")
    for file in filter(Path.is_file, root.rglob("*")):
        assert tmp_path.name.encode() not in file.read_bytes().replace(b"\0", b"")
    assert len(marchline.load(root / "source/a.yaml").files) == 3


SIZES = """
from pathlib import Path
from marchline import Function

def half(x):
    return x / 2

def marchline_functions():
    stored = lambda x: x * float(Path(__file__).with_name("size.txt").read_text())
    return [Function("half", half), Function("stored", stored)]
"""


def test_a_lambda_finds_its_data_in_a_bundle_and_hides_the_authors_folder(write, tmp_path):
    plugins = write("mine/my.sizes.py", SIZES).parent
    write("mine/size.txt", "0.5")
    shots = "shots: [{effect: blobs, duration: 1, params: {radius: half(stored(t))}}]"
    Demo.read(write("mine/a.yaml", shots), [plugins]).write(root := tmp_path / "bundle")
    plugins.rename(tmp_path / "gone")
    assert os.fsencode(plugins) not in (root / "runtime/demo/timeline").read_bytes()
    assert open_bundle(root).at(1).scene.layers[0].effect.values["radius"] == 0.25


def test_a_shadertoy_music_channel_is_heard_in_a_bundle(write, tmp_path, monkeypatch):
    write("toy.glsl", "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }")
    write_wav(tmp_path / "tune.wav", drums(120, 0, 1))
    path = write(
        "a.yaml", "music: tune.wav\nshots: [{effect: toy.glsl, duration: 1, channels: [music]}]"
    )
    demo = Demo.read(path, [])
    demo.write(tmp_path / "bundle")
    expected = demo.timeline.at(0.55).scene.image.channels[0].pixels
    monkeypatch.setitem(sys.modules, "marchline.audio.decode", None)
    heard = open_bundle(tmp_path / "bundle").at(0.55).scene.image.channels[0].pixels
    assert expected.any() and np.array_equal(heard, expected)


@pytest.mark.parametrize(
    ("output", "message"),
    [("a.tar", "must end in .zip"), ("old.zip", "--overwrite"), ("no/a.zip", "no folder")],
)
def test_a_bad_output_is_refused_and_nothing_is_lost(project, write, tmp_path, output, message):
    old = write("old.zip", "precious")
    with pytest.raises(MarchlineError, match=message):
        pack(project[0], tmp_path / output, project[1], outside=[tmp_path])
    assert old.read_text() == "precious" and not list(tmp_path.glob("*.partial"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
def test_links_are_archived_as_links(write, tmp_path):
    library = write("root/Versions/3/Python", "library")
    (tmp_path / "root/Versions/Current").symlink_to("3")
    with (tmp_path / "a.zip").open("wb") as file:
        _zip(library.parents[2], "demo", file)
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        entries = {
            entry.filename: (stat.S_ISLNK(entry.external_attr >> 16), archive.read(entry))
            for entry in archive.infolist()
        }
    assert entries == {
        "demo/Versions/3/Python": (False, b"library"),
        "demo/Versions/Current": (True, b"3"),
    }
