import json
import logging
import signal
import subprocess
import sys

import pytest
import tomli_w
import torch

import nerpipe
from nerpipe.api import evaluate
from nerpipe.errors import NerpipeError
from nerpipe.models.devices import choose_device
from nerpipe.training.recipe import load_recipe
from nerpipe.training.train import train
from tests.toy import SMALL_CNN, found, toy_examples, train_toy, write_examples

KILLED_MID_EPOCH = """
import os, signal, sys
from nerpipe.cli.main import main
from nerpipe.training import loop

loop._CHECKPOINT_SECONDS = 0
saved = []

def kill_at_a_checkpoint(event, arguments):
    if event == "os.rename" and ".checkpoint" in str(arguments[1]):
        saved.append(arguments)
        if len(saved) == 17:
            os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(kill_at_a_checkpoint)
main(sys.argv[1:])
"""


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


def test_a_seed_repeats(tmp_path):
    def run(name, seed):
        settings = {"training": {"seed": seed, "epochs": 2}, "encoder": {"dropout": 0.2}}
        return weights(train_toy(tmp_path / name, **settings)[0])

    assert run("a", 1) == run("b", 1) != run("c", 2)


def test_a_killed_run_resumes_to_the_same_weights(tmp_path, cli):
    data = write_examples(tmp_path / "toy.jsonl", toy_examples())
    config = tmp_path / "small.toml"
    config.write_text(tomli_w.dumps({"encoder": SMALL_CNN, "training": {"batch_tokens": 64}}))
    command = ["train", "--preset", "fast", "--config", str(config), "--epochs", "3"]
    command += ["--train", data, "--dev", data, "--device", "cpu", "--out"]
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_MID_EPOCH, *command, str(tmp_path / "resumed")],
        check=False,
    )
    assert killed.returncode == -signal.SIGKILL
    assert not (tmp_path / "resumed").exists()

    assert "Resuming in epoch 2" in cli(*command, tmp_path / "resumed").err
    cli(*command, tmp_path / "unbroken")
    assert weights(tmp_path / "resumed") == weights(tmp_path / "unbroken")
    assert not (tmp_path / "resumed.checkpoint").exists()


def test_it_stops_early_and_writes_a_card(tmp_path):
    card = {"licence": "CC0", "credits": ["Invented sentences."]}
    folder, facts = train_toy(tmp_path, training={"epochs": 40, "patience": 2}, card=card)
    assert len(facts["curve"]) == facts["best_epoch"] + 2 < 40
    text = (folder / "README.md").read_text()
    assert all(part in text for part in ["CC0", "Invented sentences.", "`org`", "toy.jsonl"])
    assert str(tmp_path) not in text
    assert (folder / "learning-curve.png").read_bytes().startswith(b"\x89PNG")


def test_what_is_out_of_reach_is_reported_first_and_counted(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("nerpipe"), "propagate", True)
    hard = [
        {"text": "Ardenwide rain fell.", "spans": [[0, 5, "place"]]},
        {"text": "It fell on Corvo. Bank staff left.", "spans": [[11, 22, "org"]]},
        {"text": "one two three four five", "spans": [[0, 23, "org"]]},
    ]
    examples = [*toy_examples(), *hard]
    with caplog.at_level(logging.INFO, "nerpipe"):
        folder, facts = train_toy(tmp_path, examples=examples, head={"max_span": 4})
    causes = ["are longer than 4 tokens", "are off word boundaries", "cross a sentence end"]
    assert facts["train"]["unreachable"] == dict.fromkeys(causes, 1)
    assert all(cause in caplog.messages[0] for cause in causes)
    overall = evaluate(folder, [str(tmp_path / "toy.jsonl")]).overall
    assert overall.gold == sum(len(example["spans"]) for example in examples) >= overall.right + 3
    assert overall.f1 == pytest.approx(facts["micro_f1"])


def test_a_folder_of_annotations_to_typed_entities_in_three_commands(tmp_path, cli):
    brat, config = tmp_path / "brat", tmp_path / "small.toml"
    brat.mkdir()
    for example in toy_examples(150):
        text, spans = example["text"], enumerate(example["spans"])
        (brat / f"{example['doc']}.txt").write_text(text)
        lines = (f"T{n}\t{label} {a} {b}\t{text[a:b]}\n" for n, (a, b, label) in spans)
        (brat / f"{example['doc']}.ann").write_text("".join(lines))
    config.write_text(tomli_w.dumps({"encoder": SMALL_CNN, "training": {"batch_tokens": 64}}))
    news = write_examples(tmp_path / "news.jsonl", [{"text": "We met at Corvo Water Board."}])
    model, workspace = tmp_path / "model", ["--workspace", tmp_path / "workspace"]

    trained = cli("train", "--preset", "fast", "--config", config, "--train", brat, "--out", model)
    assert f"{brat}#test" in trained.err
    scores = json.loads(cli("evaluate", model, f"{brat}#test", "--format", "json").out)
    assert 5 < scores["texts"] < 30
    assert scores["micro"]["f1"] > 0.9
    cli("run", news, "--corpus", "news", "--model", model, *workspace)

    query = "SELECT concept, label FROM concept_type_stats ORDER BY ALL"
    rows = cli("sql", query, "--format", "csv", *workspace).out.splitlines()
    assert rows[1:] == ["corvo,place", "corvo water board,org"]


def test_examples_and_the_model_travel_by_url(tmp_path, s3):
    import fsspec

    fsspec.filesystem("s3").put(
        write_examples(tmp_path / "t.jsonl", toy_examples()), f"{s3}/t.jsonl"
    )
    recipe = load_recipe("fast", changes={"encoder": SMALL_CNN, "training": {"batch_tokens": 64}})
    train(recipe, train_data=[f"{s3}/t.jsonl"], dev_data=None, out=f"{s3}/model", device="cpu")
    assert ("Arden", "place") in found(nerpipe.load(f"{s3}/model"), "We met at Arden.")


@pytest.mark.parametrize(
    ("preset", "changes", "message"),
    [
        ("quick", {}, "no preset 'quick'. Use one of: accurate"),
        ("fast", {"training": {"epoch": 3}}, "no setting 'epoch'. The settings are: epochs"),
        ("fast", {"training": {"epochs": 0}}, "epochs"),
        ("fast", {"head": {"kind": "crf"}}, "no kind 'crf'"),
        ("fast", {"encoder": {"name": "bert"}}, "--preset accurate"),
        ("multi", {"head": {"kind": "span"}}, "one_per_length needs"),
    ],
)
def test_bad_settings(preset, changes, message):
    with pytest.raises(NerpipeError, match=message):
        load_recipe(preset, changes=changes)


def test_an_encoder_that_is_not_there(tmp_path):
    with pytest.raises(NerpipeError, match=r"can't be loaded.*Give --encoder"):
        train_toy(tmp_path, "accurate", encoder={"name": str(tmp_path)})


def test_a_folder_of_other_files_is_never_replaced(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "thesis.txt").write_text("mine")
    with pytest.raises(NerpipeError, match="is no model"):
        train_toy(tmp_path)
    assert (tmp_path / "model" / "thesis.txt").read_text() == "mine"


def test_a_device_that_is_not_there():
    with pytest.raises(NerpipeError, match="auto, cpu"):
        choose_device("cuda:99")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_auto_trains_on_the_gpu_and_the_cpu_agrees(tmp_path):
    data = [write_examples(tmp_path / "toy.jsonl", toy_examples())]
    recipe = load_recipe("fast", changes={"training": {"batch_tokens": 64}})
    facts = train(recipe, train_data=data, dev_data=data, out=tmp_path / "model")
    assert facts["device"] == torch.cuda.get_device_name()
    on_gpu, on_cpu = (nerpipe.load(tmp_path / "model", device=name) for name in ("cuda", "cpu"))
    assert found(on_gpu, "We met at Arden Bank.") == found(on_cpu, "We met at Arden Bank.") != set()
