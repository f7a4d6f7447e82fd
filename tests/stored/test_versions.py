"""Every stored format version still opens whole, and a newer one is refused by name."""

import json
import shutil
import tomllib
from pathlib import Path

import duckdb
import pytest

import nerpipe
from nerpipe.models import folder
from nerpipe.storage import config
from tests.pipeline.conftest import project, restored_logging  # noqa: F401
from tests.pipeline.harness import changed_model, run_command
from tests.pipeline.invented import articles, json_lines

HERE = Path(__file__).parent
VERSIONS = sorted(path.parent.name for path in HERE.glob("v*/expected.json"))


@pytest.fixture(params=VERSIONS)
def stored(request, project):  # noqa: F811
    version = HERE / request.param
    shutil.copytree(version / "workspace", project.workspace)
    return project, version


def check_expected(opened, version):
    for query, rows in json.loads((version / "expected.json").read_bytes()).items():
        found = json.loads(opened.do("sql", query, "--format", "json").out)
        assert [list(row.values()) for row in found] == rows, query


def test_every_format_version_is_stored():
    newest = max(config.FORMAT_VERSION, folder.FORMAT_VERSION)
    assert {f"v{number}" for number in range(1, newest + 1)} <= set(VERSIONS)


def test_a_stored_workspace_publishes_what_it_did_then(stored):
    opened, version = stored
    opened.do("publish")
    check_expected(opened, version)

    for snapshot in opened.workspace.glob("corpora/*/snapshot.json"):
        snapshot.unlink()  # The statistics are then counted again from the shards.
    opened.do("publish")
    check_expected(opened, version)


def test_a_command_that_asks_an_earlier_release_s_database_upgrades_it(stored):
    opened, version = stored
    opened.do("publish")
    with duckdb.connect(opened.database) as database:
        database.execute("DROP MACRO TABLE internal.best_sentences")
    (opened.workspace / "published").write_text("as the first release wrote it")
    assert opened.do("terms", "--corpus", "news").out.count("\n") > 5
    check_expected(opened, version)


def test_a_stored_workspace_takes_new_documents_and_repeats_no_work(stored):
    opened, version = stored
    opened.run(opened.write("more.jsonl", json_lines(articles(5))), "--model", version / "tiny")
    run = opened.last_run()
    assert (run["duplicate"], run["kept"], run["documents_extracted"]) == (4, 1, 1)


def test_an_upgrade_extracts_only_the_texts_that_now_give_other_mentions(project):  # noqa: F811
    texts = [
        "Invented wind power.",
        "Wind power\nThe invented story of a mill that stood by the sea.",
    ]
    project.run(project.write("a.jsonl", json_lines({"text": text} for text in texts)))
    tables, manifest = project.tables(), project.workspace / "corpora/news/manifest.json"
    manifest.write_text(
        manifest.read_text().replace('"extractor_version":2', '"extractor_version":1')
    )
    assert project.refresh()["documents_extracted"] == 1
    assert project.tables() == tables


@pytest.mark.parametrize("version", VERSIONS)
def test_a_stored_model_finds_what_it_did_then(version):
    expected = json.loads((HERE / version / "expected.json").read_bytes())
    documents, mentions = list(expected.values())[:2]
    documents = [row for row in documents if row[0] in ("news", "wiki")]
    mentions = [row for row in mentions if row[0] in {document[1] for document in documents}]
    found = nerpipe.load(HERE / version / "tiny").extract(row[5] for row in documents)
    assert sorted(
        (row[1], mention.start_char, mention.end_char, mention.label)
        for row, in_row in zip(documents, found, strict=True)
        for mention in in_row
    ) == [(doc_id, start, end, label) for doc_id, start, end, _, label, _ in mentions]


@pytest.mark.parametrize("version", [v for v in VERSIONS if (HERE / v / "names").is_dir()])
def test_a_stored_names_model_finds_nested_names(version):
    (found,) = nerpipe.load(HERE / version / "names").extract(["We met at Arden Bank."])
    assert [(m.surface, m.type) for m in found] == [
        ("Arden", "place"),
        ("Arden Bank", "organisation"),
    ]


def test_stored_phrases_are_found_in_new_documents(project):  # noqa: F811
    shutil.copytree(HERE / "v2" / "workspace", project.workspace)
    models = ["--model", HERE / "v2" / "tiny", "--names", HERE / "v2" / "names"]
    project.run(project.write("more.txt", "Invented: the RAIN FELL."), *models, corpus="town")
    assert project.last_run("town")["documents_extracted"] == 1
    assert project.column("SELECT type FROM mentions WHERE in_phrases") == ["weather"] * 2


@pytest.mark.parametrize(
    "command", [["status"], ["publish"], run_command(), ["remove", "--corpus", "news"]]
)
def test_a_newer_workspace_is_refused_and_left_alone(stored, command):
    opened, _ = stored
    settings = opened.workspace / "nerpipe.toml"
    settings.write_text("format_version = 99\nnews = 'of a shape that is not known yet'\n")
    files = set(opened.workspace.rglob("*"))
    assert f"{settings}: the workspace has format version 99" in opened.fail(*command)
    assert set(opened.workspace.rglob("*")) == files


def test_a_newer_model_is_refused(stored, tmp_path):
    model = changed_model(tmp_path / "future", format_version=99)
    message = stored[0].fail(*run_command("--model", model))
    assert f"{model}: the model has format version 99" in message


@pytest.mark.parametrize(
    "file", ["manifest.json", "shards/texts/*", "shards/mentions/*", "tables/*/records.parquet"]
)
@pytest.mark.parametrize(
    "harm", [lambda path: path.write_bytes(b"PAR1"), Path.unlink], ids=["cut", "lost"]
)
def test_a_damaged_workspace_names_the_file(stored, file, harm):
    opened, _ = stored
    [path] = opened.workspace.glob(f"corpora/news/{file}")
    harm(path)
    assert path.name in opened.fail("publish")


def test_the_manuals_settings_file_is_valid():
    manual = (HERE.parent.parent / "docs" / "operations.md").read_text()
    table = tomllib.loads(manual.partition("```toml")[2].partition("```")[0])
    assert config.parse_config(table, "the manual")["news"].workers == 4
