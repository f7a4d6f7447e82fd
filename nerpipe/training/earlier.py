"""Start training from an earlier model's weights."""

import logging

import torch
from safetensors.numpy import load_file

from nerpipe.errors import NerpipeError
from nerpipe.models.folder import ENCODER, WEIGHTS
from nerpipe.models.loading import expand_weights
from nerpipe.models.network import Network
from nerpipe.training.recipe import Recipe

log = logging.getLogger(__name__)


def first_network(recipe: Recipe, labels: list[str]) -> Network:
    """Build the network to train, with the earlier model's weights if the recipe names one.

    A label that the earlier model lacks starts untrained, and a label that the new data lacks is
    dropped. If the labels differ, a weight that depends on them is carried over only if it has an
    axis with one entry for each label.
    """
    if not (earlier := recipe.earlier):
        return Network(recipe.encoder, recipe.head, labels)
    earlier.check_files()
    network = Network(recipe.encoder, recipe.head, labels, saved=earlier.path / ENCODER)
    old_labels, weights = earlier.description["labels"], network.state_dict()
    shared = [label for label in labels if label in old_labels]
    here, there = (torch.tensor([*map(side.index, shared)]).long() for side in (labels, old_labels))
    by_label = _shapes_by_label(recipe, network, labels) if labels != old_labels else {}
    for name, stored in expand_weights(load_file(earlier.path / WEIGHTS)).items():
        old, own = torch.from_numpy(stored), weights.get(name)
        if own is not None and name in by_label:
            if (axis := by_label[name]) is not None:
                own.index_copy_(axis, here, old.index_select(axis, there))
        elif own is not None and own.shape == old.shape:
            own.copy_(old)
        else:
            raise NerpipeError(
                f"{earlier.path}: its weights don't fit these settings, at {name}. Leave the sizes "
                "of the encoder and the head as that model has them."
            )
    log.info(
        "Starting from %s, which knows %d of these %d label(s).",
        earlier.id,
        len(shared),
        len(labels),
    )
    return network


def _shapes_by_label(recipe: Recipe, network: Network, labels: list[str]) -> dict[str, int | None]:
    """Find the head's weights whose shapes depend on the number of labels.

    Each is mapped to its axis that has one entry for each label, or to None if it has no such axis.
    """
    more = [*labels, "one more"]
    larger = recipe.head.builder(
        recipe.head.settings, input_width=network.encoder.width, labels=more
    )
    axes: dict[str, int | None] = {}
    for name, weight in network.head.state_dict().items():
        sizes = list(zip(weight.shape, larger.state_dict()[name].shape, strict=True))
        if any(own != other for own, other in sizes):
            wanted = (len(labels), len(more))
            axes[f"head.{name}"] = sizes.index(wanted) if wanted in sizes else None
    return axes
