"""Drive `nerpipe serve` and its server from outside, as a user does."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import suppress

import httpx
import psutil

TIMEOUT = 600
FINAL = {"COMPLETED", "FAILED", "CRASHED", "CANCELLED"}


def wait_for(condition):
    deadline = time.monotonic() + TIMEOUT
    while not (result := condition()):
        assert time.monotonic() < deadline, "The condition never held."
        time.sleep(0.5)
    return result


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def alive(processes):
    living = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                living.append(process)
    return living


class Serve:
    """One machine: it has its own home, cache, temporary folder and workspace."""

    def __init__(self, command, folder):
        self.command, self.folder, self.process = command, folder, None
        self.workspace = folder / "my {{ work }} space"

    def start(self):
        (self.folder / "tmp").mkdir(parents=True, exist_ok=True)
        hidden = ("PREFECT_", "DO_NOT_TRACK", "PYTHONPATH", "XDG_CACHE_HOME")
        settings = {
            name: value for name, value in os.environ.items() if not name.startswith(hidden)
        } | {
            "HOME": str(self.folder),
            "TMPDIR": str(self.folder / "tmp"),
            "OMP_NUM_THREADS": "1",
            "PREFECT_WORKER_QUERY_SECONDS": "1",
            "PREFECT_WORKER_PREFETCH_SECONDS": "1",
            "PREFECT_SERVER_DEPLOYMENTS_CONCURRENCY_SLOT_WAIT_SECONDS": "5",
        }
        out, err = self.folder / "stdout", self.folder / "stderr"
        with out.open("w") as stdout, err.open("w") as stderr:
            command = [*self.command, "--workspace", self.workspace.name]
            self.process = subprocess.Popen(
                command, cwd=self.folder, env=settings, stdout=stdout, stderr=stderr
            )
        wait_for(lambda: out.read_text().endswith("\n") or not self.is_up())
        assert self.is_up(), err.read_text()
        self.printed = out.read_text()

    def is_up(self):
        return self.process is not None and self.process.poll() is None

    def processes(self):
        parent = psutil.Process(self.process.pid)
        return [parent, *parent.children(recursive=True)]

    def stop(self, how=signal.SIGTERM):
        """The exit status, once all of its processes are gone."""
        processes = self.processes()
        try:
            self.process.send_signal(how)
            status = self.process.wait(TIMEOUT)
            wait_for(lambda: not alive(processes))
        finally:
            for process in alive(processes):
                process.kill()
        return status

    def lose_power(self):
        processes = self.processes()
        for how in (signal.SIGSTOP, signal.SIGKILL):  # So that none sees another die.
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(how)
        self.process.wait()
        wait_for(lambda: not alive(processes))


class Api:
    def __init__(self, url):
        self.url = url

    def call(self, method, path, body=None):
        for _ in range(20):
            response = httpx.request(
                method, self.url + path, json=body, timeout=TIMEOUT, trust_env=False
            )
            if response.status_code != 503:  # Its SQLite is busy; Prefect's own client retries too.
                break
            time.sleep(0.5)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def deployment(self, name):
        return self.call("GET", f"/deployments/name/{name}")

    def start(self, name, **parameters):
        path = f"/deployments/{self.deployment(name)['id']}/create_flow_run"
        return self.call("POST", path, {"parameters": parameters})["id"]

    def run(self, run_id):
        return self.call("GET", f"/flow_runs/{run_id}")

    def runs(self, **conditions):
        return self.call("POST", "/flow_runs/filter", {"flow_runs": conditions})

    def children(self, run_id):
        return self.runs(parent_flow_run_id={"any_": [run_id]})

    def outcome(self, run_id):
        wait_for(lambda: self.run(run_id)["state_type"] in FINAL)
        state = self.run(run_id)["state"]
        return state["name"], state["message"]

    def logs(self, run_id):
        records = self.call("POST", "/logs/filter", {"logs": {"flow_run_id": {"any_": [run_id]}}})
        return "\n".join(record["message"] for record in records)

    def pages(self, run_id):
        body = {"artifacts": {"flow_run_id": {"any_": [run_id]}, "type": {"any_": ["markdown"]}}}
        return {page["key"]: page["data"] for page in self.call("POST", "/artifacts/filter", body)}

    def events(self, name):
        return self.call("POST", "/events/filter", {"filter": {"event": {"name": [name]}}})[
            "events"
        ]

    def tables(self, run_id):
        body = {"artifacts": {"flow_run_id": {"any_": [run_id]}, "type": {"any_": ["table"]}}}
        return {
            artifact["key"]: {row["name"]: row["value"] for row in json.loads(artifact["data"])}
            for artifact in self.call("POST", "/artifacts/filter", body)
        }
