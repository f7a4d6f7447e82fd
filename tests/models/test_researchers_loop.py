"""Score a model, read its errors, correct its predictions and train on."""

import csv
import json
import random
import shlex

import numpy as np
import pytest
from bs4 import BeautifulSoup

import nerpipe
from nerpipe.examples.example import Example, Span
from nerpipe.examples.exporting import export
from nerpipe.examples.reading import read_examples
from nerpipe.scoring.bootstrap import compare_models
from nerpipe.scoring.evaluation import Compared
from nerpipe.scoring.mistakes import find_mistakes
from nerpipe.text.words import tokenize
from nerpipe.training.earlier import first_network
from nerpipe.training.recipe import load_recipe
from tests.pipeline.harness import Project
from tests.toy import found, toy_examples, train_toy, write_examples

WORDS = ["Ada", "bank", "#", "1", "café", "O", "B-x", "end.", "\n", "\n\n", "\r\n", "<b>", "😀"]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return train_toy(tmp_path_factory.mktemp("loop") / "toy")[0]


def random_spans(rng, text):
    tokens = tokenize(text)
    places = (sorted(rng.choices(range(len(tokens.forms)), k=2)) for _ in range(rng.randrange(6)))
    return sorted(
        {Span(int(tokens.starts[a]), int(tokens.ends[b]), rng.choice("xy")) for a, b in places}
    )


def random_text(rng):
    return " ".join(["Start", *rng.choices(WORDS, k=rng.randrange(15))])


def test_errors_are_listed_by_kind_in_their_sentences(project, toy, tmp_path):
    gold = [
        {
            "text": "=<b>Hi</b> there. She left Arden today.",
            "spans": [[5, 6, "org"], [27, 32, "org"]],
        },
        {"text": "We met at Corvo.", "spans": [[7, 15, "place"]], "doc": "<i>two"},
        {"text": "Rain fell on Belmar again.", "spans": []},
    ]
    files = [tmp_path / f"errors.{ending}" for ending in ("csv", "jsonl", "html")]
    options = [word for file in files for word in ("--errors", file)]
    printed = project.do("evaluate", toy, write_examples(tmp_path / "g.jsonl", gold), *options).out
    assert printed.split()[-4:] == ["1"] * 4
    rows = list(map(json.loads, files[1].read_text().splitlines()))
    assert [(row["kind"], row["gold"], row["found"], row["sentence"]) for row in rows] == [
        ("missed", "i", None, "=<b>Hi</b> there."),
        ("spurious", None, "Belmar", "Rain fell on Belmar again."),
        ("boundary", "at Corvo", "Corvo", "We met at Corvo."),
        ("type", "Arden", "Arden", "She left Arden today."),
    ]
    assert (rows[3]["gold_start"], rows[3]["found_label"]) == (27, "place")
    assert next(csv.DictReader(files[0].open(encoding="utf-8-sig")))["sentence"][:2] == "'="
    page = BeautifulSoup(files[2].read_text(), "html.parser")
    assert not page.select("b, i") and "<i>two" in page.text
    assert [one.text for one in page.select("li .gold.found")] == ["Corvo", "Arden"]
    assert ".html" in project.fail("evaluate", toy, "absent.jsonl", "--errors", "errors.pdf")


@pytest.mark.parametrize("seed", range(20))
def test_each_wrong_or_missed_span_is_in_one_error(seed):
    text = random_text(rng := random.Random(seed))
    gold, guessed = random_spans(rng, text), random_spans(rng, text)
    mistakes = list(find_mistakes(Compared([text], [gold], [guessed], ["doc"]), "en"))
    for side, own, other in (("gold", gold, guessed), ("found", guessed, gold)):
        listed = [
            (one.sentence_start + span.start_char, one.words(span), span.label)
            for one in mistakes
            if (span := getattr(one, side))
        ]
        assert sorted(listed) == sorted((a, text[a:b], label) for a, b, label in {*own} - {*other})
    # A missed span and a spurious one never overlap, since that would be one boundary error.
    alone = {"missed": set(), "spurious": set()}
    for one in mistakes:
        start, end, _ = one.gold or one.found
        alone.get(one.kind, set()).update(
            range(one.sentence_start + start, one.sentence_start + end)
        )
    assert not alone["missed"] & alone["spurious"]


def test_the_interval_is_over_documents():
    def side(wrong, documents):
        gold = [[Span(0, 1, "x")]] * 200
        guessed = [[Span(0, 1, "y" if n in wrong else "x")] for n in range(200)]
        return Compared(["a"] * 200, gold, guessed, documents)

    apart, in_fifths = [str(n) for n in range(200)], [str(n // 40) for n in range(200)]
    many, few = (compare_models(side((), d), side(range(40), d), "b") for d in (apart, in_fifths))
    assert many.difference == few.difference == pytest.approx(0.2)
    error = 1.96 * np.sqrt(0.2 * 0.8 / 200)
    assert (many.low, many.high) == pytest.approx((0.2 - error, 0.2 + error), abs=0.01)
    assert (few.low, few.documents, few.share_ahead) == (0, 5, pytest.approx(1 - 0.8**5, abs=0.02))


@pytest.mark.parametrize("name", ["out.jsonl", "out.conll", "brat"])
@pytest.mark.parametrize("seed", range(10))
def test_exports_are_read_back_with_their_spans_and_documents(tmp_path, name, seed):
    rng = random.Random(seed)
    texts = [random_text(rng) for _ in range(4)]
    docs = ["a/../b", "a/../b", "c d", "é"]
    given = [
        Example(text=t, spans=random_spans(rng, t), doc=d) for t, d in zip(texts, docs, strict=True)
    ]
    export(tmp_path / name, given, "en")
    read = list(read_examples([str(tmp_path / name)]))

    def marks(examples):
        return sorted(
            ("".join(e.text[a:b].split()), label) for e in examples for a, b, label in e.spans
        )

    assert marks(read) == marks(given) and len({one.doc for one in read}) == 3
    assert "".join("".join(one.text for one in read).split()) == "".join("".join(texts).split())


def test_predictions_never_replace_corrections(project, toy, tmp_path):
    source, out = project.write("new.txt", "We met at Corvo Bank."), tmp_path / "marked.conll"
    project.do("predict", toy, source, "--out", out)
    assert "Corvo\tB-org\tB-place\nBank\tI-org\tO\n" in out.read_text()
    assert "corrections" in project.fail("predict", toy, source, "--out", out)


def test_a_label_keeps_all_of_its_weights_when_the_other_labels_change():
    recipe = load_recipe("names", changes={"start_from": "names-en"})
    old, new = (
        first_network(recipe, labels).head.classify.weight.tolist()
        for labels in (["organisation", "person", "place"], ["place", "song"])
    )
    # The classes are "no name", each label as an outer name, and each label as an inner one.
    assert [new[0], new[1], new[3]] == [old[0], old[3], old[6]]
    assert new[2] not in old

    recipe = load_recipe("concepts", changes={"start_from": "concepts-en"})
    old, new = (
        first_network(recipe, labels).head.state.weight.tolist()
        for labels in (["concept"], ["animal", "concept"])
    )
    # The memory has two states of no label, and then twelve for each label in turn.
    assert new[:2] + new[14:] == old


def test_training_goes_on_from_an_earlier_model(project, toy, tmp_path):
    # The new label sorts first, so each old label's weights must move.
    extra = {"text": "Tea is hot.", "spans": [[0, 3, "drink"]]}
    data = write_examples(tmp_path / "few.jsonl", [*toy_examples(6), extra])
    common = ["train", "--preset", "fast", "--train", data, "--dev", data, "--epochs", 1]
    project.do(*common, "--start-from", toy, "--out", later := tmp_path / "later")
    assert found(nerpipe.load(later), "We met at Dunmore Bank.") == {
        ("Dunmore", "place"),
        ("Dunmore Bank", "org"),
    }
    assert "Started from: model@" in (later / "README.md").read_text()

    project.do(*common, "--out", fresh := tmp_path / "fresh")
    test = write_examples(tmp_path / "test.jsonl", toy_examples(40, seed=1))
    scores = json.loads(
        project.do("evaluate", later, test, "--against", fresh, "--format", "json").out
    )
    assert scores["comparison"]["low"] > 0 and scores["comparison"]["documents"] == 40
    assert "--preset names" in project.fail(
        *common, "--start-from", "names-en", "--out", tmp_path / "x"
    )


def test_the_card_s_command_makes_the_same_model(project, toy, monkeypatch):
    [command] = [
        line for line in (toy / "README.md").read_text().splitlines() if "nerpipe train" in line
    ]
    monkeypatch.chdir(toy.parent)
    project.do(*shlex.split(command)[1:])
    weights = [
        (toy.parent / name / "weights.safetensors").read_bytes()
        for name in ("model", "model-again")
    ]
    assert weights[0] == weights[1]


@pytest.mark.parametrize(
    ("name", "token"),
    [("a.iob2", "Ada\tB-x"), ("a.conllu", "1\tAda\t_\tPROPN\t_\t_\t0\troot\t_\t_")],
)
def test_newdoc_keeps_a_document_s_sentences_together(tmp_path, name, token):
    (tmp_path / name).write_text(f"# newdoc id = a\n{token}\n\n{token}\n\n# newdoc\n{token}\n")
    first, second, third = (one.doc for one in read_examples([str(tmp_path / name)]))
    assert first == second != third
