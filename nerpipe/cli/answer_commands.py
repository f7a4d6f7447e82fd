"""Commands that hand over finished work: terms, review and report."""

import logging
from argparse import Namespace
from pathlib import Path

from nerpipe.cli.commands import Commands, whole_number
from nerpipe.errors import NerpipeError

log = logging.getLogger(__name__)
_TERMS_PRINTED = 50
_VARIANTS_PRINTED = 3


def register(commands: Commands) -> None:
    terms = commands.add("terms", _terms, "print the ranked term list, or write it as a glossary")
    terms.add_argument("--corpus", required=True, metavar="NAME")
    terms.add_argument(
        "--top", type=whole_number, metavar="N", help=f"default: {_TERMS_PRINTED}; with --out, all"
    )
    terms.add_argument("--out", type=_path, metavar="FILE", help=".csv, .xlsx, .jsonl or .tbx")
    terms.add_argument("--ungrouped", action="store_true", help="a row for each normal form")
    which = terms.add_mutually_exclusive_group()
    which.add_argument("--accepted", action="store_true", help="only what a reviewer accepted")
    which.add_argument("--all", action="store_true", help="also rejected, stopped and boilerplate")

    review = commands.add("review", _review, "read a reviewed glossary or a stop list back in")
    review.add_argument("files", nargs="*", type=_path, metavar="FILE", help=".xlsx or .csv")
    review.add_argument("--corpus", required=True, metavar="NAME")
    review.add_argument(
        "--stop-list", type=_path, metavar="FILE", help="one term a line; it replaces the last list"
    )
    review.add_argument("--encoding", metavar="NAME", help="of text files (default utf-8)")

    report = commands.add("report", _report, "write one self-contained HTML page")
    report.add_argument("--out", type=_path, required=True, metavar="FILE.html")
    report.add_argument("--corpus", action="append", metavar="NAME", help="default: all")
    report.add_argument(
        "--top",
        type=whole_number,
        metavar="N",
        help="terms a corpus (default: 500, and 1500 in all)",
    )


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _terms(options: Namespace) -> None:
    from nerpipe.cli.output import print_table
    from nerpipe.database.query import reading, require_results
    from nerpipe.glossary.entries import LISTED, UNLISTED, read_entries
    from nerpipe.glossary.writing import write_glossary
    from nerpipe.storage.workspace import Workspace

    workspace = Workspace(options.workspace)
    workspace.known_corpus(options.corpus)
    statuses = ("accepted",) if options.accepted else LISTED + UNLISTED if options.all else LISTED
    top = _TERMS_PRINTED if options.top is None and not options.out else options.top
    with reading(workspace) as connection:
        require_results(connection, options.corpus)
        entries = read_entries(
            connection, options.corpus, top=top, statuses=statuses, grouped=not options.ungrouped
        )
        if options.out:
            count = write_glossary(options.out, entries)
            log.info("Wrote %s term(s) to %s.", f"{count:,}", options.out)
            return
        rows = []
        for entry in entries:
            others = [v.spelling for v in entry.variants if v.spelling != entry.term]
            others[_VARIANTS_PRINTED:] = ["…"] if others[_VARIANTS_PRINTED:] else []
            counts = (entry.score, entry.freq, entry.doc_freq)
            rows.append((entry.rank, entry.term, *counts, entry.status, " | ".join(others)))
    print_table(["rank", "term", "score", "freq", "doc_freq", "status", "variants"], rows)


def _review(options: Namespace) -> None:
    from nerpipe.glossary.reviewing import review
    from nerpipe.storage.workspace import Workspace

    if not options.files and not options.stop_list:
        raise NerpipeError("Name a reviewed glossary, or give --stop-list FILE.")
    workspace = Workspace(options.workspace)
    review(workspace, options.corpus, options.files, options.stop_list, options.encoding)


def _report(options: Namespace) -> None:
    from nerpipe.report.page import write_report
    from nerpipe.storage.workspace import Workspace

    write_report(Workspace(options.workspace), options.out, options.corpus, options.top)
    log.info("Wrote %s (%.1f MB).", options.out, options.out.stat().st_size / 1e6)
