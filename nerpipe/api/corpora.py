"""Make, refresh, inspect and remove corpora."""

from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from typing import Any

from nerpipe.api.arguments import Location, Locations, as_list, given, open_workspace
from nerpipe.api.runner import DIRECTLY, Runner
from nerpipe.errors import NerpipeError
from nerpipe.sources.records import OPTION_NAMES

_STAGES = {"run": ("ingest", "extract", "publish"), "ingest": ("ingest",), "extract": ("extract",)}


def run(
    corpus: str,
    sources: Locations = None,
    *,
    workspace: Location | None = None,
    runner: Runner = DIRECTLY,
    **options: Any,
) -> dict[str, int]:
    """Ingest, extract and publish a corpus, and return the run's counts.

    The counts, such as `kept` and `mentions_found`, are named as in the table `runs`. With no
    `sources`, the corpus is refreshed from the sources that it already has. `options` are those of
    `nerpipe run`, such as `model` or `text_column`, and the corpus remembers them.

    If a file or a shard fails, the rest is published and then a NerpipeError is raised.
    """
    return _run_stages("run", corpus, sources, workspace, runner, options)


def ingest(
    corpus: str,
    sources: Locations = None,
    *,
    workspace: Location | None = None,
    runner: Runner = DIRECTLY,
    **options: Any,
) -> dict[str, int]:
    """Read new and changed files into a corpus, and return the run's counts.

    This is the first stage of `run`.
    """
    return _run_stages("ingest", corpus, sources, workspace, runner, options)


def extract(corpus: str, *, workspace: Location | None = None, **options: Any) -> dict[str, int]:
    """Find the mentions in the documents that lack them, and return the run's counts.

    This is the second stage of `run`.
    """
    return _run_stages("extract", corpus, None, workspace, DIRECTLY, options)


def publish(
    corpus: Locations = None,
    *,
    rebuild: bool = False,
    reviews_only: bool = False,
    workspace: Location | None = None,
) -> None:
    """Bring the database up to date with what is stored for some corpora, or by default for all.

    This is the last stage of `run`. `rebuild` counts everything again, and builds the database from
    nothing. `reviews_only` publishes the reviews and edits of all corpora, but no new documents. It
    locks no corpus, so it never makes a run find its corpus busy.
    """
    from nerpipe.publish import stage

    opened = open_workspace(workspace)
    if reviews_only:
        opened.require()
        stage.publish(opened, rebuild=rebuild)
    else:
        stage.publish_corpora(opened, as_list(corpus), rebuild=rebuild)


def titles(
    files: Locations, *, encoding: str | None = None, workspace: Location | None = None
) -> int:
    """Load Wikipedia titles from title lists or dumps, and return how many there were."""
    from nerpipe.ingest.titles import load_titles
    from nerpipe.publish import stage

    opened = open_workspace(workspace)
    count = load_titles(opened, as_list(files), encoding)
    if opened.database.exists():
        stage.publish(opened)
    return count


def change_phrases(
    corpus: str,
    files: Locations = None,
    *,
    add: str | Iterable[str] = (),
    remove: str | Iterable[str] = (),
    remove_files: Locations = None,
    clear: bool = False,
    type: str | None = None,
    encoding: str | None = None,
    workspace: Location | None = None,
) -> int:
    """Change the user's own phrases for a corpus, and return how many the corpus then has.

    The phrases in `remove` and `remove_files` are removed first, or all of them with `clear`. Then
    those in `files` and `add` are added, and `type` is given to any of these that has no type. If
    the corpus has been extracted, the phrases are found in its documents and published.
    """
    from nerpipe.runs import phrases as listing
    from nerpipe.sources.phrase_lists import Phrase, read_phrases

    def gathered(files: Locations, typed: str | Iterable[str]) -> list[Phrase]:
        read = [phrase for file in as_list(files) for phrase in read_phrases(file, encoding)]
        return read + [Phrase(" ".join(text.split()), None) for text in as_list(typed)]

    opened = open_workspace(workspace)
    opened.known_corpus(corpus)
    added = [Phrase(text, own or type) for text, own in gathered(files, add)]
    removed = [phrase.text for phrase in gathered(remove_files, remove)]
    return listing.change_phrases(opened, corpus, added=added, removed=removed, clear=clear)


def phrases(corpus: str, *, workspace: Location | None = None) -> list[dict[str, Any]]:
    """Return the user's own phrases for a corpus, with the commonest first.

    Each row has the `phrase`, its `type` and its `freq`.
    """
    from nerpipe.runs.phrases import list_phrases

    return list_phrases(open_workspace(workspace), corpus)


def remove(
    corpus: str,
    sources: Locations = None,
    *,
    model: str | None = None,
    workspace: Location | None = None,
) -> None:
    """Remove some sources from a corpus, or the results of an earlier model.

    If neither `sources` nor `model` is given, the whole corpus is removed.
    """
    from nerpipe.runs import remove as removing

    opened, named = open_workspace(workspace), as_list(sources)
    if named and model is not None:
        raise NerpipeError("Remove either sources or a model's results, one command for each.")
    if "" in named:  # An unset shell variable would otherwise name the whole current folder.
        raise NerpipeError("A source is an empty string. Name a file, a folder or a glob.")
    if named:
        removing.remove_sources(opened, corpus, named)
    elif model is not None:
        removing.remove_model(opened, corpus, model)
    elif sources is not None:  # A search that matched no file must not remove the corpus.
        raise NerpipeError("The list of sources is empty. To remove the corpus, give no list.")
    else:
        removing.remove_corpus(opened, corpus)


def status(corpus: Locations = None, *, workspace: Location | None = None) -> list[dict[str, Any]]:
    """Return what is stored, pending and rejected in some corpora, or by default in all.

    There is one dictionary for each corpus, as `nerpipe status --format json` prints it.
    """
    from nerpipe.runs.status import corpus_status

    opened = open_workspace(workspace)
    opened.require()
    return [corpus_status(opened, name) for name in as_list(corpus) or opened.corpora()]


def _run_stages(
    command: str,
    corpus: str,
    sources: Locations,
    workspace: Location | None,
    runner: Runner,
    options: dict[str, Any],
) -> dict[str, int]:
    from nerpipe.runs.request import Request
    from nerpipe.runs.run import start_run

    settings = given(**options)
    names = [name for name in OPTION_NAMES if name in settings]
    reading = {name: settings.pop(name) for name in names}
    request = Request(sources=as_list(sources), options=reading, settings=settings)
    start = partial(start_run, open_workspace(workspace), corpus, request, command=command)
    with ExitStack() as held:
        started = runner.step("lock-corpus", lambda: held.enter_context(start()))
        try:
            for stage in _STAGES[command]:
                runner.step(stage, partial(started.attempt, getattr(started, stage)))
        finally:
            runner.show(f"Counts of {corpus}", started.record.counts())
    return started.record.counts()
