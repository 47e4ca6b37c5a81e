"""Shadertoy's exports, and all that a pass can read."""

import json
import struct

import numpy as np
import pytest
from PIL import Image

import marchline
from marchline.timeline.passes.noise import noise

IDS = {"a": ("4dXGR8", 257), "b": ("XsXGR8", 258), "cube": ("4dX3Rr", 41)}
NOISE = "f735bee5b64ef98879dc618b016ecf7939a5756040c2cde21ccb15e69a6e1cfb.png"
SHOW = "o = texture(iChannel0, at / iResolution.xy);"


def code(body):
    return f"void mainImage(out vec4 o, vec2 at) {{\n{body}\n}}"


def reads(kind, name, channel=0, **sampler):
    sampler = {"filter": "nearest", "wrap": "clamp", "vflip": "true", "srgb": "false"} | sampler
    key = IDS.get(name, ["XdX3zn"])[0]
    path = "/media/previz/cubemap00.png" if name == "cube" else f"/media/a/{name}"
    return {"id": key, "filepath": path, "type": kind, "channel": channel, "sampler": sampler}


def tab(kind, text, *inputs, output=None):
    outputs = [{"id": IDS[output][0], "channel": 0}] if output else []
    return {"type": kind, "name": "", "code": text, "inputs": list(inputs), "outputs": outputs}


def from_api(shader):
    text = json.dumps({"Shader": shader}).replace("filepath", "src")
    for key, number in IDS.values():
        text = text.replace(f'"{key}"', str(number))
    document = json.loads(text)
    for each in (each for entry in document["Shader"]["renderpass"] for each in entry["inputs"]):
        each["ctype"] = each.pop("type")
    return document


@pytest.fixture
def export(write):
    def export(*tabs, shape=dict, **keys):
        info = {"id": "abc123", "name": "Waves", "username": "someone"}
        write("toy.json", json.dumps(shape({"ver": "0.1", "info": info, "renderpass": tabs})))
        shot = {"effect": "toy.json", "duration": 2} | keys
        return marchline.load(write("demo.yaml", json.dumps({"shots": [shot]})))

    return export


@pytest.fixture
def save(tmp_path):
    return lambda name, rows: Image.fromarray(np.array(rows, np.uint8)).save(tmp_path / name)


@pytest.mark.parametrize("shape", [dict, from_api], ids=["site", "API"])
def test_an_export_plays_with_its_passes_in_any_order(export, draw, tmp_path, shape):
    timeline = export(
        tab("image", code(f"{SHOW} o /= 255.;"), reads("buffer", "b"), reads("video", "x.webm", 1)),
        tab("buffer", code(f"{SHOW} o.g = TWICE(o.r);"), reads("buffer", "a"), output="b"),
        tab("common", "#define TWICE(x) (2. * x)"),
        tab("buffer", code(f"{SHOW} o.r++;"), reads("buffer", "a"), output="a"),
        shape=shape,
    )
    assert draw(timeline, 0.5, (4, 4))[0, 0].tolist() == [31, 62, 0]
    credit = '"Waves" by someone, https://www.shadertoy.com/view/abc123'
    assert marchline.load(tmp_path / "toy.json").shots[0].passes.credits == (credit,)


def test_each_input_has_its_own_sampler(export, draw):
    body = """vec2 edge = vec2(0, .5);
        o = vec4(texture(iChannel0, edge).r, texture(iChannel1, edge).r,
                 textureLod(iChannel2, edge, 9.).r, texture(iChannel3, edge).r);"""
    inputs = [
        reads("buffer", "a", 0),
        reads("buffer", "a", 1, filter="linear", wrap="repeat"),
        reads("buffer", "a", 2, filter="mipmap"),
        reads("buffer", "b", 3),  # which is gone
    ]
    stripe = tab("buffer", code("o = vec4(at.x < 1.) * .8;"), output="a")
    timeline = export(tab("image", code(body), *inputs), stripe)
    assert draw(timeline, size=(4, 4))[0, 0].tolist() == [204, 102, 51]


def test_cube_a_gives_back_the_ray_that_drew_each_texel(export, draw):
    cube = """void mainCubemap(out vec4 o, vec2 at, vec3 eye, vec3 ray) {
        o = vec4(ray, at == gl_FragCoord.xy && at.y < iResolution.y); }"""
    body = """vec3 ray = normalize(sin(at.x * vec3(1, 2.3, 3.7) + at.y * vec3(5, 3, 7)));
        vec4 seen = texture(iChannel0, ray);
        o = vec4(distance(seen.xyz, ray), seen.w, iChannelResolution[0].x / 255., 1);"""
    timeline = export(
        tab("image", code(body), reads("cubemap", "cube", filter="linear")),
        tab("cubemap", cube, output="cube"),
        buffers={"cube_a": {"size": 64}},
    )
    assert np.abs(draw(timeline, size=(8, 8)) - [0, 255, 64]).max() <= 2


def test_stock_files_are_taken_from_beside_it(export, draw, save, write):
    save("rock.png", [[[255, 0, 0]], [[0, 0, 0]]])
    for face, name in enumerate(["sky", *(f"sky_{n}" for n in range(1, 6))]):
        save(f"{name}.png", [[[10 * face] * 3] * 2, [[10 * face + 100] * 3] * 2])
    write("fog.bin", struct.pack("<4s3IBBH", b"BIN", 1, 1, 2, 1, 0, 0) + bytes([7, 77]))
    body = """o = vec4(texture(iChannel0, vec2(0)).r, texture(iChannel1, vec3(0, .5, -1)).r,
        texture(iChannel2, vec3(0, 0, .9)).r, 1);"""
    inputs = [
        reads("texture", "rock.png", 0, vflip="false"),
        reads("cubemap", "sky.png", 1, vflip="false"),
        reads("volume", "fog.bin", 2),
    ]
    assert draw(export(tab("image", code(body), *inputs)), size=(2, 2))[0, 0].tolist() == [
        255,
        50,
        77,
    ]


def test_our_noise_stands_in_with_the_offset_that_3d_noise_relies_on(export, draw):
    body = """vec2 uv = at / 256., next = uv + vec2(37, 239) / 256.;
        o = vec4(texture(iChannel0, uv).r, texture(iChannel0, next).g, 0, 1);"""
    picture = draw(export(tab("image", code(body), reads("texture", NOISE, wrap="repeat"))))
    assert np.array_equal(picture[..., 0], picture[..., 1]) and picture[..., 0].std() > 70


def test_blue_noise_is_even_and_has_little_at_low_frequencies():
    tile = noise("blue")[:256, :256, 0].astype(float)
    power = np.abs(np.fft.fft2(tile - tile.mean())) ** 2
    assert set(np.bincount(tile.astype(int).ravel())) == {256}
    assert power[:16, :16].mean() < 0.02 * power.mean()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (
            reads("texture", "10eb.jpg"),
            r'Image is .* Put 10eb.jpg beside .*"channels: \[mine.png\]"',
        ),
        (reads("cubemap", "sky.png"), "Put sky.png and its other faces, up to sky_5.png"),
        (reads("webcam", "webcam.png"), "iChannel0 of toy.json, Image is a webcam"),
    ],
    ids=["texture", "cube map", "webcam"],
)
def test_what_is_missing_is_named_and_the_timeline_can_supply_it(export, given, message):
    with pytest.raises(marchline.MarchlineError, match=f"demo.yaml:1:.*{message}"):
        export(tab("image", code(SHOW), given))
    assert export(tab("image", code(SHOW), given), channels=[{"noise": "gray"}])


def test_a_mistake_names_its_pass_and_line_and_sound_gets_advice(export, draw, caplog):
    image = tab("image", code(SHOW), reads("buffer", "b"))
    timeline = export(image, tab("buffer", code("o = typo;"), output="b"), tab("sound", ""))
    assert "The Sound pass of toy.json is not played" in caplog.text
    with pytest.raises(marchline.MarchlineError, match=r"toy\.json, Buffer B:2: `typo' undeclared"):
        draw(timeline)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "7",
        '{"renderpass": 3}',
        '{"renderpass": [{}]}',
        '{"Error": "No"}',
        "[" * 10**5,
        '{"renderpass": [{"type": "image", "inputs": [{"channel": 1e999}]}]}',
    ],
    ids=range(8),
)
def test_other_json_is_refused_by_name(write, text):
    write("toy.json", text)
    with pytest.raises(marchline.MarchlineError, match=r"toy\.json"):
        marchline.load(write("demo.yaml", "shots: [{effect: toy.json, duration: 1}]"))


def test_the_timeline_drives_the_mouse_and_the_keyboard(export):
    timeline = export(
        tab("image", code(SHOW), reads("keyboard", "keys.jpg")),
        mouse={"position": ["t / 2", 0.25], "down": "0.5 <= t < 1"},
        keyboard={"Space": "t % 1 >= 0.5"},
    )
    seen = [timeline.at(step / 60).scene.image for step in (100, 0, 30, 31, 60, 90)]
    last = 59 / 120
    assert np.allclose(
        [each.mouse for each in seen[1:5]],
        [(0, 0, 0, 0), [0.25] * 4, (31 / 120, 0.25, 0.25, -0.25), (last, 0.25, -0.25, -0.25)],
    )
    keys = [(each.channels[0].pixels[:, 32, 0] // 255).tolist() for each in seen]
    assert keys == [[1, 0, 0], [0, 0, 0], [1, 1, 1], [1, 0, 1], [0, 0, 1], [1, 1, 0]]


def test_commons_parameters_reach_every_pass_unless_it_has_its_own(write, draw):
    write("common.glsl", "uniform float gain = 0.0;")
    write("fill.glsl", code("o = vec4(gain);"))
    write(
        "show.glsl", code("o = vec4(gain, texture(iChannel0, at).r, texture(iChannel1, at).r, 1);")
    )
    text = """shots:
      - {effect: show.glsl, duration: 2, common: common.glsl, params: {gain: t / 5},
         channels: [a, b], buffers: {a: fill.glsl, b: {effect: fill.glsl, params: {gain: 1}}}}"""
    assert draw(marchline.load(write("demo.yaml", text)), 1, (2, 2))[0, 0].tolist() == [51, 51, 255]


def test_a_simulation_displaces_a_surface_and_a_shader_paints_it(write):
    write("grow.glsl", code(f"{SHOW} o.r += 0.01;"))
    write("grey.glsl", code("o = vec4(0.5);"))
    write(
        "ball.glsl",
        """uniform sampler2D size, skin;
        float sdf(vec3 p) { return length(p) - textureLod(size, vec2(0), 0.).r; }
        void surface(vec3 p, inout Material m) {
            m.color = vec3(0); m.metallic = m.roughness = 1.;
            m.emission = textureLod(skin, p.xy, 0.).rgb;
        }""",
    )
    text = """shots:
      - effect: ball.glsl
        duration: 2
        camera: {position: [0, 0, 5]}
        params: {size: a, skin: {effect: grey.glsl, size: 4}}
        buffers: {a: {effect: grow.glsl, channels: [a], size: 1}}"""
    with marchline.Renderer(marchline.load(write("demo.yaml", text)), (15, 15)) as renderer:
        assert renderer.depth(99 / 60)[7, 7] == pytest.approx(4, abs=0.05)
        assert renderer.distances(49 / 60, [(2, 0, 0)]) == pytest.approx([1.5])
        assert renderer.linear(1.5)[7, 7] == pytest.approx([0.214] * 3, abs=0.01)


def test_a_backdrop_is_behind_the_shapes_at_full_resolution(write, scene):
    write("stripes.glsl", code("o = vec4(int(at.x) % 2, at.y > 8., 0.5, 1);"))
    with marchline.Renderer(scene(backdrop="stripes.glsl"), (32, 16)) as renderer:
        light, is_sky = renderer.linear(0), np.isinf(renderer.depth(0))
    rows, columns = np.indices((16, 32))
    expected = np.stack([columns % 2, rows < 8, np.full(rows.shape, 0.214)], -1)
    assert np.allclose(light[is_sky], expected[is_sky], atol=0.02)
    assert not is_sky[8, 16] and not np.allclose(light[8, 16], expected[8, 16], atol=0.1)


def test_a_sampler_with_no_value_is_black(export, draw):
    image = "uniform sampler2D lost;\n" + code("o = texture(lost, at) + texture(iChannel0, at).a;")
    white = tab(
        "buffer",
        code(f"{SHOW} o = vec4(1, 1, 1, 0) + 0. * o;"),
        reads("texture", NOISE),
        output="a",
    )
    assert not draw(export(tab("image", image, reads("buffer", "a")), white), size=(4, 4)).any()


def test_a_pass_may_be_no_longer_than_a_shader_file(write):
    write("big.json", json.dumps({"renderpass": [{"type": "image", "code": " " * (2**20 + 1)}]}))
    with pytest.raises(marchline.MarchlineError, match="Image has more than 1 MB"):
        marchline.load(write("demo.yaml", "shots: [{effect: big.json, duration: 1}]"))
