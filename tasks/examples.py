"""Load titles, label corpora with them, and make silver data."""

from typing import Any

from nerpipe import api
from nerpipe.tasks.artifacts import show_table
from nerpipe.tasks.locations import location, locations, tagger_location, workspace_location
from nerpipe.tasks.runner import as_tasks
from nerpipe.tasks.stage import stage


@stage
def load_titles(files: str | list[str], workspace: str | None) -> int:
    count = api.titles(locations("files", files), workspace=workspace_location(workspace))
    show_table("Titles", {"titles": count})
    return count


def label(
    corpus: str | list[str], out: str, *, tagger: str, workspace: str | None, **choices: Any
) -> dict[str, int]:
    return as_tasks(
        api.label,
        corpus,
        location("out", out),
        tagger=tagger_location(tagger),
        workspace=workspace_location(workspace),
        **choices,
    )


@stage
def augment(
    train: str | list[str],
    out: str,
    *,
    sources: str | list[str] | None,
    corpus: str | list[str] | None,
    tagger: str | None,
    workspace: str | None,
    **choices: Any,
) -> int:
    made = api.augment(
        locations("train", train),
        location("out", out),
        sources=locations("sources", sources),
        corpus=corpus or None,
        tagger=tagger_location(tagger),
        workspace=workspace_location(workspace),
        **choices,
    )
    show_table("Patterns of the training terms", made.pop("patterns"))
    show_table("Silver data", made)
    return made["spans"]
