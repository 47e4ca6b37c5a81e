"""Bounces, glass, volumes and skies, against closed forms."""

import json

import av
import numpy as np
import pytest

import marchline
from marchline.render import LiveRenderer
from marchline.render.gpu import headless_context

SIZE = (48, 32)
BOTH_MODES = pytest.mark.parametrize("reference", [False, True], ids=["fast", "reference"])
MATTE = {"ior": 1, "roughness": 1}
WALL = "float sdf(vec3 p) { return p.z; }"
# A ball, and a second one in a hollow sphere. Either can be moved out of the way.
BALLS = """uniform vec4 ball = vec4(0, 0, 0, 1); uniform float room = 1e4;
uniform vec3 lamp = vec3(0), walls = vec3(0);
float sdf(vec3 p) { return min(distance(p, ball.xyz) - ball.w, room - length(p)); }
void surface(vec3 p, inout Material m) { m.emission = length(p) > 0.9 * room ? walls : lamp; }"""
# A slab across the view, or a ball; and behind it a wall that gives off 1, or a stripe.
LENS = """uniform float slab = 0.5, wall = -3.0, stripe = 99.0;
float lens(vec3 p) { return slab > 0.0 ? abs(p.z) - slab : length(p) - 1.0; }
float sdf(vec3 p) { return min(lens(p), p.z - wall); }
void surface(vec3 p, inout Material m) {
    bool isLens = lens(p) < p.z - wall;
    m.transmission = isLens ? 1.0 : 0.0;
    m.emission = vec3(!isLens && abs(p.x) < stripe);
    if (!isLens) m.metallic = 0.0;
}"""
SMOKE = """uniform float density = 1.0, glow = 0.0, albedo = 0.0, thickness = 1.0;
float sdf(vec3 p) { return p.z + 2.0; }
void volume(vec3 p, inout Volume v) {
    float inside = float(abs(p.z) < 0.5 * thickness);
    v = Volume(density * inside, vec3(albedo), vec3(glow * inside), 0.0);
}"""


def sky(level, **look):
    colors = dict.fromkeys(("zenith", "horizon", "ground"), [level] * 3)
    unlit = {"sun": {"intensity": 0}, "ambient": {"intensity": 0}, "occlusion": {"strength": 0}}
    return {"sky": {**colors, "halo": 0}, **unlit, **look}


@pytest.fixture
def light(write):
    """The linear light of each of some shots, which share a renderer and so their programs."""

    def light(glsl, shots, reference=False, samples=16, size=SIZE):
        write("effect.glsl", glsl)
        camera = {"position": [0, 0, 5], "target": [0, 0, 0], "fov": 20}
        defaults = {"effect": "effect.glsl", "duration": 1, "camera": camera}
        timeline = marchline.load(
            write("demo.yaml", json.dumps({"shots": [defaults | shot for shot in shots]}))
        )
        with marchline.Renderer(timeline, size, samples, reference) as renderer:
            return [renderer.linear(index + 0.5) for index in range(len(shots))]

    return light


def middle(picture, reach=4):
    row, column = (side // 2 for side in picture.shape[:2])
    return picture[row - reach : row + reach, column - reach : column + reach].mean(axis=(0, 1))


@BOTH_MODES
def test_a_furnace_and_a_glowing_room_sum_their_bounces_and_a_small_lamp_is_found(light, reference):
    paint = {"material": MATTE | {"color": [1, 0.5, 0.2]}}
    room = {"params": {"room": 8, "ball": [0, 99, 0, 1], "walls": [1, 1, 1]}, **paint}
    lamp = {"params": {"room": 8, "ball": [0, 0, -4, 0.3], "lamp": [100] * 3}, **paint}
    aside = {"position": [0, 2, -5], "target": [0, 0, -8], "fov": 5}
    furnace, one, three, lit, wide = light(
        BALLS,
        [
            {"look": sky(1, bounces=2), **paint},
            {"look": sky(5, bounces=1), **room},
            {"look": sky(5, bounces=3), **room},
            {"look": sky(0, bounces=1), "camera": aside, **lamp},
            {"look": sky(0, bounces=1), "camera": aside | {"fov": 30}, **lamp},
        ],
        reference,
    )
    albedo = np.array([1, 0.5, 0.2])
    assert middle(furnace) == pytest.approx(albedo, rel=0.01)
    assert middle(one) == pytest.approx(1 + albedo, rel=0.03)  # and none of the sky gets in
    assert middle(three) == pytest.approx(1 + albedo + albedo**2 + albedo**3, rel=0.03)
    # A sphere's light is its radiance times the square of the sine of its angle.
    assert middle(lit, 16) == pytest.approx(
        100 * (0.3 / 4) ** 2 * albedo, rel=0.25 if reference else 0.1
    )
    # Pixels six times as wide must not make the lamp much fatter.
    assert reference or middle(wide, 16) == pytest.approx(middle(lit, 16), rel=0.1)
    assert reference or lit[..., 0].std() < 0.1 * lit[..., 0].mean()


def test_mirrors_show_mirrors_and_rough_metal_blurs_as_in_reference_mode(light):
    glsl = """uniform float rough = 0.0, glow = 0.0;
    float sdf(vec3 p) { return min(p.z, 6.0 - p.z); }
    void surface(vec3 p, inout Material m) {
        m.color = vec3(0.5); m.metallic = 1.0; m.roughness = rough;
        m.emission = vec3(glow + float(glow == 0.0 && p.z > 3.0 && p.x > 0.0));
    }"""
    shots = [
        {"look": sky(0, bounces=3), "params": {"glow": 1}},
        {"look": sky(0, bounces=1)},
        {"look": sky(0, bounces=1), "params": {"rough": 0.25}},
    ]
    between, sharp, rough = light(glsl, shots)
    (truth,) = light(glsl, shots[2:], reference=True, samples=64)
    assert middle(between) == pytest.approx(1 + 0.5 + 0.25 + 0.125, rel=0.01)
    assert sharp[16, (22, 25), 0] == pytest.approx([0, 0.5], abs=0.01)
    assert 0.1 < rough[16, 22, 0] < rough[16, 25, 0] < 0.4
    assert rough.mean(axis=0) == pytest.approx(truth.mean(axis=0), abs=0.05)


@BOTH_MODES
def test_glass_obeys_fresnel_beer_and_the_lens_formula(light, reference):
    def shot(level=0, color=(1, 1, 1), ior=1.5, roughness=0, **params):
        material = {"color": color, "ior": ior, "roughness": roughness}
        return {"look": sky(level, far=400), "material": material, "params": params}

    # A ball of index 1.5 brings parallel rays to a focus 1.5 radii from its middle.
    afar = {"camera": {"position": [0, 0, 100], "fov": 0.3}}
    shots = [shot(), shot(ior=2), shot(color=(0.8, 0.5, 0.1), ior=1, slab=1)]
    shots += [shot(slab=0, stripe=0.03, wall=wall) | afar for wall in (-1.51, -2.5)]
    shots += [shot(stripe=0.1, roughness=roughness) for roughness in (0, 0.5)]
    clear, dense, tinted, focused, past, plain, frosted = light(LENS, shots, reference, 16)
    for picture, reflected in ((clear, 0.04), (dense, 1 / 9)):
        assert middle(picture, 16) == pytest.approx((1 - reflected) / (1 + reflected), rel=0.015)
    assert middle(tinted) == pytest.approx(np.array([0.8, 0.5, 0.1]) ** 2, rel=0.06)
    assert focused[..., 0].mean() > 0.8 and past[..., 0].mean() < 0.2
    assert middle(plain, 1)[0] > 0.8 and middle(frosted, 2)[0] < 0.35
    assert frosted.mean() == pytest.approx(plain.mean(), rel=0.3)


def test_a_layer_shows_inside_glass_whose_shadow_is_tinted(light, write):
    write("wall.glsl", WALL)
    write("ball.glsl", "float sdf(vec3 p) { return length(p) - 1.0; }")
    glass = {"transmission": 1, "ior": 1, "color": [1, 0.5, 0.25], "roughness": 0}
    layers = [
        {"effect": "wall.glsl", "position": [0, 0, -2], "material": MATTE | {"color": "white"}},
        {"effect": "ball.glsl", "scale": 0.5, "material": glass},
        {"effect": "ball.glsl", "scale": 0.1, "position": [0.2, 0, 0.1], "material": {}},
    ]
    layers[2]["material"] = MATTE | {"color": "black", "emission": [0, 5, 0]}
    look = sky(0, sun={"direction": [0, 1, 1], "color": "white", "intensity": 2**0.5})
    shadow = {"position": [0, -2, 1], "target": [0, -2, -2], "fov": 3}
    cameras = shadow, {"position": [0.2, 0, 5], "target": [0.2, 0, 0], "fov": 1}
    shots = [{"layers": layers, "look": look, "camera": camera} for camera in cameras]
    write("demo.yaml", json.dumps({"shots": [{"duration": 1, **shot} for shot in shots]}))
    with marchline.Renderer(
        marchline.load(write("effect.glsl", WALL).with_name("demo.yaml")), SIZE
    ) as r:
        assert middle(r.linear(0.5)) == pytest.approx([1, 0.5, 0.25], rel=0.05)
        assert middle(r.linear(1.5))[1] == pytest.approx(5 * 0.5**0.26, rel=0.05)


@BOTH_MODES
def test_a_volume_absorbs_emits_scatters_and_casts_a_shadow(light, reference):
    def shot(wall, sun=0.0, **params):
        look = sky(0, sun={"direction": [0, 0, 1], "color": "white", "intensity": f"{sun} + 0 * t"})
        return {"look": look, "material": MATTE | wall, "params": params}

    glowing, black = {"color": "black", "emission": [1, 1, 1]}, {"color": "black"}
    shots = [shot(glowing, density=density) for density in (1, -3)]
    shots += [shot(black, density=2, glow=3), shot(black, 4, albedo=1), shot({"color": "white"}, 1)]
    shots += [shot(black, density=0, glow=100, thickness=0.01)]  # a fifteenth of a step
    absorbed, negative, emitted, scattered, shaded, wisp = light(SMOKE, shots, reference)
    assert wisp.mean() == pytest.approx(1, rel=0.05)
    assert middle(absorbed) == pytest.approx(np.exp(-1), rel=0.02)
    assert middle(negative) == pytest.approx(1, rel=0.001)
    assert middle(emitted) == pytest.approx(3 * (1 - np.exp(-2)) / 2, rel=0.02)
    # Light goes in and out by the same way. The phase function is 1 / (4 pi), of a sun of 4 pi.
    assert middle(scattered) == pytest.approx((1 - np.exp(-2)) / 2, rel=0.04)
    assert middle(shaded) == pytest.approx(np.exp(-2), rel=0.06)


@BOTH_MODES
def test_a_volume_dims_the_stars_behind_it(light, reference):
    look = sky(0)
    look["sky"]["stars"] = 4
    shots = [{"look": look, "params": {"density": density}} for density in (0, 2)]
    smoke = SMOKE.replace("p.z + 2.0", "length(p - 9.0)")
    clear, dimmed = light(smoke, shots, reference)
    assert clear.sum() > 0
    assert dimmed.sum() / clear.sum() == pytest.approx(np.exp(-2), rel=0.15)


def test_a_shadow_in_a_beam_is_not_speckled_in_a_mirror(light):
    # The wall is a mirror. Behind the camera, a ball shades part of the fog that it shows.
    glsl = "float sdf(vec3 p) { return min(p.z, distance(p, vec3(0, 3, 7)) - 1.0); }"
    lamp = {"position": [0, 6, 7], "target": [0, 0, 7], "angle": 40, "intensity": 60}
    look = sky(0, reflections=1, lights=[lamp], fog={"density": 0.05, "scatter": 1})
    shot = {"look": look, "material": {"color": "white", "metallic": 1, "roughness": 0}}
    (picture,) = light(glsl, [shot], samples=1)
    patch = picture[12:20, 20:28, 1]
    assert patch.mean() > 0.01
    assert patch.std() < 0.25 * patch.mean()


def test_fog_shows_a_spots_beam_and_a_shadow_in_it(light):
    spot = {
        "position": [0, 2, 0],
        "target": [0, 0, 0],
        "angle": 14,
        "intensity": 100,
        "radius": 0.01,
    }
    look = sky(0, fog={"density": 0.01, "scatter": 1}, lights=[spot])
    balls = [0, 99, 0, 1], [0, 1.3, 0, 0.25]
    beam, shadowed = light(
        BALLS, [{"look": look, "params": {"ball": b}} for b in balls], size=(96, 64)
    )
    # Across the beam, at full strength to 10.5 degrees and fading to 14.
    angle = np.radians(np.linspace(0, 14, 200))
    share = np.clip(
        (np.cos(angle) - np.cos(angle[-1])) / (np.cos(0.75 * angle[-1]) - np.cos(angle[-1])), 0, 1
    )
    across = 2 * np.trapezoid(share**2 * (3 - 2 * share), angle) / 2
    assert middle(beam, 2) == pytest.approx(0.01 * np.exp(-0.05) * 100 / 4 * across, rel=0.05)
    assert beam[32, :20].max() == 0 and middle(shadowed).max() < 0.02 * middle(beam).max()


@pytest.mark.parametrize("bounces", [0, 1])
def test_a_small_sun_in_a_sky_image_lights_evenly_and_turns_with_it(light, write, bounces):
    image = np.full((64, 128, 3), 0.25, np.float32)
    image[31:33, 31:33] = 1000  # towards -x
    codec, frame = (
        av.CodecContext.create("exr", "w"),
        av.VideoFrame.from_ndarray(image, "gbrpf32le"),
    )
    codec.width, codec.height, codec.pix_fmt = 128, 64, "gbrpf32le"
    write("sky.exr", bytes(codec.encode(frame)[0]))

    def shot(rotation, **keys):
        look = {
            "bounces": bounces,
            "sky": {"image": "sky.exr", "rotation": rotation, "intensity": 2},
        }
        return {"look": look, "material": MATTE | {"color": "white"}, **keys}

    away = {"camera": {"position": [0, 0, 5], "target": [0, 0, 9], "fov": 20}}
    facing, behind, seen = light(WALL, [shot(90), shot(-90), shot(90, **away)], samples=4)
    sun = 1000 * 4 * (np.pi / 64) ** 2 / np.pi
    assert facing == pytest.approx(np.full_like(facing, 2 * (0.25 + sun)), rel=0.02)
    assert middle(behind) == pytest.approx(0.5, rel=0.02)
    assert middle(seen, 1).min() > 900 and seen[0, 0] == pytest.approx(0.5, rel=0.01)


def test_an_effect_can_bend_its_normal_and_read_the_view(light):
    glsl = f"""{WALL} void surface(vec3 p, inout Material m) {{
        m.normal = vec3(3.0, 0.0, 4.0); m.emission = vec3(0.0, 0.0, m.view.z); }}"""
    look = sky(0, sun={"direction": [0, 3, 4], "color": [1, 0, 0], "intensity": 1})
    shot = {"look": look, "material": MATTE | {"color": "white"}, "rotation": [0, 0, 90]}
    assert middle(light(glsl, [shot], samples=1)[0]) == pytest.approx([1, 0, 1], abs=0.01)


def test_bounces_switch_off_ambient_light_and_occlusion_unless_they_are_set(write):
    def look(text):
        shot = f"shots: [{{effect: blobs, duration: 1, look: {{{text}}}}}]"
        found = marchline.load(write("demo.yaml", shot)).at(0).scene.look
        return found["ambient_intensity"], found["occlusion_strength"]

    assert look("") == (0.6, 1)  # the effect's own
    assert look("bounces: 2") == (0, 0)
    assert look("bounces: 2, ambient: {color: red}, occlusion: {radius: 1}") == (0.6, 1)


@pytest.mark.parametrize(
    "keys", ["look: {fog: {density: -1}}", "look: {bounces: 99}", "material: {ior: 0.5}"]
)
def test_a_setting_with_no_meaning_is_refused_at_its_line(write, keys):
    with pytest.raises(marchline.MarchlineError, match=r"demo\.yaml:4:\d+: .* must be at least"):
        marchline.load(write("demo.yaml", f"shots:\n- effect: blobs\n  duration: 1\n  {keys}"))


def test_a_window_averages_its_frames_but_keeps_no_ghost_after_a_cut_or_a_flash(write):
    hall = "{effect: neon_hall, duration: 1, camera: {position: [0, 0, 0], target: [0, 0, -4]}"
    flash = "params: {brightness: '7 * step(t, 0.6)'}"
    text = f"shots: [{hall}}}, {hall}, params: {{brightness: 0}}}}, {hall}, {flash}}}]"
    timeline, size, gl = marchline.load(write("demo.yaml", text)), (96, 54), headless_context()
    target, live = gl.simple_framebuffer(size), LiveRenderer(gl, size)

    def show(times):
        with gl:
            for seconds in times:
                live.draw(timeline.at(seconds), target)
                yield np.frombuffer(target.read(), np.uint8).astype(float)

    first, second, *_, before, last, cut = show(np.arange(10, 25) / 24)
    *_, lit, dark = show(2 + np.arange(16) / 24)
    gl.release()
    assert np.abs(last - before).mean() < 0.3 * np.abs(second - first).mean()
    assert min(last.mean(), lit.mean()) > 40 and max(cut.max(), dark.max()) <= 1


def test_a_shadow_does_not_jump_as_a_solid_starts_to_clear(scene):
    glsl = """uniform float clear = 0.0;
    float sdf(vec3 p) { return min(p.z + 2.0, length(p - vec3(1, 0, 0)) - 0.5); }
    void surface(vec3 p, inout Material m) { if (p.z > -1.0) m.transmission = clear; }"""
    look = {"sun": {"direction": [1, 0, 1]}, "shadows": {"softness": 0.3}}
    with marchline.Renderer(scene(glsl, params={"clear": "t"}, look=look), (64, 36)) as renderer:
        solid, clearing = (renderer.frame(t)[:, :32].astype(int) for t in (0, 0.005))
    assert np.ptp(solid[..., 0]) > 60 and np.abs(clearing - solid).max() < 12
