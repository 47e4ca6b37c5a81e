"""Has pieces made by the workers of a Dask scheduler, which may come and go."""

import logging
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from pickle import PicklingError
from time import sleep
from typing import Any

from marchline.errors import MarchlineError
from marchline.files import whole_file
from marchline.plugin.folder import plugin_files
from marchline.record.identity import software
from marchline.record.job import Job
from marchline.record.progress import Advance

try:
    import cloudpickle

    from marchline.record.worker import Post
except ImportError:
    raise MarchlineError(
        '--cluster needs the "cluster" extra. In Marchline\'s clone, install ".[cluster]"'
        " with pip install or uv tool install."
    ) from None

distributed = import_module("distributed")  # by name, since it has no types

log = logging.getLogger("marchline")

CONNECT_SECONDS = 10
POLL_SECONDS = 0.25  # between looks at who has come or gone
LOCAL_WORKERS = 2
MAX_LOSSES = 4  # of one task: after that it is likely to be what kills the workers
LOOPBACK = "127.0.0.1"


@contextmanager
def connect(
    job: Job, address: str, plugins: Sequence[Path], gpus: Sequence[int]
) -> Iterator["Cluster"]:
    """`address` is a scheduler's, or "local" to start one."""
    for name in ("distributed", "distributed.client"):  # failures are reported from here
        logging.getLogger(name).setLevel(logging.CRITICAL)
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", "Sending large graph")  # the job, once for each worker
        warnings.filterwarnings("ignore", "Mismatched versions")
        if address.lower() == "local":
            workers = len(gpus) if len(gpus) > 1 else LOCAL_WORKERS
            address = stack.enter_context(_start_local(workers)).scheduler_address
        try:
            distributed.comm.resolve_address(address)  # a Client fails badly on a bad address
            client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise MarchlineError(f"Cannot reach a Dask scheduler at {address}: {error}.") from None
        stack.enter_context(client)
        yield Cluster(client, job, plugins, gpus)


def _start_local(workers: int) -> Any:
    # Even with dashboards off, each process serves HTTP, by default on every interface.
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        memory_limit=0,
        silence_logs=logging.CRITICAL,
        host=LOOPBACK,
        dashboard_address=f"{LOOPBACK}:0",
        worker_dashboard_address=f"{LOOPBACK}:0",
        scheduler_kwargs={"dashboard": False},
        preload=[Post.__module__],
    )


@dataclass
class Hand:
    """A worker in our employ. Its first task is to set up, and each later one is a piece."""

    name: str
    host: str
    gpu: int | None
    post: Any  # Dask's handle on its studio
    task: Future[Any] | None  # None while it is idle
    frames: range | None = None


class Cluster:
    """Hands out pieces one at a time, so that each goes only to a worker that has been checked."""

    def __init__(self, client: Any, job: Job, plugins: Sequence[Path], gpus: Sequence[int]) -> None:
        self.description = f"the workers of {client.scheduler.address}"
        self._client, self._gpus = client, gpus
        folders = {
            str(folder.resolve()): {path.name: path.read_bytes() for path in plugin_files(folder)}
            for folder in plugins
        }
        try:
            self._brief = software(), folders, cloudpickle.dumps(job)
        except (TypeError, PicklingError) as error:
            raise MarchlineError(
                f"A plugin's function cannot go to the workers: {error}."
            ) from None
        self._hands: dict[str, Hand] = {}  # by address
        self._refused: set[str] = set()
        self._to_do: deque[range] = deque()
        self._losses: Counter[object] = Counter()
        self._deserted = False

    def make(self, pieces: Mapping[range, Path], advance: Advance) -> None:
        self._to_do.extend(pieces)
        while self._to_do or any(hand.frames for hand in self._hands.values()):
            self._call_roll()
            for address, hand in list(self._hands.items()):
                if hand.task and hand.task.done():
                    self._collect(address, hand.task, pieces, advance)
            for address, hand in self._hands.items():
                if self._to_do and not hand.task:
                    frames = hand.frames = self._to_do.popleft()
                    hand.task = self._submit(
                        address, Post.make, hand.post, frames.start, frames.stop
                    )
            self._wait()

    def _call_roll(self) -> None:
        try:
            workers = self._client.sync(self._client.scheduler.identity, n_workers=-1)["workers"]
        except (OSError, AttributeError, RuntimeError):  # a client that is cut off drops its parts
            raise MarchlineError("The connection to the scheduler is lost.") from None
        for address in self._hands.keys() - workers.keys():
            self._lose(address)
        for address in workers.keys() - self._hands.keys() - self._refused:
            self._enlist(address, workers[address])
        if workers and not self._hands:
            raise MarchlineError("No worker is left that can make this recording.")
        if not workers and not self._deserted:
            log.warning("The scheduler has no workers. Waiting for one.")
        self._deserted = not workers

    def _enlist(self, address: str, worker: Mapping[str, Any]) -> None:
        in_use = Counter(hand.gpu for hand in self._hands.values() if hand.host == worker["host"])
        gpu = min(self._gpus, key=in_use.__getitem__, default=None)
        name = address if worker["name"] == address else f"{worker['name']} ({address})"
        post = self._client.submit(Post, *self._brief, gpu, workers=[address], pure=False)
        task = self._submit(address, Post.describe, post)
        self._hands[address] = Hand(name, worker["host"], gpu, post, task)

    def _collect(
        self, address: str, task: Future[Any], pieces: Mapping[range, Path], advance: Advance
    ) -> None:
        hand = self._hands[address]
        if task.cancelled() or isinstance(error := task.exception(), distributed.KilledWorker):
            self._lose(address)
            return
        if error:
            cause = error if isinstance(error, MarchlineError) else repr(error)
            log.warning("The worker %s is refused. %s", hand.name, cause)
            self._refused.add(address)
            self._dismiss(address)
            return
        if hand.frames:
            with whole_file(pieces[hand.frames]) as file:
                file.write(task.result())
            advance(len(hand.frames))
        else:
            log.info("The worker %s renders on %s.", hand.name, task.result())
        hand.task = hand.frames = None

    def _lose(self, address: str) -> None:
        hand = self._dismiss(address)
        log.warning("The worker %s is lost. Its work goes to another.", hand.name)
        if hand.task:
            task = (
                f"frames {hand.frames[0]} to {hand.frames[-1]}"
                if hand.frames
                else f"the set-up of {hand.host}"
            )
            self._losses[task] += 1
            if self._losses[task] >= MAX_LOSSES:
                raise MarchlineError(f"{MAX_LOSSES} workers died during {task}. See their logs.")

    def _dismiss(self, address: str) -> Hand:
        hand = self._hands.pop(address)
        if hand.task:
            hand.task.cancel()
        if hand.frames:
            self._to_do.appendleft(hand.frames)
        return hand

    def _submit(self, address: str, function: Callable[..., object], *args: object) -> Future[Any]:
        """A plain future, which is done only once the result has arrived here."""
        executor: Executor = self._client.get_executor(workers=[address], pure=False)
        return executor.submit(function, *args)

    def _wait(self) -> None:
        if tasks := [hand.task for hand in self._hands.values() if hand.task]:
            wait(tasks, POLL_SECONDS, FIRST_COMPLETED)
        elif self._to_do:
            sleep(POLL_SECONDS)
