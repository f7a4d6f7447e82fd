"""Sort a model's errors by kind, and find the sentence of each."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from nerpipe.examples.example import Span
from nerpipe.scoring.evaluation import Compared
from nerpipe.text.sequence import split_text

Kind = Literal["missed", "spurious", "boundary", "type"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Pair = tuple[Span | None, Span | None]
"""A gold span and a found one. Either may be missing."""


@dataclass(frozen=True)
class Mistake:
    """One error, in its sentence. The spans' offsets count from the start of `sentence`."""

    kind: Kind
    gold: Span | None
    found: Span | None
    sentence: str
    sentence_start: int
    doc: str

    def words(self, span: Span | None) -> str | None:
        return span and self.sentence[span.start_char : span.end_char]


def find_mistakes(compared: Compared, language: str) -> Iterator[Mistake]:
    """Yield the mistakes in the order of the texts. Each wrong or missed span is in exactly one."""
    for text, gold, found, doc in zip(
        compared.texts, compared.gold, compared.found, compared.documents, strict=True
    ):
        pairs = pair_up(set(gold) - set(found), set(found) - set(gold))
        if not pairs:
            continue
        split = split_text(text, language)
        edges = [0, *split.tokens.starts[split.sentence_firsts[1:]].tolist(), len(text)]
        for pair in sorted(pairs, key=lambda pair: min(filter(None, pair))):
            spans = list(filter(None, pair))
            start = edges[bisect_right(edges, min(one.start_char for one in spans)) - 1]
            end = edges[bisect_left(edges, max(one.end_char for one in spans))]
            moved = [
                one and Span(one.start_char - start, one.end_char - start, one.label)
                for one in pair
            ]
            yield Mistake(_kind(*pair), moved[0], moved[1], text[start:end], start, doc)


def pair_up(missed: set[Span], wrong: set[Span]) -> list[Pair]:
    """Pair missed spans with the wrong spans that overlap them, so that each pair is one error.

    The spans whose edges are closest are paired first, and a tie goes to a pair with the same
    label. A span that is left over is paired with None.
    """

    def distance(pair: tuple[Span, Span]) -> tuple[int, bool, tuple[Span, Span]]:
        gold, found = pair
        shift = abs(gold.start_char - found.start_char) + abs(gold.end_char - found.end_char)
        return shift, gold.label != found.label, pair

    # Of two spans that overlap, one starts inside the other.
    overlapping = {*_starting_inside(missed, wrong)}
    overlapping |= {(gold, found) for found, gold in _starting_inside(wrong, missed)}
    pairs: list[Pair] = []
    missed, wrong = set(missed), set(wrong)
    for gold, found in sorted(overlapping, key=distance):
        if gold in missed and found in wrong:
            pairs.append((gold, found))
            missed.remove(gold)
            wrong.remove(found)
    return [*pairs, *((gold, None) for gold in missed), *((None, found) for found in wrong)]


def _starting_inside(holders: set[Span], others: set[Span]) -> Iterator[tuple[Span, Span]]:
    """Pair each holder with every other span that starts inside it."""
    ordered = sorted(others)
    starts = [span.start_char for span in ordered]
    for holder in holders:
        first, stop = bisect_left(starts, holder.start_char), bisect_left(starts, holder.end_char)
        yield from ((holder, span) for span in ordered[first:stop])


def _kind(gold: Span | None, found: Span | None) -> Kind:
    if gold is None or found is None:
        return "missed" if gold else "spurious"
    return "type" if gold[:2] == found[:2] else "boundary"
