"""Renders and encodes pieces. The same code runs on this machine and on a cluster's workers."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from marchline.files import whole_file
from marchline.record.job import Job
from marchline.record.piece import PieceWriter, check_encoder
from marchline.record.progress import Advance
from marchline.render import Renderer

log = logging.getLogger("marchline")

QUEUE_BYTES = 16 * 2**20  # of pictures waiting for the encoder
NO_HIT = np.float32(1e10)  # the depth of the sky: compositors choke on infinity


class PieceRenderer:
    """Creating one opens the encoder and compiles the job's shaders. It belongs to one thread.

    A cluster's workers compile `alone`, since they have a core each at most.
    """

    def __init__(self, job: Job, gpu: int | None = None, *, alone: bool = False) -> None:
        check_encoder(job)
        samples = 1 if job.encoding.is_depth else job.samples
        self._renderer = Renderer(
            job.timeline, job.size, samples, shutter=job.shutter_time, gpu=gpu, compute=job.compute
        )
        self.description = self._renderer.description
        try:
            self._renderer.prepare(job.start, job.end, alone)
        except BaseException:
            self.close()
            raise
        self._job = replace(job, compute=self._renderer.compute)
        if job.compute and not self._job.compute:
            log.warning("This driver has no compute shaders, so its frames may differ slightly.")

    def close(self) -> None:
        self._renderer.close()

    def make(self, pieces: Mapping[range, Path], advance: Advance) -> None:
        """Write each range of frames to its file. A second thread encodes meanwhile."""
        waiting: deque[Future[None]] = deque()
        with _Encoder(self._job) as encoder, ThreadPoolExecutor(1, "encoder") as thread:
            drawn = self._draw(self._job.seconds_at(frame) for frames in pieces for frame in frames)
            for frames, path in pieces.items():
                waiting.append(thread.submit(encoder.begin, path))
                for frame, pixels in zip(frames, drawn, strict=False):
                    waiting.append(thread.submit(encoder.add, pixels, frame == frames[-1]))
                    advance(1)
                    room = QUEUE_BYTES // pixels.nbytes + 1
                    while waiting and (len(waiting) > room or waiting[0].done()):
                        waiting.popleft().result()
            for step in waiting:
                step.result()

    def _draw(self, times: Iterable[float]) -> Iterator[NDArray[Any]]:
        encoding = self._job.encoding
        if encoding.is_depth:
            return (np.minimum(self._renderer.depth(seconds), NO_HIT) for seconds in times)
        if encoding.codec == "exr":
            return map(self._renderer.linear, times)
        return self._renderer.stream(times, bits=8 if encoding.bits == 8 else 16)


class _Encoder:
    """Steps that run in order on the encoder's thread. A piece with a failed step is dropped."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._file = ExitStack()
        self._writer: PieceWriter | None = None

    def begin(self, path: Path) -> None:
        with ExitStack() as file:
            self._writer = PieceWriter(self._job, file.enter_context(whole_file(path)))
            self._file = file.pop_all()

    def add(self, pixels: NDArray[Any], last: bool) -> None:
        writer, self._writer = self._writer, None
        if writer:
            with self._file as file:
                writer.add(pixels)
                if last:
                    writer.finish()
                else:
                    self._writer, self._file = writer, file.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: Any) -> None:
        self._writer = None
        self._file.__exit__(*failure)
