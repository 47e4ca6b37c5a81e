"""What goes into an archive and what stays out, with no download."""

import sys
import zipfile

import pytest

import marchline
from marchline import MarchlineError

pytest.importorskip("conda_package_streaming", reason='needs the "pack" extra')
from marchline.baked_plan import container
from marchline.pack import archive

FLOOR = "float sdf(vec3 p) { return p.y; }"
READER = """
from pathlib import Path
from marchline import Function

secret = Path(__file__).parent.parent / "secrets" / "key.txt"
key = lambda x: float(secret.read_text()) if x > 0.05 else 0
marchline_functions = lambda: [Function("key", key)]
"""


@pytest.fixture
def pack(tmp_path, monkeypatch):
    """Packs with no runtime and no screenshot, and gives the archive's files."""
    monkeypatch.setattr(archive, "_player", lambda *_: {})
    monkeypatch.setattr(archive, "_screenshot", lambda *_: b"")

    def pack(path, plugins=(), output="a.zip", system="linux", **options):
        archive.pack(path, tmp_path / output, system, plugins, **options)
        with zipfile.ZipFile(tmp_path / output) as made:
            return {name.partition("/")[2]: made.read(name) for name in made.namelist()}

    return pack


def test_it_has_what_the_demo_uses_but_no_stem_and_nothing_else(project, pack, write, tmp_path):
    files = pack(*project, outside=[tmp_path / "elsewhere"], readme=write("hi.txt", "\ufeffHi {x}"))
    assert {name for name in files if not name.startswith("source/elsewhere/")} == {
        *("readme.txt", "screenshot.png", "source/demo.yaml", "source/own.glsl"),
        *("source/plugins/ball.py", "source/plugins/ball.glsl", "source/plugins/data/size.json"),
        *("runtime/demo/plan.gz", "runtime/demo/details.json", "runtime/demo/music.flac"),
    }
    assert not [name for name in files if name.endswith(".wav")]
    assert files["readme.txt"].startswith(b"Party\n\nHi {x}\n\nLength: 0:02\n")


@pytest.mark.parametrize(
    ("shot", "name"),
    [
        ("effect: ../secrets/a.glsl", "a.glsl"),
        ("effect: includes.glsl", "a.glsl"),
        ("effect: link.glsl", "a.glsl"),
        ("effect: blobs, params: {radius: key(t)}", "key.txt"),
    ],
)
def test_a_file_from_outside_is_refused_by_name_unless_allowed(pack, write, tmp_path, shot, name):
    outside = write("secrets/a.glsl", FLOOR)
    write("secrets/key.txt", "1")
    write("mine/includes.glsl", '#include "../secrets/a.glsl"')
    plugins = [write("mine/reader.py", READER).parent]
    if "link" in shot:
        if sys.platform == "win32":
            pytest.skip("needs links")
        (tmp_path / "mine/link.glsl").symlink_to(outside)
    path = write("mine/a.yaml", f"shots: [{{duration: 0.1, {shot}}}]")
    with pytest.raises(MarchlineError, match=f"secrets.{name}, which is outside.*--allow-outside"):
        pack(path, plugins)
    assert not list(tmp_path.glob("a.zip*"))
    files = pack(path, plugins, outside=[tmp_path / "secrets" / name])
    assert {"a.glsl", "key.txt"} & {each.rpartition("/")[2] for each in files} == {name}


def test_an_include_that_is_switched_off_stays_out(pack, write):
    write("secret.glsl", "// private")
    write("mine/draft.glsl", "// private")
    write(
        "mine/a.glsl", '#if 0\n#include "../secret.glsl"\n#include "draft.glsl"\n#endif\n' + FLOOR
    )
    files = pack(write("mine/a.yaml", "shots: [{effect: a.glsl, duration: 0.1}]"))
    assert {name for name in files if "source/" in name} == {"source/a.yaml", "source/a.glsl"}


def test_an_absolute_name_does_not_give_the_authors_folder_away(pack, write, tmp_path):
    part = write("mine/parts/part.glsl", FLOOR)
    effect = write("mine/parts/own.glsl", f'#include "{part}"')
    text = f"shots: [{{duration: 0.1, effect: '{effect}'}}]"
    files = pack(write("mine/a.yaml", text.encode("utf-16")))
    (tmp_path / "mine").rename(tmp_path / "gone")
    files["the plan's header"] = str(container.read(files["runtime/demo/plan.gz"])[0]).encode()
    for name, data in files.items():
        assert tmp_path.name.encode() not in data.replace(b"\0", b""), name
        write(f"unpacked/{name}", data)
    assert len(marchline.load(tmp_path / "unpacked/source/a.yaml").files) == 3


def test_the_readme_credits_a_shadertoy_author(pack, write):
    code = "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }"
    image = f'{{"type": "image", "name": "Image", "inputs": [], "outputs": [], "code": "{code}"}}'
    write("toy.json", f'{{"info": {{"name": "Snow", "username": "me"}}, "renderpass": [{image}]}}')
    readme = pack(write("a.yaml", "shots: [{effect: toy.json, duration: 0.1}]"))["readme.txt"]
    credit = readme.partition(b"Shaders from Shadertoy:\n")[2].splitlines()[0]
    assert b"Snow" in credit and b"by me" in credit


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"output": "a.tar"}, "must end in .zip"),
        ({"output": "old.zip"}, "--overwrite"),
        ({"output": "no/a.zip"}, "no folder"),
        ({"system": "widows"}, 'Did you mean "windows"'),
        ({"screenshot": "5"}, "past the end"),
        ({"output": "old.zip", "overwrite": True}, "a.yaml:1:.*fails"),
    ],
)
def test_a_mistake_is_explained_and_nothing_is_lost(pack, write, tmp_path, options, message):
    old = write("old.zip", "precious")
    path = write("a.yaml", "shots: [{effect: blobs, duration: 1, scale: sqrt(0.1 - t)}]")
    with pytest.raises(MarchlineError, match=message):
        pack(path, **options)
    assert old.read_text() == "precious" and set(tmp_path.iterdir()) == {old, path}
