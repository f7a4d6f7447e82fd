"""How the steps of a long job are carried out. This is for the Prefect layer, and is not public."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Runner:
    """By default a step is simply called. Prefect makes each one a task that it can try again."""

    step: Callable[[str, Callable[[], Any]], Any] = lambda name, work: work()
    """Takes a step's name and its work, and returns the work's result."""
    show: Callable[[str, Mapping[str, Any]], None] = lambda title, values: None
    """Takes a table of figures, with its title."""
    fit: Callable[..., dict[str, Any]] | None = None
    """Trains on another machine. It takes the arguments of `nerpipe.api.learning.fit`."""


DIRECTLY = Runner()
