"""Faults of other hardware, brought about on a CPU."""

import subprocess
import sys

import pytest
import torch

import nerpipe
from nerpipe.models import devices, eight_bit
from nerpipe.models.folder import find_model
from nerpipe.models.loading import expand_weights, load_model
from tests.toy import train_toy


@pytest.mark.parametrize("full_precision", [False, True])
def test_scores_that_overflow_are_an_error(monkeypatch, full_precision):
    def damaged(stored):
        weights = expand_weights(stored)
        weights["head.shared_tagger.bias"][:] = float("nan")
        return weights

    monkeypatch.setattr("nerpipe.models.loading.expand_weights", damaged)
    model = load_model(find_model(None), full_precision=full_precision)
    with pytest.raises(nerpipe.NerpipeError, match="not numbers"):
        model.extract(["Wind power."])


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine with no GPU")
def test_a_gpu_that_is_listed_but_fails_is_not_chosen(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    assert devices.choose_device("auto").type == "cpu"
    with pytest.raises(nerpipe.NerpipeError, match="cuda can't be used"):
        devices.choose_device("cuda")


def test_separate_processes_claim_separate_gpus():
    program = "from nerpipe.models.devices import claim_gpu; print(claim_gpu(4))"
    ours = devices.claim_gpu(4)
    assert int(subprocess.check_output([sys.executable, "-c", program])) == ours + 1


def test_a_torch_without_the_integer_calls_still_works(monkeypatch):
    def gone(_):
        raise AttributeError("no such call")

    layer, rows = torch.nn.Linear(64, 32), torch.randn(8, 64)
    expected = eight_bit.EightBitLinear(layer)(rows)
    monkeypatch.setattr(eight_bit, "_integer_product", gone)
    monkeypatch.setattr(eight_bit, "_has_fast_integers", eight_bit._has_fast_integers.__wrapped__)
    assert eight_bit.EightBitLinear(layer)(rows).equal(expected)


def test_training_over_a_finished_model_keeps_the_old_one(tmp_path):
    folder, _ = train_toy(tmp_path, training={"epochs": 1})
    old = (folder / "model.json").read_bytes()
    train_toy(tmp_path, training={"epochs": 2})
    assert (tmp_path / "model.old-1/model.json").read_bytes() == old
    assert (folder / "model.json").read_bytes() != old
    nerpipe.load(tmp_path / "model.old-1")
