"""Flair's contextual string embeddings: a token's vector is a character model's state after it.

The weights are copied out of Flair's file, so a trained model runs without Flair.
"""

import json
import pickle
import tempfile
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors.torch
import torch
from torch import nn

from nerpipe.errors import NerpipeError

_LONGEST_TOKEN = 64
_CHARS_AT_ONCE = 16_384
_PLAIN_DATA = {
    "builtins.int",
    "collections.OrderedDict",
    "collections.defaultdict",
    "torch._utils._rebuild_tensor_v2",
}


class CharacterModel(nn.Module):
    def __init__(self, description: dict[str, Any], weights: dict[str, torch.Tensor]) -> None:
        super().__init__()
        self.description = description
        self.index = {char: index for index, char in enumerate(description["characters"])}
        n_characters, embedding_width = weights["encoder.weight"].shape
        hidden_width = weights["rnn.weight_hh_l0"].shape[1]
        n_layers = sum(name.startswith("rnn.weight_hh") for name in weights)
        self.encoder = nn.Embedding(n_characters, embedding_width)
        self.rnn = nn.LSTM(embedding_width, hidden_width, n_layers, batch_first=True)
        self.width = len(weights["proj.bias"]) if "proj.bias" in weights else hidden_width
        self.proj = nn.Linear(hidden_width, self.width) if "proj.bias" in weights else nn.Identity()
        self.load_state_dict(weights)
        self.requires_grad_(False)

    @classmethod
    def read(cls, source: str) -> Self:
        """Read a Flair model from its file, or fetch it by a name such as pubmed-forward."""
        if not Path(source).is_file():
            return cls._fetch(source)
        try:
            stored = torch.load(source, "cpu", _PlainPickle, weights_only=False)
            description = {
                "characters": [item.decode() for item in stored["dictionary"].idx2item],
                "is_forward": stored["is_forward_lm"],
                "start": stored.get("document_delimiter", "\n"),
            }
            weights = stored["state_dict"].items()
            return cls(description, {k: v for k, v in weights if not k.startswith("decoder.")})
        except (pickle.UnpicklingError, RuntimeError, LookupError, TypeError, EOFError) as error:
            raise NerpipeError(
                f"{source}: this is not an LSTM character model that Flair saved. Give the file "
                "that `LanguageModel.save` wrote, or one of Flair's names, such as pubmed-forward."
            ) from error

    @classmethod
    def _fetch(cls, name: str) -> Self:
        try:
            from flair.embeddings import FlairEmbeddings

            model = FlairEmbeddings(name).lm
        except ImportError as error:
            raise NerpipeError(
                f"{name}: there is no such file. To have Flair fetch a model by its name, install "
                'it in the checkout with: pip install ".[flair]"'
            ) from error
        except (ValueError, OSError) as error:
            raise NerpipeError(f"{name}: Flair can't fetch it ({error}). Give its file.") from error
        with tempfile.TemporaryDirectory() as folder:
            model.save(Path(folder, "model.pt"))
            return cls.read(str(Path(folder, "model.pt")))

    @classmethod
    def load(cls, stem: Path) -> Self:
        weights = safetensors.torch.load_file(stem.with_suffix(".safetensors"))
        return cls(json.loads(stem.with_suffix(".json").read_bytes()), weights)

    def save(self, stem: Path) -> None:
        stem.with_suffix(".json").write_text(json.dumps(self.description))
        weights = {name: weight.cpu().clone() for name, weight in self.state_dict().items()}
        safetensors.torch.save_file(weights, stem.with_suffix(".safetensors"))

    @torch.no_grad()
    def forward(self, sentences: list[list[str]]) -> torch.Tensor:
        """Return a vector for each token of the sentences, in order, as [token, width]."""
        at_once = max(1, _CHARS_AT_ONCE // max(len(" ".join(tokens)) for tokens in sentences))
        starts = range(0, len(sentences), at_once)
        return torch.cat([self._states(sentences[start : start + at_once]) for start in starts])

    def _states(self, sentences: list[list[str]]) -> torch.Tensor:
        step, opening = 1 if self.description["is_forward"] else -1, self.description["start"]
        texts, rows, places = [], [], []
        for row, tokens in enumerate(sentences):
            tokens = [token[:_LONGEST_TOKEN][::step] for token in tokens[::step]]
            characters = f"{opening}{' '.join(tokens)} "
            texts.append(torch.tensor([self.index.get(char, 0) for char in characters]))
            spaces = len(opening) - 1 + np.cumsum([len(token) + 1 for token in tokens])
            places += spaces[::step].tolist()
            rows += [row] * len(tokens)
        padded = nn.utils.rnn.pad_sequence(texts, batch_first=True).to(self.encoder.weight.device)
        return self.proj(self.rnn(self.encoder(padded))[0][rows, places]).float()


class _Dictionary:
    """Takes the place of Flair's `Dictionary` class during unpickling."""

    idx2item: list[bytes]


class _PlainPickle:
    """A stand-in for the `pickle` module that loads only tensors and plain data.

    torch's own `weights_only` can't read the pickle protocol that Flair uses.
    """

    class Unpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            if (module, name) == ("flair.data", "Dictionary"):
                return _Dictionary
            if f"{module}.{name}" not in _PLAIN_DATA:
                raise pickle.UnpicklingError(f"{module}.{name} is not plain data")
            return super().find_class(module, name)

    @classmethod
    def load(cls, file: Any, **options: Any) -> Any:
        return cls.Unpickler(file, **options).load()
