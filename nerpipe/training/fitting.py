"""Train a model on examples, and return it without saving it."""

import json
import logging
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch
import xxhash

from nerpipe.errors import NerpipeError
from nerpipe.examples.dataset import Dataset, build_dataset
from nerpipe.examples.example import CONCEPT, Example, as_names, outermost
from nerpipe.models.memory import memorise
from nerpipe.models.model import Model
from nerpipe.models.saving import round_to_stored_precision
from nerpipe.models.vocabulary import TrainingVocabulary
from nerpipe.text.spans import crossing_pairs
from nerpipe.training.earlier import first_network
from nerpipe.training.loop import Trainer
from nerpipe.training.names import name_examples
from nerpipe.training.recipe import Recipe
from nerpipe.training.splits import Examples
from nerpipe.training.targets import damped_weights
from nerpipe.training.validation import Validator

log = logging.getLogger(__name__)


def fit_network(
    recipe: Recipe, train: Examples, dev: Examples, *, device: torch.device, checkpoints: Path
) -> tuple[Model, Recipe, dict[str, Any]]:
    """Train one network.

    Return the model, the recipe that was used for the examples' labels, and the facts for the model
    card.
    """
    if recipe.head.builder.finds_names:
        varied = name_examples(
            train.items, recipe.names, language=recipe.language, seed=recipe.training.seed
        )
        train = replace(train, items=varied)
    data = _dataset(train, recipe)
    if recipe.head.builder.finds_names:
        dev = replace(dev, items=(as_names(example, data.labels) for example in dev.items))
    dev_data = _dataset(dev, recipe)
    recipe = recipe.for_labels(data.labels)
    max_span = recipe.head.settings.max_span
    facts: dict[str, Any] = {
        "train": _describe("Training", data, train.sources, max_span),
        "dev": _describe("Validation", dev_data, dev.sources, max_span),
    }
    if unknown := sorted(set(dev_data.labels) - set(data.labels)):
        log.warning("Only the validation data has the label(s) %s.", ", ".join(unknown))

    torch.manual_seed(recipe.training.seed)
    network = first_network(recipe, data.labels).to(device)
    network.allows_crossing = len(crossing_pairs(data.spans.start, data.spans.end)[0]) > 0
    held_out = None
    if network.head.uses_memory:
        network.memory, held_out = memorise(data, max_span)
    validator = Validator(network, dev_data, data.labels, recipe.training)
    damping = recipe.training.damping
    trainer = Trainer(
        network,
        network.read(data.sequence, held_out),
        data.spans,
        n_labels=len(data.labels),
        validator=validator,
        settings=recipe.training,
        checkpoint=checkpoints / f"{_run_digest(recipe, data, dev_data)}.safetensors",
        weights=damped_weights(data.sequence, max_span, damping) if damping else None,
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
        "device": _device_name(device),
        "parameters": sum(weight.numel() for weight in network.parameters()),
    }
    model = Model(
        network=network,
        language=recipe.language,
        labels=data.labels,
        thresholds=final.thresholds,
        keeps_tokens=recipe.keep_tokens,
        english_rules=recipe.english_rules
        and (recipe.language, data.labels, recipe.ranker) == ("en", [CONCEPT], None),
        vocabulary=TrainingVocabulary.of(data),
    )
    return model, recipe, facts


def settings_of(recipe: Recipe) -> dict[str, Any]:
    return {
        "preset": recipe.preset,
        "encoder": recipe.encoder.table(),
        "head": recipe.head.table(),
        "training": asdict(recipe.training),
        **({"names": asdict(recipe.names)} if recipe.head.builder.finds_names else {}),
        **({"started_from": recipe.earlier.id} if recipe.earlier else {}),
    }


def _dataset(examples: Examples, recipe: Recipe) -> Dataset:
    read = map(_flat, examples.items) if recipe.head.builder.is_flat else examples.items
    data = build_dataset(read, recipe.language, keep_tokens=recipe.keep_tokens)
    if not len(data.spans):
        raise NerpipeError(
            f"{', '.join(examples.sources)}: no span here starts and ends on word boundaries "
            f"({data.n_gold} spans read). Check that ends are exclusive and count characters."
        )
    return data


def _flat(example: Example) -> Example:
    return replace(example, spans=outermost(example.spans))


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
        "fingerprint": _digest("", data),
        "sentences": len(data.sequence.sentence_edges) - 1,
        "tokens": len(data.sequence),
        "spans": data.n_gold,
        "unreachable": unreachable,
    }


def _run_digest(recipe: Recipe, *datasets: Dataset) -> str:
    """Hash the settings and the data, so that only an identical run resumes from a checkpoint."""
    return _digest(json.dumps(settings_of(recipe)), *datasets)


def _digest(settings: str, *datasets: Dataset) -> str:
    digest = xxhash.xxh3_64(settings.encode())
    for data in datasets:
        digest.update(json.dumps([data.sequence.vocabulary, data.labels]).encode())
        for array in (data.sequence.form, data.spans.start, data.spans.end, data.spans.label):
            digest.update(array.tobytes())
    return digest.hexdigest()


def _device_name(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return f"CPU, {torch.get_num_threads()} thread(s)"
