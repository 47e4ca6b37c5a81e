"""Runs plans with OpenGL. Nothing else imports moderngl, and nothing here knows of shots."""

from moderngl import NEAREST, Context, Framebuffer
from moderngl import Texture as GlTexture

from marchline.render.gpu.compiling import CompileQueue, link_new
from marchline.render.gpu.context import (
    VERSIONS,
    ContextLost,
    describe,
    forced_compute,
    has_compute,
    headless_context,
    is_software,
    missing_gl,
    window_context,
)
from marchline.render.gpu.devices import ask_for_fast_gpu
from marchline.render.gpu.executor import Executor, LoopLimit
from marchline.render.gpu.program import Driver
from marchline.render.gpu.tiling import LONGEST_DRAW

__all__ = [
    "LONGEST_DRAW",
    "NEAREST",
    "VERSIONS",
    "CompileQueue",
    "Context",
    "ContextLost",
    "Driver",
    "Executor",
    "Framebuffer",
    "GlTexture",
    "LoopLimit",
    "ask_for_fast_gpu",
    "describe",
    "forced_compute",
    "has_compute",
    "headless_context",
    "is_software",
    "link_new",
    "missing_gl",
    "window_context",
]
