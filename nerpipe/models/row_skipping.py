"""Linear layers whose backward pass skips the rows that have no gradient.

Most of a transformer's backward pass is spent in its linear layers. When the gradient of many
sentences is zero, as with `sampling_noise`, leaving their rows out gives the same result sooner.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from nerpipe.models.devices import cpu_product_type


class RowSkipping(TorchFunctionMode):
    """Every linear layer that runs on a CPU in this context skips such rows.

    Make a new one for each step of training, because it keeps a converted copy of the weights.
    """

    def __init__(self) -> None:
        super().__init__()
        self.converted = cache(torch.Tensor.to)

    def __torch_function__(
        self, function: Callable, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        compute = self._linear if function is functional.linear and args[0].is_cpu else function
        return compute(*args, **(kwargs or {}))

    def _linear(
        self, vectors: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None
    ) -> torch.Tensor:
        dtype = cpu_product_type(weight)
        bias = weight.new_zeros(len(weight)) if bias is None else bias
        rows = vectors.flatten(0, -2).to(dtype)
        product = _Linear.apply(rows, self.converted(weight, dtype), bias.to(dtype))
        return product.unflatten(0, vectors.shape[:-1])


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, rows: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor
    ) -> torch.Tensor:
        ctx.save_for_backward(rows, weight)
        ctx.set_materialize_grads(False)
        return torch.addmm(bias, rows, weight.T)

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor | None) -> tuple[torch.Tensor | None, ...]:
        if gradients[0] is None:  # The layer belongs to another task.
            return None, None, None
        rows, weight = ctx.saved_tensors
        kept = gradients[0].abs().amax(1).nonzero()[:, 0]
        gradient = gradients[0].index_select(0, kept)
        to_rows = torch.zeros_like(rows).index_copy_(0, kept, gradient @ weight)
        return to_rows, gradient.T @ rows.index_select(0, kept), gradient.sum(0)
