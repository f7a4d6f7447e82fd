"""Prefect commands as child processes that never outlive `nerpipe serve`.

Run as a module, this is the child: Prefect's command line, and a thread that watches the parent.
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
                start_new_session=True,  # Ctrl-C reaches only the parent, which stops all in order.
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
        """Once a worker has died, its runs can no longer be traced to it."""
        self._descendants = {process for process in self._descendants if process.is_running()}
        if self._process.poll() is None:
            with suppress(psutil.Error):
                self._descendants.update(psutil.Process(self._process.pid).children(recursive=True))


def _kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def _die_with_parent() -> None:
    """The parent never writes to this pipe, and the kernel closes it even after `kill -9`."""
    os.read(0, 1)
    _kill([*psutil.Process().children(recursive=True), psutil.Process()])


if __name__ == "__main__":
    threading.Thread(target=_die_with_parent, daemon=True).start()
    runpy.run_module("prefect", run_name="__main__")
