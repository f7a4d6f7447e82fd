"""Start a Prefect server, the deployments and a worker, then watch them and stop them in order."""

import logging
import shlex
import signal
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from nerpipe.errors import NerpipeError
from nerpipe.files.atomic import write_whole
from nerpipe.serving import environment
from nerpipe.serving.processes import PrefectProcess
from nerpipe.storage import locks
from nerpipe.storage.workspace import Workspace

if TYPE_CHECKING:
    from prefect.client.orchestration import SyncPrefectClient

log = logging.getLogger(__name__)
_START_SECONDS = 600
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class _Stop(BaseException):
    """Raised when the user asks to stop, which is not a failure."""


def serve(
    workspace: Workspace,
    *,
    port: int,
    server: str | None,
    more_deployments: Path | None,
    gpu_worker: bool,
) -> None:
    """Serve until Ctrl-C or SIGTERM. If `server` is given, use that one and don't start another."""
    folder = workspace.path / ("serve-gpu" if gpu_worker else "serve")
    busy = f"`nerpipe serve` is already running for {workspace.path}. Use it, or stop it first."
    with suppress(_Stop), ExitStack() as started:
        started.enter_context(_stopping_on_signals())
        started.enter_context(locks.exclusive(folder / "lock", busy=busy))
        if server is None:
            api_url = environment.own_api_url(port)
            environment.configure_own_server(port, folder)
        else:
            api_url = environment.existing_api_url(server)
        environment.configure(api_url, workspace.path)

        watched = []
        if server is None:
            log.info("Starting the Prefect server.")
            arguments = ["server", "start", "--host", environment.HOST, "--port", str(port)]
            watched.append(started.enter_context(PrefectProcess("server", arguments, folder)))

        # These are imported only here, because Prefect reads its settings when it is imported.
        from nerpipe.serving import deployments, recovery
        from nerpipe.tasks.pools import GPU_POOL

        entries = [] if gpu_worker else deployments.read_entries(more_deployments)
        client = started.enter_context(_connect(api_url, watched))
        pool, name = GPU_POOL if gpu_worker else deployments.CPU_POOL, _worker_name(folder)
        if not gpu_worker:
            deployments.prepare_cpu_pool(client)
            deployments.deploy(client, entries, folder)
            recovery.drop_missed_runs(client, pool)
        recovery.clear_dead_runs(client, pool, name, alone=server is None)

        @started.callback
        def clear_runs_stopped_with_the_worker() -> None:
            with suppress(Exception):  # If the server is gone, the next start clears them.
                recovery.clear_dead_runs(client, pool, name, alone=server is None)

        earlier = _last_heartbeat(client, pool, name)
        arguments = ["worker", "start", "--pool", pool, "--type", "process", "--name", name]
        watched.append(started.enter_context(PrefectProcess("worker", arguments, folder)))
        _wait_until(lambda: _last_heartbeat(client, pool, name) != earlier, watched)

        if server is None:
            log.info("The UI is at %s", api_url.removesuffix("/api"))
        if entries:
            log.info("Deployments: %s.", ", ".join(entry.name for entry in entries))
        log.info(
            "Taking runs from the work pool %r until Ctrl-C. In other shells, first run:", pool
        )
        print(f"export PREFECT_API_URL={shlex.quote(api_url)}", flush=True)
        while True:
            for process in watched:
                process.check()
            time.sleep(1)


@contextmanager
def _stopping_on_signals() -> Iterator[None]:
    def stop(*_: object) -> NoReturn:
        for number in _STOP_SIGNALS:
            # Stopping takes a bounded time, so further signals are ignored to let it finish.
            signal.signal(number, signal.SIG_IGN)
        with suppress(OSError):  # After SIGHUP there may be no terminal.
            log.info("Stopping.")
        raise _Stop

    before = {number: signal.getsignal(number) for number in _STOP_SIGNALS}
    for number, handler in before.items():
        # Under `nohup`, SIGHUP is ignored and must stay so.
        if (number, handler) != (signal.SIGHUP, signal.SIG_IGN):
            signal.signal(number, stop)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _connect(api_url: str, starting: list[PrefectProcess]) -> Iterator["SyncPrefectClient"]:
    import httpx
    from prefect import get_client

    with get_client(sync_client=True) as client:
        if starting:
            _wait_until(lambda: client.api_healthcheck() is None, starting)
        try:
            client.read_work_pools(limit=1)  # Unlike the health check, this needs the credentials.
        except (httpx.HTTPError, ValueError) as error:
            raise NerpipeError(
                f"{api_url}: no Prefect server answers there ({str(error).splitlines()[0]}). Check "
                "the address, and set PREFECT_API_KEY or PREFECT_API_AUTH_STRING if it needs one."
            ) from error
        try:
            yield client
        except httpx.HTTPError as error:
            raise NerpipeError(
                f"{api_url}: a request to the Prefect server failed ({error}). Check the server, "
                "and start `nerpipe serve` again."
            ) from error


def _wait_until(is_ready: Callable[[], bool], processes: list[PrefectProcess]) -> None:
    """Wait until `is_ready` is true. The last of `processes` is the one that is starting."""
    deadline = time.monotonic() + _START_SECONDS
    while not is_ready():
        for process in processes:
            process.check()
        if time.monotonic() > deadline:
            raise NerpipeError(
                f"The Prefect {processes[-1].role} did not start in {_START_SECONDS} s. See why in "
                f"{processes[-1].log}."
            )
        time.sleep(0.5)


def _worker_name(folder: Path) -> str:
    """Return the worker's name.

    It is kept in a file, so that dead runs are recognised even if the host's name changes.
    """
    file = folder / "worker-name"
    if not file.exists():
        write_whole(file, f"nerpipe-{uuid.uuid4().hex[:8]}".encode())
    return file.read_text().strip()


def _last_heartbeat(client: "SyncPrefectClient", pool: str, name: str) -> object:
    from prefect.exceptions import PrefectHTTPStatusError

    try:
        workers = client.read_workers_for_work_pool(pool)
    except PrefectHTTPStatusError as error:
        if error.response.status_code != 404:
            raise
        return None  # The pool doesn't exist until its first worker creates it.
    return next((worker.last_heartbeat_time for worker in workers if worker.name == name), None)
