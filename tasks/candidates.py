"""Where a retrained model waits to be judged, and how it becomes a corpus's model."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from prefect import get_run_logger

from nerpipe.errors import NerpipeError
from nerpipe.files.atomic import replacing
from nerpipe.files.urls import is_url
from nerpipe.models.folder import find_model
from nerpipe.tasks.artifacts import show_table
from nerpipe.tasks.locations import location, open_workspace
from nerpipe.tasks.stage import stage


@dataclass(frozen=True, kw_only=True)
class Plan:
    language: str
    current: str
    candidate: str
    """The same for every run on a corpus, so that killed training goes on from its checkpoint."""
    examples: dict[str, str]
    """By part: train, dev and test."""


@stage
def plan_retraining(corpus: str, store: str | None, workspace: str | None) -> Plan:
    from nerpipe.examples.example import CONCEPT

    opened = open_workspace(workspace)
    opened.known_corpus(corpus)
    corpora = opened.corpora()
    root = location("store", store).rstrip("/") if store else opened.path / "training"
    candidate = f"{root}/{corpus}/{corpus}-concepts"
    for name, config in corpora.items():
        if _canonical(config.model) == _canonical(candidate):
            raise NerpipeError(
                f"The corpus {name!r} uses the model at {candidate}, which retraining would "
                f"overwrite. Copy it elsewhere and run `nerpipe run --corpus {name} --model COPY`, "
                "or give another `store`."
            )
    current = find_model(corpora[corpus].model)
    if (labels := current.description["labels"]) != [CONCEPT]:
        raise NerpipeError(
            f"The model of {corpus!r}, {current.id}, finds {', '.join(labels)}, and titles teach "
            "only concepts. Use the deployment train/default with your own annotations."
        )
    return Plan(
        language=corpora[corpus].language,
        current=corpora[corpus].model,
        candidate=candidate,
        examples={part: f"{root}/{corpus}/{part}.jsonl.gz" for part in ("train", "dev", "test")},
    )


@stage
def adopt_if_no_worse(
    corpus: str,
    candidate: str,
    *,
    candidate_f1: float | None,
    current_f1: float | None,
    workspace: str | None,
) -> str | None:
    """A winner's own folder in the workspace, where no later candidate can overwrite it."""
    wins = bool(candidate_f1) and (candidate_f1 or 0) >= (current_f1 or 0)
    get_run_logger().info(
        f"On held-out examples the new model scores {100 * (candidate_f1 or 0):.1f} F1 and the "
        f"current one {100 * (current_f1 or 0):.1f}, so {corpus!r} "
        + ("switches to the new one." if wins else "keeps its model.")
    )
    show_table(
        f"Choice of model for {corpus}",
        {"current_f1": current_f1, "candidate_f1": candidate_f1, "switched": wins},
    )
    if not wins:
        return None
    model = find_model(candidate)
    folder = open_workspace(workspace).path / "models" / model.id
    with replacing(folder) as partial:
        shutil.copytree(model.path, partial)
    return str(folder)


def _canonical(model: str) -> str:
    return model.rstrip("/") if is_url(model) else str(Path(model).resolve())
