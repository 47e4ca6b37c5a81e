"""Runs the examples in the docs.

A block whose first line is a comment with a file name is written to the page's folder. Timelines
are loaded and drawn, other YAML is tried as part of one, Python is run, and commands are parsed.
"""

import re
import shlex
import shutil
from pathlib import Path

import pygame
import pytest
import typer
import yaml

import marchline
from marchline.cli import app
from marchline.glsl import settings
from marchline.plugin import discover
from marchline.timeline.schema import json_schema
from sounds import tone, write_wav

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?:#|//) ([\w./-]+\.\w+)\n")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def draw(path, plugins):
    timeline = marchline.load(path, plugins=plugins)
    with marchline.Renderer(timeline, (32, 18)) as renderer:
        for shot in timeline.shots:
            assert renderer.frame(shot.start + shot.duration / 2).shape == (18, 32, 3)


def load_fragment(text, write, plugins):
    """Some keys of a shot, or of the top level."""
    shot = {"effect": "sphere_field", "duration": 16}
    given = yaml.compose(text)
    names = {key.value for key, _ in given.value}
    rest = [f"{key}: {value}" for key, value in shot.items() if key not in names]
    if "layers" in names:
        rest = [line for line in rest if not line.startswith("effect")]
    inside = "".join(f"    {line}\n" for line in [*text.splitlines(), *rest])
    tempo = "" if "bpm" in names else "bpm: 120\n"
    errors = []
    for whole in (f"{tempo}shots:\n  -\n{inside}", f"{tempo}{text}\nshots: [{shot}]"):
        try:
            return marchline.load(write("fragment.yaml", whole), plugins=plugins)
        except marchline.MarchlineError as error:
            errors.append(str(error))
    pytest.fail("\n".join([text, *errors]))


def parse_commands(text):
    group = typer.main.get_command(app)
    for line in re.findall(r"\bmarchline (\w[^#&|\n]*)", text.replace("\\\n", " ")):
        name, *words = shlex.split(line)
        assert name in group.commands, line
        known = {option for parameter in group.commands[name].params for option in parameter.opts}
        assert {word for word in words if re.match(r"--?[a-z]", word)} <= known, line


@each_page
def test_the_examples_run(page, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_wav(tmp_path / "tune.ogg", tone(220, 2))  # a decoder goes by content
    shutil.copy(ROOT / "timelines" / "soundtrack.mid", tmp_path / "tune.mid")
    pygame.image.save(pygame.Surface((8, 8)), tmp_path / "logo.png")
    blocks = BLOCK.findall(page.read_text("utf-8"))
    plugins = set()
    for language, text in blocks:
        if named := FILE_NAME.match(text):
            path = write(named[1], text)
            if language == "python" or path.parent.name == "plugins":
                plugins.add(path.parent)
    for language, text in blocks:
        named = FILE_NAME.match(text)
        if language == "yaml" and re.search(r"^shots:", text, re.MULTILINE):
            draw(write(named[1] if named else "example.yaml", text), plugins)
        elif language == "yaml":
            load_fragment(text, write, plugins)
        elif language == "python" and not named:
            exec(text, {"__name__": "__main__"})
        elif language == "sh":
            parse_commands(text)


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_the_links_lead_somewhere(page):
    broken = []
    for name, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([^)#"]*)#?([^)"]*)', prose(page)):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append((name, anchor))
    assert broken == []


def words_of_code(*pages):
    text = "".join((ROOT / "docs" / page).read_text("utf-8") for page in pages)
    code = [block for _, block in BLOCK.findall(text)] + BLOCK.sub("", text).split("`")[1::2]
    return set(re.findall(r"\w+", " ".join(code)))


def test_the_reference_lists_every_key():
    schema = json_schema(discover())
    shot, overlay = (schema["definitions"][name]["properties"] for name in ("shot", "overlay"))
    keys = {*schema["properties"], *shot, *overlay}
    keys |= {*shot["camera"]["properties"], *shot["material"]["properties"]}
    assert keys - words_of_code("timeline.md") == set()


def test_every_public_name_is_described():
    assert set(marchline.__all__) - words_of_code("api.md", "plugins.md") == set()


def test_the_look_page_lists_every_setting():
    page = (ROOT / "docs" / "look.md").read_text("utf-8")
    names = [name.replace("_", ".") for name in settings("look").uniforms]
    assert [name for name in names if f"`{name}`" not in page] == []
