"""What a plugin provides, and how plugins are found."""

from marchline.plugin.build import Built, File, Option, ParameterError, Step
from marchline.plugin.clock import Clock
from marchline.plugin.discovery import BUNDLED, Registered, Registry, blame, discover
from marchline.plugin.hooks import hookimpl
from marchline.plugin.types import Effect, Filter, Formula, Function, Shaded, Transition

__all__ = [
    "BUNDLED",
    "Built",
    "Clock",
    "Effect",
    "File",
    "Filter",
    "Formula",
    "Function",
    "Option",
    "ParameterError",
    "Registered",
    "Registry",
    "Shaded",
    "Step",
    "Transition",
    "blame",
    "discover",
    "hookimpl",
]
