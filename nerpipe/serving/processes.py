"""Run Prefect commands as child processes that never outlive `nerpipe serve`.

When this file is run as a module, it is the child. It then runs Prefect's command line, along with
a thread that watches the parent.
"""

import os
import runpy
import subprocess
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil

from nerpipe.errors import NerpipeError

_GRACE_SECONDS = 20


class PrefectProcess:
    def __init__(self, role: str, arguments: list[str], folder: Path) -> None:
        self.role, self.log = role, folder / f"{role}.log"
        self._descendants: set[psutil.Process] = set()
        with suppress(FileNotFoundError):
            self.log.replace(folder / f"{role}.previous.log")
        with self.log.open("ab") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-u", "-m", __name__, "--no-prompt", *arguments],
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                # Ctrl-C then reaches only the parent, which stops its children in order.
                start_new_session=True,
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._note_descendants()
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_GRACE_SECONDS)
        self._note_descendants()
        self._process.kill()
        _kill(self._descendants)
        self._process.communicate()

    def wait(self) -> None:
        self._process.wait()

    def check(self) -> None:
        self._note_descendants()
        if (status := self._process.poll()) is not None:
            raise NerpipeError(
                f"The Prefect {self.role} stopped with status {status}. See why in {self.log}, "
                "and start `nerpipe serve` again."
            )

    def _note_descendants(self) -> None:
        """Remember the process's descendants, since they can't be traced to it once it has died."""
        self._descendants = {process for process in self._descendants if process.is_running()}
        if self._process.poll() is None:
            with suppress(psutil.Error):
                self._descendants.update(psutil.Process(self._process.pid).children(recursive=True))


def _kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def _die_with_parent() -> None:
    """Wait until the parent has gone, and then kill this process and its descendants.

    Standard input is a pipe that the parent never writes to, so the read returns only when the pipe
    closes. The kernel closes it even after `kill -9`.
    """
    os.read(0, 1)
    _kill([*psutil.Process().children(recursive=True), psutil.Process()])


if __name__ == "__main__":
    threading.Thread(target=_die_with_parent, daemon=True).start()
    runpy.run_module("prefect", run_name="__main__")
