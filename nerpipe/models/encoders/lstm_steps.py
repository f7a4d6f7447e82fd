"""torch's LSTM, computed so that several backward passes on a CPU are cheap.

Waldis and Mazzola take one backward pass for each span length. On a CPU, torch's own backward pass
over packed sentences works out the weights' gradients at every step in time. This one does so once,
in a large product, and all the passes share the gates' derivatives. A pass skips the sentences whose
gradient is zero.

Rows are in the order of a `PackedSequence`: the first word of each sentence, then the second words,
and so on, with the longest sentence first.
"""

from typing import Any

import numpy as np
import torch
from torch import nn

from nerpipe.models.devices import cpu_product_type
from nerpipe.models.dropout import Dropout


def run_lstm(lstm: nn.LSTM, tokens: nn.utils.rnn.PackedSequence) -> torch.Tensor:
    """Return the same as `lstm(tokens)[0].data`, for a bidirectional LSTM."""
    sizes, vectors = tokens.batch_sizes.tolist(), tokens.data
    mirror = _mirrored_rows(sizes)
    for depth in range(lstm.num_layers):
        if depth:
            vectors = Dropout(lstm.dropout).train(lstm.training)(vectors)
        ahead, back = lstm.all_weights[2 * depth : 2 * depth + 2]
        backwards = _read(vectors.index_select(0, mirror), back, sizes).index_select(0, mirror)
        vectors = torch.cat([_read(vectors, ahead, sizes), backwards], dim=1)
    return vectors


def _places(sizes: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """For each row, its step in time and its sentence."""
    step = np.repeat(np.arange(len(sizes)), sizes)
    return step, np.arange(len(step)) - (np.cumsum(sizes) - sizes)[step]


def _mirrored_rows(sizes: list[int]) -> torch.Tensor:
    """For each row, the row of the word that is as far from the other end of its sentence."""
    first_rows, (step, sentence) = np.cumsum(sizes) - sizes, _places(sizes)
    return torch.from_numpy(first_rows[np.bincount(sentence)[sentence] - 1 - step] + sentence)


def _read(vectors: torch.Tensor, weights: Any, sizes: list[int]) -> torch.Tensor:
    from_input, from_state, input_bias, state_bias = weights
    dtype = cpu_product_type(vectors)
    tensors = (vectors, from_input, input_bias + state_bias, from_state)
    return _Steps.apply(*(tensor.to(dtype) for tensor in tensors), sizes)


class _Steps(torch.autograd.Function):
    """One direction of one layer. `weight` leads from the earlier state to the four gates."""

    @staticmethod
    def forward(
        ctx: Any,
        inputs: torch.Tensor,
        input_weight: torch.Tensor,
        bias: torch.Tensor,
        weight: torch.Tensor,
        sizes: list[int],
    ) -> torch.Tensor:
        gates = nn.functional.linear(inputs, input_weight, bias)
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
        ctx.save_for_backward(inputs, input_weight, weight, torch.cat(earlier_states))
        ctx.sizes = sizes
        return torch.cat(states)

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        inputs, input_weight, weight, earlier_states = ctx.saved_tensors
        width = weight.shape[1]
        sentences, rows, sizes = _with_gradient(gradients[0], ctx.sizes)
        to_gates = weight.new_empty(len(rows), 4, width)
        from_later_state = from_later_cell = torch.zeros(0, width)
        from_outputs = gradients[0].index_select(0, rows).split(sizes)
        steps = zip(from_outputs, to_gates.split(sizes), ctx.slopes, strict=False)
        for from_output, to_step, slopes in reversed(list(steps)):
            if len(to_step) < len(slopes[0]):
                slopes = [slope.index_select(0, sentences[: len(to_step)]) for slope in slopes]
            of_cell, by_show, by_cell, keep = slopes
            to_state = from_output.to(torch.float32, copy=True)
            to_state[: len(from_later_state)] += from_later_state
            to_cell = to_state * by_cell
            to_cell[: len(from_later_cell)] += from_later_cell
            torch.mul(of_cell, to_cell.to(weight.dtype)[:, None], out=to_step[:, :3])
            torch.mul(by_show, to_state.to(weight.dtype), out=to_step[:, 3])
            from_later_state, from_later_cell = to_step.flatten(1) @ weight, to_cell * keep
        to_gates, to_inputs = to_gates.flatten(1), None
        if ctx.needs_input_grad[0]:
            to_inputs = torch.zeros_like(inputs).index_copy_(0, rows, to_gates @ input_weight)
        to_input_weight, to_weight = (
            to_gates.T @ read.index_select(0, rows) for read in (inputs, earlier_states)
        )
        return to_inputs, to_input_weight, to_gates.sum(0), to_weight, None


def _with_gradient(
    gradient: torch.Tensor, sizes: list[int]
) -> tuple[torch.Tensor, torch.Tensor, list[int]]:
    """Return the sentences that have any gradient, their rows, and how many reach each step."""
    step, sentence = _places(sizes)
    sentences = np.unique(sentence[(gradient.abs().sum(1) != 0).numpy()])
    rows = np.flatnonzero(np.isin(sentence, sentences))
    return torch.from_numpy(sentences), torch.from_numpy(rows), np.bincount(step[rows]).tolist()
