"""Write a model as safetensors and JSON."""

import json
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import safetensors.numpy
import torch

from nerpipe.models.folder import (
    DESCRIPTION,
    ENCODER,
    FELLOW,
    FORMAT_VERSION,
    MEMORY,
    VOCABULARY,
    WEIGHTS,
    file_digest,
)
from nerpipe.models.loading import expand_weights
from nerpipe.models.model import Model
from nerpipe.models.network import Network

# Hashed feature tables are most of a small model, and lose nothing measurable in eight bits.
_EIGHT_BIT = ("encoder.features.weight",)


def save_model(model: Model, folder: Path, description: dict[str, Any]) -> None:
    network = model.torch_network
    _save_network(network, folder)
    for number, fellow in enumerate(model.fellows, 1):
        _save_network(fellow, folder / f"{FELLOW}{number}")
    safetensors.numpy.save_file(vars(model.vocabulary), folder / VOCABULARY)
    if network.memory:
        safetensors.numpy.save_file(vars(network.memory), folder / MEMORY)
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    for file in files:
        # safetensors writes files that only their owner can read.
        file.chmod(folder.stat().st_mode & 0o666)
    description = {
        "format_version": FORMAT_VERSION,
        **description,
        "language": model.language,
        "labels": model.labels,
        "thresholds": model.thresholds,
        "keeps_tokens": model.keeps_tokens,
        "allows_crossing": network.allows_crossing,
        **({"english_rules": True} if model.english_rules else {}),
        **({"ranker": msgspec.to_builtins(model.ranker)} if model.ranker else {}),
        "files": {file.relative_to(folder).as_posix(): file_digest(file) for file in files},
    }
    (folder / DESCRIPTION).write_text(json.dumps(description, indent=2) + "\n", "utf-8")


def _save_network(network: Network, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    own = network.saved_by_encoder()
    weights = {name: weight for name, weight in network.state_dict().items() if name not in own}
    safetensors.numpy.save_file(_compress(weights), folder / WEIGHTS)
    network.encoder.save(folder / ENCODER)


def round_to_stored_precision(network: Network) -> None:
    """Round the weights as saving would.

    Thresholds and scores are then measured on the same weights that users will load.
    """
    weights = expand_weights(_compress(network.state_dict()))
    network.load_state_dict({name: torch.from_numpy(weight) for name, weight in weights.items()})


def _compress(weights: dict[str, torch.Tensor]) -> dict[str, np.ndarray]:
    stored = {}
    for name, weight in weights.items():
        weight = weight.cpu()
        if name in _EIGHT_BIT:
            scale = (weight.abs().amax(1, keepdim=True) / 127).clamp(min=1e-4).half()
            stored[name] = (weight / scale).round().clamp(-127, 127).to(torch.int8)
            stored[f"{name}.scale"] = scale
        else:
            stored[name] = (weight.half() if weight.is_floating_point() else weight).contiguous()
    return {name: weight.numpy() for name, weight in stored.items()}
