import contextlib

import pytest

from edit.rocketeer import Rocketeer
from marchline.edit.project import Project
from marchline.edit.session import Session
from marchline.play import Transport

BALL = """// A ball.
// camera: {position: [0, 0, 4], target: [0, 0, 0]}
// look: {lights: [{intensity: 2}]}
uniform float radius = 1.0;      // [0.1, 2] Its size.
uniform vec3 tint = vec3(1.0);   // Its light.
uniform int count = 3;
uniform bool hollow = false;
float sdf(vec3 p) { return length(p) - radius; }
void surface(vec3 p, inout Material m) { m.color = vec3(0.0); m.emission = tint; }
"""


@pytest.fixture
def ball(write):
    return write("ball.glsl", BALL)


@pytest.fixture
def open_session(write, ball):
    """The editor's state for a timeline's text or bytes, with no window."""

    def open_session(content, tracks=None):
        return Session(Project(write("demo.yaml", content), tracks=tracks), Transport())

    return open_session


@pytest.fixture
def rocketeer():
    with contextlib.closing(Rocketeer()) as editor:
        yield editor
