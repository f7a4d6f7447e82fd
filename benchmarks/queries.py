"""Time every question on a published corpus: `python -m benchmarks.queries WORKSPACE CORPUS OTHER`."""

import argparse
import time
from datetime import timedelta
from pathlib import Path

import duckdb

from benchmarks.tables import print_table

_ABOUT_A_TERM = (
    *("term_variants", "entity_names", "concordance", "examples", "timeline"),
    *("longer_terms", "nested_terms", "related_terms", "appears_with"),
    *("look_up", "sentences", "term_outlets", "term_spellings"),
)
_WORDS = "kick the can"
_COMMONEST = """
    SELECT
        (SELECT arg_max(name, freq) FROM entities WHERE corpus = $1),
        (SELECT arg_max(term, freq) FROM terms WHERE corpus = $1 AND entity_id IS NULL),
        mode(outlet), max(published)
    FROM documents WHERE corpus = $1
"""


def _questions(database: Path, corpus: str, other: str) -> list[tuple[str, list[object]]]:
    with duckdb.connect(database, read_only=True) as connection:
        [(entity, term, outlet, last)] = connection.execute(_COMMONEST, [corpus]).fetchall()
    year_ago, two_years_ago = (last - timedelta(days) for days in (365, 730))
    return [
        *((name, [subject]) for name in _ABOUT_A_TERM for subject in (entity, term)),
        *((name, [_WORDS]) for name in ("concordance", "timeline", "search", "suggest")),
        ("search", [f"{term} budget"]),
        *((name, []) for name in ("leading_entities", "entity_pairs", "new_terms")),
        ("find_terms", ["s"]),
        ("rising", [year_ago, last]),
        ("compare_periods", [year_ago, last, two_years_ago, year_ago]),
        ("compare_outlets", [outlet]),
        *((name, [other]) for name in ("shared_terms", "distinctive_terms")),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("corpus")
    parser.add_argument("other", help="a second corpus, for the comparisons")
    options = parser.parse_args()
    database, rows = (options.workspace / "nerpipe.duckdb").resolve(), []
    for name, values in _questions(database, options.corpus, options.other):
        with duckdb.connect(database, read_only=True) as connection:  # So that nothing is cached.
            started = time.perf_counter()
            query = f"FROM {name}(?{', ?' * len(values)})"
            connection.execute(query, [options.corpus, *values]).fetchall()
            seconds = time.perf_counter() - started
        rows.append([name, ", ".join(map(str, values)), f"{seconds:.2f}"])
    print_table(["Question", "About", "Seconds"], rows)


if __name__ == "__main__":
    main()
