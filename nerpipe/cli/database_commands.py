"""Commands that only read: sql and status."""

import json
from argparse import Namespace
from typing import Any

from nerpipe import api
from nerpipe.api.arguments import open_workspace
from nerpipe.cli.commands import Commands

_MOST_LINES = 10


def register(commands: Commands) -> None:
    sql = commands.add("sql", _sql, "query the database, read-only")
    sql.add_argument("query", metavar="QUERY")
    sql.add_argument("--format", choices=["table", "csv", "json"], default="table")

    status = commands.add("status", _status, "show what is stored, pending and rejected")
    status.add_argument("--corpus", action="append", metavar="NAME", help="default: all")
    status.add_argument("--format", choices=["table", "json"], default="table")


def _sql(options: Namespace) -> None:
    from nerpipe.cli.output import print_rows

    with api.query(options.query, workspace=options.workspace) as result:
        print_rows(result, options.format)


def _status(options: Namespace) -> None:
    corpora = api.status(options.corpus, workspace=options.workspace)
    if options.format == "json":
        print(json.dumps(corpora, indent=2))
        return
    print(
        f"Workspace {open_workspace(options.workspace).path}"
        + ("" if corpora else ": no corpora yet")
    )
    for status in corpora:
        print(f"\n{status['corpus']}")
        for heading, lines in _describe(status).items():
            for number, line in enumerate(lines):
                print(f"  {'' if number else heading:<10}{line}")


def _describe(status: dict[str, Any]) -> dict[str, list[str]]:
    records, run, files = status["records"], status["last_run"], status["pending_files"]
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in records["skipped"].items())
    pending = [f"{len(files):,} new or changed file(s), such as {files[0]}"] if files else []
    pending += [] if status["extracted"] else ["extraction"]
    pending += [] if status["published"] else ["publishing"]
    return {
        "sources": status["sources"],
        "excluded": _some(status["excluded"]),
        "model": [
            f"{status['model']}, language {status['language']}",
            *(f"{model} (earlier, in schema other_models)" for model in status["earlier_models"]),
        ],
        "names": [status["names_model"] or "none"],
        "phrases": [status["phrase_list"]] if status["phrase_list"] else [],
        "stored": [
            f"{status['documents']:,} documents, {status['words']:,} words, from "
            f"{status['files']:,} file(s), in {status['shards']:,} shard(s)"
        ],
        "left out": [
            f"{records['duplicate']:,} duplicate, {records['superseded']:,} superseded, "
            f"{sum(records['skipped'].values()):,} skipped" + (f" ({reasons})" if reasons else "")
        ],
        "rejected": [
            f"{records['rejected']:,}"
            + (': nerpipe sql "FROM rejects"' if records["rejected"] else "")
        ],
        "pending": pending or ["nothing"],
        "last run": [f"{run['status']}, started {run['started_at']} UTC"] if run else [],
        "problems": status["problems"],
    }


def _some(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LINES
    return lines[:_MOST_LINES] + ([f"and {more:,} more: see --format json"] if more > 0 else [])
