"""Transitions that share a filter's name, and so cannot have the file of that name."""

from marchline import Transition


def marchline_transitions() -> list[Transition]:
    names = ("glitch", "pixelate")
    return [Transition(name, f"_{name}_transition.glsl") for name in names]
