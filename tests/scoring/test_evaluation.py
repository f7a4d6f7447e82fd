"""Small cases whose answers were worked out on paper."""

import json

import numpy as np
import pytest

from nerpipe.examples.example import Span
from nerpipe.scoring.counts import Counts
from nerpipe.scoring.evaluation import compare
from tests.toy import train_toy, write_examples

TEXTS = ["California State University met Arden Bank", "Rain on Corvo"]


def spans(text, *marked):
    return [Span(text.index(s), text.index(s) + len(s), label) for s, label in marked]


@pytest.fixture
def result():
    first, second = TEXTS
    university = ("California State University", "org")
    gold = [
        spans(
            first,
            ("California", "loc"),
            ("State University", "org"),
            university,
            ("Arden Bank", "org"),
        ),
        spans(second, ("Corvo", "loc"), ("Cor", "loc")),
    ]
    found = [
        spans(
            first,
            ("California", "loc"),
            university,
            ("California State", "org"),
            ("Arden Bank", "loc"),
        ),
        spans(second, ("Rain", "loc")),
    ]
    seen = {"California", "Arden Bank", "Rain"}
    return compare(TEXTS, gold, found, were_seen=lambda phrases: np.isin(phrases, list(seen)))


def test_micro(result):
    assert result.overall == Counts(gold=6, found=5, right=2)
    scores = result.overall
    assert (scores.precision, scores.recall, scores.f1) == pytest.approx((2 / 5, 2 / 6, 4 / 11))


def test_by_type_and_by_length(result):
    assert result.by_type == {"loc": Counts(3, 3, 1), "org": Counts(3, 2, 1)}
    assert result.by_length == {1: Counts(3, 2, 1), 2: Counts(2, 2, 0), 3: Counts(1, 1, 1)}
    assert result.by_type_and_length["org", 2] == Counts(2, 1, 0)
    assert result.by_type_and_length["loc", 2] == Counts(0, 1, 0)
    assert result.summary()["macro_f1_over_types"] == pytest.approx((1 / 3 + 2 / 5) / 2)
    assert result.summary()["macro_f1_over_lengths"] == pytest.approx((2 / 5 + 0 + 1) / 3)
    assert (result.mean_gold_length, result.mean_found_length) == pytest.approx((10 / 6, 9 / 5))


def test_by_level(result):
    # Level 2: the university and "Corvo" in gold; the university and "California State" as found.
    assert result.by_level == {1: Counts(4, 3, 1), 2: Counts(2, 2, 1)}
    assert result.by_level_and_length[2, 3] == Counts(1, 1, 1)


def test_seen_and_unseen(result):
    assert result.by_novelty["seen"] == Counts(2, 3, 1)
    assert result.by_novelty["unseen"] == Counts(4, 2, 1)
    assert result.by_novelty["unseen multiword"] == Counts(2, 2, 1)


def test_confusion(result):
    assert result.confusion == {
        ("loc", "loc"): 1,
        ("org", "org"): 1,
        ("org", "loc"): 1,
        ("loc", "(none)"): 2,
        ("org", "(none)"): 1,
        ("(none)", "loc"): 1,
        ("(none)", "org"): 1,
    }


def test_two_labels_on_one_span_and_a_repeated_span():
    gold = [[Span(0, 5, "a"), Span(0, 5, "b"), Span(0, 5, "b")]]
    result = compare(["Arden"], gold, [[Span(0, 5, "b"), Span(0, 5, "c")]])
    assert result.overall == Counts(2, 2, 1)
    assert result.by_level == {1: Counts(2, 2, 1)}
    assert result.confusion == {("a", "c"): 1, ("b", "b"): 1}


def test_the_same_offsets_in_another_text_are_wrong():
    result = compare(["Arden", "Arden"], [[Span(0, 5, "a")], []], [[], [Span(0, 5, "a")]])
    assert result.overall == Counts(1, 1, 0)


def test_nothing_to_score_gives_no_score():
    nothing_found = compare(["Arden"], [[Span(0, 5, "a")]], [[]]).overall
    assert (nothing_found.precision, nothing_found.recall, nothing_found.f1) == (None, 0, 0)
    assert compare([""], [[]], [[]]).as_json()["micro"]["f1"] is None


def test_the_command(tmp_path, cli):
    model, _ = train_toy(tmp_path)
    text = "We met at Corvo Water Board."
    gold = [[10, 15, "place"], [10, 27, "org"], [0, 2, "$\\frac{$"]]
    data = write_examples(tmp_path / "test.jsonl", [{"text": text, "spans": gold}])

    shown = cli("evaluate", model, data, "--plots", tmp_path / "plots")
    assert ["micro", "100.0", "66.7", "80.0", "3", "2", "2"] in map(
        str.split, shown.out.splitlines()
    )
    assert "never gives the label" in shown.err
    assert len(list((tmp_path / "plots").glob("*.png"))) == 6

    short = json.loads(cli("evaluate", model, data, "--format", "json", "--max-words", 2).out)
    assert [(row["length"], row["gold"], row["found"]) for row in short["by_length"]] == [(1, 2, 1)]
    assert [(row["phrases"], row["gold"]) for row in short["by_novelty"][:2]] == [
        ("seen", 1),
        ("unseen", 1),
    ]
