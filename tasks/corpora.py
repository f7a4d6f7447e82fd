"""The stages of a run on one corpus. They share its lock, its cluster and its row in `runs`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from nerpipe.runs.request import Request
from nerpipe.runs.run import Run, start_run
from nerpipe.tasks.artifacts import show_table
from nerpipe.tasks.locations import locations, model_location, open_workspace
from nerpipe.tasks.stage import stage


@contextmanager
def corpus_run(
    command: str,
    corpus: str,
    *,
    sources: str | list[str] | None,
    model: str | None = None,
    workspace: str | None,
) -> Iterator[Run]:
    """Leaving raises IncompleteRunError if a file or a shard failed, which fails the flow run."""
    with ExitStack() as held:
        run = lock_corpus(held, command, corpus, sources, model, workspace)
        try:
            yield run
        finally:
            show_table(f"Counts of {corpus}", run.record.counts())


@stage
def lock_corpus(
    held: ExitStack,
    command: str,
    corpus: str,
    sources: str | list[str] | None,
    model: str | None,
    workspace: str | None,
) -> Run:
    request = Request(
        sources=locations("sources", sources),
        settings={"model": model_location(model)} if model else {},
    )
    return held.enter_context(
        start_run(open_workspace(workspace), corpus, request, command=command)
    )


@stage
def ingest(run: Run) -> None:
    with _ready_for_a_retry(run):
        run.ingest()


@stage
def extract(run: Run) -> None:
    with _ready_for_a_retry(run):
        run.extract()


@stage
def publish(run: Run) -> None:
    run.publish()


@contextmanager
def _ready_for_a_retry(run: Run) -> Iterator[None]:
    """A retry starts as a run after a crash does: from what is stored, with a new connection."""
    n_errors = len(run.record.errors)
    try:
        yield
    except Exception:
        run.workers.close()
        run.manifest = run.corpus.manifest()
        del run.record.errors[n_errors:]
        raise
