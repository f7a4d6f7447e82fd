"""A refresh does only new work, and gives what a clean run gives."""

import os
import random
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

from nerpipe.sources import reading
from tests.pipeline import invented
from tests.pipeline.harness import MODEL, PATIENCE, RESULTS, run_command, sorted_texts
from tests.pipeline.invented import articles, json_lines


class Newsroom:
    """Changes a corpus at random, and keeps its own account of what each file has ever held."""

    def __init__(self, project, seed, models):
        self.project, self.rng, self.models = project, random.Random(seed), models
        self.held, self.current, self.files_made = {}, {}, 0
        self.title_column, self.language = "title", "en"

    def new_rows(self):
        rows = articles(self.rng.randint(2, 4), seed=self.rng.randrange(10**6))
        return [row | {"kicker": f"About {row['id']}"} for row in rows]

    def write(self, name, rows):
        self.project.write(name, json_lines(rows))
        self.current[name] = rows
        self.held[name] = self.held.get(name, {}) | {row["id"]: row for row in rows}

    def add(self, rows=()):
        self.files_made += 1
        self.write(f"{self.files_made}.jsonl", [*rows, *self.new_rows()])

    def some_file(self):
        return self.rng.choice(sorted(self.current))

    def some_row(self):
        return self.rng.choice(self.current[self.some_file()])

    def edit(self):
        first, *rest = self.current[name := self.some_file()]
        self.write(name, [*rest, first | {"text": invented.prose(self.rng)}])

    def rotate(self):
        self.write(name := self.some_file(), self.current[name][-1:] + self.new_rows())

    def revise_elsewhere(self):
        day = self.rng.choice(["2020-01-01", "2030-01-01", None])
        row = self.some_row()
        self.add([row | {"text": invented.prose(self.rng), "date": day or row["date"]}])

    def copy_elsewhere(self):
        self.add([self.some_row() | {"id": f"copy-{self.files_made}"}])

    def remove(self):
        name = self.some_file()
        self.add()
        self.project.do("remove", self.project.sources / name, "--corpus", "news")
        del self.current[name], self.held[name]

    def change_option(self):
        # Options apply to the files as they are now, so first bring back what was rotated out.
        for name, rows in self.held.items():
            self.write(name, list(rows.values()))
        self.title_column = {"title": "kicker", "kicker": "title"}[self.title_column]

    def change_model(self):
        self.models = self.models[::-1]

    def change_language(self):
        self.language = {"en": "fr", "fr": "en"}[self.language]

    def options(self):
        reading = ["--title-column", self.title_column]
        return [*reading, "--model", self.models[0], "--language", self.language]

    def clean_run(self, name):
        for file, rows in self.held.items():
            self.project.write(f"../{name}-sources/{file}", json_lines(rows.values()))
        clean = self.project.other(name)
        clean.run(self.project.folder / f"{name}-sources", *self.options())
        return clean


@pytest.mark.parametrize("seed", range(int(os.environ.get("NERPIPE_TEST_SEEDS", 2))))
def test_any_series_of_changes_gives_the_tables_of_a_clean_run(project, words_model, seed):
    room = Newsroom(project, seed, [MODEL, words_model])
    steps = [room.add, room.edit, room.edit, room.rotate, room.revise_elsewhere, room.remove]
    steps += [room.copy_elsewhere, room.change_option, room.change_model, room.change_language]
    room.rng.shuffle(steps)
    room.add()
    project.run(project.sources, *room.options(), "--shard-chars", room.rng.choice([400, 2000]))
    for number, step in enumerate(steps, 1):
        print(step.__name__)
        step()
        if number % 5:
            project.do("ingest", "--corpus", "news", *room.options()[:2])
            project.do("extract", "--corpus", "news", *room.options()[2:])
        else:
            project.run(*room.options())
            assert project.tables(RESULTS) == room.clean_run(f"clean-{number}").tables(RESULTS)
    assert project.litter() == []


def test_only_new_and_edited_documents_are_extracted(project):
    rows = articles(8)
    project.write("archive.jsonl", json_lines(rows[:3]))
    project.write("feed.jsonl", json_lines(rows[3:7]))
    project.run(project.sources)
    rows[5]["text"] += " The grid was edited."
    rows[6]["title"] = "Only the title is new"
    project.write("feed.jsonl", json_lines(rows[4:]))
    (project.sources / "archive.jsonl").touch()
    run = project.refresh()
    assert (run["files_read"], run["kept"], run["documents_extracted"]) == (1, 2, 2)
    assert project.texts() == sorted_texts(*rows)
    assert "Only the title is new" in project.column("SELECT title FROM documents")


def test_publishing_one_corpus_does_not_count_another_again(project):
    project.run(project.write("a.jsonl", json_lines(articles(1))), corpus="other")
    outcome = project.run(project.write("b.jsonl", json_lines(articles(1, seed=1))))
    assert "Counting the concepts of 'news'" in outcome.err
    assert "'other'" not in outcome.err + project.do("publish").err


def test_an_idle_refresh_loads_no_machinery_and_leaves_the_database_alone(project):
    project.run(project.write("news.jsonl", json_lines(articles(2))))
    inode = project.database.stat().st_ino
    command = project.arguments("run", "--corpus", "news", "--workers", 2)
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "nerpipe", *command],
        check=True,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    ).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "nerpipe.runs.run" in loaded
    assert not loaded & {"torch", "dask", "distributed", "duckdb", "pyarrow", "prefect"}
    assert project.database.stat().st_ino == inode


def test_nightly_runs_leave_few_shards_and_no_dead_ones(project):
    rng, stories = random.Random(0), []
    for night in range(20):
        stories += articles(1, seed=night)
        live_blog = {"id": "live", "text": invented.prose(rng)}
        feed = project.write("feed.jsonl", json_lines([stories[-1], live_blog]))
        project.do("ingest", feed, "--corpus", "news")
        project.do("extract", "--corpus", "news", "--model", MODEL)
    project.do("publish")
    assert project.texts() == sorted_texts(*stories, live_blog)
    assert project.column("SELECT sum(documents_extracted) FROM runs") == [40]
    for kind in ("texts", "mentions"):
        shards = list(project.workspace.glob(f"corpora/news/shards/{kind}/*"))
        assert len(shards) <= 9
        assert sum(pq.read_metadata(shard).num_rows for shard in shards) <= 21 / 0.7
    assert project.litter() == []


def test_an_edit_that_keeps_size_and_time_is_noticed(project):
    source = project.write("note.txt", "This invented note is all about the wind.")
    project.run(source)
    written = source.stat()
    source.write_text("This invented note is all about the grid.")
    os.utime(source, ns=(written.st_atime_ns, written.st_mtime_ns))
    project.refresh()
    assert project.texts() == ["This invented note is all about the grid."]


def test_a_file_that_changes_while_it_is_read_stays_pending(project, monkeypatch):
    a, b, c = articles(3)
    growing = project.write("growing.jsonl", json_lines([a]))
    project.write("still.jsonl", json_lines([c]))

    def read_file(location, options, read=reading.read_file):
        yield from read(location, options)
        if location == str(growing):
            growing.write_text(json_lines([a, b]))

    with monkeypatch.context() as patch:
        patch.setattr(reading, "read_file", read_file)
        assert "changed while it was read" in project.do(*run_command(project.sources)).err
    assert project.texts() == sorted_texts(c)
    assert project.status()["pending_files"] == [str(growing)]
    assert project.refresh()["files_read"] == 1
    assert project.texts() == sorted_texts(a, b, c)
