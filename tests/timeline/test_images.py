"""Images as parameters and skies, from the timeline's line to the drawn picture."""

import json

import jsonschema
import numpy as np
import pytest
import yaml

from marchline import Renderer
from marchline.plugin import discover
from marchline.timeline.report import describe
from marchline.timeline.schema import json_schema
from pictures import encoded, exr, radiance

SKINNED = """\
uniform sampler2D skin;  // Its colour.
float sdf(vec3 p) { return textureLod(skin, p.xy, 0.0)[int(p.z)]; }
"""
PICTURE = "uniform sampler2D skin;\nvec3 {}(vec2 uv) {{ return texture(skin, uv).rgb; }}"
PLUGIN = """\
import numpy as np
from marchline import Effect
def marchline_effects():
    return [Effect("made", "../skinned.glsl", lambda clock, params: {{"skin": {}}})]
"""
GREY_OVER_RED = np.array([[[188, 188, 188]], [[255, 0, 0]]], np.uint8)


@pytest.fixture
def skinned(load, write):
    write("skinned.glsl", SKINNED)
    write("a.png", encoded(GREY_OVER_RED))

    def skinned(value, shots=1):
        shot = f"  - effect: skinned.glsl\n    duration: 1\n    params:\n      skin: {value}\n"
        return load("shots:\n" + shot * shots)

    return skinned


def green_at(timeline, *heights):
    with Renderer(timeline, (8, 8)) as renderer:
        return renderer.distances(0, [[0.5, height, 1] for height in heights])


def skin(timeline, seconds=0):
    return timeline.at(seconds).scene.layers[0].effect.values["skin"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("a.png", [0.503, 0.251, 0]),
        ("{image: a.png, color: no}", [0.737, 0.369, 0]),
        ("{image: a.png, wrap: Clamp, filter: nearest}", [0.503, 0.503, 0.503]),
        ("a.hdr", [40, 20, 0]),
    ],
)
def test_a_shader_reads_an_image_upright_as_linear_light(skinned, write, value, expected):
    write("a.hdr", radiance([[[40, 40, 40]], [[1, 0, 0]]]))
    assert green_at(skinned(value), 0.75, 0.5, 1.25) == pytest.approx(expected, abs=0.005)


def test_an_image_is_decoded_once_until_its_file_changes(skinned, write):
    first = skinned("a.png", shots=2)
    assert skin(first) is skin(first, 1.5) is skin(skinned("a.png"))
    assert write("a.png", encoded(GREY_OVER_RED[::-1])) in first.files
    assert green_at(skinned("a.png"), 0.25) == pytest.approx([0.503], abs=0.005)


def test_filters_and_transitions_take_images(load, write):
    write("over.glsl", PICTURE.format("post"))
    write("into.glsl", PICTURE.format("transition"))
    write("red.png", encoded(GREY_OVER_RED[1:]))
    write("green.png", encoded(np.roll(GREY_OVER_RED[1:], 1)))
    timeline = load("""
        defaults: {effect: ball.glsl, duration: 2}
        shots:
          - post: {over.glsl: {skin: red.png}}
          - transition: {type: into.glsl, skin: green.png}
        """)
    with Renderer(timeline, (8, 8)) as renderer:
        assert [renderer.frame(t)[4, 4].argmax() for t in (1, 2.5)] == [0, 1]


@pytest.mark.parametrize(
    "array", ["np.array([[0.503], [0]])", "np.uint8([[[188] * 3], [[0] * 3]])"]
)
def test_python_gives_an_array_which_is_uploaded_once(skinned, load, write, array):
    write("plugins/made.py", PLUGIN.format(array))
    timeline = load("shots: [{effect: made, duration: 2}]")
    assert green_at(timeline, 0.75, 0.25) == pytest.approx([0.503, 0], abs=0.005)
    assert skin(timeline) is skin(timeline, 1)


@pytest.mark.parametrize(
    ("array", "cause"), [("np.full((2, 2), np.nan)", "NaN"), ("np.ones(3)", "rows")]
)
def test_a_bad_array_is_reported_in_its_plugin(skinned, load, write, refusal, array, cause):
    write("plugins/made.py", PLUGIN.format(array))
    message = refusal(load, "shots: [{effect: made, duration: 2}]")
    assert "made.py:4: " in message and cause in message


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("b.png", 'b.png does not exist. Did you mean "a.png"?'),
        ("skinned.txt", "skinned.txt: Cannot read this image"),
        ("nan.exr", "column 0, row 0 is NaN"),
        ("[1, 2]", "the name of an image file"),
        ("{wrap: clamp}", 'needs "image"'),
        ("{image: a.png, wrap: mirror}", "repeat or clamp"),
    ],
)
def test_a_bad_value_is_one_mistake_at_its_line(skinned, write, refusal, value, cause):
    write("skinned.txt", "junk")
    write("nan.exr", exr([[[np.nan] * 3]]))
    (message,) = refusal(skinned, value).splitlines()
    assert message.startswith("demo.yaml:5:") and cause in message


@pytest.mark.parametrize(
    ("name", "content", "up", "down"),
    [
        ("a.png", encoded(GREY_OVER_RED), [0.503] * 3, [1, 0, 0]),
        ("a.exr", exr([[[9e4, 2, 3]], [[-1, 0, 1]]]), [9e4, 2, 3], [0, 0, 1]),
    ],
    ids=["photo", "exr"],
)
def test_a_sky_is_linear_light_and_never_negative(shot, write, name, content, up, down):
    write(name, content)
    timeline = shot(f"look: {{sky: {{image: {name}, rotation: 90 * t, intensity: 2}}}}")
    look = timeline.at(1).scene.look
    assert look["sky_image"].pixels[:, 0] == pytest.approx(np.array([down, up]), abs=1e-3)
    assert (look["sky_rotation"], look["sky_intensity"]) == (90, 2)
    assert describe(timeline, 1)["look"]["sky"]["image"] == "1x2 image"
    assert "sky_image" not in shot().at(1).scene.look


def test_an_image_with_no_value_is_asked_for(skinned, load, refusal):
    message = refusal(load, "shots: [{effect: skinned.glsl, duration: 1}]")
    assert message.startswith('demo.yaml:1:18: skinned needs an image for its parameter "skin".')


@pytest.mark.parametrize("key", ["logo: bad.file", "title: A, font: bad.file"])
def test_a_broken_logo_or_font_is_reported_at_its_line(shot, write, refusal, key):
    write("bad.file", "junk")
    assert refusal(shot, f"overlays: {{{key}}}").startswith("demo.yaml:4:")


def test_the_schema_knows_a_plugins_images(write):
    schema = json_schema(discover([write("plugins/skinned.glsl", SKINNED).parent]))
    schema = json.loads(json.dumps(schema))
    text = "shots: [{effect: skinned, duration: 1, params: {skin: {image: a.png, wrap: %s}}}]"
    jsonschema.validate(yaml.safe_load(text % "clamp"), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(text % "mirror"), schema)


def test_the_library_filters_by_footprint_and_tilts_normals_by_slope(load, write):
    write("checks.png", encoded(np.uint8(np.indices((64, 64)).sum(axis=0) % 2 * 255)))
    write("ramp.png", encoded(np.tile(np.uint16(np.arange(64) * 1024), (64, 1))))
    write(
        "probe.glsl",
        """#include "textures"
        uniform sampler2D checks, ramp;
        float sdf(vec3 p) {
            vec3 texel = vec3(0.5, 1.5, 0.5) / 64.0;
            if (p.z == 0.0) return triplanar(checks, texel, vec3(0, 0, 1), p.x).r;
            vec3 normal = vec3(p.xy, 0.0) + (p.xy == vec2(0.0) ? vec3(0, 0, sign(p.z)) : vec3(0.0));
            return triplanarBump(ramp, vec3(0.5), normal, 1e-3, 0.75)[int(abs(p.z)) - 1];
        }""",
    )
    timeline = load("""
        shots:
          - effect: probe.glsl
            duration: 1
            params: {checks: checks.png, ramp: {image: ramp.png, color: false}}
        """)
    # The ramp rises to the right of whoever faces it, so normals lean to their left, by 3 in 4.
    cases = {(1e-3, 0, 0): 0, (0.1, 0, 0): 0.5, (0, 0, 1): -0.6, (0, 0, -1): 0.6, (0, 0, 3): 0.8}
    cases |= {(1, 0, 3): 0.6, (-1, 0, 3): -0.6, (0, 1, 1): -0.6}
    with Renderer(timeline, (8, 8)) as renderer:
        assert renderer.distances(0, list(cases)) == pytest.approx(list(cases.values()), abs=0.01)
