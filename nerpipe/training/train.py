"""From example files to a model folder."""

import json
import logging
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
import xxhash

from nerpipe.errors import NerpipeError
from nerpipe.examples.dataset import Dataset, build_dataset
from nerpipe.examples.reading import read_examples, split_part
from nerpipe.files import delete
from nerpipe.models.devices import choose_device
from nerpipe.models.folder import DESCRIPTION
from nerpipe.models.memory import memorise
from nerpipe.models.model import Model
from nerpipe.models.network import Network
from nerpipe.models.saving import round_to_stored_precision, save_model
from nerpipe.models.vocabulary import TrainingVocabulary
from nerpipe.sources.remote import is_url
from nerpipe.text.spans import crossing_pairs
from nerpipe.training.card import write_card
from nerpipe.training.loop import Trainer
from nerpipe.training.recipe import Recipe
from nerpipe.training.validation import Validator
from nerpipe.transfer import cache_folder, list_names, producing

log = logging.getLogger(__name__)


def train(
    recipe: Recipe,
    *,
    train_data: list[str],
    dev_data: list[str] | None,
    out: str | Path,
    device: str = "auto",
) -> dict[str, Any]:
    """Write the model to `out`, and return the facts that its card states."""
    out = str(out).rstrip("/") if is_url(str(out)) else os.path.abspath(os.path.expanduser(out))
    name, existing = out.rpartition("/")[2], list_names(out)
    if existing is None or (existing and DESCRIPTION not in existing):
        raise NerpipeError(f"{out}: this exists and is no model. Give --out a new or empty folder.")
    torch_device = choose_device(device)
    if not dev_data:
        train_data, dev_data = _held_out(train_data)
    data, dev = (_load(sources, recipe) for sources in (train_data, dev_data))

    recipe = recipe.for_labels(data.labels)
    max_span = recipe.head.settings.max_span
    facts: dict[str, Any] = {
        "train": _describe("Training", data, train_data, max_span),
        "dev": _describe("Validation", dev, dev_data, max_span),
    }
    if unknown := sorted(set(dev.labels) - set(data.labels)):
        log.warning("Only the validation data has the label(s) %s.", ", ".join(unknown))

    torch.manual_seed(recipe.training.seed)
    network = Network(recipe.encoder, recipe.head, data.labels).to(torch_device)
    network.allows_crossing = len(crossing_pairs(data.spans.start, data.spans.end)[0]) > 0
    held_out = None
    if network.head.uses_memory:
        network.memory, held_out = memorise(data, max_span)
    validator = Validator(network, dev, data.labels, recipe.training)
    description = {
        "name": name,
        "preset": recipe.preset,
        "encoder": recipe.encoder.table(),
        "head": recipe.head.table(),
        "training": asdict(recipe.training),
    }
    checkpoints = Path(f"{out}.checkpoint")
    if is_url(out):
        checkpoints = cache_folder() / "checkpoints" / xxhash.xxh3_64_hexdigest(out.encode())
    trainer = Trainer(
        network,
        network.read(data.sequence, held_out),
        data.spans,
        n_labels=len(data.labels),
        validator=validator,
        settings=recipe.training,
        checkpoint=checkpoints / f"{_run_digest(description, data, dev)}.safetensors",
    )
    progress = trainer.run()

    round_to_stored_precision(network)
    final = validator.validate()
    facts |= {
        "micro_f1": final.micro,
        "macro_f1": final.macro,
        "best_epoch": trainer.best_epoch(),
        "curve": progress.curve,
        "seconds": round(progress.seconds),
        "cpu_seconds": round(progress.cpu_seconds),
        "device": _device_name(torch_device),
        "parameters": sum(weight.numel() for weight in network.parameters()),
    }
    model = Model(
        network=network,
        language=recipe.language,
        labels=data.labels,
        thresholds=final.thresholds,
        keeps_tokens=recipe.keep_tokens,
        vocabulary=TrainingVocabulary.of(data),
    )
    with producing(out, last=DESCRIPTION) as folder:
        folder.mkdir()
        save_model(model, folder, description)
        write_card(folder, name, recipe, model, facts)
    delete(checkpoints)
    return facts


def _held_out(sources: list[str]) -> tuple[list[str], list[str]]:
    locations = [split_part(source)[0] for source in sources]
    log.info(
        "With no --dev, 80%% of the documents train and 10%% validate. Score the model on the rest: "
        "give `nerpipe evaluate` %s.",
        " ".join(f"{location}#test" for location in locations),
    )
    return [f"{name}#train" for name in locations], [f"{name}#dev" for name in locations]


def _load(sources: list[str], recipe: Recipe) -> Dataset:
    data = build_dataset(read_examples(sources), recipe.language, keep_tokens=recipe.keep_tokens)
    if not len(data.spans):
        raise NerpipeError(
            f"{', '.join(sources)}: no span here starts and ends on word boundaries "
            f"({data.n_gold} spans read). Check that ends are exclusive and count characters."
        )
    return data


def _describe(role: str, data: Dataset, sources: list[str], max_span: int) -> dict[str, Any]:
    too_long = int((data.spans.end - data.spans.start > max_span).sum())
    unreachable = {f"are longer than {max_span} tokens": too_long, **data.unaligned}
    unreachable = {cause: count for cause, count in unreachable.items() if count}
    log.info(
        "%s data: %s tokens, %s spans. %s",
        role,
        f"{len(data.sequence):,}",
        f"{data.n_gold:,}",
        " ".join(
            f"{count:,} ({count / data.n_gold:.2%}) {cause} and can't be found."
            for cause, count in unreachable.items()
        )
        or "All can be found.",
    )
    return {
        "files": [source.rstrip("/").rpartition("/")[2] for source in sources],
        "sentences": len(data.sequence.sentence_edges) - 1,
        "tokens": len(data.sequence),
        "spans": data.n_gold,
        "unreachable": unreachable,
    }


def _run_digest(description: dict[str, Any], *datasets: Dataset) -> str:
    """A checkpoint serves only a run with the same settings and data."""
    digest = xxhash.xxh3_64(json.dumps(description).encode())
    for data in datasets:
        digest.update(json.dumps([data.sequence.vocabulary, data.labels]).encode())
        for array in (data.sequence.form, data.spans.start, data.spans.end, data.spans.label):
            digest.update(array.tobytes())
    return digest.hexdigest()


def _device_name(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return f"CPU, {torch.get_num_threads()} thread(s)"
