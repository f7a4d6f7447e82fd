"""Start training from an earlier model's weights."""

import logging
from dataclasses import dataclass

import torch
from safetensors.numpy import load_file

from nerpipe.errors import NerpipeError
from nerpipe.models.folder import ENCODER, WEIGHTS
from nerpipe.models.loading import expand_weights
from nerpipe.models.network import Network
from nerpipe.training.recipe import Recipe

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class _LabelAxis:
    """The axis of a weight that has some fixed entries, such as "other", and then the labels' own."""

    number: int
    n_fixed: int
    n_per_label: int
    is_grouped_by_label: bool
    """Whether a label's entries stand together. If not, the labels repeat, as in all B and then all I."""

    def entries(self, chosen: list[str], labels: list[str]) -> torch.Tensor:
        """Return the positions of the fixed entries, and then those of the chosen labels' entries."""
        places = self.n_fixed + torch.arange(self.n_per_label * len(labels))
        by_label = places.view(len(labels), -1)
        if not self.is_grouped_by_label:
            by_label = places.view(-1, len(labels)).T
        own = [by_label[labels.index(label)] for label in chosen]
        return torch.cat([torch.arange(self.n_fixed), *own])


def first_network(recipe: Recipe, labels: list[str]) -> Network:
    """Build the network to train, with the earlier model's weights if the recipe names one.

    A label that the earlier model lacks starts untrained, and a label that the new data lacks is
    dropped.
    """
    if not (earlier := recipe.earlier):
        return Network(recipe.encoder, recipe.head, labels)
    earlier.check_files()
    network = Network(recipe.encoder, recipe.head, labels, saved=earlier.path / ENCODER)
    old_labels, weights = earlier.description["labels"], network.state_dict()
    shared = [label for label in labels if label in old_labels]
    by_label = _label_axes(recipe, network, labels) if labels != old_labels else {}
    for name, stored in expand_weights(load_file(earlier.path / WEIGHTS)).items():
        old, own = torch.from_numpy(stored), weights.get(name)
        if own is not None and name in by_label:
            axis = by_label[name]
            here, there = (axis.entries(shared, among) for among in (labels, old_labels))
            own.index_copy_(axis.number, here, old.index_select(axis.number, there))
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


def _label_axes(recipe: Recipe, network: Network, labels: list[str]) -> dict[str, _LabelAxis]:
    """Find the head's weights that grow with the labels, by building a head with one more label."""
    larger = recipe.head.builder(
        recipe.head.settings, input_width=network.encoder.width, labels=[*labels, "one more"]
    ).state_dict()
    return {
        f"head.{name}": _LabelAxis(
            number=number,
            n_fixed=size - (more - size) * len(labels),
            n_per_label=more - size,
            is_grouped_by_label=name == "state.weight",
        )
        for name, weight in network.head.state_dict().items()
        for number, (size, more) in enumerate(zip(weight.shape, larger[name].shape, strict=True))
        if size != more
    }
