"""Frames to pixels: `Renderer` for arrays, and `Projector` for windows."""

from marchline.render.context import window_context
from marchline.render.projector import Projector
from marchline.render.raymarcher import VIEWS
from marchline.render.renderer import Renderer, key_frames

__all__ = ["VIEWS", "Projector", "Renderer", "key_frames", "window_context"]
