"""Encoders: tokens to vectors. To add one, write a module and name it in `ENCODERS`."""

from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from torch import nn

from nerpipe.models.batches import Batch, Windows
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.words import Indices

ENCODERS = {
    "cnn": "nerpipe.models.encoders.cnn:CnnEncoder",
    "frozen": "nerpipe.models.encoders.frozen:FrozenEncoder",
    "lstm": "nerpipe.models.encoders.lstm:LstmEncoder",
    "transformer": "nerpipe.models.encoders.transformer:TransformerEncoder",
}


class Encoder(nn.Module):
    Settings: ClassVar[type]
    width: int
    """The size of a token's vector."""
    window: int
    """The most tokens that it reads at once, unless the head's spans need more."""
    longest_window: int | None = None
    pads_batches: ClassVar[bool] = False
    """Whether batches of one fixed shape make its output independent of a batch's other rows."""
    saves_own_weights: ClassVar[bool] = False

    @classmethod
    def build(cls, settings: Any, *, max_span: int, saved: Path | None) -> Self:
        """`saved` is the folder that `save` wrote, or None at the start of training."""
        return cls(settings)

    def save(self, folder: Path) -> None:
        """Keep whatever was pretrained, so that the model needs no other file and no network."""

    def prepare(self, sequence: TokenSequence) -> Any:
        """Whatever can be computed once for a whole sequence. `forward` gets it back."""
        raise NotImplementedError

    def to_eight_bits(self) -> None:
        """Get ready for extraction on a CPU. It can't be trained afterwards."""

    def read_ahead(self, prepared: Any, windows: Windows) -> None:
        """A chance to do work that is quicker on all windows at once than batch by batch."""

    def reading_order(self, prepared: Any, windows: Windows) -> Indices:
        """Like goes with like, for an encoder that reads windows side by side."""
        return windows.lengths.argsort(kind="stable")

    def forward(self, prepared: Any, batch: Batch) -> torch.Tensor:
        """[row, width], or [length - 1, row, width] if each span length has its own vectors."""
        raise NotImplementedError

    def meanings(self, prepared: Any, batch: Batch) -> torch.Tensor:
        """[row, any width]: vectors that lie close where phrases are about one subject."""
        vectors = self(prepared, batch)
        return vectors[0] if vectors.dim() == 3 else vectors

    def task_weights(self, task: int) -> list[nn.Parameter]:
        return list(self.parameters())
