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
        workspace: The workspace's folder. By default, it is the one that `nerpipe serve` was given.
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
    """Refresh a corpus by ingesting, extracting and publishing, and attach the brief to the run.

    Args:
        corpus: The corpus's name.
        sources: Files, folders, globs or URLs to add. The corpus remembers them.
        model: A model's folder or URL to switch to. The corpus remembers it.
        workspace: The workspace's folder. By default, it is the one that `nerpipe serve` was given.
        names: A names model to switch to, written as for `--names`. The corpus remembers it.
    """
    return corpora.refresh(corpus, sources, model=model, names=names, workspace=workspace)
