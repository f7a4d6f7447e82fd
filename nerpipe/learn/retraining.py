"""Where a retrained model waits to be judged, and how it becomes a corpus's model."""

import logging
import shutil
from dataclasses import dataclass
from pathlib import Path

from nerpipe.errors import NerpipeError
from nerpipe.examples.example import CONCEPT
from nerpipe.files.atomic import replacing
from nerpipe.files.transfer import delete_folder, list_names
from nerpipe.files.urls import absolute, is_url
from nerpipe.finders.kinds import locate_model
from nerpipe.finders.loading import chosen_names
from nerpipe.models.folder import DESCRIPTION, PATTERNS, find_model
from nerpipe.storage.workspace import Workspace

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Plan:
    language: str
    current: str
    names: str
    """The corpus's names model, which it must keep when it gets a new concepts model."""
    candidate: str
    """The folder of the new model.

    It is the same for every run on a corpus, so that training which was killed can go on from its
    checkpoint.
    """
    examples: dict[str, str]
    """The file of examples for each part: train, dev and test."""


def plan_retraining(workspace: Workspace, corpus: str, store: str | Path | None) -> Plan:
    workspace.known_corpus(corpus)
    corpora = workspace.corpora()
    root = absolute(str(store)).rstrip("/") if store else workspace.path / "training"
    candidate = f"{root}/{corpus}/{corpus}-concepts"
    for name, config in corpora.items():
        if _canonical(config.model) == _canonical(candidate):
            raise NerpipeError(
                f"The corpus {name!r} uses the model at {candidate}, which retraining would "
                f"overwrite. Copy it elsewhere and run `nerpipe run --corpus {name} --model COPY`, "
                "or give another `store`."
            )
    config = corpora[corpus]
    current = locate_model(config.model, config.language)
    if (labels := current.description["labels"]) != [CONCEPT]:
        raise NerpipeError(
            f"The model of {corpus!r}, {current.id}, finds {', '.join(labels)}, and titles teach "
            "only concepts. Use the deployment train/default with your own annotations."
        )
    if DESCRIPTION in (list_names(candidate) or []):
        # The previous candidate has been judged, and was copied elsewhere if it won.
        delete_folder(candidate)
    return Plan(
        language=config.language,
        current=f"{PATTERNS}:{config.language}" if current.kind == PATTERNS else config.model,
        names=chosen_names(config.names, model=config.model, language=config.language),
        candidate=candidate,
        examples={part: f"{root}/{corpus}/{part}.jsonl.gz" for part in ("train", "dev", "test")},
    )


def is_no_worse(corpus: str, *, candidate_f1: float | None, current_f1: float | None) -> bool:
    wins = bool(candidate_f1) and (candidate_f1 or 0) >= (current_f1 or 0)
    log.info(
        f"On held-out examples the new model scores {100 * (candidate_f1 or 0):.1f} F1 and the "
        f"current one {100 * (current_f1 or 0):.1f}, so {corpus!r} "
        + ("switches to the new one." if wins else "keeps its model.")
    )
    return wins


def adopt(workspace: Workspace, candidate: str) -> str:
    """Copy a winner to a folder of its own, where no later candidate can overwrite it."""
    model = find_model(candidate)
    folder = workspace.path / "models" / model.id
    with replacing(folder) as partial:
        shutil.copytree(model.path, partial)
    return str(folder)


def _canonical(model: str) -> str:
    return model.rstrip("/") if is_url(model) else str(Path(model).resolve())
