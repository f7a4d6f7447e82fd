"""Other processes, old clients among them, use the database while it is refreshed."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.pipeline.harness import ACCOUNTS, RESULTS, Project
from tests.pipeline.invented import articles, json_lines

OLD_CLIENT = Path(sys.prefix, "duckdb-1")
CLIENT = """
import json, sys, duckdb
with duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "read") as connection:
    print(duckdb.__version__[0], flush=True)
    for query in sys.stdin:
        print(json.dumps(connection.execute(query).fetchall(), default=str), flush=True)
"""
DOCUMENTS = "SELECT count(*) FROM documents"


class Analyst:
    def __init__(self, database, mode, version):
        old = {"PYTHONPATH": str(OLD_CLIENT)} if version == "1" else {}
        self.process = subprocess.Popen(
            [sys.executable, "-c", CLIENT, database, mode],
            env=os.environ | old,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        assert self.process.stdout.readline().strip() == version

    def ask(self, query):
        print(query, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def leave(self):
        self.process.communicate()
        assert self.process.returncode == 0

    def crash(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture(params=["1", "2"], ids="DuckDB {}".format)
def connect(request):
    if request.param == "1" and not OLD_CLIENT.exists():
        pytest.skip("needs the old client that `scripts/setup dev` installs")
    analysts = []

    def connect(database, mode):
        analysts.append(Analyst(database, mode, request.param))
        return analysts[-1]

    yield connect
    for analyst in analysts:
        if analyst.process.returncode is None:
            analyst.crash()


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """Two documents are published, and a third waits to be."""
    project = Project(tmp_path_factory.mktemp("analysts"))
    project.run(project.write("1.jsonl", json_lines(articles(2))))
    project.do("ingest", project.write("2.jsonl", json_lines(articles(1, 1))), "--corpus", "news")
    project.do("extract", "--corpus", "news")
    return project


@pytest.fixture
def project(prepared, tmp_path):
    shutil.copytree(prepared.workspace, tmp_path / "workspace")
    return Project(tmp_path)


def test_a_reader_keeps_its_database_and_the_next_gets_the_new_one(project, connect):
    reader = connect(project.database, "read")
    project.refresh()
    assert reader.ask("SELECT count(DISTINCT text) FROM documents") == [[2]]
    assert connect(project.database, "read").ask(DOCUMENTS) == [[3]]
    assert not project.database.is_symlink()


@pytest.mark.parametrize("ending", ["leave", "crash"])
def test_a_writers_edits_are_kept_apart_from_the_new_database(project, connect, ending):
    writer = connect(project.database, "write")
    writer.ask("CREATE TABLE notes AS SELECT 'before' AS note")
    assert "open for writing" in project.fail("sql", DOCUMENTS)
    assert "It is kept as" in project.run().err
    writer.ask("INSERT INTO notes VALUES ('after'); DELETE FROM documents")
    assert connect(project.database, "read").ask(DOCUMENTS) == [[3]]
    getattr(writer, ending)()
    assert connect(project.database, "read").ask(DOCUMENTS) == [[3]]
    [edited] = project.workspace.glob("databases/edited-*.duckdb")
    assert connect(edited, "read").ask("FROM notes") == [["before"], ["after"]]


def test_a_writer_whose_first_edit_follows_the_refresh_harms_nothing(project, connect):
    writer = connect(project.database, "write")
    project.refresh()
    writer.ask("DELETE FROM documents")
    assert project.do("sql", DOCUMENTS, "--format", "csv").out.split()[-1] == "3"
    writer.crash()
    project.do("remove", project.status()["sources"][0], "--corpus", "news")
    assert connect(project.database, "read").ask(DOCUMENTS) == [[1]]
    assert not project.database.is_symlink()
    assert list(project.workspace.glob("databases/linked-*")) == []


def test_the_log_of_a_writer_that_crashed_is_not_replayed(project, connect):
    writer = connect(project.database, "write")
    writer.ask("DELETE FROM documents")
    writer.crash()
    assert project.database.with_suffix(".duckdb.wal").exists()
    project.refresh()
    assert connect(project.database, "read").ask(DOCUMENTS) == [[3]]


def test_a_copy_of_the_file_alone_reads_the_same_in_every_client(project, connect, tmp_path):
    tables = json.loads(json.dumps(project.tables(RESULTS + ACCOUNTS), default=str))
    copy = shutil.copy(project.database, tmp_path / "copy.duckdb")
    shutil.rmtree(project.workspace)
    reader = connect(copy, "read")
    assert {name: reader.ask(f"FROM {name} ORDER BY ALL") for name in tables} == tables
    assert reader.ask("SELECT bool_and(comment NOT NULL) FROM duckdb_tables()") == [[True]]


def test_a_moved_workspace_goes_on_without_repeating_work(project):
    moved = project.other("moved")
    project.workspace.rename(moved.workspace)
    assert len(moved.texts()) == 2
    run = moved.refresh()
    assert (run["files_read"], run["documents_extracted"], len(moved.texts())) == (0, 0, 3)
