import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marchline.timeline.colors import from_perceptual, to_perceptual
from marchline.timeline.easing import EASES, Bezier
from marchline.timeline.functions import noise

quick = settings(derandomize=True, deadline=None, max_examples=80)
share = st.floats(0, 1)


def keys(*pairs, more=""):
    return f"{{keys: [{', '.join(f'{{at: {at}, value: {v}}}' for at, v in pairs)}], {more}}}"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *{"1e-3": 0.001, "-.5": -0.5, "010": 10, "010 + 1.05": 11.05, "1 + 2^3 * t": 17}.items(),
        *{"progress + beat": 4.25, "mix(1, 3, t / 4)": 2, "smoothstep(0, 8, t)": 0.15625}.items(),
        *{"5 if t > 1 and t < 3 else 6": 5, "length([3, 2 * t])": 5, "mod(-t, 3)": 1}.items(),
        *{"pulse()": 1, "pulse(3, 2)": math.exp(-2), "round(t + 0.5)": 3, "bass": 0}.items(),
        *{"cross([1, 0, 0], [0, t, 0])[2]": 2, "remap(t, 0, 4, 10, 20)": 15}.items(),
        *{"pick(t + 0.9, 5, 6, 7)": 7, "pick(t, 5, 6)": 5, "pick(1 - t, 5, 6, 7)": 7}.items(),
        *{"pick(t - 1, [1, 2], [3, 4])[1]": 4}.items(),
    ],
)
def test_expressions(param, text, value):
    assert param("radius", text)(2) == pytest.approx(value)


@pytest.mark.parametrize(
    ("ease", "value"),
    [
        *{"step": 0, "linear": 0.25, "smooth": 0.15625, "in_cubic": 1 / 64, "out": 0.4375}.items(),
        *{"easeInOutQuad": 0.125, "quad-in": 0.0625, "[0.25, 0.1, 0.25, 1]": 0.4085106}.items(),
    ],
)
def test_an_ease_leads_to_the_next_key(param, ease, value):
    radius = param("radius", f"{{keys: [{{at: 1, value: 0, ease: {ease}}}, {{at: 5, value: 1}}]}}")
    assert [radius(0), radius(2), radius(5), radius(7)] == pytest.approx([0, value, 1, 1])


@pytest.mark.parametrize("name", sorted(EASES.keys() - {"step"}))
def test_every_ease_goes_from_0_to_1_without_a_jump(name):
    values = [EASES[name](n / 2000) for n in range(2001)]
    assert (values[0], values[-1]) == pytest.approx((0, 1), abs=1e-9)
    assert max(abs(values[n + 1] - values[n]) for n in range(2000)) < 0.04


@quick
@given(share, st.floats(-2, 2), share, st.floats(-2, 2), share)
def test_a_bezier_ease_lies_on_its_curve(x1, y1, x2, y2, u):
    x, y = (3 * u * (1 - u) * ((1 - u) * a + u * b) + u**3 for a, b in ((x1, x2), (y1, y2)))
    assert Bezier(x1, y1, x2, y2)(x) == pytest.approx(y, abs=2e-3)


def test_geometric_keys_cover_equal_ratios(param):
    radius = param("radius", keys((0, 1), ("100%", "1e-20"), more="ease: geometric"))
    assert [math.log10(radius(t)) for t in (2, 4, 6)] == pytest.approx([-5, -10, -15])


def test_a_spline_passes_through_its_keys_without_a_corner(param):
    radius = param("radius", keys((0, 0), (1, 3), (4, 1), (8, 5), more="ease: spline"))
    assert [radius(1), radius(4)] == [3, 1]
    for t in (1, 4):
        assert radius(t + 1e-4) - radius(t) == pytest.approx(radius(t) - radius(t - 1e-4), abs=1e-6)


@pytest.mark.parametrize(("loop", "values"), [("true", [0, 0.5, 1]), ("pingpong", [2, 1.5, 1])])
def test_keys_loop(param, loop, values):
    radius = param("radius", keys((0, 0), ("1 bar", 2), more=f"loop: {loop}"))
    assert [radius(2), radius(2.5), radius(5)] == pytest.approx(values)


def test_keys_vectors_and_expressions_nest(param):
    centre = param("centre", f"[max(t, 3), {keys((0, 0), (4, '2 * t'))}, 1]")
    assert centre(2) == (3, 2, 1)
    assert param("centre", "2 * [1, t, 3] + 1")(2) == (3, 5, 7)


def test_whole_numbers_and_switches_keep_their_type(param):
    count, hollow = param("count", "t"), param("hollow", keys((0, "no"), (4, "yes")))
    assert repr([count(2.6), hollow(3.9), hollow(4)]) == "[3, False, True]"


@pytest.mark.parametrize("text", ['"#FF8800"', '"#f80"', "[1, 0.2462, 0]", "1 * '#f80'"])
def test_colours_are_linear(param, text):
    assert param("color", text)() == pytest.approx((1, 0.2462, 0), abs=1e-4)


def test_colours_blend_evenly_to_the_eye(param):
    grey = param("color", keys((0, "Black"), (8, "white")))
    assert grey(4) == pytest.approx((0.125,) * 3, abs=1e-6)  # Oklab's lightness is a cube root


@quick
@given(st.tuples(*[st.floats(0, 20)] * 3))
def test_the_blending_space_loses_nothing(color):
    assert from_perceptual(to_perceptual(color)) == pytest.approx(color, abs=1e-6)


@quick
@given(st.floats(-1e4, 1e4), st.integers(0, 99))
def test_noise_is_smooth_bounded_and_seeded(x, seed):
    assert abs(noise(x, seed)) <= 1
    assert abs(noise(x + 1e-3, seed) - noise(x, seed)) < 3.1e-3
    assert noise(x, seed) != noise(x, seed + 1)


def test_variables_are_shared_and_their_keys_count_from_the_demos_start(load):
    timeline = load(f"""
        variables:
          size: 2
          rise: {keys((0, 0), ("100%", 8))}
          both: size * rise + t
          tint: {keys((0, "black"), (12, "white"))}
        defaults: {{effect: ball.glsl, duration: 4}}
        shots: [{{}}, {{params: {{radius: both, count: size + 1, color: tint}}}}]
    """)
    effect = timeline.at(6).scene.layers[0].effect
    assert (effect.values["radius"], effect.values["count"]) == (14, 3)
    assert effect.values["color"] == pytest.approx((0.125,) * 3, abs=1e-6)
    assert effect.animated == {"radius", "color"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 / (t - 2)", "divides by zero"),
        ("sqrt(1 - t)", "no real value"),
        ("(1 - t) ** 0.5", "no real value"),
        ("10 ** (20 * t)", "overflows"),
        ("9 ** 9 ** 9 ** t", "overflows"),
    ],
)
def test_a_failing_expression_names_its_line_and_the_time(param, refusal, text, cause):
    message = refusal(param("radius", text), 2)
    assert message.startswith("demo.yaml:5:15: At 2 s,")
    assert cause in message


def test_an_animation_is_held_within_what_can_be_drawn(shot):
    scene = shot("scale: t - 4\ncamera: {fov: 100 * t}").at(4).scene
    assert scene.layers[0].placement["scale"] > 0
    assert scene.camera.fov < 180
