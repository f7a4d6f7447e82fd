"""Waldis and Mazzola's sequence layer: a bidirectional LSTM on fixed GloVe and Flair vectors."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import nn

from nerpipe.errors import NerpipeError
from nerpipe.models.batches import Batch
from nerpipe.models.devices import to_device
from nerpipe.models.encoders import Encoder
from nerpipe.models.encoders.flair import CharacterModel
from nerpipe.models.encoders.glove import WordVectors
from nerpipe.models.encoders.lstm_steps import run_lstm
from nerpipe.settings import Count, Proportion
from nerpipe.text.sequence import TokenSequence


@dataclass(frozen=True, kw_only=True)
class LstmSettings:
    name: str = ""
    """A file of word vectors in GloVe's text format, or `spacy:NAME` for a pipeline's vectors."""
    flair: list[str] = field(default_factory=list)
    """Flair character models, whose vectors are joined to each word's vector."""
    hidden_width: Count = 500
    depth: Count = 1
    dropout: Proportion = 0.0
    """The dropout between the LSTM's layers."""
    input_dropout: Proportion = 0.0
    normalise: bool = False
    one_per_length: bool = False


class _Prepared(NamedTuple):
    sequence: TokenSequence
    vector_rows: np.ndarray


class LstmEncoder(Encoder):
    Settings = LstmSettings
    window = 255

    def __init__(
        self,
        settings: LstmSettings,
        vectors: WordVectors,
        characters: list[CharacterModel],
        n_copies: int,
    ) -> None:
        super().__init__()
        self.vectors, self.width = vectors, 2 * settings.hidden_width
        # These stay in a plain list, which keeps their fixed weights out of checkpoints.
        self.characters = characters
        self.input_dropout = nn.Dropout(settings.input_dropout)
        input_width = vectors.width + sum(model.width for model in characters)
        self.layers = nn.ModuleList(_SequenceLayer(settings, input_width) for _ in range(n_copies))

    @classmethod
    def build(cls, settings: LstmSettings, *, max_span: int, saved: Path | None) -> Self:
        if saved:
            vectors = WordVectors.load(saved)
            stems = (saved / f"flair-{index}" for index in range(len(settings.flair)))
            characters = list(map(CharacterModel.load, stems))
        elif settings.name:
            characters = list(map(CharacterModel.read, settings.flair))
            vectors = WordVectors.named(settings.name)
        else:
            raise NerpipeError(
                "The lstm encoder needs word vectors. Give --encoder a GloVe file, such as "
                "glove.6B.300d.txt, or a spaCy pipeline, such as spacy:en_core_web_lg."
            )
        return cls(settings, vectors, characters, max_span if settings.one_per_length else 1)

    def save(self, folder: Path) -> None:
        folder.mkdir()
        self.vectors.save(folder)
        for index, model in enumerate(self.characters):
            model.save(folder / f"flair-{index}")

    def task_weights(self, task: int) -> list[nn.Parameter]:
        return list(self.layers[task % len(self.layers)].parameters())

    def prepare(self, sequence: TokenSequence) -> _Prepared:
        return _Prepared(sequence, self.vectors.look_up(sequence.vocabulary))

    def forward(self, prepared: _Prepared, batch: Batch) -> torch.Tensor:
        sequence, windows = prepared.sequence, batch.windows
        parts = [self.vectors(prepared.vector_rows[sequence.form[batch.token[batch.filled]]])]
        device = parts[0].device
        if self.characters:
            sentences = list(map(sequence.forms, windows.start, windows.end))
            parts += [model.to(device)(sentences) for model in self.characters]
        inputs = self.input_dropout(torch.cat(parts, dim=1))
        # Packing the tokens' numbers gives the order in which the LSTM wants them.
        numbers = torch.arange(len(inputs)).split(windows.lengths.tolist())
        order = nn.utils.rnn.pack_sequence(list(numbers), enforce_sorted=False)
        places = to_device(order.data.numpy(), device)
        packed = nn.utils.rnn.PackedSequence(inputs[places], order.batch_sizes)
        rows = to_device(np.flatnonzero(batch.filled), device)[places]
        empty = torch.zeros(len(batch.token), self.width, device=device)
        outputs = [empty.index_copy(0, rows, layer(packed).float()) for layer in self.layers]
        return outputs[0] if len(outputs) == 1 else torch.stack(outputs)


class _SequenceLayer(nn.Module):
    def __init__(self, settings: LstmSettings, input_width: int) -> None:
        super().__init__()
        dropout = settings.dropout if settings.depth > 1 else 0
        self.lstm = nn.LSTM(
            input_width, settings.hidden_width, settings.depth, dropout=dropout, bidirectional=True
        )
        self.norm = nn.LayerNorm(2 * settings.hidden_width) if settings.normalise else nn.Identity()

    # Under autocast, cuDNN would use float16, in which a large batch's small gradients become zero.
    @torch.autocast("cuda", enabled=False)
    def forward(self, tokens: nn.utils.rnn.PackedSequence) -> torch.Tensor:
        if self.training and tokens.data.is_cpu:
            return self.norm(run_lstm(self.lstm, tokens))
        return self.norm(self.lstm(tokens)[0].data)
