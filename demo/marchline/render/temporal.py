"""Temporal anti-aliasing and upscaling: each frame adds its samples to those before it."""

from collections.abc import Sequence
from dataclasses import dataclass

from marchline.render import optics
from marchline.render.buffers import Buffer, Size
from marchline.render.pipeline import Exposure, Pipeline, Take
from marchline.timeline.frame import Camera

LONGEST_GAP = 0.25  # seconds between frames; any more is a seek
UPSCALE = 1.5  # of the history over the samples


@dataclass(frozen=True, slots=True)
class Past:
    time: float
    count: int  # of frames so far
    picture: Buffer
    camera: Camera


class History:
    """The last picture of each shot on screen."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._pasts: dict[int, Past] = {}

    def keep(self, takes: Sequence[Take]) -> None:
        """Forget the shots that have left the screen."""
        shown = {take.scene.shot for take in takes}
        self._pasts = {shot: past for shot, past in self._pasts.items() if shot in shown}

    def expose(self, take: Take, fresh: Buffer) -> Exposure:
        pipeline, shot, time = self._pipeline, take.scene.shot, take.scene.clock.time
        past = self._pasts.get(shot)
        if past and not 0 <= time - past.time <= LONGEST_GAP:
            past = None
        count = past.count if past else 0
        sample = optics.progressive(count)
        camera = pipeline.expose(take, sample, fresh)

        size = self._size(fresh.size)
        # Only neighbours share the screen, so odd and even shots can share buffers.
        pair = [("history", shot % 2, turn % 2) for turn in (count, count + 1)]
        picture = pipeline.buffer(pair[0], size)
        before = past.picture if past else pipeline.buffer(pair[1], size)
        values = {
            **optics.rays(camera, size, optics.Sample(), pipeline.aspect),
            **optics.projection(past.camera if past else camera, pipeline.aspect),
            "fresh": fresh,
            "freshSize": fresh.size,
            "jitter": sample.jitter,
            "past": before,
            "pastSize": before.size,
            "resolution": size,
            "frames": float(count),
        }
        pipeline.passes.get("temporal").run(picture, values)
        self._pasts[shot] = Past(time, count + 1, picture, camera)
        return Exposure(picture, camera)

    def _size(self, fresh: Size) -> Size:
        width, height = self._pipeline.size
        return min(round(fresh[0] * UPSCALE), width), min(round(fresh[1] * UPSCALE), height)
