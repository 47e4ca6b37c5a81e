import os
import textwrap

import pytest

import marchline

BALL = """\
uniform float radius = 1.0;  // [0, 2] Its size.
uniform int count = 2;
uniform bool hollow = false;
uniform vec3 color = vec3(1.0);
uniform vec3 centre = vec3(0.0);
float sdf(vec3 p) { return length(p - centre) - radius; }
"""


@pytest.fixture
def load(write, tmp_path):
    """Loads YAML from a folder that has ball.glsl, with any plugins in its plugins/."""
    write("ball.glsl", BALL)

    def load(text):
        path = write("demo.yaml", textwrap.dedent(text) if isinstance(text, str) else text)
        return marchline.load(path, plugins=list(tmp_path.glob("plugins")))

    return load


@pytest.fixture
def shot(load):
    """A timeline of one 8-second ball, whose own keys start on line 4."""

    def shot(keys="", top="bpm: 120"):
        own = textwrap.indent(textwrap.dedent(keys), "    ")
        return load(f"shots:\n  - effect: ball.glsl\n    duration: 8\n{own}\n{top}\n")

    return shot


@pytest.fixture
def param(shot):
    """A parameter as a function of time, written on line 5."""

    def param(name, value, top="bpm: 120"):
        timeline = shot(f"params:\n  {name}: {value}", top)
        return lambda seconds=0: timeline.at(seconds).scene.layers[0].effect.values[name]

    return param


@pytest.fixture
def refusal(tmp_path):
    """What an action prints, without the test's folder."""

    def refusal(action, *arguments):
        with pytest.raises(marchline.MarchlineError) as caught:
            action(*arguments)
        return str(caught.value).replace(f"{tmp_path}{os.sep}", "")

    return refusal
