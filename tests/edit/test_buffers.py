"""A shot's buffers in the inspector, and their parameters written back."""

import pytest

from marchline.edit.outline import outline
from marchline.edit.tuning import write_constants
from marchline.timeline import load
from marchline.timeline.curves import Constant

FILL = """uniform float gain = 1.0, lift = 0.0;
void mainImage(out vec4 o, vec2 p) { o = gain * texture(iChannel0, p) + lift; }"""
GAIN = ("buffers", "a", "params", "gain")


@pytest.mark.parametrize(
    ("defaults", "own", "lift"),
    [
        ("", "buffers: {a: fill.glsl}", 0),
        ("buffers: {a: {effect: fill.glsl, params: {lift: 2}}}", "name: x", 2),
    ],
    ids=["a bare name", "from the defaults"],
)
def test_a_buffers_parameter_is_listed_and_written(open_session, write, defaults, own, lift):
    write("fill.glsl", FILL)
    shot = f"effect: fill.glsl, duration: 1, channels: [a], mouse: {{down: no}}, {own}"
    session = open_session(f"defaults: {{{defaults}}}\nshots: [{{{shot}}}]\n")
    sections = outline(session.project.snapshot, session.shot).values()
    assert {GAIN, ("params", "gain"), ("mouse", "position")} <= {
        setting.path for section in sections for setting in section.settings
    }
    session.change(GAIN, Constant(0.5))
    write_constants(session)
    (drawn,) = load(session.project.path).at(0).scene.past.passes(0)
    assert drawn.effect.values == {"gain": 0.5, "lift": lift}
