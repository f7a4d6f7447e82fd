"""The LSTM that trains on a CPU, against torch's own."""

import numpy as np
import pytest
import torch
from torch import nn

from nerpipe.models.dropout import Dropout
from nerpipe.models.encoders.lstm_steps import run_lstm


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("in_bfloat16", "tolerance"), [(False, 1e-5), (True, 0.03)])
def test_outputs_and_each_task_s_gradients_are_torch_s(seed, in_bfloat16, tolerance):
    torch.manual_seed(seed)
    lengths = np.random.default_rng(seed).integers(1, 12, size=1 + 2 * seed)
    tokens = nn.utils.rnn.pack_sequence([torch.randn(n, 5) for n in lengths], enforce_sorted=False)
    weights = [tokens.data.requires_grad_()]
    lstm = nn.LSTM(5, 7, num_layers=1 + seed % 3, bidirectional=True)
    weights += lstm.parameters()

    def results(outputs):
        yield outputs
        for task in tasks:
            loss = (outputs * task).sum()
            yield from torch.autograd.grad(loss, weights, retain_graph=True)

    # The tasks have a gradient at every word, at a few, at one and at none.
    tasks = torch.randn(4, lengths.sum(), 14)
    tasks[1, torch.rand(lengths.sum()) < 0.9] = tasks[2, 1:] = tasks[3] = 0
    with torch.autocast("cpu", torch.bfloat16, enabled=in_bfloat16):
        outputs = run_lstm(lstm, tokens)
    for ours, theirs in zip(results(outputs), results(lstm(tokens)[0].data), strict=True):
        assert (ours - theirs).norm() <= tolerance * theirs.norm()


def test_dropout_applies_between_layers_and_only_in_training():
    tokens = nn.utils.rnn.pack_sequence([torch.randn(9, 5)])
    for depth, is_training, varies in [(2, True, True), (2, False, False), (1, True, False)]:
        lstm = nn.LSTM(5, 7, depth, bidirectional=True).train(is_training)
        lstm.dropout = 0.5
        assert torch.equal(run_lstm(lstm, tokens), run_lstm(lstm, tokens)) != varies


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_dropout_drops_its_share_and_keeps_the_mean(dtype):
    torch.manual_seed(0)
    dropped = Dropout(0.4)(torch.ones(100_000, dtype=dtype))
    assert dropped.dtype == dtype
    assert (dropped == 0).float().mean().item() == pytest.approx(0.4, abs=0.01)
    assert dropped.float().mean().item() == pytest.approx(1, abs=0.01)
