"""The rewrites for a software renderer must leave a function's values as they were."""

import moderngl
import numpy as np
import pytest

import marchline
from marchline.glsl.loops import end_early
from marchline.glsl.rewrite import substitute
from marchline.render import gpu

POINTS = np.random.default_rng(1).uniform(-1, 1, (2000, 3)).astype(np.float32)


@pytest.fixture
def field(scene, monkeypatch):
    """The values of a function at some points, and whether its text was rewritten."""

    linked, link = [], moderngl.Context.program
    monkeypatch.setattr(
        moderngl.Context, "program", lambda *args: (link(*args), linked.append(args[2]))[0]
    )

    def field(glsl, points, software=True):
        monkeypatch.setattr(gpu.executor, "is_software", lambda gl: software)
        with marchline.Renderer(scene(glsl), (8, 8), compute=False) as renderer:
            return renderer.distances(0, points), "fastNever" in linked[-1]

    return field


@pytest.mark.parametrize(
    ("glsl", "expected", "spread", "tolerance"),
    [
        ("sin(p.x)", lambda x, y: np.sin(x), 10, 3e-7),
        ("cos(p.x)", lambda x, y: np.cos(x), 10, 3e-7),
        ("sin(p.yx).y", lambda x, y: np.sin(x), 1e4, 1e-6),
        ("cos(p.yyyx).w", lambda x, y: np.cos(x), 1e4, 1e-6),
        ("atan(p.x)", lambda x, y: np.arctan(x), 10, 3e-6),
        ("atan(p.zzy, p.zzx).z", lambda x, y: np.arctan2(y, x), 1e-6, 3e-6),
        ("atan(p.y, p.x)", lambda x, y: np.arctan2(y, x), 1e6, 3e-6),
        ("pow(abs(p.x), 7.0)", lambda x, y: abs(x) ** 7, 1, 1e-6),
        ("pow(p.x * p.x + 1., round(p.y))", lambda x, y: (x * x + 1) ** np.round(y), 20, None),
        ("pow(abs(p.xx), p.yy).x", lambda x, y: abs(x) ** y, 3, None),
    ],
)
def test_functions_are_accurate(field, glsl, expected, spread, tolerance):
    points = np.vstack([POINTS * np.float32(spread), [[1, 0, 0], [-1, 0, 0], [1e-30, 1, 0]]])
    if not tolerance:
        points[:, 0] = np.abs(points[:, 0]) % 2 + 0.1
    values, rewritten = field(f"float sdf(vec3 p) {{ return {glsl}; }}", points)
    x, y, _ = points.astype(np.float32).astype(float).T
    assert rewritten
    assert values == pytest.approx(expected(x, y), abs=tolerance, rel=0 if tolerance else 1e-4)


def test_an_angle_at_the_origin_is_a_number(field):
    assert field("float sdf(vec3 p) { return atan(p.y, p.x); }", [[0, 0, 0]])[0] == 0


@pytest.mark.parametrize(
    ("constant", "can_be_rewritten"),
    [
        ("const float HALF = cos(radians(60.0));", True),
        ("float pair[int(pow(2.0, 1.0))];\nfloat HALF = 1.0 / float(pair.length());", False),
    ],
)
def test_constants_can_use_built_in_functions(field, constant, can_be_rewritten):
    values, rewritten = field(f"{constant}\nfloat sdf(vec3 p) {{ return HALF; }}", POINTS[:1])
    assert values == pytest.approx(0.5)
    assert rewritten == can_be_rewritten


STATEMENTS = [
    "x = x * 1.5 + p.y;",
    "sum += x;",
    "sum = 2.0 * sum + float(i);",
    "if (x > 1.0) break;",
    "if (sum < -2.0) { break; }",
    "if (x < p.z) continue;",
    "if (x > 2.0) return sum;",
    "if (x < -1.0) break; else sum += 1.0;",
    "{ float x = 3.0; sum -= x; }",
    "for (int j = 0; j < int(six); j++) { sum += 0.5; if (sum > 2.0) break; x -= 0.25; }",
    "\n#if 0\nbreak;\n#endif\n",
]
LOOPS = [
    "for (int i = 0; i < int(six); i++) { %s }",
    "for (int i = 0; i < int(six) && x < 0.5; i++, x += 0.125) { %s }",
    "for (int i = 0; i < int(six) && x < 0.5; i++) { float x = p.z; %s }",
    "int i = 0; while (i++ < int(six) && x > -0.5) { %s } sum += float(i);",
    "int i = 0; do { %s } while (++i < int(six) && x < 2.0);",
    "if (p.y > 0.0) for (int i = 0; i < int(six); i++) { %s } else sum = 9.0;",
]


@pytest.mark.parametrize("seed", range(6))
def test_loops_give_the_same_values(field, seed):
    random = np.random.default_rng(seed)
    bodies = [loop % " ".join(random.choice(STATEMENTS, 4)) for loop in LOOPS for _ in range(4)]
    functions = [
        f"float f{n}(vec3 p) {{ float x = p.x, sum = 0.0; {body} return sum + x; }}"
        for n, body in enumerate(bodies)
    ]
    total = " + ".join(f"f{n}(p)" for n in range(len(bodies)))
    glsl = "\n".join(
        ["uniform float six = 6.0;", *functions, f"float sdf(vec3 p) {{ return {total}; }}"]
    )
    points = np.round(POINTS * 16) / 16  # so that every sum is exact
    values, rewritten = field(glsl, points)
    assert rewritten
    assert values == pytest.approx(field(glsl, points, software=False)[0])


@pytest.mark.parametrize(
    ("loop", "turned"),
    [
        ("for (int i = 0; i < 8 && r < 2.0; i++) { z = next(z); r = length(z); }", True),
        (
            "for (int i = 0; i < 8; i++) { r = length(z); if (r > 2.0) break; z = next(z, r); }",
            True,
        ),
        ("for (int i = 0; i < 8 && r < 2.0; i++) { if (r < 1.0) continue; r *= r; }", False),
    ],
)
def test_a_loop_that_ends_early_stays_rolled_and_tests_last_where_it_can(loop, turned):
    code = end_early(loop, "never")
    assert "!= never" in code
    assert ("do {" in code) == turned


def test_a_loop_of_fixed_length_is_left_to_be_unrolled():
    loop = "for (int i = 0; i < 8; i++) { if (a && b) z = next(z); }"
    assert end_early(loop, "never") == loop


def test_calls_that_unrolling_makes_constant_are_left_to_the_compiler():
    loop = """for (int i = 0; i < 8; i++) {
        float turn = float(i) * fx0_step.x, own = turn + p.x;
        d = min(d, %ssin(p.y + turn) + cos(float(i + 1) * vec2(1.5, 2e1)).y * %scos(own));
    }"""
    assert substitute(loop % ("", ""), ("sin", "cos"), "fast_") == loop % ("fast_", "fast_")
    simple = "for (int i = 0; i < 8; i++) { float turn = fx0_t + float(i); d += sin(turn); %s}"
    assert substitute(simple % "", ["sin"], "fast_") == simple % ""
    assert "fast_sin" in substitute(simple % "if (d > 1.0) break;", ["sin"], "fast_")
