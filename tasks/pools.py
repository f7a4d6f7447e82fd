"""Send training to a work pool, and wait for it."""

import time
from contextlib import suppress
from typing import Any, cast
from uuid import UUID

from prefect import get_client, get_run_logger
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import DeploymentUpdate
from prefect.client.schemas.objects import FlowRun, State, WorkPoolStatus
from prefect.client.schemas.responses import DeploymentResponse
from prefect.deployments import run_deployment
from prefect.exceptions import ObjectNotFound
from prefect.states import Cancelled, Cancelling

from nerpipe.errors import NerpipeError
from nerpipe.files.urls import is_url
from nerpipe.models.folder import find_model
from nerpipe.tasks.artifacts import show_table
from nerpipe.tasks.stage import stage

GPU_POOL = "gpu"
_POLL_SECONDS = 2


def fit_in_a_pool(
    preset: str, changes: dict[str, Any], train: list[str], dev: list[str], out: str
) -> dict[str, Any]:
    """Train in a work pool, wait for the run, and return where the model was made.

    Raises an error unless the run in the pool completes.
    """
    deployment = choose_pool()
    pool = str(deployment.work_pool_name)
    parameters = {"preset": preset, "changes": changes, "train": train, "dev": dev, "out": out}
    run = cast(FlowRun, run_deployment(deployment.id, parameters=parameters, timeout=0))
    try:
        state = cast(State, wait_for_training(run.id).state)
    except BaseException:  # This run is being cancelled, and nobody would use the model.
        with suppress(Exception), get_client(sync_client=True) as client:
            cancel(client, client.read_flow_run(run.id))
        raise
    if state.is_completed():
        return check_model(out, pool)
    message = f"Training run {run.name!r} in the work pool {pool!r} ended as {state.name}."
    if pool == GPU_POOL and not all(map(is_url, [*train, *dev, out])):
        message += " If its worker is another machine, give URLs in place of paths."
    raise NerpipeError(f"{message} {state.message or ''}".strip())


def cancel(client: SyncPrefectClient, run: FlowRun) -> None:
    """Cancel a run. If it already has a process, it is marked so that its worker stops it."""
    if run.state and not run.state.is_final():
        state = Cancelled if run.state.is_scheduled() else Cancelling
        client.set_flow_run_state(run.id, state(message="The run that waited for it has ended."))


@stage
def choose_pool() -> DeploymentResponse:
    log = get_run_logger()
    with get_client(sync_client=True) as client:
        try:
            on_cpu = client.read_deployment_by_name("fit/cpu")
        except ObjectNotFound:
            raise NerpipeError(
                "The Prefect server has no deployment fit/cpu. Start `nerpipe serve`."
            ) from None
        try:
            pool = client.read_work_pool(GPU_POOL)
        except ObjectNotFound:
            pool = None
        if pool is None or pool.is_paused:
            cause = "is paused" if pool else "is not set up"
            log.info(f"The work pool {GPU_POOL!r} {cause}, so training goes to the CPU pool.")
            return on_cpu
        if pool.status == WorkPoolStatus.NOT_READY:
            log.warning(
                f"The work pool {GPU_POOL!r} has no worker online, so training waits for one. To "
                f"use the CPU, cancel this run and run `prefect work-pool pause {GPU_POOL}`."
            )
        log.info(f"Training goes to the work pool {GPU_POOL!r}.")
        return _copy_to_gpu_pool(client, on_cpu)


def _copy_to_gpu_pool(client: SyncPrefectClient, on_cpu: DeploymentResponse) -> DeploymentResponse:
    """Create or update the deployment fit/gpu as a copy of fit/cpu.

    deployment.yaml can't list it, because a deployment's pool must exist first and the user may
    create the GPU pool at any time.
    """
    schema = on_cpu.parameter_openapi_schema
    try:
        on_gpu = client.read_deployment_by_name(f"fit/{GPU_POOL}").id
    except ObjectNotFound:
        on_gpu = client.create_deployment(
            on_cpu.flow_id,
            GPU_POOL,
            description=on_cpu.description,
            work_pool_name=GPU_POOL,
            concurrency_limit=1,
            pull_steps=[],
        )
    # Only these two fields are updated. The user may change the rest, such as the job's image and
    # the number of runs at once.
    update = DeploymentUpdate(entrypoint=on_cpu.entrypoint, parameter_openapi_schema=schema)
    client.update_deployment(on_gpu, update)
    return client.read_deployment(on_gpu)


@stage
def wait_for_training(run_id: UUID) -> FlowRun:
    with get_client(sync_client=True) as client:
        while not ((run := client.read_flow_run(run_id)).state and run.state.is_final()):
            time.sleep(_POLL_SECONDS)
    return run


@stage
def check_model(out: str, pool: str) -> dict[str, Any]:
    """Check that this machine can find the trained model.

    If `out` is a plain path, a worker on another machine will have written it to its own disk.
    """
    try:
        model = find_model(out)
    except NerpipeError as error:
        raise NerpipeError(
            f"Training ended in the work pool {pool!r}, but this machine finds no model at {out}. "
            "Give a URL that both machines reach, such as s3://bucket/folder."
        ) from error
    made = {"model": model.id, "location": out, "work_pool": pool}
    show_table("Trained model", made)
    return made
