import os
import subprocess
import sys

UNUSABLE_GPU = """
import os
from marchline.play import window

def ask():
    os.environ["SDL_OPENGL_LIBRARY"] = "missing.so"
    return ["SDL_OPENGL_LIBRARY"]

window.ask_for_fast_gpu = ask
with window.Window("test", (32, 18)) as opened:
    print(opened.gl.version_code, "SDL_OPENGL_LIBRARY" in os.environ)
"""


def test_a_window_settles_for_the_usual_gpu_and_for_opengl_3_3(display):
    env = os.environ | {"DISPLAY": display, "MESA_GL_VERSION_OVERRIDE": "3.3"}
    result = subprocess.run([sys.executable, "-c", UNUSABLE_GPU], env=env, capture_output=True)
    assert result.stdout.split() == [b"330", b"False"], result.stderr
