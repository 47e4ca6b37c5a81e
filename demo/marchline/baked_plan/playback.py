"""Plays a baked plan, and keeps its feedback going, by the rules of `History.follow`."""

import math
from collections.abc import Callable, Collection

from marchline.baked_plan.container import RATE
from marchline.baked_plan.reading import SLACK, BakedPlan
from marchline.render.plan import Buffer, Plan, Sampled

CATCH_UP = 3  # the most steps that a frame makes up, or waits for, rather than skip
LONGEST_DELTA = 6  # steps that a buffer's shader is told have passed, however many were skipped


class Playback:
    """Each plan that it gives must be drawn, in order. `forget` is the executor's."""

    def __init__(self, baked: BakedPlan, forget: Callable[[Collection[Buffer]], None]) -> None:
        self._baked, self._forget = baked, forget
        self._steps: dict[int, int] = {}  # the last one drawn of each state
        self._skipped: dict[int, int] = {}  # and how many before that were not

    def lose(self) -> None:
        """The executor has dropped its buffers."""
        self._steps.clear()

    def follow(self, seconds: float) -> Plan:
        """The frame at a time, after the steps that are due. It ends on `SCREEN`."""
        baked, seconds = self._baked, min(max(seconds, 0.0), self._baked.duration)
        for number in [each for each in self._steps if baked.states[each].end < seconds]:
            self._drop(number)
        clip = baked.clip_at(seconds)
        before, picture = Plan(), clip.at(seconds)
        for scene in clip.entry["feedback"]:
            goal = max(math.floor((seconds - scene["origin"]) * RATE + SLACK), 0)
            if (number := scene.get("buffers")) is not None:
                before += self._advance(number, goal)
                readers = _readers(picture, baked.states[number].buffers)
                _adjust(readers, baked.counters, less=self._skipped[number])
            if "memory" in scene:
                number, memory = scene["memory"], baked.states[scene["memory"]]
                if (
                    not goal - scene["reach"] - 1
                    <= self._steps.get(number, -math.inf)
                    < goal + CATCH_UP
                ):
                    before += self._restart(number, goal - 1)
                if (due := goal - self._steps[number]) > 0:
                    _adjust(_readers(picture, memory.buffers), baked.deltas, due)
                    self._steps[number] = goal
                else:
                    picture = [draw for draw in picture if draw.targets[0] not in memory.buffers]
        return before + picture

    def _advance(self, number: int, goal: int) -> Plan:
        state, plan = self._baked.states[number], Plan()
        if not state.has_feedback:
            if self._steps.get(number) != goal:
                self._steps[number], self._skipped[number] = goal - 1, 0
        elif self._steps.get(number, math.inf) > goal + CATCH_UP:
            # Shaders set themselves up in their first step, so that is never skipped.
            plan += self._restart(number, 0) + state.step(0)
        while (last := self._steps[number]) < goal:
            step = self._steps[number] = last + 1 if goal - last <= CATCH_UP else goal
            self._skipped[number] += step - last - 1
            draws = state.step(step)
            _adjust(draws, self._baked.deltas, min(step - last, LONGEST_DELTA))
            _adjust(draws, self._baked.counters, less=self._skipped[number])
            plan += draws
        return plan

    def _restart(self, number: int, step: int) -> Plan:
        states = self._baked.states
        for other in list(self._steps):  # a scene whose cuts are wired differently shares buffers
            if not set(states[other].buffers).isdisjoint(states[number].buffers):
                del self._steps[other]
        self._steps[number], self._skipped[number] = step, 0
        return self._baked.clear(states[number])

    def _drop(self, number: int) -> None:
        del self._steps[number]
        self._forget(self._baked.states[number].buffers)


def _readers(plan: Plan, buffers: Collection[Buffer]) -> Plan:
    def reads(value: object) -> bool:
        read = value.buffer if isinstance(value, Sampled) else value
        return isinstance(read, Buffer) and read in buffers

    return [draw for draw in plan if any(map(reads, draw.values.values()))]


def _adjust(plan: Plan, names: Collection[str], factor: int = 1, less: int = 0) -> None:
    for draw in plan:
        for name in draw.values.keys() & names:
            draw.values[name] = draw.values[name] * factor - less  # type: ignore[index]
