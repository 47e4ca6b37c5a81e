"""Which step each kept picture is at, and the draws that bring it to another."""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace

from marchline.render.feedback import steps
from marchline.render.plan import Buffer, Format, Plan, Share, Size
from marchline.render.shaders import buffer_of
from marchline.render.shadertoy import draw_buffers
from marchline.render.source import Options
from marchline.timeline.frame import STEP_RATE, Frame, Past, Scene, State, step_at

SPARE_BYTES = 512 * 2**20  # for checkpoints, and for the state of scenes that are off the screen
CHECKPOINT_STEPS = 30  # the least gap between two; it doubles whenever they fill their room
CATCH_UP = 3  # the most steps that a live frame makes up, or waits for, rather than skip
LONGEST_DELTA = 0.1  # seconds that a shader is told have passed, however many steps were skipped


@dataclass
class Kept:
    """The buffers of one state."""

    state: State
    buffers: tuple[Buffer, ...]
    saved: tuple[Buffer, ...]  # what a checkpoint copies, in turn
    step: int = -1  # the last one drawn
    drawn: int = 0  # how many have been, which is fewer if some were skipped
    is_exact: bool = False
    checkpoints: list[int] = field(default_factory=list)
    saving: int | None = None  # the step whose plan, once it is drawn, leaves a checkpoint
    gap: int = CHECKPOINT_STEPS

    def checkpoint(self, step: int) -> list[Buffer]:
        return [
            each._replace(name=f"{each.name} at {step}.{index}", is_state=False)
            for index, each in enumerate(self.saved)
        ]


class History:
    """It draws nothing itself. Each plan that it gives must be drawn, in order.

    Without `checkpoints`, none is saved until time first goes back.
    """

    def __init__(
        self, forget: Callable[[Collection[Buffer]], None], checkpoints: bool = False
    ) -> None:
        self.progress: float | None = None  # through a replay, from 0 to 1
        self._forget, self._saves = forget, checkpoints
        self._kept: dict[str, Kept] = {}  # the longest unused first
        self._shown: set[str] = set()
        self._size: Size = (0, 0)

    def reset(self) -> None:
        """Start again, when the buffers have been lost or a plan could not be drawn."""
        for name in list(self._kept):
            self._drop(name)

    def seek(self, frame: Frame, options: Options, filters: bool = True) -> Iterator[Plan]:
        """Every step that is missing before the frame can be drawn exactly."""
        try:
            for scene in self._begin(frame, options):
                yield from self._seek(scene, options, filters and not options.mode.is_view)
        finally:
            self.progress = None

    def follow(self, frame: Frame, options: Options) -> tuple[Plan, Options]:
        """For live playback, which skips steps rather than fall behind: what to draw before the
        frame, and the options to compose that with, so that it goes into the filters' memory."""
        plan: Plan = []
        remembered, counted = [], []
        for scene in self._begin(frame, options):
            past, goal = _past(scene), step_at(scene.clock.t)
            if past.buffers:
                kept = self._buffers(past, goal)
                plan += self._follow(kept, past, goal, options)
                counted.append((kept.state.name, kept.drawn - 1))
            if past.memory and not options.mode.is_view:
                kept = self._memory(scene)
                reached = range(max(steps.first_remembered(scene) - 1, 0), goal + CATCH_UP)
                if kept.step not in reached:
                    plan += steps.clear(kept.buffers)
                    kept.step = goal - 1
                if kept.step < goal:
                    remembered.append((kept.state.name, (goal - kept.step) / STEP_RATE))
                    kept.step = goal
                kept.is_exact = False
        if remembered or counted:
            options = replace(options, remembered=tuple(remembered), counted=tuple(counted))
        return plan, options

    def _begin(self, frame: Frame, options: Options) -> list[Scene]:
        scenes = steps.scenes_with_state(frame)
        pasts = [_past(scene) for scene in scenes]
        shown = {state.name for past in pasts for state in (past.buffers, past.memory) if state}
        self._size = options.size
        if shown != self._shown:
            self._shown = shown
            self._make_room(0)
        return scenes

    def _seek(self, scene: Scene, options: Options, filters: bool) -> Iterator[Plan]:
        past, goal = _past(scene), step_at(scene.clock.t)
        # The frame itself is the filters' last step, so their memory stops one short of it.
        memory, first = self._memory(scene) if past.memory and filters else None, goal
        if memory:
            first = steps.first_remembered(scene)
            if not (memory.is_exact and first <= memory.step + 1 <= goal):
                memory.is_exact = False
                yield steps.clear(memory.buffers)
                memory.step, memory.is_exact = first - 1, True
            first = memory.step + 1
        kept = self._buffers(past, goal) if past.buffers else None
        if kept and (plan := self._rewind(kept, first)):
            kept.is_exact = False
            yield plan
            kept.is_exact = True
        start = min(kept.step + 1, first) if kept else first
        for step in range(start, goal + 1):
            self.progress = (step - start) / (goal + 1 - start)
            if kept and kept.step < step:
                kept.is_exact = False  # if the plan is abandoned
                yield self._step(kept, past, step, options, is_exact=True)
                self._arrive(kept, step)
            if memory and first <= step < goal:
                memory.is_exact = False
                yield steps.remember(past.scene(step), memory.state.name, options)
                memory.step, memory.is_exact = step, True

    def _follow(self, kept: Kept, past: Past, goal: int, options: Options) -> Plan:
        plan: Plan = []
        is_near = kept.step >= 0 and abs(goal - kept.step) <= CATCH_UP
        ahead = any(kept.step < step <= goal for step in kept.checkpoints)
        if not kept.state.has_feedback or (not is_near and (ahead or not 0 <= kept.step < goal)):
            plan = self._rewind(kept, goal)
        while kept.step < goal:
            # Shaders set themselves up in their first step, so that is never skipped.
            step = kept.step + 1 if kept.step < 0 or goal - kept.step <= CATCH_UP else goal
            kept.is_exact &= step == kept.step + 1
            plan += self._step(kept, past, step, options, kept.is_exact)
            self._arrive(kept, step, kept.is_exact)
        return plan

    def _rewind(self, kept: Kept, goal: int) -> Plan:
        """To the latest exact state at or before a step."""
        if not kept.state.has_feedback:
            if not kept.is_exact or kept.step != goal:
                kept.step, kept.drawn, kept.is_exact = goal - 1, goal, True
            return []
        start = max((step for step in kept.checkpoints if step <= goal), default=-1)
        if kept.is_exact and start <= kept.step <= goal:
            return []
        self._saves |= kept.is_exact and kept.step > goal
        kept.step, kept.drawn, kept.is_exact = start, start + 1, True
        if start < 0:
            return steps.clear(kept.buffers)
        return list(map(steps.copy, kept.checkpoint(start), kept.saved))

    def _step(self, kept: Kept, past: Past, step: int, options: Options, is_exact: bool) -> Plan:
        delta = min((step - kept.step) / STEP_RATE, LONGEST_DELTA)
        plan = draw_buffers(past.passes(step), options.bake, kept.drawn, delta)
        is_due = step > 0 and step % kept.gap == 0 and step not in kept.checkpoints
        if is_exact and is_due and self._saves and kept.state.has_feedback:
            fits = self._make_room(self._bytes(kept.saved))
            if fits and step % kept.gap == 0:
                kept.saving = step
                # A buffer that is saved twice has both halves saved, the older one first.
                copies = list(map(steps.copy, kept.saved, kept.checkpoint(step)))
                older = len(kept.saved) - len(kept.buffers)
                return copies[:older] + plan + copies[older:]
        return plan

    def _arrive(self, kept: Kept, step: int, is_exact: bool = True) -> None:
        kept.step, kept.drawn, kept.is_exact = step, kept.drawn + 1, is_exact
        if kept.saving == step and is_exact:
            kept.checkpoints.append(step)
        kept.saving = None

    def _buffers(self, past: Past, step: int) -> Kept:
        def buffers() -> tuple[tuple[Buffer, ...], tuple[Buffer, ...]]:
            passes = [(buffer_of(p.target), p.effect.shader) for p in past.passes(step) if p.target]
            # Where a shader discards a pixel, the buffer's other half shows.
            older = tuple(buffer for buffer, shader in passes if shader.discards)
            return (own := tuple(buffer for buffer, _ in passes)), older + own

        assert past.buffers
        return self._find(past.buffers, buffers)

    def _memory(self, scene: Scene) -> Kept:
        state = _past(scene).memory
        assert state
        return self._find(state, lambda: (steps.memories(scene, state.name), ()))

    def _find(
        self, state: State, buffers: Callable[[], tuple[tuple[Buffer, ...], tuple[Buffer, ...]]]
    ) -> Kept:
        if state.name in self._kept and self._kept[state.name].state.wiring != state.wiring:
            self._drop(state.name)
        kept = self._kept.pop(state.name, None) or Kept(state, *buffers())
        if kept.state.inputs != state.inputs:
            self._thin(kept, 0)
            kept.is_exact, kept.gap = False, CHECKPOINT_STEPS
        kept.state, self._kept[state.name] = state, kept
        return kept

    def _make_room(self, wanted: int) -> bool:
        """Thin out checkpoints, and then drop the longest unused states, until `wanted` fits."""
        while wanted + sum(map(self._spare_bytes, self._kept.values())) > SPARE_BYTES:
            fullest = max(self._kept.values(), key=lambda kept: len(kept.checkpoints))
            unused = [name for name in self._kept if name not in self._shown]
            if len(fullest.checkpoints) > (2 if unused else 1):
                self._thin(fullest, 2 * fullest.gap)
            elif unused:
                self._drop(unused[0])
            else:
                return False
        return True

    def _thin(self, kept: Kept, gap: int) -> None:
        """Keep the checkpoints that are a multiple of `gap`; with 0, none."""
        for step in [step for step in kept.checkpoints if not gap or step % gap]:
            kept.checkpoints.remove(step)
            self._forget(kept.checkpoint(step))
        kept.gap = gap

    def _drop(self, name: str) -> None:
        self._thin(kept := self._kept.pop(name), 0)
        self._forget(kept.buffers)

    def _spare_bytes(self, kept: Kept) -> int:
        idle = 0 if kept.state.name in self._shown else 2 * self._bytes(kept.buffers)
        return idle + len(kept.checkpoints) * self._bytes(kept.saved)

    def _bytes(self, buffers: Collection[Buffer]) -> int:
        sizes = (self._size if isinstance(each.size, Share) else each.size for each in buffers)
        depths = (16 if each.format is Format.RGBA32F else 8 for each in buffers)
        return sum(math.prod(size) * depth for size, depth in zip(sizes, depths, strict=True))


def _past(scene: Scene) -> Past:
    assert scene.past
    return scene.past
