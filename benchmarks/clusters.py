"""A Dask scheduler and two workers on this machine, each in a process of its own."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from distributed import Client

_WORKERS = 2


@contextmanager
def dask_cluster(folder: Path) -> Iterator[tuple[str, list[subprocess.Popen]]]:
    """Gives the scheduler's address, and all the processes."""
    file = folder / "scheduler.json"
    shared = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
    commands = [["scheduler", "--port", "0"]]
    commands += [["worker", "--nthreads", "1", "--no-nanny"]] * _WORKERS
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *command, *shared, "--scheduler-file", str(file)],
            stderr=subprocess.DEVNULL,
        )
        for command in commands
    ]
    try:
        with Client(scheduler_file=str(file)) as client:
            client.wait_for_workers(_WORKERS, timeout=120)
        yield json.loads(file.read_text())["address"], processes
    finally:
        for process in processes:
            process.kill()
            process.wait()
