"""A timeline to a baked plan: every frame is composed, and nothing is drawn."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Generic, NamedTuple, TypeVar

from marchline.baked_plan import container
from marchline.baked_plan.clips import ClipWriter, is_table
from marchline.baked_plan.container import RATE, Json
from marchline.baked_plan.tables import Tables
from marchline.render.compose import compose
from marchline.render.feedback import steps
from marchline.render.plan import SCREEN, Buffer, Plan, Program, Sampled, Size
from marchline.render.shaders import buffer_of
from marchline.render.shadertoy import draw_buffers
from marchline.render.source import Options, RowOrders
from marchline.texture import Texture
from marchline.timeline import Timeline
from marchline.timeline.frame import Past, Scene, State, step_at
from marchline.timeline.timing import INSIDE, INSTANT

T = TypeVar("T")

SIZE = 1920, 1080
# The uniforms that a player changes when it skips steps: it multiplies the first kind, and leaves
# the skipped steps out of the second.
DELTAS, COUNTERS = ("elapsed", "iTimeDelta"), ("iFrame",)
# A clip is all in memory while it is written, which limits its frames and its tables' numbers.
LONGEST_CLIP, LARGEST_CLIP = 2048, 2**25
SORTING_GAP = RATE // 2  # frames between chances for copies to change rows, which ends a clip
SAMPLED = (Buffer, Sampled, Texture)


class Composed(NamedTuple, Generic[T]):
    """A frame's time or a step, with its plan."""

    number: int
    moment: T
    orders: RowOrders
    plan: Plan


@dataclass
class Feedback:
    """A state, and the steps of it that the demo needs."""

    state: State
    past: Past
    is_memory: bool
    entry: Json
    steps: set[int] = field(default_factory=set)


def bake(
    timeline: Timeline,
    size: Size = SIZE,
    samples: int = 0,
    progress: Callable[[float], object] = lambda share: None,
) -> bytes:
    """`size` sets the aspect, and how finely text is drawn. `samples` adds refined stills."""
    return container.write(*Baker(timeline, size, samples).bake(progress))


class Baker:
    def __init__(self, timeline: Timeline, size: Size = SIZE, samples: int = 0) -> None:
        self._timeline, self._options, self._samples = timeline, Options(size), samples
        self._tables, self._states = Tables(), list[Feedback]()

    @property
    def programs(self) -> list[Program]:
        """Those of the header, in its order, each with the origins of its lines."""
        return self._tables.sources

    def bake(self, progress: Callable[[float], object]) -> tuple[Json, bytes]:
        timeline, clips = self._timeline, []
        for shot in timeline.shots:
            settled = min(shot.entrance.end, shot.end) if shot.entrance else shot.start
            for start, end in ((shot.start, settled), (settled, shot.end)):
                for clip in self._passage(start, end, shot.origin.clock[0]):
                    clips.append(clip)
                    progress(clip["end"] / timeline.duration)
        states = [each.entry | {"steps": list(self._steps(each))} for each in self._states]
        clear = self._tables.program(steps.clear([SCREEN])[0].program).number if states else None
        header = {
            "title": timeline.title,
            "duration": timeline.duration,
            "size": self._options.size,
            "shots": [{"name": s.name, "start": s.start, "end": s.end} for s in timeline.shots],
            "clips": clips,
            "states": states,
            "clear": clear,
            "deltas": DELTAS,
            "counters": COUNTERS,
        }
        return header | self._tables.header, bytes(self._tables.data)

    def _passage(self, start: float, end: float, origin: float) -> Iterator[Json]:
        """Frames fall on the steps of the scene's clock, with one more at each end."""
        if end - start <= INSTANT:
            return
        first = step_at(start - origin)
        last = max(math.ceil((end - origin) * RATE - 1e-6), first + 1)
        ticks = [origin + step / RATE for step in range(first, last + 1)]
        times = (max(min(tick, end - INSIDE), start) for tick in ticks)
        for run in self._runs(times, self._live):
            begins, ends = ticks[run[0].number], ticks[min(run[-1].number + 1, len(ticks) - 1)]
            span = {"start": max(begins, start), "end": min(ends, end)}
            if span["start"] < span["end"]:
                yield {"first": begins, **span, **self._clip(run, span["start"], span["end"])}

    def _clip(self, run: list[Composed[float]], start: float, end: float) -> Json:
        def still(index: int) -> Plan:
            _, seconds, orders, _ = run[index]
            options = replace(self._options, samples=self._samples, orders=RowOrders(orders.kept))
            return compose(self._timeline.at(seconds), options, SCREEN)

        frame = self._timeline.at(run[-1].moment)
        is_full_size = steps.needs_full_size(frame)
        writer = ClipWriter(self._tables, ("iTime", "iDate") if is_full_size else ())
        scenes = steps.scenes_with_state(frame)
        return writer.write([each.plan for each in run], still if self._samples else None) | {
            "shot": frame.scene.shot,
            "inTransition": bool(frame.handover),
            "isFullSize": is_full_size,
            "feedback": [self._feedback(scene, start, end) for scene in scenes],
        }

    def _live(self, seconds: float, options: Options) -> Plan:
        frame = self._timeline.at(seconds)
        pasts = (scene.past for scene in steps.scenes_with_state(frame))
        remembered = tuple((past.memory.name, 1 / RATE) for past in pasts if past and past.memory)
        return compose(frame, replace(options, is_live=True, remembered=remembered), SCREEN)

    def _feedback(self, scene: Scene, start: float, end: float) -> Json:
        """What a scene builds on between two times: its buffers, and its filters' memory."""
        past, origin = scene.past, scene.clock.time - scene.clock.t
        assert past
        reach = step_at(scene.clock.t) - steps.first_remembered(scene) if past.memory else 0
        first, last = max(step_at(start - origin) - reach, 0), step_at(end - origin)
        entry: Json = {"origin": origin, "reach": reach}
        if past.buffers:
            buffers = [buffer_of(each.target) for each in past.passes(0) if each.target]
            entry["buffers"] = number = self._state(past.buffers, past, False, buffers, end)
            since = 0 if past.buffers.has_feedback else first
            self._states[number].steps.update(range(since, last + 1))
        if past.memory:
            memories = steps.memories(scene, past.memory.name)
            entry["memory"] = number = self._state(past.memory, past, True, memories, end)
            self._states[number].steps.update(range(first, last) if self._samples else ())
        return entry

    def _state(
        self, state: State, past: Past, is_memory: bool, buffers: Iterable[Buffer], end: float
    ) -> int:
        known = [each.state[:2] for each in self._states]
        if state[:2] not in known:
            numbers = list(map(self._tables.buffer, buffers))
            entry = {"buffers": numbers, "hasFeedback": state.has_feedback}
            self._states.append(Feedback(state, past, is_memory, entry))
        number = [*known, state[:2]].index(state[:2])
        self._states[number].entry["end"] = end
        return number

    def _steps(self, feedback: Feedback) -> Iterator[Json]:
        def plan(step: int, options: Options) -> Plan:
            if feedback.is_memory:
                return steps.remember(feedback.past.scene(step), feedback.state.name, options)
            return draw_buffers(feedback.past.passes(step), True, step)

        numbered = enumerate(sorted(feedback.steps))
        for _, unbroken in itertools.groupby(numbered, lambda pair: pair[1] - pair[0]):
            for run in self._runs((step for _, step in unbroken), plan):
                writer = ClipWriter(self._tables, is_exact=not feedback.is_memory)
                yield {"start": run[0].moment, **writer.write([each.plan for each in run])}

    def _runs(
        self, moments: Iterable[T], plan_of: Callable[[T, Options], Plan]
    ) -> Iterator[list[Composed[T]]]:
        """Each is emptied when the next is asked for."""

        def composed() -> Iterator[Composed[T]]:
            orders = RowOrders({})
            for index, moment in enumerate(moments):
                orders = RowOrders(dict(orders.kept), index % SORTING_GAP == 0)
                yield Composed(
                    index, moment, orders, plan_of(moment, replace(self._options, orders=orders))
                )

        for run in map(itemgetter(1), itertools.groupby(composed(), self._structure)):
            some = [next(run)]
            values = (each for draw in some[0].plan for each in draw.values.values())
            tables = {each for each in values if isinstance(each, Texture) and is_table(each)}
            numbers = 1 + sum(each.pixels.size for each in tables)
            longest = max(min(LONGEST_CLIP, LARGEST_CLIP // numbers), 1)
            for index, each in enumerate(run):
                if index and index % longest == 0:
                    yield some
                    del some[:-1]  # they share a frame, to blend all the way
                some.append(each)
            yield some
            some.clear()  # before the next is composed

    def _structure(self, composed: Composed[T]) -> list[object]:
        """All that must stay the same through a clip."""
        found: list[object] = [composed.orders.kept]
        for program, targets, values, blend, mask, _ in composed.plan:
            found += program.body.text, targets, blend, mask, tuple(values)
            for value in [each for each in values.values() if type(each) in SAMPLED]:
                if not isinstance(value, Texture):
                    found.append(value)
                elif is_table(value):
                    found += value.pixels.shape, value.pixels.dtype, value.wrap, value.filter
                else:
                    found.append(self._tables.texture(value))
        return found
