"""Flows that bring a corpus up to date."""

from prefect import flow

from nerpipe.tasks import corpora


@flow
def ingest(
    corpus: str, sources: list[str] | str | None = None, workspace: str | None = None
) -> dict[str, int]:
    """Read new and changed files into a corpus.

    Args:
        corpus: The corpus's name.
        sources: Files, folders, globs or URLs to add. The corpus remembers them.
        workspace: By default, the one that `nerpipe serve` was given.
    """
    return corpora.ingest(corpus, sources, workspace)


@flow
def extract(
    corpus: str,
    sources: list[str] | str | None = None,
    model: str | None = None,
    workspace: str | None = None,
    names: str | None = None,
) -> dict[str, int]:
    """Refresh a corpus: ingest, extract and publish, and attach the brief.

    Args:
        corpus: The corpus's name.
        sources: Files, folders, globs or URLs to add. The corpus remembers them.
        model: A model's folder or URL to switch to. The corpus remembers it.
        workspace: By default, the one that `nerpipe serve` was given.
        names: A names model to switch to, as `--names` takes it. The corpus remembers it.
    """
    return corpora.refresh(corpus, sources, model=model, names=names, workspace=workspace)
