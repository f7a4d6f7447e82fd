"""`fast` and `accurate`."""

import json
import random
import shutil

import numpy as np
import pytest
import torch

import nerpipe
from nerpipe.errors import NerpipeError
from nerpipe.models.batches import cut_windows, pack_batches
from nerpipe.models.heads.span import smoothed
from nerpipe.text.sequence import split_texts
from tests.toy import found, toy_examples, train_toy

NESTED = {("Corvo", "place"), ("Corvo Water Board", "org")}
ODD = "😀 [SEP] </s> <pad> \u0301 " + "qzx" * 400


@pytest.mark.parametrize("kind", ["wordpiece", "byte-level-bpe", "sentencepiece"])
def test_accurate_with_each_kind_of_tokenizer(kind, tmp_path, small_encoder):
    pretrained = small_encoder(kind)
    rates = {"encoder_learning_rate": 0.003, "learning_rate": 0.005}
    folder, _ = train_toy(tmp_path, "accurate", encoder={"name": pretrained}, training=rates)
    shutil.rmtree(pretrained)
    endings = {file.suffix for file in folder.rglob("*.*")}
    assert endings == {".json", ".safetensors", ".md", ".png", ".toml"}

    model = nerpipe.load(folder)
    sentence = "We met at Corvo Water Board."
    assert found(model, sentence) == NESTED
    crowded = model.extract([f"{ODD} " * 60, sentence, "", "We met at Arden Bank again today."])
    assert {(mention.surface, mention.label) for mention in crowded[1]} == NESTED


def test_a_published_encoder_reads_a_long_sentence_to_its_end(tmp_path):
    filler = "and so on and on " * 8
    examples = [
        {"text": filler[:n] + e["text"], "spans": [[a + n, b + n, c] for a, b, c in e["spans"]]}
        for e, n in zip(toy_examples(48), [0, 17, 51] * 16, strict=True)
    ]
    folder, _ = train_toy(tmp_path, "accurate", examples, training={"epochs": 5})
    model = nerpipe.load(folder)
    # The tuned threshold lies so near the toy's scores that a processor's rounding can cross it.
    model.thresholds = [0.4]
    for n_before in (78, 79, 80, 600):
        text = "on " * n_before + "We met at Corvo Water Board " + "and so on " * 40
        surfaces = [mention.surface for mention in model.extract([text])[0]]
        assert surfaces.count("Corvo Water Board") == 1


def test_two_types_on_one_span_and_spans_of_twelve_words(tmp_path):
    name = "Royal Society for the Care of Old Boats and Small Stone Harbours"
    examples = list(toy_examples(48))
    for example in examples:
        example["spans"] += [[a, b, "name"] for a, b, label in example["spans"] if label == "place"]
    examples += [{"text": f"The {name} met.", "spans": [[4, 4 + len(name), "org"]]}] * 16
    model = nerpipe.load(train_toy(tmp_path, examples=examples, training={"epochs": 12})[0])
    assert found(model, "We met at Arden.") == {("Arden", "place"), ("Arden", "name")}
    assert found(model, f"The {name} met.") == {(name, "org")}


def test_spans_cross_only_if_they_did_in_training(tmp_path):
    crossing = [{"text": "Arden Bank Road", "spans": [[0, 10, "org"], [6, 15, "org"]]}] * 60
    model = nerpipe.load(train_toy(tmp_path / "a", examples=crossing, training={"epochs": 12})[0])
    assert found(model, "Arden Bank Road") == {("Arden Bank", "org"), ("Bank Road", "org")}
    model.network.allows_crossing = False
    assert len(found(model, "Arden Bank Road")) == 1
    assert not nerpipe.load(train_toy(tmp_path / "b")[0]).network.allows_crossing


def test_smoothing_shares_a_target_among_the_spans_that_are_one_token_off():
    gold = torch.zeros(8, 5, 2)
    gold[3, 2, 1] = 1
    targets = smoothed(gold, 0.2)
    by_span = {
        (start, start + width + 1, label): round(targets[start, width, label].item(), 3)
        for start, width, label in targets.nonzero().tolist()
    }
    near = dict.fromkeys([(2, 6, 1), (4, 6, 1), (3, 5, 1), (3, 7, 1)], 0.05)
    assert by_span == {(3, 6, 1): 0.8, **near}


def test_a_damaged_model_is_refused(tmp_path):
    folder, _ = train_toy(tmp_path, training={"epochs": 1})
    (folder / "weights.safetensors").write_bytes(b"cut")
    with pytest.raises(NerpipeError, match=r"weights\.safetensors.*Copy the whole model"):
        nerpipe.load(folder)
    description = json.loads((folder / "model.json").read_bytes())
    (folder / "model.json").write_text(json.dumps(description | {"files": {"../other": ""}}))
    with pytest.raises(NerpipeError, match="outside the model's folder"):
        nerpipe.load(folder)
    with pytest.raises(NerpipeError, match="not a model folder"):
        nerpipe.load(tmp_path)


@pytest.mark.parametrize("seed", range(20))
def test_windows_answer_for_every_span_exactly_once(seed):
    rng, max_span = random.Random(seed), 4
    sequence = split_texts(["a " * rng.randrange(70) for _ in range(6)], "en")
    windows = cut_windows(sequence.sentence_edges, size=rng.randint(15, 30), margin=5)
    owned = []
    for batch in pack_batches(windows, rng.randint(5, 90), pad=bool(seed % 2)):
        rows, widths = np.nonzero(batch.owned_spans(max_span))
        owned += zip(batch.token[rows], widths, strict=True)
    possible = np.nonzero(np.arange(max_span) < sequence.tokens_left[:, None])
    assert sorted(owned) == list(zip(*possible, strict=True))
