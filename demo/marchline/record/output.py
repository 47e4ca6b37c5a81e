"""A recording's output, and the folder beside it where the pieces wait."""

import contextlib
import logging
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import filelock

from marchline.errors import MarchlineError
from marchline.files import check_replaceable, rename
from marchline.record.job import Job

log = logging.getLogger("marchline")

NUMBER = re.compile(r"%0?(\d?)d|#{1,9}")
LOCK = "marchline.lock"
OURS = re.compile(r"[0-9a-f]{16}-(\d{7,}\.mov(\.[0-9a-f]{8}\.partial)?|joining|joined)")


def output_names(output: Path, job: Job) -> list[str]:
    """One name, or one for each frame: the number replaces %05d or #####, or ends the stem."""
    if job.encoding.container.muxer:
        return [output.name]
    return [_numbered(output, frame) for frame in range(job.count)]


def _numbered(output: Path, frame: int) -> str:
    if match := NUMBER.search(output.name):
        digits = len(match[0]) if match[1] is None else int(match[1] or 1)
        return f"{output.name[: match.start()]}{frame:0{digits}}{output.name[match.end() :]}"
    return f"{output.stem}{frame:05}{output.suffix}"


@dataclass(frozen=True)
class PieceStore:
    """Holds the work of any number of jobs on one output, each under its fingerprint.

    A job's pieces are joined in `joining`, which is renamed `joined` when all its files are whole.
    They then move out one by one, so a run that is killed even then can be finished.
    """

    output: Path
    job: Job
    fingerprint: str
    overwrite: bool

    @property
    def folder(self) -> Path:
        return self.output.with_name(f"{self.output.name}.pieces")

    @property
    def joined(self) -> Path:
        return self.folder / f"{self.fingerprint}-joined"

    def piece(self, frames: range) -> Path:
        return self.folder / f"{self.fingerprint}-{frames.start:07}.mov"

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other runs out. Afterwards the folders made here stay only if they hold work."""
        is_sequence = not self.job.encoding.container.muxer
        made = [self.output.parent] if is_sequence and not self.output.parent.exists() else []
        for folder in [*made, self.folder]:
            folder.mkdir(exist_ok=True)
        lock = filelock.FileLock(self.folder / LOCK, blocking=False)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise MarchlineError(f"Another run is recording {self.output}.") from None
        try:
            self._remove(
                path for path in self._work() if path.name.endswith(("partial", "joining"))
            )
            yield
        finally:
            # POSIX must unlink a lock before releasing it, and Windows does so itself, after.
            with contextlib.suppress(OSError):
                (self.folder / LOCK).unlink()
            lock.release()
            with contextlib.suppress(OSError):
                for folder in [self.folder, *made]:
                    folder.rmdir()

    def check(self) -> None:
        """Refuse to go on if finishing would replace anything unasked."""
        names = self._unpublished() if self.joined.exists() else output_names(self.output, self.job)
        paths = map(self.output.with_name, names)
        check_replaceable(paths, self.overwrite, self.job.timeline.files)

    def has_work(self, own: bool) -> bool:
        """Whether there are pieces of this job, or else of any other."""
        return any(path.name.startswith(self.fingerprint) == own for path in self._work())

    def remove_work(self, own: bool) -> None:
        self._remove(path for path in self._work() if path.name.startswith(self.fingerprint) == own)

    @contextlib.contextmanager
    def joining(self) -> Iterator[list[Path]]:
        """Where to write the output's files."""
        folder = self.folder / f"{self.fingerprint}-joining"
        folder.mkdir()
        try:
            paths = [folder / name for name in output_names(self.output, self.job)]
            yield paths
            for path in paths:
                with path.open("ab") as file:
                    os.fsync(file.fileno())
            rename(folder, self.joined)
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def publish(self) -> None:
        self.check()  # hours may have passed
        for name in self._unpublished():
            rename(self.joined / name, self.output.with_name(name))
        self.remove_work(own=True)
        following = self.output.with_name(_numbered(self.output, self.job.count))
        if not self.job.encoding.container.muxer and following.exists():
            log.warning("%s and any after it are not from this recording.", following)

    def _unpublished(self) -> list[str]:
        return sorted(path.name for path in self.joined.iterdir())

    def _work(self) -> list[Path]:
        return sorted(path for path in self.folder.iterdir() if OURS.fullmatch(path.name))

    @staticmethod
    def _remove(paths: Iterable[Path]) -> None:
        for path in paths:
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
