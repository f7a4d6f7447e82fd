"""Flows that train and score models. They need no workspace."""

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
) -> None:
    """Train a model in the work pool `gpu`, or in the CPU pool where there is none.

    Args:
        preset: The recipe to start from.
        train: Examples to learn from. A worker on another machine needs URLs.
        out: The model's folder or URL.
        dev: Examples to choose the epoch and thresholds; with none, `train` is split 80/10/10.
        config: A TOML file of changes to the preset.
        encoder: A Hugging Face encoder's name or folder.
        epochs: By default, the preset's.
        seed: By default, the preset's.
        language: The examples' language; by default, en.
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
    )


@flow
def fit(preset: str, changes: dict[str, Any], train: list[str], dev: list[str], out: str) -> None:
    """The part of `train` that runs in the chosen work pool. Start `train`, not this."""
    models.fit(preset, changes, train, dev, out)


@flow
def evaluate(model: str, data: list[str] | str) -> float | None:
    """Score a model on examples.

    Args:
        model: A model's folder or URL, or concepts-en for the bundled one.
        data: Files of examples.
    """
    return models.evaluate(model, data)
