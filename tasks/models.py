"""Train and score models. torch loads only inside a task, so that other runs start quickly."""

import os
import tomllib
from pathlib import Path
from typing import Any

from prefect import get_run_logger

from nerpipe.errors import NerpipeError
from nerpipe.models.folder import find_model
from nerpipe.tasks.artifacts import show_table
from nerpipe.tasks.locations import location, locations, model_location, open_workspace
from nerpipe.tasks.stage import stage


@stage
def read_changes(
    preset: str,
    *,
    config: str | None,
    encoder: str | None,
    epochs: int | None,
    seed: int | None,
    language: str | None,
) -> dict[str, Any]:
    """All changes to the preset as one checked table, as a worker elsewhere can't read `config`."""
    from nerpipe.training.recipe import load_recipe

    file = Path(location("config", config)) if config else None
    training = {"epochs": epochs, "seed": seed}
    flags: dict[str, Any] = {
        "encoder": {"name": encoder} if encoder else {},
        "training": {name: value for name, value in training.items() if value is not None},
    }
    spoken = {"language": language} if language else {}
    load_recipe(preset, file, flags | spoken)
    table = tomllib.loads(file.read_text("utf-8-sig")) if file else {}
    return table | spoken | {name: table.get(name, {}) | flags[name] for name in flags}


@stage
def fit(preset: str, changes: dict[str, Any], train: list[str], dev: list[str], out: str) -> None:
    from nerpipe.training import train as training
    from nerpipe.training.recipe import load_recipe

    recipe = load_recipe(preset, changes=changes)
    facts = training.train(
        recipe,
        titles=_titles() if recipe.ranker else None,
        train_data=locations("train", train),
        dev_data=locations("dev", dev),
        out=location("out", out),
    )
    sizes = {
        f"{data}_{unit}": facts[data][unit]
        for data in ("train", "dev")
        for unit in ("tokens", "spans")
    }
    results = ("micro_f1", "macro_f1", "best_epoch", "parameters", "seconds", "device")
    show_table("Training", sizes | {name: facts[name] for name in results})


@stage
def check_model(out: str, pool: str) -> None:
    """A worker on another machine writes a plain path to its own disk."""
    try:
        model = find_model(out)
    except NerpipeError as error:
        raise NerpipeError(
            f"Training ended in the work pool {pool!r}, but this machine finds no model at {out}. "
            "Give a URL that both machines reach, such as s3://bucket/folder."
        ) from error
    show_table("Trained model", {"model": model.id, "location": out, "work_pool": pool})


@stage
def evaluate(model: str, data: str | list[str]) -> float | None:
    """The micro F1, or None if there was nothing to score."""
    from nerpipe.scoring import evaluate as scoring

    folder = find_model(model_location(model))
    titles = _titles() if folder.has_ranker else None
    evaluation = scoring.evaluate(folder.path, locations("data", data), titles=titles)
    counts = evaluation.overall
    get_run_logger().info(
        f"{folder.id} found {counts.found:,} spans, and {counts.right:,} of the {counts.gold:,} "
        "gold ones."
    )
    show_table(
        f"Scores of {folder.description['name']}", {"model": folder.id} | evaluation.summary()
    )
    return counts.f1


def _titles() -> Any:
    from nerpipe.ingest.titles import loaded_title_keys

    has_workspace = os.environ.get("NERPIPE_WORKSPACE")  # A worker elsewhere has none.
    return loaded_title_keys(open_workspace(None)) if has_workspace else None
