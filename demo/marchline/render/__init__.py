"""Frames to pixels: `Renderer` for arrays, and `LiveRenderer` for windows."""

from typing import TYPE_CHECKING

from marchline.lazy import lazy_names

if TYPE_CHECKING:
    from marchline.render.live import LiveRenderer as LiveRenderer
    from marchline.render.preparation import key_frames as key_frames
    from marchline.render.renderer import Renderer as Renderer
    from marchline.render.source import VIEWS as VIEWS

# A compile worker needs only `render.gpu`, and starts twice as fast without the rest.
__getattr__ = lazy_names(
    __name__,
    {
        "LiveRenderer": "live",
        "Renderer": "renderer",
        "VIEWS": "source",
        "key_frames": "preparation",
    },
)
