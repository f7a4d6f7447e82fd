"""Give every task retries after temporary faults, and send the library's log to the run's log."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ParamSpec, TypeVar

from prefect import Task, get_run_logger
from prefect.cache_policies import NO_CACHE
from prefect.states import State

from nerpipe.errors import NerpipeError
from nerpipe.storage.locks import BusyError

P = ParamSpec("P")
R = TypeVar("R")

_RETRY_DELAYS = [10.0, 60.0, 300.0]
_PASSING_FAULTS = (BusyError, ConnectionError, TimeoutError)


def stage(function: Callable[P, R]) -> Task[P, R]:
    """Make a task that retries after temporary faults and is never cached.

    The library knows which work is already done, whereas Prefect can't tell.
    """
    return Task(
        library_log()(function),
        name=function.__name__.replace("_", "-"),
        cache_policy=NO_CACHE,
        persist_result=False,
        retries=len(_RETRY_DELAYS),
        retry_delay_seconds=_RETRY_DELAYS,
        retry_condition_fn=_may_pass,
    )


def run_step(name: str, work: Callable[[], R]) -> R:
    """Carry out one step of a library job as a task of that name."""

    def step() -> R:
        return work()

    return stage(step).with_options(name=name)()


def _may_pass(task: Any, task_run: Any, state: State) -> bool:
    """Whether a task failed for a temporary reason and should be retried. Bad input never is.

    The library wraps a lost connection in its own error, so the error's causes are checked too.
    """
    error: object = state.data
    while isinstance(error, BaseException):
        if isinstance(error, _PASSING_FAULTS):
            return True
        error = error.__cause__ or error.__context__
    return False


@contextmanager
def library_log() -> Iterator[None]:
    """Inside the block, send what the library logs to the log of the current flow or task run."""
    library = logging.getLogger("nerpipe")
    before = library.handlers, library.propagate, library.level
    library.handlers, library.propagate = [_RunLogHandler(get_run_logger())], False
    library.setLevel(logging.INFO)
    try:
        yield
    finally:
        library.handlers, library.propagate = before[:2]
        library.setLevel(before[2])


class _RunLogHandler(logging.Handler):
    def __init__(self, run_log: logging.Logger | logging.LoggerAdapter) -> None:
        super().__init__()
        self.run_log = run_log

    def emit(self, record: logging.LogRecord) -> None:
        self.run_log.log(record.levelno, "%s", record.getMessage())


def _drop_needless_traceback(record: logging.LogRecord) -> bool:
    """Drop a NerpipeError's traceback, which would only bury the message's cause and remedy."""
    if record.exc_info and isinstance(record.exc_info[1], NerpipeError):
        record.exc_info = None
    return True


for _name in ("prefect.flow_runs", "prefect.task_runs"):
    logging.getLogger(_name).addFilter(_drop_needless_traceback)
