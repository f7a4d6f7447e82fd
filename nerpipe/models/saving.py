"""Write a model as safetensors and JSON, and read it back. Nothing is ever unpickled."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import safetensors.numpy
import safetensors.torch
import torch

from nerpipe.models.devices import choose_device
from nerpipe.models.folder import DESCRIPTION, ENCODER, FORMAT_VERSION, ModelFolder, file_digest
from nerpipe.models.memory import PhraseMemory
from nerpipe.models.model import Model
from nerpipe.models.network import Network, choose_encoder, choose_head
from nerpipe.models.vocabulary import TrainingVocabulary
from nerpipe.term_ranking.ranker import Ranker
from nerpipe.text.words import Indices

TitleReader = Callable[[], Indices | None]
"""Gives the sorted keys of a workspace's Wikipedia titles, if it has any."""
_WEIGHTS, _MEMORY = "weights.safetensors", "memory.safetensors"
_VOCABULARY = "vocabulary.safetensors"
# Hashed feature tables are most of a small model, and lose nothing measurable in eight bits.
_EIGHT_BIT = ("encoder.features.weight",)


def save_model(model: Model, folder: Path, description: dict[str, Any]) -> None:
    network = model.network
    own = _saved_by_encoder(network)
    weights = {name: weight for name, weight in network.state_dict().items() if name not in own}
    safetensors.torch.save_file(_compress(weights), folder / _WEIGHTS)
    network.encoder.save(folder / ENCODER)
    safetensors.numpy.save_file(vars(model.vocabulary), folder / _VOCABULARY)
    if network.memory:
        safetensors.numpy.save_file(vars(network.memory), folder / _MEMORY)
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    for file in files:
        file.chmod(folder.stat().st_mode & 0o666)  # safetensors writes for the owner alone.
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


def load_model(
    folder: ModelFolder,
    device: str = "cpu",
    *,
    full_precision: bool = False,
    titles: TitleReader = lambda: None,
) -> Model:
    """`titles` is called only for a model with a ranker, since there may be millions of them."""
    folder.check_files()
    description, where = folder.description, str(folder.path / DESCRIPTION)
    network = Network(
        choose_encoder(description["encoder"], where),
        choose_head(description["head"], where),
        description["labels"],
        saved=folder.path / ENCODER,
    )
    network.allows_crossing = description.get("allows_crossing", True)
    if network.head.uses_memory:
        network.memory = PhraseMemory(**safetensors.numpy.load_file(folder.path / _MEMORY))
    weights = _expand(safetensors.torch.load_file(folder.path / _WEIGHTS))
    network.load_state_dict(weights | _saved_by_encoder(network))
    network = network.to(choose_device(device)).eval().requires_grad_(False)
    if network.device.type == "cpu" and not full_precision:
        network.to_eight_bits()
    return Model(
        network=network,
        language=description["language"],
        labels=description["labels"],
        thresholds=description["thresholds"],
        keeps_tokens=description.get("keeps_tokens", True),
        english_rules=description.get("english_rules", False),
        ranker=msgspec.convert(description.get("ranker"), Ranker | None),
        titles=titles() if folder.has_ranker else None,
        vocabulary=TrainingVocabulary(**safetensors.numpy.load_file(folder.path / _VOCABULARY)),
    )


def round_to_stored_precision(network: Network) -> None:
    """So that thresholds and scores are measured on the weights that users will load."""
    network.load_state_dict(_expand(_compress(network.state_dict())))


def _saved_by_encoder(network: Network) -> dict[str, torch.Tensor]:
    encoder = network.encoder
    return encoder.state_dict(prefix="encoder.") if encoder.saves_own_weights else {}


def _compress(weights: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    stored = {}
    for name, weight in weights.items():
        weight = weight.cpu()
        if name in _EIGHT_BIT:
            scale = (weight.abs().amax(1, keepdim=True) / 127).clamp(min=1e-4).half()
            stored[name] = (weight / scale).round().clamp(-127, 127).to(torch.int8)
            stored[f"{name}.scale"] = scale
        else:
            stored[name] = (weight.half() if weight.is_floating_point() else weight).contiguous()
    return stored


def _expand(stored: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    for name in _EIGHT_BIT:
        if name in stored:
            stored[name] = stored[name].float() * stored.pop(f"{name}.scale").float()
    return stored
