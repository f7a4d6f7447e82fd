"""Clear the dead and missed runs that a reboot leaves on the server.

Call these functions only while this workspace's worker is not running.
"""

import json
import logging
from datetime import UTC, datetime, timedelta
from typing import Any

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import FlowRunFilter, WorkPoolFilter
from prefect.client.schemas.objects import FlowRun
from prefect.client.schemas.sorting import FlowRunSort
from prefect.states import Cancelled, Crashed

from nerpipe.tasks.pools import cancel

log = logging.getLogger(__name__)
_UNDER_WAY = ["PENDING", "RUNNING", "CANCELLING"]
# A worker signs a run, by labelling it with the worker's name, an instant after taking it. A run
# that is still unsigned after this long has lost its worker.
_SIGNING_TIME = timedelta(minutes=1)


def clear_dead_runs(client: SyncPrefectClient, pool: str, worker: str, *, alone: bool) -> None:
    """End the runs that have lost their worker, which frees their deployments' slots.

    `alone` means that no other worker can be running.
    """
    for run in _find(client, pool, state={"type": {"any_": _UNDER_WAY}}):
        signer = (run.labels or {}).get("prefect.worker.name")
        is_old = run.state is not None and run.state.timestamp < _now() - _SIGNING_TIME
        if signer == worker or (
            signer is None and run.state_type == "PENDING" and (alone or is_old)
        ):
            _end(client, run)
            log.info("Run %r was cut short. The work that it finished is kept.", run.name)


def drop_missed_runs(client: SyncPrefectClient, pool: str) -> None:
    """Cancel all but the latest of a schedule's missed runs, as one refresh makes up for all."""
    missed = _find(
        client,
        pool,
        state={"type": {"any_": ["SCHEDULED"]}},
        expected_start_time={"before_": _now()},
    )
    seen = set()
    for run in (run for run in missed if run.auto_scheduled):
        work = run.deployment_id, json.dumps(run.parameters, sort_keys=True)
        if work in seen:
            message = "A later run makes up for this missed one."
            client.set_flow_run_state(run.id, Cancelled(message=message), force=True)
        seen.add(work)


def _end(client: SyncPrefectClient, run: FlowRun) -> None:
    children = _find(
        client,
        parent_flow_run_id={"any_": [run.id]},
        state={"type": {"any_": ["SCHEDULED", *_UNDER_WAY]}},
    )
    for child in children:
        if child.deployment_id:  # A deployed child has its own worker, which may be alive.
            cancel(client, child)
        else:
            _end(client, child)
    ending = Cancelled if run.state_type == "CANCELLING" else Crashed
    message = "`nerpipe serve` stopped during this run. The next run goes on from finished work."
    client.set_flow_run_state(run.id, ending(message=message), force=True)


def _find(client: SyncPrefectClient, pool: str | None = None, **conditions: Any) -> list[FlowRun]:
    """Return the runs that meet the conditions, the latest first."""
    runs: list[FlowRun] = []
    while page := client.read_flow_runs(
        flow_run_filter=FlowRunFilter.model_validate(conditions),
        work_pool_filter=WorkPoolFilter.model_validate({"name": {"any_": [pool]}})
        if pool
        else None,
        sort=FlowRunSort.EXPECTED_START_TIME_DESC,
        offset=len(runs),
    ):
        runs += page
    return runs


def _now() -> datetime:
    return datetime.now(UTC)
