"""Marchline's public API."""

import os
from typing import TYPE_CHECKING

from marchline.lazy import lazy_names

if TYPE_CHECKING:
    from marchline.errors import MarchlineError as MarchlineError
    from marchline.plugin import Built as Built
    from marchline.plugin import Clock as Clock
    from marchline.plugin import Effect as Effect
    from marchline.plugin import File as File
    from marchline.plugin import Filter as Filter
    from marchline.plugin import Formula as Formula
    from marchline.plugin import Function as Function
    from marchline.plugin import ParameterError as ParameterError
    from marchline.plugin import Step as Step
    from marchline.plugin import Transition as Transition
    from marchline.plugin import hookimpl as hookimpl
    from marchline.render import Renderer as Renderer
    from marchline.timeline import Timeline as Timeline
    from marchline.timeline import load as load

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # before any module here imports pygame

# Each name is imported on first use, so that `marchline --help` loads neither numpy nor OpenGL.
_HOMES = {
    "Built": "plugin",
    "Clock": "plugin",
    "Effect": "plugin",
    "File": "plugin",
    "Filter": "plugin",
    "Formula": "plugin",
    "Function": "plugin",
    "MarchlineError": "errors",
    "ParameterError": "plugin",
    "Renderer": "render",
    "Step": "plugin",
    "Timeline": "timeline",
    "Transition": "plugin",
    "hookimpl": "plugin",
    "load": "timeline",
}
__all__ = list(_HOMES)
__getattr__ = lazy_names(__name__, _HOMES)
