"""Run a command in a forked process that meets a fault. The product has no hooks for this."""

import errno
import itertools
import json
import os
import resource
import signal
import subprocess
import sys
import traceback
from contextlib import contextmanager

from tests.pipeline.harness import MODEL, ROOT, Outcome

_CHANGES = {"os.mkdir", "os.rename", "os.remove", "os.rmdir", "os.link", "os.symlink"}


class Forker:
    """A process that has imported everything, so that each child starts at once."""

    def __init__(self, process):
        self._process = process

    def attempt(self, project, arguments, fault, at=0):
        """A negative code is the signal that killed it."""
        logs = [project.folder / name for name in ("child.out", "child.err")]
        request = [project.arguments(*arguments), fault, at, *map(str, logs)]
        print(json.dumps(request), file=self._process.stdin, flush=True)
        return Outcome(int(self._process.stdout.readline()), *(log.read_text() for log in logs))

    def changes(self, project, arguments):
        """Every change that the command makes to the file system, in order."""
        outcome = self.attempt(project, arguments, "list_changes")
        assert outcome.code == 0, outcome.err
        return outcome.out.splitlines()


@contextmanager
def forker():
    command = [sys.executable, "-m", "tests.pipeline.faults"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, text=True, **pipes) as process:
        yield Forker(process)


def _before_each_change(react):
    numbers = itertools.count()

    def hook(event, arguments):
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            react(next(numbers), "write", arguments[0])
        elif event in _CHANGES and not (event == "os.mkdir" and os.path.exists(arguments[0])):
            react(next(numbers), event, arguments[1 if event == "os.rename" else 0])

    sys.addaudithook(hook)


def list_changes(_):
    _before_each_change(lambda number, event, path: print(event, path))


def kill_before_change(at):
    _before_each_change(lambda number, *_: number == at and os.kill(os.getpid(), signal.SIGKILL))


def disk_full_from_change(at):
    def refuse(number, event, path):
        if number >= at and event in ("write", "os.mkdir"):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path))

    _before_each_change(refuse)


def disk_full_at_size(size):
    """The kernel refuses the write, so it reaches DuckDB's native code too."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def kill_at_size(size):
    """The kernel kills the process in the middle of a file."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    disk_full_at_size(size)


def poisoned_text(_):
    from tests.pipeline import poison

    poison.dask_setup(None)


def _child(arguments, fault, at, out, err):
    from nerpipe.cli.main import main

    code = 70
    for descriptor, path in enumerate([out, err], 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), descriptor)
    try:
        globals()[fault](at)
        main(arguments)
    except SystemExit as stop:
        code = stop.code
        if isinstance(code, str):
            print(code, file=sys.stderr)
            code = 1
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        os._exit(code)


def _serve():
    import pyarrow.dataset  # noqa: F401
    import torch

    import nerpipe.cli.main
    import nerpipe.ingest.stage
    import nerpipe.publish.build
    import nerpipe.publish.swap
    import nerpipe.runs.remove
    from nerpipe.storage.corpus import Checkpoints
    from nerpipe.text.frequency import zipf_scale

    sys.dont_write_bytecode = True  # It would shift the count of changes.
    # So would checkpoints that go by the clock.
    Checkpoints.save_if_due = lambda self: self.corpus.save_manifest(self.manifest)
    torch.set_num_threads(1)  # Threads don't survive a fork.
    nerpipe.load(MODEL).extract(["Invented wind."])
    zipf_scale("en")
    for line in sys.stdin:
        if not (child := os.fork()):
            _child(*json.loads(line))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


if __name__ == "__main__":
    _serve()
