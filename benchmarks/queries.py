"""Time every question on a published corpus: `python -m benchmarks.queries WORKSPACE CORPUS OTHER`."""

import argparse
import time
from pathlib import Path

import duckdb

from benchmarks.tables import print_table

_ABOUT_A_TERM = (
    *("term_variants", "concordance", "examples", "timeline"),
    *("longer_terms", "nested_terms", "related_terms"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("corpus")
    parser.add_argument("other", help="a second corpus, for the comparisons")
    options = parser.parse_args()
    database, corpus = (options.workspace / "nerpipe.duckdb").resolve(), options.corpus
    with duckdb.connect(database, read_only=True) as connection:
        [(commonest, last_day)] = connection.execute(
            "SELECT arg_max(term, freq), max(last_seen) FROM terms WHERE corpus = ?", [corpus]
        ).fetchall()
    questions = {
        **{f"{name}(?, ?)": [corpus, commonest] for name in _ABOUT_A_TERM},
        "rising(?, ?::DATE - 365, ?)": [corpus, last_day, last_day],
        "new_terms(?)": [corpus],
        "untitled_terms(?)": [corpus],
        "shared_terms(?, ?)": [corpus, options.other],
        "distinctive_terms(?, ?)": [corpus, options.other],
    }
    rows = []
    for question, values in questions.items():
        with duckdb.connect(database, read_only=True) as connection:  # So that nothing is cached.
            started = time.perf_counter()
            connection.execute(f"FROM {question}", values).fetchall()
            rows.append([question.partition("(")[0], f"{time.perf_counter() - started:.2f}"])
    print(f"The term is the commonest one, {commonest!r}.\n")
    print_table(["question", "seconds"], rows)


if __name__ == "__main__":
    main()
