"""A Hugging Face encoder with fixed weights, followed by a few convolutions that are trained.

Since its output never changes, that output can be cached. Each sentence then goes through the
Hugging Face encoder only once, however many epochs, folds and trials read it.
"""

from collections import ChainMap
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from torch import nn

from nerpipe.models.batches import Batch, Windows, pack_batches
from nerpipe.models.encoders import Encoder
from nerpipe.models.encoders.cnn import convolve
from nerpipe.models.encoders.transformer import TransformerEncoder, TransformerSettings
from nerpipe.models.word_features import word_shape
from nerpipe.settings import Count, Proportion
from nerpipe.text.forms import stable_hash
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.words import Indices

_SHAPES = 512
_ROWS_AT_ONCE = 1024
_MOST_BYTES_KEPT = 3e9


@dataclass(frozen=True, kw_only=True)
class FrozenSettings:
    name: str
    """A model's name on the Hugging Face hub, or its folder."""
    lowercase: bool = False
    width: Count = 128
    depth: Count = 2
    dropout: Proportion = 0.1
    input_dropout: Proportion = 0.2


class _Kept(dict[tuple, torch.Tensor]):
    n_bytes = 0


_kept: ContextVar[_Kept | None] = ContextVar("kept", default=None)


@contextmanager
def keeping_vectors() -> Iterator[None]:
    """Within this context, frozen encoders cache the vectors of what they read, up to a few GB."""
    kept = _kept.get()
    token = _kept.set(_Kept() if kept is None else kept)
    try:
        yield
    finally:
        _kept.reset(token)


class _Prepared(NamedTuple):
    sequence: TokenSequence
    pieces: Any
    shapes: Indices
    spellings: Indices
    """A hash of each token's spelling and spacing, which is the same in every sequence."""


class FrozenEncoder(Encoder):
    Settings = FrozenSettings
    pretrained: TransformerEncoder
    pads_batches = True

    def __init__(self, settings: FrozenSettings, pretrained: TransformerEncoder) -> None:
        super().__init__()
        self.settings, self.width = settings, settings.width
        # This way torch doesn't register it as a submodule, so it is never trained.
        vars(self)["pretrained"] = pretrained
        self.window, self.longest_window = pretrained.window, pretrained.longest_window
        # Word shapes are embedded separately, because an uncased encoder can't see capitals.
        self.shapes = nn.Embedding(2 * _SHAPES, self.width)
        nn.init.normal_(self.shapes.weight, std=0.1)
        self.project = nn.Linear(2 * pretrained.width, self.width)
        self.norm = nn.LayerNorm(self.width)
        layers = range(settings.depth)
        self.convolutions = nn.ModuleList(nn.Linear(3 * self.width, self.width) for _ in layers)
        self.norms = nn.ModuleList(nn.LayerNorm(self.width) for _ in layers)
        self.dropout = nn.Dropout(settings.dropout)

    @classmethod
    def build(cls, settings: FrozenSettings, *, max_span: int, saved: Path | None) -> Self:
        inner = TransformerSettings(name=settings.name, lowercase=settings.lowercase)
        if saved:
            return cls(settings, TransformerEncoder.build(inner, max_span=max_span, saved=saved))
        # Loading may draw random numbers, but a cached encoder is not loaded again. Forking the
        # generator lets a seed give the same initial weights either way.
        with torch.random.fork_rng([]):
            pretrained = _pretrained(inner)
        return cls(settings, pretrained)

    def to_eight_bits(self) -> None:
        if not self.pretrained.is_eight_bit:
            self.pretrained.to_eight_bits()

    def save(self, folder: Path) -> None:
        self.pretrained.save(folder)

    def prepare(self, sequence: TokenSequence) -> _Prepared:
        forms, spaced = sequence.vocabulary, sequence.spaced
        shapes = np.array([stable_hash(word_shape(form)) % _SHAPES for form in forms], np.int64)
        hashes = np.array([stable_hash(form) for form in forms], np.int64)
        return _Prepared(
            sequence,
            self.pretrained.prepare(sequence),
            2 * shapes[sequence.form] + spaced,
            hashes[sequence.form] ^ spaced,
        )

    def forward(self, prepared: _Prepared, batch: Batch) -> torch.Tensor:
        device = self.project.weight.device
        read = self._vectors(prepared, batch.windows).to(device).float()
        # The batch shares one dropout mask. Drawing one for each token would take most of a step.
        if self.training:
            read = read * nn.functional.dropout(
                torch.ones_like(read[0]), self.settings.input_dropout
            )
        vectors = self.shapes(torch.from_numpy(prepared.shapes[batch.token]).to(device))
        rows = torch.from_numpy(np.flatnonzero(batch.filled)).to(device)
        vectors = self.norm(vectors.index_add(0, rows, self.project(read).float()))
        return convolve(vectors, batch, self.convolutions, self.norms, self.dropout)

    def meanings(self, prepared: _Prepared, batch: Batch) -> torch.Tensor:
        width = self.pretrained.width
        vectors = torch.zeros(len(batch.token), width)
        vectors[torch.from_numpy(batch.filled)] = self._vectors(prepared, batch.windows)[
            :, width:
        ].float()
        return vectors

    def reading_order(self, prepared: _Prepared, windows: Windows) -> Indices:
        return self.pretrained.reading_order(prepared.pieces, windows)

    def read_ahead(self, prepared: _Prepared, windows: Windows) -> None:
        if (kept := _kept.get()) is not None:
            for _ in self._read_missing(prepared, windows):
                if kept.n_bytes >= _MOST_BYTES_KEPT:
                    break

    # Autocast is off, so that cached vectors don't depend on the first caller's setting.
    @torch.autocast("cpu", enabled=False)
    def _vectors(self, prepared: _Prepared, windows: Windows) -> torch.Tensor:
        """Return each token's vectors from the middle and last layers, as [token, 2 * width]."""
        vectors = ChainMap(dict(self._read_missing(prepared, windows)), _kept.get() or {})
        return torch.cat([vectors[key] for key in self._keys(prepared, windows)])

    def _keys(self, prepared: _Prepared, windows: Windows) -> list[tuple]:
        reader = (self.settings.name, self.settings.lowercase, self.pretrained.is_eight_bit)
        return [
            (*reader, prepared.spellings[start:end].tobytes())
            for start, end in zip(windows.start.tolist(), windows.end.tolist(), strict=True)
        ]

    def _read_missing(
        self, prepared: _Prepared, windows: Windows
    ) -> Iterator[tuple[tuple, torch.Tensor]]:
        kept, keys = _kept.get(), self._keys(prepared, windows)
        missing = {key: index for index, key in enumerate(keys) if key not in (kept or ())}
        if not missing:
            return
        unread = windows[np.fromiter(missing.values(), np.int64)]
        pretrained = self.pretrained.to(self.project.weight.device).eval()
        for batch in pack_batches(unread[self.reading_order(prepared, unread)], _ROWS_AT_ONCE):
            with torch.inference_mode(False), torch.no_grad():  # Training may reuse the result.
                read = pretrained(prepared.pieces, batch, with_middle=True)
                read = read[torch.from_numpy(batch.filled)].half().cpu()
            parts = read.split(batch.windows.lengths.tolist())
            for key, part in zip(self._keys(prepared, batch.windows), parts, strict=True):
                if kept is not None and kept.n_bytes < _MOST_BYTES_KEPT:
                    kept[key] = part
                    kept.n_bytes += part.nbytes
                yield key, part


@lru_cache(maxsize=2)
def _pretrained(settings: TransformerSettings) -> TransformerEncoder:
    """Load an encoder for training, so that it gives the same vectors as it will in extraction.

    Its weights are rounded to float16, as they will be when stored, and it runs in eight bits.
    """
    pretrained = TransformerEncoder.build(settings, max_span=1, saved=None).half().float()
    pretrained.to_eight_bits()
    return pretrained
