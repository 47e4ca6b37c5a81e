"""OpenGL contexts, with a way out for each failure to get one."""

import os
import sys
from typing import Any

import moderngl

from marchline.errors import MarchlineError
from marchline.render.gpu.devices import ask_for_fast_gpu, egl_devices

SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")
# NVIDIA gives no more than is asked for, and macOS stops short of 4.3.
VERSIONS = (330,) if sys.platform == "darwin" else (430, 330)
CANARY = b"live"


class ContextLost(MarchlineError):
    """The GPU has been reset, and everything in it is gone."""


class Canary:
    """Notices a lost context. OpenGL promises an error only to a context that was made "robust",
    which moderngl cannot ask for. Others may just ignore every call, and give black pictures."""

    def __init__(self, gl: moderngl.Context) -> None:
        self._texture = gl.texture((1, 1), 4, CANARY)

    def check(self) -> None:
        self._texture.read_into(found := bytearray(len(CANARY)))
        if found != CANARY:
            raise ContextLost(
                "The graphics driver has reset the GPU. A loop that never ends can cause that, as"
                " can another program. Start Marchline again."
            )

    def release(self) -> None:
        self._texture.release()


def headless_context(gpu: int | None = None) -> moderngl.Context:
    """A context that needs no display. `gpu` counts EGL's devices from 0; None takes the best."""
    if sys.platform != "linux":
        if gpu is not None:
            raise MarchlineError(
                "A GPU can be chosen only on Linux. Use the system's settings here."
            )
        ask_for_fast_gpu()
        return _standalone()
    devices = egl_devices()
    if not devices:  # so that the message says what is missing
        return _standalone(backend="egl")
    if gpu is None:
        return _first_gpu(devices)
    if gpu not in devices:
        raise MarchlineError(f"Cannot use GPU {gpu}: there are {len(devices)}. They count from 0.")
    return _first_gpu([gpu])


def window_context() -> moderngl.Context:
    """The context of the window that was opened last."""
    try:
        return moderngl.create_context(require=330)
    except Exception as error:  # moderngl raises nothing narrower
        raise missing_gl(error) from None


def describe(gl: moderngl.Context) -> str:
    return "{GL_RENDERER}, by {GL_VENDOR}, OpenGL {GL_VERSION}".format_map(gl.info)


def is_software(gl: moderngl.Context) -> bool:
    return any(name in gl.info["GL_RENDERER"].lower() for name in SOFTWARE)


def shares_cache(gl: moderngl.Context) -> bool:
    """Whether the driver can find at once what another process has compiled. Mesa looks on disk
    for each shader. Other drivers have disk caches too, but promise only that a later run gains."""
    return sys.platform == "linux" and "Mesa" in gl.info["GL_VERSION"]


def has_compute(gl: moderngl.Context) -> bool:
    return bool(gl.version_code >= 430)


def forced_compute() -> bool | None:
    """Whether the user insists on compute shaders, on fragment shaders, or on neither."""
    choices = {"": None, "compute": True, "fragment": False}
    choice = os.environ.get("MARCHLINE_SHADERS", "")
    if choice.lower() not in choices:
        raise MarchlineError(f'MARCHLINE_SHADERS is compute or fragment, not "{choice}".')
    return choices[choice.lower()]


def missing_gl(cause: object) -> MarchlineError:
    advice = "Marchline needs OpenGL 3.3: update the graphics driver."
    if sys.platform == "linux":
        advice = (
            "On Debian or Ubuntu, install it with: "
            "sudo apt-get install libgl1 libegl1 libgl1-mesa-dri"
        )
    return MarchlineError(f"Cannot start OpenGL ({cause}).\n{advice}")


def _first_gpu(devices: list[int]) -> moderngl.Context:
    """The first that works. Software comes last, even where Mesa lists it under a GPU's name."""
    failures, software = [], []
    for index in devices:
        try:
            gl = _standalone(backend="egl", device_index=index)
        except MarchlineError as error:
            failures.append(f"GPU {index}: {error.__cause__}")
            continue
        if index == devices[-1] or not is_software(gl):
            return gl
        gl.release()
        software.append(index)
    if software:
        return _first_gpu(software[:1])
    raise MarchlineError(
        f"Cannot start OpenGL 3.3 ({'; '.join(failures)}).\n"
        "Update the graphics driver, and check that this user may open the files in /dev/dri."
    )


def _standalone(**options: Any) -> moderngl.Context:
    for version in VERSIONS:
        try:
            return moderngl.create_context(require=version, standalone=True, **options)
        except Exception as error:
            cause = error
    raise missing_gl(cause) from cause
