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
        start_from: An earlier model's folder, URL or bundled name, whose weights go on learning.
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
    """The part of `train` that runs in the chosen work pool. Start `train`, not this."""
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
    """Train a fast model on a slow one's labels. The training goes to a pool, as in `train`.

    Args:
        teacher: A model of ours, a Hugging Face model's name or folder, or spacy:NAME.
        corpus: One corpus, or several of one language.
        out: The student's folder or URL.
        words: How many the teacher labels.
        labels: By default, all of the teacher's.
        preset: By default, names; or fast, for a teacher of other spans.
        dev: Examples to choose the epoch and threshold; by default, held-out labels of the teacher.
        config: A TOML file of changes to the preset.
        epochs: By default, as suits the number of words.
        seed: By default, the preset's.
        workspace: By default, the one that `nerpipe serve` was given.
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
