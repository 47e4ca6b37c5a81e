"""The hooks. Each is called once, when a timeline loads."""

from collections.abc import Iterable

import pluggy

from marchline.plugin.types import Effect, Filter, Formula, Function, Transition

hookspec = pluggy.HookspecMarker("marchline")
hookimpl = pluggy.HookimplMarker("marchline")


@hookspec
def marchline_effects() -> Iterable[Effect]:  # type: ignore[empty-body]
    """The effects that shots can name."""


@hookspec
def marchline_filters() -> Iterable[Filter]:  # type: ignore[empty-body]
    """The filters that `post` can name."""


@hookspec
def marchline_transitions() -> Iterable[Transition]:  # type: ignore[empty-body]
    """The transitions that a `type` can name."""


@hookspec
def marchline_formulas() -> Iterable[Formula]:  # type: ignore[empty-body]
    """The formulas that a hybrid fractal can name."""


@hookspec
def marchline_functions() -> Iterable[Function]:  # type: ignore[empty-body]
    """The functions that expressions can call."""
