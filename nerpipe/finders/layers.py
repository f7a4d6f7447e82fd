"""Merge concepts, names and the user's phrases into one set of spans.

A span that several of these layers find appears only once.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nerpipe.examples.example import CONCEPT
from nerpipe.mention import Mention
from nerpipe.text.names import type_of
from nerpipe.text.spans import CharSpans
from nerpipe.text.texts import Finder, Texts, in_batches
from nerpipe.text.words import Indices


class Found(NamedTuple):
    """One layer's spans, and the list that their labels index."""

    spans: CharSpans
    labels: list[str]


def joined(parts: list[Found]) -> Found:
    labels = sorted({label for part in parts for label in part.labels})
    spans = [
        replace(spans, label=np.array([*map(labels.index, own)], np.int64)[spans.label])
        for spans, own in parts
    ]
    return Found(CharSpans.gather(spans), labels)


@dataclass(frozen=True, kw_only=True)
class Merged:
    """The spans of all the layers, with an entry in each array for each span.

    If the names or the phrases layer didn't find a span, its type for that layer is None.
    """

    spans: CharSpans
    labels: list[str]
    is_concept: NDArray[np.bool_]
    name_type: NDArray[np.object_]
    name_score: NDArray[np.float32]
    phrase_type: NDArray[np.object_]
    """An empty string for a phrase that has no type."""


def plain_label(concept_labels: list[str]) -> str:
    """Return the label for spans that the concepts model didn't find.

    If that model has only one label, it is used for these spans too, so that a query which filters
    on it keeps every row.
    """
    return concept_labels[0] if len(concept_labels) == 1 else CONCEPT


def merge(concepts: Found, names: Found, phrases: Found, *, label: str) -> Merged:
    """Merge the spans of the three layers.

    A span takes its score from the first layer that has it, in the order of the arguments. Spans
    that are not in `concepts` get `label`.
    """
    labels, parts, seen = [*concepts.labels, label], [concepts.spans], _keys(concepts.spans)
    # If a name has two labels, the one with the higher score sorts first and is kept.
    best_first = np.lexsort((-names.spans.score, _keys(names.spans)))
    name_spans = names.spans[best_first[np.unique(_keys(names.spans)[best_first], True)[1]]]
    for spans in (name_spans, phrases.spans):
        new = spans[_rows_in(seen, _keys(spans)) < 0]
        parts.append(CharSpans(new.start, new.end, np.full(len(new), len(labels) - 1), new.score))
        seen = np.sort(np.concatenate([seen, _keys(new)]), kind="stable")
    spans = CharSpans.gather(parts)
    name, phrase = (_rows_in(_keys(layer), seen) for layer in (name_spans, phrases.spans))
    return Merged(
        spans=spans,
        labels=labels,
        is_concept=spans.label < len(concepts.labels),
        name_type=_labels_at(name, Found(name_spans, [*map(type_of, names.labels)])),
        name_score=np.append(name_spans.score, np.float32(0))[name],
        phrase_type=_labels_at(phrase, phrases),
    )


def _keys(spans: CharSpans) -> Indices:
    return spans.start << 31 | (spans.end - spans.start)


def _rows_in(known: Indices, keys: Indices) -> Indices:
    """Return each key's index in the sorted array `known`, or -1 if it is not there."""
    rows = known.searchsorted(keys)
    return np.where(np.append(known, -1)[rows] == keys, rows, -1)


def _labels_at(rows: Indices, found: Found) -> NDArray[np.object_]:
    return np.array([*found.labels, None], object)[np.append(found.spans.label, -1)[rows]]


@dataclass(frozen=True, kw_only=True)
class Extractor:
    """What `nerpipe.load` returns to run a concepts finder, a names finder or both.

    If there is only a names finder, a mention's label is its type.
    """

    language: str
    concepts: Finder | None
    names: Finder | None

    def extract(self, texts: Iterable[str]) -> list[list[Mention]]:
        """Return one list of mentions for each text, ordered by start, then end."""
        return [found for group in in_batches(texts, self.language) for found in self._list(group)]

    def _list(self, texts: Texts) -> list[list[Mention]]:
        names = Found(self.names.find(texts), self.names.labels) if self.names else joined([])
        concepts = (
            Found(self.concepts.find(texts), self.concepts.labels) if self.concepts else names
        )
        merged = merge(concepts, names, joined([]), label=plain_label(concepts.labels))
        return texts.mentions(merged.spans, merged.labels, merged.name_type.tolist())
