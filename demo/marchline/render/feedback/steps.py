"""One step of a scene's buffers or of its filters' memory, as a plan."""

import math
from collections.abc import Iterable
from dataclasses import replace

from marchline.glsl.pragmas import layout, memory_seconds
from marchline.render.compose import accumulate
from marchline.render.plan import Buffer, Draw, Plan
from marchline.render.post.filters import blur_lens, memory_of, run_filters
from marchline.render.shaders import buffer_of, engine_program
from marchline.render.shadertoy import draw_buffers, is_stepped
from marchline.render.source import Options
from marchline.timeline.frame import STEP_RATE, Frame, Scene, step_at


def scenes_with_state(frame: Frame) -> list[Scene]:
    scenes = [frame.scene, *([frame.handover.outgoing] if frame.handover else [])]
    return [scene for scene in scenes if scene.past]


def needs_full_size(frame: Frame) -> bool:
    """A Shadertoy shader counts on its buffers having its own pixels, and those cannot shrink."""
    return any(map(is_stepped, scenes_with_state(frame)))


def replay_from(frame: Frame) -> float:
    """The earliest time in the demo whose step this frame depends on."""
    times = [frame.time]
    for scene in scenes_with_state(frame):
        buffers = scene.past and scene.past.buffers
        first = 0 if buffers and buffers.has_feedback else first_remembered(scene)
        times.append(frame.time - scene.clock.t + first / STEP_RATE)
    return min(times)


def first_remembered(scene: Scene) -> int:
    """The earliest step that the filters' memories reach. In a chain, they add up."""
    seconds = sum(memory_seconds(each.shader, each.values, each.animated) for each in scene.filters)
    return max(step_at(scene.clock.t) - math.ceil(max(seconds, 0.0) * STEP_RATE), 0)


def memories(scene: Scene, name: str) -> tuple[Buffer, ...]:
    filters = enumerate(scene.filters)
    return tuple(memory_of(name, index) for index, each in filters if layout(each.shader).memory)


def remember(scene: Scene, name: str, options: Options) -> Plan:
    """Draw the scene into its memories. One sample does, so that a step is the same everywhere."""
    options = Options(options.size, options.mode, bake=options.bake, orders=options.orders)
    last = max(index for index, each in enumerate(scene.filters) if layout(each.shader).memory)
    frame = (scene.past and scene.past.morph(scene)) or Frame(scene.clock.time, scene)
    scene = replace(scene, filters=scene.filters[: last + 1])
    picture, (plan,) = accumulate(frame, 0, options)
    options = replace(options, remembered=((name, 1 / STEP_RATE),))
    run_filters(plan, scene, blur_lens(plan, picture, options), 0, options)
    return plan


def warm_up_plan(frame: Frame, options: Options) -> Plan:
    """Draws with every program that the frame's steps need, to be compiled and not run."""
    plan: Plan = []
    for scene in scenes_with_state(frame):
        assert scene.past
        passes = scene.past.passes(0)
        plan += clear(buffer_of(each.target) for each in passes if each.target)
        plan += draw_buffers(passes, options.bake, 0)
        if memory := scene.past.memory:
            plan += clear(memories(scene, memory.name)) + remember(scene, memory.name, options)
    return plan


def clear(buffers: Iterable[Buffer]) -> Plan:
    """Both halves of each."""
    return [Draw(engine_program("shadertoy/clear"), (each,), {}) for each in buffers] * 2


def copy(source: Buffer, target: Buffer) -> Draw:
    return Draw(engine_program("feedback/copy"), (target,), {"source": source})
