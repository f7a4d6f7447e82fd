"""Train and score models."""

from typing import Any

from nerpipe import api
from nerpipe.api import learning
from nerpipe.tasks.artifacts import show_table
from nerpipe.tasks.locations import (
    location,
    locations,
    model_location,
    optional_location,
    tagger_location,
    workspace_location,
)
from nerpipe.tasks.runner import as_tasks
from nerpipe.tasks.stage import stage


def train(
    preset: str, train: str | list[str], out: str, *, dev: str | list[str] | None, **changes: Any
) -> None:
    examples, out = locations("train", train), location("out", out)
    as_tasks(api.train, preset, examples, out, dev=locations("dev", dev), **_checked(changes))


@stage
def fit(preset: str, changes: dict[str, Any], train: list[str], dev: list[str], out: str) -> None:
    facts = learning.fit(
        preset, changes, locations("train", train), locations("dev", dev), location("out", out)
    )
    sizes = {
        f"{data}_{unit}": facts[data][unit]
        for data in ("train", "dev")
        for unit in ("tokens", "spans")
    }
    results = ("micro_f1", "macro_f1", "best_epoch", "parameters", "seconds", "device")
    show_table("Training", sizes | {name: facts[name] for name in results})


def distil(
    teacher: str,
    corpus: str | list[str],
    out: str,
    *,
    words: int,
    labels: list[str] | None,
    dev: str | list[str] | None,
    workspace: str | None,
    **changes: Any,
) -> dict[str, Any]:
    return as_tasks(
        api.distil,
        model_location(teacher, "teacher"),
        corpus,
        location("out", out),
        words=words,
        labels=labels or (),
        dev=locations("dev", dev),
        workspace=workspace_location(workspace),
        **_checked(changes),
    )


def evaluate(model: str, data: str | list[str]) -> float | None:
    examples = locations("data", data)
    return as_tasks(learning.show_scores, model_location(model), examples, workspace=None)


def retrain(
    corpus: str,
    *,
    titles: str | list[str] | None,
    store: str | None,
    preset: str,
    tagger: str,
    workspace: str | None,
    **changes: Any,
) -> None:
    as_tasks(
        api.retrain,
        corpus,
        titles=locations("titles", titles),
        store=optional_location("store", store),
        preset=preset,
        tagger=tagger_location(tagger),
        workspace=workspace_location(workspace),
        **_checked(changes),
    )


def _checked(changes: dict[str, Any]) -> dict[str, Any]:
    """Drop empty values from the changes to a preset, and check the paths among them.

    A form in Prefect's UI sends an empty string for a field that was cleared.
    """
    filled = {name: value for name, value in changes.items() if value != ""}
    if earlier := filled.get("start_from"):
        filled["start_from"] = model_location(earlier, "start_from")
    return filled | {"config": optional_location("config", changes["config"])}
