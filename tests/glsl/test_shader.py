"""Reading authors' GLSL: parameters, headers, includes and namespaces."""

import math
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marchline import MarchlineError
from marchline.glsl import Source, parse_shader, read_shader
from marchline.glsl.zeroing import zero_variables

quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)
EFFECT = """// A ball.
// camera: {fov: 30}
uniform float radius = 0.5;  // [0.1, 2] How big, in µm.
float sdf(vec3 p) { return length(p) - radius; }
"""


def parse(text):
    return parse_shader(text, Path("effect.glsl"))


def test_one_line_gives_a_parameter_its_type_default_range_and_help():
    radius = parse(EFFECT).parameters["radius"]
    assert (radius.type, radius.default, radius.range) == ("float", 0.5, (0.1, 2))
    assert (radius.help, radius.position.line) == ("How big, in µm.", 3)


@pytest.mark.parametrize(
    ("declaration", "default"),
    [
        ("uniform float x = -.5e1f;", -5),
        ("uniform highp int x = 7 / 2;", 3),
        ("uniform uint x = 3u;", 3),
        ("uniform bool x = true;", True),
        ("uniform vec3 x = vec3(2);", (2, 2, 2)),
        ("uniform vec3 x = 2.0 * normalize(vec3(vec2(3, 0),\n 4));", (1.2, 0, 1.6)),
        ("uniform float y = 1., x = radians(90.);", math.pi / 2),
        ("#define TWO 2.0\nconst float HALF = 1.0 / TWO;\nuniform float x = HALF;", 0.5),
    ],
)
def test_defaults_are_constant_expressions(declaration, default):
    assert parse(declaration).parameters["x"].default == pytest.approx(default)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nuniform vec3 x = vec3(1, 2);", 'effect.glsl:2: Cannot read the default of "x"'),
        ("uniform float x = 1.0 / 0.0;", "effect.glsl:1: Cannot read the default"),
        ("#define A A\nuniform float x = A;", "effect.glsl:2: Cannot read the default"),
        ('\n\n#include "shaeps"', 'effect.glsl:3: .*Did you mean "shapes"'),
        ("#include shapes", "effect.glsl:1: Put the name in quotes"),
        ("\nfloat x = 1.0 \u2212 2.0;", "effect.glsl:2: GLSL allows .* only in comments"),
        ("float x = " + "(" * 5000, "nested more than 100 deep"),
        (r'#include "\\server\share\a.glsl"', "effect.glsl:1: .* is on a network"),
        (f'#include "{"a" * 300}.glsl"', "effect.glsl:1: .* is neither in the library"),
        ('#include "effect.glsl"', "effect.glsl:1: A file cannot include itself"),
        ("float x = 1" + "+1" * 5000, "effect.glsl:1: An expression has over 10,000 tokens"),
    ],
    ids=range(11),
)
def test_a_mistake_names_its_line_and_cause(text, message):
    with pytest.raises(MarchlineError, match=message):
        parse(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_way_of_saving_gives_the_same_shader(write, encoding, ending):
    shader = read_shader(write("effect.glsl", EFFECT.replace("\n", ending).encode(encoding)))
    assert shader.code.text == parse(EFFECT).code.text
    assert shader.parameters["radius"].help == "How big, in µm."


def test_the_header_keeps_its_yaml_at_the_files_own_lines_and_columns():
    shader = parse(EFFECT)
    assert (shader.summary, shader.defaults) == ("A ball.", "\n   camera: {fov: 30}")


def test_includes_nest_come_in_once_and_keep_their_origins(write):
    inner = write("parts/inner.glsl", '#include "../main.glsl"\nfloat inner;')
    write("parts/outer.glsl", '#include "inner.glsl"\n#include "inner.glsl"')
    shader = read_shader(write("main.glsl", '// #include "nothing"\n#include "parts/outer.glsl"'))
    assert shader.code.text.count("float inner;") == 1
    origin = shader.code.origins[shader.code.lines.index("float inner;")]
    assert (origin.file, origin.line) == (inner, 2)


def test_a_namespace_leaves_fields_and_swizzles_alone():
    text = "uniform float r = 1.; struct S { float r; }; float f(S s, vec3 c) { return s.r+c.r+r; }"
    assert parse(text).source(7).text == (
        "uniform float fx7_r = 1.; struct fx7_S { float r; }; "
        "float fx7_f(fx7_S s, vec3 c) { return s.r+c.r+fx7_r; }"
    )


def test_baking_moves_no_line():
    baked = parse("uniform int a = 1,\n  b = 2;\nfloat last;").source(constants={"b": 5})
    assert baked.lines == ("uniform int a = 1;const int b = int(5);", "", "float last;")


@pytest.mark.parametrize(
    "log",
    [
        "0:2(10): error: fx3_x is bad",
        "0(2) : error C1008: fx3_x is bad",
        "ERROR: 0:2: fx3_x is bad",
    ],
)
def test_each_vendors_log_maps_to_the_authors_line(log):
    source = Source.join([Source.of("engine", Path("engine")), Source.of("x", Path("mine.glsl"))])
    assert [str(error) for error in source.explain(log)] == ["mine.glsl:1: x is bad"]


@pytest.mark.parametrize(
    ("cause", "ending"),
    [
        ("`t' undeclared", '#include "clock".'),
        ("`iTime' undeclared", 'it is t, from #include "clock".'),
        ('undefined variable "bass"', '#include "music".'),
        ("no function with name 'torus'", '#include "shapes".'),
        ("`mine' undeclared", "undeclared"),
        ("`t' redeclared", "redeclared"),
    ],
)
def test_a_missing_name_from_the_library_comes_with_its_include(cause, ending):
    (error,) = Source.of("x", Path("mine.glsl")).explain(f"0:1(1): error: {cause}")
    assert error.message.endswith(ending)


@quick
@given(st.lists(st.floats(-1e30, 1e30), min_size=3, max_size=3))
def test_any_vector_reads_back_from_its_literal(numbers):
    literal = parse("uniform vec3 v = vec3(0);").uniforms["v"].literal(numbers)
    assert parse(f"uniform vec3 v = {literal};").uniforms["v"].default == tuple(numbers)


WORDS = "uniform const struct float vec3 x y = , ; ( ) [ ] { } . 1.0 - /* */ // #define \n"
WORDS += " \n#if \n#else \n#endif \n#ifdef \n#include \n#pragma ## \\\n out max"


@quick
@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=30).map(" ".join))
def test_any_soup_of_tokens_is_read_or_refused_and_keeps_its_lines(text):
    try:
        source = parse(text).source(0)
    except MarchlineError as error:
        assert error.position.line <= text.count("\n") + 1
    else:
        assert zero_variables(source.text).count("\n") == max(len(source.origins) - 1, 0)
