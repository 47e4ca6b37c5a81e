"""Plays a baked plan, and keeps its feedback going, by the rules of `History.follow`."""

import math
from collections.abc import Callable, Collection

from marchline.baked_plan.container import RATE
from marchline.baked_plan.reading import SLACK, BakedPlan
from marchline.render.plan import Buffer, Plan

CATCH_UP = 3  # the most steps that a frame makes up, or waits for, rather than skip
LONGEST_DELTA = 6  # steps that a buffer's shader is told have passed, however many were skipped


class Playback:
    """Each plan that it gives must be drawn, in order. `forget` is the executor's."""

    def __init__(self, baked: BakedPlan, forget: Callable[[Collection[Buffer]], None]) -> None:
        self._baked, self._forget = baked, forget
        self._steps: dict[int, int] = {}  # the last one drawn of each state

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
            if "buffers" in scene:
                before += self._advance(scene["buffers"], goal)
            if "memory" in scene:
                number, memory = scene["memory"], baked.states[scene["memory"]]
                if (
                    not goal - scene["reach"] - 1
                    <= self._steps.get(number, -math.inf)
                    < goal + CATCH_UP
                ):
                    before += self._restart(number, goal - 1)
                if (due := goal - self._steps[number]) > 0:
                    picture, self._steps[number] = self._skip(picture, due, memory.buffers), goal
                else:
                    picture = [draw for draw in picture if draw.targets[0] not in memory.buffers]
        return before + picture

    def _advance(self, number: int, goal: int) -> Plan:
        state, plan = self._baked.states[number], Plan()
        if not state.has_feedback:
            if self._steps.get(number) != goal:
                self._steps[number] = goal - 1
        elif self._steps.get(number, math.inf) > goal + CATCH_UP:
            # Shaders set themselves up in their first step, so that is never skipped.
            plan += self._restart(number, 0) + state.step(0)
        while (last := self._steps[number]) < goal:
            step = self._steps[number] = last + 1 if goal - last <= CATCH_UP else goal
            plan += self._skip(state.step(step), min(step - last, LONGEST_DELTA))
        return plan

    def _restart(self, number: int, step: int) -> Plan:
        states = self._baked.states
        for other in list(self._steps):  # a scene whose cuts are wired differently shares buffers
            if not set(states[other].buffers).isdisjoint(states[number].buffers):
                del self._steps[other]
        self._steps[number] = step
        return self._baked.clear(states[number])

    def _skip(self, plan: Plan, steps: int, reading: Collection[Buffer] = ()) -> Plan:
        """Tell the draws, or only those that read some buffers, that several steps have passed."""
        for draw in plan if steps > 1 else ():
            reads = (each in reading for each in draw.values.values() if isinstance(each, Buffer))
            if not reading or any(reads):
                for name in draw.values.keys() & self._baked.deltas:
                    draw.values[name] *= steps  # type: ignore[index]
        return plan

    def _drop(self, number: int) -> None:
        del self._steps[number]
        self._forget(self._baked.states[number].buffers)
