"""Query the published database, write glossaries and reports, and store reviews."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from nerpipe.api.arguments import (
    Location,
    Locations,
    Names,
    as_list,
    open_published,
    open_workspace,
)
from nerpipe.errors import NerpipeError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from nerpipe.glossary.entries import Entry


@contextmanager
def query(
    sql: str, parameters: Any = None, *, workspace: Location | None = None
) -> Iterator["DuckDBPyConnection"]:
    """Run a read-only query, and yield DuckDB's result.

    Use it in a `with` statement, and fetch the rows inside the block.
    """
    from nerpipe.database.query import reading, run_query

    with reading(open_workspace(workspace)) as connection:
        yield run_query(connection, sql, parameters)


def terms(corpus: str, *, workspace: Location | None = None, **choice: Any) -> list[dict[str, Any]]:
    """Return a corpus's ranked terms, shaped like the rows of a glossary in JSON Lines.

    `choice` takes the options of `nerpipe terms`: `top`, `kind`, `reference`, `ungrouped`,
    `accepted`, `undecided` and `all`. It also takes `brief`, which leaves out the fields that are
    slow to work out: parts of speech, definitions and broader terms.
    """
    return msgspec.to_builtins(_entries(corpus, workspace, **choice))


def write_terms(
    corpus: str, out: Location, *, workspace: Location | None = None, **choice: Any
) -> int:
    """Write a corpus's ranked terms as a glossary, and return how many were written.

    The ending of `out` chooses the format. `choice` takes the same options as in `terms`.
    """
    from nerpipe.glossary.reviewing import has_unread_marks
    from nerpipe.glossary.writing import write_glossary

    return write_glossary(
        Path(out),
        lambda: _entries(corpus, workspace, **choice),
        lambda file: has_unread_marks(file, open_published(workspace).reviews(corpus)),
    )


def review(
    corpus: str,
    files: Locations = None,
    *,
    accept: Names = (),
    reject: Names = (),
    undecide: Names = (),
    glossary: Locations = None,
    stop_list: Location | None = None,
    encoding: str | None = None,
    publish: bool = True,
    workspace: Location | None = None,
) -> None:
    """Store reviewed glossaries, decisions on single terms or a stop list, and publish them.

    `files` are sheets that a reviewer has marked, whereas every term of a `glossary` is accepted.
    An accepted term that no model has found is added to the corpus's own phrases. `publish=False`
    only stores the reviews, and neither publishes them nor adds phrases.
    """
    from nerpipe.glossary import reviewing
    from nerpipe.glossary.missed import missed_terms
    from nerpipe.publish import stage

    paths = [Path(file) for file in as_list(files)]
    chosen = {"accepted": accept, "rejected": reject, "undecided": undecide}
    decisions = [(term, word) for word, terms in chosen.items() for term in as_list(terms)]
    if not paths and not decisions and not stop_list and not glossary:
        raise NerpipeError(
            "Name a reviewed glossary, or give --accept TERM, --reject TERM or --stop-list FILE."
        )
    opened, stopped = open_published(workspace), Path(stop_list) if stop_list else None
    glossaries = [Path(file) for file in as_list(glossary)]
    concepts = reviewing.review(opened, corpus, paths, decisions, stopped, encoding, glossaries)
    if publish:
        stage.publish(opened)
        if missed := missed_terms(opened, corpus):
            from nerpipe.runs.phrases import add_terms

            add_terms(opened, corpus, missed)
        reviewing.warn_of_unknown(opened, corpus, concepts)


def report(
    out: Location,
    corpus: Locations = None,
    *,
    top: int | None = None,
    workspace: Location | None = None,
) -> None:
    """Write a report on some corpora, or by default on all, as one self-contained HTML page."""
    from nerpipe.report.page import write_report

    write_report(open_published(workspace), Path(out), as_list(corpus), top)


def _entries(
    corpus: str,
    workspace: Location | None,
    *,
    top: int | None = None,
    ungrouped: bool = False,
    accepted: bool = False,
    undecided: bool = False,
    all: bool = False,
    kind: str = "all",
    reference: str | None = None,
    brief: bool = False,
) -> list["Entry"]:
    from nerpipe.database.query import reading, require_results
    from nerpipe.glossary.describing import read_entries
    from nerpipe.glossary.entries import KINDS, LISTED, UNLISTED

    if kind not in KINDS:
        raise NerpipeError(f"There is no kind {kind!r}. Give one of: {', '.join(KINDS)}.")
    opened = open_published(workspace)
    opened.known_corpus(corpus)
    statuses = ("accepted",) * accepted + ("candidate",) * undecided or LISTED + UNLISTED * all
    choice: dict[str, Any] = {"top": top, "kind": kind, "grouped": not ungrouped, "is_brief": brief}
    with reading(opened) as connection:
        require_results(connection, corpus)
        if reference is not None:
            opened.known_corpus(reference)
            require_results(connection, reference)
            languages = {opened.corpora()[name].language for name in (corpus, reference)}
            if reference == corpus or len(languages) > 1:
                raise NerpipeError("Give as --reference another corpus in the same language.")
        reviews = opened.reviews(corpus)
        return read_entries(
            connection, corpus, reviews, statuses=statuses, reference=reference, **choice
        )
