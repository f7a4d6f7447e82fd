"""torch's LSTM, computed so that several backward passes on a CPU are cheap.

Waldis and Mazzola take one backward pass for each span length. On a CPU, torch's own backward pass
over packed sentences works out the weights' gradients at every step in time. This one does so once,
in a large product, and all the passes share the gates' derivatives.

Rows are in the order of a `PackedSequence`: the first word of each sentence, then the second words,
and so on, with the longest sentence first.
"""

from typing import Any

import numpy as np
import torch
from torch import nn


def run_lstm(lstm: nn.LSTM, tokens: nn.utils.rnn.PackedSequence) -> torch.Tensor:
    """Return the same as `lstm(tokens)[0].data`, for a bidirectional LSTM."""
    sizes, vectors = tokens.batch_sizes.tolist(), tokens.data
    mirror = _mirrored_rows(sizes)
    for depth in range(lstm.num_layers):
        if depth:
            vectors = nn.functional.dropout(vectors, lstm.dropout, lstm.training)
        ahead, back = lstm.all_weights[2 * depth : 2 * depth + 2]
        vectors = torch.cat(
            [_read(vectors, ahead, sizes), _read(vectors[mirror], back, sizes)[mirror]], dim=1
        )
    return vectors


def _mirrored_rows(sizes: list[int]) -> torch.Tensor:
    """For each row, the row of the word that is as far from the other end of its sentence."""
    first_rows = np.cumsum(sizes) - sizes
    step = np.repeat(np.arange(len(sizes)), sizes)
    sentence = np.arange(len(step)) - first_rows[step]
    return torch.from_numpy(first_rows[np.bincount(sentence)[sentence] - 1 - step] + sentence)


def _read(vectors: torch.Tensor, weights: Any, sizes: list[int]) -> torch.Tensor:
    from_input, from_state, input_bias, state_bias = weights
    gates = nn.functional.linear(vectors, from_input, input_bias + state_bias)
    return _Steps.apply(gates, from_state.to(gates.dtype), sizes)


class _Steps(torch.autograd.Function):
    """One direction of one layer. `gates` holds what the inputs add to the four gates."""

    @staticmethod
    def forward(
        ctx: Any, gates: torch.Tensor, weight: torch.Tensor, sizes: list[int]
    ) -> torch.Tensor:
        width = weight.shape[1]
        # The cell is a long sum, so it stays in float32 even if the products are in bfloat16.
        state, cell = gates.new_zeros(sizes[0], width), torch.zeros(sizes[0], width)
        states, earlier_states, ctx.slopes = [], [], []
        for step in gates.split(sizes):
            state, cell = state[: len(step)], cell[: len(step)]
            earlier_states.append(state)
            take, keep, new, show = torch.addmm(step, state, weight.T).float().chunk(4, dim=1)
            take, keep, new, show = take.sigmoid(), keep.sigmoid(), new.tanh(), show.sigmoid()
            taken, kept = take * new, keep * cell
            cell = taken + kept
            squashed = cell.tanh()
            shown = show * squashed
            state = shown.to(gates.dtype)
            states.append(state)
            # These are the derivatives of the cell by the first three gates, and of the state by
            # the last gate and by the cell.
            of_cell = torch.stack([taken * (1 - take), kept * (1 - keep), take - taken * new], 1)
            of_cell, by_show = of_cell.to(gates.dtype), (shown * (1 - show)).to(gates.dtype)
            ctx.slopes.append((of_cell, by_show, show - shown * squashed, keep))
        ctx.save_for_backward(weight, torch.cat(earlier_states))
        ctx.sizes = sizes
        return torch.cat(states)

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, None]:
        weight, earlier_states = ctx.saved_tensors
        width = weight.shape[1]
        to_gates = weight.new_empty(len(earlier_states), 4, width)
        from_later_state = from_later_cell = torch.zeros(0, width)
        steps = zip(
            gradients[0].split(ctx.sizes), to_gates.split(ctx.sizes), ctx.slopes, strict=True
        )
        for from_output, to_step, (of_cell, by_show, by_cell, keep) in reversed(list(steps)):
            to_state = from_output.to(torch.float32, copy=True)
            to_state[: len(from_later_state)] += from_later_state
            to_cell = to_state * by_cell
            to_cell[: len(from_later_cell)] += from_later_cell
            torch.mul(of_cell, to_cell.to(weight.dtype)[:, None], out=to_step[:, :3])
            torch.mul(by_show, to_state.to(weight.dtype), out=to_step[:, 3])
            from_later_state, from_later_cell = to_step.flatten(1) @ weight, to_cell * keep
        to_gates = to_gates.flatten(1)
        return to_gates, to_gates.T @ earlier_states, None
