"""Ask the published database, and hand its answers over."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from nerpipe.api.arguments import Location, Locations, as_list, open_published, open_workspace
from nerpipe.errors import NerpipeError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from nerpipe.glossary.entries import Entry


@contextmanager
def query(
    sql: str, parameters: Any = None, *, workspace: Location | None = None
) -> Iterator["DuckDBPyConnection"]:
    """Run a query, read-only. Fetch the rows from DuckDB's result inside the `with` block."""
    from nerpipe.database.query import reading, run_query

    with reading(open_workspace(workspace)) as connection:
        yield run_query(connection, sql, parameters)


def terms(corpus: str, *, workspace: Location | None = None, **choice: Any) -> list[dict[str, Any]]:
    """The ranked terms, shaped as the rows of a glossary in JSON Lines.

    `choice` has the options of the command: `top`, `ungrouped`, `accepted` and `all`.
    """
    with _entries(corpus, workspace, **choice) as entries:
        return msgspec.to_builtins(list(entries))


def write_terms(
    corpus: str, out: Location, *, workspace: Location | None = None, **choice: Any
) -> int:
    """Write those terms as a glossary in the format that `out` ends in, and return their number."""
    from nerpipe.glossary.writing import write_glossary

    with _entries(corpus, workspace, **choice) as entries:
        return write_glossary(Path(out), entries)


def review(
    corpus: str,
    files: Locations = None,
    *,
    stop_list: Location | None = None,
    encoding: str | None = None,
    workspace: Location | None = None,
) -> None:
    """Read reviewed glossaries or a stop list back in, and publish them."""
    from nerpipe.glossary import reviewing

    paths = [Path(file) for file in as_list(files)]
    if not paths and not stop_list:
        raise NerpipeError("Name a reviewed glossary, or give --stop-list FILE.")
    stopped = Path(stop_list) if stop_list else None
    reviewing.review(open_published(workspace), corpus, paths, stopped, encoding)


def report(
    out: Location,
    corpus: Locations = None,
    *,
    top: int | None = None,
    workspace: Location | None = None,
) -> None:
    """Write one self-contained HTML page."""
    from nerpipe.report.page import write_report

    write_report(open_published(workspace), Path(out), as_list(corpus), top)


@contextmanager
def _entries(
    corpus: str,
    workspace: Location | None,
    *,
    top: int | None = None,
    ungrouped: bool = False,
    accepted: bool = False,
    all: bool = False,
) -> Iterator[Iterator["Entry"]]:
    from nerpipe.database.query import reading, require_results
    from nerpipe.glossary.entries import LISTED, UNLISTED, read_entries

    opened = open_published(workspace)
    opened.known_corpus(corpus)
    statuses = ("accepted",) if accepted else LISTED + UNLISTED if all else LISTED
    with reading(opened) as connection:
        require_results(connection, corpus)
        yield read_entries(connection, corpus, top=top, statuses=statuses, grouped=not ungrouped)
