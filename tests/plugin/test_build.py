"""Plugins' load-time step, and the options that it declares."""

import json

import jsonschema
import pytest
import yaml

import marchline
from marchline.plugin import discover
from marchline.timeline.schema import json_schema

PLUGIN = """
from typing import Annotated, Literal
import numpy as np
from marchline import Built, Effect, File, Filter, ParameterError
from marchline.texture import Texture

calls = []

def build(
    words: Annotated[list[str], "What it says."] = ["a"],
    count: int = 1,
    side: Literal["left", "right"] = "left",
    table: File | None = None,
) -> Built:
    calls.append((words, count, side, table and table.data))
    if "?" in words:
        raise ParameterError("words", "There is no such word.")
    if table and table.data.startswith(b"see "):
        table = table.beside(table.data[4:].decode())
    pixels = np.frombuffer(table.data if table else b"0", np.uint8).reshape(1, -1, 1)
    extra = "".join(f"uniform float lift{n} = 0.0;\\n" for n in range(count))
    values = {"skin": Texture(pixels), "size": len(words) / count}
    return Built(extra + '#include "sign.glsl"', values)

def tint(red: float) -> Built:
    return Built(values={"gain": (red, 0, 0)})

def marchline_effects():
    return [Effect("sign", "sign.glsl", build=build)]

def marchline_filters():
    source = "uniform vec3 gain; vec3 post(vec2 uv) { return gain; }"
    return [Filter("flood", source, build=tint)]
"""
SIGN = """// A sign.
// camera: {fov: 33}
uniform sampler2D skin;
uniform float size = 1.0;
uniform float depth = 0.5;
float sdf(vec3 p) { return length(p) - size; }
"""


@pytest.fixture
def load(write, tmp_path):
    write("plugins/sign.py", PLUGIN)
    write("plugins/sign.glsl", SIGN)

    def load(*shots):
        lines = [f"  - effect: sign\n    duration: 1\n    {keys}\n" for keys in shots]
        return marchline.load(write("demo.yaml", "shots:\n" + "".join(lines)), tmp_path / "plugins")

    return load


@pytest.fixture
def calls(load, tmp_path):
    return discover([tmp_path / "plugins"]).effects["sign"].item.build.__globals__["calls"]


def values(timeline, seconds=0.0):
    return timeline.at(seconds).scene.layers[0].effect.values


def test_options_reach_the_step_and_its_uniforms_animate(load, calls, write):
    write("table.bin", b"abc")
    timeline = load("params: {words: 007, count: 2, side: RIGHT, table: table.bin, lift1: 4 * t}")
    assert calls == [(["007"], 2, "right", b"abc")]
    found = values(timeline, 0.5)
    assert (found["lift0"], found["lift1"], found["depth"], found["size"]) == (0, 2, 0.5, 0.5)
    assert found["skin"].pixels.tobytes() == b"abc"
    assert timeline.at(0).scene.camera.fov == 33
    assert ("params", "size") not in [setting.path for setting in timeline.shots[0].settings]


def test_equal_options_are_built_once_even_across_reloads(load, calls):
    shots = "params: {depth: 1}", "params: {words: [a], count: 1.0}", "params: {words: [b]}"
    first = load(*shots)
    assert values(load(*shots), 1)["skin"] is values(first, 0)["skin"]
    assert [words for words, *_ in calls] == [["a"], ["b"]]


def test_a_file_named_by_a_file_is_an_input_and_is_read_afresh(load, write):
    write("data/index.txt", "see real.bin")
    timelines = []
    for content in (b"one", b"two"):
        real = write("data/real.bin", content)
        timelines.append(load("params: {table: data/index.txt}"))
        assert values(timelines[-1])["skin"].pixels.tobytes() == content
        assert real in timelines[-1].files


def test_a_filter_is_built_too(load):
    with marchline.Renderer(load("post: [{flood: {red: 9}}]"), (8, 8)) as renderer:
        red, green, _ = renderer.frame(0)[4, 4]
    assert red > 200 and green < red


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ('params: {words: ["?"]}', "4:21: There is no such word."),
        ("params: {count: 1.5}", '4:21: Expected a whole number for "count"'),
        ("params: {count: t}", "4:21: Expected a number"),
        ("params: {side: rigt}", '4:20: Expected left or right, not "rigt". Did you mean "right"?'),
        ("params: {table: lost.bin}", "4:21: The file"),
        ("params: {wrds: a}", '4:14: sign has no parameter "wrds". Did you mean "words"?'),
        ("params: {lift1: 1}", '4:14: sign has no parameter "lift1".'),
        ("params: {words: [[a]]}", '4:22: Expected text for "words"'),
        ("params: {count: 0}", "2:13: build() of sign failed: ZeroDivisionError"),
        ("post: [flood]", '4:12: flood needs the parameter "red".'),
    ],
)
def test_mistakes_are_at_the_timelines_line(load, keys, expected):
    with pytest.raises(marchline.MarchlineError) as caught:
        load(keys)
    assert f"demo.yaml:{expected}" in str(caught.value)


def test_the_schema_and_the_listing_follow(load, cli, tmp_path):
    schema = json.loads(json.dumps(json_schema(discover([tmp_path / "plugins"]))))
    shot = "shots: [{effect: sign, duration: 1, params: {words: [a, b], lift0: t, side: %s}}]"
    validator = jsonschema.Draft7Validator(schema)
    assert validator.is_valid(yaml.safe_load(shot % "left"))
    assert not validator.is_valid(yaml.safe_load(shot % "up"))
    listing = " ".join(cli("effects", "sign", "--plugins", "plugins").stdout.split())
    assert "words text list [a] What it says." in listing
    assert "side word left One of left, right." in listing
