"""What a reviewer gains by re-ranking: `python -m benchmarks.reviewing DATA`.

ACTER's list without names plays the reviewer, who decides on 500 terms in rounds of 50.
"""

import argparse
import logging
import tempfile
import time
from pathlib import Path
from statistics import fmean

from benchmarks.tables import print_table
from benchmarks.term_grids import DOMAINS
from benchmarks.termhood import acter, extracted
from nerpipe import api
from nerpipe.text.forms import caseless_form

_ROUNDS, _ROUND = 10, 50
_NEXT = "SELECT term FROM terms WHERE status = 'candidate' AND NOT is_name ORDER BY rank LIMIT ?"


def _simulate(workspace: Path, gold: set[str]) -> tuple[int, int, float]:
    """The gold terms found by reading down the first list and by rounds, and the seconds of a round."""

    def undecided(count: int) -> list[str]:
        with api.query(_NEXT, [count], workspace=workspace) as result:
            return [term for (term,) in result.fetchall()]

    straight = sum(caseless_form(term) in gold for term in undecided(_ROUNDS * _ROUND))
    found, started = 0, time.perf_counter()
    for _ in range(_ROUNDS):
        terms = undecided(_ROUND)
        right = [term for term in terms if caseless_form(term) in gold]
        api.review("texts", accept=right, reject=set(terms) - set(right), workspace=workspace)
        found += len(right)
    return straight, found, (time.perf_counter() - started) / _ROUNDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/data.md lays out")
    parser.add_argument("--languages", nargs="+", default=["en", "fr", "nl"], metavar="CODE")
    options, rows = parser.parse_args(), []
    logging.disable(logging.INFO)
    for language in options.languages:
        results = []
        for domain in DOMAINS:
            texts, gold = acter(options.data, language, domain)
            with tempfile.TemporaryDirectory() as work:
                results.append(_simulate(extracted(Path(work), texts, language, "patterns"), gold))
        straight, found, seconds = map(fmean, zip(*results, strict=True))
        gains = ", ".join(f"{new / old - 1:.0%}" for old, new, _ in results)
        rows.append(
            [
                language,
                f"{straight:.0f}",
                f"{found:.0f}",
                f"{found / straight - 1:.1%}",
                gains,
                f"{seconds:.1f}",
            ]
        )
    print_table(["", "Reading down", "In rounds", "Gain", "By domain", "Seconds a round"], rows)


if __name__ == "__main__":
    main()
