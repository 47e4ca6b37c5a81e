"""Runs plans with OpenGL. Nothing else imports moderngl, and nothing here knows of shots."""

from moderngl import NEAREST, Context, Framebuffer
from moderngl import Texture as GlTexture

from marchline.render.gpu.context import headless_context, is_software, missing_gl, window_context
from marchline.render.gpu.executor import Executor, LoopLimit

__all__ = [
    "NEAREST",
    "Context",
    "Executor",
    "Framebuffer",
    "GlTexture",
    "LoopLimit",
    "headless_context",
    "is_software",
    "missing_gl",
    "window_context",
]
