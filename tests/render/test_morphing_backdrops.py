import pytest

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
