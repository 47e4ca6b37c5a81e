"""The earlier steps of a shot that has buffers or filters with memory."""

import bisect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from marchline.timeline.frame import STEP_RATE, Frame, Pass, Scene, State
from marchline.timeline.moment import Moment, Overrides, Score
from marchline.timeline.shot import Shot
from marchline.timeline.timing import INSTANT


@dataclass(eq=False)
class Sharers:
    """The shots that build on one state, in order: one shot, or the cuts of a scene."""

    shots: list[Shot]

    def at(self, step: int) -> Shot:
        """Between its cuts a scene runs on, as the last of them left it."""
        time = self.shots[0].origin.clock[0] + step / STEP_RATE + INSTANT
        return self.shots[bisect.bisect_right(self.shots, time, 1, key=attrgetter("start")) - 1]

    @cached_property
    def buffer_inputs(self) -> object:
        """Equal after a reload, where that can be told from the constants alone."""
        passes = {id(shot.passes): shot.passes for shot in self.shots}.values()
        if len(passes) == 1 and (constants := self.shots[0].passes.constants) is not None:
            return constants
        return self


def find_sharers(shots: Sequence[Shot]) -> dict[int, tuple[Sharers | None, Sharers | None]]:
    """Those of the buffers and of the memory, by the index of each shot that has either."""
    groups: dict[tuple[object, ...], Sharers] = {}

    def join(shot: Shot, *key: object) -> Sharers:
        sharers = groups.setdefault((shot.passes.owner, *key), Sharers([]))
        sharers.shots.append(shot)
        return sharers

    return {
        shot.index: (
            join(shot, shot.passes.wiring) if shot.passes.buffers else None,
            join(shot, shot.passes.wiring, shot.filter_names) if shot.remembers else None,
        )
        for shot in shots
        if shot.passes.buffers or shot.remembers
    }


class ShotPast:
    def __init__(
        self,
        shot: Shot,
        sharers: tuple[Sharers | None, Sharers | None],
        score: Score,
        overrides: Mapping[int, Overrides] | None,
        morph: Callable[[Scene], Frame | None],
    ) -> None:
        self._morph = morph
        self._shot, self._sharers, self._score = shot, sharers, score
        self._overrides = {index: dict(each) for index, each in (overrides or {}).items() if each}
        self.buffers = self.memory = None
        drawing, remembering = sharers
        passes = shot.passes
        if drawing:
            changed = {
                (index, path): value
                for index, each in self._overrides.items()
                for path, value in each.items()
                if path in passes.buffer_paths
            }
            inputs = drawing.buffer_inputs, changed
            self.buffers = State(passes.owner, passes.wiring, inputs, passes.has_feedback)
        if remembering:
            name = f"{passes.owner}: memory of {', '.join(shot.filter_names)}"
            shaders = [binding.shader for binding in shot.filters]
            self.memory = State(name, shaders, (remembering, self._overrides))

    def passes(self, step: int) -> tuple[Pass, ...]:
        shot, moment = self._at(self._sharers[0], step)
        return shot.passes.buffers_at(moment)

    def scene(self, step: int) -> Scene:
        shot, moment = self._at(self._sharers[1], step)
        return shot.scene(moment, self)

    def morph(self, scene: Scene) -> Frame | None:
        return self._morph(scene)

    def _at(self, sharers: Sharers | None, step: int) -> tuple[Shot, Moment]:
        shot = sharers.at(step) if sharers else self._shot
        start, end = shot.origin.clock
        moment = Moment(
            self._score, start + step / STEP_RATE, start, end, self._overrides.get(shot.index)
        )
        moment["t"] = step / STEP_RATE  # without the rounding of the sum
        return shot, moment
