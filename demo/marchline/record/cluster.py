"""Has pieces made by the workers of a Dask scheduler, which may come and go."""

import logging
import pickle
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from importlib import import_module, util
from pathlib import Path
from time import sleep
from typing import Any

from marchline.errors import MarchlineError
from marchline.files import whole_file
from marchline.interrupts import hidden_from_children
from marchline.record.fingerprint import software
from marchline.record.job import Job
from marchline.record.payload import Payload
from marchline.record.progress import Advance
from marchline.render.gpu import forced_compute

NO_EXTRA = (
    '--cluster needs the "cluster" extra. In Marchline\'s clone, install ".[cluster]"'
    " with pip install or uv tool install."
)
try:
    from marchline.record.worker import WorkerState
except ImportError:
    raise MarchlineError(NO_EXTRA) from None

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
        security = None  # Dask's own configuration
        if address.lower() == "local":
            workers = len(gpus) if len(gpus) > 1 else LOCAL_WORKERS
            with hidden_from_children():
                local = stack.enter_context(_start_local(workers))
            address, security = local.scheduler_address, local.security
        try:
            distributed.comm.resolve_address(address)  # a Client fails badly on a bad address
            client = distributed.Client(
                address, timeout=CONNECT_SECONDS, security=security, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise MarchlineError(f"Cannot reach a Dask scheduler at {address}: {error}.") from None
        stack.enter_context(client)
        yield Cluster(client, job, plugins, gpus)


def _start_local(workers: int) -> Any:
    """Workers run what they are sent, so only this process may reach them, and no other user."""
    if not util.find_spec("cryptography"):
        raise MarchlineError(NO_EXTRA)
    # Even with dashboards off, each process serves HTTP, by default on every interface.
    config = import_module("dask.config")
    config.set({f"distributed.{role}.http.routes": [] for role in ("scheduler", "worker")})
    return distributed.LocalCluster(
        security=distributed.Security.temporary(),  # TLS, with a key that lasts for this run
        protocol="tls",
        n_workers=workers,
        threads_per_worker=1,
        memory_limit=0,
        silence_logs=logging.CRITICAL,
        host=LOOPBACK,
        dashboard_address=f"{LOOPBACK}:0",
        worker_dashboard_address=f"{LOOPBACK}:0",
        scheduler_kwargs={"dashboard": False},
        preload=[WorkerState.__module__],
    )


@dataclass
class Worker:
    """Our record of a Dask worker. Its first task is to set up, and each later one is a piece."""

    name: str
    host: str
    gpu: int | None
    state: Any  # Dask's handle on its WorkerState
    task: Future[Any] | None  # None while it is idle
    frames: range | None = None


class Cluster:
    """Hands out pieces one at a time, so that each goes only to a worker that has been checked."""

    def __init__(self, client: Any, job: Job, plugins: Sequence[Path], gpus: Sequence[int]) -> None:
        self.description = f"the workers of {client.scheduler.address}"
        self._client, self._gpus = client, gpus
        # Workers that each timed the two kinds of shader could choose differently.
        job = replace(job, compute=bool(forced_compute() if job.compute is None else job.compute))
        self._setup = software(), pickle.dumps(Payload.of(job, list(plugins)))
        self._workers: dict[str, Worker] = {}  # by address
        self._refused: set[str] = set()
        self._to_do: deque[range] = deque()
        self._losses: Counter[object] = Counter()
        self._is_empty = False

    def make(self, pieces: Mapping[range, Path], advance: Advance) -> None:
        self._to_do.extend(pieces)
        while self._to_do or any(worker.frames for worker in self._workers.values()):
            self._poll_workers()
            for address, worker in list(self._workers.items()):
                if worker.task and worker.task.done():
                    self._collect(address, worker.task, pieces, advance)
            for address, worker in self._workers.items():
                if self._to_do and not worker.task:
                    frames = worker.frames = self._to_do.popleft()
                    worker.task = self._submit(
                        address, WorkerState.make, worker.state, frames.start, frames.stop
                    )
            self._wait()

    def _poll_workers(self) -> None:
        try:
            workers = self._client.sync(self._client.scheduler.identity, n_workers=-1)["workers"]
        except (OSError, AttributeError, RuntimeError):  # a client that is cut off drops its parts
            raise MarchlineError("The connection to the scheduler is lost.") from None
        for address in self._workers.keys() - workers.keys():
            self._lose(address)
        for address in workers.keys() - self._workers.keys() - self._refused:
            self._add(address, workers[address])
        if workers and not self._workers:
            raise MarchlineError("No worker is left that can make this recording.")
        if not workers and not self._is_empty:
            log.warning("The scheduler has no workers. Waiting for one.")
        self._is_empty = not workers

    def _add(self, address: str, info: Mapping[str, Any]) -> None:
        in_use = Counter(
            worker.gpu for worker in self._workers.values() if worker.host == info["host"]
        )
        gpu = min(self._gpus, key=in_use.__getitem__, default=None)
        name = address if info["name"] == address else f"{info['name']} ({address})"
        state = self._client.submit(WorkerState, *self._setup, gpu, workers=[address], pure=False)
        task = self._submit(address, WorkerState.describe, state)
        self._workers[address] = Worker(name, info["host"], gpu, state, task)

    def _collect(
        self, address: str, task: Future[Any], pieces: Mapping[range, Path], advance: Advance
    ) -> None:
        worker = self._workers[address]
        if task.cancelled() or isinstance(error := task.exception(), distributed.KilledWorker):
            self._lose(address)
            return
        if error:
            cause = error if isinstance(error, MarchlineError) else repr(error)
            log.warning("The worker %s is refused. %s", worker.name, cause)
            self._refused.add(address)
            self._remove(address)
            return
        if worker.frames:
            with whole_file(pieces[worker.frames]) as file:
                file.write(task.result())
            advance(len(worker.frames))
        else:
            log.info("The worker %s renders on %s.", worker.name, task.result())
        worker.task = worker.frames = None

    def _lose(self, address: str) -> None:
        worker = self._remove(address)
        log.warning("The worker %s is lost. Its work goes to another.", worker.name)
        if worker.task:
            task = (
                f"frames {worker.frames[0]} to {worker.frames[-1]}"
                if worker.frames
                else f"the set-up of {worker.host}"
            )
            self._losses[task] += 1
            if self._losses[task] >= MAX_LOSSES:
                raise MarchlineError(f"{MAX_LOSSES} workers died during {task}. See their logs.")

    def _remove(self, address: str) -> Worker:
        worker = self._workers.pop(address)
        if worker.task:
            worker.task.cancel()
        if worker.frames:
            self._to_do.appendleft(worker.frames)
        return worker

    def _submit(self, address: str, function: Callable[..., object], *args: object) -> Future[Any]:
        """A plain future, which is done only once the result has arrived here."""
        executor: Executor = self._client.get_executor(workers=[address], pure=False)
        return executor.submit(function, *args)

    def _wait(self) -> None:
        if tasks := [worker.task for worker in self._workers.values() if worker.task]:
            wait(tasks, POLL_SECONDS, FIRST_COMPLETED)
        elif self._to_do:
            sleep(POLL_SECONDS)
