"""Find out what a refresh brought, from the database and the corpus's history.

The queries are in sql/brief.
"""

from functools import partial
from typing import Any

import msgspec
from duckdb import DuckDBPyConnection

from nerpipe.database.query import fetch, reading, require_results
from nerpipe.errors import NerpipeError
from nerpipe.storage.history import RunRecord
from nerpipe.storage.reviews import Edit
from nerpipe.storage.workspace import Workspace

_READS_SOURCES = ("run", "ingest")


def read_brief(
    workspace: Workspace, corpus: str, *, run_id: int | None, top: int
) -> dict[str, Any]:
    runs = _refresh(workspace.known_corpus(corpus).past_runs(), run_id, corpus)
    watched = [edit for edit in workspace.reviews(corpus).edits if edit.action == "watch"]
    content: dict[str, Any] = {
        "corpus": corpus,
        "run_id": runs[0].run_id,
        "started_at": runs[0].started_at,
        "status": next((run.status for run in runs if run.status != "complete"), "complete"),
        "failed": [error for run in runs for error in run.errors],
        "rejected": sum(run.rejected for run in runs),
    }
    with reading(workspace) as connection:
        require_results(connection, corpus)
        chosen = {"corpus": corpus, "first_run": runs[0].run_id, "last_run": runs[-1].run_id}
        return msgspec.to_builtins(content | _findings(connection, chosen, watched, top))


def _refresh(runs: list[RunRecord], run_id: int | None, corpus: str) -> list[RunRecord]:
    """Return the runs of the refresh that includes `run_id`, or else of the latest refresh.

    A refresh is a run that read the sources, together with the later runs that only extracted what
    it had read.
    """
    firsts = [run.run_id for run in runs if run.command in _READS_SOURCES]
    earlier = [first for first in firsts if run_id is None or first <= run_id <= len(runs)]
    if not earlier:
        raise NerpipeError(
            f"{corpus!r} has no refresh{'' if run_id is None else f' with run {run_id}'}. To see its "
            'runs: nerpipe sql "FROM runs"'
        )
    stop = min((first for first in firsts if first > earlier[-1]), default=len(runs) + 1)
    return runs[earlier[-1] - 1 : stop - 1]


def _findings(
    connection: DuckDBPyConnection, chosen: dict[str, Any], watched: list[Edit], top: int
) -> dict[str, Any]:
    ask = partial(fetch, connection)
    [period] = ask("brief/period", **chosen)
    has_documents, has_baseline = period["documents"] > 0, period.pop("has_baseline")
    days = {"first_day": period["first_day"], "last_day": period["last_day"]}
    return period | {
        "outlets": ask("brief/outlets", **chosen),
        "silent": ask("brief/silent", corpus=chosen["corpus"], last_run=chosen["last_run"]),
        "watched": [
            {"term": edit.name} | found
            for edit in watched
            for found in ask("brief/watched", **chosen, phrase=edit.name, type=edit.type)
        ],
        "new": ask("brief/new", **chosen, top=top) if has_documents else [],
        "rising": ask("brief/rising", **chosen, **days, top=top) if has_baseline else [],
    }
