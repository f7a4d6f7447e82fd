"""Encoders: tokens to vectors. To add one, write a module and name it in `ENCODERS`."""

from typing import Any, ClassVar

import torch
from torch import nn

from nerpipe.models.batches import Batch
from nerpipe.text.sequence import TokenSequence

ENCODERS = {
    "cnn": "nerpipe.models.encoders.cnn:CnnEncoder",
}


class Encoder(nn.Module):
    Settings: ClassVar[type]
    width: int
    """The size of a token's vector."""
    window: int
    """The most tokens that it reads at once."""
    pads_batches: ClassVar[bool] = False
    """Whether batches of one fixed shape make its output independent of a batch's other rows."""

    def prepare(self, sequence: TokenSequence) -> Any:
        """Whatever can be computed once for a whole sequence. `forward` gets it back."""
        raise NotImplementedError

    def forward(self, prepared: Any, batch: Batch) -> torch.Tensor:
        """[row, width]."""
        raise NotImplementedError
