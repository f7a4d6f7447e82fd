"""Run the library's jobs under Prefect, with their steps as tasks and figures as artifacts."""

from collections.abc import Callable
from typing import Any, TypeVar

from nerpipe.api.runner import Runner
from nerpipe.tasks.artifacts import show_table
from nerpipe.tasks.pools import fit_in_a_pool
from nerpipe.tasks.stage import library_log, run_step

R = TypeVar("R")


def as_tasks(job: Callable[..., R], *arguments: Any, **options: Any) -> R:
    """Call a function of `nerpipe.api` that takes a runner."""
    with library_log():
        runner = Runner(step=run_step, show=show_table, fit=fit_in_a_pool)
        return job(*arguments, runner=runner, **options)
