"""Fit the small networks with which a ranker weighs its evidence."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from nerpipe.term_ranking.evidence import Column
from nerpipe.term_ranking.ranker import Judge

_JUDGES, _WIDTH = 3, 32
_STEPS, _BATCH, _LEARNING_RATE, _DECAY = 150, 2048, 0.02, 0.001


@torch.enable_grad()
def fit_judges(rows: Column, targets: NDArray[np.bool_]) -> list[Judge]:
    """Fit a few judges, which are networks with one hidden layer. Each has its own seed."""
    middle, spread = rows.mean(0), rows.std(0) + 1e-6
    inputs, wanted = torch.from_numpy((rows - middle) / spread).float(), torch.from_numpy(targets)
    judges = []
    for seed in range(_JUDGES):
        with torch.random.fork_rng([]):
            torch.manual_seed(seed)
            hidden, last = _fit(inputs, wanted.float())
        # Training read standardised columns. That scaling is folded into the stored weights, so
        # that they apply to the raw columns. A column that never varied gets a weight of zero.
        weights = hidden.weight.detach().double().numpy() / spread * (np.ptp(rows, axis=0) > 0)
        weights = weights.round(5)
        judges.append(
            Judge(
                weights=weights.tolist(),
                biases=(hidden.bias.detach().numpy() - weights @ middle).round(5).tolist(),
                last_weights=last.weight[0].detach().double().numpy().round(5).tolist(),
                last_bias=round(last.bias.item(), 5),
            )
        )
    return judges


def _fit(inputs: torch.Tensor, wanted: torch.Tensor) -> tuple[torch.nn.Linear, torch.nn.Linear]:
    hidden, last = torch.nn.Linear(inputs.shape[1], _WIDTH), torch.nn.Linear(_WIDTH, 1)
    weights = [*hidden.parameters(), *last.parameters()]
    optimiser = torch.optim.Adam(weights, _LEARNING_RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, _STEPS)
    for _ in range(_STEPS):
        batch = torch.randint(len(inputs), (_BATCH,))
        optimiser.zero_grad()
        logits = last(hidden(inputs[batch]).relu())[:, 0]
        functional.binary_cross_entropy_with_logits(logits, wanted[batch]).backward()
        optimiser.step()
        schedule.step()
    return hidden, last
