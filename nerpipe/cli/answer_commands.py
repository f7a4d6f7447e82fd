"""Commands for glossaries and reports: terms, review and report."""

import logging
from argparse import Namespace
from pathlib import Path
from typing import Any

from nerpipe import api
from nerpipe.cli.commands import Commands, given, whole_number

log = logging.getLogger(__name__)
_TERMS_PRINTED = 50
_VARIANTS_PRINTED = 3
_DECISIONS = {
    "--accept": "accept one term",
    "--reject": "reject one term",
    "--undecide": "take back the decision on one term",
}


def register(commands: Commands) -> None:
    terms = commands.add("terms", _terms, "print the ranked term list, or write it as a glossary")
    terms.add_argument("--corpus", required=True, metavar="NAME")
    terms.add_argument(
        "--top", type=whole_number, metavar="N", help=f"default: {_TERMS_PRINTED}; with --out, all"
    )
    terms.add_argument("--out", type=_path, metavar="FILE", help=".csv, .xlsx, .jsonl or .tbx")
    terms.add_argument("--kind", choices=("all", "terms", "names"), help="default: all")
    terms.add_argument(
        "--reference", metavar="NAME", help="a corpus of general text to contrast with"
    )
    terms.add_argument("--ungrouped", action="store_true", help="a row for each normal form")
    which = terms.add_mutually_exclusive_group()
    which.add_argument("--accepted", action="store_true", help="only what a reviewer accepted")
    which.add_argument("--undecided", action="store_true", help="only what is still to review")
    which.add_argument("--all", action="store_true", help="also those left out of lists")

    review = commands.add("review", _review, "read reviewed terms or entities, or a stop list")
    review.add_argument("files", nargs="*", type=_path, metavar="FILE", help=".xlsx or .csv")
    review.add_argument("--corpus", required=True, metavar="NAME")
    for option, summary in _DECISIONS.items():
        review.add_argument(option, action="append", metavar="TERM", help=summary)
    review.add_argument(
        "--glossary",
        action="append",
        type=_path,
        metavar="FILE",
        help="accept all of a .csv, .xlsx or .tbx",
    )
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

    choice: dict[str, Any] = given(
        options,
        "top",
        "kind",
        "reference",
        "ungrouped",
        "accepted",
        "undecided",
        "all",
        "workspace",
    )
    if options.out:
        count = api.write_terms(options.corpus, options.out, **choice)
        log.info("Wrote %s term(s) to %s.", f"{count:,}", options.out)
        return
    columns, rows = ["rank", "term", "score", "freq", "doc_freq", "status"], []
    choice.setdefault("top", _TERMS_PRINTED)
    for entry in api.terms(options.corpus, brief=True, **choice):
        others = [v["spelling"] for v in entry["variants"] if v["spelling"] != entry["term"]]
        others[_VARIANTS_PRINTED:] = ["…"] if others[_VARIANTS_PRINTED:] else []
        rows.append([*(entry[column] for column in columns), " | ".join(others)])
    print_table([*columns, "variants"], rows)


def _review(options: Namespace) -> None:
    names = ("accept", "reject", "undecide", "glossary", "stop_list", "encoding", "workspace")
    api.review(options.corpus, options.files, **given(options, *names))


def _report(options: Namespace) -> None:
    api.report(options.out, options.corpus, **given(options, "top", "workspace"))
    log.info("Wrote %s (%.1f MB).", options.out, options.out.stat().st_size / 1e6)
