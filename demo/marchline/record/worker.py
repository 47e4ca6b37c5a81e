"""What runs on a cluster's workers.

A scheduler unpickles tasks too, so they carry only bytes and this module imports little.
"""

import pickle
import signal
import tempfile
import weakref
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from distributed import get_worker

from marchline.errors import MarchlineError

# A GL context belongs to one thread, and Dask's tasks run on any.
_gl_thread = ThreadPoolExecutor(1, "marchline-gl")


def dask_setup(worker: object) -> None:
    """Runs in a local cluster's workers. Ctrl-C reaches them too, but the command stops them."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


class WorkerState:
    """A piece renderer set up for one job. Dask keeps it as a task's result until the client goes.

    The payload is unpickled only once the versions are known to match.
    """

    def __init__(self, versions: dict[str, str], payload: bytes, gpu: int | None) -> None:
        with _plain_errors():
            _check_versions(versions)
            held = ExitStack()
            weakref.finalize(self, _gl_thread.submit, held.close).atexit = False
            # Dask clears its own folder, even after a worker that was killed.
            scratch = tempfile.TemporaryDirectory(dir=get_worker().local_directory)
            self._scratch = Path(held.enter_context(scratch))

            from marchline.record.piece_renderer import PieceRenderer

            job = pickle.loads(payload).unpack(self._scratch / "demo")
            self._renderer = _gl_thread.submit(PieceRenderer, job, gpu, alone=True).result()
            held.enter_context(closing(self._renderer))

    def describe(self) -> str:
        return self._renderer.description

    def make(self, first: int, stop: int) -> bytes:
        path = self._scratch / f"{first}.mov"
        with _plain_errors():
            pieces = {range(first, stop): path}
            _gl_thread.submit(self._renderer.make, pieces, lambda _: None).result()
            try:
                return path.read_bytes()
            finally:
                path.unlink()


@contextmanager
def _plain_errors() -> Iterator[None]:
    """An error travels back as text, since a path in it would not unpickle on another system."""
    try:
        yield
    except Exception as error:
        text = str(error) if isinstance(error, MarchlineError) else repr(error)
    else:
        return
    raise MarchlineError(text)


def _check_versions(wanted: dict[str, str]) -> None:
    from marchline.record.fingerprint import software

    here = software()
    unlike = [
        f"{name} {here[name]} and not {version}" if name in here else f"no plugin {name}"
        for name, version in wanted.items()
        if here.get(name) != version
    ]
    if unlike:
        raise MarchlineError(f"It has {'; '.join(unlike)}.")
