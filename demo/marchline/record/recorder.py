"""A recording from start to end: find the missing pieces, have them made, join, publish."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Protocol, TypeAlias

from marchline.errors import MarchlineError, Position, raise_all
from marchline.files import writing
from marchline.record.fingerprint import fingerprint
from marchline.record.job import Job
from marchline.record.join import join
from marchline.record.output import PieceStore
from marchline.record.piece import is_whole, used_compute
from marchline.record.progress import Advance, progress

log = logging.getLogger("marchline")

PATIENCE = 5.0  # seconds without a word to the user


class WorkerPool(Protocol):
    """Whatever makes pieces: one piece renderer here, or a cluster of them."""

    description: str

    def make(self, pieces: Mapping[range, Path], advance: Advance) -> None: ...


OpenPool: TypeAlias = Callable[[Job], AbstractContextManager[WorkerPool]]


def record(
    job: Job, output: Path, open_pool: OpenPool, overwrite: bool = False, draft: bool = False
) -> None:
    """`overwrite` replaces the output and, unless this is a `draft`, other recordings' pieces."""
    if job.timeline.music:
        job.timeline.music.samples(0, 1)  # decoded now, so that a bad file fails before the wait
    # Before the fingerprint, since this is when plugins open the files that they need.
    _try_frames(job)
    store = PieceStore(output, job, fingerprint(job), overwrite)
    with writing(output), store.locked():
        store.check()
        with _resumable(store):
            if not store.joined.exists():
                pieces = {frames: store.piece(frames) for frames in job.pieces}
                _make_missing(store, pieces, open_pool)
                with store.joining() as outputs:
                    join(job, pieces, outputs)
            store.publish()
        if overwrite and not draft:
            store.remove_work(own=False)
        elif store.has_work(own=False):
            log.warning(
                "%s still holds an unfinished recording with other files or settings. "
                "Its own command goes on from there, with --overwrite. Or delete that folder.",
                store.folder,
            )
    log.info("Wrote %s: %d frames at %dx%d.", output, job.count, *job.size)


def _try_frames(job: Job) -> None:
    """Evaluate the timeline, so that an expression fails now and not after hours of rendering."""
    failures: dict[Position | None, MarchlineError] = {}
    patience = time.monotonic() + PATIENCE
    for seconds in map(job.seconds_at, range(job.count)):
        try:
            job.timeline.at(seconds)
        except MarchlineError as error:
            failures.setdefault(error.position, error)
        if time.monotonic() > patience:
            raise_all(failures.values())
            log.info("Trying every frame before rendering: at %.0f s of %.0f.", seconds, job.end)
            patience = time.monotonic() + PATIENCE
    raise_all(failures.values())


@contextmanager
def _resumable(store: PieceStore) -> Iterator[None]:
    try:
        yield
    except BaseException:
        if store.has_work(own=True):
            log.warning(
                "Stopped. What is finished is in %s, and the same command goes on from it.",
                store.folder,
            )
        raise


def _make_missing(store: PieceStore, pieces: Mapping[range, Path], open_pool: OpenPool) -> None:
    missing = {frames: path for frames, path in pieces.items() if not is_whole(path, frames)}
    job, total = store.job, store.job.count
    done = total - sum(map(len, missing))
    if done:
        log.info("Resuming: %d of %d frames are already in %s.", done, total, store.folder)
    elif store.has_work(own=False):
        log.warning(
            "The pieces in %s come from other files, settings or versions, and are not used.",
            store.folder,
        )
    if missing:
        if done:  # the two kinds of shader round differently, which could show at a seam
            finished = next(path for frames, path in pieces.items() if frames not in missing)
            job = replace(job, compute=used_compute(finished))
        with open_pool(job) as pool:
            log.info("Rendering on %s.", pool.description)
            with progress(done, total) as advance:
                pool.make(missing, advance)
