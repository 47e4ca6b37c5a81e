"""A recording from start to end: find the missing pieces, have them made, join, publish."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Protocol, TypeAlias

from marchline.files import writing
from marchline.record.identity import fingerprint
from marchline.record.job import Job
from marchline.record.join import join
from marchline.record.output import Store
from marchline.record.piece import is_whole
from marchline.record.progress import Advance, progress

log = logging.getLogger("marchline")


class Crew(Protocol):
    """Whatever makes pieces: a studio here, or a cluster of them."""

    description: str

    def make(self, pieces: Mapping[range, Path], advance: Advance) -> None: ...


Hire: TypeAlias = Callable[[], AbstractContextManager[Crew]]


def record(job: Job, output: Path, hire: Hire, overwrite: bool = False) -> None:
    if job.timeline.music:
        job.timeline.music.samples(0, 1)  # decoded now, so that a bad file fails before the wait
    store = Store(output, job, fingerprint(job), overwrite)
    with writing(output), store.held():
        store.check()
        with _resumable(store):
            if not store.joined.exists():
                pieces = {frames: store.piece(frames) for frames in job.pieces}
                _make_missing(store, pieces, hire)
                with store.joining() as outputs:
                    join(job, pieces, outputs)
            store.publish()
    log.info("Wrote %s: %d frames at %dx%d.", output, job.count, *job.size)


@contextmanager
def _resumable(store: Store) -> Iterator[None]:
    try:
        yield
    except BaseException:
        if store.has_work(own=True):
            log.warning(
                "Stopped. What is finished is in %s, and the same command goes on from it.",
                store.folder,
            )
        raise


def _make_missing(store: Store, pieces: Mapping[range, Path], hire: Hire) -> None:
    missing = {frames: path for frames, path in pieces.items() if not is_whole(path, frames)}
    total = store.job.count
    done = total - sum(map(len, missing))
    if done:
        log.info("Resuming: %d of %d frames are already in %s.", done, total, store.folder)
    elif store.has_work(own=False):
        log.warning(
            "The pieces in %s come from other files, settings or versions, and are not used. "
            "They are removed when this recording is finished.",
            store.folder,
        )
    if missing:
        with hire() as crew:
            log.info("Rendering on %s.", crew.description)
            with progress(done, total) as advance:
                crew.make(missing, advance)
