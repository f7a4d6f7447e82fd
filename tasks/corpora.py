"""Bring a corpus up to date. A failed file or shard fails the flow run, after the rest is done."""

from nerpipe import api
from nerpipe.errors import IncompleteRunError
from nerpipe.tasks.briefs import send_brief
from nerpipe.tasks.locations import locations, model_location, workspace_location
from nerpipe.tasks.runner import as_tasks


def ingest(corpus: str, sources: str | list[str] | None, workspace: str | None) -> dict[str, int]:
    named = locations("sources", sources)
    return as_tasks(api.ingest, corpus, named, workspace=workspace_location(workspace))


def refresh(
    corpus: str,
    sources: str | list[str] | None,
    *,
    model: str | None,
    names: str | None,
    workspace: str | None,
) -> dict[str, int]:
    location = workspace_location(workspace)
    try:
        counts = as_tasks(
            api.run,
            corpus,
            locations("sources", sources),
            model=model_location(model) if model else None,
            names=model_location(names, "names") if names else None,
            workspace=location,
        )
    except IncompleteRunError:
        send_brief(corpus, location)
        raise
    send_brief(corpus, location)
    return counts
