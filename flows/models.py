"""Flows that train and score models. Only `distil` needs a workspace."""

from typing import Any

from prefect import flow

from nerpipe.tasks import models


@flow
def train(
    preset: str,
    train: list[str] | str,
    out: str,
    dev: list[str] | str | None = None,
    config: str | None = None,
    encoder: str | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    language: str | None = None,
    start_from: str | None = None,
) -> None:
    """Train a model in the work pool `gpu`, or in the CPU pool if there is no such pool.

    Args:
        preset: The recipe to start from.
        train: Examples to learn from. A worker on another machine needs URLs.
        out: The model's folder or URL.
        dev: Examples for choosing the best epoch and the thresholds. Without them, `train` is split
            80/10/10.
        config: A TOML file of changes to the preset.
        encoder: A Hugging Face encoder's name or folder.
        epochs: How many epochs to train for. By default, the preset decides.
        seed: The random seed. By default, the preset decides.
        language: The examples' language. The default is `en`.
        start_from: The folder, URL or bundled name of an earlier model whose weights to start from.
    """
    models.train(
        preset,
        train,
        out,
        dev=dev,
        config=config,
        encoder=encoder,
        epochs=epochs,
        seed=seed,
        language=language,
        start_from=start_from,
    )


@flow
def fit(preset: str, changes: dict[str, Any], train: list[str], dev: list[str], out: str) -> None:
    """Do the part of `train` that runs in the chosen work pool. Start `train`, not this flow."""
    models.fit(preset, changes, train, dev, out)


@flow
def distil(
    teacher: str,
    corpus: list[str] | str,
    out: str,
    words: int = 1_000_000,
    labels: list[str] | None = None,
    preset: str | None = None,
    dev: list[str] | str | None = None,
    config: str | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    workspace: str | None = None,
) -> dict[str, Any]:
    """Train a fast model on a slow one's labels. The training runs in a work pool, as in `train`.

    Args:
        teacher: The slow model. Give a nerpipe model, a Hugging Face model's name or folder, or
            spacy:NAME.
        corpus: One corpus, or several of one language.
        out: The folder or URL for the new, fast model.
        words: How many words the teacher labels.
        labels: The labels to learn. By default, all of the teacher's labels are learned.
        preset: The recipe to start from. The default is `names`, or `fast` if the teacher finds
            other spans than names.
        dev: Examples for choosing the best epoch and the threshold. By default, some of the
            teacher's labelled text is held out for this.
        config: A TOML file of changes to the preset.
        epochs: How many epochs to train for. The default depends on the number of words.
        seed: The random seed. By default, the preset decides.
        workspace: The workspace's folder. By default, it is the one that `nerpipe serve` was given.
    """
    return models.distil(
        teacher,
        corpus,
        out,
        words=words,
        labels=labels,
        preset=preset,
        dev=dev,
        config=config,
        epochs=epochs,
        seed=seed,
        workspace=workspace,
    )


@flow
def evaluate(model: str, data: list[str] | str) -> float | None:
    """Score a model on examples.

    Args:
        model: A model's folder or URL, or concepts-en for the bundled one.
        data: Files of examples.
    """
    return models.evaluate(model, data)
