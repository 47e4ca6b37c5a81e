import pytest

from marchline import MarchlineError
from marchline.cli import app
from marchline.plugin import discover

BALL = """// A plain ball.
// camera: {fov: 30}
uniform float radius = 0.5;        // [0.1, 2] How big it is.
uniform vec3 tint = vec3(1, 0, 0);
uniform bool solid = true;
uniform float supplied;
float sdf(vec3 p) { return length(p) - radius; }
"""


def test_everything_is_listed_with_its_origin_and_parameters(cli, write, tmp_path):
    path = write("ball.glsl", BALL)
    write("cracked.py", "import no_such_module")
    result, registry = cli("effects", "--plugins", tmp_path), discover()
    assert result.returncode == 0
    assert (
        f"ball: {path}\n      A plain ball.\n      Parameters: radius, tint, solid\n"
        in result.stdout
    )
    for name in (*registry.effects, *registry.filters, *registry.transitions):
        assert f"  {name}: " in result.stdout
    assert "cracked.py:1" in result.stderr and "Traceback" not in result.stderr


def test_one_is_shown_in_full(cli, write, tmp_path):
    write("ball.glsl", BALL)
    output = cli("effects", "ball", "--plugins", tmp_path).stdout
    lines = [" ".join(line.split()) for line in output.splitlines()]
    assert "radius float 0.5 0.1 to 2 How big it is." in lines
    assert "tint colour [1, 0, 0]" in lines
    assert "solid bool true" in lines
    assert "camera: {fov: 30}" in lines
    assert "supplied" not in output


def test_a_misspelt_name_gets_a_suggestion(cli):
    result = cli("effects", "Mandlebox")
    assert result.returncode == 1
    assert 'Did you mean "mandelbox"?' in result.stderr


def test_an_unreadable_shader_is_reported_after_the_rest(cli, write, tmp_path):
    path = write("aaa.glsl", f'#include "shapez"\n{BALL}')
    result = cli("effects", "--plugins", tmp_path)
    assert result.returncode == 1
    assert "sphere_field" in result.stdout
    assert result.stderr.startswith(f"{path}:1: ")


def test_a_file_is_shown_in_full(write, capsys):
    app(["effects", str(write("My ball.GLSL", BALL))], standalone_mode=False)
    grey = write("grey.glsl", "vec3 post(vec2 uv) { return picture(uv).ggg; }")
    app(["effects", str(grey)], standalone_mode=False)
    output = capsys.readouterr().out
    assert "My ball (effect)" in output and "How big it is." in output and "grey (filter)" in output
    with pytest.raises(MarchlineError, match="Cannot read nowhere"):
        app(["effects", "nowhere.glsl"], standalone_mode=False)
