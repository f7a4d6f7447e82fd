"""Linear layers in eight-bit integers, for extraction on a CPU.

A row's result never depends on the other rows of its batch. Integer sums are exact, and every scale
comes from the row itself or from the weights. One scale for the whole batch would let the rows
affect each other.
"""

from collections.abc import Callable
from functools import cache

import torch
from torch import nn

from nerpipe.models.devices import cpu_has

Product = Callable[[torch.Tensor], torch.Tensor]
"""A function that multiplies rows of int8 by a fixed matrix, and returns floats."""
_TOP = 127
# AVX2 adds pairs of products in sixteen bits, which larger weights would overflow. Every CPU uses
# this limit, so that all give the same result.
_TOP_WEIGHT = 63


class EightBitLinear(nn.Module):
    """Replaces a linear layer. It keeps the original weights, for saving and for use on a GPU."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self.scale = weight.abs().amax(1).clamp(min=1e-12) / _TOP_WEIGHT
        self.product = _fastest_product((weight / self.scale[:, None]).round().to(torch.int8))
        self.shift = torch.zeros_like(self.scale) if linear.bias is None else linear.bias.detach()
        self.weight, self.bias = linear.weight, linear.bias

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        if not vectors.is_cpu:
            return nn.functional.linear(vectors, self.weight, self.bias)
        rows = vectors.reshape(-1, vectors.shape[-1])
        step = torch.maximum(rows.amax(1), -rows.amin(1)).clamp_(min=1e-12)[:, None] / _TOP
        sums = self.product((rows * step.reciprocal()).round_().to(torch.int8)).mul_(step)
        return torch.addcmul(self.shift, sums, self.scale, out=sums).view(*vectors.shape[:-1], -1)


def replace_linear_layers(model: nn.Module) -> None:
    for module in list(model.modules()):
        for name, child in module.named_children():
            if type(child) is nn.Linear:
                setattr(module, name, EightBitLinear(child))


def _fastest_product(weights: torch.Tensor) -> Product:
    if _has_fast_integers():
        return _integer_product(weights)
    as_floats = weights.T.float().contiguous()
    return lambda rows: rows.float() @ as_floats


def _integer_product(weights: torch.Tensor) -> Product:
    if not cpu_has("avx512_vnni"):
        return _avx2_product(weights)
    columns = weights.T.contiguous()
    return lambda rows: torch._int_mm(rows, columns).float()


def _avx2_product(weights: torch.Tensor) -> Product:
    """Multiply with oneDNN, which needs unsigned rows.

    Flipping the top bit adds 128 to each number, and oneDNN is told to subtract that again.
    """
    packed = torch.ops.onednn.qlinear_prepack(weights.contiguous(), None)
    unscaled = (torch.ones(len(weights)), torch.zeros(len(weights), dtype=torch.long))
    plain_floats: tuple = (None, 1.0, 0, torch.float32, "none", [], "")
    return lambda rows: torch.ops.onednn.qlinear_pointwise(
        rows.view(torch.uint8) ^ 128, 1.0, 128, packed, *unscaled, *plain_floats
    )


@cache
def _has_fast_integers() -> bool:
    """Whether torch can multiply eight-bit integers quickly on this CPU.

    If it can't, the same whole numbers are multiplied as floats. torch doesn't promise to keep the
    calls that this needs, so they are tried once here, on the largest values that can occur.
    """
    if not torch.backends.mkldnn.is_available() or not cpu_has("avx2"):
        return False
    weights = torch.full((32, 64), _TOP_WEIGHT, dtype=torch.int8)
    rows = torch.full((32, 64), _TOP, dtype=torch.int8)
    try:
        return bool((_integer_product(weights)(rows) == 64 * _TOP * _TOP_WEIGHT).all())
    except (AttributeError, RuntimeError, TypeError):
        return False
