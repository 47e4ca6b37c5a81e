"""The machine's parts, each as a line of text. None names the user or the host."""

import os
import platform
from collections.abc import Callable, Iterator
from fractions import Fraction
from importlib import metadata
from time import perf_counter

import av
import pygame
from pygame._sdl2.audio import get_audio_device_names

from marchline.errors import MarchlineError
from marchline.play import Window
from marchline.play.quiet import quiet
from marchline.record.formats import CODECS, HARDWARE
from marchline.render.gpu import describe, headless_context

LIBRARIES = ("av", "moderngl", "numpy", "pygame-ce", "slimgui")
# The variables that choose a GPU or change its driver.
VARIABLES = (
    *("MARCHLINE_SHADERS", "DRI_PRIME", "__NV_", "__GL", "MESA_", "GALLIUM_DRIVER"),
    *("LIBGL_ALWAYS", "SDL_VIDEODRIVER", "SDL_AUDIODRIVER"),
)
FLIPS = 30


def facts() -> Iterator[tuple[str, str]]:
    """Headings and findings. A part that fails gives its message instead."""
    parts: dict[str, Callable[[], str]] = {
        "System": _system,
        "Software": _software,
        "Variables": _variables,
        "Driver": _driver,
        "Window": _window,
        "Sound": _sound,
        "Encoders": _encoders,
    }
    for heading, find in parts.items():
        try:
            yield heading, find()
        except (MarchlineError, pygame.error) as error:
            yield heading, f"none: {error}"


def _system() -> str:
    return f"{platform.platform()}, {platform.machine()}, {os.cpu_count()} cores"


def _software() -> str:
    versions = {each.name.lower(): each.version for each in metadata.distributions()}
    libraries = ", ".join(f"{name} {versions.get(name, 'missing')}" for name in LIBRARIES)
    return f"Marchline {versions['marchline']}, Python {platform.python_version()}\n{libraries}"


def _variables() -> str:
    settings = (f"{name}={value}" for name, value in sorted(os.environ.items()))
    return " ".join(setting for setting in settings if setting.startswith(VARIABLES)) or "none"


def _driver() -> str:
    gl = headless_context()
    try:
        with gl:  # leaving this unbinds it, without which X11 refuses a window its own
            return describe(gl)
    finally:
        gl.release()


def _window() -> str:
    """A window may get another GPU than a recording does."""
    with Window("Marchline", (320, 180)) as window:
        flipped = []
        for _ in range(FLIPS):
            window.target.clear()
            window.flip()
            flipped.append(perf_counter())
        rate = (FLIPS // 2) / (flipped[-1] - flipped[-1 - FLIPS // 2])  # once any queue is full
        sizes, rates = (
            pygame.display.get_desktop_sizes(),
            pygame.display.get_desktop_refresh_rates(),
        )
        lines = [
            describe(window.gl),
            f"{pygame.display.get_driver()}, vsync {'on' if window.vsync else 'off'}, "
            f"{rate:.0f} empty frames/s",
            *(
                f"display {number}: {width}x{height} at {hertz or 'unknown'} Hz"
                for number, ((width, height), hertz) in enumerate(zip(sizes, rates, strict=True))
            ),
        ]
    return "\n".join(lines)


def _sound() -> str:
    with quiet():
        pygame.mixer.init()
    try:
        return f"{pygame.mixer.get_driver()}: {', '.join(get_audio_device_names())}"
    finally:
        pygame.mixer.quit()


def _encoders() -> str:
    software = [name for name, codec in CODECS.items() if codec.encoder in av.codecs_available]
    families = [codec.family for codec in CODECS.values() if codec.family]
    hardware = [f"{family}_{maker}" for maker in HARDWARE for family in families]
    return f"{', '.join(software)}\nhardware: {', '.join(filter(_opens, hardware)) or 'none'}"


def _opens(encoder: str) -> bool:
    """FFmpeg lists a hardware encoder whether or not the hardware is there."""
    try:
        context = av.CodecContext.create(encoder, "w")
        assert isinstance(context, av.VideoCodecContext)
        context.width, context.height, context.pix_fmt = 640, 360, "nv12"
        context.time_base = Fraction(1, 60)
        with quiet():
            context.open()
    except (av.FFmpegError, ValueError):
        return False
    return True
