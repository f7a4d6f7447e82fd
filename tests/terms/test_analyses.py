"""`augment` and `diagnose`."""

import json

import pytest

from nerpipe.diagnosis.general_language import GeneralLanguage
from nerpipe.examples.reading import read_examples
from tests.pipeline.harness import MODEL
from tests.terms.subjects import SUBJECTS, subject_examples

TEXT = "The engine drives a water pump. A pilot checks the fuel tank and the door. " * 10


def augment(project, annotated, *options):
    out, source = project.folder / "silver.jsonl", project.write("text.txt", TEXT)
    arguments = ("--train", annotated["sea"], "--out", out, "--tagger", "bundled", *options)
    printed = project.do("augment", source, *arguments).out
    [example] = read_examples([str(out)])
    return printed, example


def test_augment_marks_a_seeded_share_of_the_commonest_patterns(project, annotated):
    printed, every = augment(project, annotated, "--share", 1, "--patterns", 2)
    assert "NOUN NOUN" in printed and every.is_silver
    marked = {every.text[start:end] for start, end, _ in every.spans}
    assert {"engine", "water pump", "fuel tank"} <= marked and "the door" not in marked
    half, again, other = (
        augment(project, annotated, "--patterns", 2, "--seed", seed)[1].spans for seed in (1, 1, 2)
    )
    assert half == again != other
    assert set(half) < set(every.spans) and abs(2 * len(half) - len(every.spans)) <= 1


def test_diagnose_with_gold_scores_and_compares(project, annotated, terms_model):
    options = ("--model", terms_model, "--compare", MODEL, "--name", "sea")
    assert "Trust in model@" in project.do("diagnose", annotated["sea"], *options).out
    gold = project.column("SELECT term FROM diagnosis.terms WHERE is_gold")
    assert set(gold) == set(SUBJECTS["sea"])
    [(f1,)] = project.query(
        "SELECT f1 FROM diagnosis.scores JOIN diagnosis.runs USING (name, model) "
        "WHERE scoring = 'outermost phrases'"
    )
    assert project.column("SELECT f1 FROM diagnosis.curve ORDER BY sentences")[-1] == f1 > 0.7
    assert project.column("SELECT value FROM diagnosis.findings WHERE measure = 'gold terms'") == [
        f1
    ]
    changes = dict(project.query("SELECT change, n FROM diagnosis.comparison WHERE unit = 'terms'"))
    [predicted] = project.column("SELECT count(*) FROM diagnosis.terms WHERE is_predicted")
    assert changes["common"] + changes["lost"] == predicted
    assert project.column("SELECT sum(missed) FROM diagnosis.terms WHERE is_predicted") == [0]
    assert len(list(project.workspace.rglob("*.png"))) >= 4


def test_diagnose_without_gold_lists_what_was_carried_over(project, terms_model):
    lines = "".join(json.dumps({"text": e["text"]}) + "\n" for e in subject_examples("baking"))
    project.do("ingest", project.write("a.jsonl", lines), "--corpus", "bread")
    assert "sourdough" in project.do("diagnose", "--corpus", "bread", "--model", terms_model).out
    assert "gluten" in project.column("SELECT term FROM diagnosis.terms WHERE is_carried_over")
    assert "carried over" in project.column(
        "SELECT measure FROM diagnosis.findings WHERE is_concern"
    )
    assert project.query("FROM diagnosis.scores") == []


def test_general_frequency_from_a_counts_file(project):
    counts = project.write("counts.tsv", "word\tcount\nsea\t30\nwall\t10\nthe\t60\n")
    general = GeneralLanguage("en", str(counts))
    assert general.content_words("The sea-wall") == ["sea-wall"]
    assert general.per_million("sea-wall") == pytest.approx((0.3e6 + 0.1e6) / 2)
