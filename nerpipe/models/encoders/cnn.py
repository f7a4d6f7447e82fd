"""The fast encoder: hashed word features and a few narrow convolutions.

`nerpipe.models.compiled.encoder` implements the same computation for extraction on a CPU.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, repeat
from pathlib import Path
from typing import Annotated, NamedTuple, Self

import numpy as np
import torch
from msgspec import Meta
from torch import nn
from torch.nn import functional

from nerpipe.models.batches import CNN_WINDOW, Batch, Windows
from nerpipe.models.devices import to_device
from nerpipe.models.encoders import Encoder
from nerpipe.models.lexicon import LEXICON_SCALE, Lexicon
from nerpipe.models.word_features import feature_buckets
from nerpipe.settings import Count, Proportion
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.words import Indices

# This many leading features identify the word itself. Word dropout hides only those.
_N_IDENTITY = 2


@dataclass(frozen=True, kw_only=True)
class CnnSettings:
    buckets: Annotated[int, Meta(ge=16)] = 65_536
    embedding_width: Count = 64
    width: Count = 128
    depth: Count = 3
    dilations: list[Count] = field(default_factory=list)
    """For each convolution, how far away the two neighbours that it reads are.

    A convolution that is not listed reads the adjacent tokens.
    """
    words: str = ""
    """Where fixed word vectors come from: a GloVe file, `spacy:NAME` or a nerpipe model."""
    pieces: str = ""
    """Where fixed vectors of word pieces come from: a Hugging Face encoder or a nerpipe model."""
    affixes: bool = False
    """Read six more prefixes and suffixes of each word, which helps with technical names."""
    dropout: Proportion = 0.0
    input_dropout: Proportion = 0.0
    word_dropout: Proportion = 0.0


class _Prepared(NamedTuple):
    sequence: TokenSequence
    buckets: np.ndarray
    known: torch.Tensor | None
    """The lexicon's vector for each form, if there is a lexicon."""


class CnnEncoder(Encoder):
    Settings = CnnSettings
    window = CNN_WINDOW
    pads_batches = True

    def __init__(self, settings: CnnSettings, lexicon: Lexicon | None = None) -> None:
        super().__init__()
        self.settings, self.lexicon = settings, lexicon
        self.width = width = settings.width
        self.features = nn.EmbeddingBag(settings.buckets, settings.embedding_width, mode="sum")
        nn.init.normal_(self.features.weight, std=0.03)
        self.project = nn.Sequential(
            nn.Dropout(settings.input_dropout),
            nn.Linear(settings.embedding_width + (lexicon.width if lexicon else 0), width),
            nn.LayerNorm(width),
        )
        self.convolutions = nn.ModuleList(
            nn.Linear(3 * width, width) for _ in range(settings.depth)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(settings.depth))
        self.dropout = nn.Dropout(settings.dropout)

    @classmethod
    def build(cls, settings: CnnSettings, *, max_span: int, saved: Path | None) -> Self:
        if not settings.words and not settings.pieces:
            return cls(settings)
        if saved:
            return cls(settings, Lexicon.load(saved))
        from nerpipe.models.encoders.lexicon_sources import build_lexicon

        return cls(settings, build_lexicon(words=settings.words, pieces=settings.pieces))

    def save(self, folder: Path) -> None:
        if self.lexicon:
            self.lexicon.save(folder)

    def reading_order(self, prepared: _Prepared, windows: Windows) -> Indices:
        return np.arange(len(windows))

    def prepare(self, sequence: TokenSequence) -> _Prepared:
        forms, settings, known = sequence.vocabulary, self.settings, None
        buckets = feature_buckets(forms, n_buckets=settings.buckets, affixes=settings.affixes)
        if self.lexicon:
            known = self.lexicon.look_up(forms) * LEXICON_SCALE
            known = to_device(known, self.features.weight.device)
        return _Prepared(sequence, buckets, known)

    def forward(self, prepared: _Prepared, batch: Batch) -> torch.Tensor:
        settings, device = self.settings, self.features.weight.device
        form = prepared.sequence.form[batch.token]
        rows = [prepared.buckets[form], prepared.sequence.spaced[batch.token, None]]
        features = torch.from_numpy(np.concatenate(rows, axis=1))
        if self.training and settings.word_dropout:
            features[torch.rand(len(features)) < settings.word_dropout, :_N_IDENTITY] = 2
        vectors = self.features(features.to(device))
        if prepared.known is not None:
            vectors = torch.cat([vectors, prepared.known[to_device(form, device)]], dim=1)
        layers = (self.convolutions, self.norms, self.dropout, settings.dilations)
        return convolve(self.project(vectors), batch, *layers)


def convolve(
    vectors: torch.Tensor,
    batch: Batch,
    layers: nn.ModuleList,
    norms: nn.ModuleList,
    dropout: nn.Module,
    dilations: Iterable[int] = (),
) -> torch.Tensor:
    """Apply residual convolutions over three tokens. They never reach into another window."""
    for layer, norm, dilation in zip(layers, norms, chain(dilations, repeat(1)), strict=False):
        vectors = norm(vectors + dropout(layer(_side_by_side(vectors, batch, dilation)).relu_()))
    return vectors


def _side_by_side(vectors: torch.Tensor, batch: Batch, dilation: int) -> torch.Tensor:
    """Join each row to its two neighbours. A neighbour outside the row's window is all zeros."""
    rows = to_device(batch.neighbours(dilation), vectors.device)
    return functional.pad(vectors, (0, 0, 0, 1)).index_select(0, rows).view(len(vectors), -1)
