"""Copies and groups, as values."""

import math
import pickle

import numpy as np
import pytest

from marchline.timeline.checks import failures
from marchline.timeline.functions import FUNCTIONS
from marchline.timeline.tolerance import tolerant
from midis import midi_bytes, name, note

PLUGIN = """\
import math
import numpy as np
from marchline import Effect, Function

def marchline_functions():
    return [
        Function("lone", lambda x: math.cos(x) if x > 2 else -x),
        Function("many", lambda x: np.array([x, 2 * x, x * x])),
        Function("norm", lambda x, y: np.linalg.norm([x, y])),
    ]

def marchline_effects():
    source = "uniform float size = 2.0; uniform float area; float sdf(vec3 p) { return area; }"
    return [Effect("squared", source, lambda clock, params: {"area": params["size"] ** 2})]
"""
NUMBERS = [
    *(f"{f}(X / 9)" for f in ("sin", "cos", "tan", "asin", "acos", "atan")),
    *(f"{f}(X / 9)" for f in ("sinh", "cosh", "tanh", "exp", "exp2", "abs")),
    *(f"{f}(X + 4)" for f in ["sqrt", "log", "log2", "log10", "radians", "degrees"]),
    *(f"{f}(X / 2)" for f in ["floor", "ceil", "round", "fract", "sign", "clamp", "triangle"]),
    *(f"{f}(X, 1.5)" for f in ["atan", "atan2", "mod", "min", "max", "step", "noise", "hash"]),
    *("pow(2, X) + log(X + 9, 3)", "mix(1, 3, X) + smoothstep(2, -1, X) + remap(X, 0, 2, 5, 1)"),
    *("pulse(2, 4, X)", "pick(X, 1, t, X)", "length([X, 2]) + dot(vec3(X), [1, 2, X])"),
    *("-X // 2 + X % 3 + X ^ 2", "(X > 0) + (X > 1) - (0 < X <= 2) + (not X) + (X != 1)"),
    *("1 / X if X else 5", "(X and t) + (X or 7)", "vec3(4, 5, X)[abs(X) % 3]"),
    *("lone(X) + norm(X, t)", "hit('Lead', 6, 62 + X) + held('Lead', 62 + X)"),
    "spectrum(X / 8) + cc('Lead', 8 + X) + since('Lead', 60 + X)",
]
VECTORS = [
    *("hsv(X / 5, 0.8, 0.9)", "blend(red, teal, X / 8)", "normalize([X, 1, 2])", "many(X)"),
    *("cross([X, 1, 2], vec3(vec2(t, X), 1))", "red if X > 0 else [X, 1, 2]"),
]


@pytest.fixture
def of_copies(shot):
    """The values of a key that has one for each copy, whose value is on line 5."""

    def of_copies(key, value, copies=7, top="bpm: 120", seconds=1.25):
        (layer,) = shot(f"copies: {copies}\n{key}: {value}", top).at(seconds).scene.layers
        (table,) = (layer.per_copy.settings | layer.per_copy.uniforms).values()
        return table

    return of_copies


def test_all_copies_at_once_get_what_each_would_alone(load, write, tmp_path):
    write("plugins/mine.py", PLUGIN)
    tune = midi_bytes([name("Lead"), note(200, 90, 60, 127), note(220, 10, 63, 64)])
    (tmp_path / "tune.mid").write_bytes(tune)
    texts = [f"vec3({text})" for text in NUMBERS] + VECTORS
    assert all(
        any(f"{function}(" in text for text in texts) for function in FUNCTIONS.keys() - {"vec4"}
    )

    def layers(x, copies=""):
        rows = (f'{{effect: ball.glsl, {copies} position: "{t.replace("X", x)}"}}' for t in texts)
        text = f"midi: tune.mid\nshots: [{{duration: 8, layers: [{', '.join(rows)}]}}]"
        return load(text).at(1.25).scene.layers

    together = [layer.per_copy.settings["position"] for layer in layers("(i - 3)", "copies: 7,")]
    for i in range(7):
        for text, table, alone in zip(texts, together, layers(f"({i - 3})"), strict=True):
            assert table[i] == pytest.approx(alone.placement["position"], 1e-9, 1e-12), text


def test_a_copy_follows_its_own_pitch(of_copies, tmp_path):
    (tmp_path / "tune.mid").write_bytes(midi_bytes([name("Lead"), note(200, 50, 62)]))
    table = of_copies("params", "{radius: \"hit('Lead', 6, 60 + i)\"}", 4, "midi: tune.mid")
    assert table[:, 0] == pytest.approx([0, 0, math.exp(-6 * 0.25), 0])


def test_keys_and_variables_can_use_i(of_copies):
    keys = "{keys: [{at: 0, value: 1 + i}, {at: 2.5, value: 4 + 4 * i}], ease: geometric}"
    assert of_copies("scale", keys, 3)[:, 0] == pytest.approx([2, 4, 6])
    colors = "{color: {keys: [{at: 0, value: hsv(i / n)}, {at: 2.5, value: black}]}}"
    assert of_copies("material", colors, 3) == pytest.approx(np.identity(3) / 8, abs=1e-6)
    table = of_copies("scale", "twice", 3, "variables: {share: (1 + i) / n, twice: 2 * share}")
    assert table[:, 0] == pytest.approx([2 / 3, 4 / 3, 2])


def test_values_keep_their_kind_and_bounds(of_copies):
    assert of_copies("params", "{count: i / 2}", 4)[:, 0].tolist() == [0, 1, 1, 2]
    assert of_copies("scale", "i - 1", 3)[:, 0].tolist() == [1e-6, 1e-6, 1]


def test_a_users_own_i_and_n_win(shot):
    (layer,) = shot("copies: 3\nscale: i + n", "variables: {i: 5, n: 2}").at(0).scene.layers
    assert (layer.placement["scale"], layer.per_copy.settings) == (7, {})


def test_layouts(of_copies):
    corners = [[x, y, z] for y in (-0.5, 0.5) for z in (-0.5, 0.5) for x in (-1, 0, 1)]
    assert of_copies("position", "grid(3, 2)", 12).tolist() == corners
    assert np.ptp(of_copies("position", "grid()", 100), axis=0).tolist() == [9, 0, 9]
    square = np.array([[0, 0, 2], [2, 0, 0], [0, 0, -2], [-2, 0, 0]])
    assert of_copies("position", "ring(2)", 4) == pytest.approx(square)
    for layout, share in (("spiral(2)", 1 / 4), ("spiral(2, 5)", 1 / 4), ("shell(2)", 0)):
        radii = np.linalg.norm(of_copies("position", layout, 400), axis=1)
        assert (radii.max(), np.mean(radii < 1)) == pytest.approx((2, share), abs=0.01)
    x, y, z = of_copies("position", "helix(2, 3, 6)", 300).T
    assert (np.hypot(x, z), np.ptp(y)) == (pytest.approx(2), pytest.approx(6, 0.01))
    points = of_copies("position", "scatter([2, 4, 6], 1)", 5000)
    assert np.std(points, axis=0) == pytest.approx(np.array([2, 4, 6]) / 12**0.5, 0.03)
    assert np.corrcoef(points.T) == pytest.approx(np.identity(3), abs=0.05)


def test_a_plugin_animates_each_copy(load, write):
    write("plugins/mine.py", PLUGIN)
    timeline = load("shots: [{effect: squared, duration: 1, copies: 3, params: {size: i + 1}}]")
    assert timeline.at(0).scene.layers[0].per_copy.uniforms["area"][:, 0].tolist() == [1, 4, 9]


def test_a_failure_names_the_copy_and_a_show_goes_on(shot):
    timeline = shot("copies: 9\nscale: 1 + 1 / abs(i - t - 0.5)")
    (failure,) = failures(timeline)
    assert str(failure).endswith('0.5)" fails: where i is 1, it divides by zero.')
    assert failure.position.line == 5
    forgiving = tolerant(timeline, lambda _: None)
    assert forgiving.at(1).scene.layers[0].per_copy == forgiving.at(1.5).scene.layers[0].per_copy


def test_frames_compare_and_travel(shot):
    timeline = shot("copies: 9\nposition: ring(t)\nscale: 1 + i")
    assert timeline.at(1) == pickle.loads(pickle.dumps(timeline.at(1)))
    assert timeline.at(1).scene.layers[0].per_copy != timeline.at(2).scene.layers[0].per_copy


def test_a_group_hands_down_its_material_and_its_i(load):
    timeline = load("""
        shots:
          - duration: 1
            layers:
              - ball.glsl
              - copies: 2
                position: [i, 0, 0]
                material: {roughness: 0.1, metallic: 1}
                layers: [ball.glsl, {effect: ball.glsl, scale: 1 + i, material: {metallic: 0}}]
    """)
    lone, first, second = timeline.at(0).scene.layers
    assert (lone.groups, first.groups) == ((), second.groups)
    assert (first.material["metallic"], second.material) == (1, {"roughness": 0.1, "metallic": 0})
    assert second.per_copy.settings["scale"].tolist() == [[1], [2]]
    assert ("layers", 1, "position") in [setting.path for setting in timeline.shots[0].settings]


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        ("{effect: ball.glsl, copies: 100001}", "from 1 to 100,000"),
        ("{effect: ball.glsl, copies: 2.5}", "a whole number of copies"),
        ("{effect: ball.glsl, copies: 10 * t}", "a scale of 0 hides one"),
        ("{effect: ball.glsl, scale: i}", 'a layer that has "copies:"'),
        ("{effect: ball.glsl, position: ring()}", "ring() differs from copy to copy"),
        ("{effect: ball.glsl, scale: share}", '"share" differs from copy to copy'),
        ("{effect: ball.glsl, copies: 3, scale: 1 / i}", "where i is 0, it divides by zero"),
        ("{effect: ball.glsl, copies: 3, blend: i}", '"blend" cannot use i'),
        ("{effect: ball.glsl, copies: 3, position: 'ring(1, 2, 3)'}", "ring(radius, turn)"),
        ("{copies: 2, layers: [{effect: ball.glsl, copies: 2}]}", "cannot have its own"),
        ("{effect: ball.glsl, layers: [ball.glsl]}", '"effect" belongs inside'),
        ("{layers: [{effect: ball.glsl, combine: subtract}]}", "nothing before it to subtract"),
        ("{layers: []}", "a list of layers"),
        ("{layers: [" * 9 + "ball.glsl" + "]}" * 9, "nested 8 deep"),
    ],
)
def test_mistakes_have_their_line(load, refusal, layer, message):
    said = refusal(load, f"variables: {{share: i / n}}\nshots:\n- duration: 1\n  layers: [{layer}]")
    assert said.startswith("demo.yaml:4:")
    assert message in said
