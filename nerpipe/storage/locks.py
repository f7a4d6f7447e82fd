"""OS file locks. The kernel frees them when their holder dies, so none is ever stale."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from nerpipe.errors import NerpipeError

log = logging.getLogger(__name__)
# `status` holds a lock for an instant to see whether it is free.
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
    try:
        with FileLock(file).acquire(timeout=0):
            return False
    except Timeout:
        return True
