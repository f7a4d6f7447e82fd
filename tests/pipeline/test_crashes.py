"""Kills and full disks. With NERPIPE_TEST_EVERY_KILL=1, every possible point is tried."""

import os
import random
import shutil
import signal
import subprocess
from dataclasses import dataclass

import pytest

from nerpipe.extract import shard as extract_shard
from nerpipe.ingest import stage as ingest
from nerpipe.runs.request import Request
from nerpipe.runs.run import start_run
from nerpipe.storage.corpus import Checkpoints
from nerpipe.storage.workspace import Workspace
from tests.pipeline import faults, invented, poison
from tests.pipeline.harness import MODEL, NERPIPE, PATIENCE, Project, run_command, sorted_texts
from tests.pipeline.invented import articles, json_lines

REFRESH = ["run", "--corpus", "news", "--top", 0]
# Each stage ends when the path with this in it is first changed.
STAGES = {
    "reading": "/tables/",
    "merging and compacting": "/shards/mentions/",
    "extracting and counting": "/.snapshot.json",
    "publishing": "/workspace/published",
    "swapping and cleaning up": None,
}


@pytest.fixture(scope="module")
def forker():
    with faults.forker() as forker:
        yield forker


@dataclass
class Scene:
    """A published workspace whose sources have since changed."""

    project: Project
    before: dict
    after: dict
    changes: list[str]

    def reset(self):
        shutil.rmtree(self.project.workspace)
        return self.project.other("saved").copy("workspace")

    def check_recovery(self):
        assert self.project.tables() in (self.before, self.after)
        assert self.project.refresh()["status"] == "complete"
        assert self.project.tables() == self.after
        assert self.project.litter() == []


@pytest.fixture(scope="module")
def scene(tmp_path_factory, forker):
    project, rows = Project(tmp_path_factory.mktemp("crashes")), articles(10)
    project.write("feed.jsonl", json_lines(rows[:6]))
    project.run(project.sources, "--shard-chars", 600)
    before = project.tables()
    project.copy("saved")
    for row in rows[:2]:
        row["text"] += " The grid was edited."
    project.write("feed.jsonl", json_lines(rows) + "{broken\n")
    project.write("wiki.xml", invented.wiki_dump(invented.wiki_pages(2)))
    clean = project.other("clean")
    clean.run(project.sources)
    return Scene(project, before, clean.tables(), forker.changes(project, REFRESH))


def some(points, count, seed):
    if os.environ.get("NERPIPE_TEST_EVERY_KILL"):
        return points
    return random.Random(seed).sample(points, count)


def points_in(stage, changes):
    ends = [
        next(n for n, change in enumerate(changes) if mark in change) if mark else len(changes)
        for mark in STAGES.values()
    ]
    index = list(STAGES).index(stage)
    return range([0, *ends][index], ends[index])


@pytest.mark.parametrize("stage", STAGES)
def test_a_killed_refresh_leaves_a_whole_database_and_the_next_finishes(scene, forker, stage):
    for point in some(points_in(stage, scene.changes), 4, stage):
        print("Killed before", scene.changes[point])
        project = scene.reset()
        assert forker.attempt(project, REFRESH, "kill_before_change", point).code == -signal.SIGKILL
        if stage == "publishing":
            assert project.last_run()["status"] == "interrupted"
        scene.check_recovery()


@pytest.mark.parametrize(
    ("share", "folder"), [(0.5, "corpora/news/scratch"), (1.01, "building")], ids=["copy", "amend"]
)
def test_a_kill_in_the_middle_of_writing_the_database(scene, forker, share, folder):
    project = scene.reset()
    size = int(share * (project.workspace / "nerpipe.duckdb").stat().st_size)
    assert forker.attempt(project, REFRESH, "kill_at_size", size).code == -signal.SIGXFSZ
    assert list(project.workspace.glob(f"{folder}/*.duckdb"))
    scene.check_recovery()


def test_a_first_run_that_is_killed_again_and_again_still_finishes(scene, forker):
    project = scene.project.other("first")
    command = run_command(project.sources, "--shard-chars", 600)
    for point in (4, 30):
        assert forker.attempt(project, command, "kill_before_change", point).code == -signal.SIGKILL
    project.do(*command)
    assert project.tables() == scene.after


def test_a_killed_removal_is_done_or_not_done(scene, forker):
    project = scene.reset()
    project.refresh()
    project.copy("whole")
    command = ["remove", project.sources / "wiki.xml", "--corpus", "news"]
    changes, removed = forker.changes(project, command), project.tables()
    for point in some(range(len(changes)), 3, "remove"):
        shutil.rmtree(project.workspace)
        project.other("whole").copy("workspace")
        assert forker.attempt(project, command, "kill_before_change", point).code == -signal.SIGKILL
        project.refresh()
        assert project.tables() in (scene.after, removed)
        assert project.litter() == []


def check_full_disk(scene, outcome):
    assert outcome.code == 1, outcome.err
    assert "Traceback" not in outcome.err
    assert "space" in outcome.err.splitlines()[-1]
    scene.check_recovery()


@pytest.mark.parametrize("stage", list(STAGES)[:-1])
def test_a_disk_that_fills_gets_one_message_and_loses_nothing(scene, forker, stage):
    for point in some(points_in(stage, scene.changes), 1, stage):
        outcome = forker.attempt(scene.reset(), REFRESH, "disk_full_from_change", point)
        check_full_disk(scene, outcome)


@pytest.mark.parametrize("size", [3000, 500_000])
def test_a_write_that_stops_half_way_gets_one_message_and_loses_nothing(scene, forker, size):
    check_full_disk(scene, forker.attempt(scene.reset(), REFRESH, "disk_full_at_size", size))


def test_an_interrupted_run_goes_on_where_it_stopped(project, monkeypatch):
    monkeypatch.setattr(
        Checkpoints, "save_if_due", lambda self: self.corpus.save_manifest(self.manifest)
    )
    calls = {"ingest_shard": 0, "mention_columns": 0}

    def interrupt_fourth_call(module, name):
        def call(*arguments, real=getattr(module, name)):  # noqa: B008
            calls[name] += 1
            if calls[name] == 4:
                raise KeyboardInterrupt
            return real(*arguments)

        monkeypatch.setattr(module, name, call)

    interrupt_fourth_call(ingest, "ingest_shard")
    interrupt_fourth_call(extract_shard, "mention_columns")
    rows = articles(6)
    source = project.write("news.jsonl", json_lines(rows))
    assert project.attempt("ingest", source, "--corpus", "news", "--shard-chars", 1).code == 130
    assert project.attempt(*run_command()).code == 130
    project.refresh()
    assert calls == {"ingest_shard": 6 + 1, "mention_columns": 6 + 1}
    assert project.texts() == sorted_texts(*rows)
    assert project.column("SELECT status FROM runs ORDER BY run_id") == [
        *["interrupted"] * 2,
        "complete",
    ]


def test_a_document_that_always_fails_is_named_and_holds_back_no_other(project, monkeypatch):
    rows = articles(20)
    rows[11]["text"] = poison.RAISES
    source = project.write("news.jsonl", json_lines(rows))
    with monkeypatch.context() as patch:
        patch.setattr(extract_shard, "mention_columns", poison.mention_columns)
        message = project.fail(*run_command(source))
    assert f".parquet ({source}, line 12): ValueError: poisoned" in message
    assert project.query("SELECT status, documents_extracted FROM runs") == [("failed", 19)]
    assert project.column("SELECT is_extracted FROM corpora") == [False]
    assert project.refresh()["documents_extracted"] == 1
    assert project.column("SELECT is_extracted FROM corpora") == [True]


def test_a_model_that_fails_everywhere_does_not_displace_one_that_works(
    project, words_model, monkeypatch
):
    project.run(project.write("news.jsonl", json_lines(articles(20))))
    before = project.tables()
    monkeypatch.setattr(extract_shard, "mention_columns", lambda *_: 1 / 0)
    assert project.fail(*run_command("--model", words_model)).count("and 19 more documents") == 1
    assert project.tables() == before


def test_a_document_that_kills_small_runs_is_then_given_to_a_worker(project, forker, monkeypatch):
    """A small job runs in the calling process, which would otherwise die every night."""
    monkeypatch.setenv("PYTHONPATH", str(faults.ROOT))
    source = project.write("news.jsonl", json_lines([*articles(1), {"text": poison.KILLS}]))
    command = run_command(source, "--shard-chars", 1)
    for _ in range(2):
        assert forker.attempt(project, command, "poisoned_text").code == -signal.SIGKILL
    monkeypatch.setenv("DASK_DISTRIBUTED__WORKER__PRELOAD", "['tests.pipeline.poison']")
    done = subprocess.run(
        NERPIPE + project.arguments(*command), capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.returncode == 1
    assert f"({source}, line 2): its worker died" in done.stderr
    assert project.query("SELECT count(DISTINCT doc_id) FROM mentions") == [(1,)]
    with start_run(Workspace(project.workspace), "news", Request(), command="run") as run:
        assert run.workers.isolate


def test_a_second_writer_is_refused_while_another_corpus_refreshes(project, forker):
    a, b = articles(2)
    news, other = (project.write(f"{n}.jsonl", json_lines([row])) for n, row in enumerate([a, b]))
    request = Request(sources=[str(news)], settings={"model": str(MODEL)})
    with start_run(Workspace(project.workspace), "news", request, command="run") as run:
        run.ingest()
        for command in (run_command(other), ["remove", "--corpus", "news"]):
            second = forker.attempt(project, command, "list_changes")
            assert second.code == 1
            assert "Another run is writing to the corpus 'news'" in second.err
        assert project.status()["running"]
        forker.changes(project, run_command(other, corpus="other"))
        assert project.texts() == sorted_texts(b)
        run.extract()
        run.publish()
    assert project.texts() == sorted_texts(a, b)
    assert project.status()["sources"] == [str(news)]
