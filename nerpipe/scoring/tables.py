"""Lay out an evaluation as titled tables for a person to read."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from nerpipe.scoring.counts import Average, Counts, macro_average
from nerpipe.scoring.evaluation import NO_SPAN, Evaluation

_SCORES = ["P", "R", "F1", "gold", "found", "right"]


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[Any]]


def evaluation_tables(result: Evaluation) -> Iterator[Table]:
    overall = [
        ["micro", *_cells(result.overall)],
        ["macro over types", *_percents(macro_average(result.by_type.values())), "", "", ""],
        ["macro over lengths", *_percents(macro_average(result.by_length.values())), "", "", ""],
    ]
    yield Table(f"{result.texts:,} texts, {result.words:,} words", ["", *_SCORES], overall)
    several_types = len(result.by_type) > 1
    groupings: list[tuple[str, str, dict[Any, Counts]]] = [
        ("Terms: Marciniak et al.'s scoring, TermEval's, and by token", "", result.term_lists),
        ("By type", "type", result.by_type if several_types else {}),
        ("By length", "words", result.by_length),
        ("By nested level", "level", result.by_level),
        ("By whether training had the phrase labelled", "phrases", result.by_novelty),
    ]
    for title, name, groups in groupings:
        if groups:
            rows = [[key, *_cells(counts)] for key, counts in groups.items()]
            yield Table(title, [name, *_SCORES], rows)
    if several_types:
        by_type = result.by_type_and_length
        yield _by_length("F1 by type and length", by_type, lambda counts: percent(counts.f1))
        yield _by_length("Gold spans by type and length", by_type, lambda counts: counts.gold)
    by_level = {(f"level {n}", length): c for (n, length), c in result.by_level_and_length.items()}
    yield _by_length("Gold spans by nested level and length", by_level, lambda counts: counts.gold)
    labels = [*result.by_type, NO_SPAN]
    yield Table(
        "Confusion: a row for each gold label, a column for each found one",
        ["", *labels],
        [[gold, *(result.confusion.get((gold, found), "") for found in labels)] for gold in labels],
    )
    means = [result.mean_gold_length, result.mean_found_length]
    yield Table(
        "Mean length in words", ["gold", "found"], [[round(m, 2) if m else "" for m in means]]
    )
    if result.mistakes:
        yield Table("Errors by kind", list(result.mistakes), [list(result.mistakes.values())])
    if against := result.comparison:
        scores = (against.f1, against.other_f1, against.difference, against.low, against.high)
        yield Table(
            f"Against {against.other}, with a 95% interval from {against.draws:,} draws of "
            f"{against.documents:,} documents",
            ["F1", "its F1", "difference", "from", "to", "ahead in % of draws"],
            [[*map(percent, scores), percent(against.share_ahead)]],
        )


def percent(share: float | None) -> float | str:
    return "" if share is None else round(100 * share, 1)


def _percents(scores: Counts | Average) -> list[float | str]:
    return [percent(scores.precision), percent(scores.recall), percent(scores.f1)]


def _cells(counts: Counts) -> list[Any]:
    return [*_percents(counts), counts.gold, counts.found, counts.right]


def _by_length(
    title: str, groups: dict[tuple[str, int], Counts], cell: Callable[[Counts], Any]
) -> Table:
    groups = {key: counts for key, counts in groups.items() if counts.gold}
    names = list(dict.fromkeys(name for name, _ in groups))
    rows = [
        [
            length,
            *(cell(groups[name, length]) if (name, length) in groups else "" for name in names),
        ]
        for length in sorted({length for _, length in groups})
    ]
    return Table(title, ["words", *names], rows)
