"""Frames to pixels: `Renderer` for arrays, and `LiveRenderer` for windows."""

from marchline.render.live import LiveRenderer
from marchline.render.preparation import key_frames
from marchline.render.renderer import Renderer
from marchline.render.source import VIEWS

__all__ = ["VIEWS", "LiveRenderer", "Renderer", "key_frames"]
