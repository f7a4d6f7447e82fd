"""Linear layers in eight-bit integers, for extraction on a CPU.

Integer sums are exact, and a row's scale comes from that row or from the weights alone. So no row
changes another's result, as it would with a scale for the whole batch.
"""

import torch
from torch import nn

_TOP = 127
# A LayerNorm's output is clipped this many standard deviations from its mean.
_DEVIATIONS = 6


class EightBitLinear(nn.Module):
    """Stands in for `linear`, and keeps its weights for saving and for a GPU."""

    def __init__(self, linear: nn.Linear, input_scale: torch.Tensor | float = 1) -> None:
        super().__init__()
        weight = linear.weight.detach() * input_scale
        self.scale = weight.abs().amax(1).clamp(min=1e-12) / _TOP
        integers = (weight / self.scale[:, None]).round().T
        self.integers = integers.to(
            torch.int8 if _has_fast_integers() else torch.float32
        ).contiguous()
        self.shift = torch.zeros_like(self.scale) if linear.bias is None else linear.bias.detach()
        self.weight, self.bias = linear.weight, linear.bias

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        if not vectors.is_cpu:
            return nn.functional.linear(vectors, self.weight, self.bias)
        rows = vectors.reshape(-1, vectors.shape[-1])
        step = torch.maximum(rows.amax(1), -rows.amin(1)).clamp_(min=1e-12)[:, None] / _TOP
        sums = self._sums((rows * step.reciprocal()).round_().to(self.integers.dtype)).mul_(step)
        return torch.addcmul(self.shift, sums, self.scale, out=sums).view(*vectors.shape[:-1], -1)

    def from_integers(self, integers: torch.Tensor) -> torch.Tensor:
        """For input that is already in steps of `input_scale`."""
        sums = self._sums(integers)
        return torch.addcmul(self.shift, sums, self.scale, out=sums)

    def _sums(self, integers: torch.Tensor) -> torch.Tensor:
        if integers.dtype == torch.int8:
            return torch._int_mm(integers, self.integers).float()
        return integers @ self.integers


class NormedLinear:
    """For a layer that reads `n_inputs` outputs of `norm` side by side. Their range is known."""

    def __init__(self, linear: nn.Linear, norm: nn.LayerNorm, n_inputs: int) -> None:
        step = (_DEVIATIONS * norm.weight.abs() + norm.bias.abs()).detach().clamp(min=1e-6) / _TOP
        self.inverse_step = 1 / step
        self.linear = EightBitLinear(linear, step.repeat(n_inputs))

    def to_integers(self, vectors: torch.Tensor) -> torch.Tensor:
        steps = (vectors * self.inverse_step).round_().clamp_(-_TOP, _TOP)
        return steps.to(self.linear.integers.dtype)


def replace_linear_layers(model: nn.Module) -> None:
    for module in list(model.modules()):
        for name, child in module.named_children():
            if type(child) is nn.Linear:
                setattr(module, name, EightBitLinear(child))


def _has_fast_integers() -> bool:
    """Elsewhere the same whole numbers are multiplied as floats."""
    return torch.backends.mkldnn.is_available() and torch.cpu._is_vnni_supported()
