"""Compare found spans with gold ones. A span is right if its start, end and label all match."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nerpipe.examples.example import Span
from nerpipe.scoring.counts import Counts, macro_average
from nerpipe.scoring.spans import ScoredSpans, level_among, same_place
from nerpipe.text.forms import caseless_form

NO_SPAN = "(none)"


@dataclass(frozen=True)
class Compared:
    """For each text, the spans that were scored and the name of its document."""

    texts: Sequence[str]
    gold: list[list[Span]]
    found: list[list[Span]]
    documents: list[str]


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """One model's micro F1, compared with another's.

    `low` and `high` bound the 95% interval of the difference.
    """

    other: str
    f1: float
    other_f1: float
    difference: float
    low: float
    high: float
    share_ahead: float
    documents: int
    draws: int


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    texts: int
    words: int
    overall: Counts
    by_type: dict[str, Counts]
    by_length: dict[int, Counts]
    by_level: dict[int, Counts]
    by_type_and_length: dict[tuple[str, int], Counts]
    by_level_and_length: dict[tuple[int, int], Counts]
    by_novelty: dict[str, Counts]
    """Separate counts for the phrases that were and were not labelled in training.

    It is empty if the model's training phrases are unknown.
    """
    confusion: dict[tuple[str, str], int]
    """The number of spans for each pair of a gold label and a found label."""
    mean_gold_length: float | None
    mean_found_length: float | None
    term_lists: dict[str, Counts] = field(default_factory=dict)
    """The counts under each way of scoring terms. It is empty for other spans."""
    compared: Compared = field(repr=False, compare=False)
    mistakes: dict[str, int] = field(default_factory=dict)
    """The number of errors of each kind. It is filled only if the errors were listed."""
    comparison: Comparison | None = None

    def summary(self) -> dict[str, float | int | None]:
        return {
            **_scores(self.overall),
            "macro_f1_over_types": macro_average(self.by_type.values()).f1,
            "macro_f1_over_lengths": macro_average(self.by_length.values()).f1,
        }

    def as_json(self) -> dict[str, Any]:
        return {
            "texts": self.texts,
            "words": self.words,
            "micro": _scores(self.overall),
            "macro_over_types": asdict(macro_average(self.by_type.values())),
            "macro_over_lengths": asdict(macro_average(self.by_length.values())),
            "mean_length": {"gold": self.mean_gold_length, "found": self.mean_found_length},
            "by_type": _rows(self.by_type, "type"),
            "by_length": _rows(self.by_length, "length"),
            "by_level": _rows(self.by_level, "level"),
            "by_type_and_length": _rows(self.by_type_and_length, "type", "length"),
            "by_level_and_length": _rows(self.by_level_and_length, "level", "length"),
            "by_novelty": _rows(self.by_novelty, "phrases"),
            "term_lists": _rows(self.term_lists, "scoring"),
            "confusion": [
                {"gold": gold, "found": found, "count": count}
                for (gold, found), count in self.confusion.items()
            ],
            **({"errors": self.mistakes} if self.mistakes else {}),
            **({"comparison": asdict(self.comparison)} if self.comparison else {}),
        }


def compare(
    texts: Sequence[str],
    gold_spans: Iterable[Iterable[Span]],
    found_spans: Iterable[Iterable[Span]],
    *,
    were_seen: Callable[[list[str]], NDArray[np.bool_]] | None = None,
    documents: Sequence[str | None] | None = None,
) -> Evaluation:
    """Score the found spans against the gold ones.

    A text with no name in `documents` counts as a document of its own.
    """
    names = [doc or f"example {n}" for n, doc in enumerate(documents or [None] * len(texts), 1)]
    compared = Compared(texts, [*map(list, gold_spans)], [*map(list, found_spans)], names)
    gold, found = ScoredSpans.of(texts, compared.gold), ScoredSpans.of(texts, compared.found)
    in_gold, in_found = same_place(gold, found)
    agree = gold.label[in_gold] == found.label[in_found]
    right = in_gold[agree]
    level = (gold.level, level_among(gold, found))
    label, length = (gold.label, found.label), (gold.length, found.length)
    return Evaluation(
        compared=compared,
        texts=len(texts),
        words=sum(len(text.split()) for text in texts),
        overall=Counts(len(gold), len(found), len(right)),
        by_type=_grouped(right, label),
        by_length=_grouped(right, length),
        by_level=_grouped(right, level),
        by_type_and_length=_grouped(right, label, length),
        by_level_and_length=_grouped(right, level, length),
        by_novelty=_novelty(gold, found, right, were_seen) if were_seen else {},
        confusion=_confusion(gold, found, right, in_found[agree]),
        mean_gold_length=float(gold.length.mean()) if len(gold) else None,
        mean_found_length=float(found.length.mean()) if len(found) else None,
    )


def _grouped(right: np.ndarray, *properties: tuple[np.ndarray, np.ndarray]) -> dict[Any, Counts]:
    """Count the gold, found and right spans for each combination of the properties' values.

    A property is a pair of arrays, with a value for every gold span and for every found span.
    """

    def tally(columns: list[np.ndarray]) -> Counter[Any]:
        values = [column.tolist() for column in columns]
        return Counter(values[0] if len(values) == 1 else zip(*values, strict=True))

    gold = tally([of_gold for of_gold, _ in properties])
    found = tally([of_found for _, of_found in properties])
    hits = tally([of_gold[right] for of_gold, _ in properties])
    return {key: Counts(gold[key], found[key], hits[key]) for key in sorted(gold | found)}


def _novelty(
    gold: ScoredSpans,
    found: ScoredSpans,
    right: np.ndarray,
    were_seen: Callable[[list[str]], NDArray[np.bool_]],
) -> dict[str, Counts]:
    seen = (were_seen(gold.surface), were_seen(found.surface))
    novel = (~seen[0] & (gold.length > 1), ~seen[1] & (found.length > 1))
    none = Counts(0, 0, 0)
    by_seen = _grouped(right, seen)

    def n_distinct(spans: ScoredSpans, chosen: np.ndarray) -> int:
        return len({caseless_form(spans.surface[index]) for index in chosen.tolist()})

    return {
        "seen": by_seen.get(True, none),
        "unseen": by_seen.get(False, none),
        "unseen multiword": _grouped(right, novel).get(True, none),
        "unseen multiword, each phrase once": Counts(
            n_distinct(gold, np.flatnonzero(novel[0])),
            n_distinct(found, np.flatnonzero(novel[1])),
            n_distinct(gold, right[novel[0][right]]),
        ),
    }


def _confusion(
    gold: ScoredSpans, found: ScoredSpans, right_gold: np.ndarray, right_found: np.ndarray
) -> dict[tuple[str, str], int]:
    """Count the pairs of a gold label and a found label on the same span.

    If a span has several labels, those that match are paired first. Each label is counted once.
    """
    cells = Counter((label, label) for label in gold.label[right_gold].tolist())
    wrong: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
    for index in np.setdiff1d(np.arange(len(found)), right_found):
        wrong[found.start[index], found.end[index]].append(str(found.label[index]))
    for index in np.setdiff1d(np.arange(len(gold)), right_gold):
        instead = wrong.get((gold.start[index], gold.end[index]))
        cells[str(gold.label[index]), instead.pop() if instead else NO_SPAN] += 1
    cells.update((NO_SPAN, label) for labels in wrong.values() for label in labels)
    return dict(sorted(cells.items()))


def _scores(counts: Counts) -> dict[str, Any]:
    return asdict(counts) | {name: getattr(counts, name) for name in ("precision", "recall", "f1")}


def _rows(groups: dict[Any, Counts], *names: str) -> list[dict[str, Any]]:
    return [
        dict(zip(names, key if len(names) > 1 else [key], strict=True)) | _scores(counts)
        for key, counts in groups.items()
    ]
