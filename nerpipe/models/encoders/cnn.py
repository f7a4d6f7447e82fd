"""The fast encoder: hashed word features and a few narrow convolutions."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Annotated, NamedTuple, cast

import numpy as np
import torch
from msgspec import Meta
from torch import nn
from torch.nn import functional

from nerpipe.models.batches import Batch, Windows
from nerpipe.models.eight_bit import NormedLinear
from nerpipe.models.encoders import Encoder
from nerpipe.settings import Count, Proportion
from nerpipe.text.forms import caseless_form, plain_form, stable_hash
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.words import Indices

_FORMS_AT_ONCE = 512  # One fixed shape, so that a vector is the same whatever the other forms.
_N_IDENTITY = 2  # The first features name the word itself; word dropout hides those.


@dataclass(frozen=True, kw_only=True)
class CnnSettings:
    buckets: Annotated[int, Meta(ge=16)] = 65_536
    embedding_width: Count = 64
    width: Count = 128
    depth: Count = 3
    affixes: bool = False
    """Read six more prefixes and suffixes of each word, which helps with technical names."""
    dropout: Proportion = 0.0
    input_dropout: Proportion = 0.0
    word_dropout: Proportion = 0.0


class _Prepared(NamedTuple):
    sequence: TokenSequence
    buckets: np.ndarray
    vectors: torch.Tensor | None = None
    """In extraction, each form's vector without a space before it, and with one."""


class CnnEncoder(Encoder):
    Settings = CnnSettings
    window = 255
    pads_batches = True
    eight_bit: list[NormedLinear] | None = None

    def __init__(self, settings: CnnSettings) -> None:
        super().__init__()
        self.settings = settings
        self.width = width = settings.width
        # Rows 0 and 1 say whether a space precedes the token; row 2 stands for a hidden word.
        self.features = nn.EmbeddingBag(settings.buckets, settings.embedding_width, mode="sum")
        nn.init.normal_(self.features.weight, std=0.03)
        self.project = nn.Sequential(
            nn.Dropout(settings.input_dropout),
            nn.Linear(settings.embedding_width, width),
            nn.LayerNorm(width),
        )
        self.convolutions = nn.ModuleList(
            nn.Linear(3 * width, width) for _ in range(settings.depth)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(settings.depth))
        self.dropout = nn.Dropout(settings.dropout)

    def to_eight_bits(self) -> None:
        norms = [self.project[-1], *self.norms]
        self.eight_bit = [
            NormedLinear(cast(nn.Linear, layer), cast(nn.LayerNorm, norm), 3)
            for layer, norm in zip(self.convolutions, norms, strict=False)
        ]

    def reading_order(self, prepared: _Prepared, windows: Windows) -> Indices:
        return np.arange(len(windows))

    def prepare(self, sequence: TokenSequence) -> _Prepared:
        affixes = self.settings.affixes
        hashes = np.array(
            [_feature_hashes(form, affixes) for form in sequence.vocabulary], np.int64
        )
        hashes = hashes.reshape(-1, len(_feature_hashes("", affixes)))
        buckets = 3 + hashes % (self.settings.buckets - 3)
        return _Prepared(sequence, buckets, self._form_vectors(buckets) if self.eight_bit else None)

    def _form_vectors(self, buckets: np.ndarray) -> torch.Tensor:
        sums = self.features(torch.from_numpy(buckets))[:, None] + self.features.weight[:2]
        rows = functional.pad(sums.flatten(0, 1), (0, 0, 0, -2 * len(sums) % _FORMS_AT_ONCE))
        return torch.cat([self.project(some) for some in rows.split(_FORMS_AT_ONCE)])

    def _forward_in_eight_bits(self, prepared: _Prepared, batch: Batch) -> torch.Tensor:
        assert self.eight_bit and prepared.vectors is not None
        sequence, empty = prepared.sequence, np.flatnonzero(~batch.filled)
        spelling = 2 * sequence.form[batch.token] + sequence.spaced[batch.token]
        vectors = prepared.vectors.index_select(0, torch.from_numpy(spelling))
        for layer, norm in zip(self.eight_bit, self.norms, strict=True):
            padded = functional.pad(layer.to_integers(vectors), (0, 0, 1, 1))
            padded.numpy()[empty + 1] = 0
            neighbours = padded.as_strided((len(vectors), 3 * self.width), (self.width, 1))
            vectors = norm(
                layer.linear.from_integers(neighbours.contiguous()).relu_().add_(vectors)
            )
        return vectors

    def forward(self, prepared: _Prepared, batch: Batch) -> torch.Tensor:
        if self.eight_bit:
            return self._forward_in_eight_bits(prepared, batch)
        sequence, device = prepared.sequence, self.features.weight.device
        rows = [prepared.buckets[sequence.form[batch.token]], sequence.spaced[batch.token, None]]
        features = torch.from_numpy(np.concatenate(rows, axis=1))
        if self.training and self.settings.word_dropout:
            features[torch.rand(len(features)) < self.settings.word_dropout, :_N_IDENTITY] = 2
        vectors = self.project(self.features(features.to(device)))
        return convolve(vectors, batch, self.convolutions, self.norms, self.dropout)


def convolve(
    vectors: torch.Tensor,
    batch: Batch,
    layers: nn.ModuleList,
    norms: nn.ModuleList,
    dropout: nn.Module,
) -> torch.Tensor:
    """Residual convolutions three tokens wide, which never reach into another window."""
    filled = torch.from_numpy(batch.filled).to(vectors)[:, None]
    for layer, norm in zip(layers, norms, strict=True):
        padded = functional.pad(vectors * filled, (0, 0, 1, 1))
        neighbours = torch.cat([padded[:-2], padded[1:-1], padded[2:]], dim=1)
        vectors = norm(vectors + dropout(layer(neighbours).relu_()))
    return vectors


@lru_cache(maxsize=200_000)
def _feature_hashes(form: str, affixes: bool) -> tuple[int, ...]:
    lower = caseless_form(form)
    # The word is hashed twice, so that two words rarely share both rows.
    features = [lower, lower, lower[:3], lower[-2:], lower[-4:], word_shape(plain_form(form))]
    if affixes:
        features += [form[:2], lower[:4], lower[:6], form[-1:], lower[-3:], lower[-6:]]
    return tuple(stable_hash(f"{kind}{feature}") for kind, feature in enumerate(features))


def word_shape(form: str) -> str:
    kinds = (
        "X" if char.isupper() else "x" if char.isalpha() else "d" if char.isdigit() else char
        for char in form[:24]
    )
    return "".join(kind * min(len(list(run)), 3) for kind, run in groupby(kinds))
