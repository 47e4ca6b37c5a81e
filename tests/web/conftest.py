"""One small demo with every kind of draw, its export, and Chromium."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image

from marchline.web.site import export
from sounds import write_wav

TITLE = '</title><script>alert(1)</script> "$x" & ${y} é'
CLICKS = (0.5, 2.25, 7.0)
FILES = {
    # What GLSL ES lacks: conversions, pasted tokens, and a global that is not constant.
    "ball.glsl": """
        #define JOIN(a, b) a##b
        uniform float radius = 1; uniform float _under__scored = 0.0;
        uniform sampler2D skin;
        float size = radius * 2 / 2;
        float sdf(vec3 p) { return JOIN(len, gth)(p) - size - _under__scored; }
        void surface(vec3 p, inout Material m) { m.color = textureLod(skin, p.xy / 2, 1).rgb; }""",
    "sky.glsl": """
        void mainCubemap(out vec4 o, vec2 p, vec3 eye, vec3 ray) { o = vec4(.5 + .5 * ray, 1); }""",
    "count.glsl": """
        void mainImage(out vec4 o, vec2 p) {
            o = texelFetch(iChannel0, ivec2(p), 0) + vec4(p / iResolution.xy, 1, 0) / 200.;
        }""",
    "show.glsl": """
        void mainImage(out vec4 o, vec2 p) {
            vec2 uv = p / iResolution.xy;
            vec3 ray = vec3(cos(6. * uv.x), 8. * uv.y - 3., sin(6. * uv.x));
            o = uv.y < .25 ? textureLod(iChannel0, uv, 1.5)
              : uv.y < .5 ? textureLod(iChannel1, ray, 0.)
              : uv.y < .75 ? textureLod(iChannel2, vec3(uv / 4., iTime), 0.)
              : textureLod(iChannel3, vec2(uv.x, .25), 0.);
            o.b += unpackHalf2x16(packHalf2x16(vec2(.1))).x;
        }""",
    "sweep.glsl": """
        void mainImage(out vec4 o, vec2 p) {
            o = vec4(smoothstep(.1, .0, abs(p.x / iResolution.x - fract(iTime))));
        }""",
    "echo.glsl": """
        #pragma memory 0.5
        vec3 post(vec2 uv) { return max(picture(uv), previous(uv) - 2.0 * elapsed); }""",
}  # fmt: skip
SHOTS = [
    {
        "effect": "ball.glsl",
        "duration": 1.005,
        "params": {"radius": "0.5 + t", "_under__scored": 0.3, "skin": "skin.png"},
        "rotation": [20, "90 * t", 0],
        "overlays": [{"text": "Hi", "size": 0.3}],
    },
    {
        "effect": "show.glsl",
        "duration": 1.995,
        "channels": [{"buffer": "a", "filter": "mipmap"}, "b", {"noise": "rgba_volume"}, "music"],
        "buffers": {
            "a": {"effect": "count.glsl", "channels": ["a"]},
            "b": {"effect": "sky.glsl", "size": 8},
        },
    },
    {
        "effect": "sweep.glsl",
        "duration": 7,
        "post": ["echo.glsl"],
        "transition": {"type": "fade", "duration": 0.5},
    },
]


@pytest.fixture(scope="session")
def translators(needs):
    needs("glslangValidator", "spirv-cross")


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    for name, text in FILES.items():
        (folder / name).write_text(text, "utf-8")
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (8, 8, 3), np.uint8)).save(
        folder / "skin.png"
    )
    samples = np.zeros(48000 * 8)
    for seconds in CLICKS:
        samples[round(seconds * 48000) :][:480] = 0.8 * np.sin(np.arange(480) / 4)
    write_wav(folder / "clicks.wav", samples)
    timeline = {"title": TITLE, "music": "clicks.wav", "shots": SHOTS}
    (folder / "demo.yaml").write_text(json.dumps(timeline), "utf-8")
    return folder / "demo.yaml"


@pytest.fixture(scope="session")
def site(demo, translators, tmp_path_factory):
    folder = tmp_path_factory.mktemp("web") / "a site é"
    export(demo, folder, size=(160, 90), poster="2")
    return folder


@pytest.fixture(scope="module")
def browser(needs):
    needs("chromium")
    from playwright.sync_api import sync_playwright

    flags = ["--enable-unsafe-swiftshader", "--disable-quic", "--disable-gpu-watchdog"]
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        yield launched
        launched.close()
