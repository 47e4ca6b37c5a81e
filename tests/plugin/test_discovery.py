import sys

import pytest

from marchline import MarchlineError
from marchline.plugin import BUNDLED, discover

BALL = "float sdf(vec3 p) { return length(p) - 1.0; }"


def providing(name):
    return (
        "from marchline import Effect\n"
        f"def marchline_effects():\n    return [Effect({name!r}, {BALL!r})]\n"
    )


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lays out a one-module package as pip would, on the import path."""
    site, names = tmp_path / "site", []

    def install(name, code):
        info = site / f"{name}-1.2.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1.2\n")
        (info / "entry_points.txt").write_text(f"[marchline]\n{name} = {name}\n")
        (site / f"{name}.py").write_text(code)
        monkeypatch.syspath_prepend(site)
        names.append(name)

    yield install
    for name in names:
        sys.modules.pop(name, None)


def test_the_bundled_plugins_load_without_the_example():
    registry = discover()
    assert not registry.broken
    assert registry.effects["kaleidoscope"].item.animate
    assert not any(entry.origin.count("pendulums.") for entry in registry.effects.values())


def test_a_relative_source_is_found_beside_its_module(write, tmp_path):
    shader = write("ball.glsl", BALL)
    write("ball.py", providing("ball").replace(BALL, "ball.glsl"))
    assert discover([tmp_path]).effects["ball"].item.read().path == shader


def test_a_lone_shader_is_whatever_its_function_makes_it(write, tmp_path):
    write("ball.GLSL", f"\ufeff{BALL}")
    write("negative.glsl", "vec3 post(vec2 uv) { return 1.0 - picture(uv); }")
    write("jump.glsl", "vec3\ntransition (vec2 uv) { return incoming(uv); }")
    write("helpers.glsl", "// float sdf(vec3 p)\nfloat twice(float x) { return 2.0 * x; }")
    write("_draft.glsl", BALL)
    found, bundled = discover([tmp_path]), discover()
    assert found.effects.keys() - bundled.effects.keys() == {"ball"}
    assert found.filters.keys() - bundled.filters.keys() == {"negative"}
    assert found.transitions.keys() - bundled.transitions.keys() == {"jump"}
    assert found.effects["ball"].origin == str(tmp_path / "ball.GLSL")


def test_a_module_provides_every_kind_with_or_without_the_decorator(write, tmp_path):
    write("kit.glsl", BALL)
    write(
        "kit.py",
        "import marchline as m\n"
        "@m.hookimpl\n"
        "def marchline_effects(): return [m.Effect('a', __file__[:-2] + 'glsl')]\n"
        "def marchline_filters(): yield m.Filter('b', 'vec3 post(vec2 uv) { return uv.xyy; }')\n"
        "def marchline_transitions(): return m.Transition('c', 'float morph(vec3 p) {}')\n"
        "def marchline_functions(): return [m.Function('d', abs)]\n",
    )
    registry = discover([tmp_path])
    assert registry.effects["a"].item.read().functions == {"sdf"}
    assert registry.filters["b"].item.read().functions == {"post"}
    assert registry.transitions["c"].item.read().functions == {"morph"}
    assert registry.functions["d"].item.call(-2) == 2
    assert "kit" not in registry.effects


def test_an_installed_package_is_found_and_named(install):
    install("orbs", providing("orb"))
    assert discover().effects["orb"].origin == "orbs 1.2"


def test_a_broken_package_is_named_and_spares_the_next(install):
    install("a_cracked", "import no_such_module")
    install("b_whole", providing("orb"))
    registry = discover()
    assert "orb" in registry.effects
    (error,) = registry.broken
    assert "a_cracked 1.2" in error.message and "no_such_module" in error.message


def test_a_name_claimed_twice_shows_both_sources(install, write, tmp_path):
    install("orbs", providing("orb"))
    paths = write("orb.glsl", BALL), write("menger.glsl", BALL)
    with pytest.raises(MarchlineError) as raised:
        discover([tmp_path])
    assert f'"orb": orbs 1.2 and {paths[0]}' in str(raised.value)
    assert f'"menger": bundled (menger.glsl) and {paths[1]}' in str(raised.value)


def test_a_folder_given_twice_or_already_bundled_is_no_clash(write, tmp_path):
    write("ball.glsl", BALL)
    again = tmp_path / ".." / tmp_path.name
    assert "ball" in discover([tmp_path, again, BUNDLED / "effects"]).effects


@pytest.mark.parametrize(
    ("code", "line", "cause"),
    [
        ("x = 1\ndef broken(:\n", 2, "SyntaxError"),
        ("x = 1\nimport no_such_module\n", 2, "no_such_module"),
        ("import sys\nsys.exit(3)\n", 2, "SystemExit"),
        ("def marchline_effects():\n    return 1 / 0\n", 2, "ZeroDivisionError"),
        ("def marchline_effects():\n    yield 1 / 0\n", 2, "ZeroDivisionError"),
        ("def marchline_efects():\n    return []\n", None, 'Did you mean "marchline_effects"?'),
        ("def marchline_effects():\n    return ['ball']\n", None, "must return Effect"),
        ("def marchline_effects(clock):\n    return []\n", None, "clock"),
        (providing("half") + "def marchline_filters(): return [1]\n", None, "must return Filter"),
    ],
)
def test_a_broken_module_is_named_and_left_out_whole(write, tmp_path, code, line, cause):
    path = write("a_cracked.py", code)
    write("b_whole.py", providing("orb"))
    registry = discover([tmp_path])
    (error,) = registry.broken
    assert str(path) in error.message and cause in error.message
    assert (error.position and error.position.line) == line
    assert registry.effects.keys() - discover().effects.keys() == {"orb"}


def test_an_edited_module_is_read_afresh(write, tmp_path):
    for name in ("before", "after"):
        write("orbs.py", providing(name))
        assert discover([tmp_path]).effects.keys() & {"before", "after"} == {name}


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(MarchlineError, match=r"no plugin folder .*nowhere"):
        discover([tmp_path / "nowhere"])
