"""Light, air, the lens, layers and the views, each against what it should do to a simple scene."""

import numpy as np
import pytest

import marchline
from marchline.render import VIEWS

ON_FLOOR = "float sdf(vec3 p) { return min(length(p) - 1.0, p.y + 1.0); }"
WALL = "float sdf(vec3 p) { return p.z; }"
BLACK = {"zenith": [0, 0, 0], "horizon": [0, 0, 0], "ground": [0, 0, 0], "halo": 0}
UNLIT = {"sky": BLACK, "sun": {"intensity": 0}, "ambient": {"intensity": 0}}


def before_and_after(scene, setting, glsl=ON_FLOOR, **shot):
    """The pictures with a value at its first and second key. `setting` places the keys."""

    def keys(first, second):
        return {"keys": [{"at": 0, "value": first}, {"at": 1, "value": second}]}

    with marchline.Renderer(scene(glsl, **setting(keys), **shot), (160, 90)) as renderer:
        return renderer.frame(0).astype(float), renderer.frame(1).astype(float)


def srgb(light):
    shown = light / np.sqrt(light**2 + 1)
    return 255 * (1.055 * shown ** (1 / 2.4) - 0.055)


def test_emission_comes_out_through_the_tone_map_and_dither_keeps_its_mean(scene, draw):
    picture = draw(scene(WALL, look=UNLIT, material={"emission": [0.02, 0.2, 1]}))
    assert picture.mean(axis=(0, 1)) == pytest.approx(srgb(np.array([0.02, 0.2, 1])), abs=0.15)
    assert np.ptp(picture, axis=(0, 1)).max() == 1


@pytest.mark.drivers
def test_a_point_light_falls_off_with_the_square_of_distance(scene):
    def lamp(keys):
        return {"look": UNLIT | {"lights": [{"position": keys([0, 0, 2], [0, 0, 4])}]}}

    paint = {"color": [1, 1, 1], "roughness": 1}
    near, far = before_and_after(scene, lamp, WALL, material=paint)
    assert (near[45, 80, 0], far[45, 80, 0]) == pytest.approx((srgb(1 / 4), srgb(1 / 16)), abs=2)


@pytest.mark.drivers
def test_a_shadow_falls_away_from_the_sun_and_has_a_soft_edge(scene):
    def shadows(keys):
        return {"look": {"sun": {"direction": [1, 1, 0]}, "shadows": {"strength": keys(0, 1)}}}

    without, cast = before_and_after(scene, shadows, camera={"position": [0, 8, 0.01]})
    darkening = (without - cast)[45, :, 0]
    assert darkening[55] > 60
    assert np.abs(darkening[100:]).max() <= 1
    assert ((darkening > 5) & (darkening < 0.9 * darkening.max())).sum() >= 2


def test_a_wide_penumbra_of_a_sharp_edge_has_no_bands(scene):
    glsl = "float sdf(vec3 p) { return min(p.z, max(abs(p.x - 6.0), abs(p.z - 6.0)) - 0.5); }"
    sun = {"direction": [1, 0, 1], "color": [1, 1, 1], "intensity": 1}
    look = UNLIT | {"sun": sun, "shadows": {"softness": 0.15, "reach": 12}}
    timeline = scene(glsl, look=look, material={"color": [1, 1, 1], "roughness": 1})
    with marchline.Renderer(timeline, (320, 180)) as renderer:
        row = renderer.linear(0)[90, 160:, 0] / np.sqrt(0.5)
    # The ray from x passes the box's edge at a field of (x - 1) / 2, where it has come this far:
    x = (np.arange(160) + 0.5) / 90 * 5 * np.tan(np.radians(20))
    angle = (x - 1) / 2 / (0.15 * np.sqrt(2) * (6 - x / 2))
    share = np.clip((angle - 0.1) / 0.9, 0, 1)
    assert row == pytest.approx(share**2 * (3 - 2 * share), abs=0.06)
    assert np.abs(np.diff(row, 2)).max() < 0.02


def test_a_shadow_comes_on_smoothly_as_its_reach_nears_the_caster(scene):
    glsl = "float sdf(vec3 p) { return min(p.z, distance(p, vec3(3.0, 0.0, 4.0)) - 1.0); }"
    look = {"sun": {"direction": [3, 0, 4]}, "shadows": {"reach": "3 + t", "softness": 0.2}}
    with marchline.Renderer(scene(glsl, look=look), (32, 18), reference=True) as renderer:
        middle = [float(renderer.frame(t)[9, 16, 0]) for t in np.linspace(0, 1, 101)]
    assert middle[0] - middle[-1] > 60
    assert np.abs(np.diff(middle)).max() < 6


@pytest.mark.parametrize("way", ["strength", "steps"])
def test_occlusion_darkens_a_crease_more_than_an_open_surface(scene, way):
    def occlusion(keys):
        return {"look": {"occlusion": {"strength": 0, "radius": 0.6, way: keys(0, 1)}}}

    without, darker = before_and_after(scene, occlusion, camera={"position": [0, 1, 5]})
    darkening = (without - darker)[..., 0]
    ball = darkening[25:35, 76:84].mean()
    assert darkening[66:72, 70:90].max() > ball + 5


@pytest.mark.drivers
def test_fog_follows_the_law_of_beer_and_lambert(scene, draw):
    look = UNLIT | {"fog": {"density": 0.2, "color": [0, 0, 0.5]}}
    picture = draw(scene(WALL, look=look, material={"emission": [0.5, 0, 0]}))
    assert picture[45, 80, ::2] == pytest.approx(
        srgb(np.array([0.5, 0.5 * np.e - 0.5]) / np.e), abs=2
    )


def test_glow_fades_with_a_rays_closest_approach_as_in_reference_mode(scene, draw):
    timeline = scene(look=UNLIT | {"glow": {"intensity": 1, "radius": 0.2}})
    fast, oracle = (draw(timeline, reference=reference) for reference in (False, True))
    assert np.all(np.diff(fast[45, 108:122:3, 2]) < -5)
    assert fast[45, 80, 2] <= 1 and fast[45, 150, 2] <= 1
    assert np.abs(fast - oracle).mean() < 1


@pytest.mark.parametrize("samples", [1, 4])
def test_glow_has_no_bands_beside_a_sharp_edge(scene, draw, samples):
    blade = "float sdf(vec3 p) { return (abs(p.x) + 2.0 * abs(p.z) - 0.1) / sqrt(5.0); }"
    look = UNLIT | {"glow": {"intensity": 1, "radius": 0.2, "color": [1, 1, 1]}}
    row = draw(scene(blade, look=look), size=(320, 180), samples=samples)[90, 170:220, 0]
    x = (np.arange(170, 220) + 0.5 - 160) / 90 * 5 * np.tan(np.radians(20))
    assert row == pytest.approx(srgb((1 - (x - 0.1) / np.sqrt(5) / 0.8) ** 4), abs=10)


def test_a_surface_has_no_glow_of_its_own_with_four_samples_or_in_a_mirror(scene, draw):
    glsl = """
    float sdf(vec3 p) { return p.y + 1.0; }
    void surface(vec3 p, inout Material m) {
        m.roughness = 0.0; m.metallic = 1.0; m.emission.r = step(0.5, fract(4.0 * p.x));
    }"""
    glow = {"intensity": 1, "radius": 0.05, "color": [0, 0, 1]}
    picture = draw(scene(glsl, look=UNLIT | {"glow": glow, "reflections": 1}), samples=4)
    assert picture[55:, :, 0].max() > 150 and picture[55:, :, 2].max() <= 1


@pytest.mark.drivers
def test_a_mirror_floor_shows_the_ball(scene):
    glsl = (
        ON_FLOOR
        + """
    void surface(vec3 p, inout Material m) {
        m.roughness = 0.0; m.metallic = 1.0; m.emission.r = float(p.y > -0.9);
    }"""
    )
    dull, mirror = before_and_after(
        scene, lambda k: {"look": UNLIT | {"reflections": k(0, 1)}}, glsl
    )
    assert dull[85, 80, 0] <= 1 and mirror[85, 80, 0] > 150 and mirror[85, 10, 0] <= 1


@pytest.mark.parametrize("samples", [1, 4])
def test_a_mirror_floor_at_a_grazing_angle_does_not_reflect_itself(scene, samples):
    glsl = """float sdf(vec3 p) { return p.y; }
    void surface(vec3 p, inout Material m) {
        m.color = vec3(1.0); m.roughness = 0.0; m.metallic = 1.0; m.emission.r = 0.25;
    }"""
    camera = {"position": [0, 0.05, 5], "fov": 0.25}  # rays leave at half a degree
    timeline = scene(glsl, look=UNLIT | {"reflections": 1}, camera=camera)
    with marchline.Renderer(timeline, (32, 18), samples) as renderer:
        assert renderer.linear(0)[..., 0] == pytest.approx(0.25, abs=0.01)


@pytest.mark.parametrize("samples", [1, 4, 16])
def test_a_shape_in_focus_has_no_halo_on_a_blurred_background(scene, samples):
    glsl = """float sdf(vec3 p) { return max(abs(p.z) - 0.001, p.x + 0.2 * p.y); }
    void surface(vec3 p, inout Material m) { m.emission.r = 1.0; }"""
    timeline = scene(glsl, look=UNLIT, camera={"aperture": 0.15})
    with marchline.Renderer(timeline, (320, 180), samples) as renderer:
        red, is_shape = renderer.linear(0)[..., 0], np.isfinite(renderer.depth(0))
    beside = ~np.roll(is_shape, 2, axis=1) & ~is_shape
    assert red[is_shape].mean() > 0.9 and red[beside].sum() / len(red) < 0.03


@pytest.mark.parametrize("samples", [1, 16])
def test_the_lens_blurs_an_edge_by_its_circle_of_confusion_except_in_focus(scene, samples):
    glsl = WALL + "void surface(vec3 p, inout Material m) { m.emission = vec3(p.x > 0.0) * 0.2; }"
    camera = {"aperture": 0.08, "focus": {"keys": [{"at": 0, "value": 5}, {"at": 1, "value": 2.5}]}}
    with marchline.Renderer(scene(glsl, look=UNLIT, camera=camera), (160, 90), samples) as renderer:
        rows = [renderer.frame(seconds)[45, :, 0] for seconds in (0, 1)]
    sharp, blurred = (((row > 2) & (row < row.max() - 1)).sum() for row in rows)
    # A lens of radius 0.2, focused halfway, spreads a point over 0.4 on the wall: 10 pixels.
    assert sharp <= 1
    assert blurred == pytest.approx(10, abs=3)


@pytest.mark.parametrize(
    ("combine", "join"),
    [
        ("union", np.minimum),
        ("subtract", lambda a, b: np.maximum(a, -b)),
        ("intersect", np.maximum),
    ],
)
def test_an_effect_combines_with_a_placed_copy_of_itself(scene, combine, join):
    glsl = "uniform float r = 1.0; float sdf(vec3 p) { return distance(p, vec3(1, 0, 0)) - r; }"
    placed = {"position": [0, 0, 1], "rotation": [0, 0, 90], "scale": 2, "params": {"r": 0.75}}
    layers = ["effect.glsl", {"effect": "effect.glsl", "combine": combine, **placed}]
    points = np.random.default_rng(1).uniform(-3, 3, (300, 3))
    with marchline.Renderer(scene(glsl, layers=layers), (16, 16)) as renderer:
        found = renderer.distances(0, points)
    first, second = (np.linalg.norm(points - centre, axis=1) for centre in ([1, 0, 0], [0, 2, 1]))
    assert found == pytest.approx(join(first - 1, second - 1.5), abs=1e-4)


@pytest.mark.drivers
def test_materials_blend_across_a_smooth_seam(scene, draw):
    layers = [
        {"effect": "effect.glsl", "position": [x, 0, 0], "blend": 1, "material": {"emission": glow}}
        for x, glow in ((-1, [0.4, 0, 0]), (1, [0, 0, 0.4]))
    ]
    row = draw(scene(layers=layers, look=UNLIT), size=(161, 90))[45]
    assert row[45] == pytest.approx([srgb(0.4), 0, 0], abs=2)
    assert row[80] == pytest.approx([srgb(0.2), 0, srgb(0.2)], abs=2)


def test_a_morph_mixes_the_two_fields(scene):
    small = {"effect": "effect.glsl", "scale": 0.5, "duration": 1}
    timeline = scene(before=[small], transition={"type": "morph", "duration": 1, "ease": "linear"})
    with marchline.Renderer(timeline, (16, 16)) as renderer:
        radii = [2 - renderer.distances(seconds, [2, 0, 0])[0] for seconds in (1, 1.5, 2)]
    assert radii == pytest.approx([0.5, 0.75, 1], abs=0.02)


@pytest.mark.drivers
def test_the_views_show_what_they_name(scene):
    with marchline.Renderer(scene(), (160, 90)) as renderer:
        views = {}
        for renderer.view in VIEWS:
            views[renderer.view] = renderer.frame(0).astype(float)
    assert views["depth"][45, 80, 0] == pytest.approx(255 * 5 / 9, abs=2)
    assert views["normals"][45, 80] == pytest.approx([128, 128, 255], abs=5)
    assert views["steps"][45, 105].sum() > views["steps"][45, 80].sum() + 30  # the silhouette
    assert views["id"][45, 80].sum() > 200 and views["id"][0, 0].sum() == 0
    assert views["position"][0, -1] == pytest.approx([255, 255, 0], abs=3)
    (red, _, blue), (outer_red, _, outer_blue) = views["slice"][40, 91], views["slice"][5, 150]
    assert blue > red and outer_red > outer_blue


@pytest.mark.parametrize(
    ("glsl", "message"),
    [
        ("\n\nfloat sdf(vec3 p) { return lenght(p); }", r"effect.glsl:3: .*lenght"),
        ('#include "shapes"\nfloat sdf(vec3 p) {\n  return p; }', r"effect.glsl:3: .*return"),
        ("float sdf(vec3 p) { return p.x - time; }", r"effect.glsl:1: `time' undeclared"),
        ("float sdf(vec2 p) { return p.x; }", r"effect.glsl:1: .*sdf\(vec3\)"),
        ("float f(); float sdf(vec3 p) { return f(); }", r"effect.glsl:1: .*`f'"),
        ("float distance_to(vec3 p) { return p.x; }", r"effect.glsl:1: .*float sdf\(vec3 p\)"),
        ("uniform float r = 1.;\nfloat sdf(vec3 p) { return r = p.x; }", "glsl:2: .*read-only"),
    ],
    ids=range(7),
)
def test_a_glsl_mistake_is_reported_at_the_authors_line(scene, glsl, message):
    with (
        pytest.raises(marchline.MarchlineError, match=message) as caught,
        marchline.Renderer(scene(glsl), (16, 16)) as renderer,
    ):
        renderer.prepare()
    assert "fx0" not in str(caught.value) and "shaders" not in str(caught.value)


def test_an_effect_may_use_the_engines_names(scene, draw):
    glsl = """uniform float far = 1.0; struct Hit { float far; };
    float trace(vec3 eye) { return length(eye) - Hit(far).far; }
    float sdf(vec3 p) { return trace(p); }"""
    assert np.abs(draw(scene(glsl)) - draw(scene())).max() <= 1
