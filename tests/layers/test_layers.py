"""Concepts, names and phrases in one corpus. All the news here is invented."""

import shutil
from collections import Counter

import pytest

from nerpipe.extract.finders import Finders
from tests.pipeline.harness import RESULTS, ROOT, run_command
from tests.pipeline.invented import articles, json_lines

NEWS = [
    "Mary Jones said that the Harbour Trust needs wind power in Port Elva.",
    "John Smith sailed the Sea Lark from Port Elva to Arden, past the power plant.",
    "The Bank of England raised interest rates, Andrew Bailey said in London.",
]
TABLES = (*RESULTS, "terms", "variants")


@pytest.fixture
def news(project):
    return project.write("news.jsonl", json_lines([*({"text": t} for t in NEWS), *articles(5)]))


@pytest.fixture
def texts_read(monkeypatch):
    """How many texts each layer's finder is given."""
    counts, load = Counter(), Finders.load

    class Counting:
        def __init__(self, finders, layer):
            self.finder, self.layer = load(finders, layer), layer
            self.labels = self.finder.labels

        def find(self, texts):
            counts[self.layer] += len(texts.strings)
            return self.finder.find(texts)

    monkeypatch.setattr(Finders, "load", lambda finders, layer: Counting(finders, layer))
    return counts


def types(project, where="true"):
    return dict(
        project.query(f"SELECT surface, type FROM mentions WHERE type NOT NULL AND {where}")
    )


def test_the_defaults_give_typed_nested_names_and_old_queries_keep_their_meaning(project, news):
    printed = project.do("run", news, "--corpus", "news").out

    assert "Andrew Bailey (1)" in printed.partition("people (documents)")[2]
    assert {
        "Bank of England": "organisation",
        "England": "place",
        "Andrew Bailey": "person",
        "London": "place",
    }.items() <= types(project).items()
    assert "Andrew" not in types(project)
    assert project.query("SELECT type FROM terms WHERE term = 'Andrew Bailey'") == [("person",)]
    assert project.query("SELECT type FROM terms WHERE term = 'interest rates'") == [(None,)]
    assert project.query("SELECT DISTINCT label FROM mentions") == [("concept",)]
    [(rows, spans, joined, counted)] = project.query(
        "SELECT count(*), count(DISTINCT (doc_id, start_char, end_char)), "
        "(SELECT count(*) FROM mentions JOIN corpora USING (corpus, model)), "
        "(SELECT sum(freq) FROM concept_stats) FROM mentions"
    )
    assert rows == spans == joined == counted
    assert project.column("SELECT names_model FROM corpora")[0].startswith("names-en@")


def test_another_concepts_model_or_language_gets_no_names_unasked(project, news):
    project.run(news)
    project.do("run", news, "--corpus", "french", "--language", "fr")
    assert project.query("SELECT DISTINCT names_model FROM corpora") == [(None,)]


def test_nesting_runs_over_all_layers(project, news, ruler):
    project.run(news, "--names", ruler)
    project.do("phrases", "--corpus", "news", "--add", "from port elva to arden")

    rows = project.query(
        "SELECT DISTINCT surface, is_outermost, in_names, in_phrases FROM mentions "
        "JOIN documents USING (corpus, doc_id) WHERE text LIKE 'John%' AND surface LIKE '%Arden'"
    )
    assert set(rows) == {
        ("Arden", False, True, False),
        ("from Port Elva to Arden", True, False, True),
    }
    assert "arden" in project.column(
        "SELECT part.concept FROM concept_nesting JOIN concepts AS part ON part.concept_id = inner_id"
    )


def test_changing_a_layer_redoes_only_that_one(project, news, ruler, words_model, texts_read):
    def after(*command):
        texts_read.clear()
        project.do(*command)
        return dict(texts_read)

    assert after(*run_command(news)) == {"concepts": 8}
    assert after(*run_command("--names", ruler)) == {"names": 8}
    assert after("phrases", "--corpus", "news", "--add", "needs wind") == {"phrases": 8}
    assert after(*run_command("--model", words_model)) == {"concepts": 8}
    assert after(*run_command("--model", words_model)) == {}
    more = project.write("more.jsonl", json_lines(articles(2, seed=1)))
    assert after("run", more, "--corpus", "news") == {"concepts": 2, "names": 2, "phrases": 2}

    clean = project.other("clean")
    clean.run(news, more, "--model", words_model, "--names", ruler)
    clean.do("phrases", "--corpus", "news", "--add", "needs wind")
    assert project.tables(TABLES) == clean.tables(TABLES)
    assert not project.litter()


def test_taking_layers_away_leaves_what_a_run_without_them_gives(project, news, ruler, texts_read):
    clean = project.other("clean")
    clean.run(news)
    project.run(news, "--names", ruler)
    project.do("phrases", "--corpus", "news", "--add", "wind")
    texts_read.clear()

    assert "loses the names" in project.run("--names", "none").err
    project.do("phrases", "--corpus", "news", "--clear")

    assert not texts_read
    assert project.tables(TABLES) == clean.tables(TABLES)


def test_a_users_type_outranks_the_models(project, news, ruler):
    project.run(news, "--names", ruler)
    listed = project.write("list.csv", "phrase,type\nArden,ship\nPort Elva,\n")
    project.do("phrases", listed, "--corpus", "news")
    assert types(project, "in_phrases").items() >= {"Arden": "ship", "Port Elva": "place"}.items()


def test_a_stored_corpus_gains_names_and_keeps_its_reviews(project):
    shutil.copytree(ROOT / "tests/stored/v1-bd65efb/workspace", project.workspace)
    project.do("publish")
    reviews, documents = project.tables(["reviews"]), project.tables(["documents"])
    assert not types(project)

    project.do("extract", "--corpus", "sample")
    project.do("publish")

    assert types(project, "corpus = 'sample'")["European Central Bank"] == "organisation"
    assert (project.tables(["reviews"]), project.tables(["documents"])) == (reviews, documents)
    assert project.column("SELECT term FROM terms WHERE status = 'rejected'") == ["emissions"]


def test_a_refresh_says_that_it_gains_names(project, news):
    project.do("run", news, "--corpus", "news", "--names", "none")
    settings = project.workspace / "nerpipe.toml"
    settings.write_text(settings.read_text().replace('names = "none"\n', ""))  # As in format 1.

    assert "'news' gains names" in project.do("run", "--corpus", "news").err
    assert "gains names" not in project.do("run", "--corpus", "news").err
    assert types(project)["London"] == "place"


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ("spacy:no_such_pipeline", "python -m spacy download no_such_pipeline"),
        ("/no/such/folder", "not a model folder"),
        ("distilbert/distilbert-base-uncased", "no token-classification model"),
    ],
)
def test_a_names_model_that_cannot_be_had_is_refused_before_any_work(project, news, names, cause):
    assert cause in project.fail(*run_command(news, "--names", names))
    assert not list(project.workspace.rglob("*.parquet"))


def test_layers_run_on_dask_workers(project, news, ruler):
    project.run(news, "--names", ruler)
    spread = project.other("spread")
    assert (
        "Starting 2" in spread.run(news, "--names", ruler, "--workers", 2, "--shard-chars", 60).err
    )
    assert spread.tables(TABLES) == project.tables(TABLES)
    assert types(spread)["Sea Lark"] == "VESSEL"
