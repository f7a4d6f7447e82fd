"""Concepts, names and the user's phrases as one set of spans. A span that several find is one."""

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
    """The arrays have an entry for each span. Where a layer lacks the span, its type is None."""

    spans: CharSpans
    labels: list[str]
    is_concept: NDArray[np.bool_]
    name_type: NDArray[np.object_]
    name_score: NDArray[np.float32]
    phrase_type: NDArray[np.object_]
    """An empty string for a phrase that has no type."""


def plain_label(concept_labels: list[str]) -> str:
    """The label of a span that the concepts model didn't find. Queries on its one label keep all rows."""
    return concept_labels[0] if len(concept_labels) == 1 else CONCEPT


def merge(concepts: Found, names: Found, phrases: Found, *, label: str) -> Merged:
    """A span has the score of the first layer that has it. `label` is for those that `concepts` lacks."""
    labels, parts, seen = [*concepts.labels, label], [concepts.spans], _keys(concepts.spans)
    # Of two labels on one name the likelier is first, and so is the one that is kept.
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
    """Where each key stands among the sorted `known` ones, or -1."""
    rows = known.searchsorted(keys)
    return np.where(np.append(known, -1)[rows] == keys, rows, -1)


def _labels_at(rows: Indices, found: Found) -> NDArray[np.object_]:
    return np.array([*found.labels, None], object)[np.append(found.spans.label, -1)[rows]]


@dataclass(frozen=True, kw_only=True)
class Extractor:
    """Finders as `nerpipe.load` gives them. With names alone, a mention's label is its type."""

    language: str
    concepts: Finder | None
    names: Finder | None

    def extract(self, texts: Iterable[str]) -> list[list[Mention]]:
        """One list of mentions for each text, ordered by start, then end."""
        return [found for group in in_batches(texts, self.language) for found in self._list(group)]

    def _list(self, texts: Texts) -> list[list[Mention]]:
        names = Found(self.names.find(texts), self.names.labels) if self.names else joined([])
        concepts = (
            Found(self.concepts.find(texts), self.concepts.labels) if self.concepts else names
        )
        merged = merge(concepts, names, joined([]), label=plain_label(concepts.labels))
        return texts.mentions(merged.spans, merged.labels, merged.name_type.tolist())
