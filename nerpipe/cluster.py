"""Run per-shard jobs in this process or on Dask. This is the only module that imports Dask."""

import ctypes
import errno
import logging
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from itertools import chain, islice
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, Self

from nerpipe.errors import NerpipeError
from nerpipe.storage.config import LOCAL
from nerpipe.storage.manifest import new_name
from nerpipe.storage.store import ShardStore

if TYPE_CHECKING:
    from distributed import Client

log = logging.getLogger(__name__)
_WORKER_WAIT_SECONDS = 120
_BYTES_A_WORKER = 800_000_000
WORKER_DIED = "its worker died every time, perhaps for lack of memory."
_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# The keys are glibc's M_TRIM_THRESHOLD and M_MMAP_THRESHOLD, and the values are sizes in bytes.
_MALLOC_OPTIONS = {-1: 256 << 20, -3: 32 << 20}
_LOCAL_SETTINGS = {
    # With the default, a worker that is slow to restart is dropped and the cluster hangs.
    "distributed.deploy.lost-worker-timeout": "1h",
    "distributed.scheduler.allowed-failures": 1,
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
}


@dataclass(frozen=True)
class Job:
    name: str
    """The name appears in error messages, to tell the user which shard failed."""
    call: Callable[[], Any]
    subject: Any = None
    """Anything that the caller wants to keep with the job. It is not sent to the worker."""


class ShardError(Exception):
    """The reason why one job failed. The other jobs carry on."""


class Workers:
    """Runs jobs, and starts or joins a cluster only when the work calls for one."""

    def __init__(
        self, count: int = 0, scheduler: str = LOCAL, *, isolate: bool = False, threads: int = 1
    ) -> None:
        """With `isolate`, even a small job goes to a worker, in case the job kills its process."""
        self._count, self.scheduler, self.isolate = count, scheduler, isolate
        self.threads = threads
        self._client: Client | None = None
        self._open = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._client = None
        self._open.close()

    @property
    def count(self) -> int:
        return self._count or usable_cores()

    @property
    def is_running(self) -> bool:
        return self._client is not None

    @property
    def are_remote(self) -> bool:
        return self.scheduler != LOCAL

    def run(self, jobs: Iterable[Job], *, store: ShardStore, few: int) -> Iterator[tuple[Job, Any]]:
        """Yield each job as it finishes, with its result or a ShardError.

        If there are no more than `few` jobs, they run in this process, unless a cluster is already
        running, the scheduler is remote or `isolate` is set.
        """
        jobs = iter(jobs)
        first = list(islice(jobs, few + 1))
        if not first:
            return
        is_small = self.count * self.threads == 1 or (len(first) <= few and self._client is None)
        if is_small and not (self.are_remote or self.isolate):
            yield from ((job, _attempt(job.call)) for job in chain(first, jobs))
            return
        client = self._client = self._client or self._connect()
        if self.are_remote:
            with self._watching(client):
                self._check_workers(client, store)
        suspects = []
        for job, outcome in self._submit(client, chain(first, jobs), at_once=None):
            if outcome is None:
                suspects.append(job)
            else:
                yield job, outcome
        # When a worker dies, Dask also blames the jobs that were only waiting on it. Each suspect
        # therefore runs again alone, to find out which one is at fault.
        for job, outcome in self._submit(client, iter(suspects), at_once=1):
            yield job, ShardError(WORKER_DIED) if outcome is None else outcome

    def _submit(
        self, client: "Client", jobs: Iterator[Job], at_once: int | None
    ) -> Iterator[tuple[Job, Any]]:
        """Yield each job with its outcome, which is None if the job's worker died.

        Only a few jobs are submitted ahead of time, so that memory use stays flat.
        """
        from distributed import KilledWorker

        running: dict[Any, Job] = {}
        # A queue stands in for `distributed.wait`, which would need a default client.
        finished: SimpleQueue[Any] = SimpleQueue()
        last_seen = time.monotonic()
        while True:
            with self._watching(client):
                threads = sum(client.nthreads().values())
            if threads:
                last_seen = time.monotonic()
            elif time.monotonic() - last_seen > _WORKER_WAIT_SECONDS:
                raise self._lost(f"it has had no workers for {_WORKER_WAIT_SECONDS} s")
            for job in islice(jobs, max(0, (at_once or 2 * threads or 1) - len(running))):
                with self._watching(client):
                    future = client.submit(
                        _attempt_on_worker, job.call, key=f"nerpipe-{new_name()}"
                    )
                    future.add_done_callback(finished.put)
                running[future] = job
            if not running:
                return
            try:
                future, outcome = finished.get(timeout=5), None
            except Empty:
                continue
            with self._watching(client), suppress(KilledWorker):
                outcome = future.result()
            yield running.pop(future), outcome

    @contextmanager
    def _watching(self, client: "Client") -> Iterator[None]:
        """Turn Dask's many ways of reporting a lost scheduler into one clear error."""
        try:
            yield
        except Exception as error:
            if isinstance(error, OSError) and error.errno in _DISK_FULL:
                raise
            if client.status == "running" and not isinstance(error, CancelledError | OSError):
                raise
            raise self._lost("the connection was lost") from error

    def _connect(self) -> "Client":
        import dask
        from distributed import Client, LocalCluster
        from distributed.system import MEMORY_LIMIT

        # Dask's own log is silenced, since each failure is reported with its job.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        self._open.enter_context(
            dask.config.set({"distributed.admin.large-graph-warning-threshold": "2GB"})
        )
        if self.are_remote:
            try:
                client = Client(self.scheduler, timeout=15, set_as_default=False)
            except (OSError, ValueError) as error:
                raise self._lost(f"it can't be reached ({error})") from error
            return self._open.enter_context(client)
        count = self._count or max(1, min(self.count, MEMORY_LIMIT // _BYTES_A_WORKER))
        log.info("Starting %d worker(s).", count)
        folder = self._open.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        self._open.enter_context(dask.config.set(_LOCAL_SETTINGS | {"temporary-directory": folder}))
        cluster = LocalCluster(
            n_workers=count,
            threads_per_worker=self.threads,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            memory_limit=0,
            silence_logs=logging.CRITICAL,
        )
        self._open.enter_context(cluster)
        return self._open.enter_context(Client(cluster, set_as_default=False))

    def _check_workers(self, client: "Client", store: ShardStore) -> None:
        marker = f"probes/{new_name()}"
        store.put(marker, b"")
        try:
            client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
        except TimeoutError as error:
            raise self._lost(f"it has had no workers for {_WORKER_WAIT_SECONDS} s") from error
        ours = version("nerpipe")
        for worker, theirs in client.run(version, "nerpipe", on_error="return").items():
            if theirs != ours:
                found = theirs if isinstance(theirs, str) else "none"
                raise NerpipeError(
                    f"Worker {worker} needs nerpipe {ours}, and has {found}. Install it there."
                )
        for worker, sees in client.run(store.exists, marker, on_error="return").items():
            if sees is not True:
                raise NerpipeError(
                    f"Worker {worker} can't see {store.root}{f' ({sees})' if sees else ''}. Give "
                    "--shards a place that all machines reach, such as s3://bucket/folder."
                )

    def _lost(self, cause: str) -> NerpipeError:
        return NerpipeError(
            f"Dask scheduler {self.scheduler}: {cause}. Finished shards are kept. Run again when "
            "the cluster is up, or use this machine with --scheduler local."
        )


def _attempt_on_worker(call: Callable[[], Any]) -> Any:
    """Run a job on a worker, after telling malloc to hold on to freed memory.

    Dask sets malloc to give freed memory back at once, which would make Linux map every tensor
    anew.
    """
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        for option, size in _MALLOC_OPTIONS.items():
            mallopt(option, size)
    return _attempt(call)


def _attempt(call: Callable[[], Any]) -> Any:
    try:
        return call()
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _DISK_FULL:
            raise  # Every other shard would fail the same way.
        known = isinstance(error, NerpipeError)
        return ShardError(str(error) if known else f"{type(error).__name__}: {error}")


def usable_cores() -> int:
    """Return how many cores this process may use. In a container, that is its CPU quota."""
    from dask.system import cpu_count

    return cpu_count()
