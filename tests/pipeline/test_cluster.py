"""Real Dask clusters: the local one, and one that shares only an S3 server with the driver."""

import bz2
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

import dask
import distributed  # noqa: F401  # Its defaults must be there before a setting is changed.
import fsspec
import psutil
import pytest

from nerpipe.cluster import Job, Workers
from nerpipe.errors import NerpipeError
from nerpipe.sources.wiki import batches, multistream
from nerpipe.storage.store import ShardStore
from tests.pipeline import invented, poison
from tests.pipeline.harness import MODEL, NERPIPE, PATIENCE, RESULTS, run_command
from tests.pipeline.invented import articles, json_lines


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def test_two_workers_one_of_which_is_killed_give_the_tables_of_one_process(project, monkeypatch):
    monkeypatch.setattr(multistream, "GROUP_BYTES", 500)
    monkeypatch.setattr(batches, "BATCH_BYTES", 500)
    pages, mark = invented.wiki_pages(50), project.folder / "killed"
    pieces = [invented.WIKI_HEADER, *pages[:25], invented.WIKI_FOOTER]
    project.write("multi.xml.bz2", b"".join(bz2.compress(piece.encode()) for piece in pieces))
    project.write("plain.xml", invented.wiki_dump(pages[25:]))
    project.write("news.jsonl", json_lines([*articles(6), {"text": f"{poison.KILLS_ONCE}{mark}"}]))
    alone = project.other("alone")
    alone.run(project.sources)

    def parsed_by_the_driver(*_):
        raise AssertionError

    monkeypatch.setattr("nerpipe.sources.wiki.pages.clean_wikitext", parsed_by_the_driver)
    with dask.config.set({"distributed.worker.preload": ["tests.pipeline.poison"]}):
        project.run(project.sources, "--workers", 2, "--shard-chars", 500)
    assert mark.exists()
    assert project.tables() == alone.tables()
    assert project.last_run()["documents_extracted"] == 57


def test_killing_the_driver_ends_its_workers_and_frees_the_corpus(project):
    source = project.write("news.jsonl", json_lines(articles(300)))
    command = project.arguments(*run_command(source, "--workers", 2, "--shard-chars", 1000))
    with psutil.Popen(
        NERPIPE + command, env=os.environ | {"TMPDIR": str(project.folder)}
    ) as driver:
        try:
            wait_until(
                lambda: list(project.workspace.glob("corpora/news/shards/mentions/*.parquet"))
            )
            workers = driver.children(recursive=True)
        finally:
            driver.kill()

    def is_gone(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    assert len(workers) >= 2
    wait_until(lambda: all(map(is_gone, workers)))
    project.run()
    clean = project.other("clean")
    clean.run(source)
    assert project.tables() == clean.tables()


# Stands for another machine: any file under the driver's folder is out of the worker's reach.
STRANGER = """
import sys

def dask_setup(worker):
    def refuse(event, arguments):
        if event in ("open", "os.mkdir") and str(arguments[0]).startswith({driver!r}):
            raise FileNotFoundError(arguments[0])

    sys.addaudithook(refuse)
    import fsspec.implementations.local as local
    local.LocalFileSystem.exists = lambda self, path: False
"""


@contextmanager
def dask_process(folder, *arguments):
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    command = [sys.executable, "-m", "dask", *arguments, *loopback]
    with subprocess.Popen(command, cwd=folder, env=os.environ | {"TMPDIR": str(folder)}) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def cluster(s3_server, tmp_path, tmp_path_factory):
    """The address and the process of a scheduler with two workers."""
    folder = tmp_path_factory.mktemp("machine")
    (folder / "stranger.py").write_text(STRANGER.format(driver=str(tmp_path)))
    with ExitStack() as running:
        scheduler = running.enter_context(
            dask_process(folder, "scheduler", "--port", "0", "--scheduler-file", "address.json")
        )

        def announced():
            with suppress(FileNotFoundError, ValueError):
                return json.loads((folder / "address.json").read_text())["address"]

        address = wait_until(announced)
        options = ["--no-nanny", "--nthreads", "1", "--preload", "stranger.py"]
        for _ in range(2):
            running.enter_context(dask_process(folder, "worker", address, *options))
        yield address, scheduler


def test_an_existing_cluster_works_through_s3_alone(project, cluster, s3, monkeypatch):
    address, scheduler = cluster
    bucket, model = fsspec.filesystem("s3"), shutil.copytree(MODEL, project.folder / "tiny")

    def upload(name, content):
        bucket.pipe_file(f"{s3}/in/{name}", project.write(name, content).read_bytes())

    upload("news.jsonl", json_lines(articles(5)))
    upload("wiki.xml", invented.wiki_dump(invented.wiki_pages(3)))
    command = run_command(
        f"{s3}/in", "--scheduler", address, "--model", model, "--shard-chars", 900
    )
    assert "--shards" in project.fail(*command)
    project.do(*command, "--shards", f"{s3}/shards")
    assert project.refresh()["files_read"] == 0
    upload("news.jsonl", json_lines(articles(6)))
    assert project.refresh()["documents_extracted"] == 1
    clean = project.other("clean")
    clean.run(project.sources)
    assert project.tables(RESULTS) == clean.tables(RESULTS)
    assert list(project.workspace.glob("corpora/news/shards/*/*")) == []

    project.do("titles", project.write("titles.txt", "Wind_power\nTide\n"))
    monkeypatch.setattr("nerpipe.learn.label.label_texts", None)  # The driver must not label.
    project.do("label", "--corpus", "news", "--out", examples := project.folder / "examples.jsonl")
    assert len(examples.read_text().splitlines()) == 9

    endless = [Job("quick", int), Job("endless", partial(time.sleep, PATIENCE))]
    with Workers(scheduler=address) as workers, pytest.raises(NerpipeError, match=address):
        for _ in workers.run(endless, store=ShardStore(f"{s3}/other"), few=0):
            scheduler.kill()

    project.do("remove", "--corpus", "news")
    bucket.invalidate_cache()
    assert bucket.find(f"{s3}/shards") == []


def test_shards_move_to_s3_and_back_without_repeating_work(project, s3):
    project.run(project.write("news.jsonl", json_lines(articles(3))))
    tables = project.tables()
    for place, n_local in ((s3, 0), ("local", 2)):
        project.run("--shards", place)
        assert project.last_run()["documents_extracted"] == 0
        assert project.tables() == tables
        assert len(list(project.workspace.glob("corpora/news/shards/*/*"))) == n_local


def test_a_missing_bucket_gets_one_message_and_the_corpus_goes_on_without_it(project, s3):
    source = project.write("news.jsonl", json_lines(articles(1)))
    assert f"{s3}-typo" in project.fail(*run_command(source, "--shards", f"{s3}-typo/shards"))
    project.run(source, "--shards", "local")
    assert len(project.texts()) == 1


def test_a_store_that_turns_the_corpus_away_fails_the_run(project, s3, monkeypatch):
    fsspec.filesystem("s3").pipe_file(f"{s3}/in/a.jsonl", json_lines(articles(2)).encode())
    project.run(f"{s3}/in")

    async def expired(*_, **__):
        raise PermissionError("The provided token has expired.")

    monkeypatch.setattr("s3fs.S3FileSystem._call_s3", expired)
    monkeypatch.setattr("s3fs.S3FileSystem._lsdir", expired)
    assert f"{s3}/in: it can't be read (PermissionError" in project.fail(*run_command())
    assert len(project.texts()) == 2
