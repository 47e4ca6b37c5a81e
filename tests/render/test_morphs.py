import pytest
from PIL import Image

import marchline

FLAT = "void mainImage(out vec4 color, in vec2 pixel) { color = vec4(%s, 1); }"


def test_a_morph_blends_backdrops_with_each_other_and_with_the_sky(write):
    write("ball.glsl", "float sdf(vec3 p) { return length(p) - 0.1; }")
    write("red.glsl", FLAT % "1, 0, 0")
    write("green.glsl", FLAT % "0, 1, 0")
    text = """
    defaults:
      effect: ball.glsl
      duration: 1
      look: {sky: {zenith: blue, horizon: blue, ground: blue, halo: 0}}
    shots:
      - {backdrop: red.glsl}
      - {backdrop: green.glsl, transition: {type: morph, duration: 1, ease: linear}}
      - {transition: {type: morph, duration: 1, ease: linear}}
    """
    with marchline.Renderer(marchline.load(write("demo.yaml", text)), (8, 8)) as renderer:
        assert renderer.linear(1.25)[0, 0] == pytest.approx([0.75, 0.25, 0], abs=0.01)
        assert renderer.linear(2.25)[0, 0] == pytest.approx([0, 0.75, 0.25], abs=0.01)


def test_a_morph_between_two_skies_stays_lit_by_them(write, tmp_path):
    write("ball.glsl", "float sdf(vec3 p) { return length(p) - 1.0; }")
    for color in ("red", "lime"):
        Image.new("RGB", (16, 8), color).save(tmp_path / f"{color}.png")
    text = """
    defaults: {effect: ball.glsl, duration: 1, material: {color: white, ior: 1}}
    shots:
      - {look: {sky: {image: red.png}}}
      - {look: {sky: {image: lime.png}}, transition: {type: morph, duration: 1, ease: linear}}
    """
    with marchline.Renderer(marchline.load(write("demo.yaml", text)), (8, 8)) as renderer:
        for share in (0.25, 0.5):
            light = renderer.linear(1 + share)
            for sky_or_ball in (light[0, 0], light[4, 4]):
                assert sky_or_ball == pytest.approx([1 - share, share, 0], abs=0.05)


def test_a_lens_does_not_wrap_a_backdrop_round_the_frame(write):
    write("ball.glsl", "float sdf(vec3 p) { return length(p) - 0.1; }")
    write("halves.glsl", FLAT % "vec3(pixel.x > 16.0)")
    shot = "{effect: ball.glsl, duration: 1, backdrop: halves.glsl, camera: {aperture: 0.1}}"
    path = write("demo.yaml", f"shots: [{shot}]")
    with marchline.Renderer(marchline.load(path), (32, 16), 4) as renderer:
        assert renderer.linear(0)[:, 0].max() < 0.01


def test_glass_is_lit_and_a_ball_is_whole_as_a_morph_to_smoke_begins(write, draw, psnr):
    write("ball.glsl", "float sdf(vec3 p) { return length(p) - 1.0; }")
    write("wall.glsl", "float sdf(vec3 p) { return 1.5 - p.z; }")
    write("smoke.glsl", "void volume(vec3 p, inout Volume v) { v.density = 1.0 - length(p); }")
    text = """
    defaults: {duration: 1}
    shots:
      - layers: [{effect: ball.glsl, material: {transmission: 1, roughness: 0}}, wall.glsl]
      - {effect: smoke.glsl, transition: {type: morph, duration: 1}}
    """
    timeline = marchline.load(write("demo.yaml", text))
    before, after = (
        draw(timeline, at, (32, 18), samples=32, reference=True) for at in (0.999, 1.001)
    )
    assert psnr(before, after) > 35


def test_a_filter_remembers_the_morph_and_not_its_own_shot(write, draw):
    write("ball.glsl", "float sdf(vec3 p) { return length(p) - 1.0; }")
    write(
        "late.glsl",
        "#pragma memory 0.02\nvec3 post(vec2 uv) { return max(picture(uv), previous(uv)); }",
    )
    text = """
    defaults: {effect: ball.glsl, duration: 1, material: {emission: 9}, post: [%s]}
    shots:
      - {scale: 1.5}
      - {scale: 0.5, transition: {type: morph, duration: 1}}
    """
    plain, late = (
        draw(marchline.load(write("demo.yaml", text % post)), 1.5, (32, 18), reference=True)
        for post in ("", "late.glsl")
    )
    assert (late - plain > 40).mean() < 0.02
