import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

import httpx
import psutil
import pytest

from nerpipe.errors import NerpipeError
from nerpipe.serving.deployments import read_entries
from nerpipe.storage.workspace import Workspace
from tests.prefect_flows.serving import FINAL, TIMEOUT, Serve, free_port, wait_for


def refusal(*arguments, workspace):
    command = [sys.executable, "-m", "nerpipe", "serve", "--workspace", workspace, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT)
    assert (done.returncode, done.stdout) == (1, "")
    assert "Traceback" not in done.stderr
    return done.stderr


def wait_until_stuck_publishing(api, run_id):
    wait_for(lambda: "to finish publishing" in api.logs(run_id))


def test_a_busy_port_is_refused(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        message = refusal("--port", str(port), workspace=tmp_path)
    assert f"Port {port} can't be used" in message
    assert "--port" in message


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--server", "4200"], "no Prefect server's address"), (["--gpu-worker"], "Give --server")],
)
def test_bad_options_are_refused(arguments, message, tmp_path):
    assert message in refusal(*arguments, workspace=tmp_path)


def test_a_server_that_is_not_prefect_is_refused(s3_server, tmp_path, monkeypatch):
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path))
    message = refusal("--server", s3_server["AWS_ENDPOINT_URL"], workspace=tmp_path)
    assert "no Prefect server answers there" in message


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("deployments: [{name: x}]", "deployment 1 is incomplete"),
        ("deployments: [{name: x, entrypoint: no.such}]", "there is no flow at 'no.such'"),
        ("deployments: [", "this is not YAML"),
    ],
)
def test_a_bad_file_of_deployments_is_refused(content, message, tmp_path):
    (tmp_path / "more.yaml").write_text(content)
    with pytest.raises(NerpipeError, match=f"more.yaml: {message}"):
        read_entries(tmp_path / "more.yaml")


def test_a_workspace_is_served_once(serve):
    assert "already running" in refusal("--port", str(free_port()), workspace=serve.workspace)


def test_the_ui_is_there_for_this_machine_alone(serve):
    ui = serve.api.url.removesuffix("/api")
    with httpx.Client(trust_env=False, follow_redirects=True, timeout=TIMEOUT) as browser:
        assert "<title>Prefect" in browser.get(ui, headers={"Accept": "text/html"}).text
        other_page = {"Origin": "http://127.0.0.1:1", "Access-Control-Request-Method": "POST"}
        assert browser.options(f"{ui}/api/flows/filter", headers=other_page).status_code == 400
    assert {
        connection.laddr.ip
        for process in serve.processes()
        for connection in process.net_connections()
        if connection.status == psutil.CONN_LISTEN
    } == {"127.0.0.1"}


@pytest.mark.parametrize("name", ["news", "wikipedia"])
def test_refreshes_are_scheduled(serve, name):
    deployment = serve.api.deployment(f"extract/{name}")
    assert deployment["parameters"] == {"corpus": name}
    assert [schedule["active"] for schedule in deployment["schedules"]] == [True]
    assert deployment["global_concurrency_limit"]["limit"] == 1


def test_deployments_go_to_an_existing_server(serve, installation, tmp_path):
    more = tmp_path / "more.yaml"
    more.write_text(
        "deployments:\n"
        "  - name: patents\n"
        "    entrypoint: nerpipe.flows.corpora.extract\n"
        "    parameters: {corpus: patents}\n"
    )
    ui = serve.api.url.removesuffix("/api")
    command = [installation.program("nerpipe"), "serve", "--server", ui, "--deployments", more]
    second = Serve(command, tmp_path)

    second.start()

    assert second.stop(signal.SIGINT) == 0
    assert second.printed == serve.printed
    assert serve.api.deployment("extract/patents")["work_pool_name"] == "nerpipe-cpu"


def test_the_schedule_goes_on_after_a_reboot(serve, write_news, tmp_path):
    api, workspace = serve.api, Workspace(tmp_path)
    news = api.deployment("extract/news")
    path = f"/deployments/{news['id']}"
    own = {"sources": [write_news(tmp_path / "news.jsonl", 3)], "workspace": str(tmp_path)}
    api.call("PATCH", path, {"parameters": news["parameters"] | own})
    schedule = {"schedule": {"cron": "30 4 1 1 *", "timezone": "UTC"}}
    api.call("PATCH", f"{path}/schedules/{news['schedules'][0]['id']}", schedule)

    with workspace.publishing():
        dead = api.start("extract/news")
        wait_until_stuck_publishing(api, dead)
        now = datetime.now(UTC)
        years_missed = {"start_time": (now - timedelta(days=1200)).isoformat(), "max_runs": 3}
        api.call("POST", f"{path}/schedule", years_missed | {"end_time": now.isoformat()})
        missed = api.runs(
            deployment_id={"any_": [news["id"]]},
            expected_start_time={"before_": news["created"]},
        )
        missed = [run["id"] for run in sorted(missed, key=lambda run: run["expected_start_time"])]
        assert len(missed) == 3
        # The deployment never overlaps itself.
        wait_for(
            lambda: {api.run(run)["state_name"] for run in missed} == {"AwaitingConcurrencySlot"}
        )
        serve.lose_power()

    serve.start()

    assert api.outcome(dead)[0] == "Crashed"
    assert [api.outcome(run)[0] for run in missed] == ["Cancelled", "Cancelled", "Completed"]
    assert workspace.database.exists()
    assert api.deployment("extract/news")["schedules"][0]["schedule"]["cron"] == "30 4 1 1 *"
    api.call("PATCH", path, {"parameters": news["parameters"]})


def test_sigterm_stops_everything_even_during_a_run(serve, write_news, tmp_path):
    with Workspace(tmp_path).publishing():
        sources = write_news(tmp_path / "pages.jsonl", 3)
        run_id = serve.api.start("extract/wikipedia", sources=sources, workspace=str(tmp_path))
        wait_until_stuck_publishing(serve.api, run_id)

        assert serve.stop(signal.SIGTERM) == 0

    with closing(sqlite3.connect(serve.workspace / "serve" / "prefect.db")) as history:
        (state,) = history.execute(
            "SELECT state_type FROM flow_run WHERE id = ?", [run_id]
        ).fetchone()
    assert state in FINAL - {"COMPLETED"}
