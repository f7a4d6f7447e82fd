"""Read a stored model. Nothing is ever unpickled, and torch is imported only if it is needed."""

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

import msgspec
import numpy as np
from safetensors.numpy import load_file

from nerpipe.models.folder import (
    DESCRIPTION,
    ENCODER,
    FELLOW,
    MEMORY,
    VOCABULARY,
    WEIGHTS,
    ModelFolder,
)
from nerpipe.models.memory import PhraseMemory
from nerpipe.models.model import Model
from nerpipe.models.vocabulary import TrainingVocabulary
from nerpipe.term_ranking.ranker import Ranker
from nerpipe.text.words import Indices

if TYPE_CHECKING:
    from nerpipe.models.compiled.network import CompiledNetwork
    from nerpipe.models.network import Network

TitleReader = Callable[[], Indices | None]
"""A function that returns the sorted keys of a workspace's Wikipedia titles, if it has any."""


def load_model(
    folder: ModelFolder,
    device: str = "cpu",
    *,
    full_precision: bool = False,
    titles: TitleReader = lambda: None,
) -> Model:
    """Load the model in a folder.

    `titles` is called only if the model has a ranker, since there may be millions of titles.
    """
    folder.check_files()
    description = folder.description
    network = _load_network(folder, device, full_precision)
    network.allows_crossing = description.get("allows_crossing", True)
    if MEMORY in description["files"]:
        network.memory = PhraseMemory(**load_file(folder.path / MEMORY))
    fellows = (
        ModelFolder(folder.path / f"{FELLOW}{number}", description | {"encoder": encoder})
        for number, encoder in enumerate(description.get("fellows", []), 1)
    )
    return Model(
        network=network,
        fellows=[cast("Network", _load_network(one, device, full_precision)) for one in fellows],
        language=description["language"],
        labels=description["labels"],
        thresholds=description["thresholds"],
        keeps_tokens=description.get("keeps_tokens", True),
        english_rules=description.get("english_rules", False),
        ranker=msgspec.convert(description.get("ranker"), Ranker | None),
        titles=titles() if folder.has_ranker else None,
        vocabulary=TrainingVocabulary(**load_file(folder.path / VOCABULARY)),
    )


def expand_weights(stored: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Convert stored weights to float32.

    They are stored as float16, or as int8 with a scale for each row.
    """
    weights = {n: w.astype(np.float32) if w.dtype == np.float16 else w for n, w in stored.items()}
    for name in stored:
        if stored[name].dtype == np.int8:
            weights[name] = stored[name] * weights.pop(f"{name}.scale")
    return weights


def _load_network(
    folder: ModelFolder, device: str, full_precision: bool
) -> "Network | CompiledNetwork":
    description, saved = folder.description, folder.path / ENCODER
    weights = expand_weights(load_file(folder.path / WEIGHTS))
    if device != "cpu":
        from nerpipe.models.devices import choose_device

        device = str(choose_device(device))
    is_rough = device == "cpu" and not full_precision
    if is_rough and folder.can_be_compiled:
        from nerpipe.models.compiled.network import CompiledNetwork

        return CompiledNetwork(description, weights, saved)
    from nerpipe.models.network import Network, choose_encoder, choose_head

    where = str(folder.path / DESCRIPTION)
    encoder, head = (
        choose_encoder(description["encoder"], where),
        choose_head(description["head"], where),
    )
    network = Network(encoder, head, description["labels"], saved=saved)
    network.load_weights(weights)
    network = network.to(device).eval().requires_grad_(False)
    if is_rough:
        network.to_eight_bits()
    return network
