"""OS file locks. The kernel frees them when their holder dies, so none is ever stale."""

import fcntl
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from nerpipe.errors import NerpipeError

log = logging.getLogger(__name__)
# `nerpipe status` takes a lock for an instant to see whether it is free, so a writer waits this
# long before it gives up.
_GRACE_SECONDS = 0.3


class BusyError(NerpipeError):
    """Another process is writing to the corpus."""


@contextmanager
def exclusive(file: Path, *, busy: str) -> Iterator[None]:
    """Hold the lock, or raise BusyError with the message `busy`."""
    try:
        held = FileLock(file).acquire(timeout=_GRACE_SECONDS)
    except Timeout:
        raise BusyError(busy) from None
    with held:
        yield


@contextmanager
def in_turn(file: Path, *, waiting: str) -> Iterator[None]:
    """Hold the lock, after waiting for it if need be."""
    lock = FileLock(file)
    try:
        held = lock.acquire(timeout=2)
    except Timeout:
        log.info(waiting)
        held = lock.acquire()
    with held:
        yield


def is_held(file: Path) -> bool:
    """Test the lock without writing anything, so that this works in a read-only workspace too."""
    try:
        with file.open("rb") as stream:
            fcntl.flock(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:
        return False
    except BlockingIOError:
        return True
    return False
