"""Shadertoy shaders as shots."""

import numpy as np
import pygame
import pytest

import marchline
from sounds import tone, write_wav


def image(body, before=""):
    return f"{before}\nvoid mainImage(out vec4 o, in vec2 at) {{ {body} }}"


def shot(write, glsl, keys="", top=""):
    write("toy.glsl", glsl)
    return marchline.load(
        write("toy.yaml", f"{top}shots: [{{effect: toy.glsl, duration: 2{keys}}}]")
    )


@pytest.mark.drivers
def test_its_colours_are_untouched_and_its_origin_is_bottom_left(write, draw):
    timeline = shot(write, image("o = vec4(floor(at) / 255.0, 7.0, 0.0);"))
    x, y = np.meshgrid(np.arange(256), np.arange(16)[::-1])
    expected = np.stack([x, y, np.full_like(x, 255)], axis=-1)
    assert np.array_equal(draw(timeline, size=(256, 16)), expected)


def test_the_standard_uniforms_and_its_own_parameters_arrive(write, draw):
    body = "o = vec4(iTime * 10.0, iFrame, iResolution.x * gain + iMouse.x, 0) / 255.0;"
    timeline = shot(write, image(body, "uniform float gain = 1.0;"), ", params: {gain: 2}")
    assert draw(timeline, 1.5, (40, 20))[0, 0].tolist() == [15, 90, 80]


@pytest.mark.drivers
def test_habits_from_the_site_work(write, draw):
    write("common.glsl", "#define pixel 0.2\nfloat noise2(vec2 p) { return pixel; }")
    own = "precision highp float; float toSrgb(float x) { return x; }\n#define iTime (iTime + 1.)"
    body = "float sum; for (float i; i < 2.; i++) sum += noise2(at); o += toSrgb(sum) * iTime;"
    timeline = shot(write, image(body, own), ", common: common.glsl")
    assert draw(timeline, size=(8, 8))[0, 0].tolist() == [102, 102, 102]


@pytest.mark.drivers
def test_an_image_channel_wraps_and_flips(write, draw, tmp_path):
    pixels = bytes([255, 0, 0, 0, 0, 255])  # red above blue
    pygame.image.save(pygame.image.frombytes(pixels, (1, 2), "RGB"), tmp_path / "tile.png")
    glsl = image("o = texture(iChannel0, 2.0 * at / iResolution.xy);")

    def reds(options):
        keys = f", channels: [{{image: tile.png, filter: nearest, {options}}}]"
        return draw(shot(write, glsl, keys), size=(4, 4))[:, 0, 0].tolist()

    assert reds("wrap: repeat") == [255, 0, 255, 0]
    assert reds("wrap: clamp") == [255, 255, 255, 0]
    assert reds("flip: false") == [0, 255, 0, 255]


def test_the_music_channel_peaks_at_a_tones_bin(write, draw, tmp_path):
    write_wav(tmp_path / "tone.wav", 0.05 * tone(100 * 44100 / 2048, 2))
    glsl = image("o = texelFetch(iChannel1, ivec2(at), 0);")
    timeline = shot(write, glsl, ", channels: [null, music]", "music: tone.wav\n")
    waveform, spectrum = draw(timeline, 1, (512, 2))[..., 0]
    assert spectrum.argmax() == 100
    assert waveform.mean() == pytest.approx(128, abs=1) and np.ptp(waveform) > 2


def test_it_takes_filters_and_transitions(write, draw):
    write("white.glsl", image("o = vec4(1);"))
    write("black.glsl", image("o = vec4(0);"))
    text = """shots:
      - {effect: white.glsl, duration: 1, post: [vignette]}
      - {effect: black.glsl, duration: 1, transition: {type: crossfade, ease: linear}}"""
    picture = draw(marchline.load(write("two.yaml", text)), 1.5)
    assert picture[45, 80, 0] == pytest.approx(188, abs=1)  # half the light
    assert picture[0, 0, 0] < 170


def test_fragcoord_is_anti_aliased(write, draw):
    timeline = shot(write, image("o = vec4(step(gl_FragCoord.x, 16.5));"))
    row = draw(timeline, size=(32, 18), samples=16)[9, 15:18, 0]
    assert row == pytest.approx([255, 188, 0], abs=1)


def test_an_empty_channel_is_black_and_has_no_size(write, draw):
    sizes = "iChannelResolution[0].x, iChannelResolution[1].x / 255."
    body = f"o = vec4({sizes}, texture(iChannel0, at).ar);"
    timeline = shot(write, image(body), ", channels: [~, {noise: gray_small}]")
    assert draw(timeline, size=(4, 4))[0, 0].tolist() == [0, 64, 255]


def test_the_engines_names_are_free(write, draw):
    own = "float resolution = .2, runPass = .4; struct S { float IS_CUBE, ALPHA; };"
    body = "S s; float CHANNEL0 = .6, SOFTWARE; o = vec4(resolution, runPass, CHANNEL0, s.ALPHA);"
    assert draw(shot(write, image(body, own)), size=(4, 4))[0, 0].tolist() == [51, 102, 153]


def test_a_mistake_is_reported_at_its_own_line(write, draw):
    with pytest.raises(marchline.MarchlineError, match=r"toy\.glsl:2: `iTme' undeclared"):
        draw(shot(write, image("o = vec4(iTme);")))


def test_a_camera_or_look_that_does_nothing_is_warned_of_unless_it_is_a_default(write, caplog):
    write("toy.glsl", "void mainImage(out vec4 color, in vec2 pixel) { color = vec4(1); }")
    text = """
    defaults: {effect: toy.glsl, duration: 1, camera: {fov: 30}}
    shots:
      - {look: {bounces: 2}}
      - {camera: {aperture: 0.1}}
      - {look: {sun: {direction: [0, 0, 1]}}, post: [light_shafts]}
    """
    marchline.load(write("demo.yaml", text))
    look, camera = caplog.messages
    assert ':4:16: Warning: "look" does nothing' in look
    assert ':5:18: Warning: "camera" does nothing' in camera
