"""A frame to a plan: sum each shot's samples, filter them, develop the result and add overlays."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

from marchline.render import sampling
from marchline.render.overlay import overlay_draws
from marchline.render.plan import OUTPUT, SCREEN, Blend, Buffer, Draw, Format, Plan
from marchline.render.post.develop import develop
from marchline.render.post.filters import Picture, blur_lens, run_filters
from marchline.render.raymarch import Raymarched
from marchline.render.sampling import Sample
from marchline.render.shaders import engine_program
from marchline.render.shadertoy import Shadertoy, is_stepped
from marchline.render.source import Accumulation, Options, PictureSource, View
from marchline.timeline.frame import Frame

# The frame at some seconds from the one being drawn, for motion blur.
Nearby: TypeAlias = Callable[[float], Frame]

HALF_FLOAT_SUMS = 16  # more draws than this would add up visible rounding
FULL_FLOAT_PIXELS = 2**24  # larger pictures stay in half floats, to fit in memory


def compose(frame: Frame, options: Options, target: Buffer, nearby: Nearby | None = None) -> Plan:
    """A whole frame. The target has the output's size, or is the screen."""
    plan: Plan = []
    if is_stepped(frame.scene) and not (frame.scene.filters or frame.handover):
        # Its colours are final, so it costs no more than its own passes.
        plan += Shadertoy(View(frame.scene), options, 0).show(target, frame.fade)
        return plan + _overlays(frame, options, target)
    pictures = []
    for slot in range(len(views(frame))):
        picture, steps = accumulate(frame, slot, options, nearby)
        plan += (draw for step in steps for draw in step)
        pictures.append(picture)
    return present(plan, frame, pictures, options, target)


def refine(frame: Frame, options: Options) -> Iterator[tuple[Plan, int]]:
    """The same frame in steps, each of which shows the samples so far, and gives their number."""
    sums = [accumulate(frame, slot, options, name="sum") for slot in range(len(views(frame)))]
    for taken in range(4, options.samples + 1, 4):
        plan: Plan = []
        pictures = []
        for slot, (total, steps) in enumerate(sums):
            before, after = (min(count, total.samples) for count in (taken - 4, taken))
            first, last = (len(steps) * count // total.samples for count in (before, after))
            mean = Buffer(f"light {slot}")
            values = {"source": total.buffer, "factor": total.samples / after}
            plan += (draw for step in steps[first:last] for draw in step)
            plan.append(Draw(engine_program("post/scale"), (mean,), values))
            pictures.append(total._replace(buffer=mean, samples=after))
        yield present(plan, frame, pictures, options, SCREEN), taken


def linear(frame: Frame, options: Options, nearby: Nearby | None = None) -> tuple[Plan, Buffer]:
    """The incoming shot before its filters and the tone map, and the buffer that holds it."""
    picture, steps = accumulate(frame, 0, options, nearby)
    plan = [draw for step in steps for draw in step]
    return plan, blur_lens(plan, picture, options).buffer


def views(frame: Frame) -> list[View]:
    """The incoming shot, then the outgoing one if it is a picture of its own."""
    scene, handover = frame.scene, frame.handover
    if not handover:
        return [View(scene)]
    if "morph" in handover.transition.shader.functions:
        return [View(scene, handover)]
    return [View(scene), View(handover.outgoing)]


def source_of(view: View, options: Options, slot: int = 0) -> PictureSource:
    """`slot` tells apart the buffers of the two shots in a transition."""
    return (Shadertoy if view.scene.image else Raymarched)(view, options, slot)


def accumulate(
    frame: Frame, slot: int, options: Options, nearby: Nearby | None = None, name: str = "light"
) -> tuple[Picture, list[Plan]]:
    """The mean of a shot's samples, and a plan for each sample or packet."""
    view = views(frame)[slot]
    options = replace(options, samples=1, shutter=0.0) if is_stepped(view.scene) else options
    source = source_of(view, options, slot)
    in_packets = source.takes_packets and not (options.shutter or options.samples % 4)
    count = options.samples // 4 if in_packets else options.samples
    samples = sampling.packets(count) if in_packets else sampling.pattern(count)
    precise = options.full_floats or options.bits > 8 or source.is_display_referred
    precise = (precise or count > HALF_FLOAT_SUMS) and math.prod(options.size) <= FULL_FLOAT_PIXELS
    target = Buffer(f"{name} {slot}", Format.RGBA32F if precise else Format.RGBA16F)

    def source_at(sample: Sample) -> PictureSource:
        if not (nearby and options.shutter and sample.moment):
            return source
        shown = views(nearby(sample.moment * options.shutter))
        # A transition may end while the shutter is open.
        return source.at(shown[slot]) if slot < len(shown) else source

    steps = []
    for index, sample in enumerate(samples):
        into = Accumulation(target, 1 / count, Blend.ADD if index else Blend.REPLACE)
        steps.append([*(() if index else source.shared()), *source_at(sample).sample(sample, into)])
    return Picture(target, source, options.samples, source.is_display_referred), steps


def present(
    plan: Plan, frame: Frame, pictures: Sequence[Picture], options: Options, target: Buffer
) -> Plan:
    """The plan that draws each shot's light, carried on to the finished frame."""
    scenes = [frame.scene, *([frame.handover.outgoing] if frame.handover else [])]
    pictures = [blur_lens(plan, picture, options) for picture in pictures]
    # The two shots of a morph share one picture, and each has its own filters.
    shown = [
        run_filters(plan, scene, pictures[side % len(pictures)], side, options)
        for side, scene in enumerate(scenes)
    ]
    if target is SCREEN:
        small = Buffer("developed", Format.RGBA8)
        develop(plan, frame, shown, options, small)
        plan.append(Draw(engine_program("post/upscale"), (target,), {"source": small}))
    else:
        develop(plan, frame, shown, options, target)
    return plan + _overlays(frame, options, target)


def _overlays(frame: Frame, options: Options, target: Buffer) -> Plan:
    return [] if options.mode.is_view else [*overlay_draws(frame, options.size, target)]


def output_buffer(bits: int) -> Buffer:
    return Buffer("output", Format.RGBA16 if bits > 8 else Format.RGBA8, OUTPUT)
