"""Hooks that let the Prefect layer carry out the steps of a long job. They are not public."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Runner:
    """Carries out the steps of a job.

    By default each step is simply called. Under Prefect, each becomes a task that can be retried.
    """

    step: Callable[[str, Callable[[], Any]], Any] = lambda name, work: work()
    """Runs one step. It takes the step's name and a function, and returns that function's result."""
    show: Callable[[str, Mapping[str, Any]], None] = lambda title, values: None
    """Shows a table of figures. It takes the title and the figures, and by default does nothing."""
    fit: Callable[..., dict[str, Any]] | None = None
    """If set, this trains on another machine. It takes the arguments of `nerpipe.api.learning.fit`."""


DIRECTLY = Runner()
