"""Shadertoy shaders mean what they do in WebGL 2."""

from pathlib import Path

import numpy as np
import pytest

from marchline.glsl import Text, parse_shader
from marchline.glsl.webgl import from_webgl
from marchline.glsl.zeroing import zero_variables

SITE = "uniform float iTime = 3.0; uniform vec2 marchlineShift = vec2(0.25, 0);\n"
CALL = "marchlineZeroGlobals(); vec4 o = vec4(9); fx0_mainImage(o, gl_FragCoord.xy);"


@pytest.fixture
def run(evaluate):
    def run(body, before="", common=None, width=1):
        text = f"{before}\nvoid mainImage(out vec4 o, in vec2 at) {{ {body} }}"
        shader = parse_shader(text, Path("toy.glsl"), common and Text(common, Path("common.glsl")))
        return evaluate(SITE + from_webgl(shader).text, "o", width, CALL)

    return run


def test_variables_get_initialisers_but_parameters_and_fields_do_not():
    code = "struct S { float a; }; vec2 f(float a) { vec2 u, v = g(a, 1), w; S s; for (int i;;); }"
    assert zero_variables(code).startswith(
        "struct S { float a; }; vec2 f(float a) "
        "{ vec2 u = vec2(0), v = g(a, 1), w = vec2(0); S s = S(float(0)); for (int i = int(0);;); }"
    )


def test_arrays_structs_and_out_parameters_start_at_zero(run):
    before = """const int N = 2; struct In { highp float w[N]; }; struct Out { In[2] a; vec2 b; };
        Out all[2]; float[2] x, y;
        void add(float, out Out sum, out float parts[2]) { sum.a[1].w[1] += 1.; parts[0] += 1.; }"""
    body = """for (int turn; turn < 2; turn++) {
            float bins[N + 1]; Out sum; struct { float f; } bare; struct L { int n; }; L local;
            bins[2] += 1.; bare.f += 1.; local.n++; add(0., sum, x); add(0., sum, x);
            all[1].b.y += 1.; y[1] += 1.;
            o += vec4(bins[2] + bare.f + float(local.n), sum.a[1].w[1], x[0], all[1].b.y + y[1]);
        }"""
    assert run(body, before) == [6, 2, 2, 6]


def test_names_that_only_desktop_glsl_takes_are_free(run):
    before = """struct Box { float packed, buffer; }; const float main = 1.;
        float noise2(vec2 p) { return 2.; } float fma(float a) { return a; }"""
    body = "Box shared = Box(3., 4.); float row_major = fma(main);"
    body += "o = vec4(row_major, noise2(at), shared.packed, shared.buffer);"
    assert run(body, before) == [1, 2, 3, 4]


def test_the_sites_macros_and_uniforms_are_there(run):
    before = (
        "uniform float iTime;\n#if defined GL_ES && HW_PERFORMANCE\n#define V __VERSION__\n#endif"
    )
    assert run("o = vec4(V, iTime, iGlobalTime, gl_FragCoord.x);", before) == [300, 3, 3, 0.75]


def test_common_can_wrap_main_image_in_a_macro(run):
    common = """#define mainImage inner(out vec4 c, vec2 p); \\
        void mainImage(out vec4 c, vec2 p) { inner(c, p); c *= 0.5; } void inner"""
    assert run("o = vec4(1);", common=common) == [0.5] * 4


def test_halves_match_numpys_for_every_kind_of_number(run):
    body = """uint bits = uint(at.x) * 16u + 5u; float x = unpackHalf2x16(bits << 16).y;
        o = vec4(x, packHalf2x16(vec2(x, 0)), packHalf2x16(vec2(0, x * 1.37)) >> 16, x * 1.37);"""
    got = run(body, width=4096)
    bits = np.arange(4096, dtype=np.uint16) * 16 + 5
    finite = np.isfinite(bits.view(np.float16))
    assert np.array_equal(got[:, 0], bits.view(np.float16), equal_nan=True)
    assert np.array_equal(got[finite, 1], bits[finite])
    with np.errstate(over="ignore"):
        assert np.array_equal(got[finite, 2], got[finite, 3].astype(np.float16).view(np.uint16))


def test_normalised_pairs_pack_and_unpack(run):
    body = """o = vec4(packSnorm2x16(vec2(-1, 0)), packUnorm2x16(vec2(0, 2)) >> 16,
        unpackSnorm2x16(0x80010000u).y, unpackUnorm2x16(0xffffu).x);"""
    assert run(body) == pytest.approx([0x8001, 0xFFFF, -1, 1])
