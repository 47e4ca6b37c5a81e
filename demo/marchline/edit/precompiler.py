"""Compiles the shots off screen, a program at a time, to find mistakes and to avoid stalls."""

from collections.abc import Iterator

from marchline.edit.viewport import Viewport
from marchline.errors import MarchlineError
from marchline.glsl import Shader
from marchline.timeline import Shot, Timeline
from marchline.timeline.frame import Frame
from marchline.timeline.timing import INSIDE


class Precompiler:
    def __init__(self, viewport: Viewport) -> None:
        self._viewport = viewport
        self._compiled: set[tuple[Shader, ...]] = set()
        self._known: set[Shader] | None = None
        self.edited: list[Shot] = []  # those with a shader that has just been saved
        self.others: list[Shot] = []

    def plan(self, timeline: Timeline) -> None:
        needs = {_shaders(timeline, shot): shot for shot in reversed(timeline.shots)}
        known, self._known = self._known, {shader for shaders in needs for shader in shaders}
        self._compiled &= needs.keys()
        self.edited, self.others = [], []
        for shaders, shot in needs.items():
            if shaders not in self._compiled:
                is_edited = known is not None and not known.issuperset(shaders)
                (self.edited if is_edited else self.others).append(shot)

    def is_ready(self, timeline: Timeline, shot: Shot) -> bool:
        return _shaders(timeline, shot) in self._compiled

    def step(self, timeline: Timeline, failures: dict[int, list[MarchlineError]]) -> None:
        waiting = self.edited or self.others
        shot = waiting[-1]
        try:
            if not all(map(self._viewport.compile_one, _frames(timeline, shot))):
                return
            self._compiled.add(_shaders(timeline, shot))
        except MarchlineError as error:
            failures[shot.index] = error.mistakes
        waiting.pop()


def _frames(timeline: Timeline, shot: Shot) -> Iterator[Frame]:
    yield timeline.at(shot.start)
    if shot.entrance:
        yield timeline.at(shot.end - INSIDE)


def _shaders(timeline: Timeline, shot: Shot) -> tuple[Shader, ...]:
    bindings = [*(layer.effect for layer in shot.layers), *shot.filters]
    bindings += [each.effect for each in shot.passes]
    if shot.entrance:
        before = timeline.shots[shot.index - 1]
        bindings += [shot.entrance.transition, *(layer.effect for layer in before.layers)]
    return tuple(binding.shader for binding in bindings)
