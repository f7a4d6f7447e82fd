"""Put the work pool and the deployments on a server, keeping what the user has changed there."""

import shlex
import sys
import tempfile
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from prefect import Flow
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import DeploymentUpdate, WorkPoolCreate, WorkPoolUpdate
from prefect.client.schemas.responses import DeploymentResponse
from prefect.exceptions import ObjectNotFound
from prefect.flows import load_flow_from_entrypoint
from prefect.workers.process import ProcessWorker

from nerpipe.errors import NerpipeError
from nerpipe.serving.processes import PrefectProcess
from nerpipe.storage.manifest import fingerprint

CPU_POOL = "nerpipe-cpu"


@dataclass(frozen=True)
class Entry:
    """One deployment of a YAML file."""

    flow: Flow
    settings: dict[str, Any]

    @property
    def name(self) -> str:
        return f"{self.flow.name}/{self.settings['name']}"

    @property
    def version(self) -> str:
        return fingerprint(yaml.safe_dump(self.settings))


def read_entries(more: Path | None) -> list[Entry]:
    """Read all deployments. An entry in `more` replaces the bundled entry of the same name."""
    entries = _read(Path(str(files("nerpipe.flows") / "deployment.yaml")))
    entries += _read(more) if more else []
    return list({entry.name: entry for entry in entries}.values())


def _read(file: Path) -> list[Entry]:
    remedy = "List `deployments`, each with a `name` and an `entrypoint`, as in docs/schedules.md."
    try:
        content = yaml.safe_load(file.read_bytes())
    except OSError as error:
        raise NerpipeError(
            f"{file}: it can't be read ({error.strerror}). Check the path."
        ) from error
    except yaml.YAMLError as error:
        raise NerpipeError(f"{file}: this is not YAML. Mend it: {error}") from error
    listed = content.get("deployments") if isinstance(content, dict) else None
    if not isinstance(listed, list):
        raise NerpipeError(f"{file}: it has no deployments. {remedy}")
    entries = []
    for number, settings in enumerate(listed, 1):
        if not isinstance(settings, dict) or not {"name", "entrypoint"} <= settings.keys():
            raise NerpipeError(f"{file}: deployment {number} is incomplete. {remedy}")
        entrypoint = settings["entrypoint"]
        try:
            flow: Flow = load_flow_from_entrypoint(entrypoint, use_placeholder_flow=False)
        except Exception as error:
            raise NerpipeError(
                f"{file}: there is no flow at {entrypoint!r} ({error}). Give an "
                "entrypoint such as nerpipe.flows.corpora.extract."
            ) from error
        entries.append(Entry(flow, {"work_pool": {"name": CPU_POOL}} | settings))
    return entries


def prepare_cpu_pool(client: SyncPrefectClient) -> None:
    try:
        template = client.read_work_pool(CPU_POOL).base_job_template
    except ObjectNotFound:
        template = ProcessWorker.get_default_base_job_template()
        pool = WorkPoolCreate(name=CPU_POOL, type="process", base_job_template=template)
        client.create_work_pool(pool)
    # Without an explicit command, each run would import Prefect two more times, only to find that
    # it has no code to pull.
    command = shlex.join([sys.executable, "-m", "prefect.engine"])
    template["variables"]["properties"]["command"]["default"] = command
    client.update_work_pool(CPU_POOL, WorkPoolUpdate(base_job_template=template))


def deploy(client: SyncPrefectClient, entries: list[Entry], folder: Path) -> None:
    """Deploy only the entries that changed, since deploying resets schedules and parameters."""
    changed = []
    for entry in entries:
        if deployed := _deployed(client, entry):
            schema = entry.flow.parameters.model_dump_for_openapi()
            if deployed.parameter_openapi_schema != schema:
                update = DeploymentUpdate(parameter_openapi_schema=schema)
                client.update_deployment(deployed.id, update)
        else:
            changed.append(entry)
    if not changed:
        return
    listed = [entry.settings | {"version": entry.version} for entry in changed]
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
        yaml.safe_dump({"pull": [], "deployments": listed}, file)
        file.flush()
        arguments = ["deploy", "--prefect-file", file.name, "--all"]
        with PrefectProcess("deploy", arguments, folder) as process:
            process.wait()
    for entry in changed:  # `prefect deploy` skips some bad entries and still exits with 0.
        if not _deployed(client, entry):
            raise NerpipeError(
                f"Prefect refused the deployment {entry.name}. See why in {process.log}."
            )


def _deployed(client: SyncPrefectClient, entry: Entry) -> DeploymentResponse | None:
    try:
        deployment = client.read_deployment_by_name(entry.name)
    except ObjectNotFound:
        return None
    return deployment if deployment.version == entry.version else None
