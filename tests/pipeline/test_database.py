"""The database's relations, and the commands that read them."""

import csv
import io
import json
import os
import re
import subprocess

import pytest

from tests.pipeline import invented
from tests.pipeline.harness import MODEL, NERPIPE, RESULTS, ROOT, Project
from tests.pipeline.invented import articles, json_lines

COUNTS = "corpus model concept_id concept freq doc_freq standalone_freq first_seen last_seen"
CONTRACT = {
    "documents": "corpus doc_id title url published text n_words meta",
    "mentions": "corpus doc_id model start_char end_char sentence_start sentence_end surface "
    "concept_id label score n_words level is_outermost",
    "concepts": "concept_id concept language display n_words zipf wikipedia_title",
    "concept_stats": f"{COUNTS} c_value keyness",
    "concept_type_stats": f"{COUNTS} label",
    "concept_nesting": "corpus model outer_id inner_id freq",
    "corpus_overlap": "corpus_a corpus_b shared_concepts jaccard a_covered_by_b b_covered_by_a",
    "runs": "corpus status records_read kept duplicate superseded skipped rejected",
    "rejects": "corpus source position reason",
}
AWKWARD = '=1+1, "invented"\n\x1b[31m Zürich 😀'
DOCS = (ROOT / "docs" / "database.md").read_text()


@pytest.fixture(scope="module")
def published(tmp_path_factory, words_model):
    project = Project(tmp_path_factory.mktemp("it's [a] database"))
    rows = [*articles(12), {"id": "awkward", "text": AWKWARD, "author": "Ann"}]
    news = project.write("news.jsonl", json_lines(rows) + "{broken\n")
    project.do("titles", project.write("titles.txt", "Wind_power\nHarbour_(sea)\n"))
    project.run(news, "--model", words_model)
    project.run(news)
    dump = project.write("wiki.xml", invented.wiki_dump(invented.wiki_pages(5)))
    project.run(dump, corpus="wikipedia")
    return project


def test_every_promised_column_is_there(published):
    found = published.query(
        "SELECT table_name, column_name FROM duckdb_columns() WHERE schema_name = 'main'"
    )
    promised = {(table, name) for table, names in CONTRACT.items() for name in names.split()}
    assert promised <= set(found)


def test_every_table_and_column_has_a_comment(published):
    comments = published.query(
        "SELECT table_name, comment FROM duckdb_tables() UNION ALL "
        "SELECT table_name || '.' || column_name, comment FROM duckdb_columns() "
        "WHERE NOT internal AND schema_name <> 'internal'"
    )
    assert len(comments) > 100
    assert [name for name, comment in comments if not comment] == []


def test_the_manual_names_every_table_and_column(published):
    rows = {line.split("`")[1]: line for line in DOCS.splitlines()[::-1] if line.startswith("| `")}
    for table, column in published.query(
        "SELECT table_name, column_name FROM duckdb_columns() "
        "WHERE NOT internal AND schema_name NOT IN ('diagnosis', 'internal')"
    ):
        assert re.search(rf"\b{column}\b", rows[table]), (table, column)


@pytest.mark.parametrize("query", re.findall(r"```sql\n(.*?)```", DOCS, re.DOTALL))
def test_the_manuals_queries_give_rows(published, query):
    assert json.loads(published.do("sql", query, "--format", "json").out)


def test_loaded_titles_are_matched_without_case_or_qualifier(published):
    assert published.query(
        "SELECT concept, wikipedia_title FROM concepts WHERE wikipedia_title NOT NULL ORDER BY 1"
    ) == [("harbour", "Harbour (sea)"), ("wind power", "Wind power")]


def test_a_second_model_counts_nothing_twice_and_the_first_stays_reachable(project, words_model):
    source = project.write("news.jsonl", json_lines(articles(6)))
    project.run(source)
    first = project.tables()
    project.run("--model", words_model)
    only_second = project.other("clean")
    only_second.run(source, "--model", words_model)
    assert project.tables() == only_second.tables() != first
    for table in ("mentions", "concepts", "concept_stats", "concept_nesting"):
        assert project.query(f"FROM other_models.{table} ORDER BY ALL") == first[table]

    project.run("--model", MODEL)
    assert project.last_run()["documents_extracted"] == 0
    assert project.tables() == first

    [earlier] = project.status()["earlier_models"]
    assert earlier in project.fail("remove", "--corpus", "news", "--model", "words")
    project.do("remove", "--corpus", "news", "--model", earlier)
    assert project.query("FROM other_models.mentions") == []
    assert project.tables() == first
    assert project.litter() == []


def test_the_three_stages_singly_equal_one_run(project):
    source = project.write("news.jsonl", json_lines(articles(3)))
    project.do("ingest", source, "--corpus", "news")
    project.do("publish")
    assert project.query("SELECT model, n_documents, is_extracted FROM corpora") == [
        (None, 3, False)
    ]
    project.do("extract", "--corpus", "news", "--model", MODEL)
    assert (project.status()["extracted"], project.status()["published"]) == (True, False)
    project.do("publish")
    at_once = project.other("clean")
    shown = at_once.run(source, "--top", 3).out
    assert project.tables(RESULTS) == at_once.tables(RESULTS)
    assert len(shown.splitlines()) == 2 + 3


class TestSql:
    QUERY = (
        "SELECT text, meta, published, 1.5 AS n, [1, 2] AS list FROM documents "
        "WHERE source_id = 'awkward'"
    )

    def test_json_is_exact(self, published):
        assert json.loads(published.do("sql", self.QUERY, "--format", "json").out) == [
            {
                "text": AWKWARD,
                "meta": {"author": "Ann"},
                "published": None,
                "n": 1.5,
                "list": [1, 2],
            }
        ]

    def test_csv_is_safe_to_open_in_a_spreadsheet(self, published):
        out = published.do("sql", self.QUERY, "--format", "csv").out
        assert list(csv.reader(io.StringIO(out))) == [
            ["text", "meta", "published", "n", "list"],
            [f"'{AWKWARD}", '{"author": "Ann"}', "", "1.5", "[1, 2]"],
        ]

    def test_a_table_has_one_line_a_row_and_no_terminal_codes(self, published):
        _, _, row = published.do("sql", self.QUERY).out.splitlines()
        assert row.startswith(r'=1+1, "invented"\n\x1b[31m Zürich 😀')

    @pytest.mark.parametrize(("form", "extra"), [("table", 2), ("csv", 1), ("json", 2)])
    @pytest.mark.parametrize("count", [0, 2500])
    def test_no_row_is_cut_off(self, published, form, extra, count):
        out = published.do("sql", f"FROM range({count})", "--format", form).out
        assert len(out.splitlines()) == count + extra

    @pytest.mark.parametrize(
        ("query", "cause"),
        [("FROM mention", "mentions"), ("DROP TABLE runs", "read-only"), (" ", "empty")],
    )
    def test_a_bad_query_gets_one_message(self, published, query, cause):
        assert cause in published.fail("sql", query)

    def test_results_are_utf8_in_any_locale(self, published):
        command = NERPIPE + published.arguments("sql", self.QUERY)
        ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
        assert "Zürich 😀".encode() in subprocess.check_output(command, env=ascii_only)

    def test_a_missing_workspace_is_not_made(self, project):
        assert "nerpipe run" in project.fail("sql", "SELECT 1")
        assert "nerpipe run" in project.fail("status")
        assert not project.workspace.exists()


def test_status_shows_what_is_stored_pending_and_rejected(project):
    project.write("1.jsonl", json_lines([*articles(2), {"text": " "}]) + "{broken\n")
    project.run(project.sources)
    assert re.search(r"pending +nothing", project.do("status").out)
    added = project.write("2.jsonl", json_lines(articles(1, seed=1)))
    shown = project.do("status").out
    for line in (
        "stored +2 documents",
        r"1 skipped \(1 empty\)",
        "rejected +1",
        f"such as {added}",
    ):
        assert re.search(line, shown), shown
