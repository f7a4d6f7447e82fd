"""The tables that `benchmarks.terminology` prints."""

from collections import Counter
from statistics import fmean
from typing import Any

from benchmarks.tables import percent, print_table
from nerpipe.scoring.term_lists import FULL, OUTERMOST, TOKENS

Cell = dict[str, Any]
"""The results of one row of a grid on one test set."""
_PATTERNS_SHOWN = 6


def print_grid(results: dict[str, dict[str, Cell]]) -> None:
    tests = list(dict.fromkeys(test for cells in results.values() for test in cells))
    table = []
    for name, cells in results.items():
        if not cells:
            table.append([name, "not run"])
            continue
        first = next(iter(cells.values()))
        table.append(
            [
                name,
                f"{first['encoder'].rpartition('/')[2]}, {first['epochs']} epochs",
                *(
                    percent(cells[test][OUTERMOST]["f1"] if test in cells else None)
                    for test in tests
                ),
                *(
                    percent(fmean(cell[scoring]["f1"] for cell in cells.values()))
                    for scoring in (OUTERMOST, FULL, TOKENS)
                ),
            ]
        )
    print_table(["F1", "encoder", *tests, "mean", "TermEval", "tokens"], table)


def print_ablation(cells: list[Cell]) -> None:
    rows = [
        [name, *(percent(fmean(cell["ablation"][name][side] for cell in cells)) for side in (0, 1))]
        for name in cells[0]["ablation"]
    ]
    print_table(["evidence", "training domains' folds", "held-out domains"], rows)


def print_patterns(results: dict[str, dict[str, Cell]]) -> None:
    totals = {
        name: [
            sum((Counter(cell["patterns"][side]) for cell in cells.values()), Counter[str]())
            for side in ("gold", "found", "right")
        ]
        for name, cells in results.items()
        if cells and all("patterns" in cell for cell in cells.values())
    }
    if totals:
        patterns = [name for name, _ in next(iter(totals.values()))[0].most_common(_PATTERNS_SHOWN)]
        rows = [
            [name, *(percent(2 * right[p] / (gold[p] + found[p])) for p in patterns)]
            for name, (gold, found, right) in totals.items()
        ]
        print_table(["F1 by pattern", *patterns], rows)


def print_diagnoses(results: dict[str, dict[str, Cell]]) -> None:
    rows = [
        [name, test, round(facts["per_million"])]
        + [percent(facts[share]) for share in ("right_overlap", "wrong_overlap", "unmarked")]
        for name, cells in results.items()
        for test, cell in cells.items()
        if (facts := cell.get("diagnosis"))
    ]
    if rows:
        overlaps = [f"{terms} terms that overlap training" for terms in ("right", "wrong")]
        print_table(["row", "test", "gold terms' uses a million", *overlaps, "unmarked uses"], rows)
