import re
import sys

import duckdb
import pytest
from filelock import FileLock

from nerpipe.api import watch
from nerpipe.errors import IncompleteRunError, NerpipeError
from nerpipe.flows.corpora import extract, ingest
from nerpipe.flows.examples import augment, label, titles
from nerpipe.flows.models import evaluate
from nerpipe.runs.request import Request
from nerpipe.runs.run import start_run
from nerpipe.storage.workspace import Workspace
from nerpipe.tasks import stage
from tests.layers.conftest import ruler  # noqa: F401
from tests.layers.town_news import SMALL_STUDENT, town_news
from tests.prefect_flows.installing import run
from tests.prefect_flows.serving import wait_for


def documents_with_mentions(workspace, corpus):
    with duckdb.connect(workspace / "nerpipe.duckdb", read_only=True) as database:
        query = "SELECT count(DISTINCT doc_id) FROM mentions WHERE corpus = ?"
        return database.execute(query, [corpus]).fetchone()[0]


def remember(workspace, source, **settings):
    request = Request(sources=[str(source)], settings=settings)
    with start_run(Workspace(workspace), "news", request, command="ingest"):
        pass


def test_the_literal_command_refreshes_the_database(serve, api, installation, write_news, tmp_path):
    feed = tmp_path / "feed; $(of) 'news'"
    write_news(feed / "monday.jsonl", 3)
    remember(serve.workspace, feed, workers=2, shard_chars=50)  # Enough shards to start Dask.
    write_news(feed / "tuesday.jsonl", 2)

    shell = f'{serve.printed}exec "$0" -m prefect deployment run extract/news'
    printed = run("sh", "-c", shell, sys.executable, cwd=tmp_path, PREFECT_HOME=str(tmp_path))

    run_id = re.search(r"UUID: (\S+)", printed)[1]
    assert api.outcome(run_id) == ("Completed", None)
    assert documents_with_mentions(serve.workspace, "news") == 5
    counts = api.tables(run_id)["counts-of-news"]
    assert (counts["records_read"], counts["documents_extracted"]) == (5, 5)
    wait_for(lambda: "Extracted" in api.logs(run_id))
    assert "Starting 2 worker" in api.logs(run_id)
    assert installation.hosts_contacted() == {"127.0.0.1"}


def test_a_corpus_with_no_sources_fails_with_the_remedy(api, tmp_path):
    run_id = api.start("extract/wikipedia", workspace=str(tmp_path))

    state, message = api.outcome(run_id)
    assert state == "Failed"
    assert "'wikipedia' has no sources yet" in message
    assert "`sources` parameter" in message
    wait_for(lambda: "Finished in state Failed" in api.logs(run_id))
    assert "Traceback" not in api.logs(run_id)
    assert "Retry" not in api.logs(run_id)


def test_a_refresh_attaches_its_brief_and_announces_a_watched_term(api, write_news, tmp_path):
    write_news(tmp_path / "feed" / "monday.jsonl", 3)
    extract("news", str(tmp_path / "feed"), workspace=str(tmp_path))
    watch("news", ["It was tuesday", "It was monday"], workspace=tmp_path)
    write_news(tmp_path / "feed" / "tuesday.jsonl", 2)

    state = extract("news", workspace=str(tmp_path), return_state=True)

    page = api.pages(str(state.state_details.flow_run_id))["brief-of-news"]
    assert "**It was tuesday**: 2 documents" in page
    wait_for(lambda: api.events("nerpipe.watched.mentioned"))
    [event] = api.events("nerpipe.watched.mentioned")
    assert event["resource"]["nerpipe.term"] == "It was tuesday"
    assert "It was tuesday" in event["payload"]["sentence"]


def test_a_failed_file_fails_the_run_and_the_rest_is_published(api, write_news, tmp_path):
    write_news(tmp_path / "feed" / "good.jsonl", 3)
    (tmp_path / "feed" / "bad.parquet").write_bytes(b"not Parquet")

    state = extract("news", str(tmp_path / "feed"), workspace=str(tmp_path), return_state=True)

    assert state.is_failed()
    assert "bad.parquet" in state.message
    assert api.tables(str(state.state_details.flow_run_id))["counts-of-news"]["kept"] == 3
    assert documents_with_mentions(tmp_path, "news") == 3


def test_an_outage_fails_the_run_and_names_its_source(api, site, tmp_path):
    url = site.put("/news.csv", "text\nInvented wind power.\n")
    site.faults["/news.csv"] = [{"status": 503}] * 6

    state = extract("news", url, workspace=str(tmp_path / "workspace"), return_state=True)

    assert state.is_failed()
    assert f"{url}: the server answers 503" in state.message


def test_a_failed_shard_fails_the_run(api, write_news, tmp_path, monkeypatch):
    def fail(*_):
        raise MemoryError("no room")

    monkeypatch.setattr("nerpipe.extract.stage.extract_shard", fail)
    remember(tmp_path, write_news(tmp_path / "news.jsonl", 3), workers=1)

    with pytest.raises(IncompleteRunError, match="no room"):
        extract("news", workspace=str(tmp_path))


def test_a_busy_corpus_is_tried_again(api, write_news, tmp_path, monkeypatch):
    other_writer = FileLock(Workspace(tmp_path).corpus("news").lock_file, thread_local=False)
    other_writer.acquire()
    may_pass = stage._may_pass

    def finish_the_other_run(*arguments):
        other_writer.release()
        return may_pass(*arguments)

    monkeypatch.setattr(stage, "_may_pass", finish_the_other_run)
    monkeypatch.setattr(stage, "_RETRY_DELAYS", [0.1])

    counts = ingest("news", write_news(tmp_path / "news.jsonl", 3), workspace=str(tmp_path))

    assert counts["kept"] == 3
    assert not other_writer.is_locked


@pytest.mark.parametrize("parameter", ["sources", "model", "names", "workspace"])
def test_a_relative_path_is_refused(api, parameter, tmp_path):
    with pytest.raises(NerpipeError, match=f"`{parameter}` has the relative path 'here'"):
        extract("news", **{"workspace": str(tmp_path), parameter: "here"})


def test_titles_label_and_evaluate_run_singly(api, write_news, tmp_path):
    workspace, examples = str(tmp_path), str(tmp_path / "examples.jsonl")
    (tmp_path / "titles.txt").write_text("School\nHospital\nBridge\n")
    ingest("news", write_news(tmp_path / "news.jsonl", 20), workspace=workspace)

    assert titles(str(tmp_path / "titles.txt"), workspace) == 3
    labelled = label("news", examples, workspace=workspace, return_state=True)
    scored = evaluate("concepts-en", examples, return_state=True)

    counts = api.tables(str(labelled.state_details.flow_run_id))["examples-of-news-all"]
    scores = api.tables(str(scored.state_details.flow_run_id))["scores-of-concepts-en"]
    assert counts["documents"] == 20
    assert scores["gold"] == counts["concepts"] > 0
    assert scores["f1"] == scored.result() > 0

    silver = tmp_path / "silver.jsonl"
    augment(examples, str(silver), corpus="news", tagger="bundled", workspace=workspace)
    assert silver.read_text().count('"silver"') == 20


def test_distil_is_a_deployment(api, ruler, tmp_path):  # noqa: F811
    (tmp_path / "news.jsonl").write_text(town_news(60))
    (tmp_path / "small.toml").write_text(SMALL_STUDENT)
    ingest("news", str(tmp_path / "news.jsonl"), workspace=str(tmp_path))
    paths = {"out": tmp_path / "student", "config": tmp_path / "small.toml", "workspace": tmp_path}

    run_id = api.start(
        "distil/default", teacher=ruler, corpus="news", **{k: str(v) for k, v in paths.items()}
    )

    assert api.outcome(run_id) == ("Completed", None)
    assert api.tables(run_id)["teacher-and-student"]["f1"] > 0.5
    assert (tmp_path / "student" / "model.json").is_file()
