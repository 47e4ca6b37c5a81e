"""Temporal anti-aliasing and upscaling: each frame adds its samples to those before it.

That beats plain upscaling (see benchmarks/temporal.py) only on shapes that hold still, since the
past is moved by the camera alone. A software renderer pays for it with rays, so there the picture
must also be rough enough to shimmer.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from marchline.render import optics
from marchline.render.buffers import Buffer, scaled
from marchline.render.filters import Exposure
from marchline.render.pipeline import Pipeline, Take
from marchline.timeline.frame import Camera

LONGEST_GAP = 0.25  # seconds between frames; any more is a seek
ROUGH, SMOOTH = 0.85, 0.75  # the roughness at which history starts, and stops
JUDGED_EVERY = 32  # frames, since it reads buffers back
PROBE = (24, 14)  # rays that look for moving shapes
STILL = 1.0  # the most that a typical surface may move in a frame, in the window's pixels


@dataclass(frozen=True, slots=True)
class Past:
    take: Take
    count: int  # of frames so far
    camera: Camera
    picture: Buffer | None  # None while the shot does without


class History:
    """The last picture of each shot on screen."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._pasts: dict[int, Past] = {}

    def keep(self, takes: Sequence[Take]) -> None:
        """Forget the shots that have left the screen."""
        shown = {take.scene.shot for take in takes}
        self._pasts = {shot: past for shot, past in self._pasts.items() if shot in shown}

    def expose(self, take: Take, fresh: Buffer, pitch: float, force: bool | None) -> Exposure:
        pipeline, shot, time = self._pipeline, take.scene.shot, take.scene.clock.time
        past = self._pasts.get(shot)
        if past and not 0 <= time - past.take.scene.clock.time <= LONGEST_GAP:
            past = None
        count = past.count if past else 0
        used = bool(past and past.picture)
        sample = optics.progressive(count if used else 0, pitch)
        camera = pipeline.expose(take, sample, fresh)
        now = Past(take, count + 1, camera, None)
        if "probe" not in pipeline.buffers:
            self._rehearse(fresh, now)
        if force is not None:
            used = force
        elif past and count % JUDGED_EVERY == 1:
            least = SMOOTH if used else ROUGH
            rough = not pipeline.passes.software or pipeline.raymarcher.roughness() >= least
            used = rough and self._holds_still(take, past.take)
        blended = self._blend(fresh, sample, now, past) if used else fresh
        self._pasts[shot] = replace(now, picture=blended if used else None)
        return Exposure(blended, camera)

    def _rehearse(self, fresh: Buffer, now: Past) -> None:
        """Make every buffer and program now, so that none is made in the middle of a shot."""
        self._pipeline.buffers.get("probe", PROBE, PROBE, masked=True)
        for parity, turn in itertools.product((0, 1), repeat=2):
            self._pipeline.buffer(("history", parity, turn), fresh.size)
        self._blend(fresh, optics.Sample(), now, None)

    def _holds_still(self, take: Take, earlier: Take) -> bool:
        """Looks at this frame's shapes and at the last one's, both through this frame's camera."""
        pipeline = self._pipeline
        probe = pipeline.buffers["probe"]
        sample = optics.Sample(pitch=pipeline.size[1] / PROBE[1])
        nearness = []
        for layers, morph in (
            (take.scene.layers, take.morph),
            (earlier.scene.layers, earlier.morph),
        ):
            camera = pipeline.expose(Take(replace(take.scene, layers=layers), morph), sample, probe)
            nearness.append(probe.read()[..., 3])
        now, before = (each[nearness[0] > 0] for each in nearness)
        pixel = 2 * optics.rays(camera, PROBE, sample, pipeline.aspect)["footprint"]
        return not now.size or bool(np.median(abs(before / now - 1)) < STILL * pixel)

    def _blend(self, fresh: Buffer, sample: optics.Sample, now: Past, past: Past | None) -> Buffer:
        pipeline, scene = self._pipeline, now.take.scene
        # The history is larger than the samples, unless that would slow filters that run on it.
        upscale = 2 if not pipeline.passes.software else 1 if scene.filters else 1.3
        width, height = map(min, scaled(fresh.size, upscale), pipeline.size)
        size = width, height
        # Only neighbours share the screen, so odd and even shots can share buffers.
        names = [("history", scene.shot % 2, turn % 2) for turn in (now.count, now.count + 1)]
        picture = pipeline.buffer(names[0], size)
        before = (past and past.picture) or pipeline.buffer(names[1], size)
        values = {
            **optics.rays(now.camera, size, optics.Sample(), pipeline.aspect),
            **optics.projection((past or now).camera, pipeline.aspect),
            "fresh": fresh,
            "freshSize": fresh.size,
            "jitter": sample.jitter,
            "past": before,
            "pastSize": before.size,
            "resolution": size,
            "frames": past.count if past and past.picture else 0,
        }
        pipeline.passes.get("temporal").run(picture, values)
        return picture
