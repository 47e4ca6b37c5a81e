"""`marchline web`: what it writes, and what it refuses."""

import base64
import gzip
import io
import json
import re
from pathlib import Path

import av
import numpy as np
import pytest

import marchline
from marchline import MarchlineError
from marchline.glsl import Source
from marchline.render.plan import Program
from marchline.web import translation
from marchline.web.folder import write_folder
from marchline.web.site import export

FLAT = "void mainImage(out vec4 o, vec2 p) { o = vec4(0.5); }"


@pytest.fixture
def flat(write, translators):
    write("demo/flat.glsl", FLAT)
    return write("demo/demo.yaml", "shots: [{effect: flat.glsl, duration: 0.1}]")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_command_writes_a_site_with_a_preview_for_its_address(cli, flat, tmp_path):
    done = cli("web", flat, "-o", "site", "--size", "64x64", "--url", "https://example.org/a&b")
    assert done.returncode == 0, done.stderr
    page = (tmp_path / "site/index.html").read_text("utf-8")
    assert '<meta property="og:image" content="https://example.org/a&amp;b/poster.jpg">' in page
    assert "--aspect: 1.0" in page


def test_no_file_names_a_local_folder_or_another_host(site, demo):
    files = contents(site)
    files["plan"] = gzip.decompress(base64.b64decode(files["plan-0.js"].split(b'"')[1]))
    assert b"#version 300 es" in files["plan"]
    for name, content in files.items():
        for folder in (str(demo.parent), str(site.parent), marchline.__path__[0]):
            assert folder.encode() not in content, name
        assert not re.search(rb"https?://", content), name


@pytest.mark.parametrize("name", ["music.webm", "music.m4a"])
def test_the_music_keeps_its_timing_and_lasts_as_long_as_the_demo(site, name):
    with av.open(io.BytesIO((site / name).read_bytes())) as file:
        samples = np.hstack([frame.to_ndarray() for frame in file.decode(audio=0)])[0]
    loud = np.flatnonzero(abs(samples) > 0.4)
    assert loud[np.diff(loud, prepend=-999) > 999] / 48000 == pytest.approx(
        [0.5, 2.25, 7], abs=1e-3
    )
    assert len(samples) / 48000 == pytest.approx(10, abs=0.03)


def test_only_an_earlier_export_is_replaced_and_only_on_request(tmp_path):
    folder = tmp_path / "site"
    write_folder(folder, {"index.html": b"1", "plan-1.js": b"1"}, False, [])
    (folder / "CNAME").write_bytes(b"mine")
    before = contents(folder)
    for files, overwrite, inputs, message in [
        ({"index.html": b"2"}, False, [], "Add --overwrite"),
        ({"index.html": b"2"}, True, [folder / "plan-1.js"], "The timeline reads"),
        ({"cname": b"2"}, True, [], "did not write it"),
    ]:
        with pytest.raises(MarchlineError, match=message):
            write_folder(folder, files, overwrite, inputs)
        assert contents(folder) == before
    write_folder(folder, {"index.html": b"2"}, True, [])
    after = contents(folder)
    assert after.keys() == {"index.html", "CNAME", "marchline.json"}
    assert (after["index.html"], after["CNAME"]) == (b"2", b"mine")


@pytest.mark.parametrize("manifest", [None, "", "[]", '{"web export": 1}'])
def test_a_folder_that_it_did_not_make_is_never_touched(flat, write, manifest):
    folder = write("theirs/index.html", "mine").parent
    if manifest is not None:
        write("theirs/marchline.json", manifest)
    before = contents(folder)
    with pytest.raises(MarchlineError, match="not made by marchline web"):
        export(flat, folder, overwrite=True)
    assert contents(folder) == before


def test_a_manifest_cannot_name_files_elsewhere(write, tmp_path):
    precious = write("precious", "mine")
    write("site/marchline.json", json.dumps({"web export": ["../precious", str(precious)]}))
    write_folder(tmp_path / "site", {"index.html": b""}, True, [])
    assert precious.exists()


def test_a_file_outside_the_demo_is_used_only_on_request(flat, write, tmp_path):
    secret = write("secret.glsl", FLAT)
    flat.write_text("shots: [{effect: ../secret.glsl, duration: 0.1}]", "utf-8")
    with pytest.raises(MarchlineError, match="--allow-outside"):
        export(flat, tmp_path / "site")
    assert not (tmp_path / "site").exists()
    export(flat, tmp_path / "site", size=(16, 9), outside=[secret])
    assert (tmp_path / "site/index.html").exists()


def test_a_mistake_in_a_shader_is_told_at_its_line(flat, write, tmp_path):
    write("demo/flat.glsl", "\n\n" + FLAT.replace("0.5", "missing"))
    with pytest.raises(MarchlineError, match=r"flat.glsl:3\b.*missing.*undeclared"):
        export(flat, tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_a_cheap_choice_is_not_a_branch_but_one_with_a_side_effect_is(translators):
    """With the branches, software WebGL never finishes compiling the paths through glass."""

    def branches(expression):
        text = f"""uniform float x; float calls = 0.0; float count() {{ return ++calls; }}
            vec4 runPass(ivec2 p) {{ return vec4({expression}, calls, 0, 0); }}"""
        program = Program("test", Source.of(text, Path("test.glsl")))
        return translation.translate(program)["texts"][0].count("if (")

    assert branches("x > 0.0 && sin(x) > 0.5 || cos(x) > 0.5 ? sqrt(x) : 2.0 * x") == 0
    assert branches("x > 0.0 ? count() : 2.0 * x") == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [({"poster": "5"}, "past the end"), ({"url": "example.org"}, "not a folder's address")],
)
def test_bad_options_are_refused(flat, tmp_path, options, message):
    with pytest.raises(MarchlineError, match=message):
        export(flat, tmp_path / "site", **options)


@pytest.mark.parametrize(
    ("system", "present", "line"),
    [
        ("darwin", "", "brew install"),
        ("win32", "", "winget install"),
        ("linux", "apt-get", "apt-get install glslang-tools spirv-cross"),
        ("linux", "", "conda install"),
    ],
)
def test_a_missing_translator_gets_the_install_line(monkeypatch, system, present, line):
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", system)
        patch.setattr("shutil.which", lambda name: name in (present, "glslangValidator"))
        with pytest.raises(MarchlineError, match=f"needs spirv-cross.\n.*{line}"):
            translation.check_installed()
