from pathlib import Path

import moderngl
import numpy as np
import pytest

from marchline.glsl import parse_shader
from marchline.render.gpu import headless_context

PROBE = Path(__file__).with_name("probe.glsl")


@pytest.fixture(scope="module")
def gl():
    context = headless_context()
    context.simple_framebuffer((1, 1)).use()  # even a draw that makes no pixels needs one
    yield context
    context.release()


@pytest.fixture(scope="module")
def glsl(gl):
    """Compiles an expression of `p` into a function from points to its first `width` components."""

    def compile_expression(expression, width=1):
        source = parse_shader(PROBE.read_text().replace("EXPRESSION", expression), PROBE).source()
        program = gl.program(f"#version 330 core\n{source.text}", varyings=["result"])

        def evaluate(points):
            inputs = gl.buffer(np.asarray(points, "f4").tobytes())
            outputs = gl.buffer(reserve=16 * len(points))
            gl.vertex_array(program, inputs, "p").transform(outputs, moderngl.POINTS)
            values = np.frombuffer(outputs.read(), "f4").reshape(-1, 4).astype(float)
            return values[:, 0] if width == 1 else values[:, :width]

        return evaluate

    return compile_expression


@pytest.fixture
def points():
    return np.random.default_rng(1).uniform(-2, 2, (2000, 3)).astype("f4").astype(float)
