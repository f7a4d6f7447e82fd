"""An encoder turns tokens into vectors. To add one, write a module and name it in `ENCODERS`."""

from contextlib import AbstractContextManager, nullcontext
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
    """Whether extraction on a CPU pads all batches to one shape.

    For such an encoder, that makes a window's output independent of the rest of its batch.
    """
    saves_own_weights: ClassVar[bool] = False

    @classmethod
    def build(cls, settings: Any, *, max_span: int, saved: Path | None) -> Self:
        """`saved` is the folder that `save` wrote, or None at the start of training."""
        return cls(settings)

    def save(self, folder: Path) -> None:
        """Save the pretrained parts, so that the model needs no other files and no connection."""

    def prepare(self, sequence: TokenSequence) -> Any:
        """Do the work that is needed only once for a sequence. `forward` is given the result."""
        raise NotImplementedError

    def skipping_sentences(self) -> AbstractContextManager:
        """Return a context for the forward pass that lets the backward passes skip sentences.

        Only sentences whose gradient is zero are skipped. The LSTM does that without any context.
        """
        return nullcontext()

    def to_eight_bits(self) -> None:
        """Convert to eight bits for extraction on a CPU. The encoder can't be trained afterwards."""

    def read_ahead(self, prepared: Any, windows: Windows) -> None:
        """Override this to do work that is quicker on all windows at once than batch by batch."""

    def reading_order(self, prepared: Any, windows: Windows) -> Indices:
        """Return the order in which to batch the windows.

        By default they are sorted by length, which suits an encoder that reads a batch's windows
        side by side.
        """
        return windows.lengths.argsort(kind="stable")

    def forward(self, prepared: Any, batch: Batch) -> torch.Tensor:
        """Return the tokens' vectors, as [row, width].

        If each span length has its own vectors, the axes are [length - 1, row, width].
        """
        raise NotImplementedError

    def meanings(self, prepared: Any, batch: Batch) -> torch.Tensor:
        """Return a vector for each row, for telling whether phrases are about the same subject.

        The vectors of such phrases lie close together. They may have any width.
        """
        vectors = self(prepared, batch)
        return vectors[0] if vectors.dim() == 3 else vectors

    def task_weights(self, task: int) -> list[nn.Parameter]:
        return list(self.parameters())
