import signal
import sys

import pytest

from nerpipe.errors import NerpipeError
from nerpipe.flows.corpora import extract, ingest
from nerpipe.flows.models import train
from nerpipe.flows.retrain import retrain
from nerpipe.models.folder import find_model
from nerpipe.storage.workspace import Workspace
from tests.prefect_flows.serving import Serve, wait_for

TINY = """
[encoder]
buckets = 512
embedding_width = 16
width = 16
depth = 1

[head]
width = 16
memory = false

[training]
batch_tokens = 256
learning_rate = {rate}
"""


def fit_run(api, parent):
    (run,) = wait_for(lambda: [run for run in api.children(parent) if run["deployment_id"]])
    return run


@pytest.fixture
def gpu_machine(api, tmp_path):
    command = [sys.executable, "-m", "nerpipe", "serve", "--server", api.url, "--gpu-worker"]
    machine = Serve(command, tmp_path / "gpu")
    machine.start()
    yield machine
    if machine.is_up():
        machine.stop()
    if api.call("POST", "/work_pools/filter", {"work_pools": {"name": {"any_": ["gpu"]}}}):
        api.call("PATCH", "/work_pools/gpu", {"is_paused": True})


def test_train_uses_the_cpu_pool_and_fails_when_its_run_does(api, tmp_path):
    missing = str(tmp_path / "missing.jsonl")

    state = train("concepts", missing, str(tmp_path / "model"), return_state=True)

    assert state.is_failed()
    assert "work pool 'nerpipe-cpu' ended as Failed" in state.message
    assert "missing.jsonl" in state.message


def test_a_bad_recipe_is_refused_before_any_worker_is_used(api, tmp_path):
    data = str(tmp_path / "examples.jsonl")

    state = train("no-such", data, str(tmp_path / "model"), return_state=True)

    assert "There is no preset 'no-such'" in state.message
    assert api.children(str(state.state_details.flow_run_id)) == []


def test_retraining_switches_only_to_a_model_that_is_no_worse(
    api, gpu_machine, s3, write_news, tmp_path
):
    workspace = Workspace(tmp_path / "workspace")
    ingest("news", write_news(tmp_path / "news.jsonl", 150), workspace=str(workspace.path))
    # The bundled model takes the other nouns for concepts too, so it is easy to beat.
    (tmp_path / "titles.txt").write_text("School\nHospital\nBridge\n")
    config = tmp_path / "tiny.toml"
    common = {"store": s3, "config": str(config), "workspace": str(workspace.path)}

    config.write_text(TINY.format(rate=0.02))
    first = api.start(
        "retrain/default", corpus="news", titles=str(tmp_path / "titles.txt"), epochs=8, **common
    )

    assert api.outcome(first) == ("Completed", None)
    on_gpu = fit_run(api, first)
    assert on_gpu["work_pool_name"] == "gpu"
    assert str(tmp_path) not in str(on_gpu["parameters"])
    assert api.tables(on_gpu["id"])["training"]["train_spans"] > 0
    assert api.tables(first)["choice-of-model-for-news"]["switched"] is True
    winner = find_model(workspace.corpora()["news"].model)
    assert winner.id == api.tables(first)["trained-model"]["model"]
    assert winner.description["training"]["epochs"] == 8
    assert workspace.corpus("news").snapshot().manifest.model == winner.id

    # Even this signal leaves no worker behind.
    gpu_machine.stop(signal.SIGKILL)
    api.call("PATCH", "/work_pools/gpu", {"is_paused": True})
    config.write_text(TINY.format(rate=1e-9))
    second = retrain("news", epochs=1, **common, return_state=True)

    assert second.is_completed(), second.message
    tables = api.tables(str(second.state_details.flow_run_id))
    assert tables["trained-model"]["work_pool"] == "nerpipe-cpu"
    choice = tables["choice-of-model-for-news"]
    assert choice["candidate_f1"] < choice["current_f1"]
    kept = find_model(workspace.corpora()["news"].model)
    kept.check_files()
    assert kept.id == winner.id == workspace.corpus("news").snapshot().manifest.model
    assert list(winner.path.parent.iterdir()) == [winner.path]

    extract("news", model=tables["trained-model"]["location"], workspace=str(workspace.path))
    with pytest.raises(NerpipeError, match="which retraining would overwrite"):
        retrain("news", **common)
