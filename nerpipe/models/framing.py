"""Arrange the subword pieces of texts in the padded rows that a Hugging Face model reads."""

from typing import Any, NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer

from nerpipe.models.devices import to_device
from nerpipe.text.words import Indices


class Framing(NamedTuple):
    """The special pieces that a model wants around a text, and how much text fits between them."""

    before: list[int]
    after: list[int]
    padding: int
    most_pieces: int

    @classmethod
    def of(cls, tokenizer: Tokenizer, config: Any) -> "Framing":
        """Work out the framing from a model's tokenizer and config.

        This also changes the tokenizer, so that it neither truncates nor pads a text.
        """
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # A "[SEP]" in a text is read as plain text.
        framed = tokenizer.encode("a")
        n_before = framed.special_tokens_mask.index(0)
        n_after = framed.special_tokens_mask[::-1].index(0)
        padding = getattr(config, "pad_token_id", None) or 0
        positions = getattr(config, "max_position_embeddings", 512)
        # RoBERTa's positions start after its padding index.
        positions -= padding + 1 if 0 < padding < 4 else 0
        before, after = framed.ids[:n_before], framed.ids[len(framed.ids) - n_after :]
        return cls(before, after, padding, positions - n_before - n_after)

    def frame(
        self, pieces: Indices, sizes: Indices, device: torch.device
    ) -> tuple[dict[str, torch.Tensor], Indices]:
        """Return the model's arguments, and the index of each piece in the flattened rows.

        `pieces` holds the pieces of all the rows, end to end. `sizes` says how many each row has.
        """
        start = len(self.before)
        place, ends = np.arange(start + sizes.max() + len(self.after)), start + sizes[:, None]
        is_piece = (place >= start) & (place < ends)
        ids = np.full(is_piece.shape, self.padding)
        ids[:, :start], ids[is_piece] = self.before, pieces
        for offset, piece in enumerate(self.after):
            ids[place == ends + offset] = piece
        mask = to_device(place < ends + len(self.after), device).long()
        arguments = {"input_ids": to_device(ids, device), "attention_mask": mask}
        return arguments, np.flatnonzero(is_piece)
