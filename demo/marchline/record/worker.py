"""What runs on a cluster's workers.

A scheduler unpickles tasks too, so they carry only bytes and this module imports little.
"""

import pickle
import signal
import tempfile
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TypeAlias

from distributed import get_worker

from marchline.errors import MarchlineError

Folders: TypeAlias = dict[str, dict[str, bytes]]  # each plugin folder's files, by name

# A GL context belongs to one thread, and Dask's tasks run on any.
_gl_thread = ThreadPoolExecutor(1, "marchline-gl")


def dask_setup(worker: object) -> None:
    """Runs in a local cluster's workers. Ctrl-C reaches them too, but the command stops them."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


class Post:
    """A studio set up for one job. Dask holds it as a task's result until the client goes."""

    def __init__(
        self, versions: dict[str, str], folders: Folders, job: bytes, gpu: int | None
    ) -> None:
        _check_versions(versions)
        held = ExitStack()
        weakref.finalize(self, _gl_thread.submit, held.close).atexit = False
        # Dask clears its own folder, even after a worker that was killed.
        scratch = tempfile.TemporaryDirectory(dir=get_worker().local_directory)
        self._scratch = Path(held.enter_context(scratch))

        from marchline.plugin import discover
        from marchline.record.studio import Studio

        copies = (self._scratch / str(number) for number in range(len(folders)))
        discover(map(_find_or_copy, map(Path, folders), folders.values(), copies))
        self._studio = _gl_thread.submit(Studio, pickle.loads(job), gpu).result()
        held.enter_context(closing(self._studio))

    def describe(self) -> str:
        return self._studio.description

    def make(self, first: int, stop: int) -> bytes:
        path = self._scratch / f"{first}.mov"
        _gl_thread.submit(self._studio.make, {range(first, stop): path}, lambda _: None).result()
        try:
            return path.read_bytes()
        finally:
            path.unlink()


def _check_versions(wanted: dict[str, str]) -> None:
    from marchline.record.identity import software

    here = software()
    unlike = [
        f"{name} {here[name]} and not {version}" if name in here else f"no plugin {name}"
        for name, version in wanted.items()
        if here.get(name) != version
    ]
    if unlike:
        raise MarchlineError(f"It has {'; '.join(unlike)}.")


def _find_or_copy(folder: Path, files: dict[str, bytes], copy: Path) -> Path:
    """The folder itself where this machine has it too, since its Python may read other files."""
    with suppress(OSError):
        if folder.is_dir() and all((folder / name).read_bytes() == files[name] for name in files):
            return folder
    copy.mkdir()
    for name, data in files.items():
        (copy / name).write_bytes(data)
    return copy
