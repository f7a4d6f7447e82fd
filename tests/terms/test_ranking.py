import json
import random
import re
from collections import Counter

import numpy as np
import pytest

import nerpipe
from nerpipe.models.folder import find_model
from nerpipe.models.loading import load_model
from nerpipe.term_ranking.candidates import SCALE, Candidates, Proposals
from nerpipe.term_ranking.occurrences import find_occurrences
from nerpipe.term_ranking.traits import grammar_traits, name_traits
from nerpipe.text.phrases import phrase_key
from nerpipe.text.sequence import split_texts
from nerpipe.text.spans import TokenSpans
from nerpipe.training.recipe import load_recipe
from tests.terms.subjects import SUBJECTS, subject_examples
from tests.toy import write_examples

SEA = [example["text"] for example in subject_examples("sea")]


def write_texts(project, name, texts):
    return project.write(name, "".join(json.dumps({"text": text}) + "\n" for text in texts))


def test_a_new_subject_s_terms_are_marked_everywhere(terms_model):
    found = Counter(m.surface for some in nerpipe.load(terms_model).extract(SEA) for m in some)
    assert {"bilge", "bilge pump", "mainsail", "rudder"} <= set(found)
    assert not {"morning", "friend", "question", "the"} & set(found)
    assert found == {term: len(re.findall(rf"\b{term}\b", " ".join(SEA))) for term in found}


def test_nothing_to_rank(terms_model):
    model = nerpipe.load(terms_model)
    assert model.extract([]) == [] and model.extract(["", "..."]) == [[], []]


def test_evaluate_scores_the_term_lists(project, terms_model, annotated):
    scores = json.loads(
        project.do("evaluate", terms_model, annotated["sea"], "--format", "json").out
    )
    lists = {row["scoring"]: row for row in scores["term_lists"]}
    assert lists["full lists"]["gold"] == len(SUBJECTS["sea"])
    assert min(row["f1"] for row in lists.values()) > 0.7


def test_a_refresh_ranks_again_and_equals_a_clean_run(project, terms_model):
    write_texts(project, "a.jsonl", SEA[:8])
    project.run(project.sources, "--model", terms_model, "--shard-chars", 500)
    write_texts(project, "b.jsonl", SEA[8:])
    assert project.refresh()["documents_extracted"] == 4
    clean = project.other("clean")
    clean.run(project.sources, "--model", terms_model)
    compared = ("mentions", "concept_stats", "concept_nesting", "terms")
    assert project.tables(compared) == clean.tables(compared)
    assert project.litter() == []

    direct = {m.surface: m.score for some in nerpipe.load(terms_model).extract(SEA) for m in some}
    termhood = dict(project.query("SELECT concept, termhood FROM concept_stats"))
    assert termhood == pytest.approx(direct, abs=1e-4)
    project.do("titles", project.write("../titles.txt", "Keel\n"))
    assert project.refresh()["documents_extracted"] == 0
    assert dict(project.query("SELECT concept, termhood FROM concept_stats")) != termhood


def test_several_span_models_are_stored_and_averaged(project, annotated, tmp_path):
    encoder = load_recipe("terms").encoder.settings.name
    config = (
        f'[training]\nbatch_tokens = 128\nepochs = 3\n[ranker]\nmore_encoders = ["{encoder}"]\n'
    )
    data = [file for subject, file in annotated.items() if subject != "sea"]
    options = ["--config", project.write("two.toml", config), "--out", tmp_path / "two"]
    project.do("train", "--preset", "terms", "--train", *data, *options)
    model, sequence = load_model(find_model(tmp_path / "two")), split_texts(SEA, "en")

    def by_place(spans):
        return Counter(
            dict(zip(zip(spans.start, spans.end, strict=True), spans.score.tolist(), strict=True))
        )

    one, other = (by_place(n.spans_above(0.01, sequence)) for n in (model.network, *model.fellows))
    assert one != other
    means = {place: total / 2 for place, total in (one + other).items() if total > 0.02}
    assert by_place(model.find_spans(sequence)) == pytest.approx(means, abs=1e-6)
    assert {"bilge pump", "rudder"} <= {m.surface for some in model.extract(SEA) for m in some}


def test_traits_tell_a_phrase_s_grammar_and_names():
    sequence = split_texts(["The wind farm of Ada Quill"], "en")
    start, end = np.array([[1, 3], [2, 4], [4, 6], [5, 6], [2, 6]]).T
    spans = TokenSpans(start, end, np.zeros_like(start), np.ones(len(start), "f4"))
    tags = np.array(["DET", "NOUN", "NOUN", "ADP", "PROPN", "PROPN"])
    traits = grammar_traits(sequence, spans, tags) | name_traits(sequence, spans, spans[[2]])
    wanted = {
        "after_determiner": [0],
        "bad_edge": [1],
        "has_preposition": [1, 4],
        "all_proper": [2, 3],
        "is_one": [2],
        "inside_one": [3],
        "overlaps_one": [4],
    }
    assert {name: np.flatnonzero(traits[name]).tolist() for name in wanted} == wanted


def test_one_document_can_t_fit_a_ranker(project, tmp_path):
    data = write_examples(tmp_path / "one.jsonl", subject_examples("sea", 1))
    message = project.fail("train", "--preset", "terms", "--train", data, "--out", tmp_path / "m")
    assert "one.jsonl" in message and "two or more" in message


@pytest.mark.parametrize("seed", range(10))
def test_candidates_are_counted_the_same_however_the_corpus_is_cut(seed):
    rng = random.Random(seed)
    texts = [" ".join(rng.choices(["ab", "cd", "ef"], k=rng.randrange(12))) for _ in range(9)]
    keys = np.unique([phrase_key(phrase) for phrase in ("ab", "ab cd", "cd ef ab")])

    def piece(some):
        sequence = split_texts(some, "en")
        return Proposals(sequence, find_occurrences(sequence, keys, 3), np.arange(len(some)))

    whole = Candidates(lambda: [piece(texts)], 3)
    cut = Candidates(lambda: [piece(texts[4:]), piece(texts[:4])], 3)
    assert whole.phrases == cut.phrases
    for found in (whole, cut):
        assert found.freq.tolist() == [sum(t.count(p) for t in texts) for p in found.phrases]
        assert found.doc_freq.tolist() == [sum(p in t for t in texts) for p in found.phrases]
        held = sum(len(re.findall(r"(?<=cd ef )ab|ab(?= cd)", text)) for text in texts)
        alone = found.phrases.index("ab")
        assert found.standalone[alone] == SCALE * (found.freq[alone] - held)
