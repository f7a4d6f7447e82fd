"""The fast encoder: hashed word features and a few narrow convolutions."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, groupby, repeat
from pathlib import Path
from typing import Annotated, NamedTuple, Self, cast

import numpy as np
import torch
from msgspec import Meta
from torch import nn
from torch.nn import functional

from nerpipe.models.batches import Batch, Windows
from nerpipe.models.eight_bit import NormedLinear
from nerpipe.models.encoders import Encoder
from nerpipe.models.encoders.lexicon import Lexicon
from nerpipe.settings import Count, Proportion
from nerpipe.text.forms import caseless_form, plain_form, stable_hash
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.words import Indices

_FORMS_AT_ONCE = 512  # One fixed shape, so that a vector is the same whatever the other forms.
_LEXICON_SCALE = 0.3  # Near that of the hashed features, once they are trained.
_N_IDENTITY = 2  # The first features name the word itself; word dropout hides those.


@dataclass(frozen=True, kw_only=True)
class CnnSettings:
    buckets: Annotated[int, Meta(ge=16)] = 65_536
    embedding_width: Count = 64
    width: Count = 128
    depth: Count = 3
    dilations: list[Count] = field(default_factory=list)
    """How far away each convolution's two neighbours are. Those not listed read adjacent tokens."""
    words: str = ""
    """Fixed word vectors: a GloVe file, `spacy:NAME`, or a model of ours that has some."""
    pieces: str = ""
    """Fixed vectors of word pieces: a Hugging Face encoder, or a model of ours that has some."""
    affixes: bool = False
    """Read six more prefixes and suffixes of each word, which helps with technical names."""
    dropout: Proportion = 0.0
    input_dropout: Proportion = 0.0
    word_dropout: Proportion = 0.0


class _Prepared(NamedTuple):
    sequence: TokenSequence
    buckets: np.ndarray
    known: torch.Tensor | None
    """What the lexicon has for each form."""
    vectors: torch.Tensor | None = None
    """In extraction, each form's vector without a space before it, and with one."""


class CnnEncoder(Encoder):
    Settings = CnnSettings
    window = 255
    pads_batches = True
    eight_bit: list[NormedLinear] | None = None

    def __init__(self, settings: CnnSettings, lexicon: Lexicon | None = None) -> None:
        super().__init__()
        self.settings, self.lexicon = settings, lexicon
        self.width = width = settings.width
        # Rows 0 and 1 say whether a space precedes the token; row 2 stands for a hidden word.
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
        known = None
        if self.lexicon:
            known = torch.from_numpy(self.lexicon.look_up(sequence.vocabulary)) * _LEXICON_SCALE
        vectors = self._form_vectors(buckets, known) if self.eight_bit else None
        return _Prepared(sequence, buckets, known, vectors)

    def _form_vectors(self, buckets: np.ndarray, known: torch.Tensor | None) -> torch.Tensor:
        sums = self.features(torch.from_numpy(buckets))[:, None] + self.features.weight[:2]
        if known is not None:
            sums = torch.cat([sums, known[:, None].expand(-1, 2, -1)], dim=2)
        rows = functional.pad(sums.flatten(0, 1), (0, 0, 0, -2 * len(sums) % _FORMS_AT_ONCE))
        return torch.cat([self.project(some) for some in rows.split(_FORMS_AT_ONCE)])

    def _forward_in_eight_bits(self, prepared: _Prepared, batch: Batch) -> torch.Tensor:
        assert self.eight_bit and prepared.vectors is not None
        sequence = prepared.sequence
        spelling = 2 * sequence.form[batch.token] + sequence.spaced[batch.token]
        vectors = prepared.vectors.index_select(0, torch.from_numpy(spelling))
        dilations = chain(self.settings.dilations, repeat(1))
        for layer, norm, dilation in zip(self.eight_bit, self.norms, dilations, strict=False):
            neighbours = _side_by_side(layer.to_integers(vectors), batch, dilation)
            vectors = norm(layer.linear.from_integers(neighbours).relu_().add_(vectors))
        return vectors

    def forward(self, prepared: _Prepared, batch: Batch) -> torch.Tensor:
        if self.eight_bit:
            return self._forward_in_eight_bits(prepared, batch)
        settings, device = self.settings, self.features.weight.device
        form = prepared.sequence.form[batch.token]
        rows = [prepared.buckets[form], prepared.sequence.spaced[batch.token, None]]
        features = torch.from_numpy(np.concatenate(rows, axis=1))
        if self.training and settings.word_dropout:
            features[torch.rand(len(features)) < settings.word_dropout, :_N_IDENTITY] = 2
        vectors = self.features(features.to(device))
        if prepared.known is not None:
            vectors = torch.cat([vectors, prepared.known[form].to(device)], dim=1)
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
    """Residual convolutions over three tokens, which never reach into another window."""
    for layer, norm, dilation in zip(layers, norms, chain(dilations, repeat(1)), strict=False):
        vectors = norm(vectors + dropout(layer(_side_by_side(vectors, batch, dilation)).relu_()))
    return vectors


def _side_by_side(vectors: torch.Tensor, batch: Batch, dilation: int) -> torch.Tensor:
    """Each row between its two neighbours. A neighbour outside the row's window is zero."""
    rows = torch.from_numpy(batch.neighbours(dilation)).to(vectors.device)
    return functional.pad(vectors, (0, 0, 0, 1)).index_select(0, rows).view(len(vectors), -1)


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
