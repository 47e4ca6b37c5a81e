import sys

import moderngl
import numpy as np
import pytest

CORNERS = (
    "void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }"
)


@pytest.fixture
def evaluate():
    """The driver's value for an expression in some code, at each of a row of pixels."""
    with moderngl.create_context(330, standalone=True, **_backend()) as gl:

        def evaluate(code, expression, width=1, first=""):
            main = f"out vec4 result; void main() {{ {first} result = vec4({expression}); }}"
            program = gl.program(f"#version 330\n{CORNERS}", f"#version 330\n{code}\n{main}")
            target = gl.framebuffer(gl.texture((width, 1), 4, dtype="f4"))
            target.use()
            gl.vertex_array(program, []).render(vertices=3)
            pixels = np.frombuffer(target.read(components=4, dtype="f4"), np.float32)
            return pixels.reshape(-1, 4) if width > 1 else pixels.tolist()

        yield evaluate
    gl.release()


def _backend():
    return {"backend": "egl"} if sys.platform == "linux" else {}
