"""An unknown name says which plugin folder beside the timeline has it."""

import pytest

from marchline.errors import MarchlineError
from marchline.timeline import load

PLUGIN = """from pathlib import Path
from marchline import Function
Path(__file__).with_name("ran").touch()
def marchline_functions():
    return [Function("wobble", lambda: 0.5)]
"""
BALL = "float sdf(vec3 p) { return length(p) - 1.0; }"


@pytest.mark.parametrize(
    ("shot", "file", "code", "option"),
    [
        ("effect: csg, scale: wobble()", "mine/motion.py", PLUGIN, "mine"),
        ("effect: csg, scale: wobble()", "motion.py", PLUGIN, "."),
        ("effect: blob", "my things/blob.glsl", BALL, '"my things"'),
    ],
    ids=["function", "beside", "effect"],
)
def test_the_option_is_named_and_no_python_runs(
    write, tmp_path, monkeypatch, shot, file, code, option
):
    monkeypatch.chdir(tmp_path)
    write("demo.yaml", f"shots: [{{duration: 1, {shot}}}]")
    plugin = write(file, code)
    with pytest.raises(MarchlineError) as refusal:
        load("demo.yaml")
    assert f"add --plugins {option} to" in refusal.value.message
    assert not plugin.with_name("ran").exists()
    assert load("demo.yaml", [option.strip('"')])


def test_a_plugin_of_another_kind_is_not_named(write):
    write("mine/motion.py", PLUGIN)
    write("mine/soften.glsl", BALL)
    path = write("demo.yaml", "shots: [{duration: 1, effect: wobble, post: soften}]")
    with pytest.raises(MarchlineError) as refusal:
        load(path)
    assert "--plugins" not in str(refusal.value)
