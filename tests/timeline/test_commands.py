import importlib.metadata
import json
import subprocess
import sys
import wave
from pathlib import Path

import jsonschema
import pytest
import yaml

import marchline
from marchline.plugin import BUNDLED, discover
from marchline.timeline import checks, loading, shot_reading
from marchline.timeline.schema import json_schema

EXAMPLES = sorted((BUNDLED / "timelines" / "examples").glob("*.yaml"))


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(json.dumps(json_schema(discover())))
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def test_the_version_is_the_packages(cli):
    assert cli("--version").stdout == f"marchline {importlib.metadata.version('marchline')}\n"


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_behind_the_output_is_one_line():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "marchline", "schema"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode and "No space" in result.stderr and "Traceback" not in result.stderr


def test_values_prints_a_line_of_json_for_each_time(shot, cli):
    shot("name: only\nparams: {radius: t}\nlook: {sun: {intensity: 3}}")
    result = cli("values", "demo.yaml", "--at", "1 bar", "--at", "only")
    first, second = map(json.loads, result.stdout.splitlines())
    assert (first["shot"], first["params"]["radius"], second["params"]["radius"]) == ("only", 2, 0)
    assert first["look"]["sun"]["intensity"] == 3
    assert "after the demo's end" in cli("values", "demo.yaml", "--at", "9").stderr


def test_check_reports_yaml_expression_and_glsl_mistakes_together(load, write, cli):
    write("bad.glsl", "uniform float a = 1.0;\nfloat sdf(vec3 p) {\n    return missing;\n}")
    write(
        "demo.yaml",
        "shots:\n"
        "- effect: bad.glsl\n"
        "  duration: 4\n"
        "  params: {a: 1 / t}\n"
        "  look: {far: 1 / (t - 3)}\n"
        "  camera: {fvo: 1}\n",
    )
    result = cli("check", "demo.yaml")
    places = [line.split(": ")[0] for line in result.stderr.splitlines()]
    assert places == ["bad.glsl:3", "demo.yaml:4:15", "demo.yaml:5:15", "demo.yaml:6:12"]
    assert result.returncode == 1


def test_check_warns_of_a_buried_camera_and_of_short_music(shot, cli, tmp_path):
    with wave.open(str(tmp_path / "short.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(32000))
    shot("camera: {position: [0, 0, t - 4.01], target: [0, 0, 9]}", "music: short.wav")
    result = cli("check", "demo.yaml")
    assert "inside a surface at moments from 3.03 s to 5 s" in result.stderr
    assert "music lasts 2.0 s and the shots 8.0 s" in result.stderr
    assert (result.returncode, result.stdout.endswith("2 warnings.\n")) == (0, True)


def test_check_fails_on_flashing_when_asked(write, cli):
    write("ball.glsl", "float sdf(vec3 p) { return length(p) - 1.0; }")
    look = "{exposure: '4 * step(0.5, fract(8 * t))'}"
    write("demo.yaml", f"shots: [{{effect: ball.glsl, duration: 1, look: {look}}}]")
    result = cli("check", "demo.yaml", "--flashes")
    assert (result.returncode, "flashes more than three times" in result.stderr) == (1, True)


def test_new_makes_a_demo_that_passes_check_and_replaces_nothing(cli, tmp_path):
    assert cli("new", "my demo").returncode == 0
    result = cli("check", "my demo/demo.yaml")
    assert (result.returncode, result.stderr) == (0, "")
    assert (tmp_path / "my demo/timeline.schema.json").read_text() + "\n" == cli("schema").stdout
    (tmp_path / "my demo/demo.yaml").write_text("mine")
    assert "exists already" in cli("new", "my demo").stderr
    assert (tmp_path / "my demo/demo.yaml").read_text() == "mine"


def test_the_schema_has_the_keys_that_the_reader_has(validator):
    schema = validator.schema
    assert schema["properties"].keys() == set(loading.TOP_KEYS)
    assert schema["definitions"]["shot"]["properties"].keys() == set(shot_reading.SHOT_KEYS)


@pytest.mark.parametrize(
    "shot",
    [
        {"effect": "sphere_field", "params": {"raduis": 1}},
        {"layers": [{"effect": "blobs", "params": {"spacing": 1}}]},
        {"camera": {"position": [1, 2]}},
        {"post": [{"bloom": {"angle": 1}}]},
        {"transition": {"type": "crossfade", "angle": 1}},
    ],
)
def test_the_schema_knows_each_shaders_parameters(validator, shot):
    assert not validator.is_valid({"shots": [shot]})


@pytest.mark.parametrize("path", sorted(BUNDLED.glob("timelines/**/*.yaml")), ids=lambda p: p.stem)
def test_bundled_timelines_fit_the_schema(validator, path):
    # Text editors read YAML 1.2, in which the key `on` is no switch.
    validator.validate(yaml.safe_load(path.read_text("utf-8").replace(" on: ", ' "on": ')))


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_examples_run_through_and_draw_a_moving_picture(path, caplog):
    timeline = marchline.load(path)
    assert (checks.failures(timeline), caplog.text) == ([], "")
    last = timeline.shots[-1]
    with marchline.Renderer(timeline, (64, 36)) as renderer:
        early, late = (renderer.frame(last.start + share * last.duration) for share in (0.55, 0.7))
    assert early.std() > 5
    assert (early != late).any()


def test_a_name_that_the_console_cannot_show_is_escaped(cli):
    result = cli("new", "\u591c", env={"PYTHONIOENCODING": "cp1252"})
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith(r"Made \u591c")


@pytest.mark.parametrize(
    ("distance", "code", "where"),
    [("sqrt(-1.0 - dot(p, p))", 1, "at the camera"), ("sqrt(dot(p, p) - 2.0)", 0, "in places")],
)
def test_check_reports_a_distance_that_is_nan(write, cli, distance, code, where):
    result = cli("check", write("nan.glsl", f"float sdf(vec3 p) {{ return {distance}; }}"))
    assert result.returncode == code
    assert f"is NaN {where}" in result.stderr
