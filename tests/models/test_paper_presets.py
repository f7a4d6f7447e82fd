"""Waldis and Mazzola's eight variants."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import spacy
import torch

import nerpipe
from nerpipe.errors import NerpipeError
from nerpipe.models.encoders.flair import CharacterModel
from nerpipe.models.encoders.glove import WordVectors
from nerpipe.models.heads.begin import BeginHead, BeginSettings
from nerpipe.models.network import Network
from nerpipe.training.recipe import load_recipe
from tests.toy import found, toy_examples, train_toy

FLAIR = Path(__file__).parent / "flair"
LSTMS = ["base", "input-drop", "norm", "norm-flair", "multi"]
TRANSFORMERS = {"bert": "wordpiece", "distilbert": "distilbert", "roberta": "byte-level-bpe"}
GENIA = ["DNA", "RNA", "cell_line", "cell_type", "protein"]
RUNS = [
    (preset, labels)
    for preset in [*LSTMS, *TRANSFORMERS]
    for labels in [("place", "org"), ("concept", "concept")]
    if (preset, labels[0]) != ("norm-flair", "concept")
]


def flair_files():
    return [str(FLAIR / "forward.pt"), str(FLAIR / "backward.pt")]


@pytest.mark.parametrize(
    ("preset", "labels"), RUNS, ids=lambda value: value[0] if len(value) == 2 else None
)
def test_each_learns_nested_spans_and_reloads(preset, labels, tmp_path, glove, small_encoder):
    # Each name has one reading, and the classes are balanced, so that 40 steps are enough.
    readings = ("Arden was", "Belmar Bank was", "Corvo Water Board was")
    examples = [e for e in toy_examples(200, labels=labels) if e["text"].startswith(readings)]
    changes = {"training": {"batch_tokens": 20}, "head": {"other_weight": [0.2]}}
    if preset in TRANSFORMERS:
        pretrained = small_encoder(TRANSFORMERS[preset])
        changes["training"] |= {"learning_rate": 0.003, "epochs": 8}
        changes["encoder"] = {"name": pretrained}
    else:
        pretrained = shutil.copy(glove, tmp_path)
        changes["encoder"] = {"name": pretrained, "hidden_width": 32, "depth": 1}
        changes["training"] |= {"learning_rate": 0.01, "epochs": 8}
    if preset == "norm-flair":
        changes["encoder"]["flair"] = flair_files()
        changes["head"]["hidden_width"] = 16
    folder, facts = train_toy(tmp_path, preset, examples, **changes)
    (shutil.rmtree if preset in TRANSFORMERS else Path.unlink)(Path(pretrained))

    model = nerpipe.load(folder)
    assert model.network.head.max_span == (7 if "concept" in labels else 6)
    expected = set(zip(["Corvo", "Corvo Water Board"], labels, strict=True))
    assert found(model, "Corvo Water Board was quiet.") == expected
    assert facts["macro_f1"] == pytest.approx(max(p["macro"] for p in facts["curve"]), abs=0.02)
    assert facts["macro_f1"] > 0.9


@pytest.mark.parametrize(
    ("preset", "labels", "expected"),
    [
        ("base", ["concept"], (30, 20_000, 0.001, 0.4)),
        ("base", GENIA, (140, 20_000, 0.001, 0.4)),
        ("norm-flair", GENIA, (140, 10_000, 0.001, 0.4)),
        ("roberta", ["concept"], (20, 2_500, 0.00001, 0.4)),
        ("distilbert", GENIA, (100, 20_000, 0.00005, 0)),
    ],
)
def test_table_2(preset, labels, expected):
    recipe = load_recipe(preset).for_labels(labels)
    training = recipe.training
    settings = (training.epochs, training.batch_tokens, training.learning_rate)
    assert (*settings, recipe.head.settings.dropout) == expected
    assert training.select == "macro"


def test_table_4():
    def weights(preset, labels):
        head = load_recipe(preset).for_labels(labels).head
        return head.builder(head.settings, input_width=4, labels=labels).class_weights.numpy()

    assert np.allclose(weights("bert", ["concept"]), [[2.0**-n, 1 - 2.0**-n] for n in range(2, 9)])
    assert np.allclose(weights("base", GENIA), [[0.005, 0.2, 0.3, 0.24, 0.21, 0.2]] * 6)
    assert np.allclose(weights("norm-flair", GENIA)[2], [0.015, 0.18, 0.25, 0.22, 0.2, 0.15])


@pytest.mark.parametrize(("preset", "is_shared"), [("base", True), ("multi", False)])
def test_each_length_is_a_task(preset, is_shared, glove):
    recipe = load_recipe(preset, changes={"encoder": {"name": glove, "hidden_width": 4}})
    tasks = Network(recipe.encoder, recipe.head, GENIA).tasks()
    assert len(tasks) == len({id(head[0]) for _, head in tasks}) == 6
    assert len({id(encoder[0]) for encoder, _ in tasks}) == (1 if is_shared else 6)


@pytest.mark.parametrize("lengths", [[0], [2], [0, 1, 2]])
def test_a_loss_reaches_only_the_tagging_layers_of_its_lengths(lengths):
    head = BeginHead(BeginSettings(max_span=3), input_width=4, labels=GENIA)
    vectors = torch.randn(5, 4, requires_grad=True)
    inputs = [vectors, *head.parameters()]
    ours = head(vectors, None, None)[:, lengths].square().sum()
    plain = sum(head.layers[length](vectors).square().sum() for length in lengths)
    gradients = (torch.autograd.grad(loss, inputs, allow_unused=True) for loss in (ours, plain))
    torch.testing.assert_close(*gradients)


def test_norm_flair_refuses_concepts():
    with pytest.raises(NerpipeError, match="typed entities"):
        load_recipe("norm-flair").for_labels(["concept"])


def test_an_lstm_without_vectors_names_the_option(tmp_path):
    with pytest.raises(NerpipeError, match="--encoder a GloVe file"):
        train_toy(tmp_path, "base")


def test_an_lstm_takes_a_spacy_pipeline_s_vectors_and_keeps_them(tmp_path):
    pipeline, folder = spacy.blank("en"), tmp_path / "pipeline"
    encoder = {"name": f"spacy:{folder}", "hidden_width": 4}
    pipeline.to_disk(folder)
    with pytest.raises(NerpipeError, match="has no word vectors"):
        train_toy(tmp_path, "base", encoder=encoder)

    vocabulary = pipeline.vocab
    vocabulary.set_vector("wind", np.array([1, 2], np.float32))
    vocabulary.set_vector("US", np.array([3, 4], np.float32))
    vocabulary.vectors.add(vocabulary.strings.add("breeze"), row=0)
    pipeline.to_disk(folder)
    model, _ = train_toy(tmp_path, "base", encoder=encoder, training={"epochs": 1})
    shutil.rmtree(folder)
    vectors = nerpipe.load(model).network.encoder.vectors
    rows = vectors.look_up(["Wind", "US", "breeze", "unknown"])
    assert vectors(rows).tolist() == [[1, 2], [3, 4], [1, 2], [0, 0]]


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_character_models_give_flair_s_own_vectors(direction):
    expected = json.loads((FLAIR / "expected.json").read_bytes())
    vectors = CharacterModel.read(str(FLAIR / f"{direction}.pt"))(expected["sentences"])
    assert np.allclose(vectors, expected[direction], atol=1e-5)


def test_a_flair_file_can_hold_only_data(tmp_path):
    torch.save({"dictionary": Path("anything")}, tmp_path / "other.pt")
    with pytest.raises(NerpipeError, match="not an LSTM character model") as refusal:
        CharacterModel.read(str(tmp_path / "other.pt"))
    assert isinstance(refusal.value.__cause__, pickle.UnpicklingError)


def test_glove_s_text_format(tmp_path):
    file = tmp_path / "glove.txt"
    file.write_bytes(b"3 2\r\nwind 1 2\r\n. . . 3 4\r\nUS 5 6 \r\n")
    vectors = WordVectors.read(str(file))
    rows = vectors.look_up(["Wind", ". . .", "US", "unknown"])
    assert vectors(rows).tolist() == [[1, 2], [3, 4], [5, 6], [0, 0]]
    file.write_text("wind 1 2\npower 3\n")
    with pytest.raises(NerpipeError, match=r"glove\.txt, line 2"):
        WordVectors.read(str(file))
