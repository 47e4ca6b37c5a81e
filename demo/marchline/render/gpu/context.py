"""OpenGL contexts, with a way out for each failure to get one."""

import sys
from typing import Any

import moderngl

from marchline.errors import MarchlineError

SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


def headless_context(gpu: int | None = None) -> moderngl.Context:
    """A context that needs no display. `gpu` counts EGL's devices from 0."""
    options: dict[str, Any] = {"standalone": True}
    if sys.platform == "linux":
        options |= {"backend": "egl", "device_index": gpu or 0}
    elif gpu is not None:
        raise MarchlineError("A GPU can be chosen only on Linux. Use the system's settings here.")
    try:
        return _create(430, **options)  # NVIDIA gives no more than is asked for
    except MarchlineError:
        return _create(330, **options)


def window_context() -> moderngl.Context:
    """The context of the window that was opened last."""
    return _create(330)


def is_software(gl: moderngl.Context) -> bool:
    return any(name in gl.info["GL_RENDERER"].lower() for name in SOFTWARE)


def missing_gl(cause: object) -> MarchlineError:
    advice = "Marchline needs OpenGL 3.3: update the graphics driver."
    if sys.platform == "linux":
        advice = (
            "On Debian or Ubuntu, install it with: "
            "sudo apt-get install libgl1 libegl1 libgl1-mesa-dri"
        )
    return MarchlineError(f"Cannot start OpenGL ({cause}).\n{advice}")


def _create(version: int, **options: Any) -> moderngl.Context:
    try:
        return moderngl.create_context(require=version, **options)
    except Exception as error:  # moderngl raises nothing narrower
        if gpu := options.get("device_index"):
            raise MarchlineError(f"Cannot use GPU {gpu} ({error}). They count from 0.") from None
        raise missing_gl(error) from None
