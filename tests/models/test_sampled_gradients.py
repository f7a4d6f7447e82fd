"""Skipping sentences in the backward pass."""

from contextlib import nullcontext

import numpy as np
import pytest
import torch
import transformers
from torch.utils.flop_counter import FlopCounterMode

import nerpipe
from nerpipe.errors import NerpipeError
from nerpipe.models.batches import cut_windows, pack_batches
from nerpipe.models.row_skipping import RowSkipping
from nerpipe.training.recipe import load_recipe
from nerpipe.training.sampled_gradients import keeping_chances, sample_sentences
from tests.toy import found, toy_examples, train_toy


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("noise", [0.01, 0.05, 0.5])
def test_the_added_variance_stays_within_the_setting_and_uses_most_of_it(seed, noise):
    sizes = np.random.default_rng(seed).lognormal(sigma=1.5, size=500)
    added = (sizes**2 * (1 / keeping_chances(sizes, noise) - 1)).sum()
    assert 0.7 * noise < added / (sizes**2).sum() <= noise


@pytest.mark.parametrize("sizes", [[0.0], [2.0], [0.0, 0.0], [3.0, 3.0]])
def test_sentences_of_one_size_are_all_kept(sizes):
    assert (keeping_chances(np.array(sizes), 0.05) == 1).all()


def test_whole_sentences_are_left_out_and_the_mean_is_the_full_gradient():
    torch.manual_seed(0)
    lengths = torch.randint(1, 9, [40]).numpy()
    (batch,) = pack_batches(cut_windows(np.append(0, lengths.cumsum()), size=50, margin=5), 1000)
    sentence = batch.first_row.searchsorted(np.arange(len(batch.token)), "right") - 1
    gradient = torch.ones(len(sentence), 2, 3) * torch.logspace(-1, 0, 40)[sentence, None, None]
    factors = torch.stack(
        [sample_sentences(gradient, batch=batch, noise=0.2) / gradient for _ in range(2000)]
    )
    assert torch.allclose(factors, factors[:, batch.first_row[sentence], :1, :1])
    assert (factors == 0).float().mean() > 0.2
    assert (factors.mean(0) - 1).abs().max() < 0.25
    assert factors.mean().item() == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("kind", ["wordpiece", "distilbert", "sentencepiece"])
@pytest.mark.parametrize("in_bfloat16", [False, True])
def test_a_transformer_gets_the_same_gradients_from_fewer_products(
    kind, in_bfloat16, small_encoder
):
    model = transformers.AutoModelForTextEncoding.from_pretrained(small_encoder(kind)).train()
    pieces, weights = torch.randint(200, 900, [8, 11]), list(model.parameters())
    from_head = torch.randn(8, 11, 32) * torch.tensor([0, 1, 0, 0, 0, 0, 1, 0])[:, None, None]

    def backward_pass(context):
        torch.manual_seed(0)
        with torch.autocast("cpu", torch.bfloat16, enabled=in_bfloat16), context:
            loss = (model(pieces).last_hidden_state * from_head).sum()
        with FlopCounterMode(display=False) as counter:
            gradients = torch.autograd.grad(loss, weights, materialize_grads=True)
        return torch.cat([part.flatten() for part in gradients]), counter.get_total_flops()

    (full, all_work), (skipped, work) = backward_pass(nullcontext()), backward_pass(RowSkipping())
    assert (skipped - full).norm() < (0.02 if in_bfloat16 else 1e-5) * full.norm()
    assert work < 0.5 * all_work


@pytest.mark.parametrize("preset", ["base", "bert"])
def test_training_with_it_differs_but_learns_the_same_spans(preset, tmp_path, glove, small_encoder):
    readings = ("Arden was", "Belmar Bank was", "Corvo Water Board was")
    examples = [e for e in toy_examples(400) if e["text"].startswith(readings)]
    encoder, rate = {"name": glove, "hidden_width": 32, "depth": 1}, 0.01
    if preset == "bert":
        encoder, rate = {"name": small_encoder("wordpiece")}, 0.003
    changes = {"encoder": encoder, "head": {"other_weight": [0.2]}}
    losses = set()
    for noise in (0, 0.1):
        training = {"batch_tokens": 40, "learning_rate": rate, "epochs": 8, "sampling_noise": noise}
        model, facts = train_toy(
            tmp_path / str(noise), preset, examples, training=training, **changes
        )
        losses.add(facts["curve"][-1]["loss"])
        expected = {("Corvo", "place"), ("Corvo Water Board", "org")}
        assert found(nerpipe.load(model), "Corvo Water Board was quiet.") == expected
    assert len(losses) == 2


def test_other_networks_refuse_it():
    with pytest.raises(NerpipeError, match="sampling_noise needs the 'begin' head"):
        load_recipe("fast", changes={"training": {"sampling_noise": 0.05}})
