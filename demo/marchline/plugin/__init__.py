"""What a plugin provides, and how plugins are found."""

from marchline.plugin.discovery import BUNDLED, Registered, Registry, blame, discover
from marchline.plugin.hooks import hookimpl
from marchline.plugin.types import Clock, Effect, Filter, Function, Transition

__all__ = [
    "BUNDLED",
    "Clock",
    "Effect",
    "Filter",
    "Function",
    "Registered",
    "Registry",
    "Transition",
    "blame",
    "discover",
    "hookimpl",
]
