"""Conditionals, macros and continuations, and the names and lines that come out of them."""

from pathlib import Path

import pytest

from marchline import MarchlineError
from marchline.glsl import Text, parse_shader, read_shader
from marchline.inputs import Inputs, collecting


def parse(text, common=None):
    return parse_shader(text, Path("effect.glsl"), common and Text(common, Path("common.glsl")))


def squeezed(text):
    return "".join(parse(text).code.text.split())


def test_a_parameter_comes_from_the_live_branch_with_its_comment():
    shader = parse(
        "#define LARGE 2\n#if LARGE < 2\nuniform int radius = 1; // Small.\n"
        "#elif defined(LARGE) && (1 << LARGE) == 4\nuniform int radius = 2; // [1, 3] Large.\n"
        "#else\nuniform sampler2D map; it's \u2212 not code\n#endif"
    )
    (radius,) = shader.uniforms.values()
    assert (radius.default, radius.range, radius.help) == (2, (1, 3), "Large.")
    assert radius.position.line == 5


def test_a_macro_can_declare_a_parameter():
    text = "#define KNOB(n, v) uniform float n = v; // Not this.\nKNOB(a,\n2.) // [0, 4] This.\n"
    knobs = parse(f"{text}KNOB(b, 3.)\n// Nor this.").parameters
    assert [(k.default, k.help) for k in knobs.values()] == [(2, "This."), (3, "")]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("a; // comment \\\nb;\nc;", "a;c;"),
        ("a; // a space ends it \\ \nb;", "a;b;"),
        ("fl\\\r\noat a;", "floata;"),
        ("#define A 1 + \\  \n 2\nA", "1+2"),
        ("#define A 1 /* two\nlines */ + 2 // more\nA;", "1+2;"),
        ("#define F(x) x\nF(1 // one\n + 2);", "1+2;"),
        ("#define F(n) n##.0\n#define G a ## b\nF(1) G", "1.0ab"),
        ("#define f 2\n#define e3 2\n1.f + 1e3 + f", "1.f+1e3+2"),
        ("#define H.5\nH", ".5"),
        ("#define t (t + 1.)\nt\n#undef t\nt", "(t+1.)t"),
        ("#version 300 es\n#extension GL_x : enable\n#pragma optimize(off)\n#pragma\na", "a"),
        (
            '#if 0\n#include "missing.glsl"\n#error no\n#endif\n#if __VERSION__ == 330\na\n#endif',
            "a",
        ),
        ("a\u00a0b\u200b;\u3000\f", "ab;"),
    ],
    ids=range(13),
)
def test_text_is_preprocessed_as_the_specification_says(text, code):
    assert squeezed(text) == code


def test_tokens_from_macros_stay_apart(evaluate):
    code = parse(
        "#define N -1.\n#define NEG(x) -x\n#define F(n) n##.5\n"
        "vec3 v = vec3(-N, NEG(NEG(2.)), F(3));"
    )
    assert evaluate(code.source().text, "v, 0") == [1, 2, 3.5, 0]


def test_lines_are_the_files_own_whatever_moves_them():
    code = parse("#line 100\n#define A \\\n 1\n/*\n*/ first \\\nsecond\nA").code
    assert [(line, at.line) for line, at in zip(code.lines, code.origins, strict=True)] == [
        ("first", 5),
        ("second", 6),
        ("1", 7),
    ]


BOMB = "#define A0 x x\n" + "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n#if 1\n", ":2: This has no #endif"),
        ("\n#endif", ":2: Misplaced #endif"),
        ("\n#if 0.5 > 1\n#endif", ":2: This condition"),
        ("\n#if 1 << 99999999999\n#endif", ":2: This condition"),
        ("\n#error Set SIZE first", ":2: #error Set SIZE first"),
        ("\n#defin A", ":2: GLSL has no #defin"),
        ("\n#ifdef\n#endif", ":2: Cannot read this directive"),
        ("#define F(a, b) a\nF(1)", ":2: Macro F requires 2 arguments"),
        (BOMB + "A40", ":42: Macros expand to more than"),
        ("#define F(a) a\n" + "F(" * 2000 + ")" * 2000, ":2: Macros are nested too deeply"),
    ],
    ids=range(10),
)
def test_a_mistake_in_a_directive_names_its_line(text, message):
    with pytest.raises(MarchlineError, match=f"effect.glsl{message}"):
        parse(text)


def test_an_edited_include_is_read_afresh_and_a_dead_one_never(write):
    write("dead.glsl", "")
    main = write("main.glsl", '#include "a.glsl"\n#if 0\n#include "dead.glsl"\n#endif')
    for size in (1, 2):
        part = write("a.glsl", f"uniform int size = {size};")
        assert read_shader(main).parameters["size"].default == size
    assert read_shader(main) is read_shader(main)
    with collecting(Inputs()) as inputs:
        read_shader(main)
    assert inputs.paths == (main, part)


def test_pragmas_come_from_live_branches_without_comments():
    shader = parse("#if 0\n#pragma pass a 1\n#endif\n  #  pragma memory 2 // seconds")
    assert [(words, at.line) for words, at in shader.pragmas] == [(("memory", "2"), 4)]


@pytest.mark.parametrize(
    "text",
    [
        "#define SHAPE(name, size) float name##Of(float x) { return x * size; }\n"
        "SHAPE(half, 2.0)\nfloat f() { return halfOf(3.0); }",
        # Overloads of built-ins, beside calls of the built-ins themselves.
        "float early() { return max(1.0, 2.0); }\n"
        "float max(vec3 v) { return max(v.x, max(v.y, v.z)); }\nconst float K = max(1.0, 0.5);\n"
        "float f() { return K * early() * max(max(vec3(1, 3, 2), 0.0)); }",
        "float step(float a, float x) { return a * x; }\n"
        "float f() { return step(2.0, 3.0) * step(vec2(0), vec2(1)).x; }",
        "float early() { return length(vec2(3, 0)); }\nuniform float length = 2.0;\n"
        "float f() { return early() * length; }",
        "const int N = 2, a = 1; struct In { float f; };\n"
        "struct Out { In[N] items; float w[max(N, a)], a; } all;\n"
        "float f() { all.items[1].f = 2.0; all.w[1] = 3.0; return all.items[1].f * all.w[1]; }",
    ],
    ids=range(5),
)
def test_two_copies_of_a_shader_compile_side_by_side(evaluate, text):
    code = "\n".join(parse(text).source(namespace).text for namespace in (0, 1))
    assert evaluate(code, "fx0_f(), fx1_f(), step(1.0, 2.0), 0") == [6, 6, 1, 0]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (
            "#version 410\nuniform float fGlobalTime;\nlayout(location = 0) out vec4 out_color;"
            "\nfloat sdf(vec3 p) { return 1.; }\nvoid main() { out_color = vec4(fGlobalTime); }",
            "Bonzomatic.*mainImage",
        ),
        ('/*{\n"INPUTS": []\n}*/\nvoid main() { gl_FragColor = vec4(TIME); }', "ISF.*mainImage"),
        ('\n#include "DE-Raytracer.frag"\nfloat DE(vec3 p) { return 1.; }', "FragM.*sdf"),
        ("\n#group Bulb\nuniform int n; slider[0,9,100]", "FragM.*sdf"),
    ],
    ids=range(4),
)
def test_another_tools_shader_is_named_with_the_way_in(text, name):
    with pytest.raises(MarchlineError, match=f"effect.glsl:2: This is an? {name}"):
        parse(text)


def test_a_ported_shader_is_left_alone():
    assert parse("#define fGlobalTime iTime\nvoid mainImage(out vec4 o, vec2 p) {}").functions
